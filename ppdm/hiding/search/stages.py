"""The stages of the search. Each offers options, builds a model of them, and races on it."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

import numpy as np

from ppdm.core.transactions import ADD
from ppdm.errors import BudgetExceeded
from ppdm.hiding import steps
from ppdm.hiding.draft import Draft
from ppdm.hiding.problem import Problem
from ppdm.hiding.search import model, options, proposals
from ppdm.hiding.search.race import Race, Schedule
from ppdm.hiding.search.walker import Goal, Score, Walker
from ppdm.hiding.search.walks import Walk
from ppdm.hiding.search.watch import Watch, watch
from ppdm.mining.changes import Changes
from ppdm.quality.rows import Rows

VIOLATION_PRICE = 1e3
_FEW_CELLS, _FEW_ITEMS = 1000, 10
_MOST_EDITS_WITH_ADDITIONS = 3  # times those of removal alone
_REMOVING = Schedule(0.03, 0.02, 1e-3)
# Additions offer so many harmless moves that a warm search would drown in them.
_DILUTING = Schedule(0.1, 0.005, 5e-4)
_ADDING = [_DILUTING._replace(width=width) for width in (0.3, 0.1, 0.02)]
_SHARE_OF_MENDING = 0.4  # of the usual effort of a stage
N_STAGES_OF_REMOVAL, N_STAGES_OF_ADDING = 2, 1 + len(_ADDING)


@dataclass
class Search:
    problem: Problem
    goal: Goal
    prices: tuple[float, float]
    stop: np.ndarray
    advance: Callable[[], object]  # called after each stage
    effort: float
    bound: int  # on the side effects of any release that only removes items

    def __post_init__(self) -> None:
        problem = self.problem
        self.score: Score  # these three are of the last run
        self.watch: Watch
        self.counts: np.ndarray
        self.start = Draft(problem.data, steps.covers(problem.patterns))
        strict = self.goal.thresholds
        self.needs = self.goal.depths + [
            steps.removals_needed(self.start, each, strict) for each in problem.patterns
        ]
        self.scale = float(self.needs.sum() / max(np.count_nonzero(self.needs), 1))
        self.options, self.taken, self.is_complete = options.Options.none(), np.zeros(0, bool), True

    def explore(self) -> None:
        self._offer(proposals.for_hiding(self.start, self.problem, self.goal.depths))
        if self._is_tiny:
            self._offer(proposals.every_removal(self.start, self.problem))
        self._run(Race.from_scratch, _REMOVING)

    @property
    def _helps_rules(self) -> bool:
        """In a table a removal states another value, so rows without a secret are left alone."""
        return bool(self.problem.rules) and not self.problem.data.form.removal_substitutes

    @property
    def _is_tiny(self) -> bool:
        """Whether every removal can be offered, and every rule be watched."""
        data = self.problem.data
        is_small = len(data.cells.codes) <= _FEW_CELLS and len(data.labels) <= _FEW_ITEMS
        return is_small and self._helps_rules

    def mend(self, schedule: Schedule = _REMOVING, *, additions: bool = False) -> None:
        """Go on, with new options that are aimed at the patterns which are still harmed."""
        can_gain = not self.score.is_valid or self.score.harm > self._least_harm(additions)
        if can_gain and not self.stop[0] and (additions or self._helps_rules or self.problem.keep):
            self._offer_mending(additions=additions)
            self._run(Race.onward, schedule, 1 if additions else _SHARE_OF_MENDING)

    def _least_harm(self, additions: bool) -> int:
        return self.bound if self.is_complete and not additions else 0

    def mend_with_additions(self) -> None:
        """Additions can raise patterns that are not watched, so each round is checked by mining."""
        most = _MOST_EDITS_WITH_ADDITIONS * int(np.count_nonzero(self.taken))
        self.goal = self.goal._replace(most_edits=min(most, self.goal.most_edits))
        tried = [self._verdict()]
        if self.problem.rules and self.score.harm and not self.stop[0]:
            self._offer_mending(additions=True)
            self.taken = np.zeros_like(self.taken)
            stage = partial(Race.from_scratch, diluting=True)
            self._run(stage, _DILUTING)
            tried.append(self._verdict())
        for schedule in _ADDING:
            if self.score.harm and not self.stop[0]:
                self.mend(schedule, additions=True)
                tried.append(self._verdict())
        _, self.options, self.taken = min(tried, key=lambda each: each[0])

    def untangle_constraints(self) -> None:
        """Options are priced one by one, but two in a row may break a constraint together."""
        for _ in range(6):
            rows, broken = violations(self._edited(), self.problem)
            in_broken_row = np.isin(self.options.rows, rows[broken.any(axis=0)])
            guilty = self.taken & in_broken_row & (self.options.penalties < VIOLATION_PRICE)
            if not guilty.any() or self.stop[0]:
                return
            self._bar_pairs(np.flatnonzero(guilty))
            self._run(Race.onward, _REMOVING, _SHARE_OF_MENDING)

    def _bar_pairs(self, guilty: np.ndarray) -> None:
        """The later of a pair goes wherever both are offered, or the search would only move on."""
        rows = self.options.rows
        kinds = self.options.removed + (self.options.added.astype(np.int64) << 32)
        second = np.flatnonzero(np.diff(rows[guilty]) == 0) + 1
        pairs = np.c_[kinds[guilty[second - 1]], kinds[guilty[second]]]
        for earlier, later in np.unique(pairs, axis=0):
            barred = (kinds == later) & np.isin(rows, rows[kinds == earlier])
            self.options.penalties[barred] += VIOLATION_PRICE
            self.taken[barred] = False

    def _edited(self) -> Draft:
        draft = Draft(self.problem.data, steps.covers(self.problem.patterns))
        self.options.take(self.taken).apply(draft)
        return draft

    def _verdict(self) -> tuple[Score, options.Options, np.ndarray]:
        """The last score, with the watched side effects replaced by the real ones."""
        problem, score = self.problem, self.score
        with suppress(BudgetExceeded):
            released = self._edited().snapshot()
            real = Changes(problem.data, released, problem.patterns, problem.stated).side_effects
            watched = np.count_nonzero(self.watch.is_harmed(self.counts))
            score = score._replace(harm=score.harm - watched + real)
        return score, self.options, self.taken

    def _offer_mending(self, *, additions: bool) -> None:
        now, problem = self._edited(), self.problem
        diluting = proposals.for_diluting(now, problem) if additions else ()
        mending = proposals.for_mending(now, problem, self.watch, self.counts, additions=additions)
        self._offer([*diluting, *mending])

    def _offer(self, proposed: Iterable[options.Proposal]) -> None:
        new = options.priced(self.start, self.problem, proposed, *self.prices)
        self.options, indices = options.merged([self.options, new])
        self.taken = np.r_[self.taken, np.zeros(len(new.rows), bool)][indices]

    def _run(self, stage: Callable[[Race], Walk], schedule: Schedule, share: float = 1) -> None:
        problem, data, rng = self.problem, self.problem.data, self.problem.secret_rng
        adding, widest = self.options.take(self.options.added >= 0), None
        if len(adding.rows):
            widest = data.edited(adding.rows, adding.added, np.full(len(adding.rows), ADD))
        reach = 4 * int(self.needs.sum()) + 10
        watched = watch(problem, widest, Fraction(0 if self._is_tiny else 1, 2))
        shortest = problem.shortest_row
        built = model.build(data, self.options, watched, reach, shortest, self.effort)
        price = schedule.edit_price / max(self.scale / 100, 1)
        walker = Walker(built, self.goal, price, self.taken, self.start.lengths - shortest)
        self.is_complete &= built.watch.is_complete
        effort, least_harm = share * self.effort, self._least_harm(widest is not None)
        walk = stage(Race(walker, schedule, self.scale, effort, least_harm, rng, self.stop))
        self.watch, self.counts, self.score = built.watch, walk.counts, walker.score(walk)
        self.taken = walker.taken(walk, rng)
        self.advance()


def violations(draft: Draft, problem: Problem) -> tuple[np.ndarray, np.ndarray]:
    """The edited rows and, for each check, which of them now break it."""
    assert problem.quality
    rows = draft.edited_rows
    before, after = Rows.of(problem.data, rows), Rows(draft.take(rows), rows)
    return rows, problem.quality.broken(before, after, problem.quality.checks)
