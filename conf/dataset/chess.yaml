name: chess
rows: null
usual: {support: 0.9, confidence: 0.95}
