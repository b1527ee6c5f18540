"""Fast hiding of sensitive association rules (Weng, Chen and Lo 2008)."""

from typing import NamedTuple

import numpy as np

from ppdm import bitsets
from ppdm.cells import Cells
from ppdm.hiding import steps
from ppdm.hiding.catalogue import algorithm
from ppdm.hiding.draft import Draft
from ppdm.hiding.problem import Problem
from ppdm.jit import helper, kernel, lowest_bit, popcount, prefetch
from ppdm.patterns import Rule, sides_of
from ppdm.thresholds import Cutoff

# A row's level is the negated logarithm of its weight, in steps too fine to merge two weights.
_STEPS_A_DOUBLING = 2**15
_UNWEIGHED, _SPENT = -(2**31), 2**31 - 1
_WHOLE, _ANTECEDENT = range(2)
_AHEAD = 8  # rows


class _Index(NamedTuple):
    """Bitsets of rules, so that a row is weighed against 64 of them at a time.

    A rule's items have *places*, those of the antecedent first. A row supports the rules of which
    it fills every place.
    """

    fills: np.ndarray  # for each item, place after place, the rules that have it there
    unused: np.ndarray  # place after place, the rules that are too short for it
    n_antecedent_places: int
    with_item: np.ndarray  # for each side and item


class _Ledger(NamedTuple):
    rows: Cells  # their sensitive items; a removed one has its bits flipped
    lengths: np.ndarray
    levels: np.ndarray
    logarithms: np.ndarray
    counts: np.ndarray  # for each rule and side
    cutoff: Cutoff
    active: np.ndarray
    on_brink: np.ndarray  # hidden, but minable if the antecedent lost a row


@algorithm(paper="Weng, Chen and Lo 2008", hides="rules", reconstruction=True)
def fhsar(draft: Draft, problem: Problem) -> None:
    """From the heaviest row, remove the item found in most of the sensitive rules that it supports.

    A row weighs that number over 2^(length − 1). A removal that would bring a hidden rule back is
    passed over, so rows can run out.
    """
    if not problem.minable:
        return
    items = sorted(steps.covers(problem.rules), key=problem.data.code_of.__getitem__)
    index, ledger = _index(problem.rules, items), _ledger(draft, problem, items)
    while ledger.active.any() and (level := int(ledger.levels.min())) < _SPENT:
        _sanitize(index, ledger, np.flatnonzero(ledger.levels == level), level)
    removed = ledger.rows.where(ledger.rows.codes < 0)
    by_item = Cells(removed.starts, ~removed.codes).transposed(len(items))
    for number, item in enumerate(items):
        draft.remove(item, by_item.row(number))


def _index(rules: list[Rule], items: list[str]) -> _Index:
    number_of = {item: number for number, item in enumerate(items)}
    n_left = max(len(rule.antecedent) for rule in rules)
    n_places = n_left + max(len(rule.consequent) for rule in rules)
    placed = Cells.from_lists(
        [
            number_of[item] * n_places + place
            for first, side in ((0, rule.antecedent), (n_left, rule.consequent))
            for place, item in enumerate(side, first)
        ]
        for rule in rules
    )
    n_codes = len(items) * n_places
    fills = bitsets.of(placed, np.arange(n_codes), n_codes).reshape(len(items), n_places, -1)
    unused = bitsets.of_all(len(rules)) & ~np.bitwise_or.reduce(fills, axis=0)
    with_item = [np.bitwise_or.reduce(side, axis=1) for side in (fills, fills[:, :n_left])]
    return _Index(fills.reshape(len(items), -1), unused.ravel(), n_left, np.array(with_item))


def _ledger(draft: Draft, problem: Problem, items: list[str]) -> _Ledger:
    data, rules = problem.data, problem.rules
    number_of = np.full(len(data.labels), -1)
    number_of[data.codes(items)] = np.arange(len(items))
    counts = np.reshape([draft.count(side) for side in sides_of(rules)], (-1, 2))
    cutoff = problem.thresholds.cutoff(len(data))
    active = np.array([rule in problem.minable for rule in rules])
    on_brink = ~active & (counts[:, _WHOLE] >= cutoff.bars(counts[:, _ANTECEDENT] - 1))
    return _Ledger(
        data.cells.recoded(number_of),
        draft.lengths.copy(),
        np.full(len(data), _UNWEIGHED, np.int32),
        np.rint(_STEPS_A_DOUBLING * np.log2(np.arange(1, len(rules) + 1))).astype(np.int64),
        counts,
        cutoff,
        bitsets.from_marks(active),
        bitsets.from_marks(on_brink),
    )


@kernel
def _sanitize(index: _Index, ledger: _Ledger, rows: np.ndarray, level: int) -> None:
    """Take items from each row for as long as it is as heavy as `level`; then note its own."""
    cells, filled = ledger.rows, np.empty_like(index.unused)
    held = np.empty((4, len(ledger.active)), np.uint64)
    for turn, row in enumerate(rows):
        prefetch(cells.starts, rows[min(turn + 2 * _AHEAD, len(rows) - 1)])
        prefetch(cells.codes, cells.starts[rows[min(turn + _AHEAD, len(rows) - 1)]])
        items = cells.codes[cells.starts[row] : cells.starts[row + 1]]
        _find_held(index, items, filled, held)
        while True:
            n_rules, place = _victim(index, ledger, items, held)
            if not n_rules:
                ledger.levels[row] = _SPENT
                break
            length = ledger.lengths[row]
            ledger.levels[row] = _STEPS_A_DOUBLING * length - ledger.logarithms[n_rules - 1]
            if ledger.levels[row] > level:
                break
            _count_down(index, ledger, items[place], held)
            items[place], ledger.lengths[row] = ~items[place], length - 1


@helper
def _find_held(index: _Index, items: np.ndarray, filled: np.ndarray, held: np.ndarray) -> None:
    """The rules of which a row holds the whole, and those of which it holds the antecedent."""
    n_words = held.shape[1]
    for word in range(len(filled)):
        filled[word] = index.unused[word]
    for item in items:
        if item >= 0:
            fills = index.fills[item]
            for word in range(len(filled)):
                filled[word] |= fills[word]
    for word in range(n_words):
        rules = filled[word]
        for place in range(1, index.n_antecedent_places):
            rules &= filled[np.uint64(place * n_words + word)]
        held[_ANTECEDENT, word] = rules
        for place in range(index.n_antecedent_places, len(filled) // n_words):
            rules &= filled[np.uint64(place * n_words + word)]
        held[_WHOLE, word] = rules


@helper
def _victim(index: _Index, ledger: _Ledger, items: np.ndarray, held: np.ndarray) -> tuple[int, int]:
    """The most active rules that one of a row's items is in, and that item's place."""
    voting, vetoing, any_vote = held[2], held[3], np.uint64(0)
    for word in range(len(voting)):
        voting[word] = held[_WHOLE, word] & ledger.active[word]
        vetoing[word] = held[_ANTECEDENT, word] & ~held[_WHOLE, word] & ledger.on_brink[word]
        any_vote |= voting[word]
    most, victim = 0, -1
    for place in range(len(items) if any_vote else 0):
        if items[place] >= 0:
            item, votes, veto = np.uint32(items[place]), 0, np.uint64(0)
            for word in range(len(voting)):
                votes += popcount(voting[word] & index.with_item[_WHOLE, item, word])
                veto |= vetoing[word] & index.with_item[_ANTECEDENT, item, word]
            if votes > most and not veto:
                most, victim = votes, place
    return most, victim


@helper
def _count_down(index: _Index, ledger: _Ledger, item: int, held: np.ndarray) -> None:
    min_count, p, q = ledger.cutoff
    for word in range(held.shape[1]):
        wholes = held[_WHOLE, word] & index.with_item[_WHOLE, item, word]
        antecedents = held[_ANTECEDENT, word] & index.with_item[_ANTECEDENT, item, word]
        held[_WHOLE, word] ^= wholes
        held[_ANTECEDENT, word] ^= antecedents
        left, minable, nearly = wholes | antecedents, np.uint64(0), np.uint64(0)
        untouched = ~left
        while left:
            bit = np.uint64(lowest_bit(left))
            counts = ledger.counts[64 * word + np.int64(bit)]
            counts[_WHOLE] -= np.int64(wholes >> bit) & 1
            counts[_ANTECEDENT] -= np.int64(antecedents >> bit) & 1
            frequent = counts[_WHOLE] >= min_count
            surplus = counts[_WHOLE] * q - counts[_ANTECEDENT] * p
            minable |= np.uint64(frequent & (surplus >= 0)) << bit
            nearly |= np.uint64(frequent & (surplus + p >= 0)) << bit
            left &= left - np.uint64(1)
        ledger.active[word] &= untouched | minable
        ledger.on_brink[word] = (ledger.on_brink[word] & untouched | nearly) & ~ledger.active[word]
