from collections import Counter

import brute
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from mlxtend.frequent_patterns import association_rules, fpgrowth

import ppdm


@given(brute.databases("abcdef"), brute.thresholds)
def test_itemsets_and_rules_match_brute_force(rows, thresholds):
    data = ppdm.Transactions(rows)
    mined = ppdm.mine_itemsets(data, thresholds)
    expected = brute.itemsets(rows, thresholds)
    assert ({frozenset(z.items): n for z, n in zip(mined, mined.counts, strict=True)}) == expected
    expected = sorted(brute.rules(rows, thresholds), key=str)
    assert (sorted(ppdm.mine_rules(data, thresholds), key=str)) == expected


@given(brute.problems())
def test_revised_borders_match_their_definitions(problem):
    rows, sensitive, thresholds = problem
    inside = {
        z for z in brute.itemsets(rows, thresholds) if not any(set(p.items) <= z for p in sensitive)
    }
    outside = set(brute.subsets("abcde")) - inside - {frozenset()}
    mined = ppdm.mine_itemsets(ppdm.Transactions(rows), thresholds)
    expected = {z for z in inside if not any(z < other for other in inside)}
    assert ({frozenset(z.items) for z in ppdm.positive_border(mined, sensitive)}) == expected
    expected = {z for z in outside if not any(other < z for other in outside)}
    assert ({frozenset(z.items) for z in ppdm.negative_border(mined, sensitive)}) == expected


@pytest.mark.parametrize(("preset", "support"), [("t10i4", 0.00525), ("wbsd_13", 0.09025)])
def test_sparse_and_dense_data_agree_with_mlxtend(preset, support):
    data = ppdm.quest(preset, rows=2000)
    ours = ppdm.mine_itemsets(data, ppdm.Thresholds(support)).to_frame()
    theirs = fpgrowth(data.to_frame(), min_support=support, use_colnames=True)
    assert dict(zip(ours.itemsets, ours.support, strict=True)) == dict(
        zip(theirs.itemsets, theirs.support, strict=True)
    )

    rules = ppdm.mine_rules(data, ppdm.Thresholds(support, 0.60001)).to_frame()
    expected = association_rules(ours, metric="confidence", min_threshold=0.60001)
    both = rules.merge(expected, on=["antecedents", "consequents"])
    assert len(both) == len(rules) == len(expected) > 50
    assert np.allclose(both.lift_x, both.lift_y)


@pytest.mark.parametrize("preset", ["t10i4", "wbsd_13"])
def test_a_length_limit_keeps_exactly_the_short_itemsets(preset):
    data = ppdm.quest(preset, rows=500)
    thresholds = ppdm.Thresholds(count=4 if preset == "t10i4" else 40)
    everything = set(ppdm.mine_itemsets(data, thresholds))
    for length in (1, 2, 3):
        expected = {z for z in everything if len(z.items) <= length}
        assert (set(ppdm.mine_itemsets(data, thresholds, max_length=length))) == expected


def test_ties_are_minable_where_floats_say_otherwise():
    data = ppdm.Transactions([["a", "b"]] * 7 + [["c"]] * 93)
    assert ppdm.Itemset(["a", "b"]) in set(ppdm.mine_itemsets(data, ppdm.Thresholds(0.07)))
    assert ppdm.parse("a -> b") in set(
        ppdm.mine_rules(brute.toy("ab ab ab ab a"), ppdm.Thresholds(0.1, 0.8))
    )


def test_a_huge_lattice_is_refused_not_truncated():
    data = ppdm.Transactions([range(200)] * 1000)
    with pytest.raises(ppdm.BudgetExceeded, match="higher support"):
        ppdm.mine_itemsets(data, ppdm.Thresholds(0.5))
    with pytest.raises(ppdm.BudgetExceeded, match="more than 20 rules"):
        ppdm.mine_rules(ppdm.load("thesis_example"), ppdm.Thresholds(None, 0.5, count=3), budget=20)


@given(brute.databases())
def test_frames_round_trip(rows):
    data = ppdm.Transactions(rows)
    assert list(data) == rows
    for sparse in (False, True):
        assert ppdm.Transactions.from_frame(data.to_frame(sparse=sparse)) == data


def test_a_frame_of_quantities_is_refused():
    with pytest.raises(ppdm.PpdmError, match="'milk' holds '2'"):
        ppdm.Transactions.from_frame(pd.DataFrame({"milk": [0, 2]}))


def test_a_table_has_each_patterns_own_text():
    data = ppdm.Transactions([["10", "9", "a, b", "=x"], ["10", "=x"], ["=x", "007"]])
    for mine in (ppdm.mine_itemsets, ppdm.mine_rules):
        mined = mine(data, ppdm.Thresholds(count=1, confidence=0.3))
        assert mined.to_table().pattern.tolist() == list(map(str, mined))


@pytest.mark.parametrize("seed", range(5))
def test_a_large_catalogue_against_a_count_of_each_rows_subsets(seed):
    """Each item stands beside few others, which the miner then finds in no particular order."""
    rng = np.random.default_rng(seed)
    kinds = [rng.choice(900, rng.integers(1, 6), replace=False) for _ in range(300)]
    rows = [
        sorted({*map(str, kinds[n]), str(rng.integers(900))}) for n in rng.integers(300, size=1500)
    ]
    counts = Counter(subset for row in rows for subset in brute.subsets(row) if subset)
    mined = ppdm.mine_itemsets(ppdm.Transactions(rows), ppdm.Thresholds(count=2))
    found = dict(zip((frozenset(each.items) for each in mined), mined.counts, strict=True))
    assert found == {subset: n for subset, n in counts.items() if n >= 2}
    assert (mined.nodes(found) == np.arange(len(found))).all()
