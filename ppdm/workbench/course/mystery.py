"""A release whose secrets the student has to guess."""

from functools import cache

import numpy as np

from ppdm.core.thresholds import Thresholds
from ppdm.core.transactions import Transactions
from ppdm.hiding.hide import hide
from ppdm.hiding.release import Release
from ppdm.kernels.cells import Cells
from ppdm.mining import mine_itemsets

N_SECRETS, THRESHOLDS = 5, Thresholds(count=100)
_N_ROWS, _N_GOODS = 4000, 40


def mystery(algorithm: str) -> Transactions:
    """Give the baskets of an invented shop, in which five random frequent pairs were hidden.

    The shop has 4,000 baskets and 40 goods, each of which is bought independently of the others.
    A pair is frequent if it is in 100 baskets. The secrets are the same for every algorithm.

    Parameters
    ----------
    algorithm : str
        The name of the algorithm that hides them.

    Returns
    -------
    Transactions
        The release, which is all that a recipient gets.

    Examples
    --------
    >>> import ppdm
    >>> len(ppdm.course.mystery("verykios_2b"))
    4000
    """
    return mystery_release(algorithm).data


@cache
def mystery_release(algorithm: str) -> Release:
    rng = np.random.default_rng(0)
    is_bought = rng.random((_N_ROWS, _N_GOODS)) < np.geomspace(0.3, 0.1, _N_GOODS)
    goods = [f"g{number:02}" for number in range(_N_GOODS)]
    shop = Transactions.from_codes(goods, Cells.from_mask(is_bought))
    pairs = mine_itemsets(shop, THRESHOLDS, min_length=2, max_length=2)
    secrets = pairs.at(rng.choice(len(pairs), N_SECRETS, replace=False))
    return hide(shop, secrets, THRESHOLDS, algorithm)
