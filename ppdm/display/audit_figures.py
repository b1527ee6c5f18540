"""Pictures of sensitive patterns before and after: their plane, and their counts."""

from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ppdm.core.exposure import Standing
from ppdm.core.thresholds import Thresholds
from ppdm.display.point_names import OVER_LINES, name_points
from ppdm.display.style import COLOURS, Figure, styled
from ppdm.errors import printable

_MOST_NAMED = 6
MINABLE: dict[str, Any] = {"facecolor": "#e3eef6", "edgecolor": "#555555", "linestyle": "--"}


@styled
def draw_plane(trail: Sequence[Standing], thresholds: Thresholds) -> Figure:
    """The sensitive rules' paths, from the first standing to the last."""
    figure = Figure(figsize=(6.4, 5))
    axes, now = figure.subplots(), trail[-1]
    support = float(thresholds.support or thresholds.min_count(0) / max(now.n_rows, 1))
    xs = np.array([each.supports[each.is_rule] for each in trail])
    ys = np.array([each.confidences[each.is_rule] for each in trail])
    frame_plane(axes, (support, float(thresholds.min_confidence)), xs, ys)
    draw_paths(axes, xs, ys, "sensitive")
    figure.legend(loc="outside lower center", ncols=3)
    if now.is_rule.sum() <= _MOST_NAMED:
        names = list(map(_short, compress(now.patterns, now.is_rule)))
        figure.draw_without_rendering()  # names are placed by where the points end up
        name_points(
            axes, pd.DataFrame({"x": xs[0], "y": ys[0]}, names), point_size=12, **OVER_LINES
        )
    return figure


def frame_plane(axes: Axes, corner: tuple[float, float], xs: np.ndarray, ys: np.ndarray) -> None:
    """Shade what is minable, from the thresholds' `corner` up, in axes that hold some points."""
    x_limits, y_limits = _around(np.append(xs, corner[0])), _around(np.append(ys, corner[1]))
    beyond = 2 * x_limits[1]
    axes.fill_between([corner[0], beyond], corner[1], 2, label="minable", zorder=0, **MINABLE)
    axes.set(xlabel="support", ylabel="confidence", xlim=x_limits, ylim=y_limits)


def draw_paths(axes: Axes, xs: np.ndarray, ys: np.ndarray, name: str) -> None:
    """Each column is the path of a rule."""
    axes.plot(xs, ys, color="black", linewidth=0.9, zorder=3)
    axes.scatter(xs[0], ys[0], 50, "white", edgecolors="black", label=f"{name}, before", zorder=3)
    axes.scatter(xs[-1], ys[-1], 50, "black", label=f"{name}, now", zorder=4)


def _short(pattern: object) -> str:
    text = printable(pattern)
    return text if len(text) <= 50 else f"{text[:24]}…{text[-25:]}"


def _around(values: np.ndarray) -> tuple[float, float]:
    room = 0.15 * (np.ptp(values) or values.max() or 1)
    return values.min() - room, values.max() + room


@styled
def draw_counts(table: pd.DataFrame) -> Figure:
    """From an audit's table: each pattern's count before, after, and as its subsets predict it."""
    figure = Figure(figsize=(7.5, 1.6 + 0.3 * len(table)))
    axes, places = figure.subplots(), np.arange(len(table))
    before, after, predicted = table["count_before"], table["count_after"], table["predicted_count"]
    axes.hlines(places, after, before, "black", linewidth=0.9)
    axes.scatter(before, places, 40, "white", edgecolors="black", label="before", zorder=3)
    axes.scatter(after, places, 40, "black", label="after", zorder=4)
    axes.scatter(predicted, places, 40, COLOURS[1], marker="x", label="predicted", zorder=5)
    axes.vlines(
        table["min_count"], places - 0.5, places + 0.5, "#555555", "--", label="minimum count"
    )
    axes.set_yticks(places, list(map(_short, table["pattern"])), size=8)
    axes.set(xlabel="rows", ylim=(len(table) - 0.5, -0.5))
    figure.legend(loc="outside lower center", ncols=4)
    return figure
