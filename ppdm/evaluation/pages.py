"""Releases and audits as HTML. Every label passes through the templates' escaping."""

import base64
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np
from jinja2 import Environment, PackageLoader

from ppdm.drawing import image
from ppdm.errors import BudgetExceeded
from ppdm.evaluation import wording
from ppdm.evaluation.figures import draw_counts, draw_plane
from ppdm.exposure import Standing
from ppdm.hiding.problem import Problem
from ppdm.hiding.steps import lowest
from ppdm.mining.changes import Changes
from ppdm.transactions import Transactions

if TYPE_CHECKING:
    from ppdm.evaluation.audit import Audit

MOST_ROWS, MOST_PATTERNS, MOST_PLOTTED = 15, 12, 40
_TEMPLATES = Environment(loader=PackageLoader("ppdm.evaluation"), autoescape=True, trim_blocks=True)


def _fates(
    problem: Problem, released: Transactions, most: int
) -> dict[str, tuple[int, list[Any]] | None]:
    """How many lost and ghost patterns there are, and the most frequent; None if unknown."""
    fates: dict[str, Any] = dict.fromkeys(("Lost", "Created"))
    with suppress(BudgetExceeded):
        judged = Changes(problem.data, released, problem.patterns, problem.stated).judged
        for name, marked in (
            ("Lost", [(c.before, c.lost) for c in judged]),
            ("Created", [(c.after, c.ghost) for c in judged]),
        ):
            places = [
                (mined, lowest(np.flatnonzero(marks), -mined.counts[marks], most))
                for mined, marks in marked
            ]
            fates[name] = (
                sum(marks.sum() for _, marks in marked),
                [p for mined, some in places for p in mined.at(some)],
            )
    return fates


def release_html(heading: str, problem: Problem, released: Transactions) -> str:
    original = problem.data
    edited = original.cells.differences(released.cells) > 0
    edited[: len(released)] |= released.unknown.lengths > 0 if released.unknown else False
    shown = (
        range(len(released)) if len(released) <= MOST_ROWS else np.flatnonzero(edited)[:MOST_ROWS]
    )
    rows = []
    for row in shown:
        before, after = original.marked(row) if row < len(original) else [], released.marked(row)
        rows.append(
            (row, [(x, x not in after) for x in before], [(x, x not in before) for x in after])
        )
    exposed = Standing.of(released, problem.patterns).minable(problem.stated)
    hidden = [pattern for pattern in problem.patterns if pattern not in exposed]
    fates = {"Hidden": (len(hidden), hidden[:MOST_PATTERNS])} | _fates(
        problem, released, MOST_PATTERNS
    )
    if exposed:
        fates["Still exposed"] = len(exposed), list(exposed[:MOST_PATTERNS])
    template = _TEMPLATES.get_template("release.html")
    return template.render(
        heading=heading,
        rows=rows,
        n_edited=edited.sum(),
        n_rows=len(released),
        fates=fates,
        notes=problem.notes,
    )


def audit_html(audit: "Audit", *, whole_page: bool) -> str:
    table, thresholds, figures = audit.patterns, audit.thresholds, {}
    if audit.after.is_rule.any():
        figures["The sensitive rules before and after"] = draw_plane(
            [audit.before, audit.after], thresholds
        )
    if len(table):
        figures["Counts before, after and as predicted"] = draw_counts(
            table[:MOST_PLOTTED], thresholds.min_count(len(audit.released))
        )
    return _TEMPLATES.get_template("audit.html").render(
        whole_page=whole_page,
        exposed=bool(audit.exposed),
        verdict=wording.verdict(len(audit.exposed), len(table), thresholds),
        side_effects=wording.side_effects(audit.metrics),
        table=wording.readable(table),
        legend=wording.LEGEND,
        findings=wording.findings(table),
        fates=_fates(audit.problem, audit.released, MOST_PATTERNS),
        figures={
            name: base64.b64encode(image(figure, "png")).decode()
            for name, figure in figures.items()
        },
    )
