name: medicines
rows: null
usual: {support: 0.25, confidence: 0.75}
