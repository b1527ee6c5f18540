"""Hiding by building a new database from the patterns that may be seen.

Guo, Y. (2007). Reconstruction-based association rule hiding. SIGMOD Ph.D. Workshop on Innovative
Database Research. We know it from Umm-e-Asma (2012), section 2.3.7, and from recollection.
"""

import numpy as np

from ppdm.core.patterns import Itemset
from ppdm.core.transactions import Transactions
from ppdm.hiding import steps
from ppdm.hiding.draft import Draft
from ppdm.hiding.problem import Problem
from ppdm.hiding.registry import algorithm
from ppdm.kernels import bitsets
from ppdm.kernels.cells import Cells


@algorithm(
    paper="Guo 2007",
    hides="itemsets",
    edits="rebuild",
    guarantee=True,
    family="other",
    basis="reconstruction",
)
def guo_reconstruction(draft: Draft, problem: Problem) -> Transactions | None:
    """Build a new database from an FP-tree of the frequent itemsets that hold no sensitive one.

    An *FP-tree* lists each row's items from the commonest down, and merges rows that start alike.
    Each itemset is inserted as a path, longest first, with the part of its count that earlier
    paths do not yet cover. The infrequent items are then scattered over random rows.

    No released row stands for a row of the original. No count is promised to be exact, and on dense
    data many ghosts arise. The sources do not say how paths overlap, so that is our choice:

    - The tree has as many rows as the original, and is held as those rows. It grows an item at a
      time, and an itemset's last item goes into rows that already hold the others.
    - It goes first where it raises the fewest counts that are already met. Ties go to the shortest
      row, and then by chance.
    - Rows in which it would complete a sensitive itemset come last, and are used only while that
      stays infrequent.
    """
    if not any(draft.is_minable(itemset, problem.thresholds) for itemset in problem.itemsets):
        return None
    tree, data = _Tree(problem), problem.data
    wanted = problem.frequent.take(np.flatnonzero(~problem.frequent.supersets_of(problem.itemsets)))
    # A mined itemset lists its items from the rarest up, so its path ends in its first.
    members = wanted.members
    by_last_item = Cells.from_pairs(members.firsts, np.arange(len(wanted)), len(data.labels))
    prefixes = members.where(members.columns > 0)
    for item in problem.frequent.ranked[::-1].tolist():
        own = by_last_item.row(item)
        own = own[np.argsort(-prefixes.lengths[own], kind="stable")]
        tree.grow(data.labels[item], prefixes.take(own), wanted.counts[own])
    for item in np.setdiff1d(range(len(data.labels)), problem.frequent.ranked).tolist():
        tree.scatter(data.labels[item], data.item_counts[item])
    return tree.rows.snapshot()


class _Tree:
    """The rows that an FP-tree stands for. They start empty."""

    def __init__(self, problem: Problem) -> None:
        data = problem.data
        self.rows = Draft(data.replace(cells=Cells.empty(len(data)), unknown=None), data.labels)
        self._problem = problem
        self._secrets_with: dict[str, list[Itemset]] = {}
        for itemset in problem.itemsets:
            for item in itemset.items:
                self._secrets_with.setdefault(item, []).append(itemset)

    def grow(self, item: str, prefixes: Cells, counts: np.ndarray) -> None:
        """Put an item into rows until as many as `counts` hold it together with each prefix."""
        n_settled = np.zeros(len(self.rows), np.int32)  # the prefixes so far that each row holds
        for index, count in enumerate(counts.tolist()):
            rows = self.rows.bitset(self._problem.data.names(prefixes.row(index)))
            has_item = self.rows.bitset(item)
            if (missing := count - bitsets.size(rows & has_item)) > 0:
                free = bitsets.rows_of(rows & ~has_item)
                ties = self.rows.lengths[free] + self._problem.rng.random(len(free))
                scores = n_settled[free] + ties / (len(self._problem.data.labels) + 1)
                self._add(item, steps.lowest(free, scores, self._n_tried(item, missing)), missing)
            bitsets.add_to_rows(n_settled, rows, 1)

    def scatter(self, item: str, count: int) -> None:
        rows = self._problem.rng.choice(len(self.rows), self._n_tried(item, count), replace=False)
        self._add(item, rows, count)

    def _n_tried(self, item: str, n_wanted: int) -> int:
        """If some rows may have no room for an item, all are tried."""
        return len(self.rows) if item in self._secrets_with or self._rivals_of(item) else n_wanted

    def _add(self, item: str, candidates: np.ndarray, n_rows: int) -> None:
        """To the first `n_rows` of the candidates that can take it."""
        for rival in self._rivals_of(item):
            candidates = candidates[~self.rows.holds(rival, candidates)]
        for secret in self._secrets_with.get(item, ()):
            completes = self.rows.holds(set(secret.items) - {item}, candidates)
            min_count = self._problem.thresholds.of(secret).min_count(len(self.rows))
            room = min_count - 1 - self.rows.count(secret)
            candidates = np.r_[candidates[~completes], candidates[completes][:room]]
        self.rows.add(item, candidates[:n_rows])

    def _rivals_of(self, item: str) -> tuple[str, ...]:
        """In a table, the other values of its column."""
        data = self._problem.data
        return data.names(data.form.siblings(data.code_of[item]))
