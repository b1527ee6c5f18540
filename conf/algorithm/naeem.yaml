name: naeem
tendency: mean
