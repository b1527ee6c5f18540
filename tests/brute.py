"""The slow, obvious definitions, against which the fast code is held."""

from fractions import Fraction
from itertools import chain, combinations

from hypothesis import strategies as st

import ppdm


def subsets(items):
    return map(
        frozenset, chain.from_iterable(combinations(items, n) for n in range(len(items) + 1))
    )


def itemsets(rows, thresholds):
    counts = {z: sum(z <= row for row in rows) for z in subsets(sorted(set().union(*rows))) if z}
    least = thresholds.count or thresholds.support * len(rows)
    return {z: count for z, count in counts.items() if count >= least}


def rules(rows, thresholds):
    counts = itemsets(rows, thresholds)
    return {
        ppdm.Rule(left, whole - left)
        for whole in counts
        for left in subsets(whole)
        if left and left != whole and Fraction(counts[whole], counts[left]) >= thresholds.confidence
    }


def patterns(rows, thresholds, sensitive):
    kinds = set(map(type, sensitive))
    found = set(map(ppdm.Itemset, itemsets(rows, thresholds))) if ppdm.Itemset in kinds else set()
    return found | (rules(rows, thresholds) if ppdm.Rule in kinds else set())


def score(before, after, thresholds, sensitive):
    """(exposed, lost, ghost)."""
    old, new = patterns(before, thresholds, sensitive), patterns(after, thresholds, sensitive)
    banned = [set(each.items) for each in sensitive if isinstance(each, ppdm.Itemset)]
    wanted = {p for p in old - set(sensitive) if not any(z <= set(p.items) for z in banned)}
    return len(new & set(sensitive)), len(wanted - new), len(new - old)


def toy(text):
    return ppdm.Transactions(map(list, text.split()))


def text_of(data):
    return " ".join("".join(data.marked(row)) for row in range(len(data)))


@st.composite
def databases(draw, items="abcde", most_rows=12):
    """With empty rows, repeated rows and, at times, an item in every row."""
    rows = draw(st.lists(st.frozensets(st.sampled_from(items)), min_size=1, max_size=most_rows))
    rows = rows + draw(st.lists(st.sampled_from(rows), max_size=most_rows // 3))
    everywhere = draw(st.frozensets(st.sampled_from(items), max_size=1))
    return [row | everywhere for row in rows] + [frozenset(items)]


thresholds = st.builds(
    ppdm.Thresholds,
    st.sampled_from(["1%", 0.2, 0.25, "1/3", 0.5, 1]),
    st.sampled_from([0, 0.4, 0.5, "2/3", 0.75, 1]),
)


@st.composite
def problems(draw, *, with_itemsets=True, **shape):
    """Patterns overlap and nest freely, and need not be minable."""
    rows, limits = draw(databases(**shape)), draw(thresholds)
    everything = sorted(rules(rows, ppdm.Thresholds(count=1, confidence=0)), key=str)
    pool = st.sampled_from(sorted(rules(rows, limits), key=str) or everything) | st.sampled_from(
        everything
    )
    if with_itemsets:
        pool |= st.sampled_from(
            sorted(map(ppdm.Itemset, itemsets(rows, ppdm.Thresholds(count=1))), key=str)
        )
    return rows, draw(st.lists(pool, min_size=1, max_size=4, unique=True)), limits
