"""Sparse rows of integer codes: the storage under everything else.

Large results are allocated outside the kernels, since numpy asks for huge pages and numba does not.
"""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numba import types
from numba.extending import typeof_impl
lazy from scipy.sparse import csr_array

from ppdm.kernels.jit import helper, kernel


class Cells(NamedTuple):
    """Row `r` holds `codes[starts[r]:starts[r + 1]]`."""

    starts: np.ndarray  # int64
    codes: np.ndarray  # int32

    @classmethod
    def from_lengths(cls, lengths: np.ndarray, codes: np.ndarray) -> Self:
        starts = np.zeros(len(lengths) + 1, np.int64)
        np.cumsum(lengths, out=starts[1:])
        return cls(starts, np.require(codes, np.int32, ["C", "W"]))

    @classmethod
    def from_lists(cls, rows: Iterable[Sequence[int]]) -> Self:
        rows = list(rows)
        lengths = np.fromiter(map(len, rows), np.int64, len(rows))
        return cls.from_lengths(lengths, np.fromiter(chain.from_iterable(rows), np.int32))

    @classmethod
    def from_matrix(cls, codes: np.ndarray) -> Self:
        return cls.from_lengths(np.full(len(codes), codes.shape[1]), codes.ravel())

    @classmethod
    def from_mask(cls, mask: np.ndarray) -> Self:
        """For each row of a boolean matrix, its marked columns."""
        return cls.from_lengths(mask.sum(axis=1), np.flatnonzero(mask) % max(mask.shape[1], 1))

    @classmethod
    def from_pairs(cls, rows: np.ndarray, codes: np.ndarray, n_rows: int) -> Self:
        """Gather (row, code) pairs by row, keeping their order within a row."""
        rows = np.require(rows, np.int64, ["C", "W"])
        cells = cls.from_lengths(np.bincount(rows, minlength=n_rows), np.empty(len(codes), "i4"))
        _scatter(rows, np.require(codes, np.int32, ["C", "W"]), cells, cells.starts.copy())
        return cells

    @classmethod
    def stacked(cls, *parts: Cells) -> Self:
        """The rows of one part after those of another."""
        lengths = np.concatenate([part.lengths for part in parts])
        return cls.from_lengths(lengths, np.concatenate([part.codes for part in parts]))

    @classmethod
    def empty(cls, n_rows: int) -> Self:
        """So many rows, with nothing in them."""
        return cls._room_for(n_rows, 0)

    @classmethod
    def _room_for(cls, n_rows: int, n_codes: int) -> Self:
        return cls(np.zeros(n_rows + 1, np.int64), np.empty(n_codes, np.int32))

    def read_only(self) -> Cells:
        return Cells(read_only(self.starts), read_only(self.codes))

    def _trimmed(self) -> Cells:
        return Cells(self.starts, self.codes[: self.starts[-1]])

    @property
    def n_rows(self) -> int:
        return len(self.starts) - 1

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.starts)

    @property
    def rows(self) -> np.ndarray:
        """The row of each cell."""
        return np.repeat(np.arange(self.n_rows), self.lengths)

    @property
    def columns(self) -> np.ndarray:
        """The index of each cell in its row."""
        return indices_within(self.lengths)

    @property
    def firsts(self) -> np.ndarray:
        """The first code of each row, none of which is empty."""
        return self.codes[self.starts[:-1]]

    def row(self, number: int) -> np.ndarray:
        return self.codes[self.starts[number] : self.starts[number + 1]]

    def take(self, rows: np.ndarray) -> Cells:
        lengths = self.starts[rows + 1] - self.starts[rows]
        taken = Cells.from_lengths(lengths, np.empty(lengths.sum(), np.int32))
        _gather(self, np.ascontiguousarray(rows, np.int64), taken)
        return taken

    def to_matrix(self, width: int, filler: int) -> np.ndarray:
        """The rows, cut or padded to `width`."""
        if (self.lengths == width).all():
            return self.codes.reshape(self.n_rows, width)
        matrix = np.full((self.n_rows, width), filler, np.int32)
        fitting = self.heads(np.full(self.n_rows, width))
        matrix[fitting.rows, fitting.columns] = fitting.codes
        return matrix

    def to_sparse(self, n_codes: int) -> csr_array:
        """A matrix with a 1 for each cell."""
        entries = np.ones(len(self.codes)), self.codes.copy(), self.starts.copy()
        return csr_array(entries, (self.n_rows, n_codes))

    def where(self, keep: np.ndarray) -> Cells:
        """The same rows, with only the cells that `keep` marks."""
        kept = Cells._room_for(self.n_rows, np.count_nonzero(keep) + 1)
        _keep(self, keep, kept)
        return kept._trimmed()

    def heads(self, lengths: np.ndarray) -> Cells:
        """The first `lengths[r]` codes of each row."""
        return self.where(self.columns < np.repeat(lengths, self.lengths))

    def extended(self, rows: np.ndarray, codes: np.ndarray) -> Cells:
        """With more codes at the ends of some rows, which may be new ones."""
        return Cells.from_pairs(np.r_[self.rows, rows], np.r_[self.codes, codes], self.n_rows)

    def transposed(self, n_codes: int) -> Cells:
        return Cells.from_pairs(self.codes, self.rows, n_codes)

    def tally(self, n_codes: int) -> np.ndarray:
        """How often each code occurs. Unlike `np.bincount`, it makes no 64-bit copy."""
        return _tally(self, n_codes)

    def recoded(self, new_code: np.ndarray) -> Cells:
        """Translate the codes, drop those that become -1, and sort and deduplicate each row."""
        recoded = Cells._room_for(self.n_rows, len(self.codes))
        _recode(self, new_code.astype(np.int32), recoded)
        return recoded._trimmed()

    def switched(self, rows: np.ndarray, codes: np.ndarray, on: np.ndarray, n_rows: int) -> Cells:
        """Sorted rows with the given cells switched on or off, one after the other."""
        switches = Cells.from_pairs(rows, 2 * codes.astype(np.int32) + on, n_rows)
        switched = Cells._room_for(n_rows, len(self.codes) + np.count_nonzero(on))
        _switch(self, switches, switched)
        return switched._trimmed()

    def has(self, rows: np.ndarray, codes: np.ndarray) -> np.ndarray:
        """Marks the (row, code) pairs that are cells."""
        return _has(self, rows, codes)

    def minus(self, other: Cells) -> Cells:
        """The cells that `other` lacks in the same row. The rows of both are sorted."""
        return self.where(_absent(self, other))

    def differences(self, other: Cells) -> np.ndarray:
        """For each row of the longer, how many codes only one of the two has."""
        shorter, longer = sorted((self, other), key=lambda cells: cells.n_rows)
        counts = longer.lengths
        _count_differences(shorter, longer, counts)
        return counts

    def count_where(self, marked: np.ndarray) -> np.ndarray:
        """For each row, how many of its codes are marked."""
        return self.total_rows(np.arange(self.n_rows), marked.astype(np.uint64)).view(np.int64)

    def total_rows(self, rows: np.ndarray, values: np.ndarray) -> np.ndarray:
        """For each of `rows`, the sum of its codes' values, which are 64-bit and wrap."""
        return _total_rows(self, rows, values)

    def tally_rows(self, rows: np.ndarray, n_codes: int) -> np.ndarray:
        return _tally_rows(self, rows, n_codes)

    def sums(self, values: np.ndarray) -> np.ndarray:
        """For each row, the sum of `values`, which has an entry a cell. Integers may wrap."""
        running = np.zeros(len(values) + 1, np.int64 if values.dtype == bool else values.dtype)
        np.cumsum(values, out=running[1:])
        return np.diff(running[self.starts])

    def digests(self) -> np.ndarray:
        """A 64-bit hash of each row, whatever the order of its codes."""
        hashes = scramble(np.arange(self.codes.max(initial=0) + 1))
        return self.total_rows(np.arange(self.n_rows), hashes)


@typeof_impl.register(Cells)
def _type_in_kernels(cells: Cells, context: Any) -> Any:
    """Read-only cells have the type of any others, or every kernel would be compiled twice."""
    arrays = [typeof_impl(array, context).copy(readonly=False) for array in cells]
    return types.BaseTuple.from_types(arrays, Cells)


def read_only(array: np.ndarray) -> np.ndarray:
    array.flags.writeable = False
    return array


def scramble(numbers: np.ndarray) -> np.ndarray:
    """Spread integers over 64 bits (SplitMix64), so that sums of them seldom collide."""
    mixed = numbers.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed ^= mixed >> np.uint64(shift)
        mixed *= np.uint64(factor)
    return mixed ^ (mixed >> np.uint64(31))


def classes_of(keys: np.ndarray) -> Cells:
    """The indices of equal keys, a row for each key, in the order in which keys first appear."""
    numbers, found = pd.factorize(keys)
    return Cells.from_pairs(numbers, np.arange(len(keys)), len(found))


def distinct(row_lists: Sequence[np.ndarray], n_rows: int) -> np.ndarray:
    """The sorted union of some lists of rows."""
    marked = np.zeros(n_rows, bool)
    for rows in row_lists:
        marked[rows] = True
    return np.flatnonzero(marked)


def indices_within(lengths: np.ndarray) -> np.ndarray:
    """0, 1, ... along each of a series of runs."""
    return np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)


@kernel
def _scatter(rows: np.ndarray, codes: np.ndarray, cells: Cells, free: np.ndarray) -> None:
    for pair in range(len(rows)):
        cells.codes[free[rows[pair]]] = codes[pair]
        free[rows[pair]] += 1


@kernel
def _tally(cells: Cells, n_codes: int) -> np.ndarray:
    counts = np.zeros(n_codes, np.int64)
    for code in cells.codes:
        counts[np.uint32(code)] += 1
    return counts


@helper
def _insertion_point(code: int, codes: np.ndarray, start: int, end: int) -> int:
    """Just past the codes that are no greater. Rows are short, and mostly grow at the end."""
    while end > start and codes[np.uint64(end - 1)] > code:
        end -= 1
    return end


@helper
def _insert(code: int, codes: np.ndarray, start: int, end: int) -> int:
    """Put a code into the sorted row `start:end`, unless it is there; returns the new end."""
    index = _insertion_point(code, codes, start, end)
    if index > start and codes[np.uint64(index - 1)] == code:
        return end
    for moved in range(end, index, -1):
        codes[np.uint64(moved)] = codes[np.uint64(moved - 1)]
    codes[np.uint64(index)] = code
    return end + 1


@helper
def _delete(code: int, codes: np.ndarray, start: int, end: int) -> int:
    index = _insertion_point(code, codes, start, end)
    if index == start or codes[np.uint64(index - 1)] != code:
        return end
    for moved in range(index, end):
        codes[np.uint64(moved - 1)] = codes[np.uint64(moved)]
    return end - 1


@kernel
def _recode(cells: Cells, new_code: np.ndarray, recoded: Cells) -> None:
    end = np.int64(0)
    for row in range(len(cells.starts) - 1):
        start = end
        for cell in range(cells.starts[row], cells.starts[row + 1]):
            code = new_code[cells.codes[cell]]
            if code >= 0:
                end = _insert(code, recoded.codes, start, end)
        recoded.starts[row + 1] = end


@kernel
def _switch(cells: Cells, switches: Cells, switched: Cells) -> None:
    """A switch is twice a code, plus one to turn it on."""
    end = np.int64(0)
    for row in range(len(switches.starts) - 1):
        start = end
        if row < len(cells.starts) - 1:
            for cell in range(cells.starts[row], cells.starts[row + 1]):
                switched.codes[np.uint64(end)] = cells.codes[np.uint64(cell)]
                end += 1
        for index in range(switches.starts[row], switches.starts[row + 1]):
            code = np.int32(switches.codes[index] >> 1)
            if switches.codes[index] & 1:
                end = _insert(code, switched.codes, start, end)
            else:
                end = _delete(code, switched.codes, start, end)
        switched.starts[row + 1] = end


@kernel
def _has(cells: Cells, rows: np.ndarray, codes: np.ndarray) -> np.ndarray:
    found = np.zeros(len(rows), np.bool_)
    for pair, row in enumerate(rows):
        for cell in range(cells.starts[row], cells.starts[row + 1]):
            found[pair] |= cells.codes[np.uint64(cell)] == codes[pair]
    return found


@kernel
def _absent(cells: Cells, other: Cells) -> np.ndarray:
    absent = np.ones(len(cells.codes), np.bool_)
    for row in range(min(len(cells.starts), len(other.starts)) - 1):
        theirs, stop = other.starts[row], other.starts[row + 1]
        for cell in range(cells.starts[row], cells.starts[row + 1]):
            while theirs < stop and other.codes[theirs] < cells.codes[cell]:
                theirs += 1
            absent[cell] = theirs == stop or other.codes[theirs] != cells.codes[cell]
    return absent


@kernel
def _count_differences(shorter: Cells, longer: Cells, counts: np.ndarray) -> None:
    """`counts` start as the longer's lengths."""
    one = np.uint64(1)
    for row in range(len(shorter.starts) - 1):
        mine, stop = np.uint64(longer.starts[row]), np.uint64(longer.starts[row + 1])
        theirs, end = np.uint64(shorter.starts[row]), np.uint64(shorter.starts[row + 1])
        n_apart = counts[row] + np.int64(end - theirs)
        while mine < stop and theirs < end:
            own, other = longer.codes[mine], shorter.codes[theirs]
            if own == other:  # by far the usual case
                mine, theirs, n_apart = mine + one, theirs + one, n_apart - 2
            elif own < other:
                mine += one
            else:
                theirs += one
        counts[row] = n_apart


@kernel
def _tally_rows(cells: Cells, rows: np.ndarray, n_codes: int) -> np.ndarray:
    counts = np.zeros(n_codes, np.int64)
    for row in rows:
        for cell in range(cells.starts[row], cells.starts[row + 1]):
            counts[cells.codes[cell]] += 1
    return counts


@kernel
def _total_rows(cells: Cells, rows: np.ndarray, values: np.ndarray) -> np.ndarray:
    totals = np.zeros(len(rows), np.uint64)
    for index, row in enumerate(rows):
        for cell in range(cells.starts[row], cells.starts[row + 1]):
            totals[index] += values[cells.codes[cell]]
    return totals


@kernel
def _keep(cells: Cells, keep: np.ndarray, kept: Cells) -> None:
    """Every code is written, to spare a branch, so `kept` needs one place to spare."""
    end = 0
    for row in range(len(cells.starts) - 1):
        for cell in range(cells.starts[row], cells.starts[row + 1]):
            kept.codes[np.uint64(end)] = cells.codes[np.uint64(cell)]
            end += keep[np.uint64(cell)]
        kept.starts[row + 1] = end


@kernel
def _gather(cells: Cells, rows: np.ndarray, taken: Cells) -> None:
    for index in range(len(rows)):
        shift = cells.starts[rows[index]] - taken.starts[index]
        for cell in range(taken.starts[index], taken.starts[index + 1]):
            taken.codes[np.uint64(cell)] = cells.codes[np.uint64(cell + shift)]
