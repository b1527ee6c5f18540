# ppdm run dataset=thesis_example sensitive=list "sensitive.patterns=['b -> a', 'd -> b, c']"
patterns: ???
