"""Fast hiding of sensitive association rules (Weng, Chen and Lo 2008)."""

import heapq
from typing import NamedTuple

import numpy as np

from ppdm import bitsets
from ppdm.cells import Cells
from ppdm.hiding import steps
from ppdm.hiding.catalogue import algorithm
from ppdm.hiding.draft import Draft
from ppdm.hiding.problem import Problem
from ppdm.jit import helper, kernel


class _Ledger(NamedTuple):
    """Itemset 2r is rule r's whole, and 2r + 1 its antecedent."""

    held: Cells  # for each row, its itemsets; one that it has lost becomes -1
    members: Cells
    counts: np.ndarray
    lengths: np.ndarray
    active: np.ndarray
    limits: tuple[int, int, int]


@algorithm(paper="Weng, Chen and Lo 2008", hides="rules", reconstruction=True)
def fhsar(draft: Draft, problem: Problem) -> None:
    """From the heaviest row, remove the item found in most of the sensitive rules that it supports.

    A row weighs that number over 2^(length − 1). A removal that would bring a hidden rule back is
    passed over, so rows can run out.
    """
    data, rules, thresholds = problem.data, problem.rules, problem.thresholds
    sides = [side for rule in rules for side in (rule.items, rule.antecedent)]
    members = Cells.from_lists(map(data.codes, sides))
    rows = np.flatnonzero(steps.degrees(draft, problem.minable))
    ledger = _Ledger(
        steps.holdings(draft, rows, members),
        members,
        bitsets.count(data.cells, members),
        draft.lengths[rows],
        np.array([rule in problem.minable for rule in rules], bool),
        (thresholds.min_count(len(draft)), *thresholds.min_confidence.as_integer_ratio()),
    )
    places, items = _heaviest_first(ledger, len(data.labels)).T
    for item in np.unique(items):
        draft.remove(data.labels[item], rows[places[items == item]])


@helper
def _minable(ledger: _Ledger, rule: int, fewer_antecedents: int) -> bool:
    min_count, p, q = ledger.limits
    count = ledger.counts[2 * rule]
    return count >= min_count and count * q >= (ledger.counts[2 * rule + 1] - fewer_antecedents) * p


@helper
def _weigh(ledger: _Ledger, row: int, tally: np.ndarray) -> tuple[float, int]:
    """The row's weight, as a negated logarithm, and its victim: -1 if it has none."""
    members, held = (
        ledger.members,
        ledger.held.codes[ledger.held.starts[row] : ledger.held.starts[row + 1]],
    )
    for place, itemset in enumerate(held):
        if itemset < 0:
            continue
        votes, rule = 0, itemset >> 1
        if ledger.active[rule]:
            votes = 1 - (itemset & 1)
        elif (
            itemset & 1
            and _minable(ledger, rule, 1)
            and not (place and held[place - 1] == itemset - 1)
        ):
            votes = -len(ledger.active)  # a veto
        for cell in range(members.starts[itemset], members.starts[itemset + 1] if votes else 0):
            tally[members.codes[cell]] += votes
    most, victim = 0, -1
    for itemset in held:
        for cell in range(
            members.starts[itemset], members.starts[itemset + 1] if itemset >= 0 else 0
        ):
            item = members.codes[cell]
            if tally[item] > most or (tally[item] == most and item < victim):
                most, victim = tally[item], item
            tally[item] = 0
    return ledger.lengths[row] - np.log2(max(most, 1)), victim


@kernel
def _heaviest_first(ledger: _Ledger, n_items: int) -> np.ndarray:
    held, members, tally = ledger.held, ledger.members, np.zeros(n_items, np.int64)
    removals, n_done, n_active = np.empty((len(held.codes), 2), np.int64), 0, 0
    for active in ledger.active:
        n_active += active
    queue = [(_weigh(ledger, row, tally)[0], row) for row in range(len(ledger.lengths))]
    heapq.heapify(queue)
    while n_active and queue:
        queued, row = queue[0]
        weight, victim = _weigh(ledger, row, tally)
        if victim < 0:
            heapq.heappop(queue)
        elif weight != queued:
            heapq.heapreplace(queue, (weight, row))
        else:
            removals[n_done, 0], removals[n_done, 1] = row, victim
            ledger.lengths[row] -= 1
            n_done += 1
            for place in range(held.starts[row + 1] - 1, held.starts[row] - 1, -1):
                itemset = held.codes[place]
                for cell in range(
                    members.starts[itemset], members.starts[itemset + 1] if itemset >= 0 else 0
                ):
                    if members.codes[cell] == victim:
                        ledger.counts[itemset] -= 1
                        held.codes[place] = -1
                        if ledger.active[itemset >> 1] and not _minable(ledger, itemset >> 1, 0):
                            ledger.active[itemset >> 1] = False
                            n_active -= 1
    return removals[:n_done]
