# Your own file, with the options of ppdm.read.
name: file
path: ???
rows: null
format: null
id: null
item: null
sep: null
encoding: null
header: null
skip: null
sheet: null
bins: null
case: null
unknowns: false
keep_empty: false
