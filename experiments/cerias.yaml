# ppdm reproduce cerias
# The CERIAS slides (Dasseni and Saygin). Their three strategies are verykios_1a, 1b and 2a.
defaults:
  - override /dataset: quest_wbsd_13
  - _self_
notebook: cerias
dataset: {seed: 190}

grid:
  - part: example
    dataset: cerias_example
    sensitive: A, B -> C
    algorithm: [verykios_1a, verykios_1b, verykios_2a]
  - part: rules
    algorithm: &methods [verykios_1a, verykios_1b, verykios_2a, atallah_cyclic, atallah_greedy]
    sensitive.draw: [1, 2, 3, 4]
    sensitive.disjoint: true
    sensitive.max_items: 3
    seed: range(8)
  - part: rows
    algorithm: *methods
    dataset.rows: [5000, 10000, 15000, 20000]
    sensitive.disjoint: true
    sensitive.max_items: 3
    seed: range(4)
    timed: true
  - part: overlapping
    algorithm: *methods
    sensitive.draw: [2, 5, 10, 20]
    seed: range(8)

claims:
  - {source: Example database, claim: Frequent itemsets of two or more items, published: AB ABC AC ACD AD BC CD,
     observed: itemsets}
  - {source: Example, claim: Rules at 20% and 80%, published: 2, tolerance: 0, of: patterns_before, where: {part: example}}
  - {source: Increasing AB, claim: The database after, published: ABC ABC AC AB B, observed: verykios_1a}
  - {source: Increasing AB, claim: Confidence of AB -> C, published: 0.66, tolerance: 0.01, of: confidence_after,
     where: {part: example, algorithm: verykios_1a}}
  - {source: Decreasing C, claim: The database after, published: AB ABC AC A B, observed: verykios_1b}
  - {source: Decreasing C, claim: Confidence of AB -> C, published: 0.5, tolerance: 0, of: confidence_after,
     where: {part: example, algorithm: verykios_1b}}
  - {source: "Increasing AB, decreasing C", claim: No other rule changes, published: 0, tolerance: 0, of: side_effects,
     stat: max, where: {part: example, algorithm: [verykios_1a, verykios_1b]}}
  - {source: Decreasing ABC, claim: "Confidences of AB -> C and BC -> A after the slide's edits", published: [0, 0],
     tolerance: 0, observed: confidences}
  - {source: Assumptions, claim: Removal hides disjoint rules (worst hiding failure), published: 0, tolerance: 0,
     of: hiding_failure, stat: max, where: {part: [rules, rows], algorithm: [verykios_1b, verykios_2a]}}
  - {source: Assumptions, claim: Without disjoint rules it can fail (worst hiding failure), published: implied, above: 0,
     of: hiding_failure, stat: max, where: {part: overlapping, algorithm: [verykios_1b, verykios_2a]}}
  - {source: Hiding methods, claim: Isolated items and safe transactions, unchecked: the method is only named}
  - {source: NP-hardness, claim: Optimal sanitization is NP-hard, unchecked: a theorem; lesson 3 illustrates it}
