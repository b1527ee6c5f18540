"""The state of a search, and the steps that all its kernels share.

The rows of a class are kept in a few *groups*, each with one state. A *flip* takes or undoes some
options in some rows of a group, and updates every count that depends on them.
"""

from typing import NamedTuple

import numpy as np

from ppdm.hiding.search.model import Entries
from ppdm.hiding.search.watch import KEEP_WEIGHT
from ppdm.kernels.cells import Cells
from ppdm.kernels.jit import helper, kernel, lowest_bit, popcount
from ppdm.kernels.minability import Cutoff, cutoff_of, minable_count

# The entries of a walk's `counters`.
RANDOM, WORK, N_TOUCHED, N_LOGGED, EDITS = range(5)
LONGEST_MOVE = 24
WORK_A_STEP, WORK_A_PATTERN, TRIES = 150, 3, 24
_SHORT_ROW_PRICE = 50.0  # a row that is too short shows that it was edited
_SHARE_FELT_EARLY = np.float32(0.2)  # the share of a pattern's loss that is felt before it happens
_KEPT = np.float32(KEEP_WEIGHT)


class SearchSpace(NamedTuple):
    """What is the same for every walk."""

    entries: Entries
    entry_class: np.ndarray
    node_entries: Cells
    group_starts: np.ndarray
    group_class: np.ndarray
    slot_starts: np.ndarray
    prices: np.ndarray  # of each class's options
    shortening: np.ndarray  # for each class, the options that take an item and put none in
    spare: np.ndarray  # and how many items its rows can lose
    whole_starts: np.ndarray  # patterns are sorted by their itemset
    antecedent_patterns: Cells
    whole: np.ndarray
    antecedent: np.ndarray
    weights: np.ndarray
    cutoff: Cutoff
    hiding_cutoffs: Cutoff
    depths: np.ndarray
    most_edits: int


class Walk(NamedTuple):
    """One run of the annealing: the release that it has reached, and the move under way."""

    states: np.ndarray  # for each group, a bit for each option that is taken
    sizes: np.ndarray  # for each group, its number of rows
    counts: np.ndarray  # for each node
    counters: np.ndarray
    changes: np.ndarray  # what the move would add to the counts
    touched: np.ndarray  # the nodes whose counts it may change
    log: np.ndarray  # the groups that it changed, as they were
    needed: np.ndarray  # for each antecedent, the count that makes a rule minable: before and after
    is_touched: np.ndarray
    node_prices: np.ndarray


@helper
def span(starts: np.ndarray, row: int) -> tuple[int, int]:
    """Unsigned, which spares every index the test for a negative one."""
    return np.uint64(starts[row]), np.uint64(starts[row + 1])


@helper
def random_below(walk: Walk, bound: int) -> int:
    # Unsigned, since the compiler may assume that a signed product never wraps.
    state = np.uint64(walk.counters[RANDOM]) * np.uint64(6364136223846793005) + np.uint64(1)
    walk.counters[RANDOM] = state
    return (np.int64(state >> np.uint64(32)) * bound) >> 32


@helper
def random_bit(walk: Walk, bits: int) -> int:
    for _ in range(random_below(walk, popcount(np.uint64(bits)))):
        bits &= bits - 1
    return bits & -bits


@helper
def excess_of(space: SearchSpace, walk: Walk, pattern: int) -> int:
    """How many more rows a sensitive pattern must lose."""
    whole, antecedent = 2 * pattern, 2 * pattern + 1
    minable_at = minable_count(
        walk.counts[antecedent] + walk.changes[antecedent], cutoff_of(space.hiding_cutoffs, pattern)
    )
    return walk.counts[whole] + walk.changes[whole] + space.depths[pattern] - minable_at + 1


@helper
def rows_to_hide(
    space: SearchSpace, walk: Walk, pattern: int, group: int, bit: int, excess: int
) -> int:
    """How many rows of a group must flip a bit to work off an excess; 0 if that does not help."""
    entries, row_class = space.entries, space.group_class[group]
    min_count, p, q = cutoff = cutoff_of(space.hiding_cutoffs, pattern)
    state, fall, antecedent_fall = walk.states[group], 0, 0
    for entry in range(entries.starts[row_class], entries.starts[row_class + 1]):
        node, care, want = np.int64(entries.nodes[entry]), entries.care[entry], entries.want[entry]
        if node > 2 * pattern + 1:
            break
        change = np.int64(state & care == want) - np.int64((state ^ bit) & care == want)
        fall += change * (node == 2 * pattern)
        antecedent_fall += change * (node == 2 * pattern + 1)
    minable_at = minable_count(walk.counts[2 * pattern + 1] + walk.changes[2 * pattern + 1], cutoff)
    needed, rate = (
        excess + minable_at - min_count if fall > 0 else 2**62,
        fall * q - antecedent_fall * p,
    )
    if rate > 0:
        needed = min(needed, (excess * q + rate - 1) // rate)
    return min(needed, walk.sizes[group]) if excess > 0 and needed < 2**62 else 0


@helper
def price_of_length(space: SearchSpace, row_class: int, state: int) -> float:
    taken, shortening = np.uint64(state), np.uint64(space.shortening[row_class])
    n_lost = np.int64(popcount(taken & shortening)) - np.int64(popcount(taken & ~shortening))
    return _SHORT_ROW_PRICE * (n_lost > space.spare[row_class])


@kernel
def price_of_short_rows(space: SearchSpace, walk: Walk) -> float:
    total = 0.0
    for group in range(len(walk.states)):
        row_class = space.group_class[group]
        total += walk.sizes[group] * price_of_length(space, row_class, walk.states[group])
    return total


@helper
def flip(space: SearchSpace, walk: Walk, group: int, bits: int, n_rows: int) -> float:
    """Flip `bits` in some rows of a group. Returns the change in the edits' price."""
    counters, entries, row_class = walk.counters, space.entries, space.group_class[group]
    old = np.uint32(walk.states[group])
    new, target = np.uint32(old ^ bits), group
    for other in range(space.group_starts[row_class], space.group_starts[row_class + 1]):
        if walk.states[other] == new and walk.sizes[other]:
            target = other
            break
        if walk.sizes[other] == 0 and target == group:
            target = other
    if target == group:  # no room for another state
        n_rows = walk.sizes[group]
    for each in (group, target):
        entry = walk.log[counters[N_LOGGED]]
        entry[0], entry[1], entry[2] = each, walk.states[each], walk.sizes[each]
        counters[N_LOGGED] += 1
    walk.sizes[group] -= n_rows
    walk.sizes[target] += n_rows
    walk.states[target] = new

    start, stop = span(entries.starts, row_class)
    n_touched = np.uint64(counters[N_TOUCHED])
    for index in range(start, stop):
        care, want = entries.care[index], entries.want[index]
        change = np.int64(new & care == want) - np.int64(old & care == want)
        node = entries.nodes[index]
        walk.changes[node] += change * n_rows
        walk.touched[n_touched] = node
        first = np.uint8(change != 0) & ~walk.is_touched[node]
        walk.is_touched[node] |= first
        n_touched += np.uint64(first)
    counters[N_TOUCHED] = n_touched
    counters[WORK] += np.int64(stop - start) + WORK_A_STEP
    counters[EDITS] += n_rows * (popcount(np.uint64(new)) - popcount(np.uint64(old)))

    price = price_of_length(space, row_class, new) - price_of_length(space, row_class, old)
    while bits:
        bit = bits & -bits
        each = space.prices[space.slot_starts[row_class] + lowest_bit(np.uint64(bit))]
        price += each if new & bit else -each
        bits ^= bit
    return price * n_rows


@helper
def random_group(
    space: SearchSpace, walk: Walk, node: int, held: bool, tries: int
) -> tuple[int, int]:
    """A group that holds a node, or does not, and the bits that change that."""
    first = space.node_entries.starts[node]
    n_entries = space.node_entries.starts[node + 1] - first
    turn = 0
    for attempt in range(tries if n_entries else 0):
        turn = random_below(walk, n_entries) if attempt < TRIES else (turn + 1) % n_entries
        entry = space.node_entries.codes[first + turn]
        row_class, care = space.entry_class[entry], space.entries.care[entry]
        lowest, n_found, found, bits = space.group_starts[row_class], 0, -1, 0
        for group in range(lowest, space.group_starts[row_class + 1]):
            wrong = (walk.states[group] ^ space.entries.want[entry]) & care
            if walk.sizes[group] and (wrong == 0) == held:
                n_found += 1
                if n_found == 1 or random_below(walk, n_found) == 0:
                    found, bits = group, np.int64(care if held else wrong)
        walk.counters[WORK] += 15 + space.group_starts[row_class + 1] - lowest
        if n_found:
            return found, random_bit(walk, bits) if held else bits
    return np.int64(-1), np.int64(0)


@helper
def keep_or_undo(walk: Walk, keep: bool, edits_before: int) -> None:
    for index in range(walk.counters[N_TOUCHED]):
        node = walk.touched[index]
        if keep:
            walk.counts[node] += walk.changes[node]
            walk.needed[node, 0] = walk.needed[node, 1]
        walk.needed[node, 1] = walk.needed[node, 0]
        walk.changes[node] = walk.is_touched[node] = 0
    if not keep:
        walk.counters[EDITS] = edits_before
        for index in range(walk.counters[N_LOGGED] - 1, -1, -1):
            group = walk.log[index, 0]
            walk.states[group], walk.sizes[group] = walk.log[index, 1], walk.log[index, 2]
    walk.counters[N_TOUCHED] = walk.counters[N_LOGGED] = 0


@helper
def _loss(margin: int, weight: np.float32, width: np.float32) -> np.float32:
    """A step from 0 to the weight's size, with long tails that lead the search to its edge."""
    distance = np.float32(margin) + np.float32(0.5)
    near = width / (abs(distance) + width)
    safe = (distance > 0) == (weight > 0)
    one, size = np.float32(1), abs(weight)
    # A pattern to keep weighs far more once it is lost, but needs no more room than any other.
    early = _SHARE_FELT_EARLY * near * (size if size < _KEPT else one)
    return early if safe else size * (one - (one - _SHARE_FELT_EARLY) * near)


@helper
def rise(before: int, after: int, weight: np.float32, width: np.float32) -> np.float32:
    return _loss(after, weight, width) - _loss(before, weight, width)


@kernel
def price_nodes(space: SearchSpace, walk: Walk, width: np.float32) -> None:
    """What it would cost, to first order, if a node lost one row."""
    min_count, p, q = space.cutoff
    for node in range(len(walk.counts)):
        walk.node_prices[node] = 0
        walk.needed[node, 0] = walk.needed[node, 1] = minable_count(walk.counts[node], space.cutoff)
    for pattern in range(len(space.whole)):
        whole, antecedent, weight = (
            space.whole[pattern],
            space.antecedent[pattern],
            space.weights[pattern],
        )
        margin = walk.counts[whole] - walk.needed[antecedent, 0]
        slope = rise(margin + 1, margin - 1, weight, width) / 2
        walk.node_prices[whole] += slope
        if walk.needed[antecedent, 0] > min_count:
            walk.node_prices[antecedent] -= slope * (p / q)
    walk.counters[WORK] += 2 * WORK_A_PATTERN * len(space.whole)


@kernel
def recount(space: SearchSpace, walk: Walk) -> None:
    """Bring the counts from the original's to those under the walk's states."""
    entries = space.entries
    for group in range(len(walk.states)):
        row_class, state = space.group_class[group], walk.states[group]
        for entry in range(
            entries.starts[row_class], entries.starts[row_class + 1] if state else 0
        ):
            held = np.int64(state & entries.care[entry] == entries.want[entry])
            change = held - (entries.want[entry] == 0)
            walk.counts[entries.nodes[entry]] += walk.sizes[group] * change
