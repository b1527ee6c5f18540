name: verykios_2b
