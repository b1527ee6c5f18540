from contextlib import suppress

import brute
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from test_contract import quick

import ppdm
from ppdm.quality import Quality
from ppdm.quality.rows import Rows

MEDICINES, LIMITS = ppdm.load("medicines"), ppdm.Thresholds(0.25, 0.75)
CELL_EDITORS = (
    ppdm.algorithms()
    .query(
        "paper != 'unpublished' and edits not in ('append', 'delete', 'rebuild') and name != 'exact'"
    )
    .index
)


def asset_of(*constraints, **weights):
    attributes = [ppdm.Attribute(name, *pair) for name, pair in weights.items()]
    return ppdm.Asset(
        [
            ppdm.Schema(
                "S", attributes, constraints, accuracy=0.5, completeness=0.25, consistency=0.8
            )
        ]
    )


def truth(constraints, data=MEDICINES):
    quality = Quality(asset_of(*constraints), data)
    return quality.satisfied(Rows.of(data, np.arange(len(data))), quality.checks)


@pytest.mark.parametrize(
    ("check", "expected"),
    [
        ("3 <= dose_a <= 5", lambda t: t.dose_a.between(3, 5)),
        ('if takes_b == "yes" then dose_a < 4', lambda t: (t.takes_b == "no") | (t.dose_a < 4)),
        (
            "mean(dose_a, `patient`) > 6 or not ward in ['east']",
            lambda t: (t.dose_a + t.patient > 12) | (t.ward == "west"),
        ),
        (
            "max('dose_*', patient) - abs(-dose_a) / 2 >= 5",
            lambda t: np.maximum(t.dose_a, t.patient) - t.dose_a / 2 >= 5,
        ),
        (
            "has('ward=east') and not has('dose_a=high')",
            lambda t: (t.ward == "east") & (t.dose_a <= 5),
        ),
    ],
)
def test_expressions(check, expected):
    assert (
        truth([ppdm.Constraint("c", check)])[0].tolist() == expected(MEDICINES.to_table()).tolist()
    )


@pytest.mark.parametrize(
    ("operator", "expected"),
    [("all", "1000"), ("any", "1110"), ("one", "0110"), ("implies", "1011")],
)
def test_complex_constraints(operator, expected):
    parts = [ppdm.Constraint(item, f"has('{item}')") for item in "ab"]
    [held] = truth([ppdm.ComplexConstraint("c", operator, "ab"), *parts], brute.toy("ab a b c"))
    assert "".join(map(str, held.astype(int))) == expected


@pytest.mark.parametrize(
    "check",
    [
        "__import__('os').getcwd()",
        "dose_a.real",
        "[x for x in ward]",
        "9**9**9",
        "(lambda: 1)()",
        "ward * 9",
        "not " * 300 + "ward",
        "(" * 900,
    ],
)
def test_python_is_not_run(check):
    with pytest.raises(ppdm.PpdmError):
        truth([ppdm.Constraint("c", check)])


WORDS = [
    "dose_a",
    "ward",
    "1",
    "0",
    "1e999",
    "'x'",
    "`ward`",
    "(",
    ")",
    "[",
    "]",
    ",",
    "<",
    "==",
    "+",
    "/",
    "-",
    "and",
    "not",
    "in",
    "if",
    "then",
    "has",
    "mean",
    "abs",
    "True",
    "'*'",
]


@settings(max_examples=600)
@given(st.lists(st.sampled_from(WORDS), max_size=7).map(" ".join) | st.text(max_size=12))
def test_any_expression_is_evaluated_or_refused(check):
    with suppress(ppdm.PpdmError):
        assert truth([ppdm.Constraint("c", check)]).shape == (1, 12)


@pytest.mark.parametrize(
    ("schema", "message"),
    [
        ("{attributes: {dose_a: 1.5}}", r"S: dose_a: accuracy .* 0 to 1"),
        ("{attributes: {dose: 1}}", r"S: Unknown column or item 'dose'.*dose_a"),
        ("{attribute: {dose_a: 1}}", r"S: Unknown entry 'attribute'"),
        ("{constraints: {c: dose_a = 1}}", r"S: c: Cannot read.*=="),
        ("{constraints: {c: dose_b < 1}}", r"S: c: Unknown column 'dose_b'"),
        ("{constraints: {c: ward < 1}}", r"S: c: .*cannot be compared"),
        ("{constraints: {c: {all: [c, d]}, d: {any: [c, c]}}}", "circle"),
        ("{attributes: {ward: 1, ward: 0}}", "twice"),
        ("[" * 5000, "nests"),
        ("{weight: &w 1, attributes: {ward: *w}}", "aliases"),
    ],
    ids=lambda text: text[:30],
)
def test_mistakes_point_at_the_entry(schema, message, tmp_path):
    (path := tmp_path / "asset.yaml").write_text(f"schemas:\n  S: {schema}\n")
    with pytest.raises(ppdm.PpdmError, match=message):
        ppdm.hide(MEDICINES, [], LIMITS, asset=path)


def test_costs_by_hand():
    # x -> y holds in 8 of 10 rows. Under 0.7 takes 2 removals of y, or 4 of x. Each removal of y
    # from the first two rows breaks the constraint.
    data = brute.toy("xyz xyz " + "xy " * 6 + "x x")
    thresholds = ppdm.Thresholds(count=1, confidence=0.7)
    asset = asset_of(
        ppdm.Constraint("c", "if has('z') then has('y')", 0.5), x=(0.2, 1), y=(0.6, 0.4)
    )
    distorting, blocking = (
        ppdm.impact_rank(data, "x -> y", thresholds, asset, blocking=b) for b in (False, True)
    )
    expected = [["x", 4, 0.4], ["y", 2, 0.6 + 0.8]]
    assert (distorting[["item", "steps", "impact"]].to_numpy().tolist()) == expected
    expected = [["x", 2, 0.5], ["y", 2, 0.2 + 0.8]]
    assert (blocking[["item", "steps", "impact"]].to_numpy().tolist()) == expected
    for name, damage in (("dqdb", 0.4), ("bbdq", 0.5)):
        release = ppdm.hide(data, "x -> y", thresholds, name, asset=asset)
        assert set(release.edits.item) == {"x"}
        assert ppdm.evaluate(release)["quality_damage"] == pytest.approx(damage)


def test_a_value_in_another_case_is_the_same_and_one_that_never_occurs_is_noted():
    def bound(value):
        return Quality(asset_of(ppdm.Constraint("c", f'takes_b == "{value}"')), MEDICINES)

    quality, rows = bound("Yes"), Rows.of(MEDICINES, np.arange(len(MEDICINES)))
    assert quality.satisfied(rows, quality.checks).sum() == MEDICINES.count("takes_b=yes") > 0
    assert not quality.remarks and "takes_b == 'yse'" in bound("yse").remarks[0]


def test_zero_impact_items_lead_and_those_in_most_rules_first():
    data, rules, asset = brute.toy("abcd " * 4), ["a -> b", "c -> b", "a -> d"], asset_of(a=(1, 1))
    expected = [["b", 2], ["c", 1], ["d", 1]]
    assert (ppdm.zero_impact_items(data, rules, asset).to_numpy().tolist()) == expected
    release = ppdm.hide(data, rules, ppdm.Thresholds(0.5, 0.8), "dq_multi_rule", asset=asset)
    assert release.edits.item.tolist() == ["b", "d"] and not release.exposed


def test_measures_by_hand_and_only_new_violations_count():
    data = ppdm.from_table(pd.DataFrame({"p": [1, 2, 9, 9], "q": [5, 5, 5, 5]}))
    asset = asset_of(ppdm.Constraint("c", "p < q", 0.5), p=(0.4, 0.8))
    edits = [(0, "p=1", "remove"), (0, "p=9", "add"), (1, "p=2", "block"), (2, "q=5", "block")]
    released = data.apply(pd.DataFrame(edits, columns=["row", "item", "action"]))
    lacks = ppdm.quality_lacks(data, released, [], LIMITS, asset=asset)
    of_rows = ["accurate_rows", "complete_rows", "consistent_rows"]
    # Row 3 broke the constraint all along, and q is not among the schema's attributes.
    assert lacks[of_rows].to_numpy().tolist() == [[3 / 4, 3 / 4, 0], [3 / 4, 2 / 4, 0]]
    lacks = lacks.drop(columns=of_rows)
    assert lacks.loc["S"].tolist() == pytest.approx([1 / 4, 1 / 4, 2, 0.1, 0.2, 1, 0.2 + 0.2 + 0.8])
    expected = pytest.approx([1 / 8, 2 / 8, 2, 0.2 / 8, 0.2 / 8, 0.8, 1.2])
    assert (lacks.loc["ASSET"].tolist()) == expected


def test_the_meter_data_meets_its_constraints():
    quality = Quality(ppdm.read_asset("meters"), data := ppdm.load("meters", 2000))
    assert quality.satisfied(Rows.of(data, np.arange(2000)), quality.checks).all()
    assert len(quality.checks) == 28


@pytest.mark.parametrize("name", CELL_EDITORS)
def test_a_table_stays_a_table(name):
    data, thresholds = ppdm.load("meters", 400), ppdm.Thresholds(0.2, 0.7)
    release = ppdm.hide(
        data,
        ppdm.draw_patterns(data, thresholds, 4),
        thresholds,
        name,
        **quick(name, {}),
    )
    before, after = data.to_table(), release.data.to_table()
    edited = {
        (row, item.partition("=")[0])
        for row, item in zip(release.edits.row, release.edits.item, strict=True)
    }
    differing = before.ne(after).fillna(True).stack()
    assert edited >= set(differing.index[differing]) != set()
    expected = "block" in set(release.edits.action) or "blank_cells" in release.facts
    assert (after.isna().any(axis=None)) == expected
    again = ppdm.from_table(after, bins=data.form.bins, ignore=set(before) - set(data.form.columns))
    assert list(again) == list(release.data) == list(data.apply(release.edits))


def test_a_substitute_never_brings_a_pattern_back():
    data = ppdm.from_table(pd.DataFrame({"p": list("aaaaaaab"), "q": list("xxxxyyyz")}))
    release = ppdm.hide(
        data, ["p=a -> q=x", "p=a -> q=y"], ppdm.Thresholds(count=3, confidence=0.1), "verykios_1b"
    )
    assert "".join(release.data.to_table().q) == "zzxxzyyz" and not release.exposed


def test_least_loss_keeps_constraints_or_says_which_conflict():
    release = ppdm.hide(MEDICINES, "takes_b=yes -> dose_a=low", LIMITS, asset="medicines")
    table = release.data.to_table()
    assert not release.exposed
    assert table.notna().all(axis=None)
    assert (table.dose_a[table.takes_b == "yes"] <= 5).all()
    data, asset = brute.toy("ab ab ab"), asset_of(ppdm.Constraint("both", "has('a') and has('b')"))
    with pytest.raises(ppdm.Conflict, match=r"S\.both"):
        ppdm.hide(data, "a, b", LIMITS, asset=asset)
    assert not ppdm.hide(data, "a, b", LIMITS, asset=asset, soft_constraints=True).exposed


def test_least_loss_avoids_edits_that_break_a_constraint_only_together():
    data = brute.toy("abcd " * 4)
    asset = asset_of(ppdm.Constraint("either", "has('a') or has('c')"), b=(1, 1), d=(1, 1))
    release = ppdm.hide(
        data, ["a, b", "c, d"], ppdm.Thresholds(count=2), asset=asset, scatter=False
    )
    assert all(row & {"a", "c"} for row in release.data) and not release.exposed


def test_exact_takes_a_table_but_claims_no_proof():
    release = ppdm.hide(MEDICINES, "ward=east, takes_b=yes", LIMITS, "exact")
    assert not release.exposed and not release.facts["proved_optimal"]
    assert release.data.to_table().notna().all(axis=None)
