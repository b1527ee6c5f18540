name: verykios_1a
