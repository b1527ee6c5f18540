"""Mining cells of 0 and 1 to which noise was added, so that this family can be set beside the rest.

Agrawal and Srikant (2000) reconstruct one column. We run their iteration on all the columns of an
itemset at once. The share that it gives to "all are 1" is the itemset's support.
"""

from functools import reduce

import numpy as np

from ppdm.core.thresholds import Thresholds
from ppdm.errors import BudgetExceeded
from ppdm.mining.itemsets import Itemsets
from ppdm.mining.rules import Rules
from ppdm.privacy.additive_noise import Noise, likeliest_shares
from ppdm.privacy.levels import Level, blank_rows, mine_by_level

# A noisy cell is taken only by the range in which it lies: surely 0, likely 0, likely 1, surely 1.
_EDGES = np.array([-np.inf, 0, 0.5, 1, np.inf])
_N_RANGES = len(_EDGES) - 1
_MOST_ENTRIES = 50_000_000


def mine_noisy_cells(
    noisy: np.ndarray, labels: tuple[str, ...], noise: Noise, thresholds: Thresholds
) -> Itemsets | Rules:
    """`noisy` has a row for each row, and a column for each of the sorted `labels`."""
    ranges_of = np.digitize(noisy.T, _EDGES[1:-1]).astype(np.int32, order="C")
    of_one_cell = np.diff(noise.chance_below(_EDGES - np.array([[0], [1]])))

    def how_often_seen(items: np.ndarray) -> np.ndarray:
        """The rows with each combination of the items' ranges."""
        combinations = reduce(lambda left, right: left * _N_RANGES + right, ranges_of[items])
        return np.bincount(combinations, minlength=_N_RANGES ** len(items))

    def counts_of(level: Level) -> np.ndarray:
        n_candidates, length = level.items.shape
        if max(n_candidates, 2**length) * _N_RANGES**length > _MOST_ENTRIES:
            raise BudgetExceeded(
                f"{n_candidates:,} itemsets of {length} items are too many to reconstruct at "
                f"{thresholds}. Try a higher support."
            )
        likelihoods = reduce(np.kron, [of_one_cell] * length)  # each cell has noise of its own
        seen = np.array([how_often_seen(items) for items in level.items], float)
        return len(noisy) * likeliest_shares(likelihoods, seen)[:, -1]

    return mine_by_level(blank_rows(labels, len(noisy)), thresholds, counts_of)
