name: cerias_example
rows: null
usual: {support: 0.2, confidence: 0.8}
