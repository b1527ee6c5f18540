name: T10I4D100K
rows: null
usual: {support: 0.005, confidence: 0.5}
