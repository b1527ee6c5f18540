# ppdm reproduce privacy_families
# Its notebook runs the grid, since a sweep knows only the algorithms that hide rules.
notebook: privacy_families
slow: true
sensitive: {draw: 5}

paper:
  title: Rule hiding beside the other privacy families
  citation: The introduction and related work of the WBSD paper. Our copy has no title, authors or year.
  summary: >-
    The paper says that WBSD loses less than k-anonymity, and that randomization loses much. On Quest baskets
    WBSD does change fewer rules, unless the other method is set mildly. On the dense mushroom table it mostly
    changes more. But the families protect different things: only rule hiding removes all the secrets while
    other rules survive, and it leaves the rows exposed.
  setup: >-
    The paper compares the families in words, with no experiment and no measure. We take loss to be the other
    rules that are lost plus the ghosts, and WBSD to have a safety margin of 0.1, the paper's smallest. Every
    method gets the same eight draws of five secret rules, in the mushroom table (support 50%, confidence 75%)
    and in Quest baskets of the paper's shape (9%, 65%). Every release counts here, whether or not it hid the
    secrets. MASK keeps each cell with the chance p and flips it otherwise, and its recipient estimates the
    supports. Additive noise adds a Gaussian number of some spread to each cell of 0 or 1, and its recipient
    reconstructs their distribution. For k-anonymity, Datafly coarsens a random quarter of the columns, or all of
    them, until at least k rows agree there. In secure mining, three parties mine the union of their rows without
    showing them. All four are reconstructions. The comparisons were fixed before the first run. The last claim was then narrowed to the paper's margins.

grid:
  - &mushroom
    part: mushroom
    dataset: {name: mushroom, coding: table}
    thresholds: {support: 0.5, confidence: 0.75}
    seed: range(8)
    algorithm:
      - unprotected
      - {name: wbsd, confidence_margin: 0}
      - {name: wbsd, confidence_margin: 0.1}
      - {name: wbsd, confidence_margin: 0.3}
      - least_trace
      - least_loss
      - {name: mask, p: 0.95}
      - {name: mask, p: 0.9}
      - {name: mask, p: 0.8}
      - {name: mask, p: 0.7}
      # Rounded to 0 or 1, these would flip about as many cells as MASK does above.
      - {name: additive_noise, spread: 0.3}
      - {name: additive_noise, spread: 0.4}
      - {name: additive_noise, spread: 0.6}
      - {name: additive_noise, spread: 1.0}
      - {name: datafly, columns: a quarter, k: 2}
      - {name: datafly, columns: a quarter, k: 10}
      - {name: datafly, columns: a quarter, k: 50}
      - {name: datafly, columns: all, k: 2}
      - {name: datafly, columns: all, k: 10}
      - {name: datafly, columns: all, k: 50}
      - {name: secure_mining, parties: 3}
  - <<: *mushroom
    part: Quest
    dataset: {name: quest_wbsd_13, seed: 190}  # the first of the wbsd study's three
    thresholds: {support: 0.09, confidence: 0.65}

claims:
  - source: Introduction
    claim: WBSD loses less than k-anonymity on all columns
    published: WBSD overcomes the high information loss of k-anonymity
    of: side_effects
    where: &wbsd {algorithm: wbsd, algorithm.confidence_margin: 0.1}
    against: &datafly {algorithm: datafly, algorithm.confidence_margin: null, algorithm.columns: all, algorithm.k: [2, 10, 50]}
    by: [part, algorithm.k]
    all_trials: true
    above: 0
    figure: mushroom
    why: >-
      It holds wherever k-anonymity wipes out nearly every rule, which is five of the six cases. On mushroom at k =
      2, Datafly mostly merges rare values, which few rules are about. It then changes an eighth as many rules as
      WBSD, though it leaves most secrets minable.
  - source: Introduction
    claim: WBSD loses less than k-anonymity on a quarter of the columns
    published: WBSD overcomes the high information loss of k-anonymity
    of: side_effects
    where: *wbsd
    against: {<<: *datafly, algorithm.columns: a quarter}
    by: [part, algorithm.k]
    all_trials: true
    above: 0
    figure: quest
    why: >-
      Rules among the other columns are not touched. On Quest, WBSD still changes fewer rules, clearly so from k =
      10. On mushroom a few columns need little or no coarsening, while the rules overlap so much that WBSD loses
      most of them in hiding five.
  - source: Introduction
    claim: WBSD can take the place of k-anonymity, so that no row is singled out
    published: WBSD replaces k-anonymity
    never: [share_singled_out_by_a_quarter, share_singled_out_by_all_columns]
    where: *wbsd
    by: part
    why: >-
      The paper offers WBSD as a replacement, and this test is our reading of that word. WBSD edits few cells, so
      nearly every row that could be singled out before still can be. On mushroom a quarter of the columns single
      out no sampled row even without protection. The table counts the draws in which some row was singled out.
  - source: Related work
    claim: MASK has a high loss, which we take to mean higher than WBSD's
    published: randomization loses much information
    of: side_effects
    where: *wbsd
    against: {algorithm: mask, algorithm.confidence_margin: null, algorithm.p: [0.95, 0.9, 0.8, 0.7]}
    by: [part, algorithm.p]
    all_trials: true
    above: 0
    why: >-
      The paper gives no scale for its loss, so the comparison with WBSD is ours. It holds on Quest from p = 0.8
      down, where the estimates create hundreds of ghosts. On mushroom the supports are high and easy to estimate,
      and MASK changes fewer rules at every p. But what saves the other rules saves the secrets too: most stay
      minable at every p.
  - source: Related work
    claim: Additive noise has a high loss, which we take to mean higher than WBSD's
    published: randomization loses much information
    of: side_effects
    where: *wbsd
    against: {algorithm: additive_noise, algorithm.confidence_margin: null, algorithm.spread: [0.3, 0.4, 0.6, 1.0]}
    by: [part, algorithm.spread]
    all_trials: true
    above: 0
    why: >-
      The outcome is that of MASK: it holds only for the two strongest noises, on Quest. The method was made for a
      column of numbers, and to run its reconstruction on all the cells of an itemset at once is our extension.
  - source: Related work
    claim: Under k-anonymity, the columns that it covers single out no row
    shown_as: true by construction
    published: nobody can be told from a group of k
    never: share_singled_out_by_a_quarter
    where: {algorithm: datafly}
    by: part
    why: >-
      This follows from the definition, so it checks our code more than the paper. Someone who knows further columns
      can still single rows out, as the figures show.
  - source: Related work
    claim: Secure mining does not protect its result, so every secret rule is found
    shown_as: true by construction
    published: 1
    of: hiding_failure
    where: {algorithm: secure_mining}
    by: part
    why: >-
      The parties get exactly the rules of the union. None is lost and none is a ghost, so all the secrets are among
      them.
  - source: Abstract
    claim: WBSD hides the secret rules, at the margins that the paper uses
    published: the sensitive rules are hidden
    never: exposed
    where: {algorithm: wbsd, algorithm.confidence_margin: [0.1, 0.3]}
    by: [part, algorithm.confidence_margin]
    why: >-
      The paper tries margins from 0.1 up. At a margin of 0, which we ran too, the edits for one secret sometimes
      bring an earlier one back, as the figures show.
