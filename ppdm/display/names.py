"""What readers call our algorithms and columns, and how their values are written."""

import math
import zlib
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

# Each algorithm has one name and one colour, in every figure. Relatives have related colours.
ALGORITHMS = {
    "least_trace": ("Least trace", "#b2004b"),
    "least_loss": ("Least loss", "#000000"),
    "exact": ("Exact", "#555555"),
    "random": ("Random rows", "#8c8c8c"),
    "verykios_1a": ("Verykios 1.a (Alg. 1)", "#56B4E9"),
    "verykios_1b": ("Verykios 1.b (Alg. 2)", "#0072B2"),
    "verykios_2a": ("Verykios 2.a (Alg. 3)", "#332288"),
    "verykios_2b": ("Verykios 2.b (Alg. 4)", "#44AA99"),
    "verykios_2c": ("Verykios 2.c (Alg. 5)", "#7f7fd5"),
    "saygin_gih": ("Saygin GIH (Alg. 6)", "#E69F00"),
    "saygin_cr": ("Saygin CR (Alg. 7)", "#c44e00"),
    "saygin_cr2": ("Saygin CR2 (Alg. 8)", "#8c510a"),
    "dqdb": ("DQDB", "#009E73"),
    "bbdq": ("BBDQ", "#117733"),
    "dq_multi_rule": ("Multi-rule DQ", "#AA4499"),
    "maxmin_rules": ("Max-Min (thesis)", "#D55E00"),
    "dsrrc": ("DSRRC", "#66a61e"),
    "group_threshold": ("Group thresholds", "#1b7f9e"),
    "wbsd": ("WBSD", "#1f5fbf"),
    "pda": ("PDA", "#d7301f"),
    "guo_reconstruction": ("Guo's reconstruction", "#8d6e63"),
    "wu_templates": ("Wu's templates", "#00838f"),
    "naeem": ("Naeem", "#ad1457"),
    "atallah_cyclic": ("Atallah cyclic", "#999933"),
    "atallah_greedy": ("Atallah greedy", "#CC6677"),
    "bba": ("BBA", "#882255"),
    "maxmin_1": ("Max-Min 1", "#e7a33e"),
    "maxmin_2": ("Max-Min 2", "#b35806"),
    "iga": ("IGA", "#2c7bb6"),
    "swa": ("SWA", "#5aae61"),
    "fhsar": ("FHSAR", "#CC79A7"),
    "max_accuracy": ("Max-Accuracy", "#6a3d9a"),
    "leloglu": ("Leloğlu", "#9e6ebd"),
    "kagklis": ("Kagklis", "#54278f"),
    "stavropoulos": ("Stavropoulos", "#8c6bb1"),
    "inline": ("Inline", "#810f7c"),
    "extension": ("Extension", "#c51b7d"),
    "amiri_disaggregate": ("Disaggregate", "#7a8b00"),
    "amiri_hybrid": ("Hybrid (Amiri)", "#4f6b00"),
    "sif_idf": ("SIF-IDF", "#35978f"),
    "pgbs": ("PGBS", "#01665e"),
    "vidpso": ("VIDPSO", "#e6550d"),
    "abc4arh": ("ABC4ARH", "#b8860b"),
    "sa_mdp": ("SA-MDP", "#a63603"),
    "cpga2dt": ("cpGA2DT", "#3182bd"),
    "pso2dt": ("PSO2DT", "#08519c"),
    "acs2dt": ("ACS2DT", "#4eb3d3"),
    "hmau": ("HMAU", "#253494"),
    "amiri_aggregate": ("Aggregate", "#607d8b"),
}
_OTHER_COLOURS = ("#e7298a", "#00a0a0", "#7570b3", "#a6761d", "#ff6f3c", "#4d9221", "#01579b")
_COLUMNS = {
    "artifactual_patterns": "artifactual patterns",
    "avoidable": "avoidably lost patterns",
    "cells_edited": "edits",
    "dataset.copies": "copies of the data",
    "dataset.rows": "rows",
    "edits_ratio": "edits, relative to the fewest",
    "exposed_as_0": "back if ? is read as 0",
    "exposed_as_1": "back if ? is read as 1",
    "exposed_by_side": "back if ? is 0 on the left, 1 on the right",
    "ghost": "ghost patterns",
    "itemsets_kept": "itemsets left",
    "lost": "lost patterns",
    "recovered": "secrets among a recipient's first guesses",
    "sensitive.draw": "number of sensitive patterns",
    "side_effects": "lost + ghost patterns",
    "side_effects_ratio": "lost + ghost patterns, relative to the fewest",
    "thresholds.confidence": "minimum confidence",
    "thresholds.count": "minimum count",
    "thresholds.support": "minimum support",
    "algorithm.merge": "merged",
    "algorithm.remain": "share that may remain",
}
_SHARES = {
    *("hiding_failure", "misses_cost", "artifactual_patterns", "dissimilarity", "information_loss"),
    *("privacy_loss", "privacy_gain", "accuracy_lack", "completeness_lack", "algorithm.remain"),
    *("recovered", "accurate_rows", "complete_rows", "consistent_rows"),
    *("support_before", "support_after", "confidence_before", "confidence_after"),
    *("thresholds.support", "thresholds.confidence", "thresholds.confidence_margin"),
}
# The values of these columns speak for themselves.
_NAMING = ("part", "label", "problem", "dataset", "kind", "edit", "threshold", "size")


def method_name(method: object) -> str:
    """`swa window=2` becomes `SWA window=2`."""
    algorithm, space, rest = str(method).partition(" ")
    return ALGORITHMS[algorithm][0] + space + rest if algorithm in ALGORITHMS else str(method)


def colour_of(algorithm: str) -> str:
    if algorithm in ALGORITHMS:
        return ALGORITHMS[algorithm][1]
    return _OTHER_COLOURS[zlib.crc32(algorithm.encode()) % len(_OTHER_COLOURS)]


def column_name(column: str) -> str:
    return _COLUMNS.get(column) or column.rpartition(".")[2].replace("_", " ")


def is_share(column: str, values: Any = 0) -> bool:
    """A notebook's own column is a share if its name starts with the word."""
    if column == "thresholds.support_margin":  # with a minimum count it is in rows
        return bool(pd.Series(values).max() < 1)
    return column in _SHARES or column.startswith("share")


def number_text(value: Any, *, as_share: bool = False) -> str:
    """To three digits, and never with an exponent."""
    if isinstance(value, list | tuple):
        return ", ".join(number_text(each, as_share=as_share) for each in value)
    if not isinstance(value, Real) or isinstance(value, bool):
        return str(value)
    if not math.isfinite(value):
        return "none"
    number = float(value) * (100 if as_share else 1) + 0.0
    decimals = max(2 - math.floor(math.log10(abs(number) or 1)), 0)
    text = f"{number:,.{decimals}f}"
    return (text.rstrip("0").rstrip(".") if decimals else text) + "%" * as_share


def reduction_text(reduction: float) -> str:
    if math.isinf(reduction):
        return "higher than 0" if reduction < 0 else "lower than 0"
    if reduction <= -1:
        return f"{number_text(1 - reduction)} times as high"
    if abs(reduction) < 0.0005:
        return "the same"
    percent = f"{abs(reduction):.{0 if abs(reduction) >= 0.0995 else 1}%}"
    return f"{percent} {'lower' if reduction > 0 else 'higher'}"


def setting_text(column: str, value: Any) -> str:
    """Such as `minimum support 40%`."""
    if column in ("method", "algorithm"):
        return method_name(value)
    if column in _NAMING:
        return "" if pd.isna(value) else str(value)
    if isinstance(value, bool | np.bool_):
        return f"{'' if value else 'not '}{column_name(column)}"
    text = "none" if pd.isna(value) else number_text(value, as_share=is_share(column, value))
    return f"{column_name(column)} {text}"
