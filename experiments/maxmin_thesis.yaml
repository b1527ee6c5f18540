# ppdm reproduce maxmin_thesis
# Umm-e-Asma (2012). The thesis does not name its sensitive rules, so they are drawn. It says
# "frequency" where its argument implies confidence, so both are swept, over the same rules.
defaults:
  - override /dataset: mushroom
  - override /algorithm: maxmin_rules
  - _self_
notebook: maxmin_thesis
thresholds: {support: 0.5, confidence: 0.75}

grid:
  - part: example
    dataset: thesis_example
    thresholds: {count: 3, confidence: 0.5}
    sensitive: {patterns: ["b -> a", "d -> a", "d -> b, c"]}
    algorithm.merge: [true, false]
  - part: support
    thresholds.support: [0.4, 0.45, 0.5, 0.55, 0.6]
    sensitive: &same_rules {draw: 4, max_items: null, support: 0.6, confidence: 0.8}
    thresholds.fixed_count: [true, false]
    seed: range(20)
  - part: confidence
    thresholds.confidence: [0.6, 0.65, 0.7, 0.75, 0.8]
    sensitive: *same_rules
    thresholds.fixed_count: [true, false]
    seed: range(20)
  - part: time over support
    thresholds.support: [0.4, 0.45, 0.5, 0.55, 0.6]
    sensitive: *same_rules
    seed: range(10)
    timed: true
  - part: time over confidence
    thresholds.confidence: [0.6, 0.65, 0.7, 0.75, 0.8]
    sensitive: *same_rules
    seed: range(10)
    timed: true
  - part: comparison
    algorithm: [maxmin_rules, dsrrc, verykios_1b]
    sensitive.draw: [3, 4, 5]
    sensitive.max_items: null
    thresholds.fixed_count: [true, false]
    seed: range(20)

claims:
  - {source: Table 4.3, claim: The example has 24 rules, published: 24, tolerance: 0,
     of: patterns_before, where: &example {part: example, algorithm.merge: true}}
  - {source: Table 4.3, claim: Confidence of c -> b, published: 0.6, tolerance: 0.01,
     observed: confidence of c -> b}
  - {source: Figure 4.3, claim: Revised positive border, published: ac bc bd cd, observed: border}
  - {source: Table 4.4, claim: Weights of b and d, published: [2, 2], tolerance: 0, observed: weights}
  - {source: Tables 4.5-4.6, claim: Appended rows, published: bd bd b, observed: appended}
  - {source: Table 4.7, claim: Rules left, published: 19, tolerance: 0, of: patterns_after, where: *example}
  - {source: Table 4.7, claim: No rule is created, published: 0, tolerance: 0, of: ghost, where: *example}
  - {source: Figure 5.1, claim: Hiding failure is 0 at every threshold (worst trial), published: 0,
     tolerance: 0, of: hiding_failure, stat: max, where: {part: [support, confidence]}}
  - {source: Figure 5.2, claim: Misses cost falls with the confidence (rank correlation), published: falls,
     above: 0.8, of: misses_cost, trend: thresholds.confidence, where: {part: confidence, thresholds.fixed_count: true}}
  - {source: Figure 5.2, claim: Misses cost falls with the support (rank correlation), published: falls,
     above: 0.8, of: misses_cost, trend: thresholds.support, where: {part: support, thresholds.fixed_count: true}}
  - {source: Figure 5.3, claim: "No artifactual rules (mean, fixed count)", published: 0, tolerance: 0.005,
     of: artifactual_patterns, where: {part: [support, confidence], thresholds.fixed_count: true}}
  - {source: Figure 5.4, claim: Time grows exponentially as the confidence falls (log-log slope),
     published: steep, below: -3, of: seconds, stat: median, exponent: thresholds.confidence,
     where: {part: time over confidence}}
  - {source: Figure 5.5, claim: Dissimilarity at five thresholds, unchecked: the text gives no values}
  - {source: Table 5.2, claim: "Max-Min: median hiding failure", published: 0, tolerance: 0.02, of: hiding_failure,
     stat: median, where: &maxmin {part: comparison, algorithm: maxmin_rules, thresholds.fixed_count: true}}
  - {source: Table 5.2, claim: "Max-Min: median misses cost, fixed count", published: 0.03, tolerance: 0.02,
     of: misses_cost, stat: median, where: *maxmin}
  - {source: Table 5.2, claim: "Max-Min: median misses cost, relative support", published: 0.03, tolerance: 0.02,
     of: misses_cost, stat: median, where: {<<: *maxmin, thresholds.fixed_count: false}}
  - {source: Table 5.2, claim: "Max-Min: median artifacts", published: 0, tolerance: 0.02,
     of: artifactual_patterns, stat: median, where: *maxmin}
  - {source: Table 5.2, claim: "Max-Min: median dissimilarity", published: 0.03, tolerance: 0.02,
     of: dissimilarity, stat: median, where: *maxmin}
  - {source: Table 5.2, claim: "DSRRC: hiding failure, misses cost, artifacts, dissimilarity",
     published: [0, 0.36, 0, 0.06], tolerance: 0.02, observed: dsrrc}
  - {source: Table 5.2, claim: "1.b: hiding failure, misses cost, artifacts, dissimilarity",
     published: [0.33, 0.45, 0.68, 0.1], tolerance: 0.02, observed: verykios_1b}
  - {source: Figure 5.6, claim: "Max-Min loses less than DSRRC and 1.b, fixed count (reduction)", published: less,
     above: 0, of: misses_cost, stat: median, by: algorithm, where: *maxmin, against: {algorithm: [dsrrc, verykios_1b]}}
  - {source: Figure 5.6, claim: "The same with a relative support", published: less, above: 0, of: misses_cost,
     stat: median, by: algorithm, where: {<<: *maxmin, thresholds.fixed_count: false},
     against: {algorithm: [dsrrc, verykios_1b]}}
