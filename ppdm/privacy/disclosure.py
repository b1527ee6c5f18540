"""What a release tells about single rows, measured alike for every family.

Both measures take two matrices with a row for each true row and a column for each item. `held`
marks the true cells. `seen` has what the recipient sees in their place: 0, 1, a noisy number, or
NaN for a cell that is not shown. A row that is not released is NaN throughout.
"""

import numpy as np
import pandas as pd

_TIE = 1e-9  # distances this close differ only by rounding errors
_STEPS_A_UNIT = 4  # noisy cells are told apart to a quarter


def share_singled_out(
    held: np.ndarray, seen: np.ndarray, known_items: np.ndarray, targets: np.ndarray
) -> float:
    """The share of the `targets` whose row is found by someone who knows some of their cells.

    That person picks the released row which is nearest in the `known_items`. A target is singled
    out if its own row is nearer than every other.
    """
    is_released = ~np.isnan(seen).all(axis=1)
    known, shown = held[np.ix_(targets, known_items)], seen[:, known_items]
    # For x of 0 or 1, (x - s)² is s² + x(1 - 2s), which one product of matrices sums for all pairs.
    distances = np.nansum(shown**2, axis=1) + known @ np.nan_to_num(1 - 2 * shown).T
    distances[:, ~is_released] = np.inf
    to_own_row = distances[np.arange(len(targets)), targets]
    n_as_near = (distances <= to_own_row[:, None] + _TIE).sum(axis=1)
    return float(np.mean((n_as_near == 1) & is_released[targets]))


def share_of_cells_revealed(held: np.ndarray, seen: np.ndarray) -> float:
    """The share of a blind guesser's mistakes that are avoided by one who sees the released cell.

    Each names the likelier value of a cell, and the blind one knows only how common the item is.
    Neither looks at the rest of the row, so a cleverer recipient may do better.
    """
    blind = sum(_mistakes(truth, np.zeros(len(truth), int)) for truth in held.T)
    sights = (
        pd.factorize(np.rint(column * _STEPS_A_UNIT), use_na_sentinel=False)[0] for column in seen.T
    )
    seeing = sum(map(_mistakes, held.T, sights, strict=True))
    return 1 - seeing / blind if blind else 0.0


def _mistakes(truth: np.ndarray, sights: np.ndarray) -> int:
    """Among the cells that look alike, those with the rarer true value are guessed wrong."""
    n_ones = np.bincount(sights, truth)
    return int(np.minimum(n_ones, np.bincount(sights) - n_ones).sum())
