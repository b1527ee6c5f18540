# ppdm reproduce blocking
# Algorithms 6-8 of Nai Fovino and Masera (2008), each beside the distortion that it mirrors. Metrics
# use the certain reading: a rule counts if it holds however the unknown cells are read.
defaults:
  - override /dataset: quest_wbsd_13
  - _self_
notebook: blocking
dataset: {seed: 190}

grid:
  - part: support
    algorithm: [saygin_gih, verykios_2b]
    thresholds.support_margin: &support_margins [0, 0.01, 0.02, 0.03, 0.04]
    seed: &seeds range(8)
  - part: consequent
    algorithm: [saygin_cr, verykios_1b]
    thresholds.confidence_margin: &margins [0, 0.05, 0.1, 0.15, 0.2]
    seed: *seeds
  - part: antecedent
    algorithm: [saygin_cr2, verykios_1a]
    thresholds.confidence_margin: *margins
    seed: *seeds
  - {part: support, label: saygin_gih + decoys, algorithm: {name: saygin_gih, decoys: true},
     thresholds.support_margin: *support_margins, seed: *seeds}
  - {part: consequent, label: saygin_cr + decoys, algorithm: {name: saygin_cr, decoys: true},
     thresholds.confidence_margin: *margins, seed: *seeds}
  - {part: antecedent, label: saygin_cr2 + decoys, algorithm: {name: saygin_cr2, decoys: true},
     thresholds.confidence_margin: *margins, seed: *seeds}

claims:
  - {source: "Figure 3.4, Section 3.5", claim: Algorithm 6 always hides (worst hiding failure), published: 0,
     tolerance: 0, of: hiding_failure, stat: max, where: &gih {algorithm: saygin_gih, algorithm.decoys: false}}
  - {source: "Figure 3.5, Section 3.5", claim: Algorithm 7 always hides, published: 0, tolerance: 0,
     of: hiding_failure, stat: max, where: &cr {algorithm: saygin_cr, algorithm.decoys: false}}
  - {source: "Figure 3.5, Section 3.5", claim: Algorithm 8 always hides, published: 0, tolerance: 0,
     of: hiding_failure, stat: max, where: &cr2 {algorithm: saygin_cr2, algorithm.decoys: false}}
  - {source: Section 3.4, claim: Algorithm 6 leaves maxsup under the threshold (share back if read as 1), published: 0,
     tolerance: 0, of: exposed_as_1, per: sensitive_patterns, where: *gih}
  - {source: Section 3.8, claim: Algorithm 7 has the effect of distortion (share back if read as 1), published: 0,
     tolerance: 0.05, of: exposed_as_1, per: sensitive_patterns, where: *cr}
  - {source: Section 3.8, claim: Algorithm 8 has the effect of distortion (share back if read as 0), published: 0,
     tolerance: 0.05, of: exposed_as_0, per: sensitive_patterns, where: *cr2}
  - {source: Section 3.5, claim: Distortion creates rules (mean number), published: many, above: 1, of: ghost,
     where: {algorithm: [verykios_1a, verykios_1b, verykios_2b]}}
  - {source: Section 3.5, claim: Hiding loses rules (mean number), published: some, above: 1, of: lost}
