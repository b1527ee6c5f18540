"""For data too large to search: search a sample, and make edits like those in all of it."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from ppdm.exposure import Standing
from ppdm.hiding import steps
from ppdm.hiding.draft import Draft
from ppdm.hiding.problem import Problem
from ppdm.hiding.search.walker import Goal
from ppdm.thresholds import Thresholds

# A problem's load is the sum of its sensitive patterns' counts.
MOST_LOAD, _SAMPLE_LOAD, _PASSES = 1_500_000, 0.25, 4


def sample_of(problem: Problem) -> Problem | None:
    """None if the problem is light enough, or has demands that only a full search can meet."""
    data, load = problem.data, Standing.of(problem.data, problem.patterns).counts.sum()
    if load <= MOST_LOAD or problem.keep or problem.quality or data.table:
        return None
    rows = problem.secret_rng.choice(
        len(data), int(len(data) * _SAMPLE_LOAD * MOST_LOAD / load) + 1, replace=False
    )
    thresholds, stated = (
        Thresholds(
            min(Fraction(each.min_count(len(data)), len(data)), Fraction(1)), each.confidence
        )
        for each in (problem.thresholds, problem.stated)
    )
    return replace(
        problem,
        data=data.take(np.sort(rows)),
        thresholds=thresholds,
        stated=stated,
        notes=[],
        facts={},
    )


def imitate(draft: Draft, problem: Problem, solved: Draft, goal: Goal) -> None:
    """Each pattern loses its items in the same proportions as there, shortest rows first."""
    thresholds, before = (
        goal.thresholds(problem),
        Draft(solved.original, steps.covers(problem.patterns)),
    )
    plans = []
    for pattern, depth in zip(problem.patterns, goal.depths, strict=True):
        rows = before.rows_with(pattern)
        losses = np.array([np.count_nonzero(~solved.holds(item, rows)) for item in pattern.items])
        odds = (losses + 1e-3) / (losses + 1e-3).sum()
        plans.append((-steps.removals_needed(draft, pattern, thresholds), pattern, depth, odds))
    for _ in range(_PASSES):  # a later pattern's edits can bring an earlier rule back
        for _, pattern, depth, odds in sorted(plans, key=lambda plan: plan[0]):
            if len(steps.until_hidden(draft, pattern, thresholds, np.zeros(1, int), depth)):
                most = draft.count(pattern) + depth - goal.limits[0] + 1
                turns = steps.until_hidden(
                    draft,
                    pattern,
                    thresholds,
                    problem.secret_rng.choice(len(odds), most, p=odds),
                    depth,
                )
                rows = draft.rows_with(pattern)
                steps.edit_in_turn(
                    draft.remove,
                    pattern.items,
                    turns,
                    steps.shortest_keeping_an_item(draft, rows, len(turns)),
                )
