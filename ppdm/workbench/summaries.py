"""Tables made from results."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ppdm.errors import unknown
from ppdm.formats.spreadsheet import write_csv

_CASE = [
    "dataset",
    "rows",
    "thresholds.support",
    "thresholds.confidence",
    "thresholds.count",
    "patterns",
]
_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "±": r"$\pm$",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
}


def require(results: pd.DataFrame, *columns: str | None) -> None:
    for column in filter(None, columns):
        if column not in results:
            raise unknown("column", column, results.columns)


def select(results: pd.DataFrame, where: Mapping[str, Any]) -> pd.DataFrame:
    """The rows that have the value, or one of the values, given for each column."""
    require(results, *where)
    for column, wanted in where.items():
        values, wanted = results[column], wanted if isinstance(wanted, list) else [wanted]
        results = results[values.isin(wanted) | (values.isna() & (None in wanted))]
    return results


def finished(results: pd.DataFrame) -> pd.DataFrame:
    """The trials that ran. `method` is a trial's label or, if it has none, its algorithm."""
    rows = results[results["status"] == "ok"].copy()
    return rows.assign(method=rows["label"].astype(object).fillna(rows["algorithm"]))


def summary_table(
    results: pd.DataFrame,
    metrics: str | Sequence[str] = ("hiding_failure", "side_effects", "cells_edited", "seconds"),
    by: str | Sequence[str] = "method",
    *,
    format: str = "markdown",
) -> str:
    """Mean ± standard deviation of each metric, as `markdown` or `latex`."""
    metrics, by = ([names] if isinstance(names, str) else list(names) for names in (metrics, by))
    rows = finished(results)
    require(rows, *metrics, *by)

    def spread(values: pd.Series) -> str:
        numbers = values.astype(float).agg(["mean", "std"] if len(values) > 1 else ["mean"])
        return " ± ".join(f"{x:,.0f}" if abs(x) >= 100 else f"{x:.3g}" for x in numbers)

    groups = rows.groupby(by, dropna=False)
    return as_text(groups[metrics].agg(spread).assign(trials=groups.size()).reset_index(), format)


def as_text(table: pd.DataFrame, format: str) -> str:
    lines = [
        [" ".join(str(cell).split()) for cell in line]
        for line in (table.columns, *table.itertuples(index=False))
    ]
    if format == "markdown":
        lines = [
            [re.sub(r"[\\|*`<\[$&]|\b_|_\b", r"\\\g<0>", cell) for cell in line] for line in lines
        ]
        lines.insert(1, ["---"] * table.shape[1])
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)
    if format != "latex":
        raise unknown("format", format, ("markdown", "latex"))
    head, *body = (
        " & ".join(
            re.sub(r"[\\~^±<>&%$#_{}]", lambda sign: _LATEX.get(sign[0], "\\" + sign[0]), cell)
            for cell in line
        )
        + r" \\"
        for line in lines
    )
    return "\n".join(
        [
            rf"\begin{{tabular}}{{{'l' * table.shape[1]}}}",
            r"\hline",
            head,
            r"\hline",
            *body,
            r"\hline",
            r"\end{tabular}",
        ]
    )


def relative(results: pd.DataFrame) -> pd.DataFrame:
    """Finished trials, each against the best valid removal-only release of its problem.

    Ratios use count + 1. `gap_to_exact` is set where `exact` proved the optimum.
    """
    rows = finished(results).dropna(subset="side_effects")
    case = rows.groupby(_CASE, dropna=False).ngroup()
    valid = (rows["exposed"] == 0) & rows["removal_only"].astype(bool)
    proved = (rows["algorithm"] == "exact") & (rows.get("proved_optimal") == True)  # noqa: E712

    def best(column: str, among: pd.Series) -> pd.Series:
        return rows[column].where(among).groupby(case).transform("min")

    return rows.assign(
        kind=np.where(rows["confidence_before"].isna(), "itemsets", "rules"),
        side_effects_ratio=(rows["side_effects"] + 1) / (best("side_effects", valid) + 1),
        edits_ratio=(rows["cells_edited"] + 1) / (best("cells_edited", valid) + 1),
        gap_to_exact=(rows["side_effects"] - best("side_effects", proved)).where(valid),
    )


def leaderboard(results: pd.DataFrame, *, output: str | Path | None = None) -> pd.DataFrame:
    """For rules and for itemsets, the methods by their geometric mean ratio of side effects.

    One that left any pattern exposed ranks after all that did not.
    """

    def geometric_mean(values: pd.Series) -> float:
        return float(np.exp(np.log(values.astype(float)).mean()))

    table = (
        relative(results)
        .groupby(["kind", "method"])
        .agg(
            trials=("seed", "size"),
            hiding_failure=("hiding_failure", "mean"),
            side_effects_ratio=("side_effects_ratio", geometric_mean),
            edits_ratio=("edits_ratio", geometric_mean),
            median_side_effects=("side_effects", "median"),
            median_edits=("cells_edited", "median"),
            median_seconds=("seconds", "median"),
            gap_to_exact=("gap_to_exact", "mean"),
        )
        .reset_index()
    )
    table = table.assign(fails=table["hiding_failure"] > 0).sort_values(
        ["kind", "fails", "side_effects_ratio"], ascending=[False, True, True]
    )
    table.insert(1, "rank", table.groupby("kind").cumcount() + 1)
    table = table.drop(columns="fails").reset_index(drop=True)
    if output is not None:
        write_csv(table, Path(output, "leaderboard.csv"))
    return table
