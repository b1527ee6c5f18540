"""MASK (Rizvi and Haritsa 2002): flip cells at random, and estimate the supports afterwards.

This is a reconstruction, made from summaries of the paper. A *cell* says whether one row holds one
item.
"""

from collections.abc import Callable, Iterable

import numpy as np

from ppdm.core.patterns import Itemset
from ppdm.core.thresholds import Share, Thresholds, share
from ppdm.core.transactions import Transactions
from ppdm.errors import PpdmError
from ppdm.kernels import bitsets
from ppdm.kernels.cells import Cells
from ppdm.mining.itemsets import Itemsets
from ppdm.mining.rules import Rules
from ppdm.privacy.chance import uniform_source
from ppdm.privacy.levels import Level, check_rows, check_thresholds, mine_by_level

MOST_CELLS, MOST_FLIPS = 2_000_000_000, 200_000_000
_CELLS_A_BLOCK = 2**20


def mask(data: Transactions, p: Share, *, seed: int | None = None) -> Transactions:
    """Keep each cell with probability `p` and flip it otherwise, so that items come and go.

    This protects a single cell from whoever collects the rows: any one item may be false. It does
    not protect rules, which `mine_masked` recovers, nor hide whose row it is from someone who knows
    many of its items. The list of items and the order of the rows stay as they are. Release one
    masked copy only, since a vote among several undoes the flips.

    Parameters
    ----------
    data : Transactions
        The database. A table is taken as baskets of `column=value` items.
    p : float or str
        The chance that a cell is kept. The nearer to 0.5, the more privacy and the worse the
        estimates.
    seed : int, optional
        For experiments only: whoever guesses the seed can undo every flip. By default the flips
        come from the operating system, and cannot be repeated.

    Returns
    -------
    Transactions

    Notes
    -----
    A reconstruction of Rizvi and Haritsa (2002), Maintaining data privacy in association rule
    mining, VLDB.

    Examples
    --------
    >>> import ppdm
    >>> data = ppdm.load("mushroom")
    >>> masked = ppdm.privacy.mask(data, 0.9)
    >>> data.count("odor=musty"), masked.count("odor=musty") > 600
    (36, True)
    """
    check_rows(data, "data")
    flip_chance, n_items, draw = _flip_chance(p), len(data.labels), uniform_source(seed)
    n_cells = len(data) * n_items
    if n_cells > MOST_CELLS or n_cells * flip_chance > MOST_FLIPS:
        raise PpdmError(
            f"{len(data):,} rows of {n_items:,} items are {n_cells:,} cells, and about "
            f"{n_cells * flip_chance:,.0f} would be flipped. The limits are {MOST_CELLS:,} cells "
            f"and {MOST_FLIPS:,} flips. Take fewer rows or items, or a p nearer to 1."
        )
    blocks, rows_a_block = [], max(1, _CELLS_A_BLOCK // max(n_items, 1))
    for first in range(0, len(data), rows_a_block):
        rows = data.cells.take(np.arange(first, min(first + rows_a_block, len(data))))
        is_held = _flips(rows.n_rows * n_items, flip_chance, draw).reshape(rows.n_rows, n_items)
        is_held[rows.rows, rows.codes] ^= True
        blocks.append(Cells.from_mask(is_held))
    # Made anew, because `data` may carry the table or the file that it was read from.
    return Transactions([]).replace(labels=data.labels, cells=Cells.stacked(*blocks))


def _flips(n_cells: int, chance: float, draw: Callable[[int], np.ndarray]) -> np.ndarray:
    """Marks each cell with this chance. It draws the gaps between marks, as those are fewer."""
    marks, last = np.zeros(n_cells, bool), -1.0
    if chance in (0, 1):
        return marks | bool(chance)
    while last < n_cells:
        uniform = draw(int((n_cells - last) * chance) + 16)
        positions = last + np.cumsum(np.ceil(np.log(uniform) / np.log1p(-chance)))
        marks[positions[positions < n_cells].astype(np.int64)] = True
        last = positions[-1]
    return marks


def _flip_chance(p: Share) -> float:
    if (chance := float(1 - share(p, "p"))) == 0.5:
        raise PpdmError(
            "At p = 0.5 every cell is a coin toss, so no support can be estimated. Try p = 0.9."
        )
    return chance


def estimate_count(masked: Transactions, items: str | Iterable[str], p: Share) -> float:
    """Estimate how many rows held some items before they were masked.

    A masked cell y, which is 0 or 1, scores (y - (1 - p)) / (2p - 1). On average that is the true
    cell. A row scores the product over the items, and the estimate is the sum over the rows. It is
    right on average, but may be negative, and it grows less sure with each further item.

    Parameters
    ----------
    masked : Transactions
        What `mask` gave.
    items : str or iterable of str
        One label, or several.
    p : float or str
        The chance with which a cell was kept.

    Returns
    -------
    float

    Examples
    --------
    >>> import ppdm
    >>> data, items = ppdm.load("mushroom"), ["bruises=yes", "odor=none"]
    >>> masked = ppdm.privacy.mask(data, 0.9)
    >>> abs(ppdm.privacy.estimate_count(masked, items, 0.9) - data.count(items)) < 250
    True
    """
    check_rows(masked, "masked")
    flip_chance, codes = _flip_chance(p), masked.codes(Itemset(items).items)
    n_held = masked.cells.count_where(np.isin(np.arange(len(masked.labels)), codes))
    if_absent, if_present = (np.array([0, 1]) - flip_chance) / (1 - 2 * flip_chance)
    return float(np.sum(if_present**n_held * if_absent ** (len(codes) - n_held)))


def mine_masked(
    masked: Transactions, thresholds: Thresholds, p: Share, *, budget: int | None = None
) -> Itemsets | Rules:
    """Mine masked rows as MASK's recipient does: level by level, on estimated counts.

    Some true patterns will be missed, and some false ones found. An itemset is tried only if all
    its subsets seemed frequent. We chose to round each `estimate_count` to whole rows and to cap it
    at those of its subsets, so that no confidence is above 1.

    Parameters
    ----------
    masked : Transactions
        What `mask` gave.
    thresholds : Thresholds
        What makes a pattern minable.
    p : float or str
        The chance with which a cell was kept.
    budget : int, optional
        The most itemsets to try; by default `PPDM_BUDGET`, or ten million.

    Returns
    -------
    Rules or Itemsets
        Rules if there is a confidence threshold. Their counts are the estimates.

    Raises
    ------
    BudgetExceeded
        If there are more itemsets to try than the budget.

    Examples
    --------
    >>> import ppdm
    >>> masked, thresholds = ppdm.privacy.mask(ppdm.load("mushroom"), 0.8), ppdm.Thresholds(0.9)
    >>> len(ppdm.mine_itemsets(masked, thresholds))
    0
    >>> ppdm.Itemset(["veil-type=partial"]) in ppdm.privacy.mine_masked(masked, thresholds, 0.8)
    True
    """
    check_rows(masked, "masked")
    check_thresholds(thresholds)
    return mine_by_level(masked, thresholds, _Estimator(masked, _flip_chance(p)), budget)


class _Estimator:
    """`estimate_count` for a whole level, with only one new count for each candidate.

    Multiplied out, the estimate is a weighted sum of the masked counts of the candidate's subsets.
    Subsets of one size have one weight, so `totals[candidate, size]` has all that is needed.
    """

    def __init__(self, masked: Transactions, flip_chance: float) -> None:
        self.masked, self.flip_chance = masked, flip_chance
        self.totals = np.array([[float(len(masked))]])  # the empty set is in every row

    def __call__(self, level: Level) -> np.ndarray:
        length = level.items.shape[1]
        n_lacking = length - np.arange(length + 1)
        # A subset that lacks j of the items is part of j candidates of the level before.
        smaller = sum(self.totals[subset] for subset in level.subsets.T) / n_lacking[:-1]
        self.totals = np.column_stack([smaller, self._masked_counts(level.items)])
        weights = (-self.flip_chance) ** n_lacking / (1 - 2 * self.flip_chance) ** length
        return self.totals @ weights

    def _masked_counts(self, items: np.ndarray) -> np.ndarray:
        if items.shape[1] == 1:  # this spares a bitset for each of the many rare items
            return self.masked.item_counts[items[:, 0]]
        return bitsets.count(self.masked.cells, Cells.from_matrix(items))


def mask_privacy(p: Share, support: Share, weight: Share = 0.9) -> float:
    """Work out MASK's measure of privacy: the chance that a guess at a cell is wrong.

    The measure's guesser sees the masked cell, and draws a guess from what the true cell may then
    be. One who always names the likelier value is wrong less often. This is an average over the
    items, and a common item has less privacy than it says.

    Parameters
    ----------
    p : float or str
        The chance that a cell is kept.
    support : float or str
        The mean support of an item, which is the share of all cells that are 1.
    weight : float or str, default 0.9
        How much the cells that are 1 count. The cells that are 0 have the rest.

    Returns
    -------
    float
        A share from 0 to 1. The paper gives it in percent.

    Examples
    --------
    >>> import ppdm
    >>> round(ppdm.privacy.mask_privacy(0.9, support=0.01), 3)
    0.833
    """
    keep, ones = share(p, "p"), share(support, "support")
    weight_of_ones = share(weight, "weight")
    if ones in (0, 1):
        raise PpdmError(f"support must lie between 0 and 1: at {ones} every cell is known.")
    # For each of the two values: how common it is, and how much it counts.
    chance_right = sum(
        importance * common * seen**2 / (common * seen + (1 - common) * (1 - seen))
        for common, importance in ((ones, weight_of_ones), (1 - ones, 1 - weight_of_ones))
        for seen in (keep, 1 - keep)
    )
    return float(1 - chance_right)
