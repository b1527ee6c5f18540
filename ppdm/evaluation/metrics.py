"""What sanitizing achieved and what it broke, for any two databases."""

from typing import Any

import numpy as np
import pandas as pd

from ppdm.errors import BudgetExceeded, unknown
from ppdm.exposure import Standing
from ppdm.mining.changes import Changes
from ppdm.patterns import Pattern
from ppdm.quality import Quality
from ppdm.thresholds import Thresholds
from ppdm.transactions import Transactions

READINGS = ("certain", "as 0", "as 1")
SIDE_EFFECTS = (
    "misses_cost",
    "artifactual_patterns",
    "side_effects",
    "lost",
    "ghost",
    "forced",
    "to_keep",
    "patterns_before",
    "patterns_after",
    "itemsets_before",
    "itemsets_after",
    "itemsets_kept",
    "information_loss",
)


class Metrics(dict[str, Any]):
    """Every metric by name. One that could not be computed is None."""

    def __missing__(self, name: str) -> Any:
        raise KeyError(str(unknown("metric", name, self)))

    def _repr_html_(self) -> str:
        shown = {
            name: f"{value:.4g}" if isinstance(value, float) else value
            for name, value in self.items()
        }
        return pd.Series(shown, name="value").fillna("not computed").to_frame().to_html()


def _ratio(part: Any, whole: Any) -> float:
    return float(part / whole) if whole else 0.0


def _mean(values: np.ndarray) -> float | None:
    return float(values.mean()) if len(values) else None


def measure(
    original: Transactions,
    released: Transactions,
    sensitive: tuple[Pattern, ...],
    thresholds: Thresholds,
    *,
    quality: Quality | None = None,
    reading: str = "certain",
) -> Metrics:
    """Both databases share one item coding. `reading` says how unknown cells are taken."""
    if reading not in READINGS:
        raise unknown("reading", reading, READINGS)
    read = released if reading == "certain" else released.unknowns_as(1 if reading == "as 1" else 0)
    metrics = Metrics(
        _privacy(Standing.of(original, sensitive), Standing.of(read, sensitive), thresholds)
    )
    try:
        metrics |= _side_effects(Changes(original, read, sensitive, thresholds))
    except BudgetExceeded:
        metrics |= dict.fromkeys(SIDE_EFFECTS)
    shifts = np.abs(original.item_counts - read.item_counts)
    metrics["dissimilarity"] = _ratio(shifts.sum(), len(original.cells.codes))
    metrics |= _edits(original, released)
    metrics |= {"reading": reading, **_unknowns(Standing.of(released, sensitive), thresholds)}
    if quality:
        metrics |= quality.lacks(released).loc["ASSET"].to_dict()
    return metrics


def _privacy(before: Standing, after: Standing, thresholds: Thresholds) -> dict[str, Any]:
    was, still = before.visible(thresholds), after.visible(thresholds)
    privacy_loss = _ratio(after.counts.sum(), before.counts.sum())
    return {
        "hiding_failure": _ratio(still.sum(), (was | still).sum()),
        "exposed": int(still.sum()),
        "sensitive_patterns": len(was),
        "privacy_loss": privacy_loss,
        "privacy_gain": 1 - privacy_loss,
        "support_before": _mean(before.supports),
        "support_after": _mean(after.supports),
        "confidence_before": _mean(before.confidences[before.is_rule]),
        "confidence_after": _mean(after.confidences[after.is_rule]),
    }


def _side_effects(changes: Changes) -> dict[str, Any]:
    lost, ghost, forced, to_keep, before, after = np.sum(
        [
            (
                c.lost.sum(),
                c.ghost.sum(),
                (c.forced & c.gone).sum(),
                c.wanted.sum(),
                len(c.before),
                len(c.after),
            )
            for c in changes.judged
        ],
        axis=0,
    ).tolist()
    itemsets = changes.itemsets
    values = (
        _ratio(lost, to_keep),
        _ratio(ghost, after),
        lost + ghost,
        lost,
        ghost,
        forced,
        to_keep,
        before,
        after,
        len(itemsets.before),
        len(itemsets.after),
        int((~itemsets.gone).sum()),
        _ratio((itemsets.gone & ~itemsets.sensitive).sum(), (~itemsets.sensitive).sum()),
    )
    return dict(zip(SIDE_EFFECTS, values, strict=True))


def _edits(original: Transactions, released: Transactions) -> dict[str, int]:
    """Rows are compared by position. A blocked cell is one edit, whatever it held."""
    per_row = original.cells.differences(released.cells)
    if released.unknown:
        blocked = released.unknown.minus(original.unknowns_as(1).cells)
        per_row[: len(released)] += blocked.lengths
    return {
        "cells_edited": int(per_row.sum()),
        "rows_edited": int(np.count_nonzero(per_row)),
        "rows_added": len(released) - len(original),
    }


def _unknowns(after: Standing, thresholds: Thresholds) -> dict[str, int]:
    readings = after.readings(thresholds)
    return {
        "unknown_cells": len(after.data.unknown.codes) if after.data.unknown else 0,
        "uncertain": int((after.states(thresholds) == "uncertain").sum()),
        **{
            f"exposed_as_{value}": int(
                readings.get(f"with unknowns read as {value}", readings["as it stands"]).sum()
            )
            for value in (0, 1)
        },
    }
