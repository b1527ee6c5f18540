"""Apriori's search (Agrawal and Srikant 1994), for miners that cannot simply count rows.

A *level* is the itemsets of one length. A *candidate* is an itemset whose subsets are all frequent.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ppdm.core.thresholds import Thresholds
from ppdm.core.transactions import Transactions
from ppdm.errors import BudgetExceeded, PpdmError
from ppdm.kernels.cells import Cells
from ppdm.mining import eclat, lattice
from ppdm.mining.itemsets import FrequentItemsets, Itemsets, pattern_budget
from ppdm.mining.rules import Rules


class Level(NamedTuple):
    """The candidates of one length. Both matrices have a row for each."""

    items: np.ndarray  # its item codes, rising
    subsets: np.ndarray  # without each of those items, it is this candidate of the level before


def check_rows(data: object, name: str) -> None:
    if not isinstance(data, Transactions):
        raise PpdmError(
            f"{name} must be Transactions, as ppdm.load and ppdm.read give them, "
            f"not {type(data).__name__}."
        )
    if not len(data):
        raise PpdmError(f"{name} has no rows.")
    if data.unknown:
        raise PpdmError(f"{name} has unknown cells. Settle them first, as by unknowns_as(0).")


def check_thresholds(thresholds: object) -> None:
    if not isinstance(thresholds, Thresholds):
        raise PpdmError(f"thresholds must be ppdm.Thresholds, not {thresholds!r}.")


def blank_rows(labels: tuple[str, ...], n_rows: int) -> Transactions:
    """Stands in for a database of which a miner knows only the items and the size."""
    return Transactions.from_codes(labels, Cells.empty(n_rows))


def mine_by_level(
    data: Transactions,
    thresholds: Thresholds,
    counts_of: Callable[[Level], np.ndarray],
    budget: int | None = None,
) -> Itemsets | Rules:
    """The rules or, without a confidence threshold, the itemsets that `counts_of` makes minable.

    Of `data`, only the labels and the number of rows are used. `budget` limits the candidates.
    """
    budget, min_count = pattern_budget(budget), thresholds.min_count(len(data))
    codes = np.arange(len(data.labels), dtype=np.int32)
    level = Level(codes[:, None], np.zeros((len(codes), 1), np.int64))
    if (room := budget - len(codes)) < 0:
        raise _too_many(thresholds, budget)
    counts = _capped(counts_of(level), level, np.array([len(data)]))
    kept = np.flatnonzero(counts >= min_count)
    ranked = codes[kept]
    tree = _nodes(np.full(len(kept), -1), np.arange(len(kept)), counts[kept])
    while len(kept) > 1:
        linked, first = lattice.link(tree), len(tree) - len(kept)
        found = np.empty((room, 2), np.int32)  # only the pages that get written take memory
        n_found = lattice.minimal_outsiders(linked, np.arange(len(tree)) >= first, found)
        if n_found < 0:
            raise _too_many(thresholds, budget)
        if not n_found:
            break
        room -= n_found
        parents, last_ranks = found[:n_found].T
        paths = linked.paths[linked.starts[first] :].reshape(len(kept), -1)
        ranks = np.column_stack([paths[parents - first], last_ranks])
        level = Level(ranked[ranks], kept[_subset_nodes(linked, ranks) - first])
        counts = _capped(counts_of(level), level, counts)
        kept = np.flatnonzero(counts >= min_count)
        tree = np.vstack([tree, _nodes(parents[kept], last_ranks[kept], counts[kept])])
    itemsets = FrequentItemsets(data, thresholds, ranked, tree)
    if thresholds.confidence is not None:
        return Rules.of(itemsets)
    # As a plain list, since a border would take its counts from `data`.
    return itemsets.take(np.arange(len(itemsets)))


def _capped(counts: np.ndarray, level: Level, counts_before: np.ndarray) -> np.ndarray:
    """In whole rows. An estimate may exceed a subset's, which would give a confidence above 1."""
    ceilings = counts_before[level.subsets].min(axis=1)
    return np.clip(np.rint(counts), 0, ceilings).astype(np.int64)


def _nodes(parents: np.ndarray, ranks: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Rows for the prefix tree in which mined itemsets are kept."""
    nodes = np.empty((len(counts), 3), np.int32)
    nodes[:, eclat.PARENT], nodes[:, eclat.RANK], nodes[:, eclat.COUNT] = parents, ranks, counts
    return nodes


def _subset_nodes(linked: lattice.Lattice, ranks: np.ndarray) -> np.ndarray:
    subsets = (np.delete(ranks, column, axis=1) for column in range(ranks.shape[1]))
    return np.column_stack([lattice.find(linked, Cells.from_matrix(each)) for each in subsets])


def _too_many(thresholds: Thresholds, budget: int) -> BudgetExceeded:
    return BudgetExceeded(
        f"More than {budget:,} candidate itemsets would have to be tried at {thresholds}. "
        "Try a higher support, or raise budget=."
    )
