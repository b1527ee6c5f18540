"""An audit in words, for the terminal and the page alike."""

from typing import Any

import pandas as pd

from ppdm.evaluation.metrics import Metrics
from ppdm.patterns import listed

LEGEND = (
    "'Returns at' gives the highest thresholds at which a pattern is mined again, and 'among' "
    "how many other patterns come with it. 'Deviation' says how far its count lies from what "
    "its subsets and neighbours predict; under -3 it stands out."
)


def _shares(*values: float) -> str:
    return "" if pd.isna(values[0]) else " → ".join(f"{100 * value:.4g}%" for value in values)


def _return(row: Any) -> str:
    if pd.isna(row.returns_at_support):
        return "never"
    return " / ".join(
        filter(None, (_shares(row.returns_at_support), _shares(row.returns_at_confidence)))
    )


def readable(table: pd.DataFrame) -> pd.DataFrame:
    rows = [
        {
            "pattern": row.pattern,
            "state": row.state,
            "support": _shares(row.support_before, row.support_after),
            "confidence": _shares(row.confidence_before, row.confidence_after),
            "returns at": _return(row),
            "among": ""
            if not row.count_after
            else "not computed"
            if pd.isna(row.crowd)
            else f"{row.crowd:,}",
            "deviation": ""
            if pd.isna(row.deviation)
            else f"{row.deviation:+.1f}" + " stands out" * row.stands_out,
            "relatives": str(len(row.relatives)),
        }
        for row in table.itertuples()
    ]
    frame = pd.DataFrame(rows)
    return frame.loc[:, (frame != "").any()]


def findings(table: pd.DataFrame) -> list[str]:
    said = []
    for row in table.itertuples():
        if ways := row.returns[:1] if "as it stands" in row.returns else row.returns:
            said.append(f"'{row.pattern}' is minable {', and '.join(ways)}.")
        if row.relatives:
            said.append(f"Near '{row.pattern}', still minable: {listed(row.relatives, 3)}.")
    return said


def side_effects(metrics: Metrics) -> str:
    if metrics["lost"] is None:
        return "Side effects: not computed, as the patterns pass the budget."
    forced = f" {metrics['forced']:,} more held a hidden itemset, and went with it." * bool(
        metrics["forced"]
    )
    lost = f"{metrics['lost']:,} of {metrics['to_keep']:,} other patterns lost"
    return f"Side effects: {lost}, {metrics['ghost']:,} ghost.{forced}"


def verdict(n_exposed: int, n_patterns: int, thresholds: object) -> str:
    which = f"EXPOSED: {n_exposed:,} of" if n_exposed else "Hidden: none of the"
    return f"{which} {n_patterns:,} sensitive patterns can be mined at {thresholds}."
