support: usual      # a share; "usual" takes the dataset's own
confidence: usual   # null for itemsets
count: null         # a number of rows, in place of support
fixed_count: false  # turn the support into a count of the original's rows, once
support_margin: 0
confidence_margin: 0
