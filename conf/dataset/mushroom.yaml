name: mushroom
rows: null
coding: labels  # or thesis (items 1-126), or table
usual: {support: 0.5, confidence: 0.75}
