name: verykios_1b
