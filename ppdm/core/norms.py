"""What the rows of a database have in common. An edited row that lacks it shows."""

from functools import cached_property

import numpy as np
import pandas as pd

from ppdm.core.coded_tables import as_table
from ppdm.core.transactions import Transactions
from ppdm.kernels.cells import Cells

_FEWEST_ROWS = 10  # fewer make no norm
_SHARP_EDGE = 20  # times as many rows have the last usual length as lie beyond it
_MOST_KINDS, _MOST_UNIQUE = 5000, 0.05  # the latter is the share of rows that have no twin
_LEAST_EXPECTED = 10  # rows; a pair of values that is in none of so many cannot exist


class Norms:
    def __init__(self, data: Transactions) -> None:
        self.data = data
        self._clashes: dict[int, np.ndarray] = {}

    @classmethod
    def of(cls, data: Transactions) -> Norms:
        if cls not in data.memo:
            data.memo[cls] = cls(data)
        return data.memo[cls]

    @cached_property
    def table(self) -> Transactions:
        """The data, with its columns if it is a table that was coded as baskets."""
        return as_table(self.data)

    @cached_property
    def is_delicate(self) -> np.ndarray:
        """Marks the items of columns in which any edit would show, by a twin column or by order."""
        data, form = self.data, self.data.form
        names = {name for pair in form.mirrored_pairs() for name in pair}
        names.update(data.layout.pinned_columns() if data.layout else ())
        is_named = np.array([*(name in names for name in form.columns), False])
        of_one_hot = np.array([label in names for label in data.labels], bool)
        return is_named[form.column_of(np.arange(len(data.labels)))] | of_one_hot

    @cached_property
    def _n_of_length(self) -> np.ndarray:
        counts = np.bincount(self.data.cells.lengths, minlength=2)
        counts[0] = 0  # empty rows have a reading of their own
        return counts

    @cached_property
    def usual_lengths(self) -> tuple[int, float]:
        """The least and the greatest, where the lengths end so abruptly that others would show."""
        low, high = _edge(self._n_of_length), _edge(self._n_of_length[::-1])
        return low or 1, np.inf if high is None else len(self._n_of_length) - 1 - high

    @property
    def shortest(self) -> int:
        """The length under which an edited row should not go."""
        return max(self.usual_lengths[0], int(np.argmax(self._n_of_length > 0)))

    @cached_property
    def kinds(self) -> Cells | None:
        """The distinct rows of a table, if they are so few that any other would be a surprise."""
        if not self.table.form.removal_substitutes or len(self.data) < _FEWEST_ROWS:
            return None
        digests = pd.Series(self.data.cells.digests())
        firsts, is_unique = np.flatnonzero(~digests.duplicated()), ~digests.duplicated(keep=False)
        are_few = len(firsts) <= _MOST_KINDS and is_unique.mean() <= _MOST_UNIQUE
        return self.data.cells.take(firsts) if are_few else None

    def is_new_kind(self, rows: Cells) -> np.ndarray:
        """Marks the rows that are none of the `kinds`."""
        if self.kinds is None:
            return np.zeros(rows.n_rows, bool)
        return ~pd.Index(rows.digests()).isin(self.kinds.digests())

    def is_implausible(self, rows: Cells, added: np.ndarray) -> np.ndarray:
        """Marks the rows of a table in which a value that was just `added` (or -1) does not fit."""
        marked = self.is_new_kind(rows)
        for item in np.unique(added[added >= 0]).tolist():
            marked |= (added == item) & (rows.count_where(self._clashes_with(item)) > 0)
        return marked

    def n_implausible(self, rows: np.ndarray, edited: Cells) -> int:
        """How many of some rows, which now hold `edited`, got a value that does not fit."""
        if not self.table.form.removal_substitutes:
            return 0
        added = edited.minus(self.data.cells.take(rows))
        return len(np.unique(added.rows[self.is_implausible(edited.take(added.rows), added.codes)]))

    def _clashes_with(self, item: int) -> np.ndarray:
        """Marks the values of other columns that never go with one, though chance would have it."""
        if item not in self._clashes:
            data, columns = self.data, self.table.form.column_of(np.arange(len(self.data.labels)))
            holders = data.cells.count_where(np.arange(len(columns)) == item)
            together = data.cells.tally_rows(np.flatnonzero(holders), len(columns))
            expected = data.item_counts * (data.item_counts[item] / len(data))
            is_elsewhere = columns != columns[item]
            self._clashes[item] = is_elsewhere & (together == 0) & (expected >= _LEAST_EXPECTED)
        return self._clashes[item]

    @cached_property
    def _is_always_filled(self) -> np.ndarray:
        """For each column, whether every row has a value in it. The last entry is for no column."""
        form, counts = self.table.form, self.data.item_counts
        columns = form.column_of(np.arange(len(counts))) % (len(form.columns) + 1)
        totals = np.bincount(columns, counts, len(form.columns) + 1)
        return np.r_[totals[:-1] == len(self.data), False]

    def oddities(self, rows: Transactions) -> dict[str, np.ndarray]:
        """For each norm, marks the rows that break it. They are coded as the data is."""
        lengths, (least, most) = rows.cells.lengths, self.usual_lengths
        blank = np.zeros(len(rows), bool)
        if rows.unknown and not self.data.unknown:
            blank |= rows.unknown.lengths > 0
        if (filled := self._is_always_filled).any():
            is_due = filled[self.table.form.column_of(np.arange(len(self.data.labels)))]
            blank |= rows.cells.count_where(is_due) < filled.sum()
        return {
            "that lack a value": blank,
            "of unusual length": ((lengths < least) & (least > 1)) | (lengths > most),
            "of a kind that the input lacks": self.is_new_kind(rows.cells) & ~blank,
        }

    def visibly_edited(self, released: Transactions) -> dict[str, np.ndarray]:
        """The rows that a recipient can single out, by each norm that the edits break more often.

        A norm that only finds the rows of an earlier one is left out.
        """
        if self not in released.memo:
            found: dict[str, np.ndarray] = {}
            for norm, is_odd in self.oddities(released).items():
                rows = np.flatnonzero(is_odd)
                is_news = not any(np.array_equal(rows, other) for other in found.values())
                if len(rows) and is_news and len(rows) > self._n_odd[norm]:
                    found[norm] = rows
            released.memo[self] = found
        return released.memo[self]

    @cached_property
    def _n_odd(self) -> dict[str, int]:
        return {norm: int(is_odd.sum()) for norm, is_odd in self.oddities(self.data).items()}


def _edge(counts: np.ndarray) -> int | None:
    """The first index whose count is large, and far above all those before it together."""
    before = np.cumsum(counts) - counts
    # At the thin end of a long tail, the first length with enough rows is no edge.
    least = np.maximum(_SHARP_EDGE * before, max(_FEWEST_ROWS, counts.max() / _SHARP_EDGE))
    return next(iter(np.flatnonzero(counts >= least).tolist()), None)
