"""Descent by prices, which moves thousands of rows to where they do least harm.

Each itemset has a price: what it would cost, to first order, if it lost a row. A sensitive one has
a reward instead, its *pull*, which grows while it is minable and shrinks while it has rows to
spare. Group after group takes the state that is cheapest at these prices, and the prices follow.
So the demand to hide is met only roughly, but no move is ever refused.
"""

import numpy as np

from ppdm.hiding.search.walks import (
    N_TOUCHED,
    WORK,
    SearchSpace,
    Walk,
    excess_of,
    flip,
    keep_or_undo,
    price_nodes,
    price_of_length,
    random_below,
    random_bit,
    span,
)
from ppdm.kernels.jit import helper, kernel, lowest_bit
from ppdm.kernels.minability import cutoff_of, surplus

_FIRST_PULL, _LEAST_PULL, _MOST_PULL = 0.1, 1e-5, 1e5
_STRIDE = 0.2  # the most rows of a group that move at once, as a share of the width
_FASTEST_CHANGE = 0.3  # of a pull's logarithm, between two pricings
_WORK_A_GROUP = 60


@kernel
def descend(
    space: SearchSpace, walk: Walk, widths: np.ndarray, work: int, stop: np.ndarray
) -> None:
    """The width narrows from the first of the two `widths` to the second."""
    counters, pulls = walk.counters, np.full(len(space.depths), _FIRST_PULL)
    a_pass = len(space.entries.nodes) + _WORK_A_GROUP * len(space.slot_starts)
    n_patterns = len(space.whole) + len(walk.counts)
    period = min(25 * n_patterns + 2000, max(a_pass // 4, 10 * n_patterns))
    rate, costs = min(0.5 * period / a_pass, _FASTEST_CHANGE), np.empty(32)
    counters[WORK], next_pricing, width = 0, 0, widths[0]
    while counters[WORK] < work and not stop[0]:
        if counters[WORK] >= next_pricing:
            width = widths[0] * (widths[1] / widths[0]) ** (counters[WORK] / work)
            price_nodes(space, walk, np.float32(width))
            next_pricing = counters[WORK] + period
            for pattern in range(len(pulls)):
                pull = pulls[pattern] * np.exp(rate * _urgency(space, walk, pattern, width, 1.0))
                pulls[pattern] = min(max(pull, _LEAST_PULL), _MOST_PULL)
                _reward(space, walk, pattern, pulls[pattern], width)
        group = random_below(walk, len(walk.states))
        counters[WORK] += 8
        bits = _best_flip(space, walk, group, costs) if walk.sizes[group] else 0
        if bits:
            n_rows = 1 + random_below(walk, 1 + np.int64(_STRIDE * width))
            flip(space, walk, group, bits, min(n_rows, walk.sizes[group]))
            for node in walk.touched[: counters[N_TOUCHED]]:
                if node >= 2 * len(pulls):  # the sensitive nodes come first
                    break
                _reward(space, walk, np.int64(node >> 1), pulls[node >> 1], width)
            keep_or_undo(walk, np.bool_(True), np.int64(0))


@helper
def _urgency(space: SearchSpace, walk: Walk, pattern: int, width: float, most: float) -> float:
    """By how many widths a sensitive pattern is minable, or else is too far down."""
    return min(max((excess_of(space, walk, pattern) + 0.5) / width, -most), most)


@helper
def _reward(space: SearchSpace, walk: Walk, pattern: int, pull: float, width: float) -> None:
    reward = pull * np.exp(_urgency(space, walk, pattern, width, 8.0))
    cutoff, antecedent = cutoff_of(space.hiding_cutoffs, pattern), 2 * pattern + 1
    n_antecedents = walk.counts[antecedent] + walk.changes[antecedent]
    goes_by_confidence = surplus(cutoff.min_count, n_antecedents, cutoff) < 0
    walk.node_prices[2 * pattern] = -reward
    walk.node_prices[antecedent] = goes_by_confidence * reward * cutoff.p / cutoff.q


@helper
def _best_flip(space: SearchSpace, walk: Walk, group: int, costs: np.ndarray) -> int:
    """The bits that lead to the cheapest state nearby: one option taken, undone or swapped."""
    entries, row_class = space.entries, space.group_class[group]
    state = base = np.int64(walk.states[group])
    if state and random_below(walk, 4):
        base ^= random_bit(walk, state)
    first_slot, last_slot = span(space.slot_starts, row_class)
    n_slots, at_base = (
        np.int64(last_slot - first_slot),
        price_of_length(space, row_class, np.uint32(base)),
    )
    for slot in range(n_slots):
        price = space.prices[first_slot + np.uint64(slot)]
        costs[slot] = (-price if base >> slot & 1 else price) - at_base
        costs[slot] += price_of_length(space, row_class, np.uint32(base ^ 1 << slot))
    first, last = span(entries.starts, row_class)
    for entry in range(first, last):
        care = np.uint64(entries.care[entry])
        wrong = np.uint64(np.uint32(base) ^ entries.want[entry]) & care
        if wrong & (wrong - np.uint64(1)) == 0:  # the row holds the node, or one flip restores it
            price = walk.node_prices[entries.nodes[entry]]
            if wrong:
                costs[lowest_bit(wrong)] -= price
            while care and not wrong:
                costs[lowest_bit(care)] += price
                care &= care - np.uint64(1)
    walk.counters[WORK] += 2 * np.int64(last - first) + _WORK_A_GROUP
    best, least = base, 0.0
    for slot in range(n_slots):
        if costs[slot] < least:
            best, least = base ^ 1 << slot, costs[slot]
    return best ^ state
