"""Measures of how closely the items of a pattern go together.

Omiecinski, E. R. (2003). Alternative interest measures for mining associations in databases. IEEE
Transactions on Knowledge and Data Engineering 15(1).
"""

from typing import Any

import numpy as np
import pandas as pd

from ppdm.core.patterns import patterns_in
from ppdm.core.transactions import Transactions
from ppdm.errors import PpdmError
from ppdm.kernels import bitsets
from ppdm.kernels.cells import Cells
from ppdm.mining.itemsets import Itemsets
from ppdm.mining.rules import Rules

INTEREST_MEASURES = ("all_confidence", "any_confidence", "bond")


def interest_measures(data: Transactions, patterns: Any) -> pd.DataFrame:
    """Give the all-confidence, any-confidence and bond of some patterns (Omiecinski 2003).

    Each divides the count of a pattern's items by another count. *All-confidence* divides by that
    of the commonest item, and *any-confidence* by that of the rarest. *Bond* divides by the number
    of rows that hold any of the items. A rule has the measures of its itemset. These definitions
    are reconstructed from second-hand descriptions.

    Parameters
    ----------
    data : Transactions
        The database. An unknown cell counts as absent.
    patterns : text, patterns or a list of them
        The patterns to measure. Mined results will do too.

    Returns
    -------
    DataFrame
        A row for each pattern, with its `count` and the three measures. They are 0 if the count is.

    Examples
    --------
    >>> import ppdm
    >>> ppdm.interest_measures(ppdm.load("thesis_example"), ["a, b"])
      pattern  count  all_confidence  any_confidence  bond
    0    a, b      3             0.6            0.75   0.5
    """
    if not isinstance(data, Transactions):
        raise PpdmError("Give ppdm.Transactions, and then the patterns.")
    texts, itemsets, indices = _itemsets_of(data, patterns)
    counts = bitsets.count(data.cells, itemsets)
    item_counts, starts = data.item_counts[itemsets.codes], itemsets.starts[:-1]
    divisors = (
        np.maximum.reduceat(item_counts, starts),
        np.minimum.reduceat(item_counts, starts),
        len(data) - bitsets.count(data.cells, itemsets, absent=True),
    )
    table = pd.DataFrame({"pattern": pd.array(texts, "str"), "count": counts[indices]})
    for name, divisor in zip(INTEREST_MEASURES, divisors, strict=True):
        table[name] = (counts / np.maximum(divisor, 1))[indices]
    return table


def _itemsets_of(data: Transactions, patterns: Any) -> tuple[list[str], Cells, np.ndarray]:
    """The text of each pattern, some itemsets, and which of them each pattern has."""
    if isinstance(patterns, Itemsets | Rules) and patterns.data.labels == data.labels:
        texts = patterns.texts(every := np.arange(len(patterns)))
        if isinstance(patterns, Rules):  # many share an itemset
            return texts, patterns.itemsets.members, patterns.whole
        return texts, patterns.members, every
    patterns = patterns_in(data, patterns)
    itemsets = Cells.from_lists(data.codes(pattern.items) for pattern in patterns)
    return list(map(str, patterns)), itemsets, np.arange(len(patterns))
