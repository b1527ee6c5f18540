"""This project's method for data owners, which docs/least-trace.md explains."""

from dataclasses import replace

from ppdm.core.norms import Norms
from ppdm.core.thresholds import whole_number
from ppdm.hiding.disguise.attempts import Attempts
from ppdm.hiding.draft import Draft
from ppdm.hiding.problem import Problem
from ppdm.hiding.registry import algorithm
from ppdm.hiding.search.minimizing import Settings

# A long search saves little here, and its clever choice of rows is a trace of its own.
_SHARE_OF_EFFORT = 0.15


@algorithm(
    paper="ppdm", hides="both", edits=("remove", "add", "delete"), guarantee=True, family="search"
)
def least_trace(
    draft: Draft,
    problem: Problem,
    *,
    crowd: int = 10,
    scatter: bool = True,
    allow_additions: bool = False,
    effort: float = 1.0,
    max_edits: int | None = None,
    damage_weight: float = 0.05,
    soft_constraints: bool = False,
) -> None:
    """Hide each secret among `crowd` innocent patterns that look as suspicious.

    It hides everything, as `least_loss` does, whose other parameters it shares. A secret is faded
    or gets covers, whichever loses less. With `scatter`, it lands up to a tenth under its
    threshold. The crowd is an aim, not a guarantee: `audit` says how each secret fares.

    Edited rows are to look real, so a table that was coded as baskets is edited as a table, and a
    row that every edit would mark is deleted.
    """
    settings = Settings(allow_additions, effort, max_edits, damage_weight, soft_constraints)
    settings = replace(settings, effort=_SHARE_OF_EFFORT * effort)
    norms = Norms.of(problem.data)
    if norms.table is not problem.data:
        problem.notes.append(
            f"The rows have one item from each of {len(norms.table.form.columns):,} groups, as "
            "in a table. So a removed item gives way to another of its group, which is false."
        )
    problem = replace(problem, data=norms.table, norms=norms)
    draft.unload()  # each attempt has a draft of its own
    secrets = [pattern for pattern in problem.patterns if pattern in problem.minable]
    draft.replay(
        Attempts(problem, secrets, settings, whole_number(crowd, "crowd", 0), scatter).best()
    )
