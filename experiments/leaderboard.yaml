# ppdm reproduce leaderboard
# Every algorithm on the seventeen problems, and on draws from data that ships. To enter your own, add
# module:function to the list. An algorithm that does not take a problem is skipped there.
notebook: leaderboard
skip_unavailable: true
time_limit: 120

paper:
  title: The leaderboard
  setup: >-
    Every algorithm is run on seventeen problems from public datasets, and on seeded draws from data that ships. Each
    release that hid everything is set against the best removal-only one of its problem. Methods rank first by the
    problems that they missed, then by how often they left a pattern minable, and then by their side effects.

grid:
  - &problems
    part: problems
    timed: true
    problem: [mushroom-3-rules, mushroom-5-rules, chess-5-rules, t10-10-rules, retail-20-rules, groceries-20-rules,
              mushroom-10-itemsets, chess-10-itemsets, t10-20-itemsets, retail-50-itemsets, groceries-30-itemsets]
    algorithm: &all
      [least_loss, least_trace, {name: exact, time_limit: 3}, atallah_cyclic, atallah_greedy, bba, bbdq,
       dq_multi_rule, dqdb, dsrrc, fhsar, group_threshold, iga, max_accuracy, maxmin_1, maxmin_2, maxmin_rules, pda,
       random, saygin_cr, saygin_cr2, saygin_gih, swa, verykios_1a, verykios_1b, verykios_2a, verykios_2b,
       verykios_2c, wbsd, vidpso, abc4arh, sa_mdp, cpga2dt, pso2dt, acs2dt, hmau, amiri_aggregate,
       amiri_disaggregate, amiri_hybrid, sif_idf, pgbs, leloglu, kagklis, stavropoulos, inline, extension,
       guo_reconstruction, wu_templates, naeem]
  - &many
    part: many patterns
    problem: [chess-rules, chess-weak-rules, mushroom-rules, retail-rules, t10-rules, retail-itemsets]
    algorithm: *all
  - &draws
    part: draws
    dataset: [mushroom, quest_wbsd_13]
    thresholds.confidence: [usual, null]
    sensitive.draw: 4
    seed: range(3)
    algorithm: *all
  - &small
    part: small draws
    dataset: {name: quest, rows: 60, items: 6, row_length: 3, patterns: 12, pattern_length: 2}
    thresholds.support: 0.15
    thresholds.confidence: [0.6, null]
    sensitive.draw: 2
    seed: range(5)
    algorithm: *all
  - {<<: *problems, label: &label least_loss + additions,
     algorithm: &adding {name: least_loss, allow_additions: true}}
  - {<<: *many, label: *label, algorithm: *adding}
  - {<<: *draws, label: *label, algorithm: *adding}
  - {<<: *small, label: *label, algorithm: *adding}
