name: retail
rows: null
usual: {support: 0.002, confidence: 0.4}
