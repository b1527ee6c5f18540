name: thesis_example
rows: null
usual: {support: 0.4, confidence: 0.5}
