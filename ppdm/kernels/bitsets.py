"""Sets of rows, 64 to a word, and through them which rows hold which itemsets."""

import numpy as np

from ppdm.errors import BudgetExceeded
from ppdm.kernels.cells import Cells
from ppdm.kernels.jit import helper, kernel, lowest_bit, popcount

MAX_HOLDINGS = 150_000_000
_ROWS_A_PASS = 2**20  # so that the bitsets of many items stay small


def n_words(n_rows: int) -> int:
    return (n_rows + 63) // 64


def of(cells: Cells, codes: np.ndarray, n_codes: int, n_spare: int = 0) -> np.ndarray:
    """For each of the distinct `codes`, the rows that hold it; then some empty bitsets."""
    slot = np.full(n_codes, -1, np.int32)
    slot[codes] = np.arange(len(codes))
    bits = np.zeros((len(codes) + n_spare, n_words(cells.n_rows)), np.uint64)
    _fill(cells, slot, bits[: len(codes)])
    return bits


def of_all(n_rows: int) -> np.ndarray:
    bitset = np.full(n_words(n_rows), ~np.uint64(0))
    bitset[-1:] >>= np.uint64(-n_rows % 64)
    return bitset


def from_mask(mask: np.ndarray) -> np.ndarray:
    return np.packbits(np.pad(mask, (0, -len(mask) % 64)), bitorder="little").view(np.uint64)


def as_mask(bitset: np.ndarray, n_rows: int) -> np.ndarray:
    return np.unpackbits(bitset.view(np.uint8), count=n_rows, bitorder="little").view(bool)


def rows_of(bitset: np.ndarray, most: int | None = None) -> np.ndarray:
    """The rows in rising order, or only the first `most`."""
    rows = np.empty(size(bitset) if most is None else min(most, 64 * len(bitset)), np.int64)
    return rows[: _list_rows(bitset, rows)]


def count(cells: Cells, itemsets: Cells, *, absent: bool = False) -> np.ndarray:
    """How many rows hold each itemset or, with `absent`, none of its items."""
    counts = np.zeros(itemsets.n_rows, np.int64)
    for first in range(0, cells.n_rows if itemsets.n_rows else 0, _ROWS_A_PASS):
        starts = cells.starts[first : first + _ROWS_A_PASS + 1]
        part = Cells(starts - starts[0], cells.codes[starts[0] : starts[-1]])
        bits, slotted = _for_itemsets(part, itemsets)
        if absent:
            bits ^= of_all(part.n_rows)
        counts += _count(bits, slotted)
    return np.where(itemsets.lengths == 0, cells.n_rows, counts)


def holders(cells: Cells, itemsets: Cells) -> Cells:
    """For each non-empty itemset, the rows that hold it."""
    bits, slotted = _for_itemsets(cells, itemsets)
    counts = _count(bits, slotted)
    if counts.sum() > MAX_HOLDINGS:
        raise BudgetExceeded(
            f"This algorithm would track more than {MAX_HOLDINGS:,} pairs of a row and a pattern. "
            "Try a higher support, or least_trace."
        )
    found = Cells.from_lengths(counts, np.empty(counts.sum(), np.int32))
    _list_holders(bits, slotted, found)
    return found


def weigh(cells: Cells, itemsets: Cells, weights: np.ndarray) -> np.ndarray:
    """For each row, the summed weight of the non-empty itemsets that it holds."""
    return _weigh(*_for_itemsets(cells, itemsets), weights.astype(float), cells.n_rows)


def _for_itemsets(cells: Cells, itemsets: Cells) -> tuple[np.ndarray, Cells]:
    n_codes = max(cells.codes.max(initial=0), itemsets.codes.max(initial=0)) + 1
    used = itemsets.tally(int(n_codes)) > 0
    slots = (np.cumsum(used) - 1).astype(np.int32)
    return of(cells, np.flatnonzero(used), n_codes), Cells(itemsets.starts, slots[itemsets.codes])


@kernel
def size(bitset: np.ndarray) -> int:
    n_rows = 0
    for word in range(len(bitset)):
        n_rows += popcount(bitset[word])
    return n_rows


@kernel
def overlaps(bits: np.ndarray, bitset: np.ndarray) -> np.ndarray:
    """How many rows each of `bits` shares with `bitset`."""
    counts = np.empty(len(bits), np.int64)
    for index in range(len(bits)):
        other, n_rows = bits[index], 0
        for word in range(len(bitset)):
            n_rows += popcount(other[word] & bitset[word])
        counts[index] = n_rows
    return counts


@kernel
def has_rows(bitset: np.ndarray, rows: np.ndarray) -> np.ndarray:
    held = np.empty(len(rows), np.bool_)
    for index, row in enumerate(rows):
        held[index] = bitset[row >> 6] >> np.uint64(row & 63) & np.uint64(1)
    return held


@kernel
def put(bitset: np.ndarray, rows: np.ndarray, on: bool) -> np.ndarray:
    """Switch rows on or off; marks those that changed."""
    changed = np.empty(len(rows), np.bool_)
    for index, row in enumerate(rows):
        bit = np.uint64(1) << np.uint64(row & 63)
        changed[index] = (bitset[row >> 6] & bit != 0) != on
        if changed[index]:
            bitset[row >> 6] ^= bit
    return changed


@kernel
def add_to_rows(totals: np.ndarray, bitset: np.ndarray, amount: float) -> None:
    for word in range(len(bitset)):
        left = bitset[word]
        while left:
            totals[word * 64 + lowest_bit(left)] += amount
            left &= left - np.uint64(1)


@kernel
def _fill(cells: Cells, slot: np.ndarray, bits: np.ndarray) -> None:
    # One word of every bitset is gathered in a small array, whose spare last entry takes the
    # unwanted codes, so that the inner loop neither branches nor leaves the cache.
    gathered = np.zeros(len(bits) + 1, np.uint64)
    n_rows = len(cells.starts) - 1
    for word in range(bits.shape[1]):
        for row in range(word * 64, min(word * 64 + 64, n_rows)):
            bit = np.uint64(1) << np.uint64(row & 63)
            for cell in range(cells.starts[row], cells.starts[row + 1]):
                gathered[slot[np.uint32(cells.codes[np.uint64(cell)])]] |= bit
        for bitset in range(len(bits)):
            if gathered[bitset]:
                bits[bitset, word] = gathered[bitset]
                gathered[bitset] = 0


@helper
def _intersect(bits: np.ndarray, itemsets: Cells, itemset: int, shared: np.ndarray) -> None:
    shared.fill(~np.uint64(0))
    for cell in range(itemsets.starts[itemset], itemsets.starts[itemset + 1]):
        bitset = bits[itemsets.codes[cell]]
        for word in range(len(shared)):
            shared[word] &= bitset[word]


@kernel
def _list_rows(bitset: np.ndarray, rows: np.ndarray) -> int:
    """Fill `rows` for as long as there is room; returns how many there are."""
    n_rows = 0
    for word in range(len(bitset)):
        left = bitset[word]
        while left:
            if n_rows == len(rows):
                return n_rows
            rows[n_rows] = word * 64 + lowest_bit(left)
            left &= left - np.uint64(1)
            n_rows += 1
    return n_rows


@kernel
def _count(bits: np.ndarray, itemsets: Cells) -> np.ndarray:
    counts = np.empty(len(itemsets.starts) - 1, np.int64)
    shared = np.empty(bits.shape[1], np.uint64)
    for itemset in range(len(counts)):
        _intersect(bits, itemsets, itemset, shared)
        counts[itemset] = size(shared)
    return counts


@kernel
def _list_holders(bits: np.ndarray, itemsets: Cells, found: Cells) -> None:
    shared = np.empty(bits.shape[1], np.uint64)
    for itemset in range(len(itemsets.starts) - 1):
        _intersect(bits, itemsets, itemset, shared)
        _list_rows(shared, found.codes[found.starts[itemset] :])


@kernel
def _weigh(bits: np.ndarray, itemsets: Cells, weights: np.ndarray, n_rows: int) -> np.ndarray:
    totals, shared = np.zeros(n_rows), np.empty(bits.shape[1], np.uint64)
    for itemset in range(len(weights)):
        _intersect(bits, itemsets, itemset, shared)
        add_to_rows(totals, shared, weights[itemset])
    return totals
