"""Each family of privacy methods at work on one database, and what its recipient then has."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ppdm.core.forms import BASKETS
from ppdm.core.patterns import Pattern
from ppdm.core.thresholds import Thresholds
from ppdm.core.transactions import Transactions
from ppdm.errors import PpdmError, unknown
from ppdm.hiding.hide import hide
from ppdm.kernels.cells import Cells, classes_of
from ppdm.mining.itemsets import Mined
from ppdm.mining.selection import mine_rules
from ppdm.privacy.additive_noise import Noise, add_noise
from ppdm.privacy.k_anonymity import ANYTHING, anonymize
from ppdm.privacy.masking import mask, mine_masked
from ppdm.privacy.noisy_cells import mine_noisy_cells
from ppdm.privacy.secure_mining import mine_securely, split_rows

_NO_ITEM, _OTHER = -1, "other"
_SHARE_KNOWN = 1 / 4  # of the columns, by an outsider


@dataclass(frozen=True)
class Task:
    """What every family is given in one draw."""

    data: Transactions
    secrets: list[Pattern]
    thresholds: Thresholds
    seed: int

    @cached_property
    def held(self) -> np.ndarray:
        return self.data.to_frame().to_numpy(bool)

    @cached_property
    def columns(self) -> list[np.ndarray]:
        """The item codes of each column. In baskets, each item is a column: there, or not."""
        codes = np.arange(len(self.data.labels))
        column_of = self.data.form.column_of(codes)
        columns = classes_of(np.where(column_of >= 0, column_of, -1 - codes))
        return [columns.row(number) for number in range(columns.n_rows)]

    @cached_property
    def known_columns(self) -> list[np.ndarray]:
        """Those that an outsider knows, drawn without regard to the secrets."""
        order = np.random.default_rng(self.seed).permutation(len(self.columns))
        return [self.columns[each] for each in order[: math.ceil(_SHARE_KNOWN * len(order))]]


class View(NamedTuple):
    """What the intended recipient has. `cells` is what privacy/disclosure.py calls `seen`."""

    rules: Mined[Any]
    cells: np.ndarray


def _unprotected(task: Task) -> View:
    return View(mine_rules(task.data, task.thresholds), task.held.astype(float))


def _hidden(task: Task, algorithm: str, **parameters: Any) -> View:
    # The papers remove an item, and put none in its place.
    baskets = task.data.replace(form=BASKETS)
    release = hide(baskets, task.secrets, task.thresholds, algorithm, seed=task.seed, **parameters)
    if len(release.data) != len(baskets):
        raise PpdmError(f"{algorithm} adds or deletes rows, so they cannot be matched here.")
    cells = release.data.to_frame().to_numpy(float, na_value=np.nan)
    return View(mine_rules(release.data, task.thresholds), cells)


def _masked(task: Task, p: float) -> View:
    masked = mask(task.data, p, seed=task.seed)
    return View(mine_masked(masked, task.thresholds, p), masked.to_frame().to_numpy(float))


def _noisy(task: Task, spread: float) -> View:
    noise = Noise("gaussian", spread)  # under uniform noise, a cell outside the overlap is certain
    noisy = add_noise(task.held.ravel(), spread, noise=noise.kind, seed=task.seed)
    cells = noisy.to_numpy().reshape(task.held.shape)
    return View(mine_noisy_cells(cells, task.data.labels, noise, task.thresholds), cells)


def _anonymized(task: Task, k: int, columns: str) -> View:
    choices = {"a quarter": task.known_columns, "all": task.columns}
    if columns not in choices:
        raise unknown("choice of columns", columns, choices)
    items_of = {str(number): items for number, items in enumerate(choices[columns])}
    table = pd.DataFrame({name: _values(task, items) for name, items in items_of.items()})
    result = anonymize(table, {name: _hierarchy(table[name]) for name in table}, k)

    kept = np.delete(np.arange(len(table)), result.suppressed)
    cells = np.full(task.held.shape, np.nan)
    cells[kept] = task.held[kept]
    for name, items in items_of.items():
        values = result.table[name]
        cells[np.ix_(kept[values == ANYTHING], items)] = np.nan
        rarer_items = items[items != _commonest(table[name])]
        cells[np.ix_(kept[values == _OTHER], rarer_items)] = np.nan
    # A rule about a general value is true but new, so it counts as neither kept nor a ghost.
    shown = Transactions.from_codes(task.data.labels, Cells.from_mask(cells[kept] == 1))
    return View(mine_rules(shown, task.thresholds), cells)


def _values(task: Task, items: np.ndarray) -> np.ndarray:
    """Which of a column's items each row holds."""
    held = task.held[:, items]
    return np.where(held.any(axis=1), items[held.argmax(axis=1)], _NO_ITEM)


def _commonest(column: pd.Series) -> int:
    return int(column.mode()[0])


def _hierarchy(column: pd.Series) -> list[Callable[[Any], Any]]:
    """The rarer values merge first. This is kind to k-anonymity, as few rules are about those."""
    commonest = _commonest(column)
    return [lambda value: value if value == commonest else _OTHER] if column.nunique() > 2 else []


def _mined_securely(task: Task, parties: int) -> View:
    rules = mine_securely(split_rows(task.data, parties), task.thresholds)
    return View(rules, np.full(task.held.shape, np.nan))  # no row is released


_OTHER_FAMILIES: dict[str, Callable[..., View]] = {
    "unprotected": _unprotected,
    "mask": _masked,
    "additive_noise": _noisy,
    "datafly": _anonymized,
    "secure_mining": _mined_securely,
}


def view_of(task: Task, name: str, **parameters: Any) -> View:
    """`name` is one of the other families, or else an algorithm that hides rules."""
    if name in _OTHER_FAMILIES:
        return _OTHER_FAMILIES[name](task, **parameters)
    return _hidden(task, name, **parameters)
