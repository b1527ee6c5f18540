"""Secure mining of rows that are split among several owners, who are called *parties*.

This is a reconstruction, after Kantarcioglu and Clifton (2004). This module proposes the
candidates, and learns only what the parties open. party.py is the program that each of them runs.
"""

from collections.abc import Iterable
from itertools import chain

import numpy as np

from ppdm.core.thresholds import Thresholds, whole_number
from ppdm.core.transactions import Transactions
from ppdm.errors import BudgetExceeded, PpdmError
from ppdm.mining.itemsets import Itemsets, pattern_budget
from ppdm.mining.rules import Rules
from ppdm.privacy.levels import Level, blank_rows, check_rows, check_thresholds, mine_by_level
from ppdm.privacy.processes import running_parties

FEWEST_PARTIES, MOST_PARTIES = 3, 9
# The shortlist's test costs about this much less than a secure comparison.
_SHORTLISTED_FOR_ONE = 20


def split_rows(data: Transactions, n_parties: int = 3) -> list[Transactions]:
    """Cut a database into runs of rows of nearly one length, to play the owners in an experiment.

    Parameters
    ----------
    data : Transactions
        The database.
    n_parties : int, default 3
        How many parts to make.

    Returns
    -------
    list of Transactions

    Examples
    --------
    >>> import ppdm
    >>> [len(part) for part in ppdm.privacy.split_rows(ppdm.load("thesis_example"))]
    [3, 2, 2]
    """
    check_rows(data, "data")
    if whole_number(n_parties, "n_parties", 1) > len(data):
        raise PpdmError(f"{len(data):,} rows are too few for {n_parties:,} parties.")
    return [data.take(rows) for rows in np.array_split(np.arange(len(data)), n_parties)]


def mine_securely(
    parts: Iterable[Transactions],
    thresholds: Thresholds,
    *,
    shortlist: bool = False,
    budget: int = 50_000,
) -> Itemsets | Rules:
    """Mine the union of several owners' rows exactly, while no owner sees another's.

    Each party is a process that is given only its own rows. The parties add up their counts and
    compare the sums with the threshold by secret sharing, which the library MPyC does.

    Every party learns the list of all items, the total number of rows, which candidates are
    frequent, and the total count of each frequent one. No party's own counts are opened, nor the
    count of an infrequent itemset. This holds if all follow the protocol and fewer than half of
    them pool what they see: of three, any two together can work out the third's counts.

    The result is not protected. It gives every sensitive rule to every party, and a party can
    subtract its own counts from the totals.

    Parameters
    ----------
    parts : list of Transactions
        The rows of each party, of which there are three to nine.
    thresholds : Thresholds
        What makes a pattern minable in the union.
    shortlist : bool, default False
        Whether to compare only the candidates that are frequent in some party's own rows, as the
        paper does. The result is the same, and on sparse data it comes much sooner. But every party
        then learns that shortlist too, which says much about a party with few rows.
    budget : int, default 50,000
        The most secure comparisons to make. Twenty times as many candidates may be considered for
        the shortlist.

    Returns
    -------
    Rules or Itemsets
        Rules if there is a confidence threshold. They are those of the union, with its counts.

    Raises
    ------
    BudgetExceeded
        Before a level of candidates that would pass the budget.

    Notes
    -----
    A reconstruction, after Kantarcioglu and Clifton (2004), Privacy-preserving distributed mining
    of association rules on horizontally partitioned data. We chose MPyC's secret sharing in place
    of the paper's own protocols, and to open the counts of frequent itemsets, from which the rules
    follow. It is a demonstration on one computer: the caller holds all the rows, and the parties
    talk over loopback without encryption.

    Examples
    --------
    >>> import ppdm
    >>> parts = ppdm.privacy.split_rows(ppdm.load("thesis_example"), 3)
    >>> list(ppdm.privacy.mine_securely(parts, ppdm.Thresholds(count=5, confidence=0.9)))
    [<Rule d -> c>]
    """
    parts, budget = _checked(parts), pattern_budget(budget)
    check_thresholds(thresholds)
    labels = tuple(dict.fromkeys(chain.from_iterable(part.labels for part in parts)))
    parts = [part.with_labels(labels) for part in parts]  # so that all code the items alike

    with running_parties(len(parts)) as parties:
        n_rows = parties.ask_each("take_rows", [_rows_by_item(part) for part in parts])[0]
        min_count, n_compared = min(thresholds.min_count(n_rows), n_rows + 1), 0

        def counts_of(level: Level) -> np.ndarray:
            nonlocal n_compared
            is_compared = np.ones(len(level.items), bool)
            if shortlist:
                is_compared = parties.ask_all("frequent_somewhere", level.items, min_count)
            n_compared += int(is_compared.sum())
            if n_compared > budget:
                raise _too_many(thresholds, budget, shortlist)
            counts = np.zeros(len(level.items), np.int64)
            compared = level.items[is_compared]
            counts[is_compared] = parties.ask_all("frequent_counts", compared, min_count)
            return counts

        known_to_all = blank_rows(labels, n_rows)
        return mine_by_level(known_to_all, thresholds, counts_of, budget * _SHORTLISTED_FOR_ONE)


def _checked(parts: Iterable[Transactions]) -> list[Transactions]:
    if isinstance(parts, Transactions) or not isinstance(parts, Iterable):
        raise PpdmError("Give a list with each party's rows, such as split_rows(data) makes.")
    parts = list(parts)
    if not FEWEST_PARTIES <= len(parts) <= MOST_PARTIES:
        why = " With fewer, the totals give a party's counts away." * (len(parts) < FEWEST_PARTIES)
        raise PpdmError(
            f"Secure mining takes {FEWEST_PARTIES} to {MOST_PARTIES} parties, "
            f"not {len(parts):,}.{why}"
        )
    for number, part in enumerate(parts, 1):
        check_rows(part, f"Party {number}'s data")
    return parts


def _rows_by_item(part: Transactions) -> tuple[int, np.ndarray, np.ndarray]:
    """As bare arrays, because a part may still carry the table that it was cut from."""
    return len(part), *part.cells.transposed(len(part.labels))


def _too_many(thresholds: Thresholds, budget: int, shortlist: bool) -> BudgetExceeded:
    return BudgetExceeded(
        f"More than {budget:,} itemsets would have to be compared securely at {thresholds}. "
        f"Try a higher support{'' if shortlist else ' or shortlist=True'}, or raise budget=."
    )
