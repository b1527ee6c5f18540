name: random
confidence_only: false
