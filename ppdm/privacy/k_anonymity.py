"""k-anonymity by generalization and suppression, with Datafly (Sweeney 2002).

This is a reconstruction, made from summaries of the paper. The *quasi-identifiers* are the columns
that an outsider may know, such as age and town. A *group* is the rows that agree in all of them.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ppdm.core.thresholds import whole_number
from ppdm.errors import PpdmError, unknown

ANYTHING = "*"
type Step = Mapping[Any, Any] | Callable[[Any], Any]


@dataclass(frozen=True, eq=False)
class Anonymized:
    """What `anonymize` gives. Only `table` is for release."""

    table: pd.DataFrame
    levels: dict[str, int]
    suppressed: pd.Index
    precision: float

    def __repr__(self) -> str:
        return (
            f"<Anonymized: {len(self.table):,} rows kept, {len(self.suppressed):,} suppressed, "
            f"precision {self.precision:.0%}>"
        )


class _Column:
    """A quasi-identifier on its way up its hierarchy. A row's value is `values[codes[row]]`."""

    def __init__(self, column: pd.Series, steps: Sequence[Step]) -> None:
        if isinstance(steps, str) or not isinstance(steps, Sequence):
            raise PpdmError(
                f"The hierarchy of {column.name!r} must be a list of steps, such as "
                "[{'Ely': 'east', 'Rye': 'south'}]. An empty list goes straight to '*'."
            )
        if (is_blank := column.isna()).any():
            raise PpdmError(
                f"Column {column.name!r} holds a blank (NaN) in row {is_blank.idxmax()}. "
                "Drop such rows, or fill in a value such as 'unknown'."
            )
        self.codes, distinct = pd.factorize(column)
        self.values, self.level = distinct.tolist(), 0
        # Every step is tried now, so that a gap in the hierarchy shows whatever k is.
        self._ahead, values = [], self.values
        for step in [*steps, lambda _: ANYTHING]:
            general = [_generalized(value, step, column.name) for value in values]
            new_codes, distinct = pd.factorize(pd.Series(general, dtype=object))
            values = distinct.tolist()
            self._ahead.append((new_codes, values))
            if values == [ANYTHING]:
                break
        self.height = len(self._ahead)

    def generalize(self) -> None:
        new_codes, self.values = self._ahead[self.level]
        self.codes, self.level = new_codes[self.codes], self.level + 1


def _generalized(value: Any, step: Step, name: object) -> Any:
    if not isinstance(step, Mapping) and not callable(step):
        raise PpdmError(f"A step for {name!r} must be a dict or a function, not {step!r}.")
    try:
        general = step.get(value) if isinstance(step, Mapping) else step(value)
    except (TypeError, ValueError, LookupError, AttributeError) as error:
        raise PpdmError(f"The hierarchy of {name!r} fails on {value!r}: {error}") from error
    if pd.isna(general) is True:
        raise PpdmError(f"The hierarchy of {name!r} does not say what {value!r} becomes.")
    return general


def _group_sizes(columns: Iterable[np.ndarray]) -> np.ndarray:
    """For each row, how many rows have its codes in every column."""
    groups, n_groups = np.zeros(1, np.int64), 1
    for codes in columns:
        n_values = int(codes.max()) + 1
        if n_groups * n_values >= 2**63:  # number the groups that occur, or this would overflow
            groups, n_groups = pd.factorize(groups)[0], len(groups)
        groups, n_groups = groups * n_values + codes, n_groups * n_values
    groups = pd.factorize(groups)[0]
    return np.bincount(groups)[groups]


def _check_columns(table: object, names: list[str]) -> None:
    if not isinstance(table, pd.DataFrame):
        raise PpdmError("table must be a DataFrame. A database of records has to_table().")
    if not len(table):
        raise PpdmError("The table has no rows.")
    if not names:
        raise PpdmError("Name at least one column that an outsider may know.")
    if table.columns.has_duplicates:
        raise PpdmError(f"Two columns are named {table.columns[table.columns.duplicated()][0]!r}.")
    for name in names:
        if name not in table.columns:
            raise unknown("column", name, table.columns)


def anonymize(
    table: pd.DataFrame,
    hierarchies: Mapping[str, Sequence[Step]],
    k: int,
    *,
    max_suppressed: int | None = None,
) -> Anonymized:
    """Make every row agree with at least k - 1 others in the columns that an outsider may know.

    While too many rows are in groups of under `k`, the column with the most distinct values is
    *generalized*: each of its values takes one step up its hierarchy, as from town to county. The
    rows that are still in small groups are then *suppressed*, which means left out.

    This protects whose row is whose, from a recipient who knows only those columns. It protects
    neither the other columns nor the rules among them: if a whole group has one illness, each
    member's illness is known. Remove names and ids yourself. The rows keep their order, so shuffle
    them first if that tells something.

    Parameters
    ----------
    table : DataFrame
        A row for each person.
    hierarchies : mapping
        For each column that an outsider may know, a list of steps. A step is a dict or a function
        that turns each value of the step before into a more general one. The last step, to "*",
        is added for you.
    k : int
        The fewest rows in a group.
    max_suppressed : int, optional
        The most rows to leave out; by default `k`.

    Returns
    -------
    Anonymized
        Its `table` is the release, with the rows numbered anew. `levels` has the steps that each
        column took, and `suppressed` the index of the rows left out. `precision` is 1 less the mean
        share of its hierarchy that a cell climbed.

    Notes
    -----
    A reconstruction of Datafly, after Sweeney (2002), Achieving k-anonymity privacy protection
    using generalization and suppression. It is greedy, and may generalize more than is needed. We
    chose that a tie goes to the column named first, that a suppressed row counts as having climbed
    to the top, and that the whole table is never suppressed.

    Examples
    --------
    >>> import ppdm
    >>> import pandas as pd
    >>> table = pd.DataFrame({"age": [31, 38, 52, 57], "illness": ["flu", "gout", "flu", "flu"]})
    >>> result = ppdm.privacy.anonymize(table, {"age": [lambda age: f"{age // 10}0s"]}, k=2)
    >>> result.table["age"].tolist(), result.levels, result.precision
    (['30s', '30s', '50s', '50s'], {'age': 1}, 0.5)
    """
    if not isinstance(hierarchies, Mapping):
        raise PpdmError("hierarchies must map each column to its steps, such as {'age': []}.")
    _check_columns(table, list(hierarchies))
    if whole_number(k, "k", 1) > len(table):
        raise PpdmError(f"k is {k:,}, but the table has only {len(table):,} rows.")
    allowed = k if max_suppressed is None else whole_number(max_suppressed, "max_suppressed", 0)
    columns = {name: _Column(table[name], steps) for name, steps in hierarchies.items()}

    while True:
        stands_out = _group_sizes(column.codes for column in columns.values()) < k
        if stands_out.sum() <= allowed and not stands_out.all():
            break
        max(columns.values(), key=lambda column: len(column.values)).generalize()

    released = table[~stands_out].reset_index(drop=True)
    for name, column in columns.items():
        if column.level:
            released[name] = pd.Series(column.values).array.take(column.codes[~stands_out])
    for name in released.select_dtypes("category"):  # they would list a suppressed row's values
        released[name] = released[name].cat.remove_unused_categories()
    detail_left = np.mean([1 - column.level / column.height for column in columns.values()])
    return Anonymized(
        table=released,
        levels={name: column.level for name, column in columns.items()},
        suppressed=table.index[stands_out],
        precision=float(detail_left * len(released) / len(table)),
    )


def smallest_group(table: pd.DataFrame, columns: str | Iterable[str]) -> int:
    """Count the fewest rows that agree in some columns. The table is k-anonymous up to this k.

    Parameters
    ----------
    table : DataFrame
        A row for each person. A blank counts as a value.
    columns : str or iterable of str
        Those that an outsider may know.

    Returns
    -------
    int
        At 1, some row can be singled out.

    Examples
    --------
    >>> import ppdm
    >>> import pandas as pd
    >>> table = pd.DataFrame({"town": ["Ely", "Ely", "Rye", "Rye"], "age": [31, 38, 52, 52]})
    >>> ppdm.privacy.smallest_group(table, "town"), ppdm.privacy.smallest_group(table, list(table))
    (2, 1)
    """
    names = [columns] if isinstance(columns, str) else list(columns)
    _check_columns(table, names)
    codes = (pd.factorize(table[name], use_na_sentinel=False)[0] for name in names)
    return int(_group_sizes(codes).min())
