name: groceries
rows: null
usual: {support: 0.005, confidence: 0.25}
