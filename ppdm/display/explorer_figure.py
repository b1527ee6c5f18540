"""The explorer's picture: where the rules lie, and how near the chosen ones are to crossing."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from ppdm.core.thresholds import Thresholds
from ppdm.display.audit_figures import MINABLE, draw_paths, frame_plane
from ppdm.display.point_names import OVER_LINES, name_points
from ppdm.display.style import COLOURS, Figure, styled

_MOST_NUMBERED = 12
_MOST_DECADES_NAMED = 7  # with more, every name would touch the next
_ROUND_STEPS = [1, 2, 5, 10]
_OTHERS: dict[str, dict[str, Any]] = {
    "kept": {"marker": ".", "color": "#888888"},
    "lost": {"marker": "x", "color": COLOURS[1], "linewidths": 1},
    "ghost": {"marker": "^", "facecolors": "none", "edgecolors": COLOURS[2]},
}
_UNKNOWN: dict[str, Any] = {"facecolor": (COLOURS[5], 0.2), "edgecolor": COLOURS[5], "zorder": 0.7}


@styled
def draw_step(
    path: pd.DataFrame, others: pd.DataFrame, thresholds: Thresholds, n_steps: int
) -> Figure:
    """Draw the chosen rules' way so far, among the other rules as they now lie.

    Parameters
    ----------
    path : DataFrame
        For each `step` and `rule`, the `min_` and `max_` of `support`, `confidence` and `spare`.
    others : DataFrame
        The `kind`, `support` and `confidence` of other rules, and `n_of_kind`, drawn or not.
    thresholds : Thresholds
        Supports are counts or shares, as this one's is.
    n_steps : int
        The last step that the path will reach.

    Returns
    -------
    Figure
    """
    # Fixed margins keep the panels still from step to step, and halve the time to draw them.
    figure = Figure(figsize=(7.6, 3.4), layout="none")  # type: ignore[arg-type]
    margins = {"left": 0.095, "right": 0.975, "top": 0.92, "bottom": 0.29, "wspace": 0.42}
    plane, crossing = figure.subplots(1, 2, width_ratios=[5, 4], gridspec_kw=margins)
    now = path[path["step"] == path["step"].max()]
    _draw_plane(plane, path, now, others, thresholds)
    _draw_crossing(crossing, path, now, n_steps)
    figure.legend(loc="lower center", ncols=4, columnspacing=1.2, borderaxespad=0)
    _number_rules(plane, now, "min_support", "min_confidence")
    _number_rules(crossing, now, "step", "min_spare")
    return figure


def _by_rule(path: pd.DataFrame, column: str) -> pd.DataFrame:
    return path.pivot(index="step", columns="rule", values=column)


def _draw_plane(
    axes: Axes, path: pd.DataFrame, now: pd.DataFrame, others: pd.DataFrame, thresholds: Thresholds
) -> None:
    frame_plane(
        axes,
        (float(thresholds.support or thresholds.min_count(0)), float(thresholds.min_confidence)),
        np.r_[path["min_support"], now["max_support"], others["support"]],
        np.r_[path["min_confidence"], now["max_confidence"], others["confidence"]],
    )
    supports, confidences = _by_rule(path, "min_support"), _by_rule(path, "min_confidence")
    draw_paths(axes, supports.to_numpy(), confidences.to_numpy(), "chosen")
    for kind, look in _OTHERS.items():
        if len(own := others[others["kind"] == kind]):
            is_sample = len(own) < own["n_of_kind"].iloc[0]
            label = f"{kind} (a sample)" if is_sample else kind
            axes.scatter(own["support"], own["confidence"], 26, label=label, **look)
    widths = now["max_support"] - now["min_support"]
    heights = now["max_confidence"] - now["min_confidence"]
    corners = zip(now["min_support"], now["min_confidence"], strict=True)
    for corner, width, height in zip(corners, widths, heights, strict=True):
        if width or height:
            axes.add_patch(Rectangle(corner, width, height, linewidth=2, **_UNKNOWN))
    axes.set_title("Where the rules lie")
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=_ROUND_STEPS, integer=bool(thresholds.count)))
    if thresholds.count:
        axes.set_xlabel("support, in rows")


def _draw_crossing(axes: Axes, path: pd.DataFrame, now: pd.DataFrame, n_steps: int) -> None:
    """The scale is stretched near 0, so that one row shows even among a million."""
    least, most = _by_rule(path, "min_spare"), _by_rule(path, "max_spare")
    top, bottom = 2 * max(most.max(axis=None), 2), 2 * min(least.min(axis=None), -1.5)
    n_decades = np.log10(top) + np.log10(-bottom)
    axes.set_yscale("symlog", linthresh=2, linscale=max(1.2, n_decades / 3))
    last = max(n_steps, 1)
    # 0 to spare is a tie, which is minable, so the line lies between 0 and −1.
    axes.fill_between([-last, 2 * last], -0.5, 2 * top, zorder=0, **MINABLE)
    axes.plot(least.index, least.to_numpy(), color="black", linewidth=0.9)
    axes.scatter(now["step"], now["min_spare"], 40, "black", zorder=4)
    for number, rule in enumerate(least.columns[(least != most).any()]):
        label = None if number else "range that unknown cells allow"
        axes.fill_between(least.index, least[rule], most[rule], label=label, **_UNKNOWN)
    powers = 10 ** np.arange(0, 10, 1 + n_decades // _MOST_DECADES_NAMED, dtype=float)
    ticks = [tick for tick in (*-powers, 0, *powers) if bottom <= tick <= top]
    axes.set_yticks(ticks, [f"{tick:,.0f}".replace("-", "−") for tick in ticks])
    axes.minorticks_off()
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=_ROUND_STEPS, integer=True))
    axes.set(xlim=(-0.06 * last, 1.12 * last), ylim=(bottom, top), xlabel="step")
    axes.set(title="How far from crossing", ylabel="rows to spare")


def _number_rules(axes: Axes, now: pd.DataFrame, x: str, y: str) -> None:
    """Numbers fit where names would not. Rules that lie on one point share a label."""
    if 1 < len(now) <= _MOST_NUMBERED:
        labels = now.groupby([x, y])["rule"].agg(lambda numbers: ", ".join(map(str, numbers)))
        name_points(
            axes, labels.reset_index().set_index("rule"), point_size=14, size=10, **OVER_LINES
        )
