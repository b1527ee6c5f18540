name: pda
