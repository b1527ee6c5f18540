name: verykios_2c
