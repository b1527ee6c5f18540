"""This project's own method, which docs/least-loss.md explains."""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import compress

import numpy as np
from tqdm.auto import tqdm

from ppdm.errors import BudgetExceeded, Conflict, PpdmError
from ppdm.hiding import steps
from ppdm.hiding.catalogue import algorithm
from ppdm.hiding.draft import Draft
from ppdm.hiding.problem import Problem
from ppdm.hiding.search import model, options
from ppdm.hiding.search.annealing import Walk
from ppdm.hiding.search.race import Race, Schedule, stop_on_interrupt
from ppdm.hiding.search.walker import Goal, Score, Walker
from ppdm.hiding.search.watch import limits_of, watch
from ppdm.hiding.substitution import fill_emptied_cells
from ppdm.mining.changes import Changes
from ppdm.patterns import listed
from ppdm.quality.rows import Rows
from ppdm.thresholds import Thresholds, whole_number
from ppdm.transactions import ADD

_NO_CAP, _VIOLATION_PRICE = 2**60, 1e3
_MOST_EDITS_WITH_ADDITIONS = 3  # times those of removal alone
_EXPLORING, _MENDING = Schedule(0.3, 0.05, 1e-3), Schedule(0.03, 0.05, 1e-3)
# Additions offer so many harmless moves that a warm search would drown in them.
_DILUTING = Schedule(0.15, 0.005, 5e-4)
_ADDING = [_DILUTING._replace(width=width) for width in (0.3, 0.1, 0.02)]
_SHARES = {"explore": 0.85, "mend": 0.15, "dilute": 0.42, "add": 0.16}  # of the effort


@algorithm(paper="ppdm", hides="both", edits=("remove", "add"), guarantee=True)
def least_loss(
    draft: Draft,
    problem: Problem,
    *,
    scatter: bool = True,
    allow_additions: bool = False,
    effort: float = 1.0,
    max_edits: int | None = None,
    damage_weight: float = 0.05,
    soft_constraints: bool = False,
) -> None:
    """Search for the fewest lost and ghost patterns, and then for the fewest edits.

    It hides everything, whether or not a reader counts empty rows. With `scatter`, each pattern
    lands at a random depth, up to the square root of the minimum count, under its threshold.
    `allow_additions` lets it add items too. `effort` scales the work.

    It keeps the problem's `keep` patterns, the ASSET's constraints (unless `soft_constraints`) and
    `max_edits`, or raises `Conflict`. A unit of ASSET damage counts as `damage_weight` side
    effects. An interrupt ends the search and keeps the best release so far.
    """
    if not (0 <= effort <= 1000 and 0 <= damage_weight < math.inf):
        raise PpdmError("effort must be from 0 to 1000, and damage_weight from 0 up.")
    cap = _NO_CAP if max_edits is None else whole_number(max_edits, "max_edits", 0)
    prices = damage_weight, 0 if soft_constraints else _VIOLATION_PRICE
    total = effort * (1 + allow_additions * (_SHARES["dilute"] + len(_ADDING) * _SHARES["add"]))
    bar_format = "least_loss {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
    with (
        stop_on_interrupt() as stop,
        tqdm(total=total + 1e-9, bar_format=bar_format, delay=1, leave=False, disable=None) as bar,
    ):
        search = _Search(problem, _goal(draft, problem, scatter, cap), prices, stop, bar.update)
        if search.needs.any():
            search.explore(effort)
            search.mend(_MENDING, _SHARES["mend"] * effort, additions=False)
            if allow_additions:
                search.mend_with_additions(effort)
            if problem.quality and not soft_constraints:
                search.untangle_constraints(effort / 10)
        if stop[0]:
            problem.facts["interrupted"] = True
            problem.notes.append(
                "The search was interrupted; this is the best release that it had found."
            )
    if not search.is_complete:
        problem.notes.append(
            "The patterns were too many to track, so least_loss tracked the fragile ones."
        )
    search.options.take(search.taken).apply(draft)
    steps.finish_hiding(draft, problem, without_empty_rows=True)
    _check_demands(draft, problem, cap, scatter, soft_constraints)


def _goal(draft: Draft, problem: Problem, scatter: bool, cap: int) -> Goal:
    """The thresholds for a reader who drops empty rows, even those that hiding must empty."""
    data, banned = problem.data, np.zeros(len(problem.data.labels), bool)
    banned[data.codes(each.items[0] for each in problem.patterns if len(each.items) == 1)] = True
    n_rows = np.count_nonzero(data.cells.count_where(~banned)) if banned.any() else data.n_filled
    limits, strict = (
        limits_of(problem.thresholds, int(n_rows)),
        problem.thresholds.as_count(int(n_rows)),
    )
    depths = np.array([draft.is_minable(each, strict) for each in problem.patterns], np.int64)
    deepest = min(math.isqrt(limits[0]), limits[0] - 1)
    return Goal(
        limits,
        depths * (problem.secret_rng.integers(deepest + 1, size=len(depths)) if scatter else 0),
        cap,
    )


@dataclass
class _Search:
    problem: Problem
    goal: Goal
    prices: tuple[float, float]
    stop: np.ndarray
    advance: Callable[[float], object]

    def __post_init__(self) -> None:
        problem = self.problem
        self.start = Draft(problem.data, steps.covers(problem.patterns))
        strict = Thresholds(None, problem.thresholds.confidence, count=self.goal.limits[0])
        self.needs = self.goal.depths + [
            steps.removals_needed(self.start, each, strict) for each in problem.patterns
        ]
        self.scale = float(self.needs.sum() / max(np.count_nonzero(self.needs), 1))
        self.options, self.taken, self.is_complete = options.Options.none(), np.zeros(0, bool), True

    def explore(self, effort: float) -> None:
        self._offer(options.for_hiding(self.start, self.problem, self.goal.depths))
        self._run(Race.from_scratch, _EXPLORING, _SHARES["explore"] * effort)

    def mend(self, schedule: Schedule, effort: float, *, additions: bool) -> None:
        """Go on, with new options that are aimed at the patterns which are still harmed."""
        if not self.stop[0] and (additions or self.problem.rules or self.problem.keep):
            self._offer_mending(additions)
        if not self.stop[0]:
            self._run(Race.onward, schedule, effort)

    def mend_with_additions(self, effort: float) -> None:
        """Additions can raise patterns that are not watched, so each round is checked by mining."""
        most = _MOST_EDITS_WITH_ADDITIONS * int(np.count_nonzero(self.taken))
        self.goal = self.goal._replace(most_edits=min(most, self.goal.most_edits))
        tried = [self._verdict()]
        if self.problem.rules and self.score.harm and not self.stop[0]:
            self._offer_mending(additions=True)
            self.taken = np.zeros_like(self.taken)
            self._run(
                partial(Race.from_scratch, diluting=True), _DILUTING, _SHARES["dilute"] * effort
            )
            tried.append(self._verdict())
        for schedule in _ADDING:
            if self.score.harm and not self.stop[0]:
                self.mend(schedule, _SHARES["add"] * effort, additions=True)
                tried.append(self._verdict())
        _, self.options, self.taken = min(tried, key=lambda each: each[0])

    def untangle_constraints(self, effort: float) -> None:
        """Options are priced one by one, but two in a row may break a constraint together."""
        for _ in range(6):
            rows, broken = _violations(self._edited(), self.problem)
            guilty = np.flatnonzero(
                self.taken & np.isin(self.options.rows, rows[broken.any(axis=0)])
            )
            guilty = guilty[self.options.penalties[guilty] < _VIOLATION_PRICE]
            if not len(guilty) or self.stop[0]:
                return
            # The later of the two is barred wherever both are offered, or the search would only move.
            rows, items = (
                self.options.rows,
                self.options.removed + (self.options.added.astype(np.int64) << 32),
            )
            second = np.flatnonzero(np.diff(rows[guilty]) == 0) + 1
            for earlier, later in np.unique(
                np.c_[items[guilty[second - 1]], items[guilty[second]]], axis=0
            ):
                barred = (items == later) & np.isin(rows, rows[items == earlier])
                self.options.penalties[barred] += _VIOLATION_PRICE
                self.taken[barred] = False
            self._run(Race.onward, _MENDING, effort)

    def _edited(self) -> Draft:
        draft = Draft(self.problem.data, steps.covers(self.problem.patterns))
        self.options.take(self.taken).apply(draft)
        return draft

    def _verdict(self) -> tuple[Score, options.Options, np.ndarray]:
        """The last score, with the watched side effects replaced by the real ones."""
        problem, score = self.problem, self.score
        with suppress(BudgetExceeded):
            real = Changes(
                problem.data, self._edited().snapshot(), problem.patterns, problem.stated
            ).side_effects
            watched = np.count_nonzero(self.watch.is_harmed(self.counts))
            score = score._replace(harm=score.harm - watched + real)
        return score, self.options, self.taken

    def _offer_mending(self, additions: bool) -> None:
        self._offer(
            options.for_mending(
                self._edited(), self.problem, self.watch, self.counts, additions=additions
            )
        )

    def _offer(self, proposals: Iterable[options.Proposal]) -> None:
        new = options.priced(self.start, self.problem, proposals, *self.prices)
        self.options, places = options.merged([self.options, new])
        self.taken = np.r_[self.taken, np.zeros(len(new.rows), bool)][places]

    def _run(
        self, stage: Callable[[Race, Schedule], Walk], schedule: Schedule, effort: float
    ) -> None:
        problem, data, rng = self.problem, self.problem.data, self.problem.secret_rng
        adding, widest = self.options.take(self.options.added >= 0), None
        if len(adding.rows):
            widest = data.edited(
                adding.rows.astype(np.int64), adding.added, np.full(len(adding.rows), ADD)
            )
        built = model.build(
            data, self.options, watch(problem, widest), reach=4 * int(self.needs.sum()) + 10
        )
        walker = Walker(
            built,
            self.goal,
            schedule.edit_price / max(self.scale / 100, 1),
            self.taken,
            self.start.lengths,
        )
        walk = stage(Race(walker, self.scale, effort, rng, self.stop, self.advance), schedule)
        self.watch, self.counts, self.score = built.watch, walk.counts, walker.score(walk)
        self.taken = walker.taken(walk, rng)
        self.is_complete &= built.watch.is_complete


def _violations(draft: Draft, problem: Problem) -> tuple[np.ndarray, np.ndarray]:
    """The edited rows and, for each check, which of them now break it."""
    assert problem.quality
    rows = np.unique(draft.edits["row"])
    before, after = Rows.of(problem.data, rows), Rows(draft.take(rows), rows)
    return rows, problem.quality.broken(before, after, problem.quality.checks)


def _check_demands(
    draft: Draft, problem: Problem, cap: int, scatter: bool, soft_constraints: bool
) -> None:
    fill_emptied_cells(draft, problem)
    unmet, demands = (
        [],
        [
            f"hiding {listed(problem.patterns, 3)} at {problem.thresholds}"
            + " with scatter" * scatter
        ],
    )
    if cap < _NO_CAP:
        edits, table = draft.edits, problem.data.table
        items = edits["item"].cat.codes.to_numpy()
        n_edits = len(edits) - (
            np.count_nonzero((edits["action"] == "add") & (table.column_of[items] >= 0))
            if table
            else 0
        )
        (unmet if n_edits > cap else demands).append(f"max_edits={cap} (it took {n_edits:,})")
    if problem.keep:
        lost = [
            pattern for pattern in problem.keep if not draft.is_minable(pattern, problem.stated)
        ]
        (unmet if lost else demands).append(f"keeping {listed(lost or problem.keep, 3)}")
    if problem.quality and problem.quality.checks and not soft_constraints:
        broken = _violations(draft, problem)[1].any(axis=1)
        names = listed(f"{c.schema}.{c.name}" for c in compress(problem.quality.checks, broken))
        (unmet if names else demands).append(
            f"the constraints {names} (soft_constraints=true makes them costs)"
            if names
            else "the ASSET's constraints"
        )
    if unmet:
        raise Conflict(
            f"No release was found that meets every demand: {' and '.join(unmet)} conflicts with "
            f"{' and '.join(demands)}. Relax one, or try more effort."
        )
