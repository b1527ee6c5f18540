"""The quality that a release lacks, by cells and by rows (Nai Fovino and Masera 2008)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ppdm.core.pairing import Pairing
from ppdm.kernels.cells import Cells
from ppdm.quality.measures import Check, Quality
from ppdm.quality.rows import Rows

_LACKS = ("accuracy_lack", "completeness_lack", "consistency_lack")
_OF_ROWS = ("accurate_rows", "complete_rows", "consistent_rows")
MEASURES = [*_LACKS, *(f"weighted_{name}" for name in _LACKS), "quality_damage", *_OF_ROWS]


class _Places(NamedTuple):
    """Some cells, each by its row and the index of its attribute."""

    rows: np.ndarray
    attributes: np.ndarray


def lacks_of(quality: Quality, pairing: Pairing | None) -> pd.DataFrame:
    """The `MEASURES` of each schema, and of the whole `ASSET`.

    They compare each row with its original, so they are NaN without a `pairing`.
    """
    if not pairing:
        return pd.DataFrame(np.nan, [*quality.asset.named, "ASSET"], MEASURES)
    damage, measured, overall = _Damage(quality, pairing), {}, np.zeros(3)
    for schema in quality.asset.schemas:
        names = list(quality.weights[schema.name])
        checks = [check for check in quality.checks if check.schema == schema.name]
        accuracy, completeness = np.reshape(list(quality.weights[schema.name].values()), (-1, 2)).T
        wrong, missing = damage.n_changed[names] @ accuracy, damage.n_blanked[names] @ completeness
        broken = sum(check.weight * damage.n_violations[check] for check in checks)
        weighted = np.array([wrong, missing, broken])
        cost = weighted * [schema.accuracy, schema.completeness, schema.consistency]
        measured[schema.name] = damage.measures(names, checks, weighted, cost.sum())
        overall += cost
    measured["ASSET"] = damage.measures(quality.attributes, quality.checks, overall, overall.sum())
    return pd.DataFrame.from_dict(measured, "index", columns=MEASURES)


class _Damage:
    """The cells that a release changed or blanked, and the constraints that it broke."""

    def __init__(self, quality: Quality, pairing: Pairing) -> None:
        self._quality, self._pairing = quality, pairing
        self._index_of = {name: number for number, name in enumerate(quality.attributes)}
        self._attribute_of = np.array([self._index_of[x] for x in quality.attribute_of], np.int64)
        self._changed, blanked = self._edited_cells()
        # The cells of a deleted row count as blanked.
        deleted = self._attribute_of[quality.data.cells.take(pairing.deleted).codes]
        self.n_changed = self._per_attribute(self._changed.attributes)
        self.n_blanked = self._per_attribute(np.r_[blanked.attributes, deleted])

        old_rows = np.arange(len(quality.data))
        held = quality.satisfied(Rows(quality.data, old_rows), quality.checks)
        edited = np.union1d(self._changed.rows, blanked.rows)
        edited = edited[edited < len(old_rows)]
        holds = quality.satisfied(Rows.of(pairing.in_place, edited), quality.checks)
        n_broken = (held[:, edited] & ~holds).sum(axis=1)
        self.n_violations = dict(zip(quality.checks, n_broken, strict=True))
        held[:, edited] = holds
        self._holds = dict(zip(quality.checks, np.c_[held, self._held_in_new_rows()], strict=True))

    def measures(
        self, names: list[str], checks: Sequence[Check], weighted: np.ndarray, cost: float
    ) -> list[float]:
        """Those of some attributes and constraints."""
        n_cells = max(len(self._pairing.in_place), 1) * max(len(names), 1)
        return [
            self.n_changed[names].sum() / n_cells,
            self.n_blanked[names].sum() / n_cells,
            sum(self.n_violations[check] for check in checks),
            *(weighted / [n_cells, n_cells, 1]),
            cost,
            *self._shares_of_rows(names, checks),
        ]

    def _shares_of_rows(self, names: list[str], checks: Sequence[Check]) -> list[float]:
        """Definitions 2 to 4: the released rows that are accurate, complete and consistent."""
        released, n_old = self._pairing.in_place, len(self._quality.data)
        is_named = np.zeros(len(self._index_of), bool)
        is_named[[self._index_of[name] for name in names]] = True
        accurate, complete, consistent = marks = np.ones((3, len(released)), bool)
        accurate[self._changed.rows[is_named[self._changed.attributes]]] = False
        accurate[n_old:], complete[n_old:] = True, False  # a new row has no original to differ from

        is_own = is_named[self._attribute_of]
        is_value = released.form.column_of(np.arange(len(is_own))) >= 0
        n_columns = len(set(names) & set(released.form.columns))
        complete &= released.cells.count_where(is_own & is_value) == n_columns
        if released.unknown:
            complete &= released.unknown.count_where(is_own) == 0
        for check in checks:
            consistent &= self._holds[check]
        kept = self._pairing.kept
        return marks[:, kept].mean(axis=1).tolist() if len(kept) else [np.nan] * 3

    def _held_in_new_rows(self) -> np.ndarray:
        released, checks = self._pairing.in_place, self._quality.checks
        new_rows = np.arange(len(self._quality.data), len(released))
        if not len(new_rows):
            return np.zeros((len(checks), 0), bool)
        settled = released.replace(form=released.form.settled(released.cells))
        return self._quality.satisfied(Rows.of(settled, new_rows), checks)

    def _edited_cells(self) -> tuple[_Places, _Places]:
        """In the rows that are still there: the cells with another value, and those blanked."""
        original, released = self._quality.data, self._pairing.in_place
        gone, come = original.cells.minus(released.cells), released.cells.minus(original.cells)
        width = max(len(self._index_of), 1)

        def keys(cells: Cells) -> np.ndarray:
            return cells.rows * width + self._attribute_of[cells.codes]

        def places(keys: np.ndarray) -> _Places:
            return _Places(*np.divmod(keys[~np.isin(keys // width, self._pairing.deleted)], width))

        values_gone = gone.where(original.form.column_of(gone.codes) >= 0)
        blanks = np.setdiff1d(keys(values_gone), keys(come))
        if released.unknown:
            new = released.unknown.minus(original.unknown) if original.unknown else released.unknown
            blanks = np.union1d(blanks, keys(new))
        return places(np.setdiff1d(np.r_[keys(gone), keys(come)], blanks)), places(blanks)

    def _per_attribute(self, attributes: np.ndarray) -> pd.Series:
        counts = np.bincount(attributes, minlength=len(self._index_of))
        return pd.Series(counts, self._quality.attributes)
