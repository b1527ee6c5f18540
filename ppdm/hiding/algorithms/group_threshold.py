"""Sanitization with a privacy threshold for each group of patterns (Selvi and Shanavas 2014)."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from ppdm.errors import PpdmError
from ppdm.hiding import steps
from ppdm.hiding.catalogue import algorithm
from ppdm.hiding.draft import Draft
from ppdm.hiding.problem import Problem
from ppdm.patterns import Itemset, patterns_in
from ppdm.thresholds import share


@algorithm(paper="Selvi and Shanavas 2014", hides="itemsets")
def group_threshold(
    draft: Draft, problem: Problem, *, groups: Any = None, remain: float = 0.0
) -> None:
    """Leave each pattern no more than its group's share of its support.

    `groups` is `[{"remain": 0.2, "patterns": [...]}, ...]` or `{0.2: [...]}`; patterns in no group
    keep the share `remain`. The promise is that quota, not the mining threshold. Rows go by
    falling degree and size, and lose the item of greatest cover, in rotation on ties.

    The number of edits is rounded up. The paper's "until supCount = 0" is left out, as it would
    void the quota.
    """
    grouped = _groups(problem, groups, share(remain, "remain"))
    original = {itemset: draft.count(itemset) for itemset in problem.itemsets}
    cover = steps.covers(problem.itemsets)
    scores = -(
        steps.degrees(draft, problem.itemsets) * (int(draft.lengths.max(initial=0)) + 1)
        + draft.lengths
    )
    for quota, itemsets in grouped:
        for itemset in sorted(itemsets, key=lambda itemset: -original[itemset]):
            rows = draft.rows_with(itemset)
            rows = steps.lowest(rows, scores[rows], math.ceil(original[itemset] * (1 - quota)))
            greatest = max(cover[item] for item in itemset.items)
            victims = [item for item in itemset.items if cover[item] == greatest]
            steps.edit_in_turn(
                draft.remove, victims, steps.in_rotation(len(victims), len(rows)), rows
            )
    problem.facts["quotas_hold"] = all(
        draft.count(itemset) <= quota * original[itemset]
        for quota, itemsets in grouped
        for itemset in itemsets
    )


def _groups(
    problem: Problem, groups: Any, remain: Fraction
) -> list[tuple[Fraction, list[Itemset]]]:
    try:
        pairs = (
            groups.items()
            if isinstance(groups, Mapping)
            else [(g["remain"], g["patterns"]) for g in groups or ()]
        )
    except (KeyError, TypeError):
        raise PpdmError("Each of groups needs 'remain' (a share) and 'patterns'.") from None
    grouped, left = [], dict.fromkeys(problem.itemsets)
    for quota, patterns in pairs:
        itemsets = list(
            dict.fromkeys(Itemset(each.items) for each in patterns_in(problem.data, patterns))
        )
        for itemset in itemsets:
            if left.pop(itemset, "not left"):
                raise PpdmError(
                    f"'{itemset}' must be one of the sensitive patterns, and in one group only."
                )
        grouped.append((share(quota, "remain"), itemsets))
    return [*grouped, (remain, list(left))]
