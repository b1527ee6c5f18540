name: wbsd_figure
rows: null
usual: {support: 0.4, confidence: 0.65}
