# ppdm reproduce group_threshold
# Selvi and Shanavas (2014), on the first rows of the real T10I4D100K. The paper gives no mining
# threshold, and its results only as plots; a support of 0.5% is ours.
defaults:
  - override /dataset: T10I4D100K
  - override /algorithm: group_threshold
  - override /thresholds: itemsets
  - override /sensitive: list
  - _self_
notebook: group_threshold
thresholds: {support: 0.005}
sensitive:
  patterns: ["354, 58", "438, 75", "217, 346", "354, 752", "217, 283, 515"]
algorithm:
  groups:
    - {remain: 0.2, patterns: ["354, 58", "438, 75", "217, 346"]}
    - {remain: 0.3, patterns: ["354, 752", "217, 283, 515"]}

grid:
  - part: rows
    dataset.rows: [1000, 2000, 3000, 4000, 5000, 6000, 7000, 8000, 9000, 10000]
    seed: range(5)  # the algorithm draws nothing; these are repeats for the clock
    timed: true
  - part: threshold
    dataset.rows: 10000
    algorithm.groups: null
    algorithm.remain: [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1]

claims:
  - {source: Table I, claim: Every pattern keeps at most its group's share, published: 1, tolerance: 0,
     of: quotas_hold, stat: min, where: &rows {part: rows}}
  - {source: Figure 1, claim: Privacy loss stays within the larger threshold (worst size), published: at most 0.3,
     below: 0.3, of: privacy_loss, stat: max, where: *rows}
  - {source: Figures 1-2, claim: Values of privacy loss and gain, unchecked: the text gives no values}
  - {source: Figure 3, claim: Values of information loss, unchecked: the text gives no values and no threshold}
  - {source: Figure 4, claim: Values of dissimilarity, unchecked: the text gives no values}
  - {source: Figure 5, claim: Time is linear in the rows (log-log slope), published: 1, tolerance: 0.3,
     of: seconds, stat: median, exponent: dataset.rows, where: *rows}
  - {source: Section II, claim: A higher threshold loses more privacy (rank correlation), published: rises,
     above: 0.8, of: privacy_loss, trend: algorithm.remain, where: {part: threshold}}
  - {source: Section II, claim: A higher threshold loses less information (rank correlation), published: falls,
     below: -0.8, of: information_loss, trend: algorithm.remain, where: {part: threshold}}
