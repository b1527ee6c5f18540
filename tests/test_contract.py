import brute
import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

import ppdm
from ppdm.errors import Unsuited

CATALOGUE = ppdm.algorithms().query("paper != 'unpublished'")
VARIANTS = [(name, {}) for name in CATALOGUE.index] + [
    ("least_loss", {"allow_additions": True, "scatter": False}),
    ("maxmin_rules", {"merge": False}),
    ("dq_multi_rule", {"blocking": True}),
    ("saygin_cr", {"decoys": True}),
    ("random", {"confidence_only": True}),
    ("swa", {"window": 3}),
    ("wu_templates", {"strict": False}),
]
every_algorithm = pytest.mark.parametrize(("name", "parameters"), VARIANTS, ids=str)


QUICK = {
    "least_loss": {"effort": 0.02},
    "least_trace": {"effort": 0.1},
    "exact": {"node_limit": 1},
    "abc4arh": {"bees": 3, "cycles": 2, "most_failures": 1},
    "acs2dt": {"ants": 2, "iterations": 2},
    "cpga2dt": {"rounds": 3},
} | {name: {"particles": 2, "generations": 2} for name in ("pso2dt", "sa_mdp", "vidpso")}


def quick(name, parameters):
    return parameters | QUICK.get(name, {})


@every_algorithm
def test_the_contract(name, parameters):
    assert "keeps the contract" in ppdm.check_algorithm(name, problems=9, **quick(name, parameters))


@every_algorithm
@settings(max_examples=20)
@given(data=st.data())
def test_releases_and_metrics_against_brute_force(name, parameters, data):
    entry = CATALOGUE.loc[name]
    rows, sensitive, thresholds = data.draw(
        brute.problems(with_itemsets=entry.hides != "rules", most_rows=8)
    )
    try:
        release = ppdm.hide(
            ppdm.Transactions(rows), sensitive, thresholds, name, **quick(name, parameters)
        )
    except Unsuited:
        assert name == "extension"  # it may have nothing to fill its rows with
        reject()
    metrics = ppdm.evaluate(release, reading="as 0")
    expected = brute.score(rows, list(release.data), thresholds, sensitive)
    assert ((metrics["exposed"], metrics["lost"], metrics["ghost"])) == expected
    assert release.edits is None or release.original.apply(release.edits) == release.data
    assert not (entry.guarantee and release.minable)


@every_algorithm
def test_nothing_to_hide_changes_nothing(name, parameters):
    data, thresholds = ppdm.load("thesis_example"), ppdm.Thresholds(0.4, 0.5)
    assert ppdm.hide(data, [], thresholds, name, **parameters).data == data


@pytest.mark.parametrize("name", CATALOGUE.query("guarantee and name != 'extension'").index)
def test_margins_are_met(name):
    data, thresholds = ppdm.load("thesis_example"), ppdm.Thresholds(count=3, confidence=0.8)
    release = ppdm.hide(data, "c -> d", thresholds, name, support_margin=1, confidence_margin=0.4)
    assert ppdm.parse("c -> d") not in set(
        ppdm.mine_rules(release.data, ppdm.Thresholds(count=2, confidence=0.4))
    )


def test_max_accuracy_rounds_up_a_program_that_is_too_large(monkeypatch):
    data, thresholds = ppdm.quest("wbsd_13", rows=400), ppdm.Thresholds(0.1)
    itemsets = ppdm.draw_patterns(data, thresholds, 30)
    whole = ppdm.hide(data, itemsets, thresholds, "max_accuracy")
    monkeypatch.setattr("ppdm.hiding.programs.row_program.MOST_INTEGERS", 10)
    rounded = ppdm.hide(data, itemsets, thresholds, "max_accuracy")
    assert not rounded.minable
    assert 0 <= rounded.edits.row.nunique() - whole.edits.row.nunique() <= len(itemsets)


def test_rule_algorithms_refuse_itemsets_and_name_others():
    with pytest.raises(ppdm.PpdmError, match=r"rules only.*bba"):
        ppdm.hide(ppdm.load("thesis_example"), "a, b", ppdm.Thresholds(0.4), "wbsd")


def test_the_check_catches_breaches():
    @ppdm.algorithm(guarantee=True)
    def idle(draft, problem):
        pass

    @ppdm.algorithm(edits="add")
    def liar(draft, problem):
        draft.remove(problem.patterns[0].items[0], range(len(draft)))

    rows = iter(range(10**6))

    @ppdm.algorithm()
    def unseeded(draft, problem):
        item = problem.patterns[0].items[0]
        draft.remove(item, draft.rows_with(item)[: next(rows) % 2])

    for function, message in (
        (idle, "guarantee"),
        (liar, "does not declare"),
        (unseeded, "same seed"),
    ):
        with pytest.raises(AssertionError, match=message):
            ppdm.check_algorithm(function)
