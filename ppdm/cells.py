"""Sparse rows of integer codes: the storage under everything else."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from ppdm.jit import kernel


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
    def from_pairs(cls, rows: np.ndarray, codes: np.ndarray, n_rows: int) -> Self:
        """Gather (row, code) pairs by row, keeping their order within a row."""
        cells = cls.from_lengths(np.bincount(rows, minlength=n_rows), np.empty(len(codes), "i4"))
        _scatter(cells, np.require(rows, np.int64, ["C", "W"]), codes.astype(np.int32))
        return cells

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
    def firsts(self) -> np.ndarray:
        """The first code of each row, none of which is empty."""
        return self.codes[self.starts[:-1]]

    def row(self, number: int) -> np.ndarray:
        return self.codes[self.starts[number] : self.starts[number + 1]]

    def take(self, rows: np.ndarray) -> "Cells":
        lengths = self.starts[rows + 1] - self.starts[rows]
        taken = Cells.from_lengths(lengths, np.empty(lengths.sum(), np.int32))
        _gather(self, np.ascontiguousarray(rows, np.int64), taken)
        return taken

    def where(self, keep: np.ndarray) -> "Cells":
        """The same rows, with only the cells that `keep` marks."""
        return Cells(_keep(self, keep), self.codes[keep])

    def followed_by(self, other: "Cells") -> "Cells":
        starts = np.r_[self.starts, self.starts[-1] + other.starts[1:]]
        return Cells(starts, np.r_[self.codes, other.codes])

    def transposed(self, n_codes: int) -> "Cells":
        return Cells.from_pairs(self.codes, self.rows, n_codes)

    def tally(self, n_codes: int) -> np.ndarray:
        """How often each code occurs. Unlike `np.bincount`, it makes no 64-bit copy."""
        return _tally(self.codes, n_codes)

    def recoded(self, new_code: np.ndarray) -> "Cells":
        """Translate the codes, drop those that become -1, and sort and deduplicate each row."""
        return Cells(*_recode(self, new_code.astype(np.int32)))

    def merged(self, rows: np.ndarray, codes: np.ndarray, on: np.ndarray, n_rows: int) -> "Cells":
        """Switch the given cells, which are distinct and sorted, on or off."""
        return Cells(*_merge(self, rows, codes, on, n_rows))

    def minus(self, other: "Cells") -> "Cells":
        """The cells that `other` lacks in the same row. The rows of both are sorted."""
        return self.where(_absent(self, other))

    def differences(self, other: "Cells") -> np.ndarray:
        """For each row of the longer, how many codes only one of the two has."""
        return _differences(*sorted((self, other), key=lambda cells: cells.n_rows))

    def count_where(self, marked: np.ndarray) -> np.ndarray:
        """For each row, how many of its codes are marked."""
        return np.diff(_keep(self, marked[self.codes]))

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
        return self.total_rows(
            np.arange(self.n_rows), scramble(np.arange(self.codes.max(initial=0) + 1))
        )


def scramble(numbers: np.ndarray) -> np.ndarray:
    """Spread integers over 64 bits (SplitMix64), so that sums of them seldom collide."""
    mixed = numbers.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed ^= mixed >> np.uint64(shift)
        mixed *= np.uint64(factor)
    return mixed ^ (mixed >> np.uint64(31))


def classes_of(keys: np.ndarray) -> Cells:
    """The places of equal keys, a row for each key, in the order in which keys first appear."""
    numbers, distinct = pd.factorize(keys)
    return Cells.from_pairs(numbers, np.arange(len(keys)), len(distinct))


def distinct(row_lists: Sequence[np.ndarray], n_rows: int) -> np.ndarray:
    """The sorted union of some lists of rows."""
    marked = np.zeros(n_rows, bool)
    for rows in row_lists:
        marked[rows] = True
    return np.flatnonzero(marked)


def places_within(lengths: np.ndarray) -> np.ndarray:
    """0, 1, ... along each of a series of runs."""
    return np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)


@kernel
def _scatter(cells: Cells, rows: np.ndarray, codes: np.ndarray) -> None:
    free = cells.starts.copy()
    for pair in range(len(rows)):
        cells.codes[free[rows[pair]]] = codes[pair]
        free[rows[pair]] += 1


@kernel
def _tally(codes: np.ndarray, n_codes: int) -> np.ndarray:
    counts = np.zeros(n_codes, np.int64)
    for code in codes:
        counts[np.uint32(code)] += 1
    return counts


@kernel
def _recode(cells: Cells, new_code: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    starts, codes = np.empty_like(cells.starts), np.empty_like(cells.codes)
    starts[0] = end = 0
    for row in range(len(starts) - 1):
        start = end
        for cell in range(cells.starts[row], cells.starts[row + 1]):
            code = new_code[cells.codes[cell]]
            if code < 0:
                continue
            place = end  # an insertion sort: rows are short, and mostly sorted already
            while place > start and codes[place - 1] > code:
                place -= 1
            if place == start or codes[place - 1] != code:
                for moved in range(end, place, -1):
                    codes[moved] = codes[moved - 1]
                codes[place] = code
                end += 1
        starts[row + 1] = end
    return starts, codes[:end]


@kernel
def _merge(
    cells: Cells, rows: np.ndarray, switched: np.ndarray, on: np.ndarray, n_rows: int
) -> tuple[np.ndarray, np.ndarray]:
    starts = np.empty(n_rows + 1, np.int64)
    codes = np.empty(len(cells.codes) + len(rows), np.int32)
    starts[0] = end = cell = edit = 0
    for row in range(n_rows):
        stop = cells.starts[min(row + 1, len(cells.starts) - 1)]
        while edit < len(rows) and rows[edit] == row:
            while cell < stop and cells.codes[cell] <= switched[edit]:
                codes[end] = cells.codes[cell]
                end += cells.codes[cell] != switched[edit]
                cell += 1
            codes[end] = switched[edit]
            end += on[edit]
            edit += 1
        for kept in range(stop - cell):
            codes[np.uint64(end + kept)] = cells.codes[np.uint64(cell + kept)]
        end += stop - cell
        cell = stop
        starts[row + 1] = end
    return starts, codes[:end]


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
def _differences(shorter: Cells, longer: Cells) -> np.ndarray:
    counts = np.empty(len(longer.starts) - 1, np.int64)
    for row in range(len(counts)):
        mine, stop = np.uint64(longer.starts[row]), np.uint64(longer.starts[row + 1])
        counts[row] = stop - mine
        if row < len(shorter.starts) - 1:
            theirs, end = np.uint64(shorter.starts[row]), np.uint64(shorter.starts[row + 1])
            n_apart = counts[row] + np.int64(end - theirs)
            while mine < stop and theirs < end:
                own, other = longer.codes[mine], shorter.codes[theirs]
                if own == other:  # by far the usual case
                    mine, theirs, n_apart = mine + np.uint64(1), theirs + np.uint64(1), n_apart - 2
                else:
                    mine, theirs = mine + np.uint64(own < other), theirs + np.uint64(other < own)
            counts[row] = n_apart
    return counts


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
    for place, row in enumerate(rows):
        for cell in range(cells.starts[row], cells.starts[row + 1]):
            totals[place] += values[cells.codes[cell]]
    return totals


@kernel
def _keep(cells: Cells, keep: np.ndarray) -> np.ndarray:
    starts = np.empty_like(cells.starts)
    starts[0] = end = 0
    for row in range(len(starts) - 1):
        for cell in range(cells.starts[row], cells.starts[row + 1]):
            end += keep[np.uint64(cell)]
        starts[row + 1] = end
    return starts


@kernel
def _gather(cells: Cells, rows: np.ndarray, taken: Cells) -> None:
    for place in range(len(rows)):
        shift = cells.starts[rows[place]] - taken.starts[place]
        for cell in range(taken.starts[place], taken.starts[place + 1]):
            taken.codes[np.uint64(cell)] = cells.codes[np.uint64(cell + shift)]
