"""Kernels that hide whatever a walk has left minable, with no second thoughts."""

import numpy as np

from ppdm.hiding.search.walks import (
    TRIES,
    SearchSpace,
    Walk,
    excess_of,
    flip,
    keep_or_undo,
    price_of_length,
    random_group,
    rows_to_hide,
)
from ppdm.kernels.jit import kernel, lowest_bit, popcount
from ppdm.kernels.minability import cutoff_of, surplus


@kernel
def cheapest_flips(
    space: SearchSpace, walk: Walk, bias: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each group, the option that hides most for its price; and that price, or infinity."""
    entries, n_nodes = space.entries, 2 * len(space.depths)
    ratios, best = np.full(len(walk.states), np.inf), np.zeros(len(walk.states), np.int64)
    gains, costs = np.empty(32), np.empty(32)
    worth = np.zeros(n_nodes)
    for pattern in range(len(space.depths)):
        if excess_of(space, walk, pattern) > 0:
            worth[2 * pattern] = 1
            cutoff = cutoff_of(space.hiding_cutoffs, pattern)
            if surplus(cutoff.min_count, walk.counts[2 * pattern + 1], cutoff) < 0:
                worth[2 * pattern + 1] = -0.9 * cutoff.p / cutoff.q
    for group in range(len(ratios)):
        if walk.sizes[group] == 0:
            continue
        row_class, state = space.group_class[group], np.int64(walk.states[group])
        n_slots, useful = space.slot_starts[row_class + 1] - space.slot_starts[row_class], 0
        for slot in range(n_slots):
            gains[slot], costs[slot] = 0, space.prices[space.slot_starts[row_class] + slot]
            costs[slot] += price_of_length(space, row_class, np.uint32(state | 1 << slot))
        for entry in range(entries.starts[row_class], entries.starts[row_class + 1]):
            node, care = entries.nodes[entry], np.int64(entries.care[entry])
            if node >= n_nodes and not useful:
                break
            if state & care == entries.want[entry]:
                useful |= care if node < n_nodes and worth[node] > 0 else 0
                while care:
                    slot = lowest_bit(np.uint64(care))
                    costs[slot] += walk.node_prices[node]
                    gains[slot] += worth[node] if node < n_nodes else 0
                    care &= care - 1
        for slot in range(n_slots):
            if (useful & ~state) >> slot & 1:
                cost = costs[slot] + abs(costs[slot]) * bias[space.slot_starts[row_class] + slot]
                ratio = cost / max(gains[slot], 0.05)
                if ratio < ratios[group]:
                    ratios[group], best[group] = ratio, 1 << slot
    return ratios, best


@kernel
def flip_in_order(
    space: SearchSpace, walk: Walk, groups: np.ndarray, bits: np.ndarray, share: float
) -> int:
    """Take the groups' flips until each sensitive pattern has lost `share` of its excess."""
    entries, n_flipped = space.entries, 0
    goals = np.empty(len(space.depths), np.int64)
    for pattern in range(len(goals)):
        goals[pattern] = int(max(excess_of(space, walk, pattern), 0) * (1 - share))
    for group in groups:
        row_class, n_rows = space.group_class[group], np.int64(0)
        for entry in range(entries.starts[row_class], entries.starts[row_class + 1]):
            pattern = np.int64(entries.nodes[entry]) >> 1
            if pattern >= len(goals):
                break
            excess = excess_of(space, walk, pattern) - goals[pattern]
            if excess > 0:
                n_rows = max(n_rows, rows_to_hide(space, walk, pattern, group, bits[group], excess))
        if n_rows:
            flip(space, walk, group, bits[group], n_rows)
            keep_or_undo(walk, np.bool_(True), np.int64(0))
            n_flipped += 1
    return n_flipped


@kernel
def dilute(space: SearchSpace, walk: Walk, pattern: int) -> None:
    """Hide a rule by adding its antecedent to other rows, as far as those last."""
    n_misses = 0
    while excess_of(space, walk, pattern) > 0 and n_misses < TRIES:
        best, fewest = np.int64(-1), np.int64(0)
        for _ in range(8):
            group, bits = random_group(
                space, walk, 2 * pattern + 1, np.bool_(False), np.int64(TRIES)
            )
            if group >= 0 and (best < 0 or popcount(np.uint64(bits)) < popcount(np.uint64(fewest))):
                best, fewest = group, bits
        n_rows = rows_to_hide(space, walk, pattern, best, fewest, np.int64(1)) if best >= 0 else 0
        n_misses = 0 if n_rows else n_misses + 1
        if n_rows:
            flip(space, walk, best, fewest, n_rows)
            keep_or_undo(walk, np.bool_(True), np.int64(0))
