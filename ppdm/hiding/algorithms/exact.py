"""The true optimum of small problems, by integer programming."""

import math
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from ppdm.cells import Cells, places_within
from ppdm.errors import Conflict, Unsuited
from ppdm.hiding import steps
from ppdm.hiding.catalogue import algorithm
from ppdm.hiding.draft import Draft
from ppdm.hiding.problem import Problem
from ppdm.hiding.search import model, options
from ppdm.hiding.search.watch import Watch, limits_of, watch
from ppdm.patterns import listed
from ppdm.transactions import REMOVE

MOST_ROWS, MOST_PATTERNS, MOST_STATES, MOST_COEFFICIENTS = 200_000, 5000, 200_000, 1_000_000


@algorithm(paper="ppdm", hides="both", guarantee=True)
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
    if problem.data.table or problem.data.unknown:
        # The program knows neither substitutes nor unknown cells, so it proves nothing here.
        plain = replace(problem, data=problem.data.replace(table=None, unknown=None), facts={})
        exact(solved := Draft(plain.data), plain, node_limit=node_limit, time_limit=time_limit)
        for item, rows in solved.edits.groupby("item")["row"]:
            draft.remove(item, rows)
        problem.facts["proved_optimal"] = False
        return
    _refuse_beyond(len(draft), MOST_ROWS, "rows")
    watched = watch(problem, least_confidence=Fraction(0))
    if problem.rules:
        items = problem.data.names(problem.frequent.ranked)
        proposals = [(item, REMOVE, draft.rows_with(item)) for item in items]
    else:  # no other removal can help
        proposals = [
            (item, REMOVE, draft.rows_with(z)) for z in problem.minable for item in z.items
        ]
    choices = options.merged(
        [options.priced(draft, problem, sorted(proposals, key=lambda each: each[0]))]
    )[0]
    _refuse_beyond(2 ** int(np.bincount(choices.rows).max()), MOST_STATES, "ways to edit a row")
    built = model.build(problem.data, choices, watched, reach=len(draft))
    _refuse_beyond(
        len(built.watch.whole) if built.watch.is_complete else math.inf,
        MOST_PATTERNS,
        "patterns at stake",
    )
    _refuse_beyond((2.0**built.slots.lengths).sum(), MOST_STATES, "ways to edit a row")

    owners, states, falls = _columns(built, only_sensitive=not problem.rules)
    program = _Program(built, owners, falls, limits_of(problem.thresholds, len(draft)))
    amounts = program.solve(
        np.bitwise_count(states), {"node_limit": node_limit, "time_limit": time_limit}, problem
    )
    classes, chosen = built.classes, np.zeros(built.by_row.n_rows, np.uint32)
    edited = np.bincount(owners, amounts, classes.n_rows).astype(int)
    chosen[classes.codes[np.repeat(classes.starts[:-1], edited) + places_within(edited)]] = (
        np.repeat(states, amounts)
    )
    choices.take(built.taken_in(chosen)).apply(draft)
    n_edits = draft.n_edits
    steps.finish_hiding(draft, problem, without_empty_rows=False)  # should rounding have misled it
    problem.facts["proved_optimal"] &= draft.n_edits == n_edits


def _refuse_beyond(size: float, most: int, what: str) -> None:
    if size > most:
        raise Unsuited(
            f"This problem is too large for exact, which takes at most {most:,} {what}. "
            "Use least_loss."
        )


def _columns(built: model.Model, *, only_sensitive: bool) -> tuple[np.ndarray, np.ndarray, Cells]:
    """Each useful way to edit a row: its class, its state, and the nodes that lose the row."""
    entries, owners, states, lengths, nodes = built.entries, [], [], [], []
    for owner, n_slots in enumerate(built.slots.lengths):
        own = slice(entries.starts[owner], entries.starts[owner + 1])
        every = np.arange(2**n_slots, dtype=np.uint32)
        _refuse_beyond(
            len(every) * (own.stop - own.start), 100 * MOST_COEFFICIENTS, "effects to weigh"
        )
        broken = every[:, None] & entries.care[own] != 0
        # A state is useless if it has the same effect without one of its removals.
        effect = (
            broken[:, entries.nodes[own] < 2 * built.watch.n_sensitive]
            if only_sensitive
            else broken
        )
        size, useful = effect.sum(axis=1), every > 0
        for slot in range(n_slots):
            useful &= (every >> slot & 1 == 0) | (size[every ^ (1 << slot)] < size)
        owners.append(np.full(useful.sum(), owner))
        states.append(every[useful])
        lengths.append(broken[useful].sum(axis=1))
        nodes.append(entries.nodes[own][np.nonzero(broken[useful])[1]])
        _refuse_beyond(sum(map(len, nodes)), MOST_COEFFICIENTS, "coefficients")
    return (
        np.concatenate(owners),
        np.concatenate(states),
        Cells.from_lengths(np.concatenate(lengths), np.concatenate(nodes)),
    )


class _Program:
    """Variables: rows edited in each way; node counts; and for each pattern `harmed` and `rare`."""

    def __init__(
        self,
        built: model.Model,
        owners: np.ndarray,
        falls: Cells,
        hiding_limits: tuple[int, int, int],
    ) -> None:
        watch = built.watch
        hidden = 2 * np.arange(watch.n_sensitive)
        whole, below = np.r_[hidden, watch.whole], np.r_[hidden + 1, watch.antecedent]
        weights = np.r_[np.full(len(hidden), -np.inf), watch.weights]
        m, p, q = np.repeat(
            [_coarse(hiding_limits, watch), _coarse(watch.limits, watch)],
            [len(hidden), len(watch.whole)],
            axis=0,
        ).T
        self.ways, counts, self.harmed, rare = np.split(
            np.arange(falls.n_rows + len(watch.counts) + 2 * len(whole)),
            np.cumsum([falls.n_rows, len(watch.counts), len(whole)]),
        )
        self.most = np.r_[
            built.classes.lengths[owners], watch.counts, np.abs(weights) == 1, weights < 0
        ]
        self._terms: list[Any] = []
        self._bounds: list[np.ndarray] = []

        self._require(built.classes.lengths, (owners, self.ways, 1))
        nodes = np.arange(len(counts))
        for sign in (1, -1):
            self._require(
                sign * watch.counts,
                (nodes, counts, sign),
                (falls.codes, self.ways[falls.rows], sign),
            )
        # Each inequality is slackened by just enough when a pattern is harmed, or excused as rare.
        spare, shortfall = np.maximum(watch.counts[whole] - m + 1, 0), p * watch.counts[below]
        surplus = (q - p * (watch.counts[below] > 0)) * watch.counts[whole] + 1
        for wanted in (True, False):
            k = np.flatnonzero((weights > 0) == wanted)
            row, w, a = np.arange(len(k)), counts[whole[k]], counts[below[k]]
            if wanted:
                self._require(-m[k], (row, w, -1), (row, self.harmed[k], -m[k]))
                self._require(
                    0 * k, (row, w, -q[k]), (row, a, p[k]), (row, self.harmed[k], -shortfall[k])
                )
            else:
                self._require(m[k] - 1 + spare[k], (row, w, 1), (row, rare[k], spare[k]))
                self._require(
                    0 * k - 1,
                    (row, w, q[k]),
                    (row, a, -p[k]),
                    (row, rare[k], -surplus[k]),
                    (row, self.harmed[k], -surplus[k]),
                )

    def _require(self, at_most: np.ndarray, *terms: tuple[Any, Any, Any]) -> None:
        """Rows of inequalities, from (row, variable, coefficient) terms."""
        first = sum(map(len, self._bounds))
        self._terms += [np.broadcast_arrays(rows + first, *rest) for rows, *rest in terms]
        self._bounds.append(at_most)

    def _minimize(self, variables: np.ndarray, costs: Any, limits: dict[str, Any]) -> Any:
        from scipy.optimize import LinearConstraint, milp
        from scipy.sparse import coo_array

        rows, columns, values = map(np.concatenate, zip(*self._terms, strict=True))
        bounds, objective = np.concatenate(self._bounds), np.zeros(len(self.most))
        objective[variables] = costs
        matrix = coo_array((values.astype(float), (rows, columns)), (len(bounds), len(objective)))
        return milp(
            objective,
            integrality=1,
            bounds=(0, self.most),
            constraints=LinearConstraint(matrix, ub=bounds),
            options=limits | {"mip_rel_gap": 0},
        )

    def solve(self, edits: np.ndarray, limits: dict[str, Any], problem: Problem) -> np.ndarray:
        first = self._minimize(self.harmed, 1, limits)
        if first.status == 2:
            raise Conflict(f"No removal hides the patterns and keeps {listed(problem.keep)}.")
        if first.x is None:
            raise Unsuited(
                "exact found no release within its limits. Raise them, or use least_loss."
            )
        self._require(np.array([round(first.fun)]), (0 * self.harmed, self.harmed, 1))
        second = self._minimize(self.ways, edits, limits)
        problem.facts["proved_optimal"] = bool(first.success and second.success)
        problem.facts["bound"] = max(math.ceil(first.mip_dual_bound - 1e-6), 0)
        return np.rint((first if second.x is None else second).x[self.ways]).astype(int)


def _coarse(limits: tuple[int, int, int], watch: Watch) -> tuple[int, int, int]:
    """The same test on these counts, with a denominator small enough for a solver's floats."""
    min_count, p, q = limits
    counts = np.arange(1, watch.counts.max() + 1)
    bars = -(-counts * p // q)
    best = np.argmin(bars / counts)
    return min_count, int(bars[best]), int(counts[best])
