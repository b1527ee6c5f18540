name: dsrrc
