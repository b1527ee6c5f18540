"""What a set of shared patterns gives away, and what it leaves out."""

from itertools import combinations
from typing import Any

import numpy as np

from ppdm.core.patterns import Pattern, Rule, patterns_in
from ppdm.core.problem import state_problem
from ppdm.core.thresholds import Thresholds
from ppdm.core.transactions import Transactions
from ppdm.evaluation.metrics import Metrics, ratio
from ppdm.kernels import bitsets
from ppdm.kernels.cells import Cells
from ppdm.mining.changes import shared_itemsets, shared_rules


def evaluate_sharing(
    data: Transactions, shared: Any, sensitive: Any, thresholds: Thresholds
) -> Metrics:
    """Measure a set of patterns that is shared in place of the rows.

    The two factors are reconstructions of those of Oliveira, Zaïane and Saygin (2004). They take
    no account of counts that are shared with the patterns.

    Parameters
    ----------
    data : Transactions
        The original database.
    shared : text, patterns or a list of them
        What `share_patterns` gave, or any other patterns, such as those mined from a release.
    sensitive : text, patterns or a list of them
        What was to be withheld, as for `hide`.
    thresholds : Thresholds
        What makes a pattern minable. With a confidence rules are counted, and otherwise itemsets.

    Returns
    -------
    Metrics
        `exposed` counts the secrets that are shared, or that a shared pattern proves minable. The
        `recovery_factor` is the share of the secrets whose itemset a recipient can infer, because
        each of its proper subsets is within a shared pattern. `lost` counts the other patterns
        that are not shared, and the `side_effect_factor` is their share. `ghost` counts the shared
        patterns that the original does not have.

    Examples
    --------
    >>> import ppdm
    >>> data, thresholds = ppdm.load("thesis_example"), ppdm.Thresholds(count=3)
    >>> secret = ppdm.parse("b, c, d")
    >>> all_others = set(ppdm.mine_itemsets(data, thresholds)) - {secret}
    >>> ppdm.evaluate_sharing(data, all_others, secret, thresholds)["recovery_factor"]
    1.0
    """
    problem, shared = state_problem(data, sensitive, thresholds), patterns_in(data, shared)
    mine = shared_itemsets if thresholds.confidence is None else shared_rules
    before = set(mine(data, problem.stated))
    others = before - set(problem.patterns)
    secrets = [each for each in problem.patterns if each not in problem.never_minable]
    wholes = Cells.from_lists(data.codes(pattern.items) for pattern in shared)

    def within_shared(itemsets: list[tuple[str, ...]]) -> Cells:
        """For each itemset, the shared patterns that have all its items."""
        return bitsets.holders(wholes, Cells.from_lists(map(data.codes, itemsets)))

    supersets = within_shared([secret.items for secret in secrets])
    n_exposed = sum(
        any(_proves(shared[index], secret) for index in supersets.row(number))
        for number, secret in enumerate(secrets)
    )
    n_recovered = sum(bool(np.all(within_shared(_clues_to(x)).lengths)) for x in secrets)
    n_lost = len(others.difference(shared))
    return Metrics(
        patterns_before=len(before),
        patterns_shared=len(shared),
        exposed=n_exposed,
        recovery_factor=ratio(n_recovered, len(secrets)),
        lost=n_lost,
        side_effect_factor=ratio(n_lost, len(others)),
        ghost=len(set(shared) - before),
    )


def _proves(superset: Pattern, secret: Pattern) -> bool:
    """A rule with all the items of another, and no more on the left, is never the stronger."""
    if not isinstance(secret, Rule):
        return True
    return isinstance(superset, Rule) and set(superset.antecedent) <= set(secret.antecedent)


def _clues_to(secret: Pattern) -> list[tuple[str, ...]]:
    """Its subsets with one item less. A single item has no clue but itself."""
    return list(combinations(secret.items, max(len(secret.items) - 1, 1)))
