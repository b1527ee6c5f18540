"""Sharing mined patterns in place of rows.

Oliveira, S. R. M., Zaïane, O. R. and Saygin, Y. (2004). Secure association rule sharing. PAKDD. We
know it from its abstract, and from recollection.
"""

from itertools import combinations
from typing import Any

import numpy as np

from ppdm.core.patterns import Itemset, Pattern, itemsets_of
from ppdm.core.problem import check_anything_to_hide, state_problem
from ppdm.core.thresholds import Thresholds
from ppdm.core.transactions import Transactions
from ppdm.mining.changes import shared_itemsets, shared_rules
from ppdm.mining.itemsets import FrequentItemsets


def share_patterns(
    data: Transactions, sensitive: Any, thresholds: Thresholds, *, allow_unminable: bool = False
) -> list[Pattern]:
    """Choose the mined patterns that can be shared in place of the rows.

    This is a reconstruction of the Downright Sanitizing Algorithm (Oliveira, Zaïane and Saygin
    2004). It withholds each sensitive pattern's itemset and its supersets, which would prove it
    frequent. It also withholds one subset with an item less, and that subset's supersets, since a
    full set of subsets would suggest it. We choose the subset that takes fewest itemsets along.

    The patterns come without their counts, from which a recipient could work out withheld ones.

    Parameters
    ----------
    data : Transactions
        The database.
    sensitive : text, patterns or a list of them
        What to withhold, as for `hide`.
    thresholds : Thresholds
        What makes a pattern minable. With a confidence rules are shared, and otherwise itemsets.
    allow_unminable : bool, default False
        Whether to go on even if no sensitive pattern is minable, which is usually a mistake.

    Returns
    -------
    list of Rule or of Itemset
        In alphabetical order. `write_patterns` saves them, and `evaluate_sharing` judges them.

    Examples
    --------
    >>> import ppdm
    >>> data = ppdm.load("thesis_example")
    >>> ppdm.share_patterns(data, ["b, c, d"], ppdm.Thresholds(count=3))[-4:]
    [<Itemset b, d>, <Itemset c>, <Itemset c, d>, <Itemset d>]
    """
    problem = state_problem(data, sensitive, thresholds)
    if not allow_unminable:
        check_anything_to_hide(problem)
    frequent = shared_itemsets(data, problem.stated)
    secrets = itemsets_of(each for each in problem.patterns if each not in problem.never_minable)
    withheld = frequent.supersets_of(secrets)
    for secret in sorted(secrets, key=lambda itemset: len(itemset.items)):
        withheld |= _cheapest_subset(frequent, secret, withheld)
    if problem.stated.confidence is None:
        return sorted(frequent.at(np.flatnonzero(~withheld)), key=str)
    rules = shared_rules(data, problem.stated)
    return sorted(rules.at(np.flatnonzero(~withheld[rules.whole])), key=str)


def _cheapest_subset(
    frequent: FrequentItemsets, secret: Itemset, withheld: np.ndarray
) -> np.ndarray:
    """Marks a subset and its supersets. One that is withheld already costs nothing."""
    if len(secret.items) == 1:
        return withheld
    subsets = map(Itemset, combinations(secret.items, len(secret.items) - 1))
    choices = (frequent.supersets_of([subset]) for subset in subsets)
    return min(choices, key=lambda marked: np.count_nonzero(marked & ~withheld))
