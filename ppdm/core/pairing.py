"""Which row of a release is which row of its original."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from ppdm.core.transactions import Transactions
from ppdm.kernels.cells import Cells

_FEW_ROWS = 20


@dataclass(frozen=True, eq=False)
class Pairing:
    """`in_place` is the release with each row under its original's number, and new rows last.

    The rows that were `deleted` are still in it, so that the others keep their numbers.
    """

    original: Transactions
    in_place: Transactions
    deleted: np.ndarray

    @classmethod
    def of(cls, original: Transactions, released: Transactions, origins: np.ndarray) -> Self:
        """`origins` has, for each released row, its number in the original, or -1 if it is new."""
        is_old, n_rows = origins >= 0, len(original)
        source = np.arange(n_rows)
        source[origins[is_old]] = n_rows + np.flatnonzero(is_old)
        deleted, source = (
            np.flatnonzero(source < n_rows),
            np.r_[source, n_rows + np.flatnonzero(~is_old)],
        )
        cells, unknown = Cells.stacked(original.cells, released.cells).take(source), None
        if original.unknown or released.unknown:
            unknown = Cells.stacked(_unknown_cells(original), _unknown_cells(released)).take(source)
        return cls(original, original.replace(cells=cells, unknown=unknown), deleted)

    @classmethod
    def anew(cls, original: Transactions, released: Transactions) -> Self:
        """For a release that was built afresh: every old row is deleted, and every row is new."""
        return cls.of(original, released, np.full(len(released), -1))

    @property
    def is_anew(self) -> bool:
        return 0 < len(self.original) == len(self.deleted)

    @property
    def n_added(self) -> int:
        return len(self.in_place) - len(self.original)

    @property
    def kept(self) -> np.ndarray:
        """The numbers of the rows that are in the release."""
        return np.delete(np.arange(len(self.in_place)), self.deleted)

    @cached_property
    def released(self) -> Transactions:
        rest = self.in_place.without(self.deleted)
        return rest.replace(n_doubtful=0) if self.is_anew else rest

    @cached_property
    def edits_per_row(self) -> np.ndarray:
        """How many items each row lost, gained or had blocked. A deleted row lost them all."""
        original, released = self.original, self.in_place
        per_row = original.cells.differences(released.cells)
        if released.unknown:
            blocked = released.unknown.minus(original.unknowns_as(1).cells)
            # A blank in a table has been counted by the value that it took away.
            per_row += blocked.where(original.form.column_of(blocked.codes) < 0).lengths
        per_row[self.deleted] = original.cells.take(self.deleted).lengths
        return per_row

    @property
    def edited_rows(self) -> np.ndarray:
        is_edited = self.edits_per_row > 0
        is_edited[self.deleted] = True
        return np.flatnonzero(is_edited)


def pair_rows(original: Transactions, released: Transactions) -> Pairing | None:
    """Match the rows of two databases, coded alike, by position, content or id, if any fits."""
    by_position = Pairing(original, released, np.arange(0))
    is_as_long = len(released) >= len(original)
    if len(released) == len(original) and _only_shrinks_or_grows(by_position):
        return by_position
    copies = _copies(original, released)
    n_unmatched = min(len(original), len(released)) - np.count_nonzero(copies >= 0)
    if not n_unmatched:  # rows were only moved, and deleted or added
        return Pairing.of(original, released, copies)
    if (origins := _same_ids(original, released)) is not None:
        by_id = Pairing.of(original, released, origins)
        if _only_shrinks_or_grows(by_id) or _rows_resemble(by_id):
            return by_id
    if not is_as_long:
        return None
    # If rows were moved, far more differ by position than have no copy anywhere.
    n_differing = np.count_nonzero(by_position.edits_per_row[: len(original)])
    is_in_order = n_differing <= 2 * n_unmatched and _rows_resemble(by_position)
    return by_position if is_in_order or _only_shrinks_or_grows(by_position) else None


def _only_shrinks_or_grows(pairing: Pairing) -> bool:
    """Whether each row is part of its original, or holds it. By chance few would."""
    before, after, n_rows = pairing.original.cells, pairing.in_place.cells, len(pairing.original)
    growth = np.abs(after.lengths[:n_rows] - before.lengths)
    return bool((before.differences(after)[:n_rows] == growth).all())


def _rows_resemble(pairing: Pairing) -> bool:
    """Whether the rows are much nearer to their originals than to others, or too few to say."""
    rows = pairing.kept[pairing.kept < len(pairing.original)]
    if len(rows) < _FEW_ROWS:
        return True
    before, after = pairing.original.cells, pairing.in_place.cells.take(rows)
    strangers = np.random.default_rng(0).permutation(rows)
    near, far = (before.take(each).differences(after).sum() for each in (rows, strangers))
    return bool(2 * near < far)


def _copies(original: Transactions, released: Transactions) -> np.ndarray:
    """For each released row, an equal row of the original that no other has taken, or -1."""

    def keys(data: Transactions) -> pd.MultiIndex:
        digests = pd.Series(data.cells.digests())
        return pd.MultiIndex.from_arrays([digests, digests.groupby(digests).cumcount()])

    return keys(original).get_indexer(keys(released))


def _same_ids(original: Transactions, released: Transactions) -> np.ndarray | None:
    """Like `_copies`, by the ids in their files; None unless each row has one of its own."""
    if not (original.layout and released.layout):
        return None
    old = pd.Index(original.layout.ids_of(np.arange(len(original))))
    new = pd.Index(released.layout.ids_of(np.arange(len(released))))
    if old.hasnans or new.hasnans or not (old.is_unique and new.is_unique):
        return None
    origins = old.get_indexer(new)
    return origins if (origins >= 0).any() else None


def _unknown_cells(data: Transactions) -> Cells:
    return data.unknown or Cells.empty(len(data))
