"""The methods and measures that the five papers only summarize."""

from fractions import Fraction
from itertools import combinations

import brute
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import ppdm
from ppdm.hiding.algorithms import wu_templates

T = brute.toy("abcd bcd cd bc abe abcd acde")
THREE = ppdm.Thresholds(count=3)


def counted(data, thresholds):
    return {"".join(sorted(z)): n for z, n in brute.itemsets(list(data), thresholds).items()}


# Guo's reconstruction


@pytest.mark.parametrize("seed", range(5))
def test_guo_gives_the_itemsets_of_his_example(seed):
    data, thresholds = brute.toy("ABCE ABC ABCD ABD AD ACD"), ppdm.Thresholds(None, 0.75, count=4)
    release = ppdm.hide(data, "B -> A", thresholds, "guo_reconstruction", seed=seed)
    assert counted(release.data, thresholds) == {"A": 6, "C": 4, "D": 4, "AC": 4, "AD": 4}
    assert release.edits is None and len(release.data) == 6 and release.data.count("E") == 1


def test_guo_meets_every_wanted_count_of_sparse_data_where_there_is_room():
    data = ppdm.quest(rows=2000, items=200, row_length=5, patterns=40, pattern_length=3)
    thresholds = ppdm.Thresholds(0.02)
    secrets = ppdm.draw_patterns(data, thresholds, 3)
    release = ppdm.hide(data, secrets, thresholds, "guo_reconstruction")
    metrics = ppdm.evaluate(release)
    assert metrics["to_keep"] > 100 and (metrics["exposed"], metrics["lost"]) == (0, 0)


def test_guo_writes_a_table_with_one_value_a_column(tmp_path):
    data, thresholds = ppdm.load("medicines"), ppdm.Thresholds(0.25, 0.75)
    release = ppdm.hide(data, "diagnosis=asthma -> dose_a=low", thresholds, "guo_reconstruction")
    for row in release.data:
        assert len({label.partition("=")[0] for label in row}) == len(row)
    release.write(tmp_path / "new.csv", allow_exposed=True)
    assert pd.read_csv(tmp_path / "new.csv").shape == data.to_table().shape


# Wu's templates


@given(brute.problems(with_itemsets=False))
def test_strict_templates_lose_and_create_nothing(problem):
    rows, secrets, thresholds = problem
    release = ppdm.hide(ppdm.Transactions(rows), secrets, thresholds, "wu_templates")
    assert brute.score(rows, list(release.data), thresholds, secrets)[1:] == (0, 0)


def test_templates_hide_what_is_harmless_and_say_when_they_stop():
    data, thresholds = brute.toy("ab ab ab ab a b"), ppdm.Thresholds(None, 0.7, count=2)
    free = ppdm.hide(data, "a -> b", thresholds, "wu_templates")
    assert not free.minable and brute.text_of(free.data) == "a ab ab ab a b"

    # With three rows for either rule, no edit parts the one from the other.
    data, thresholds = brute.toy("ab ab ab"), ppdm.Thresholds(None, 0.7, count=3)
    stuck = ppdm.hide(data, "a -> b", thresholds, "wu_templates")
    assert stuck.minable and stuck.data == data and "strict=False" in stuck.notes[0]
    assert not ppdm.hide(data, "a -> b", thresholds, "wu_templates", strict=False).minable


def test_a_template_adds_where_removing_would_lose_a_rule():
    data, thresholds = brute.toy("ab ab ab c"), ppdm.Thresholds(None, 0.8, count=3)
    release = ppdm.hide(data, "a -> b", thresholds, "wu_templates")
    assert brute.text_of(release.data) == "ab ab ab ac" and not release.minable


@pytest.mark.parametrize("is_blind", [False, True])
@pytest.mark.parametrize("coding", ["table", "baskets"])
def test_strict_templates_on_real_data_even_if_no_rule_is_followed(coding, is_blind, monkeypatch):
    if is_blind:
        monkeypatch.setattr(wu_templates._OtherRules, "harmless_part", lambda _, __, edits: edits)
    data = ppdm.load("mushroom", rows=1500, **({"coding": coding} if coding == "table" else {}))
    thresholds = ppdm.Thresholds(0.8, 0.9)
    secrets = ppdm.draw_patterns(data, thresholds, 3)
    metrics = ppdm.evaluate(ppdm.hide(data, secrets, thresholds, "wu_templates"))
    assert metrics["side_effects"] == 0 < metrics["to_keep"]


# Omiecinski's measures, and Naeem's order


def test_the_interest_measures_of_the_thesis_example():
    table = ppdm.interest_measures(T, ["c, d", "b, c -> d", "a, b"]).set_index("pattern")
    assert table.drop(columns="count").T.to_dict("list") == {
        "c, d": [5 / 6, 1, 5 / 6],
        "b, c -> d": [1 / 2, 3 / 5, 3 / 7],
        "a, b": [3 / 5, 3 / 4, 1 / 2],
    }


@settings(max_examples=25)
@given(brute.databases(most_rows=70), st.sampled_from([ppdm.mine_itemsets, ppdm.mine_rules]))
def test_the_interest_measures_of_mined_patterns_against_their_definitions(rows, mine):
    data = ppdm.Transactions(rows)
    mined = mine(data, ppdm.Thresholds(0.1, 0.8))
    for pattern, found in zip(mined, ppdm.interest_measures(data, mined).itertuples(), strict=True):
        items = set(pattern.items)
        count, singles = sum(items <= r for r in rows), [sum(x in r for r in rows) for x in items]
        divisors = max(singles), min(singles), sum(bool(items & row) for row in rows)
        assert found[1:] == (str(pattern), count, *(count / each for each in divisors))


def test_naeem_hides_the_heaviest_rule_first():
    # All-confidence, any-confidence and bond: 1/2, 1 and 1/2 for a -> b; 3/5, 3/5 and 3/7 for c -> d.
    data, thresholds = brute.toy("ab ab b b cd cd cd c c d d"), ppdm.Thresholds(None, 0.6, count=2)

    def victims(tendency):
        release = ppdm.hide(data, ["c -> d", "a -> b"], thresholds, "naeem", tendency=tendency)
        return release.edits["item"].tolist()

    assert victims("mean") == victims("sum") == ["b", "d"]
    assert victims("median") == victims("mode") == ["d", "b"]
    with pytest.raises(ppdm.PpdmError, match="median"):
        victims("medain")


# Sharing patterns in place of rows


def test_the_side_effect_factor_of_dsrrcs_example():
    data = ppdm.load("dsrrc_example")
    thresholds, secrets = ppdm.Thresholds(None, 0.75, count=3), ["b -> a", "b -> d", "c -> d"]
    edits = pd.DataFrame({"row": [0, 0], "item": ["a", "d"], "action": "remove"})
    shared = ppdm.mine_rules(data.apply(edits), thresholds)
    found = ppdm.evaluate_sharing(data, shared, secrets, thresholds)
    assert (found["patterns_before"], found["patterns_shared"], found["exposed"]) == (14, 7, 0)
    assert found["side_effect_factor"] == float(Fraction(14 - 7 - 3, 14 - 3))


def test_dropping_a_secret_alone_leaves_it_to_be_inferred_or_proved():
    def without(secret):
        rest = set(ppdm.mine_itemsets(T, THREE)) - {ppdm.parse(secret)}
        found = ppdm.evaluate_sharing(T, rest, secret, THREE)
        return found["exposed"], found["recovery_factor"], found["lost"]

    assert without("b, c, d") == (0, 1, 0)
    assert without("c, d") == (1, 1, 0)
    rules = ppdm.Thresholds(None, 0.5, count=3)
    assert ppdm.evaluate_sharing(T, ["b -> c, d"], "b -> c", rules)["exposed"] == 1
    assert ppdm.evaluate_sharing(T, ["b, d -> c"], "b -> c", rules)["exposed"] == 0


@given(brute.problems(), st.booleans())
def test_shared_patterns_block_both_inferences(problem, as_rules):
    rows, secrets, thresholds = problem
    if not as_rules:
        secrets = list({ppdm.Itemset(each.items) for each in secrets})
        thresholds = ppdm.Thresholds(thresholds.support)
    minable = [each for each in secrets if each in brute.patterns(rows, thresholds, secrets)]
    data = ppdm.Transactions(rows)
    assume(minable and all(rows))
    shared = ppdm.share_patterns(data, secrets, thresholds)
    before = brute.patterns(rows, thresholds, [ppdm.parse("a -> b" if as_rules else "a")])
    assert set(shared) <= before
    for secret in minable:
        clues = combinations(secret.items, max(len(secret.items) - 1, 1))
        assert not all(any(set(clue) <= set(x.items) for x in shared) for clue in clues)
    found = ppdm.evaluate_sharing(data, shared, secrets, thresholds)
    assert (found["exposed"], found["recovery_factor"], found["ghost"]) == (0, 0, 0)
    assert found["lost"] == len(before - set(secrets) - set(shared))


def test_one_subset_serves_two_secrets_and_no_count_is_written(tmp_path):
    shared = ppdm.share_patterns(T, ["a, b"], THREE)
    assert list(map(str, shared)) == ["b", "b, c", "b, c, d", "b, d", "c", "c, d", "d"]
    ppdm.write_patterns(shared, tmp_path / "shared.csv")
    assert list(pd.read_csv(tmp_path / "shared.csv")) == ["pattern"]
    assert list(ppdm.read_patterns(tmp_path / "shared.csv")) == shared
    assert ppdm.share_patterns(T, ["a, c, d", "a, b"], THREE) == shared
    with pytest.raises(ppdm.PpdmError, match="No sensitive pattern can be mined"):
        ppdm.share_patterns(T, "a, e", THREE)


# The quality of rows

OF_ROWS = ["accurate_rows", "complete_rows", "consistent_rows"]


@pytest.mark.parametrize(
    ("row", "action", "shares"),
    [
        (0, "remove", [4 / 5, 1, 1]),
        (0, "block", [1, 4 / 5, 1]),
        (5, "add", [1, 5 / 6, 1]),
        (0, "delete", [1, 1, 1]),
    ],
)
def test_accurate_and_complete_rows(row, action, shares):
    @ppdm.algorithm(edits=("remove", "block", "append", "delete"))
    def one_edit(draft, problem):
        match action:
            case "add":
                draft.append("C")
            case "delete":
                draft.delete([row])
            case _:
                getattr(draft, action)("C", [row])

    release = ppdm.hide(brute.toy("ABC ABC AC A B"), [], THREE, one_edit)
    assert ppdm.quality_lacks(release).loc["ASSET", OF_ROWS].tolist() == shares


@pytest.mark.parametrize("name", ["verykios_1b", "bbdq", "hmau"])
def test_the_rows_of_a_table_against_pandas(name):
    frame = pd.DataFrame(
        {"p": list("xxxxxyyy"), "q": [*"uuuuvv", None, "u"], "r": list("ggggghhh")}
    )
    schema = ppdm.Schema("s", [ppdm.Attribute("q")], [ppdm.Constraint("c", "p == 'y' or q == 'u'")])
    release = ppdm.hide(
        ppdm.from_table(frame),
        "p=x -> q=u",
        ppdm.Thresholds(0.3, 0.7),
        name,
        asset=ppdm.Asset([schema]),
    )
    after = release.data.to_table().replace("", None)
    old = frame.iloc[release.pairing.kept].set_axis(after.index)
    n_wrong = ((after != old) & after.notna()).any(axis=1).sum()
    n_complete = after.notna().all(axis=1).sum()
    n_consistent = ((after["p"] == "y") | (after["q"] == "u")).sum()
    expected = [len(after) - n_wrong, n_complete, n_consistent]
    assert [round(ppdm.evaluate(release)[x] * len(after)) for x in OF_ROWS] == expected
