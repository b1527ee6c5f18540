"""Pictures of patterns: the support–confidence plane, and the lattice of itemsets."""

from collections.abc import Sequence
from itertools import combinations
from textwrap import shorten
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.patches import Patch

from ppdm.drawing import COLOURS, Figure, styled
from ppdm.errors import PpdmError
from ppdm.exposure import Standing
from ppdm.mining import mine_itemsets, negative_border, positive_border
from ppdm.patterns import Itemset, as_patterns
from ppdm.thresholds import Thresholds
from ppdm.transactions import Transactions

MOST_LATTICE_ITEMS, _MOST_NAMED = 6, 6


@styled
def draw_plane(
    trail: Sequence[Standing], thresholds: Thresholds, others: Standing | None = None
) -> Figure:
    """The sensitive rules' paths, from the first standing to the last, among other rules."""
    figure = Figure(figsize=(6.4, 5))
    axes, now = figure.subplots(), trail[-1]
    support = float(thresholds.support or thresholds.min_count(0) / max(len(now.data), 1))
    confidence = float(thresholds.min_confidence)
    axes.fill_between(
        [support, 2],
        confidence,
        2,
        color="#e3eef6",
        edgecolor="#555555",
        linestyle="--",
        label="minable",
        zorder=0,
    )
    points = [(each.supports[each.is_rule], each.confidences[each.is_rule]) for each in trail]
    xs, ys = np.array(points).transpose(1, 0, 2)
    shown = [(xs.ravel(), ys.ravel()), ([support], [confidence])]
    if others and len(others.patterns):
        kept = others.visible(thresholds)
        for marked, marker, colour, label in (
            (kept, ".", "#888888", "other rules"),
            (~kept, "x", COLOURS[1], "lost"),
        ):
            axes.scatter(
                others.supports[marked],
                others.confidences[marked],
                22,
                colour,
                marker=marker,
                label=label,
            )
        shown.append((others.supports, others.confidences))
    axes.plot(xs, ys, color="black", linewidth=0.9)
    axes.scatter(xs[0], ys[0], 50, "white", edgecolors="black", label="sensitive, before", zorder=3)
    axes.scatter(xs[-1], ys[-1], 50, "black", label="sensitive, now", zorder=4)
    rules = [pattern for pattern, is_rule in zip(now.patterns, now.is_rule, strict=True) if is_rule]
    for rule, x, y in zip(rules if len(rules) <= _MOST_NAMED else (), xs[0], ys[0], strict=False):
        name = axes.annotate(
            shorten(str(rule), 50, placeholder="…"),
            (x, y),
            (0, 7),
            textcoords="offset points",
            size=8,
            ha="left" if x <= (xs.min() + xs.max()) / 2 else "right",
        )
        name.set_in_layout(False)
    for values, limits in zip(
        map(np.concatenate, zip(*shown, strict=True)), ("xlim", "ylim"), strict=True
    ):
        room = 0.15 * (np.ptp(values) or values.max() or 1)
        axes.set(**{limits: (values.min() - room, values.max() + room)})
    axes.set(xlabel="support", ylabel="confidence")
    figure.legend(loc="outside lower center", ncols=3)
    return figure


@styled
def draw_counts(table: pd.DataFrame, min_count: int) -> Figure:
    """From an audit's table: each pattern's count before, after, and as its subsets predict it."""
    figure = Figure(figsize=(7.5, 1.6 + 0.3 * len(table)))
    axes, places = figure.subplots(), np.arange(len(table))
    axes.hlines(places, table["count_after"], table["count_before"], "black", linewidth=0.9)
    axes.scatter(
        table["count_before"], places, 40, "white", edgecolors="black", label="before", zorder=3
    )
    axes.scatter(table["count_after"], places, 40, "black", label="after", zorder=4)
    axes.scatter(
        table["predicted_count"], places, 40, COLOURS[1], marker="x", label="predicted", zorder=5
    )
    axes.axvline(min_count, color="#555555", linestyle="--", label="minimum count")
    axes.set_yticks(
        places, [shorten(text, 50, placeholder="…") for text in table["pattern"]], size=8
    )
    axes.set(xlabel="rows", ylim=(len(table) - 0.5, -0.5))
    figure.legend(loc="outside lower center", ncols=4)
    return figure


@styled
def draw_lattice(
    data: Transactions, thresholds: Thresholds, sensitive: Any = (), *, title: str = ""
) -> Figure:
    """Every itemset with its count, and both borders, revised for any `sensitive` patterns."""
    if not 0 < len(data.labels) <= MOST_LATTICE_ITEMS:
        raise PpdmError(f"A lattice is drawn for 1 to {MOST_LATTICE_ITEMS} items.")
    mined = mine_itemsets(data, thresholds)
    frequent, doomed = (
        set(mined),
        set(mined.take(np.flatnonzero(mined.supersets_of(as_patterns(sensitive))))),
    )
    positive, negative = (
        set(border(mined, sensitive)) for border in (positive_border, negative_border)
    )
    levels = [
        list(map(Itemset, combinations(data.labels, size + 1))) for size in range(len(data.labels))
    ]
    place = {
        z: ((n + 0.5) / len(level), len(z.items)) for level in levels for n, z in enumerate(level)
    }
    figure = Figure(figsize=(max(6.5, 0.85 * max(map(len, levels))), 1.3 + 0.85 * len(levels)))
    axes, joiner = figure.subplots(), "" if max(map(len, data.labels)) == 1 else "\n"
    for (itemset, (x, y)), count in zip(
        place.items(), data.counts(z.items for z in place), strict=True
    ):
        for subset in map(Itemset, combinations(itemset.items, y - 1) if y > 1 else ()):
            axes.plot(
                *zip((x, y), place[subset], strict=True),
                color="#555555" if itemset in frequent else "#dddddd",
                linewidth=0.7,
                zorder=1 + (itemset in frequent),
            )
        box = {
            "boxstyle": "round,pad=0.35",
            "facecolor": "black"
            if itemset in doomed
            else "#b9d7ea"
            if itemset in frequent
            else "white",
            "edgecolor": COLOURS[1]
            if itemset in negative
            else "black"
            if itemset in positive
            else "#999999",
            "linewidth": 2.2 if itemset in positive | negative else 0.6,
            "linestyle": ":" if itemset in negative else "-",
        }
        colour = "white" if itemset in doomed else "black"
        axes.text(
            x,
            y,
            f"{joiner.join(itemset.items)}\n{count}",
            ha="center",
            va="center",
            size=9,
            color=colour,
            bbox=box,
        )
    axes.set(xlim=(0, 1), ylim=(0.5, len(levels) + 0.5), title=title)
    axes.set_axis_off()
    revised = "revised " * bool(doomed)
    key = [
        Patch(facecolor="#b9d7ea", label="frequent"),
        Patch(
            facecolor="white", edgecolor="black", linewidth=2.2, label=f"{revised}positive border"
        ),
        Patch(
            facecolor="white",
            edgecolor=COLOURS[1],
            linewidth=2.2,
            linestyle=":",
            label=f"{revised}negative border",
        ),
        *[Patch(facecolor="black", label="sensitive, or a superset")] * bool(doomed),
    ]
    figure.legend(handles=key, loc="outside lower center", ncols=2 if doomed else 3)
    return figure
