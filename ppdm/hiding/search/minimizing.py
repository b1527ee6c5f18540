"""The search from start to finish, as `least_loss` and `least_trace` both run it."""

import math
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from ppdm.core.patterns import listed
from ppdm.core.thresholds import whole_number
from ppdm.errors import Conflict, PpdmError
from ppdm.hiding import steps
from ppdm.hiding.draft import Draft
from ppdm.hiding.problem import Problem
from ppdm.hiding.search.race import stop_on_interrupt
from ppdm.hiding.search.sampling import imitate, sample_of
from ppdm.hiding.search.stages import (
    N_STAGES_OF_ADDING,
    N_STAGES_OF_REMOVAL,
    VIOLATION_PRICE,
    Search,
    violations,
)
from ppdm.hiding.search.walker import Goal
from ppdm.hiding.substitution import fill_emptied_cells
from ppdm.progress import progress_bar

_NO_CAP = 2**60


@dataclass(frozen=True)
class Settings:
    """The parameters that `least_loss` explains."""

    allow_additions: bool
    effort: float
    max_edits: int | None
    damage_weight: float
    soft_constraints: bool

    def __post_init__(self) -> None:
        if not (0 <= self.effort <= 1000 and 0 <= self.damage_weight < math.inf):
            raise PpdmError("effort must be from 0 to 1000, and damage_weight from 0 up.")
        if self.max_edits is not None:
            whole_number(self.max_edits, "max_edits", 0)


def minimize(
    draft: Draft, problem: Problem, settings: Settings, depths: np.ndarray, bound: int = 0
) -> None:
    """Hide each minable pattern, `depths` rows further than it must go, with few side effects.

    The search ends early if it gets them down to `bound`.
    """
    draft.load(steps.covers(problem.patterns))
    goal = _goal(draft, problem, depths, settings)
    if sample := sample_of(problem):
        solved = Draft(sample.data)
        minimize(
            solved, sample, replace(settings, allow_additions=False, max_edits=None), 0 * depths
        )
        imitate(draft, problem, solved, goal)
        problem.notes.append(
            f"The patterns are in too many rows to search, so {len(solved):,} rows were searched, "
            "and edits like those were made throughout."
        )
    else:
        _search(draft, problem, goal, settings, bound)
    finish(draft, problem)


def finish(draft: Draft, problem: Problem) -> None:
    """Hide whatever is still minable, for any reader."""
    draft.load(steps.covers(problem.patterns))
    for _ in steps.until_settled(draft):
        steps.finish_hiding(draft, problem, for_any_reader=True)
        fill_emptied_cells(draft, problem, may_revive=True)


def _search(draft: Draft, problem: Problem, goal: Goal, settings: Settings, bound: int) -> None:
    additions = settings.allow_additions
    prices = settings.damage_weight, 0 if settings.soft_constraints else VIOLATION_PRICE
    n_stages = N_STAGES_OF_REMOVAL + additions * N_STAGES_OF_ADDING
    look = "Searching {percentage:3.0f}%|{bar}| {elapsed}"
    progress = progress_bar(total=n_stages, bar_format=look, delay=1, disable=None)
    with stop_on_interrupt() as stop, progress:
        search = Search(problem, goal, prices, stop, progress.update, settings.effort, bound)
        if search.needs.any():
            search.explore()
            search.mend()
            if additions:
                search.mend_with_additions()
            if problem.quality and prices[1]:
                search.untangle_constraints()
    if stop[0]:
        problem.facts["interrupted"] = True
        problem.notes.append("The search was interrupted; this is the best release that it found.")
    if not search.is_complete:
        problem.notes.append("The patterns were too many, so the search tracked the fragile ones.")
    search.options.take(search.taken).apply(draft)


def _goal(draft: Draft, problem: Problem, depths: np.ndarray, settings: Settings) -> Goal:
    """The thresholds for a reader who drops empty rows, even those that hiding must empty."""
    data, banned = problem.data, np.zeros(len(problem.data.labels), bool)
    banned[data.codes(each.items[0] for each in problem.patterns if len(each.items) == 1)] = True
    n_rows = data.fewest_rows
    if banned.any():
        n_rows = int(np.count_nonzero(data.cells.count_where(~banned))) - data.n_doubtful
    strict = problem.thresholds.as_count(n_rows)
    cutoffs = strict.cutoffs(problem.patterns, 0)
    if depths.any():
        depths = depths * [draft.is_minable(each, strict) for each in problem.patterns]
        depths = np.minimum(depths, cutoffs.min_count - 1)
    cap = _NO_CAP if settings.max_edits is None else settings.max_edits
    # The search takes a substitution as one step, though it is two edits.
    return Goal(strict, cutoffs, depths, cap // 2 if data.form.removal_substitutes else cap)


def check_demands(draft: Draft, problem: Problem, settings: Settings, *, scatter: bool) -> None:
    """Raise `Conflict` if the edits break `max_edits`, `keep` or the ASSET's constraints."""
    hiding = f"hiding {listed(problem.patterns, 3)} at {problem.thresholds}"
    met, unmet = [f"{hiding} with scatter" if scatter else hiding], list[str]()
    if (cap := settings.max_edits) is not None:
        n_edits = draft.n_edits
        (unmet if n_edits > cap else met).append(f"max_edits={cap} (it took {n_edits:,})")
    if problem.keep:
        lost = [each for each in problem.keep if not draft.is_minable(each, problem.stated)]
        (unmet if lost else met).append(f"keeping {listed(lost or problem.keep, 3)}")
    if problem.quality and problem.quality.checks and not settings.soft_constraints:
        n_violations = violations(draft, problem)[1].sum(axis=1).tolist()
        broken = compress(problem.quality.checks, n_violations)
        if names := listed(f"{check.schema}.{check.name}" for check in broken):
            unmet.append(f"the constraints {names} (soft_constraints=true makes them costs)")
        else:
            met.append("the ASSET's constraints")
    if unmet:
        raise Conflict(
            f"No release was found that meets every demand: {' and '.join(unmet)} conflicts with "
            f"{' and '.join(met)}. Relax one, or try more effort."
        )
