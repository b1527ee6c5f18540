name: meters
rows: null
seed: 0
usual: {support: 0.1, confidence: 0.7}
