"""The true optimum of small problems, by integer programming."""

import math
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from ppdm.core.forms import BASKETS
from ppdm.core.transactions import REMOVE
from ppdm.hiding import steps
from ppdm.hiding.draft import Draft
from ppdm.hiding.problem import Problem
from ppdm.hiding.programs.ways import useful_ways
from ppdm.hiding.registry import algorithm
from ppdm.hiding.search import model, options, proposals
from ppdm.hiding.search.program import Program
from ppdm.hiding.search.watch import watch
from ppdm.hiding.sensitive_rows import refuse_beyond
from ppdm.kernels.cells import Cells

MOST_ROWS, MOST_PATTERNS, MOST_STATES, MOST_COEFFICIENTS = 200_000, 5000, 200_000, 1_000_000


@algorithm(paper="ppdm", hides="both", guarantee=True, family="integer program")
def exact(
    draft: Draft, problem: Problem, *, node_limit: int = 5000, time_limit: float = 60.0
) -> None:
    """Remove the items that leave the fewest lost and ghost patterns and, of those, the fewest.

    For rules every frequent item of every row may go, since that can mend a confidence. The facts
    `proved_optimal` and `bound` (on lost plus ghost) say how far the solver came. A release
    repeats exactly unless `time_limit`, in seconds for each of the two objectives, cuts it short.
    """
    problem.facts.update(proved_optimal=True, bound=0)
    if not problem.minable:
        return
    if problem.data.form.removal_substitutes or problem.data.unknown:
        # The program knows neither substitutes nor unknown cells, so it proves nothing here.
        plain = replace(problem, data=problem.data.replace(form=BASKETS, unknown=None), facts={})
        exact(solved := Draft(plain.data), plain, node_limit=node_limit, time_limit=time_limit)
        for item, rows in solved.edits.groupby("item")["row"]:
            draft.remove(item, rows)
        problem.facts["proved_optimal"] = False
        return

    built = _model(draft, problem)
    owners, states, falls = _ways_to_edit(built, only_sensitive=not problem.rules)
    program = Program(
        built, owners, falls, problem.thresholds.cutoffs(problem.patterns, len(draft))
    )
    limits = {"node_limit": node_limit, "time_limit": time_limit}
    amounts = program.solve(np.bitwise_count(states), limits, problem)

    n_edited = np.bincount(owners, amounts, built.classes.n_rows).astype(int)
    chosen = np.zeros(built.by_row.n_rows, np.uint32)
    chosen[built.classes.heads(n_edited).codes] = np.repeat(states, amounts)
    built.options.take(built.taken_in(chosen)).apply(draft)
    n_edits = draft.n_edits
    steps.finish_hiding(draft, problem, for_any_reader=False)  # should rounding have misled it
    problem.facts["proved_optimal"] &= draft.n_edits == n_edits


def _model(draft: Draft, problem: Problem) -> model.Model:
    refuse_beyond(len(draft), MOST_ROWS, "rows")
    watched = watch(problem, least_confidence=Fraction(0))
    if problem.rules:
        removals = proposals.every_removal(draft, problem)
    else:  # no other removal can help
        removals = [(item, REMOVE, draft.rows_with(z)) for z in problem.minable for item in z.items]
    removals.sort(key=lambda removal: removal[0])
    choices, _ = options.merged([options.priced(draft, problem, removals)])
    refuse_beyond(2 ** int(np.bincount(choices.rows).max()), MOST_STATES, "ways to edit a row")
    built = model.build(problem.data, choices, watched, reach=len(draft))
    n_patterns = len(built.watch.whole) if built.watch.is_complete else math.inf
    refuse_beyond(n_patterns, MOST_PATTERNS, "patterns at stake")
    refuse_beyond((2.0**built.slots.lengths).sum(), MOST_STATES, "ways to edit a row")
    return built


def _ways_to_edit(built: model.Model, *, only_sensitive: bool) -> tuple[Any, Any, Cells]:
    """Each useful way to edit a row: its class, its state, and the nodes that lose the row."""
    entries, owners, states, falls, n_coefficients = built.entries, [], [], [], 0
    for owner, n_slots in enumerate(built.slots.lengths):
        own = slice(entries.starts[owner], entries.starts[owner + 1])
        nodes = entries.nodes[own]
        refuse_beyond(2**n_slots * len(nodes), 100 * MOST_COEFFICIENTS, "effects to weigh")
        matters = (nodes < 2 * built.watch.n_sensitive) | (not only_sensitive)
        useful, broken = useful_ways(n_slots, entries.care[own], matters)
        owners.append(np.full(len(useful), owner))
        states.append(useful)
        ways, indices = np.nonzero(broken)
        falls.append(Cells.from_pairs(ways, nodes[indices], len(states[-1])))
        n_coefficients += len(ways)
        refuse_beyond(n_coefficients, MOST_COEFFICIENTS, "coefficients")
    return np.concatenate(owners), np.concatenate(states), Cells.stacked(*falls)
