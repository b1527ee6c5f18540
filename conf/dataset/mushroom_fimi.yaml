name: mushroom_fimi
rows: null
usual: {support: 0.5, confidence: 0.75}
