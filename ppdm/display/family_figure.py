"""The privacy families side by side, with a bar for each setting and a panel for each measure."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ppdm.display.names import is_share, method_name
from ppdm.display.panels import add_captions
from ppdm.display.style import COLOURS, Figure, styled

_HEADINGS = {
    "hiding_failure": "Secret rules\nstill minable",
    "share_singled_out_by_a_quarter": "Rows singled out\nby a quarter\nof the columns",
    "share_singled_out_by_all_columns": "Rows singled out\nby all columns",
    "share_of_cells_revealed": "Cells\nrevealed",
    "lost": "Other rules\nlost",
    "ghost": "Ghost\nrules",
}
# For each family but rule hiding: its name, how a setting is written, and its colour.
_FAMILIES = {
    "unprotected": ("No protection", "", COLOURS[7]),
    "mask": ("MASK", "p = {p:g}", COLOURS[1]),
    "additive_noise": ("Additive noise", "σ = {spread:g}", COLOURS[5]),
    "datafly": ("k-anonymity", "columns: {columns}, k = {k:g}", COLOURS[2]),
    "secure_mining": ("Secure mining", "{parties:g} parties", COLOURS[4]),
}


def with_settings(results: pd.DataFrame) -> pd.DataFrame:
    """With a column `setting`, such as "MASK, p = 0.9"."""
    parameters = results.filter(regex=r"^algorithm\.").rename(columns=lambda x: x.partition(".")[2])
    own = parameters.to_dict("records")
    return results.assign(setting=list(map(_setting, results["algorithm"], own, strict=True)))


def _setting(algorithm: str, parameters: dict[str, Any]) -> str:
    if algorithm in _FAMILIES:
        name, text, _ = _FAMILIES[algorithm]
        return f"{name}, {text.format(**parameters)}" if text else name
    margin = parameters.get("confidence_margin")
    name = f"Rule hiding, {method_name(algorithm)}"
    return name if pd.isna(margin) else f"{name}, margin {margin:g}"


@styled
def side_by_side(results: pd.DataFrame, title: str = "") -> Figure:
    """Of the rows that `sweep_families` gives for one dataset."""
    rows = with_settings(results)
    algorithms = rows.groupby("setting", sort=False)["algorithm"].first()
    colours = [_FAMILIES[each][2] if each in _FAMILIES else COLOURS[0] for each in algorithms]
    starts_family = np.array(colours) != np.roll(colours, 1)
    heights = pd.Series(np.cumsum(1 + 0.6 * starts_family), algorithms.index)
    figure = Figure(figsize=(11, 2.4 + 0.2 * heights.max()))
    panels = figure.subplots(1, len(_HEADINGS), sharey=True)
    n_others = rows["to_keep"].max()
    for axes, metric in zip(panels, _HEADINGS, strict=True):
        top = 1 if is_share(metric) else max(n_others, rows[metric].max())
        _draw_measure(axes, rows, metric, heights, colours, top)
    panels[0].set_yticks(heights, heights.index, size=9)
    panels[0].set_ylim(heights.max() + 0.8, heights.min() - 0.8)
    note = (
        "Shorter is better in every panel. Bars and numbers are means over "
        f"{rows['seed'].nunique()} draws, and a line spans the lowest and the highest draw. "
        f"Besides the secrets the data has {n_others:,} rules, and those that are not lost "
        "survive. A ghost is a rule that the recipient finds but the data lacks. A row is singled "
        "out if it alone is nearest to its true values in those columns; noise breaks ties, so "
        "some such finds are luck. Cells revealed is the share of a blind guesser's mistakes that "
        "seeing the released cell avoids. Secure mining releases no rows. MASK keeps a cell with "
        "the chance p, and σ is the standard deviation of the noise."
    )
    add_captions(figure, title, [note])
    return figure


def _draw_measure(
    axes: Axes, rows: pd.DataFrame, metric: str, heights: pd.Series, colours: list[str], top: float
) -> None:
    values = rows.groupby("setting", sort=False)[metric].agg(["mean", "min", "max"])
    axes.barh(heights, top, 0.8, color="#f1f1f1")
    axes.barh(heights, values["mean"], 0.8, color=colours)
    axes.hlines(heights, values["min"], values["max"], color="black", linewidth=0.8)
    for height, mean in zip(heights, values["mean"], strict=True):
        number = mean * 100 if is_share(metric) else mean
        # Only a true zero is written as 0.
        text = ("<1" if 0 < number < 1 else f"{number:,.0f}") + "%" * is_share(metric)
        axes.text(1.48 * top, height, text, ha="right", va="center", size=9)
    axes.set(xlim=(0, 1.55 * top), xticks=[], frame_on=False)
    axes.set_title(_HEADINGS[metric], size=10, loc="left")
    axes.tick_params(length=0)
    axes.grid(False)
