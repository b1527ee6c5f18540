"""For data too large to search: search a sample, and make edits like those in all of it."""

from dataclasses import replace

import numpy as np

from ppdm.core.exposure import Standing
from ppdm.core.patterns import Pattern
from ppdm.hiding import steps
from ppdm.hiding.draft import Draft
from ppdm.hiding.problem import Problem
from ppdm.hiding.search.walker import Goal

# A problem's load is the sum of its sensitive patterns' counts.
MOST_LOAD, _SAMPLE_LOAD, _PASSES = 1_500_000, 0.25, 4
FEW_ROWS, _MORE_IN_FEW_ROWS = 10_000, 10  # so few are mostly alike, and a sample of them misleads


def sample_of(problem: Problem) -> Problem | None:
    """None if the problem is light enough, or has demands that only a full search can meet."""
    data, load = problem.data, Standing.of(problem.data, problem.patterns).counts.sum()
    most = MOST_LOAD * (_MORE_IN_FEW_ROWS if len(data) <= FEW_ROWS else 1)
    if load <= most or problem.keep or problem.quality or data.form.removal_substitutes:
        return None
    n_rows = int(len(data) * _SAMPLE_LOAD * MOST_LOAD / load) + 1
    return replace(problem.on_sample(n_rows, problem.secret_rng), notes=[], facts={})


def imitate(draft: Draft, problem: Problem, solved: Draft, goal: Goal) -> None:
    """Each pattern loses its items in the same proportions as there, shortest rows first."""
    thresholds = goal.thresholds
    before = Draft(solved.original, steps.covers(problem.patterns))
    plans = [
        (pattern, depth, _odds_of_victims(before, solved, pattern))
        for pattern, depth in zip(problem.patterns, goal.depths, strict=True)
    ]
    plans.sort(key=lambda plan: -steps.removals_needed(draft, plan[0], thresholds))
    for pattern, depth, odds in plans * _PASSES:  # later edits can bring an earlier rule back
        if len(steps.until_hidden(draft, pattern, thresholds, np.zeros(1, int), depth)):
            most = draft.count(pattern) + depth - thresholds.of(pattern).min_count(0) + 1
            turns = problem.secret_rng.choice(len(odds), most, p=odds)
            turns = steps.until_hidden(draft, pattern, thresholds, turns, depth)
            rows = steps.shortest_with_an_item_to_spare(draft, problem, pattern, len(turns))
            steps.edit_in_turn(draft.remove, pattern.items, turns, rows)


def _odds_of_victims(before: Draft, after: Draft, pattern: Pattern) -> np.ndarray:
    rows = before.rows_with(pattern)
    losses = np.array([np.count_nonzero(~after.holds(item, rows)) for item in pattern.items]) + 1e-3
    return losses / losses.sum()
