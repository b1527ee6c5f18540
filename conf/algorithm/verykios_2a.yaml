name: verykios_2a
