"""Figures from results, one call each. `method` is a trial's label or else its algorithm."""

from collections.abc import Mapping, Sequence
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter
from matplotlib.transforms import Bbox

from ppdm.drawing import COLOURS, MARKERS, Figure, image, styled
from ppdm.errors import PpdmError
from ppdm.evaluation.figures import draw_lattice as lattice
from ppdm.paths import atomic
from ppdm.quality.diagrams import draw_asset as asset
from ppdm.workbench.summaries import finished, require

__all__ = ["asset", "bars", "curve", "heatmap", "lattice", "save", "tradeoff"]
_HATCHES = ("", "//", "..", "xx", "\\\\", "--")


def save(figure: Figure, folder: str | Path, name: str) -> Figure:
    """Write `name.png` and `name.pdf`."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    images = {kind: image(figure, kind) for kind in ("png", "pdf")}
    for kind, content in images.items():
        with atomic(Path(folder, f"{name}.{kind}")) as scratch:
            scratch.write_bytes(content)
    vars(figure)["saved_png"] = images["png"]  # a notebook is about to show it
    return figure


def _words(column: str) -> str:
    named = {
        "sensitive.draw": "sensitive patterns",
        "dataset.rows": "rows",
        "side_effects": "lost + ghost patterns",
    }
    return named.get(column, column.rpartition(".")[2].replace("_", " "))


def _rows(results: pd.DataFrame, *columns: str | None) -> pd.DataFrame:
    rows = finished(results) if "status" in results else results
    require(rows, *columns)
    if rows.empty:
        raise PpdmError("There is no finished trial to plot.")
    return rows


def _panels(
    rows: pd.DataFrame, metrics: str | Sequence[str], panel: str | None, title: str
) -> tuple[Figure, list[tuple[Axes, pd.DataFrame, str, Any]]]:
    """Values of `panel` go across and metrics down; without `panel`, metrics go across."""
    metrics = [metrics] if isinstance(metrics, str) else list(metrics)
    require(rows, *metrics)
    parts = list(rows.groupby(panel, sort=False)) if panel else [(None, rows)]
    shape = (len(metrics), len(parts)) if panel else (1, len(metrics))
    figure = Figure(figsize=(1.9 + 3.3 * shape[1], 0.9 + 2.6 * shape[0]))
    figure.suptitle(title, size=12)
    grid = iter(figure.subplots(*shape, squeeze=False, sharey="row" if panel else False).flat)
    cells = [(next(grid), part, metric, value) for metric in metrics for value, part in parts]
    for axes, _, _, value in cells[: len(parts)] if panel else ():
        axes.set_title(str(value) if panel == "part" else f"{_words(str(panel))}: {value}")
    return figure, cells


def _one_legend(figure: Figure, by: str) -> None:
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries |= zip(labels, handles, strict=True)
        if legend := axes.get_legend():
            legend.remove()
    if len(entries) > 1:
        title = None if by == "method" else _words(by)
        figure.legend(
            entries.values(), entries, loc="outside right center", title=title, handlelength=3
        )


def _looks(levels: list[str]) -> dict[str, Any]:
    return {"hue_order": levels, "palette": list(islice(cycle(COLOURS), len(levels)))}


@styled
def curve(
    results: pd.DataFrame,
    x: str | Mapping[str, str],
    y: str | Sequence[str],
    by: str = "method",
    *,
    panel: str | None = None,
    title: str = "",
    log: bool = False,
) -> Figure:
    """Means of a metric against a parameter, in 95% bootstrap bands. `x` may differ by panel."""
    rows = _rows(results, by, panel, *([x] if isinstance(x, str) else x.values()))
    rows = rows.assign(_by=rows[by].astype(str))
    figure, cells = _panels(rows, y, panel, title)
    levels = list(rows["_by"].unique())
    for axes, part, metric, value in cells:
        along = x if isinstance(x, str) else x[value]
        sns.lineplot(
            part,
            x=along,
            y=metric,
            hue="_by",
            style="_by",
            style_order=levels,
            **_looks(levels),
            markers=list(islice(cycle(MARKERS), len(levels))),
            n_boot=300,
            seed=0,
            err_kws={"alpha": 0.15, "linewidth": 0},
            ax=axes,
        )
        axes.set(xlabel=_words(along), ylabel=_words(metric), yscale="log" if log else "linear")
        if part[along].nunique() <= 6:
            axes.set_xticks(sorted(part[along].unique()))
    for axes, _, metric, _ in cells if not log else ():
        if rows[metric].min() >= 0:
            top = axes.get_ylim()[1] if rows[metric].max() else 1
            axes.set_ylim(-0.03 * top, top)
    _one_legend(figure, by)
    return figure


@styled
def bars(
    results: pd.DataFrame,
    y: str | Sequence[str],
    x: str = "method",
    by: str | None = None,
    *,
    panel: str | None = None,
    title: str = "",
) -> Figure:
    """Medians, with whiskers over the middle 90% of the trials."""
    rows = _rows(results, x, by, panel)
    rows = rows.assign(_by=rows[by].astype(str) if by else "")
    figure, cells = _panels(rows, y, panel, title)
    levels = list(rows["_by"].unique())
    figure.set_figheight(max(figure.get_figheight(), 1 + 0.22 * rows[x].nunique() * len(levels)))
    for axes, part, metric, _ in cells:
        sns.barplot(
            part,
            y=x,
            x=metric,
            hue="_by",
            **_looks(levels),
            orient="h",
            estimator="median",
            errorbar=("pi", 90),
            alpha=0.55,
            edgecolor="black",
            linewidth=0.6,
            err_kws={"linewidth": 1.2},
            legend=False,
            ax=axes,
        )
        for container, level, hatch in zip(axes.containers, levels, cycle(_HATCHES), strict=False):
            container.set_label(level)
            for bar in container:
                bar.set_hatch(hatch)
        axes.set(xlabel=_words(metric), ylabel="", xlim=(0, None if rows[metric].max() else 1))
        axes.tick_params(labelleft=axes.get_subplotspec().is_first_col())  # type: ignore[union-attr]
    _one_legend(figure, by or "")
    return figure


@styled
def heatmap(results: pd.DataFrame, x: str, y: str, metric: str, *, title: str = "") -> Figure:
    """The mean of a metric over two parameters."""
    means = _rows(results, x, y, metric).pivot_table(metric, y, x).astype(float)
    figure = Figure(figsize=(3.2 + 0.7 * means.shape[1], 1.6 + 0.4 * means.shape[0]))
    texts = means.map(lambda mean: f"{mean:.0f}" if abs(mean) >= 100 else f"{mean:.3g}")
    axes = sns.heatmap(
        means,
        annot=texts,
        fmt="",
        cmap="Blues",
        cbar_kws={"label": _words(metric)},
        ax=figure.subplots(),
    )
    axes.set(xlabel=_words(x), ylabel=_words(y), title=title)
    axes.tick_params(axis="y", rotation=0)
    axes.grid(False)
    return figure


@styled
def tradeoff(
    results: pd.DataFrame,
    x: str = "cells_edited",
    y: str = "side_effects",
    by: str = "method",
    *,
    panel: str | None = None,
    title: str = "",
    log: bool = False,
) -> Figure:
    """A named point for each method's means, hollow if it ever left a pattern exposed."""
    figure, cells = _panels(_rows(results, x, by, panel), y, panel, title)
    figure.set_size_inches(1 + 5.2 * len(cells), 5.4)
    named = []
    for axes, part, _, _ in cells:
        means = part.groupby(by)[[x, y, "hiding_failure"]].mean()
        for fails, points in means.groupby(means["hiding_failure"] > 0):
            label, face = (
                ("left a pattern exposed", "white") if fails else ("hid everything", COLOURS[0])
            )
            axes.scatter(
                points[x], points[y], facecolor=face, edgecolor=COLOURS[0], label=label, zorder=3
            )
        axes.set(
            xlabel=_words(x),
            ylabel=_words(y),
            xscale="log" if log else "linear",
            yscale="log" if log else "linear",
        )
        for axis in (axes.xaxis, axes.yaxis) if log else ():
            axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
            axis.set_minor_formatter(NullFormatter())
        axes.margins(0.15)
        named.append((axes, means[[x, y]]))
    cells[0][0].legend(loc="lower right", frameon=True)
    figure.draw_without_rendering()
    for axes, points in named:
        _name_points(axes, points)
    return figure


def _name_points(axes: Axes, points: pd.DataFrame) -> None:
    """Each name goes to the nearest spot that is free of points and of earlier names."""
    pixels = axes.transData.transform(points.to_numpy(float))
    taken = [Bbox.from_bounds(x - 4, y - 4, 8, 8) for x, y in pixels]
    spots = [
        (r * np.cos(a), r * np.sin(a))
        for r in range(7, 120, 8)
        for a in np.radians([0, 180, 35, -35, 145, -145, 65, -65, 115, -115])
    ]
    for name, point in zip(points.index, points.to_numpy(float), strict=True):
        text = axes.annotate(
            str(name), point, (0, 0), textcoords="offset points", size=8, va="center"
        )
        text.set_in_layout(False)
        for spot in spots:
            text.set(position=spot, horizontalalignment="left" if spot[0] > 0 else "right")
            box = text.get_window_extent()
            if (
                not box.count_overlaps(taken)
                and axes.bbox.contains(*box.min)
                and axes.bbox.contains(*box.max)
            ):
                break
        taken.append(box)
        if np.hypot(*spot) > 10:
            axes.annotate(
                "",
                point,
                spot,
                textcoords="offset points",
                arrowprops={"arrowstyle": "-", "color": "#aaaaaa", "linewidth": 0.6, "shrinkA": 0},
            )
