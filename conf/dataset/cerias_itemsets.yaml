name: cerias_itemsets
rows: null
usual: {support: 0.6, confidence: 0.8}
