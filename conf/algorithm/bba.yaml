name: bba
