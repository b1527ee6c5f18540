"""The search for frequent itemsets: Eclat (Zaki et al. 1997) on bitsets.

Items are ranked from rare to common, and an itemset is a path of rising ranks in a prefix tree.
On dense data, one set of bitsets spans all rows. On sparse data those would be mostly zeros, so
each item gets short bitsets of its own, over just the rows that hold it and for just the items
that are frequent beside it.
"""

from typing import NamedTuple

import numpy as np

from ppdm.kernels import bitsets
from ppdm.kernels.cells import Cells
from ppdm.kernels.jit import helper, kernel, popcount, prefetch

# A tree has a row a node, and these columns. Node r is the single item of rank r. The children
# of a node are adjacent, in rank order, and come after it.
PARENT, RANK, COUNT = range(3)
# A budget of 2**31 patterns is spent before an itemset passes 31 items.
MAX_LENGTH = 32
# Roughly how many bitset words are intersected in the time that one cell is projected.
_WORDS_A_CELL = 12
_WORDS_TO_START = 8  # an intersection, however short
# Roughly how many items' counts are checked in the time that one cell is read again.
_ITEMS_A_CELL = 4
# An item's rows lie far apart in memory, so each is asked for this many rows early.
_AHEAD = 16


class Limits(NamedTuple):
    min_count: int
    max_length: int
    budget: int


class _Tails(NamedTuple):
    """For each item, what follows it in each of its rows."""

    ranks: np.ndarray  # every row, as sorted ranks and closed by -1
    bounds: np.ndarray  # each item's part of `offsets`
    offsets: np.ndarray  # in `ranks`


def grow_tree(
    cells: Cells, item_counts: np.ndarray, ranked: np.ndarray, limits: Limits
) -> np.ndarray | None:
    """The tree over the frequent items `ranked`, or None if it would pass the budget."""
    counts, n_items = item_counts[ranked], len(ranked)
    tree = np.empty((max(n_items, 4096), 3), np.int32)
    tree[:n_items, PARENT], tree[:n_items, RANK] = -1, np.arange(n_items)
    tree[:n_items, COUNT] = counts
    mean_length = counts.sum() / max(cells.n_rows, 1)
    words_a_pair = bitsets.n_words(cells.n_rows) + _WORDS_TO_START
    if limits.max_length == 1:
        size = n_items
    elif n_items**2 * words_a_pair <= _WORDS_A_CELL * cells.n_rows * (mean_length + 2) ** 2:
        pool = bitsets.of(cells, ranked, len(item_counts), n_spare=3 * n_items)
        tree, size = _descend(tree, np.int64(0), n_items, pool, cells.n_rows, limits)
    else:
        rank = np.full(len(item_counts), -1, np.int32)
        rank[ranked] = np.arange(n_items)
        tails = _Tails(
            np.empty(counts.sum() + cells.n_rows, np.int32),
            np.r_[0, counts.cumsum()],
            np.empty(counts.sum(), np.uint32),
        )
        _index_tails(cells, rank, tails)
        tree, size = _project(tree, tails, limits)
    return tree[:size] if size <= limits.budget else None


@kernel
def _with_room(tree: np.ndarray, size: int, wanted: int) -> np.ndarray:
    if size + wanted <= len(tree):
        return tree
    larger = np.empty((4 * (size + wanted), 3), np.int32)
    old, new = tree.reshape(-1), larger.reshape(-1)
    for entry in range(3 * size):
        new[entry] = old[entry]
    return larger


@kernel
def _descend(
    tree: np.ndarray, first: int, size: int, pool: np.ndarray, n_rows: int, limits: Limits
) -> tuple[np.ndarray, int]:
    """Grow the subtrees of the siblings `first:size`, whose bitsets over `n_rows` open `pool`."""
    width, n_words = size - first, pool.shape[1]
    min_count, max_length, budget = limits
    # More bitsets are stacked on them; `slots[depth, k]` is that of the k-th sibling at a depth.
    n_pooled = width
    slots = np.empty((MAX_LENGTH + 1, width), np.uint32)
    levels = np.empty((MAX_LENGTH + 1, 5), np.int64)
    for sibling in range(width):
        slots[0, sibling] = sibling
    depth, node, stop, parent_count = 0, first, size, n_rows
    while True:
        while node >= stop - 1:
            if depth == 0:
                return tree, size
            depth -= 1
            first, node, stop, parent_count, n_pooled = levels[depth]
        if size > budget or depth == MAX_LENGTH:
            return tree, budget + 1
        if size + width > len(tree):
            tree = _with_room(tree, size, width)
        if n_pooled + stop - node > len(pool):
            larger = np.empty((2 * (n_pooled + stop - node), n_words), np.uint64)
            for slot in range(n_pooled):
                for word in range(n_words):
                    larger[slot, word] = pool[slot, word]
            pool = larger

        own, own_count = slots[depth, node - first], tree[node, COUNT]
        first_child, free = size, np.uint32(n_pooled)
        for other in range(node + 1, stop):
            slot, count = slots[depth, other - first], np.int64(tree[other, COUNT])
            # An item that is in every row of the parent changes nothing: reuse the other bitset.
            if count == parent_count:
                slot, count = own, np.int64(own_count)
            elif own_count != parent_count:
                count = np.int64(0)
                target, left, right = pool[free], pool[own], pool[slot]
                for word in range(n_words):
                    shared = left[word] & right[word]
                    target[word] = shared
                    count += popcount(shared)
                slot = free
                free = np.uint32(free + (count >= min_count))
            if count >= min_count:
                slots[depth + 1, size - first_child] = slot
                tree[size, PARENT], tree[size, RANK] = node, tree[other, RANK]
                tree[size, COUNT] = count
                size += 1

        node += 1
        if size - first_child > 1 and depth + 2 < max_length:
            for field, value in enumerate((first, node, stop, parent_count, n_pooled)):
                levels[depth, field] = value
            first, node, stop = first_child, first_child, size
            parent_count, n_pooled = np.int64(own_count), np.int64(free)
            depth += 1


@kernel
def _project(tree: np.ndarray, tails: _Tails, limits: Limits) -> tuple[np.ndarray, int]:
    """Grow each item's subtree from the rows that hold it."""
    ranks, bounds, indices = tails
    n_items = size = len(bounds) - 1
    min_count, max_length, budget = limits
    deeper = Limits(min_count, max_length - 1, budget)
    beside = np.zeros(n_items, np.int32)
    slot = np.zeros(n_items, np.uint32)  # bitset 0 is a bin for the items that are rare beside one
    for item in range(n_items):
        own_tails, n_cells = indices[bounds[item] : bounds[item + 1]], 0
        for row, start in enumerate(own_tails):
            prefetch(ranks, own_tails[min(row + _AHEAD, len(own_tails) - 1)])
            cell = start
            while ranks[cell] >= 0:
                beside[np.uint32(ranks[cell])] += 1
                cell += np.uint32(1)
            n_cells += cell - start

        tree, first = _with_room(tree, size, n_items), size
        # Of a large catalogue, few items stand beside this one: then only those are looked at.
        if _ITEMS_A_CELL * n_cells < n_items - item:
            for cell in own_tails:
                while ranks[cell] >= 0:
                    size = _add_if_frequent(
                        tree, first, size, item, np.int64(ranks[cell]), beside, min_count
                    )
                    cell += np.uint32(1)
        else:
            for other in range(item + 1, n_items):
                size = _add_if_frequent(tree, first, size, item, other, beside, min_count)

        if size - first > 1 and max_length > 2:
            for child in range(first, size):
                slot[tree[child, RANK]] = child - first + 1
            bits = np.zeros((size - first + 1, (len(own_tails) + 63) // 64), np.uint64)
            for row, cell in enumerate(own_tails):
                prefetch(ranks, own_tails[min(row + _AHEAD, len(own_tails) - 1)])
                word, bit = np.uint64(row >> 6), np.uint64(1) << np.uint64(row & 63)
                while ranks[cell] >= 0:
                    bits[slot[np.uint32(ranks[cell])], word] |= bit
                    cell += np.uint32(1)
            for child in range(first, size):
                slot[tree[child, RANK]] = 0
            tree, size = _descend(tree, first, size, bits[1:], len(own_tails), deeper)
        if size > budget:
            break
    return tree, size


@helper
def _add_if_frequent(
    tree: np.ndarray, first: int, size: int, item: int, other: int, beside: np.ndarray, least: int
) -> int:
    """Insert a pair among the children `first:size`, and clear its count; returns the new size."""
    count, beside[other] = beside[other], 0
    if count < least:
        return size
    child = size
    while child > first and tree[child - 1, RANK] > other:
        tree[child, RANK], tree[child, COUNT] = tree[child - 1, RANK], tree[child - 1, COUNT]
        child -= 1
    tree[size, PARENT], tree[child, RANK], tree[child, COUNT] = item, other, count
    return size + 1


@kernel
def _index_tails(cells: Cells, rank: np.ndarray, tails: _Tails) -> None:
    ranks, free, end = tails.ranks, tails.bounds.copy(), 0
    found = np.empty(len(free), np.int32)
    for row in range(len(cells.starts) - 1):
        length = 0
        for cell in range(cells.starts[row], cells.starts[row + 1]):
            found[length] = rank[np.uint32(cells.codes[np.uint64(cell)])]
            length += found[length] >= 0
        for one in range(length):
            # Counting the smaller ranks sorts a short row without a branch to mispredict.
            item, index = found[one], end
            for other in range(length):
                index += found[other] < item
            ranks[index] = item
            tails.offsets[free[item]] = index + 1
            free[item] += 1
        ranks[end + length] = -1
        end += length + 1
