"""This project's method for researchers, which docs/least-loss.md explains."""

import numpy as np

from ppdm.hiding.draft import Draft
from ppdm.hiding.problem import Problem
from ppdm.hiding.registry import algorithm
from ppdm.hiding.search.minimizing import Settings, check_demands, minimize
from ppdm.mining.changes import fewest_side_effects


@algorithm(paper="ppdm", hides="both", edits=("remove", "add"), guarantee=True, family="search")
def least_loss(
    draft: Draft,
    problem: Problem,
    *,
    scatter: bool = False,
    allow_additions: bool = False,
    effort: float = 1.0,
    max_edits: int | None = None,
    damage_weight: float = 0.05,
    soft_constraints: bool = False,
) -> None:
    """Search for the fewest lost and ghost patterns, and then for the fewest edits.

    It hides everything, whether or not a reader counts empty rows and titles. With `scatter`, each
    pattern lands at a random depth, up to the square root of the minimum count, under it.
    `allow_additions` lets it add items too. `effort` scales the work. Without additions, the
    fact `bound` is a number of side effects that no release of removals can go under.

    It keeps the problem's `keep` patterns, the ASSET's constraints (unless `soft_constraints`) and
    `max_edits`, or raises `Conflict`. A unit of ASSET damage counts as `damage_weight` side
    effects. An interrupt ends the search and keeps the best release so far.
    """
    settings = Settings(allow_additions, effort, max_edits, damage_weight, soft_constraints)
    depths = np.zeros(len(problem.patterns), np.int64)
    if scatter:
        min_counts = problem.thresholds.cutoffs(
            problem.patterns, problem.data.fewest_rows
        ).min_count
        deepest = np.minimum(np.sqrt(min_counts).astype(int), min_counts - 1)
        depths = problem.secret_rng.integers(deepest + 1, size=len(depths))
    bound = fewest_side_effects(problem)
    if bound is not None and not allow_additions:
        problem.facts["bound"] = bound
    minimize(draft, problem, settings, depths, bound or 0)
    check_demands(draft, problem, settings, scatter=scatter)
