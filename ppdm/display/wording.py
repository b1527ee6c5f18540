"""An audit in words, for the terminal and the page alike."""

from decimal import ROUND_DOWN, Context, Decimal
from typing import Any

import pandas as pd

from ppdm.core.patterns import listed
from ppdm.evaluation.audit import Audit
from ppdm.evaluation.metrics import Metrics
from ppdm.evaluation.outcome import Outcome
from ppdm.hiding.release import Release

LEGEND = {
    "Rank": "A recipient who knows the thresholds lists the candidates for a secret, the most "
    "suspicious first. This is the pattern's place in that list; a low number is bad.",
    "Returns at": "The highest support and confidence at which the pattern is mined again.",
    "Among": "How many other patterns return with it.",
    "Deviation": "How far its count lies from what its subsets predict. Under -3 it stands out.",
    "Relatives": "How many patterns that differ from it by one item can still be mined.",
}
_FOUR_DIGITS = Context(prec=4, rounding=ROUND_DOWN)


def percentages(*values: float) -> str:
    """Rounded down, so that a share under a threshold never reads as the threshold."""
    if pd.isna(values[0]):
        return ""
    percents = (_FOUR_DIGITS.multiply(Decimal(str(each)), 100).normalize() for each in values)
    return " to ".join(f"{each:f}%" for each in percents)


def _rank(row: Any) -> str:
    return "" if pd.isna(row.rank) else f"{row.rank:,} of {row.candidates:,}"


def _return(row: Any) -> str:
    shares = percentages(row.returns_at_support), percentages(row.returns_at_confidence)
    return " / ".join(filter(None, shares)) or "never"


def _crowd(row: Any) -> str:
    if not row.count_after:
        return ""
    return "not computed" if pd.isna(row.crowd) else f"{row.crowd:,}"


def _deviation(row: Any) -> str:
    if pd.isna(row.deviation):
        return ""
    return f"{row.deviation:+.1f} stands out" if row.stands_out else f"{row.deviation:+.1f}"


def readable(table: pd.DataFrame) -> pd.DataFrame:
    rows = [
        {
            "pattern": row.pattern,
            "state": row.state,
            "rank": _rank(row),
            "support": percentages(row.support_before, row.support_after),
            "confidence": percentages(row.confidence_before, row.confidence_after),
            "returns at": _return(row),
            "among": _crowd(row),
            "deviation": _deviation(row),
            "relatives": str(len(row.relatives)),
        }
        for row in table.itertuples()
    ]
    frame = pd.DataFrame(rows)
    return frame.loc[:, (frame != "").any()]


def weaknesses(row: Any, name: str) -> list[str]:
    """How a recipient gets at the pattern in one row of an audit's table, which we call `name`."""
    if row.state == "exposed":
        if "as it stands" in row.returns:
            return [f"{name} is minable as it stands."]
        shares = " / ".join(
            filter(None, map(percentages, (row.support_set_aside, row.confidence_set_aside)))
        )
        level = f", at {shares}" if shares else ""
        return [f"{name} is minable {', and '.join(row.returns)}{level}."]
    if row.without_crowd:
        return [f"{name} has no crowd to hide in: it is a recipient's guess {_rank(row)}."]
    return []


def relatives(row: Any, name: str) -> list[str]:
    near = listed(row.relatives, 3)
    return [f"Near {name}, still minable: {near}."] if row.relatives else []


def advice(audit: Audit) -> tuple[str, str]:
    """Whether to send the file: a word for the styles, and the answer."""
    if audit.exposed:
        return "exposed", "Do not send this file"
    if len(audit.problem.never_minable) == len(audit.problem.patterns):
        return "doubtful", "Check the patterns and the thresholds"
    is_untested = audit.unranked or audit.outcome.guesses is None
    if audit.without_crowd or audit.under_other_keys or is_untested:
        return "doubtful", "Send this file only if you accept the risk below"
    return "safe", "This audit found no reason to hold the file back"


def sources(outcome: Outcome) -> dict[str, str]:
    """What the two databases are, and how they were read."""
    original, released, said = outcome.original, outcome.data, {}
    for role, data in ("Original", original), ("Release", released):
        is_read = data.layout and (role == "Original" or data.layout is not original.layout)
        unread = f"{len(data):,} rows, not read from a file."
        said[role] = data.layout.summary(data) if data.layout and is_read else unread
    if isinstance(outcome, Release):
        said["Release"] = f"Made by {outcome.algorithm}, with {outcome.extent}."
    said["Thresholds"] = str(outcome.problem.thresholds)
    knowledge = "and the method" if outcome.method else "but not the method (see --algorithm)"
    return said | {"Recipient": f"Sees only the release, and knows the thresholds {knowledge}."}


def side_effects(metrics: Metrics) -> str:
    if metrics["lost"] is None:
        return "Side effects: not computed, as the patterns pass the budget."
    said = "Side effects: {lost:,} of {to_keep:,} other patterns lost, {ghost:,} ghost."
    if metrics["forced"]:
        said += " {forced:,} more held a hidden itemset, and went with it."
    return said.format_map(metrics)
