"""The patterns whose fate a search follows."""

from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from ppdm import bitsets
from ppdm.cells import Cells
from ppdm.errors import BudgetExceeded
from ppdm.hiding.problem import Problem
from ppdm.mining import FrequentItemsets, Rules, mine_itemsets
from ppdm.mining.itemsets import pattern_budget
from ppdm.patterns import Itemset, Pattern
from ppdm.thresholds import Thresholds
from ppdm.transactions import Transactions

MOST_ITEMSETS, MOST_RULES = 1_000_000, 4_000_000
KEEP_WEIGHT = 1e4


@dataclass(frozen=True)
class Watch:
    """Itemsets, called nodes, and patterns as pairs of them.

    Node 2s is the s-th sensitive pattern's itemset, and 2s + 1 its antecedent. The last node is
    the empty antecedent of every itemset, with a count of 0. A pattern's weight is what losing it
    costs or, if negative, what making it minable costs.
    """

    members: Cells
    counts: np.ndarray
    whole: np.ndarray
    antecedent: np.ndarray
    weights: np.ndarray
    n_sensitive: int
    limits: tuple[int, int, int]  # the minimum count, and the confidence as p and q
    is_complete: bool

    def bars(self, counts: np.ndarray) -> np.ndarray:
        """For each node as an antecedent, the count that makes a pattern minable."""
        min_count, p, q = self.limits
        return np.maximum(min_count, -(-counts * p // q))

    def margins(self, counts: np.ndarray) -> np.ndarray:
        """By how many rows each pattern is minable; negative if it is not."""
        return counts[self.whole] - self.bars(counts)[self.antecedent]

    def is_harmed(self, counts: np.ndarray) -> np.ndarray:
        return (self.margins(counts) >= 0) != (self.weights > 0)

    def only(self, patterns: np.ndarray) -> tuple["Watch", np.ndarray]:
        """With just some patterns, sorted by itemset; and the old numbers of the nodes left."""
        patterns = patterns[np.argsort(self.whole[patterns], kind="stable")]
        used = np.zeros(len(self.counts), bool)
        used[self.whole[patterns]] = used[self.antecedent[patterns]] = True
        used[: 2 * self.n_sensitive] = used[-1] = True
        number, nodes = (np.cumsum(used) - 1).astype(np.int32), np.flatnonzero(used)
        return replace(
            self,
            members=self.members.take(nodes),
            counts=self.counts[nodes],
            whole=number[self.whole[patterns]],
            antecedent=number[self.antecedent[patterns]],
            weights=self.weights[patterns],
        ), nodes


def limits_of(thresholds: Thresholds, n_rows: int) -> tuple[int, int, int]:
    confidence = thresholds.min_confidence if thresholds.confidence else Fraction(0)
    return thresholds.min_count(n_rows), *confidence.as_integer_ratio()


def watch(
    problem: Problem,
    widest: Transactions | None = None,
    least_confidence: Fraction = Fraction(1, 2),
) -> Watch:
    """The minable patterns, and those near enough to become ghosts.

    Where items may be added, `widest` is the data with all of them in. Rules are followed down to
    `least_confidence` times the threshold.
    """
    data, stated = problem.data, problem.stated
    itemsets, is_complete = _itemsets(problem, widest)
    original = itemsets.counts
    if itemsets.data is not data:
        # A rule is then followed if its highest count over its antecedent's lowest is near enough.
        original = itemsets.possible_counts = bitsets.count(data.cells, itemsets.members)
    hidden_itemsets = [pattern for pattern in problem.patterns if isinstance(pattern, Itemset)]
    free = ~itemsets.supersets_of(hidden_itemsets)
    named = _sides(problem, (*problem.patterns, *problem.keep))
    members = named.followed_by(itemsets.members).followed_by(Cells.from_lists([[]]))
    counts = np.r_[bitsets.count(data.cells, named) * (named.lengths > 0), original, 0]

    whole = [np.arange(2 * len(problem.patterns), named.n_rows, 2)]
    antecedent = [whole[0] + 1]
    if hidden_itemsets:
        whole.append(named.n_rows + np.flatnonzero(free))
        antecedent.append(np.full(len(whole[-1]), len(counts) - 1))
    if problem.rules:
        rules, has_all = _rules(itemsets, stated.min_confidence, least_confidence)
        rules = rules.take(np.flatnonzero(free[rules.whole] & ~rules.among(problem.rules)))
        whole.append(named.n_rows + rules.whole)
        antecedent.append(named.n_rows + rules.antecedent)
        is_complete &= has_all
    followed = Watch(
        members,
        counts,
        np.concatenate(whole),
        np.concatenate(antecedent),
        np.zeros(0),
        len(problem.patterns),
        limits_of(stated, len(data)),
        is_complete,
    )
    weights = np.where(followed.margins(counts) >= 0, 1.0, -1.0)
    weights[: len(problem.keep)] = KEEP_WEIGHT
    return replace(followed, weights=weights)


def _sides(problem: Problem, patterns: tuple[Pattern, ...]) -> Cells:
    sides = (side for each in patterns for side in (each.items, getattr(each, "antecedent", ())))
    return Cells.from_lists(map(problem.data.codes, sides))


def _itemsets(problem: Problem, widest: Transactions | None) -> tuple[FrequentItemsets, bool]:
    """All that matter or, if those are too many, the short ones."""
    data, budget = problem.data, min(MOST_ITEMSETS, pattern_budget(None))
    with suppress(BudgetExceeded):
        if len(frequent := problem.frequent) <= budget:
            min_count = problem.stated.min_count(len(data))
            lower = [(data, int(min_count * share) or 1) for share in (0.6, 0.8, 0.9, 0.99)]
            for wide, count in [(widest, min_count), *lower] if widest else ():
                with suppress(BudgetExceeded):
                    most = min(6 * len(frequent) + 20_000, budget)
                    return mine_itemsets(wide, Thresholds(count=count), budget=most), True
            return frequent, True
    itemsets = mine_itemsets(data, problem.stated, budget=len(data.labels) + 1, max_length=1)
    with suppress(BudgetExceeded):
        for length in range(2, 9):
            itemsets = mine_itemsets(data, problem.stated, budget=budget, max_length=length)
    return itemsets, False


def _rules(itemsets: FrequentItemsets, confidence: Fraction, least: Fraction) -> tuple[Rules, bool]:
    budget = min(MOST_RULES, pattern_budget(None))
    for share in (least, Fraction(9, 10), Fraction(1)):
        with suppress(BudgetExceeded):
            return Rules.of(
                itemsets, budget, (confidence * share).limit_denominator(2**31)
            ), share == least
    for length in range(int(itemsets.members.lengths.max()) - 1, 1, -1):
        with suppress(BudgetExceeded):
            return Rules.of(itemsets, budget, confidence, max_length=length), False
    return Rules(itemsets, np.zeros(0, np.int32), np.zeros(0, np.int32)), False
