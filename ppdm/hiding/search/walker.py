"""Walks over a model: how they are set up, started, scored and read out."""

from typing import NamedTuple

import numpy as np

from ppdm.core.thresholds import Thresholds
from ppdm.hiding.search import annealing, descent, greedy, walks
from ppdm.hiding.search.annealing import CoolingStep
from ppdm.hiding.search.model import Model
from ppdm.hiding.search.walks import EDITS, RANDOM, SearchSpace, Walk
from ppdm.hiding.steps import lowest
from ppdm.kernels import bitsets
from ppdm.kernels.cells import Cells, classes_of, indices_within
from ppdm.kernels.minability import Cutoff, minable_counts

_GROUPS_A_CLASS, _MOST_AIMED_AT = 12, 2000


class Score(NamedTuple):
    """Lower is better, in this order."""

    unhidden: int
    over_cap: int
    harm: float
    edits: int

    @property
    def is_valid(self) -> bool:
        return not (self.unhidden or self.over_cap)


class Goal(NamedTuple):
    thresholds: Thresholds  # that the sensitive patterns must go under, as counts
    cutoffs: Cutoff  # the same, for each of them
    depths: np.ndarray  # and by how many more rows
    most_edits: int


class Walker:
    def __init__(
        self, model: Model, goal: Goal, price: float, taken: np.ndarray, spare: np.ndarray
    ) -> None:
        """Walks start from the options `taken`. An edit's `price` steers them, but is no harm.

        Each row can lose `spare` items before it is too short.
        """
        watch, options, slots = model.watch, model.options, model.slots
        self.model, self.goal, self.watch = model, goal, watch
        self._slots, self._penalties = slots, options.penalties[slots.codes]
        groups, self._states, self._sizes = _groups(model, taken)

        only_takes = options.added[slots.codes] < 0
        n_nodes, patterns = len(watch.counts), np.arange(len(watch.whole))
        by_class = model.entries.by_class
        self.space = SearchSpace(
            entries=model.entries,
            entry_class=by_class.rows.astype(np.uint32),
            node_entries=Cells.from_pairs(by_class.codes, np.arange(len(by_class.codes)), n_nodes),
            group_starts=groups.starts,
            group_class=groups.rows,
            slot_starts=slots.starts,
            prices=(price + self._penalties).astype(float),
            shortening=slots.sums(only_takes.astype(np.int64) << indices_within(slots.lengths)),
            spare=spare[options.rows[slots.firsts]].clip(0).astype(np.int64),
            whole_starts=np.searchsorted(watch.whole, np.arange(n_nodes + 1)),
            antecedent_patterns=Cells.from_pairs(watch.antecedent, patterns, n_nodes),
            whole=watch.whole.astype(np.uint32),
            antecedent=watch.antecedent.astype(np.uint32),
            weights=watch.weights.astype(np.float32),
            cutoff=watch.cutoff,
            hiding_cutoffs=goal.cutoffs,
            depths=goal.depths,
            most_edits=goal.most_edits,
        )

    def start(self, rng: np.random.Generator) -> Walk:
        n_nodes = len(self.watch.counts)
        walk = Walk(
            self._states.copy(),
            self._sizes.copy(),
            self.watch.counts.astype(np.int64),
            counters=np.zeros(5, np.int64),
            changes=np.zeros(n_nodes, np.int64),
            touched=np.zeros(n_nodes + 1, np.uint32),
            log=np.zeros((2 * walks.LONGEST_MOVE + 2, 3), np.int64),
            needed=np.zeros((n_nodes, 2), np.int64),
            is_touched=np.zeros(n_nodes, np.uint8),
            node_prices=np.zeros(n_nodes),
        )
        walks.recount(self.space, walk)
        walk.counters[EDITS] = np.bitwise_count(walk.states) @ walk.sizes
        return self.fork(walk, rng)

    def fork(self, walk: Walk, rng: np.random.Generator) -> Walk:
        twin = Walk(*(array.copy() for array in walk))
        twin.counters[RANDOM] = rng.integers(2**62)
        return twin

    def excesses(self, walk: Walk) -> np.ndarray:
        """How many more rows each sensitive pattern must lose."""
        counts, n_antecedents = self._sensitive_counts(walk)
        return np.maximum(
            counts + self.goal.depths - minable_counts(n_antecedents, self.goal.cutoffs) + 1, 0
        )

    def _sensitive_counts(self, walk: Walk) -> np.ndarray:
        return walk.counts[: 2 * self.watch.n_sensitive].reshape(-1, 2).T

    def dilute_some(self, walk: Walk, rng: np.random.Generator) -> None:
        """Hide rules by additions for as long as the cap allows, the most rewarding ones first.

        The search cannot get there by small steps: once a rule is under the support threshold,
        the first additions gain nothing. The reward is the patterns that would go with it.
        """
        watch, (_, p, q) = self.watch, self.goal.cutoffs
        counts, n_antecedents = self._sensitive_counts(walk)
        wanted = watch.members.take(watch.whole[watch.weights > 0])
        rewards = 1 + bitsets.count(wanted, watch.members.take(2 * np.arange(watch.n_sensitive)))
        costs = np.maximum((counts + self.goal.depths) * q / np.maximum(p, 1) - n_antecedents, 1)
        room = self.goal.most_edits * rng.uniform(0.7, 1.1)
        for pattern in np.argsort(costs / rewards * rng.lognormal(0, 0.3, len(costs))):
            others = self.excesses(walk).sum() - self.excesses(walk)[pattern]
            if (
                p[pattern]
                and n_antecedents[pattern]
                and walk.counters[EDITS] + costs[pattern] + others <= room
            ):
                greedy.dilute(self.space, walk, pattern)

    def hide_greedily(self, walk: Walk, width: float, bias: np.ndarray | None = None) -> None:
        """In batches, take the options that cost the patterns nearest their thresholds least.

        Removing item i seems dearer by the share `bias[i]`.
        """
        items = self.model.options.removed[self._slots.codes]
        slot_bias = np.zeros(len(items)) if bias is None else bias[items]
        for batch in range(100):
            if not self.excesses(walk).any():
                return
            walks.price_nodes(self.space, walk, np.float32(width))
            ratios, bits = greedy.cheapest_flips(self.space, walk, slot_bias)
            useful = np.flatnonzero(np.isfinite(ratios))
            order = useful[np.argsort(ratios[useful], kind="stable")]
            if not greedy.flip_in_order(self.space, walk, order, bits, 1 / max(10 - batch, 1)):
                return

    def descend(self, walk: Walk, wide: float, narrow: float, work: int, stop: np.ndarray) -> None:
        descent.descend(self.space, walk, np.array([wide, narrow], float), work, stop)
        self.hide_greedily(walk, narrow)

    def anneal(self, walk: Walk, step: CoolingStep, emphases: np.ndarray, stop: np.ndarray) -> None:
        """Each pattern weighs more than usual by its share in `emphases`."""
        space = self.space._replace(
            weights=(self.space.weights * (1 + emphases)).astype(np.float32)
        )
        harmed = np.flatnonzero(self.watch.is_harmed(walk.counts))
        gaps = self.watch.gaps(walk.counts)[harmed]
        near = gaps <= 10 * step.width + 10
        harmed_patterns = lowest(harmed[near], gaps[near], _MOST_AIMED_AT)
        annealing.anneal(space, walk, step, harmed_patterns, stop)

    def score(self, walk: Walk) -> Score:
        harm = np.abs(self.watch.weights[self.watch.is_harmed(walk.counts)]).sum()
        owners = self.space.group_class
        harm += walks.price_of_short_rows(self.space, walk)
        for slot in range(self._slots.lengths.max(initial=0) if self._penalties.any() else 0):
            groups = np.flatnonzero(walk.states >> slot & 1)
            harm += self._penalties[self._slots.starts[owners[groups]] + slot] @ walk.sizes[groups]
        edits = int(walk.counters[EDITS])
        over_cap = max(edits - self.goal.most_edits, 0)
        return Score(int(self.excesses(walk).sum()), over_cap, float(harm), edits)

    def taken(self, walk: Walk, rng: np.random.Generator) -> np.ndarray:
        """Marks the options taken. Within a class, which rows get which state is left to chance."""
        classes = self.model.classes
        shuffled = rng.permutation(len(classes.codes))
        members = Cells.from_pairs(classes.rows[shuffled], classes.codes[shuffled], classes.n_rows)
        states = np.empty(len(members.codes), np.uint32)
        states[members.codes] = np.repeat(walk.states, walk.sizes)
        return self.model.taken_in(states)


def _groups(model: Model, taken: np.ndarray) -> tuple[Cells, np.ndarray, np.ndarray]:
    """Each class's groups, with their states and sizes: first those in use, then spare ones."""
    classes = model.classes
    row_states = model.states_of(taken)[classes.codes]
    in_use = classes_of((classes.rows << 32) + row_states)
    owners = classes.rows[in_use.firsts]
    n_in_use = np.bincount(owners, minlength=classes.n_rows)
    n_states = 2 ** np.minimum(model.slots.lengths, 8)
    room = np.minimum(classes.lengths, n_states).clip(max=_GROUPS_A_CLASS)
    groups = Cells.from_lengths(np.maximum(room, n_in_use), np.zeros(0))
    states, sizes = np.zeros(groups.starts[-1], np.uint32), np.zeros(groups.starts[-1], np.int64)
    indices = groups.starts[owners] + indices_within(n_in_use)
    states[indices], sizes[indices] = row_states[in_use.firsts], in_use.lengths
    return groups, states, sizes
