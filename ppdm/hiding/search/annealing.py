"""Simulated annealing among valid releases, which settles the last few rows.

A move changes the state of some rows, then hides again whatever that exposed, and is kept or
undone as a whole.
"""

from typing import NamedTuple

import numpy as np

from ppdm.hiding.search.walks import (
    EDITS,
    LONGEST_MOVE,
    N_LOGGED,
    N_TOUCHED,
    TRIES,
    WORK,
    WORK_A_PATTERN,
    WORK_A_STEP,
    SearchSpace,
    Walk,
    excess_of,
    flip,
    keep_or_undo,
    price_nodes,
    random_below,
    random_bit,
    random_group,
    rise,
    rows_to_hide,
    span,
)
from ppdm.kernels.jit import helper, kernel
from ppdm.kernels.minability import minable_count

_OVERRUN_PRICE = 1e5  # for each edit past the cap


class CoolingStep(NamedTuple):
    width: np.float32  # in rows, over which a pattern's loss is smoothed
    temperature: float
    work: int


@helper
def _change_in_loss(space: SearchSpace, walk: Walk, width: np.float32) -> float:
    """By how much the move under way raises the smoothed count of side effects."""
    counts, changes, needed, harm, n_seen = walk.counts, walk.changes, walk.needed, 0.0, 0
    for index in range(walk.counters[N_TOUCHED]):
        node = walk.touched[index]
        needed[node, 1] = minable_count(counts[node] + changes[node], space.cutoff)
    for index in range(walk.counters[N_TOUCHED]):
        node = walk.touched[index]
        if changes[node]:
            old, new = counts[node], counts[node] + changes[node]
            for pattern in range(*span(space.whole_starts, node)):
                antecedent, weight = space.antecedent[pattern], space.weights[pattern]
                harm += rise(
                    old - needed[antecedent, 0], new - needed[antecedent, 1], weight, width
                )
            n_seen += space.whole_starts[node + 1] - space.whole_starts[node]
        if needed[node, 0] != needed[node, 1]:
            above = space.antecedent_patterns
            for cell in range(*span(above.starts, node)):
                other = np.uint32(above.codes[cell])
                whole, weight = space.whole[other], space.weights[other]
                if changes[whole] == 0:
                    count = counts[whole]
                    harm += rise(count - needed[node, 0], count - needed[node, 1], weight, width)
            n_seen += above.starts[node + 1] - above.starts[node]
    walk.counters[WORK] += WORK_A_PATTERN * (n_seen + walk.counters[N_TOUCHED])
    return harm


@helper
def _revived_pattern(space: SearchSpace, walk: Walk) -> int:
    """A sensitive pattern that the move under way has exposed, or -1."""
    n_nodes, found, n_found = 2 * len(space.depths), -1, 0
    for logged in range(0, walk.counters[N_LOGGED], 2):
        row_class = space.group_class[walk.log[logged, 0]]
        for entry in range(space.entries.starts[row_class], space.entries.starts[row_class + 1]):
            node = np.int64(space.entries.nodes[entry])
            if node >= n_nodes:
                break
            if walk.changes[node] and excess_of(space, walk, node >> 1) > 0:
                n_found += 1
                if n_found == 1 or random_below(walk, n_found) == 0:
                    found = node >> 1
    return found


@helper
def _propose(space: SearchSpace, walk: Walk, harmed_patterns: np.ndarray) -> tuple[int, int]:
    """A group and the bits to flip: to help a harmed pattern, to undo or swap an edit, or any."""
    kind = random_below(walk, 100)
    if kind < 30 and len(harmed_patterns):
        pattern = harmed_patterns[random_below(walk, len(harmed_patterns))]
        wanted, tries = space.weights[pattern] > 0, np.int64(TRIES)
        group, bit = -1, 0
        if random_below(walk, 3) == 0:
            group, bit = random_group(
                space, walk, np.int64(space.antecedent[pattern]), wanted, tries
            )
        if group < 0:
            group, bit = random_group(
                space, walk, np.int64(space.whole[pattern]), not wanted, tries
            )
        if group >= 0 and walk.states[group] & bit and random_below(walk, 2):
            row_class = space.group_class[group]
            bit |= 1 << random_below(
                walk, space.slot_starts[row_class + 1] - space.slot_starts[row_class]
            )
        return group, bit
    for _ in range(4 * TRIES):
        group = random_below(walk, len(walk.states))
        state, row_class = np.int64(walk.states[group]), space.group_class[group]
        walk.counters[WORK] += 8
        if walk.sizes[group] and (state or kind >= 90):
            any_bit = 1 << random_below(
                walk, space.slot_starts[row_class + 1] - space.slot_starts[row_class]
            )
            if kind >= 90:
                return group, any_bit
            return group, random_bit(walk, state) | (any_bit if kind >= 65 else 0)
    return np.int64(-1), np.int64(0)


@helper
def _move(space: SearchSpace, walk: Walk, most_rows: int, harmed_patterns: np.ndarray) -> float:
    """Make a random change and hide what it exposed. Returns the change in the edits' price."""
    group, bits = _propose(space, walk, harmed_patterns)
    if group < 0:
        return np.inf
    most = min(walk.sizes[group], most_rows)
    n_rows, cost = 1 + random_below(walk, 1 + random_below(walk, most)) if most > 1 else 1, 0.0
    for _ in range(LONGEST_MOVE):
        cost += flip(space, walk, group, bits, n_rows)
        pattern, group = _revived_pattern(space, walk), -1
        if pattern < 0:
            return cost
        if random_below(walk, 4) == 0:  # by more rows with the antecedent
            group, bits = random_group(space, walk, 2 * pattern + 1, np.bool_(False), np.int64(4))
        if group < 0:
            group, bits = random_group(
                space, walk, 2 * pattern, np.bool_(True), np.int64(4 * TRIES)
            )
        if group < 0:
            break
        n_rows = rows_to_hide(space, walk, pattern, group, bits, excess_of(space, walk, pattern))
        if n_rows == 0:
            break
    return np.inf


@kernel
def anneal(
    space: SearchSpace, walk: Walk, step: CoolingStep, harmed_patterns: np.ndarray, stop: np.ndarray
) -> None:
    """Where rules far outnumber nodes, a linear estimate turns most moves down cheaply."""
    counters, screening = walk.counters, len(space.whole) > 2 * len(walk.counts)
    counters[WORK], next_pricing, estimate_error = 0, 0, 1.0
    while counters[WORK] < step.work and not stop[0]:
        if counters[WORK] >= next_pricing:
            price_nodes(space, walk, step.width)
            next_pricing = counters[WORK] + 100 * len(space.whole) if screening else step.work
        counters[WORK] += WORK_A_STEP
        edits = counters[EDITS]
        cost = _move(space, walk, np.int64(4 * step.width + 2), harmed_patterns)
        cost += _OVERRUN_PRICE * (
            max(counters[EDITS], space.most_edits) - max(edits, space.most_edits)
        )
        allowance = -step.temperature * np.log((random_below(walk, 1 << 30) + 1) / (1 << 30)) - cost
        estimate, keep = 0.0, cost < np.inf
        if keep and screening:
            for node in walk.touched[: counters[N_TOUCHED]]:
                estimate -= walk.node_prices[node] * walk.changes[node]
            keep = estimate <= allowance + estimate_error
        if keep:
            harm = _change_in_loss(space, walk, step.width)
            keep = harm <= allowance
            estimate_error += 0.05 * (
                min(abs(harm - estimate), 4 * estimate_error + 0.1) - estimate_error
            )
        keep_or_undo(walk, keep, edits)
