"""An ASSET applied to a database: its constraints, and what edits cost."""

import operator
from collections.abc import Collection, Sequence
from functools import reduce
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from ppdm.core.transactions import Transactions
from ppdm.errors import PpdmError, concerning
from ppdm.quality.expressions import matching
from ppdm.quality.model import Asset, ComplexConstraint, Constraint, Schema
from ppdm.quality.rows import Rows


class Check(NamedTuple):
    """A constraint that counts."""

    schema: str
    name: str
    weight: float


class Quality:
    """An item's *attribute* is its column in a table, and otherwise the item itself."""

    def __init__(self, asset: Asset, data: Transactions) -> None:
        self.asset, self.data, form = asset, data, data.form
        columns = form.column_of(np.arange(len(data.labels))).tolist()
        self.attribute_of = tuple(
            form.columns[column] if column >= 0 else label
            for label, column in zip(data.labels, columns, strict=True)
        )
        self.attributes = list(dict.fromkeys([*form.names, *self.attribute_of]))
        self.weights: dict[str, dict[str, tuple[float, float]]] = {}
        self.reads: dict[tuple[str, str], set[str]] = {}
        self.remarks: list[str] = []  # on constraints that may hold a typo
        for schema in asset.schemas:
            with concerning(schema.name):
                self._bind(schema)
        self.checks = tuple(
            Check(schema.name, name, weight)
            for schema in asset.schemas
            for name, weight in schema.constraint_weights.items()
            if weight
        )

    def _bind(self, schema: Schema) -> None:
        self.weights[schema.name] = {
            name: (attribute.accuracy, attribute.completeness)
            for attribute in sorted(schema.attributes, key=lambda each: "*" not in each.name)
            for name in self._named(attribute.name)
        }
        for constraint in schema.constraints:
            with concerning(constraint.name):
                if isinstance(constraint, Constraint):
                    read = self._read_by(constraint)
                else:
                    read = set().union(*(self.reads[schema.name, p] for p in constraint.parts))
                self.reads[schema.name, constraint.name] = read

    def _named(self, pattern: str) -> list[str]:
        """In baskets of items such as `odor=foul`, `odor` names them all."""
        valued = [name for name in self.attributes if name.startswith(f"{pattern}=")]
        return valued or matching(pattern, self.attributes, "column or item")

    def _read_by(self, constraint: Constraint) -> set[str]:
        expression, form = constraint.expression, self.data.form
        if expression.columns and not form.names:
            raise PpdmError(
                f"{min(expression.columns)!r} would be a column, but the data is not a table. "
                'For an item write has("label").'
            )
        columns = (matching(each, form.names, "column") for each in expression.columns)
        read = {form.source_of(name) or name for name in chain(*columns)}
        for column, text in expression.values:
            if form.spelling(column, text) is None:
                self.remarks.append(f"{constraint.name}: no row has {column} == {text!r}.")
        read |= {self.attribute_of[item] for item in self.data.codes(expression.items)}
        expression.evaluate(Rows.of(self.data, np.arange(0)))  # mismatched types show now
        return read

    def is_zero_impact(self, item: int) -> bool:
        """Whether no schema mentions the item."""
        mentions = [*self.weights.values(), *self.reads.values()]
        return not any(self.attribute_of[item] in names for names in mentions)

    def cell_cost(self, item: int, *, blocking: bool) -> float:
        """The item's weight times its schema's, summed over schemas."""
        return sum(
            self.weights[schema.name].get(self.attribute_of[item], (0, 0))[blocking]
            * (schema.completeness if blocking else schema.accuracy)
            for schema in self.asset.schemas
        )

    def checks_on(self, items: Collection[int]) -> list[Check]:
        attributes = {self.attribute_of[item] for item in items}
        return [check for check in self.checks if self.reads[check[:2]] & attributes]

    def satisfied(self, rows: Rows, checks: Sequence[Check]) -> np.ndarray:
        """For each check and row, whether it certainly holds."""
        truth: dict[tuple[str, str], Any] = {}
        for schema in self.asset.schemas:
            needed = {check.name for check in checks if check.schema == schema.name}
            for constraint in reversed(list(schema.constraints)):
                if constraint.name in needed:
                    needed.update(getattr(constraint, "parts", ()))
            for constraint in (each for each in schema.constraints if each.name in needed):
                truth[schema.name, constraint.name] = (
                    constraint.expression.evaluate(rows)
                    if isinstance(constraint, Constraint)
                    else _joined(constraint, [truth[schema.name, p] for p in constraint.parts])
                )
        held = [truth[check[:2]].to_numpy(bool, na_value=False) for check in checks]
        return np.array(held, bool).reshape(len(checks), len(rows.numbers))

    def broken(self, before: Rows, after: Rows, checks: Sequence[Check]) -> np.ndarray:
        return self.satisfied(before, checks) & ~self.satisfied(after, checks)

    def prices(self, checks: Sequence[Check]) -> np.ndarray:
        """What one violation of each check costs."""
        schemas = self.asset.named
        return np.array([check.weight * schemas[check.schema].consistency for check in checks])


def _joined(constraint: ComplexConstraint, parts: list[Any]) -> Any:
    match constraint.operator:
        case "all":
            return reduce(operator.and_, parts)
        case "any":
            return reduce(operator.or_, parts)
        case "one":
            return sum(part.astype("Int64") for part in parts) == 1
    return ~parts[0] | reduce(operator.and_, parts[1:])
