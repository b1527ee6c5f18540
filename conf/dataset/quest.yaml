# Synthetic baskets. What is null comes from the preset: t10i4, wbsd_13 or wbsd_20.
name: quest
preset: t10i4
rows: null
items: null
row_length: null
patterns: null
pattern_length: null
correlation: 0.5
corruption: 0.5
corruption_variance: 0.1
seed: 0
usual: {support: 0.003, confidence: 0.5}
