"""The edits that a search may choose from."""

from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ppdm.cells import Cells, distinct
from ppdm.hiding import steps
from ppdm.hiding.draft import Draft
from ppdm.hiding.problem import Problem
from ppdm.hiding.search.watch import Watch
from ppdm.hiding.substitution import edit_costs, substitutes
from ppdm.jit import kernel
from ppdm.patterns import Itemset
from ppdm.transactions import ADD, REMOVE

MOST_A_ROW = 32  # a row's choices are the bits of one integer
_ROWS_A_PATTERN, _PATTERNS_TO_MEND = 20_000, 300
_MOST_ADDED = 3  # items, to complete one itemset in a row
_BLANK_PRICE = 50.0  # a blank in a table shows that it was edited
Proposal = tuple[str, int, np.ndarray]  # an item, REMOVE or ADD, and rows


class Options(NamedTuple):
    """An option takes an item from a row, puts one in, or in a table does both (-1: none)."""

    rows: np.ndarray
    removed: np.ndarray
    added: np.ndarray
    penalties: np.ndarray  # in side effects

    @classmethod
    def none(cls) -> "Options":
        empty = np.zeros(0, np.int32)
        return cls(empty, empty, empty, np.zeros(0, np.float32))

    def take(self, places: np.ndarray) -> "Options":
        return Options(*(column[places] for column in self))

    def apply(self, draft: Draft) -> None:
        for codes, edit in ((self.removed, draft.remove), (self.added, draft.add)):
            by_item = Cells.from_pairs(codes + 1, self.rows, len(draft.original.labels) + 1)
            for item in np.flatnonzero(by_item.lengths[1:]).tolist():
                edit(draft.original.labels[item], by_item.row(item + 1))


def merged(parts: list[Options]) -> tuple[Options, np.ndarray]:
    """Options by row, with one for each cell; and each one's place among the parts.

    The earlier part wins a cell, and a full row takes no more.
    """
    every = Options(*map(np.concatenate, zip(*parts, strict=True)))
    by_row = Cells.from_pairs(every.rows, np.arange(len(every.rows)), every.rows.max(initial=0) + 1)
    places = by_row.where(_is_first(by_row, every.removed, every.added)).codes
    return every.take(places), places


@kernel
def _is_first(places: Cells, removed: np.ndarray, added: np.ndarray) -> np.ndarray:
    first, kept = np.zeros(len(places.codes), np.bool_), np.empty(MOST_A_ROW, np.int64)
    for row in range(len(places.starts) - 1):
        n_kept = 0
        for cell in range(places.starts[row], places.starts[row + 1]):
            own, first[cell] = places.codes[cell], n_kept < MOST_A_ROW
            for other in kept[:n_kept]:
                if removed[own] == removed[other] and (
                    removed[own] >= 0 or added[own] == added[other]
                ):
                    first[cell] = False
            if first[cell]:
                kept[n_kept] = own
                n_kept += 1
    return first


def priced(
    start: Draft,
    problem: Problem,
    proposals: Iterable[Proposal],
    damage_price: float = 0,
    violation_price: float = 0,
) -> Options:
    """`start` is the unedited data. The prices turn an ASSET's costs into penalties."""
    gathered: dict[tuple[int, int], list[np.ndarray]] = {}
    for label, action, rows in proposals:
        gathered.setdefault((problem.data.code_of[label], action), []).append(rows.astype(np.int32))
    parts, table = [Options.none()], problem.data.table
    for (item, action), found in gathered.items():
        rows = distinct(found, len(start))
        rows = rows[start.holds(problem.data.labels[item], rows) == (action == REMOVE)]
        removed, added = np.full((2, len(rows)), -1, np.int32)
        if action == REMOVE:
            removed[:], added[:] = item, substitutes(start, problem, item, rows)
        else:
            added[:] = item
            if table and table.column_of[item] >= 0:
                removed[:] = table.items[rows, table.column_of[item]]
        per_cell, damage, n_broken = edit_costs(
            start, problem, item, rows, (removed, REMOVE), (added, ADD)
        )
        penalties = damage_price * (per_cell + damage) + violation_price * (n_broken > 0)
        if table and table.column_of[item] >= 0:
            penalties += _BLANK_PRICE * (added < 0)
        parts.append(Options(rows.astype(np.int32), removed, added, penalties.astype(np.float32)))
    return Options(*map(np.concatenate, zip(*parts, strict=True)))


def for_hiding(start: Draft, problem: Problem, depths: np.ndarray) -> Iterator[Proposal]:
    """Any item of a sensitive pattern may leave a supporting row; of very many, a short one."""
    for pattern, depth in zip(problem.patterns, depths, strict=True):
        needed = steps.removals_needed(start, Itemset(pattern.items), problem.thresholds) + depth
        rows = steps.shortest_first(start, pattern, max(_ROWS_A_PATTERN, 3 * needed))
        yield from ((item, REMOVE, rows) for item in pattern.items)


def for_mending(
    now: Draft, problem: Problem, watch: Watch, counts: np.ndarray, *, additions: bool
) -> Iterator[Proposal]:
    """Edits elsewhere that could save a lost pattern, sink a ghost or dilute a sensitive rule."""
    margins, harmed = watch.margins(counts), np.flatnonzero(watch.is_harmed(counts))
    gaps = np.abs(margins[harmed]) / np.abs(watch.weights[harmed])

    def some(rows: np.ndarray, n_rows: int) -> np.ndarray:
        return steps.lowest(rows, now.lengths[rows], n_rows)

    def barred(items: set[str], rows: np.ndarray) -> np.ndarray:
        """Marks the rows in which `items` would complete a sensitive pattern that they are not."""
        marked = np.zeros(len(rows), bool)
        for pattern in problem.patterns:
            if (rest := set(pattern.items) - items) and len(rest) < len(pattern.items):
                marked |= now.holds(rest, rows)
        return marked

    def completing(items: set[str], n_rows: int) -> Iterator[Proposal]:
        """The rows that are fewest items short and, of those, the shortest."""
        for size in (
            range(len(items) - 1, max(len(items) - _MOST_ADDED, 0) - 1, -1) if additions else ()
        ):
            rows = distinct([now.rows_with(part) for part in combinations(items, size)], len(now))
            rows = rows[~now.holds(items, rows) & ~barred(items, rows)]
            if len(rows) >= n_rows or size == max(len(items) - _MOST_ADDED, 0):
                missing = np.sum([~now.holds(item, rows) for item in items], axis=0)
                rows = steps.lowest(rows, missing * 100 + np.minimum(now.lengths[rows], 99), n_rows)
                yield from ((item, ADD, rows) for item in sorted(items))
                return

    for rule in problem.rules if additions else ():
        needed = (
            steps.additions_needed(now, rule, problem.thresholds)
            + now.original.count(rule.items)
            - now.count(rule)
        )
        yield from completing(set(rule.antecedent), 3 * needed + 20)
    for pattern in steps.lowest(harmed, gaps, _PATTERNS_TO_MEND):
        nodes = watch.whole[pattern], watch.antecedent[pattern]
        whole, antecedent = (set(problem.data.names(watch.members.row(node))) for node in nodes)
        n_rows = 4 * abs(int(margins[pattern])) + 30
        if watch.weights[pattern] < 0:
            yield from (
                (item, REMOVE, some(now.rows_with(whole), n_rows)) for item in sorted(whole)
            )
            yield from completing(antecedent, n_rows)
            continue
        yield from completing(whole, n_rows)
        if antecedent and counts[nodes[0]] >= watch.limits[0] - (n_rows if additions else 3):
            rows = now.rows_with(antecedent)
            rows = rows[~now.holds(whole, rows) & (now.lengths[rows] > 1)]
            yield from ((item, REMOVE, some(rows, 3 * n_rows)) for item in sorted(antecedent))
