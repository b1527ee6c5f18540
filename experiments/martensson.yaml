# ppdm reproduce martensson
defaults:
  - override /dataset: chess
  - override /sensitive: share
  - _self_
notebook: martensson
slow: true
thresholds: {support: 0.9, confidence: 0.9}

paper:
  title: Mårtensson's comparison of swarm methods
  citation: >-
    Mårtensson (2023), A comparative analysis of database sanitization techniques for privacy-preserving
    association rule mining. Master's thesis, KTH. We had its programs and its workbook, but not its text.
  summary: >-
    The swarms lose about what the thesis found, except VIDPSO on weak rules. Most of that loss cannot be
    avoided by any method that removes items, and FHSAR's loss on weak rules is that of one program, not of the method.
  setup: >-
    Of the 10,742 rules of chess at a support and confidence of 90%, 538 are sensitive. Two samples are drawn from all
    the rules, and two from the weak ones, just over the threshold. Each method runs five times on each. The
    thesis's samples are not published, so ours are new, and we compare the means of each kind. A value may
    differ by half of the largest gap between the thesis's two samples of a kind: 8 points for lost rules, and
    6.5 for exposed ones. As in the thesis, every run counts, whether or not it hid everything.

grid:
  - &random
    part: random rules
    sensitive.seed: [0, 1]
    algorithm: [vidpso, abc4arh, sa_mdp, fhsar]
    seed: range(5)
    timed: true
  - &weak {<<: *random, part: weak rules, sensitive.weak: true}
  - {<<: *random, algorithm: &ours [least_loss, least_trace], timed: false}
  - {<<: *weak, algorithm: *ours, timed: false}

claims:
  - source: The workbook, misses cost
    claim: The share of the other rules that VIDPSO loses
    published: [0.9927, 0.7035]
    tolerance: 0.08
    of: misses_cost
    where: {algorithm: vidpso}
    by: part
    all_trials: true
    figure: chess
    why: >-
      On weak rules ours loses fewer. The thesis's program lets its best positions move on with the particles, so it
      need not release the best that it found; ours does. Its own two samples gave 78% and 62%.
  - source: The workbook, misses cost
    claim: The share of the other rules that ABC4ARH loses
    published: [0.9985, 0.433]
    tolerance: 0.08
    of: misses_cost
    where: {algorithm: abc4arh}
    by: part
    all_trials: true
    figure: chess
    why: >-
      Both agree, though our bees search as the paper says and the thesis's hardly move. On random rules nearly
      all are lost, and on weak ones little more than must be.
  - source: The workbook, misses cost
    claim: The share of the other rules that SA-MDP loses
    published: [0.8701, 0.4363]
    tolerance: 0.08
    of: misses_cost
    where: {algorithm: sa_mdp}
    by: part
    all_trials: true
    figure: chess
    why: >-
      On random rules it loses less than any release that hides everything can, because it leaves secrets minable.
      The thesis's own two samples gave 80% and 94%.
  - source: The workbook, misses cost
    claim: The share of the other rules that FHSAR loses
    published: [0.9933, 0.9954]
    tolerance: 0.08
    of: misses_cost
    where: {algorithm: fhsar}
    by: part
    all_trials: true
    figure: chess
    why: >-
      On weak rules ours loses less than half as many. Ours stops editing for a rule once it is under either
      threshold. SPMF's program goes on, and on a like sample loses 99%. The thesis does not include its program.
  - source: The workbook, hiding failure
    claim: ABC4ARH and FHSAR hide every rule
    published: 0%
    never: hiding_failure
    where: {algorithm: [abc4arh, fhsar]}
    by: [algorithm, part]
    figure: chess
    why: >-
      The table counts the runs that left a rule minable.
  - source: The workbook, hiding failure
    claim: The share of the sensitive rules that VIDPSO leaves minable
    published: [0, 0.0095]
    tolerance: 0.065
    of: hiding_failure
    where: {algorithm: vidpso}
    by: part
    figure: chess
    why: >-
      It hides all random rules and misses a few weak ones, as in the thesis. Our share of those is over three times
      as large, which the tolerance allows.
  - source: The workbook, hiding failure
    claim: The share of the sensitive rules that SA-MDP leaves minable
    published: [0.1125, 0.0173]
    tolerance: 0.065
    of: hiding_failure
    where: {algorithm: sa_mdp}
    by: part
    figure: chess
    why: >-
      It fails far more often on random rules than on weak ones, as in the thesis.
  - source: The workbook, artificial patterns
    claim: No method creates a rule
    shown_as: a consequence of the thresholds
    published: 0%
    never: ghost
    by: algorithm
    why: >-
      Where the support equals the confidence, every rule of a frequent itemset is strong already, and removing
      items makes no itemset frequent.
  - source: The workbook, runtime
    claim: FHSAR is faster than each swarm
    published: 1.7 s against 81 s and more
    above: 0
    of: seconds
    where: {algorithm: fhsar}
    against: {algorithm: [vidpso, sa_mdp, abc4arh]}
    by: algorithm
    all_trials: true
    why: >-
      These are the times of our own programs, in seconds. They are far shorter than those of the thesis, which
      ran other programs on another computer, so only the order is compared.
  - source: The workbook, runtime
    claim: VIDPSO is faster than SA-MDP
    published: 105 s against 3,576 s
    above: 0
    of: seconds
    where: {algorithm: vidpso}
    against: {algorithm: sa_mdp}
    all_trials: true
    why: >-
      The order is the same, but the gap is far smaller than in the thesis.
  - source: The workbook, runtime
    claim: SA-MDP is faster than ABC4ARH
    published: 3,576 s against 7,664 s
    above: 0
    of: seconds
    where: {algorithm: sa_mdp}
    against: {algorithm: abc4arh}
    all_trials: true
    why: >-
      The order is the same. Each bee's solution has to be decoded rule by rule.
  - source: Not in the thesis
    claim: The share of the other rules that any method must lose, to hide everything by removing items
    shown_as: an analysis of ours
    of: unavoidable
    per: to_keep
    where: {algorithm: least_loss}
    by: part
    figure: avoidable
    why: >-
      At these thresholds a rule can only be hidden by making its itemset infrequent, which takes along every rule of
      that itemset and of its supersets. A method that loses less than this has left a secret minable.
  - source: Not in the thesis
    claim: The rules that each method loses besides those
    shown_as: an analysis of ours
    of: avoidable
    by: [part, algorithm]
    figure: avoidable
    why: >-
      Only the releases that hid everything count. Least loss has the lowest mean on both kinds of
      rule. Least trace pushes each rule further down, which costs much where so many lie near the threshold.

