support: usual
confidence: null
count: null
fixed_count: false
support_margin: 0
confidence_margin: 0
