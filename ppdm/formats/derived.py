"""The columns of a long table that number, count or total its lines.

Left alone they would show each edit, so they are worked out again.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from ppdm.errors import PpdmError
from ppdm.formats.grid import Grid
from ppdm.formats.numerals import Numerals
from ppdm.formats.sheet import Rewrite

# A formula is one of these counts, or the places of columns whose product is summed by basket.
Formula = str | tuple[int, ...]
_IN_FILE, _IN_BASKET, _SIZE = "in file", "in basket", "size"
_SAMPLE_BASKETS, _MOST_FACTORS = 300, 12
_LEAST_CORRELATION, _BASKETS_TO_FIT = 0.99, 10


class Lines:
    """Lines of a long table, as codes of its values, with the basket of each."""

    def __init__(self, grid: Grid, matrix: np.ndarray, baskets: np.ndarray) -> None:
        self.grid, self.matrix, self.baskets = grid, matrix, baskets
        self._numerals: dict[int, Numerals] = {}

    def column(self, place: int) -> Numerals:
        if place not in self._numerals:
            self._numerals[place] = Numerals(self.grid.sheet, self.matrix[:, place])
        return self._numerals[place]

    def value_of(self, formula: Formula) -> np.ndarray:
        if formula == _IN_FILE:
            return np.arange(len(self.baskets))
        if formula == _IN_BASKET:
            return pd.Series(self.baskets).groupby(self.baskets).cumcount().to_numpy()
        if isinstance(formula, str):
            return self.sizes
        amounts = np.prod([self.column(place).numbers for place in formula], axis=0)
        return np.bincount(self.baskets, np.nan_to_num(amounts))[self.baskets]

    def is_of_basket(self, place: int) -> bool:
        return self.settles(self.baskets, place) is not None

    def settles(self, owners: np.ndarray, place: int) -> np.ndarray | None:
        """Each owner's value in a column, or None if some owner's lines differ."""
        value_of = np.zeros(owners.max() + 1, np.int32)
        value_of[owners] = self.matrix[:, place]
        return value_of if (value_of[owners] == self.matrix[:, place]).all() else None

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.baskets)[self.baskets]


class Derived(NamedTuple):
    """A column that is `start + step × formula`, to within `tolerance`."""

    place: int
    formula: Formula
    start: float
    step: float
    tolerance: float

    def redo(self, lines: Lines, rewrite: Rewrite) -> None:
        column = lines.column(self.place)
        wanted = self.start + self.step * lines.value_of(self.formula)
        stale = np.flatnonzero(np.abs(wanted - column.numbers) > self.tolerance)
        values = map(column.spelled, stale.tolist(), wanted[stale].tolist())
        lines.matrix[stale, self.place] = rewrite.appended(values)


def derived_columns(lines: Lines, places: list[int]) -> Iterator[Derived]:
    """Those among `places`. A total that cannot be worked out again is refused."""
    early = lines.baskets < _SAMPLE_BASKETS
    sample = Lines(lines.grid, lines.matrix[early], lines.baskets[early])
    places = [place for place in places if np.isfinite(sample.column(place).numbers).any()]
    factors = [place for place in places if not sample.is_of_basket(place)][:_MOST_FACTORS]
    totals: list[Formula] = [_SIZE, *combinations(factors, 1), *combinations(factors, 2)]
    for place in places:
        is_total = sample.is_of_basket(place)
        formulas: Sequence[Formula] = totals if is_total else (_IN_FILE, _IN_BASKET)
        likely = [each for each in formulas if _follows(sample, place, each)]
        if fitted := next(filter(None, (_fitted(lines, place, each) for each in likely)), None):
            yield fitted
        elif is_total and likely and sample.baskets.max() >= _BASKETS_TO_FIT:
            raise _refusal(lines.grid, place, likely[0])


def _follows(lines: Lines, place: int, formula: Formula) -> bool:
    numbers, values = lines.column(place).numbers, lines.value_of(formula)
    numbers, values = numbers[np.isfinite(numbers)], values[np.isfinite(numbers)]
    if not (np.ptp(numbers) and np.ptp(values)):
        return False
    return bool(np.corrcoef(numbers, values)[0, 1] > _LEAST_CORRELATION)


def _fitted(lines: Lines, place: int, formula: Formula) -> Derived | None:
    """A few baskets fit many a slope by chance, so for them only the plainest will do."""
    column, values = lines.column(place), lines.value_of(formula)
    filled = lines.grid.sheet.is_filled[lines.matrix[:, place]]
    numbers, values = column.numbers[filled], values[filled]
    if np.isnan(numbers).any():
        return None
    fits = [(numbers[0] - values[0] if formula in (_IN_FILE, _IN_BASKET) else 0, 1.0)]
    if lines.baskets.max() >= _BASKETS_TO_FIT:
        step = np.polyfit(values, numbers, 1)[0].round(3)
        fits.append((np.median(numbers - step * values).round(column.decimals), step))
    half_unit = 0 if isinstance(formula, str) else 0.5 / 10**column.decimals
    rounding = half_unit * (lines.sizes[filled] + 1)  # of each line's amount, and of their sum
    for start, step in fits:
        misses = np.abs(start + step * values - numbers)
        if (misses <= rounding + 1e-6).all():
            return Derived(place, formula, start, step, misses.max() + 1e-6)
    return None


def _refusal(grid: Grid, place: int, formula: Formula) -> PpdmError:
    source = "number of lines"
    if not isinstance(formula, str):
        source = f"sum of {' × '.join(grid.names[factor] for factor in formula)}"
    return PpdmError(
        f"Nothing was written: column {grid.names[place]!r} would show the edits. It follows each "
        f"basket's {source}, but not so exactly that it can be redone. Remove the column."
    )
