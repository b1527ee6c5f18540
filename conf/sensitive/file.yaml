# One pattern a line, or rows of `ppdm mine`.
path: ???
