seed: 0
asset: asset.yaml
keep: null
reading: certain
problem: null
timed: false
part: null
label: null
grid:
  algorithm:
  - verykios_1b
  - dqdb
  seed:
  - 0
  - 1
workers: null
time_limit: null
cache: true
progress: true
skip_unavailable: false
notebook: null
claims: []
release: null
force: false
allow_exposed: false
dataset:
  name: thesis_example
  rows: null
  usual:
    support: 0.4
    confidence: 0.5
algorithm:
  name: least_loss
  scatter: true
  allow_additions: false
  effort: 1.0
  max_edits: null
  damage_weight: 0.05
  soft_constraints: false
thresholds:
  support: usual
  confidence: usual
  count: null
  fixed_count: false
  support_margin: 0
  confidence_margin: 0
sensitive:
  named_data_only: true
  draw: 3
  kind: null
  seed: null
  min_items: 2
  max_items: 4
  max_consequent: null
  disjoint: false
  support: null
  confidence: null
