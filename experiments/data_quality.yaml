# ppdm reproduce data_quality
# Nai Fovino and Masera (2008) print no results, so their claims are tested on seeded draws. Damage
# is the ASSET's weighted sum of changed cells, blanked cells and violations.
defaults:
  - override /dataset: meters
  - _self_
notebook: data_quality
asset: meters

grid:
  - &meters
    part: meters
    algorithm: [verykios_1a, verykios_1b, verykios_2a, verykios_2b, verykios_2c, dqdb, dq_multi_rule,
                saygin_gih, saygin_cr, saygin_cr2, bbdq]
    sensitive.draw: [3, 10]
    seed: range(8)
  - &together {<<: *meters, label: dq_multi_rule (blocking), algorithm: {name: dq_multi_rule, blocking: true}}
  - {<<: *meters, part: mushroom, dataset: &table {name: mushroom, coding: table}, asset: mushroom}
  - {<<: *together, part: mushroom, dataset: *table, asset: mushroom}

claims:
  - {source: Section 3.9, claim: "Meters: DQDB does less damage than Algorithms 1-5 (reduction)", published: less,
     above: 0, of: quality_damage, by: algorithm, where: {part: meters, algorithm: dqdb},
     against: &distortion {algorithm: [verykios_1a, verykios_1b, verykios_2a, verykios_2b, verykios_2c]}}
  - {source: Section 3.9, claim: "Mushroom: the same", published: less, above: 0, of: quality_damage, by: algorithm,
     where: {part: mushroom, algorithm: dqdb}, against: *distortion}
  - {source: Section 3.9, claim: "Meters: BBDQ does less damage than Algorithms 7, 8 and 6", published: less, above: 0,
     of: quality_damage, by: algorithm, where: {part: meters, algorithm: bbdq},
     against: &blocking {algorithm: [saygin_cr, saygin_cr2, saygin_gih]}}
  - {source: Section 3.9, claim: "Mushroom: the same", published: less, above: 0, of: quality_damage, by: algorithm,
     where: {part: mushroom, algorithm: bbdq}, against: *blocking}
  - {source: Figure 3.16, claim: "Distorting rules together does less than one by one (meters, mushroom)",
     published: less, above: 0, of: quality_damage, by: part,
     where: {algorithm: dq_multi_rule, algorithm.blocking: false}, against: {algorithm: dqdb, algorithm.blocking: null}}
  - {source: Figure 3.16, claim: "Blocking rules together does less than one by one (meters, mushroom)",
     published: less, above: 0, of: quality_damage, by: part,
     where: {algorithm: dq_multi_rule, algorithm.blocking: true}, against: {algorithm: bbdq, algorithm.blocking: null}}
  - {source: Section 3.5, claim: Algorithms 2-5 always hide (worst hiding failure), published: 0, tolerance: 0,
     of: hiding_failure, stat: max, where: {algorithm: [verykios_1b, verykios_2a, verykios_2b, verykios_2c]}}
  - {source: Section 3.12, claim: The multi-rule algorithm hides everything (worst hiding failure), published: 0,
     tolerance: 0, of: hiding_failure, stat: max, where: {algorithm: dq_multi_rule}}
