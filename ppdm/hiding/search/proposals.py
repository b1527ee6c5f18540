"""Which edits are worth offering to a search."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from ppdm.core.patterns import Itemset
from ppdm.core.transactions import ADD, REMOVE
from ppdm.hiding import steps
from ppdm.hiding.draft import Draft
from ppdm.hiding.problem import Problem
from ppdm.hiding.search.options import Proposal
from ppdm.hiding.search.watch import Watch
from ppdm.kernels import bitsets
from ppdm.kernels.cells import distinct

_ROWS_A_PATTERN, _PATTERNS_TO_MEND = 20_000, 300
_MOST_ADDED = 3  # items, to complete one itemset in a row


def for_hiding(start: Draft, problem: Problem, depths: np.ndarray) -> Iterator[Proposal]:
    """Any item of a sensitive pattern may leave a supporting row; of very many, a short one."""
    for pattern, depth in zip(problem.patterns, depths, strict=True):
        own = problem.thresholds.of(pattern)
        needed = steps.removals_needed(start, Itemset(pattern.items), own) + depth
        most = max(_ROWS_A_PATTERN, 3 * needed)
        rows = steps.shortest_with_an_item_to_spare(start, problem, pattern, most)
        yield from ((item, REMOVE, rows) for item in steps.removable(problem, pattern))


def every_removal(start: Draft, problem: Problem) -> list[Proposal]:
    """Any frequent item may leave any row, since that can mend a confidence."""
    data = problem.data
    frequent = np.flatnonzero(data.item_counts >= problem.stated.min_count(len(data)))
    items = {*data.names(frequent), *steps.covers(problem.minable)}
    return [(item, REMOVE, start.rows_with(item)) for item in sorted(items)]


def for_diluting(now: Draft, problem: Problem) -> Iterator[Proposal]:
    """Additions that would hide a rule without the removals made so far."""
    for rule in problem.rules:
        n_removed = problem.data.count(rule.items) - now.count(rule)
        needed = steps.additions_needed(now, rule, problem.thresholds) + n_removed
        yield from _completing(now, problem, set(rule.antecedent), 3 * needed + 20)


def for_mending(
    now: Draft, problem: Problem, watch: Watch, counts: np.ndarray, *, additions: bool
) -> Iterator[Proposal]:
    """Edits elsewhere that could save a lost pattern or sink a ghost, the nearest ones first."""
    margins, harmed = watch.margins(counts), np.flatnonzero(watch.is_harmed(counts))
    gaps = np.abs(margins[harmed] / watch.weights[harmed])
    for pattern in steps.lowest(harmed, gaps, _PATTERNS_TO_MEND):
        nodes = watch.whole[pattern], watch.antecedent[pattern]
        whole, antecedent = (set(problem.data.names(watch.members.row(node))) for node in nodes)
        n_rows, is_ghost = 4 * abs(int(margins[pattern])) + 30, watch.weights[pattern] < 0
        if is_ghost:
            yield from _breaking(now, whole, now.rows_with(whole), n_rows)
        if additions:
            yield from _completing(now, problem, antecedent if is_ghost else whole, n_rows)
        reach = counts[nodes[0]] + (n_rows if additions else 3)
        if antecedent and reach >= watch.cutoff.min_count and not is_ghost:  # raise its confidence
            rows = now.rows_with(antecedent)
            rows = rows[~now.holds(whole, rows) & (now.lengths[rows] > 1)]
            yield from _breaking(now, antecedent, rows, 3 * n_rows)


def _breaking(now: Draft, items: set[str], rows: np.ndarray, n_rows: int) -> list[Proposal]:
    shortest = steps.lowest(rows, now.lengths[rows], n_rows)
    return [(item, REMOVE, shortest) for item in sorted(items)]


def _completing(now: Draft, problem: Problem, items: set[str], n_rows: int) -> list[Proposal]:
    """In the rows that are fewest items short and, of those, the shortest."""
    if not items:
        return []
    for n_missing in range(1, min(_MOST_ADDED, len(items)) + 1):
        parts = combinations(items, len(items) - n_missing)
        rows = distinct([now.rows_with(part) for part in parts], len(now))
        rows = rows[~now.holds(items, rows) & ~_would_expose(now, problem, items, rows)]
        if len(rows) >= n_rows:
            break
    missing = np.sum([~now.holds(item, rows) for item in items], axis=0)
    rows = steps.lowest(rows, missing * 100 + np.minimum(now.lengths[rows], 99), n_rows)
    return [(item, ADD, rows) for item in sorted(items)]


def _would_expose(now: Draft, problem: Problem, items: set[str], rows: np.ndarray) -> np.ndarray:
    """Marks the rows in which `items` would complete a sensitive pattern that they are not."""
    overlapping = (each.items for each in problem.patterns if not items.isdisjoint(each.items))
    marked = bitsets.from_mask(np.zeros(len(now), bool))
    for rest in {frozenset(each) - items for each in overlapping} - {frozenset[str]()}:
        marked |= now.bitset(rest)
    return bitsets.has_rows(marked, rows)
