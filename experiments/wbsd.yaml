# ppdm reproduce wbsd
# The WBSD paper's data is not public. Generator seeds 190, 81 and 152 are chosen: of seeds 0-199
# they come nearest to its 299 rules at 9% and 65%. Nothing else went into the choice.
defaults:
  - override /dataset: quest_wbsd_13
  - override /algorithm: wbsd
  - _self_
notebook: wbsd
sensitive: {draw: 5}

grid:
  - part: figure 1
    dataset: wbsd_figure
    sensitive: A -> C
  - part: margins
    dataset.seed: [190, 81, 152]
    algorithm: [wbsd, pda, {name: random, confidence_only: true}]
    thresholds.confidence_margin: [0.1, 0.2, 0.3, 0.4, 0.5]
    seed: range(7)
  - part: time
    dataset.preset: [wbsd_13, wbsd_20]
    dataset.seed: 81
    dataset.rows: [2500, 5000, 7500, 10000]
    algorithm: [wbsd, pda]
    thresholds.confidence_margin: 0.1
    seed: range(3)
    timed: true

claims:
  - {source: Table 3, claim: "Support of milk, sugar", published: 0.2, tolerance: 0, observed: support}
  - {source: Table 3, claim: "The same, as the text goes on", published: 0.6, tolerance: 0, observed: support}
  - {source: Table 3, claim: "Confidence of milk, sugar -> coffee", published: 0.5, tolerance: 0, observed: confidence}
  - {source: Figure 1, claim: Support of A -> C after hiding, published: 0.4, tolerance: 0,
     of: support_after, where: {part: figure 1}}
  - {source: Figure 1, claim: Confidence of A -> C after hiding, published: 0.5, tolerance: 0,
     of: confidence_after, where: {part: figure 1}}
  - {source: Table 5, claim: The five sensitive rules, unchecked: three name items past the 50 that exist}
  - {source: "Table 6, Figure 2", claim: Share of rules changed by PDA at each margin,
     published: [0.49, 0.59, 0.68, 0.79, 0.91], tolerance: 0.1, of: side_effects, per: patterns_before,
     by: &margin thresholds.confidence_margin, where: &pda {part: margins, algorithm: pda}}
  - {source: "Table 6, Figure 2", claim: Share of rules changed by WBSD, published: [0.31, 0.36, 0.4, 0.45, 0.5],
     tolerance: 0.1, of: side_effects, per: patterns_before, by: *margin, where: &wbsd {part: margins, algorithm: wbsd}}
  - {source: Table 6, claim: WBSD changes fewer rules than PDA (reduction), published: [0.37, 0.39, 0.41, 0.43, 0.45],
     tolerance: 0.1, of: side_effects, by: *margin, where: *wbsd, against: {algorithm: pda}}
  - {source: Figure 2, claim: Side effects rise with the margin (rank correlation), published: rises, above: 0.8,
     of: side_effects, trend: *margin, where: *wbsd}
  - {source: "Table 7, Figure 3", claim: Itemsets left by PDA, published: [590, 510, 480, 440, 390], tolerance: 60,
     of: itemsets_kept, by: *margin, where: *pda}
  - {source: "Table 7, Figure 3", claim: Itemsets left by WBSD, published: [600, 520, 490, 450, 400], tolerance: 60,
     of: itemsets_kept, by: *margin, where: *wbsd}
  - {source: Table 7, claim: PDA leaves fewer itemsets than WBSD (reduction), published: about 0.02, above: 0,
     of: itemsets_kept, by: *margin, where: *pda, against: {algorithm: wbsd}}
  - {source: "Table 8, Figure 4", claim: "WBSD is faster than PDA, 13 items a row (reduction)", published: 0.16 to 0.44,
     above: 0, of: seconds, by: dataset.rows, where: &sparse {part: time, dataset.preset: wbsd_13, algorithm: wbsd},
     against: {algorithm: pda}}
  - {source: "Table 9, Figure 5", claim: "WBSD is faster than PDA, 20 items a row (reduction)", published: 0.2 to 0.29,
     above: 0, of: seconds, by: dataset.rows, where: {<<: *sparse, dataset.preset: wbsd_20}, against: {algorithm: pda}}
  - {source: Figures 4-5, claim: WBSD's time is linear in the rows (log-log slope), published: 1, tolerance: 0.3,
     of: seconds, stat: median, exponent: dataset.rows, where: *sparse}
  - {source: Tables 8-9, claim: The seconds themselves, published: 100 to 1125, unchecked: other hardware and software}
