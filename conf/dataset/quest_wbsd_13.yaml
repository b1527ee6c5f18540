name: quest
preset: wbsd_13
rows: null
items: null
row_length: null
patterns: null
pattern_length: null
correlation: 0.5
corruption: 0.5
corruption_variance: 0.1
seed: 0
usual: {support: 0.09, confidence: 0.65}
