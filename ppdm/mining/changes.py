"""How the minable patterns of two databases differ."""

from dataclasses import dataclass
from functools import cached_property
from itertools import batched, compress
from typing import Any

import numpy as np

from ppdm.core.patterns import Itemset, Pattern, Rule
from ppdm.core.problem import ProblemStatement, made_rare
from ppdm.core.thresholds import Thresholds
from ppdm.core.transactions import Transactions
from ppdm.errors import BudgetExceeded
from ppdm.kernels import bitsets
from ppdm.kernels.cells import Cells
from ppdm.kernels.minability import is_minable, surplus
from ppdm.mining.itemsets import FrequentItemsets, Mined, frequent_itemsets
from ppdm.mining.rules import Rules, among

_BITS_IN_A_FLOAT = 52


def shared_itemsets(data: Transactions, thresholds: Thresholds) -> FrequentItemsets:
    """`frequent_itemsets`, done once for all who ask about the same original in a row."""
    last = data.memo.get(FrequentItemsets)
    if last is None or last.thresholds != thresholds:
        data.memo[FrequentItemsets] = frequent_itemsets(data, thresholds)
    return data.memo[FrequentItemsets]


def shared_rules(data: Transactions, thresholds: Thresholds) -> Rules:
    itemsets = shared_itemsets(data, thresholds)
    if Rules not in data.memo or data.memo[Rules].itemsets is not itemsets:
        data.memo[Rules] = Rules.of(itemsets)
    return data.memo[Rules]


@dataclass(frozen=True)
class Change:
    """The fate of one kind of pattern. `ghost` is a mask over `after`; the rest, over `before`."""

    before: Mined[Any]
    after: Mined[Any]
    sensitive: np.ndarray
    forced: np.ndarray  # others that hold a sensitive itemset, and so must go with it
    gone: np.ndarray
    ghost: np.ndarray

    @property
    def wanted(self) -> np.ndarray:
        return ~self.sensitive & ~self.forced

    @property
    def lost(self) -> np.ndarray:
        return self.wanted & self.gone


class Changes:
    """What became of the original's patterns. The release, coded alike, is mined afresh."""

    def __init__(
        self,
        original: Transactions,
        released: Transactions,
        sensitive: tuple[Pattern, ...],
        thresholds: Thresholds,
    ) -> None:
        self._before = shared_itemsets(original, thresholds)
        is_same = released is original
        self._after = self._before if is_same else frequent_itemsets(released, thresholds)
        self._sensitive, self._thresholds = sensitive, thresholds
        self._origin = self._before.find(self._after.members)
        self._doomed = self._before.supersets_of(made_rare(sensitive, thresholds, len(original)))

    @cached_property
    def itemsets(self) -> Change:
        """Where only rules are sensitive, their itemsets count as sensitive here."""
        marked = np.zeros((2, len(self._before) + 1), bool)  # the spare entry takes the -1s
        named = [p for p in self._sensitive if isinstance(p, Itemset)] or self._sensitive
        marked[0, self._before.nodes(pattern.items for pattern in named)] = True
        marked[1, self._origin] = True
        sensitive, kept = marked[:, :-1]
        forced = self._doomed & ~sensitive
        return Change(self._before, self._after, sensitive, forced, ~kept, self._origin < 0)

    @cached_property
    def rules(self) -> Change:
        before = shared_rules(self._before.data, self._before.thresholds)
        after = Rules.of(self._after)
        old = before.keys(before.whole, before.antecedent)
        new = before.keys(self._origin[after.whole], self._origin[after.antecedent])
        sensitive = before.among(p for p in self._sensitive if isinstance(p, Rule))
        forced = self._doomed[before.whole] & ~sensitive
        return Change(before, after, sensitive, forced, ~among(old, new), ~among(new, old))

    def unavoidable(self, change: Change) -> np.ndarray:
        """Marks wanted patterns that any release loses, if it only removes items and hides all."""
        rules = [each for each in self._sensitive if isinstance(each, Rule)]
        n_rows, itemsets = len(self._before.data), self._before
        to_hide, to_keep = self._thresholds.cutoffs(rules, n_rows), self._thresholds.cutoff(n_rows)
        # If its antecedent is too rare to lower its confidence, a rule must become infrequent.
        at_most = np.r_[itemsets.possible_counts, 0][itemsets.nodes(x.antecedent for x in rules)]
        must_be_rare = is_minable(to_keep.min_count, at_most, to_hide)
        is_doomed = itemsets.supersets_of(compress(rules, must_be_rare))
        if not isinstance(change.before, Rules):
            return change.wanted & is_doomed
        # Where its thresholds are no higher than the others', it takes the weaker rules along.
        is_no_higher = is_minable(to_keep.min_count, 0, to_hide)
        is_no_higher &= surplus(to_keep.p, to_keep.q, to_hide) >= 0
        weaker = _no_stronger(change.before, list(compress(rules, is_no_higher)))
        return change.wanted & (is_doomed[change.before.whole] | weaker)

    @property
    def judged(self) -> list[Change]:
        """The kinds of pattern that count: those among the sensitive ones."""
        kinds = {type(pattern) for pattern in self._sensitive}
        kinds = kinds or {Itemset if self._before.thresholds.confidence is None else Rule}
        judged = [self.itemsets] if Itemset in kinds else []
        return [*judged, self.rules] if Rule in kinds else judged

    @property
    def side_effects(self) -> int:
        return sum(int(change.lost.sum() + change.ghost.sum()) for change in self.judged)


def fewest_side_effects(problem: ProblemStatement) -> int | None:
    """A number that no release can go under, if it hides all and only removes items.

    It is None in a table, where no release only removes, and past the pattern budget.
    """
    if problem.data.form.removal_substitutes:
        return None
    try:
        changes = Changes(problem.data, problem.data, problem.patterns, problem.stated)
        return sum(int(changes.unavoidable(change).sum()) for change in changes.judged)
    except BudgetExceeded:
        return None


def _no_stronger(rules: Rules, others: list[Rule]) -> np.ndarray:
    """Marks the rules that have all the items of another, and no more than its antecedent.

    In no database can their support or their confidence be above that other's.
    """
    data, members, marked = rules.data, rules.itemsets.members, np.zeros(len(rules), bool)
    for batch in batched(others if len(rules) else (), _BITS_IN_A_FLOAT, strict=False):
        bits, in_antecedents = 1 << np.arange(len(batch)), np.zeros(len(data.labels), np.int64)
        for bit, other in zip(bits, batch, strict=True):
            in_antecedents[data.codes(other.antecedent)] |= bit
        within = np.bitwise_and.reduceat(in_antecedents[members.codes], members.starts[:-1])
        wholes = Cells.from_lists(data.codes(other.items) for other in batch)
        holding = bitsets.weigh(members, wholes, bits).astype(np.int64)
        marked |= within[rules.antecedent] & holding[rules.whole] != 0
    return marked
