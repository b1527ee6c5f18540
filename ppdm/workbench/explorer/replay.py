"""A release as a series of steps, and the path that the chosen rules take through them."""

from itertools import pairwise

import numpy as np
import pandas as pd

from ppdm.core.exposure import Standing
from ppdm.core.transactions import Transactions
from ppdm.hiding.release import Release
from ppdm.kernels.minability import minable_counts
from ppdm.workbench.explorer.moment import in_unit_of_support

_EVEN_STRIDES = 20
_MOST_PROBES = 60  # each replays the edits, so the crossings of very many rules are left rough


class Replay:
    """A step is an edit. A new database has no edits, so it is one step: before, then after.

    Attributes
    ----------
    n_steps : int
        The step at which the data is the release.
    stops : list of int
        The steps that Play visits: the first, the last, some evenly between them, and those on
        both sides of where a chosen rule crosses a threshold.
    """

    def __init__(self, release: Release) -> None:
        self.release = release
        self.n_steps = 1 if release.edits is None else len(release.edits)
        self._positions: dict[int, pd.DataFrame] = {}
        even = sorted({self.n_steps * k // _EVEN_STRIDES for k in range(_EVEN_STRIDES + 1)})
        self.stops = sorted({*even, *self._around_crossings(even)})

    def data_at(self, step: int) -> Transactions:
        release = self.release
        if step == 0:
            return release.original
        if release.edits is None or step == self.n_steps:
            return release.data
        return release.original.apply(release.edits[:step])

    def path_to(self, step: int) -> pd.DataFrame:
        """Where each chosen rule is at the stops before a step, and at that step."""
        steps = [*(stop for stop in self.stops if stop < step), step]
        return pd.concat(map(self._position, steps), ignore_index=True)

    def _position(self, step: int) -> pd.DataFrame:
        """Unknown cells make each figure an interval."""
        if step not in self._positions:
            standing = Standing(self.data_at(step), self.release.sensitive)
            thresholds, low, high = self.release.thresholds, standing.low, standing.high
            self._positions[step] = pd.DataFrame(
                {
                    "step": step,
                    "rule": np.arange(len(low)) + 1,
                    "min_support": in_unit_of_support(low[:, 0], standing.n_rows, thresholds),
                    "max_support": in_unit_of_support(high[:, 0], standing.n_rows, thresholds),
                    "min_confidence": standing.confidences,
                    "max_confidence": standing.max_confidences,
                    "min_spare": self._rows_to_spare(low[:, 0], high[:, 1], standing.n_rows),
                    "max_spare": self._rows_to_spare(high[:, 0], low[:, 1], standing.n_rows),
                }
            )
        return self._positions[step]

    def _rows_to_spare(
        self, counts: np.ndarray, antecedents: np.ndarray, n_rows: int
    ) -> np.ndarray:
        """How many more rows hold each rule than both thresholds ask. Under 0 it is not minable."""
        return counts - minable_counts(antecedents, self.release.thresholds.cutoff(n_rows))

    def _around_crossings(self, steps: list[int]) -> list[int]:
        """Halves each stretch in which some rule changes sides, until it is a single step."""
        stretches, found = list(pairwise(steps)), []
        n_probes = 0
        while stretches and n_probes < _MOST_PROBES:
            start, end = stretches.pop()
            sides = (self._position(step)["min_spare"] >= 0 for step in (start, end))
            if np.array_equal(*sides):
                continue
            if end - start == 1:
                found += [start, end]
            else:
                middle = (start + end) // 2
                stretches += [(start, middle), (middle, end)]
                n_probes += 1
        return found
