name: swa
window: 10000
