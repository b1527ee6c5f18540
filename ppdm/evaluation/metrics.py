"""What sanitizing achieved and what it broke, for any two databases."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ppdm.core.exposure import Standing
from ppdm.core.forms import Form
from ppdm.core.thresholds import Thresholds
from ppdm.errors import BudgetExceeded, unknown
from ppdm.evaluation.outcome import Outcome
from ppdm.mining.changes import Change, Changes
from ppdm.quality.lacks import lacks_of
lazy from ppdm.display import reprs

READINGS = ("certain", "as 0", "as 1")
SIDE_EFFECTS = (
    *("misses_cost", "artifactual_patterns", "side_effects", "lost", "ghost", "forced", "to_keep"),
    *("patterns_before", "patterns_after", "itemsets_before", "itemsets_after", "itemsets_kept"),
    *("information_loss", "unavoidable", "avoidable"),
)


class Metrics(dict[str, Any]):
    """Every metric by name. One that could not be computed is None."""

    def __missing__(self, name: str) -> Any:
        raise KeyError(str(unknown("metric", name, self)))

    def _repr_html_(self) -> str:
        return reprs.of_metrics(self)


def ratio(part: Any, whole: Any) -> float:
    return float(part / whole) if whole else 0.0


def _mean(values: np.ndarray) -> float | None:
    return float(values.mean()) if len(values) else None


def measure(outcome: Outcome, reading: str = "certain") -> Metrics:
    """`reading` says how unknown cells are taken."""
    original, released = outcome.original, outcome.data
    sensitive, thresholds = outcome.sensitive, outcome.thresholds
    if reading not in READINGS:
        raise unknown("reading", reading, READINGS)
    read = released if reading == "certain" else released.unknowns_as(1 if reading == "as 1" else 0)
    before, after = Standing.of(original, sensitive), Standing.of(read, sensitive)
    metrics = Metrics(_privacy(before, after, thresholds))
    try:
        changes = Changes(original, read, sensitive, thresholds)
        metrics |= _side_effects(changes) | _parts_of_the_loss(changes, original.form)
    except BudgetExceeded:
        metrics |= dict.fromkeys(SIDE_EFFECTS)
    shifts = np.abs(original.item_counts - read.item_counts)
    metrics["dissimilarity"] = ratio(shifts.sum(), len(original.cells.codes))
    metrics |= _edits(outcome)
    metrics |= {"reading": reading, **_unknowns(Standing.of(released, sensitive), thresholds)}
    if outcome.quality:
        lacks = lacks_of(outcome.quality, outcome.pairing).loc["ASSET"]
        metrics |= lacks.to_dict() if outcome.pairing else dict.fromkeys(lacks.index)
    return metrics


def _privacy(before: Standing, after: Standing, thresholds: Thresholds) -> dict[str, Any]:
    was, still = before.is_minable(thresholds), after.is_minable(thresholds)
    privacy_loss = ratio(after.counts.sum(), before.counts.sum())
    return {
        "hiding_failure": ratio(still.sum(), (was | still).sum()),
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
    def total(mask: Callable[[Change], np.ndarray]) -> int:
        return sum(int(np.count_nonzero(mask(change))) for change in changes.judged)

    lost, ghost = total(lambda change: change.lost), total(lambda change: change.ghost)
    to_keep = total(lambda change: change.wanted)
    n_after, itemsets = sum(len(change.after) for change in changes.judged), changes.itemsets
    others = ~itemsets.sensitive
    return {
        "misses_cost": ratio(lost, to_keep),
        "artifactual_patterns": ratio(ghost, n_after),
        "side_effects": lost + ghost,
        "lost": lost,
        "ghost": ghost,
        "forced": total(lambda change: change.forced & change.gone),
        "to_keep": to_keep,
        "patterns_before": sum(len(change.before) for change in changes.judged),
        "patterns_after": n_after,
        "itemsets_before": len(itemsets.before),
        "itemsets_after": len(itemsets.after),
        "itemsets_kept": int((~itemsets.gone).sum()),
        "information_loss": ratio((itemsets.gone & others).sum(), others.sum()),
    }


def _parts_of_the_loss(changes: Changes, form: Form) -> dict[str, int | None]:
    if form.removal_substitutes:  # so no release only removes
        return {"unavoidable": None, "avoidable": None}
    judged = [(change.lost, changes.unavoidable(change)) for change in changes.judged]
    return {
        "unavoidable": sum(int(marks.sum()) for _, marks in judged),
        "avoidable": sum(int((lost & ~marks).sum()) for lost, marks in judged),
    }


def _edits(outcome: Outcome) -> dict[str, int | None]:
    """Where rows cannot be matched, only the change in their number is known."""
    pairing, growth = outcome.pairing, len(outcome.data) - len(outcome.original)
    return {
        "cells_edited": int(pairing.edits_per_row.sum()) if pairing else None,
        "rows_edited": len(pairing.edited_rows) if pairing else None,
        "rows_added": pairing.n_added if pairing else max(growth, 0),
        "rows_deleted": len(pairing.deleted) if pairing else max(-growth, 0),
    }


def _unknowns(after: Standing, thresholds: Thresholds) -> dict[str, int]:
    def n_exposed(counts: np.ndarray) -> int:
        return int(after.admitted(thresholds, counts, counts, len(after.data)).sum())

    return {
        "unknown_cells": len(after.data.unknown.codes) if after.data.unknown else 0,
        "uncertain": int((after.states(thresholds) == "uncertain").sum()),
        "exposed_as_0": n_exposed(after.low),
        "exposed_as_1": n_exposed(after.high),
        "exposed_by_side": n_exposed(after.by_side),
    }
