"""least_loss and exact, and how the baselines compare with independent runs."""

import json
import signal
from itertools import product

import brute
import numpy as np
import pytest
from conftest import ROOT, thorough
from hypothesis import given, settings

import ppdm
from ppdm.hiding.search import model, sampling
from ppdm.hiding.search.walker import Walker
from ppdm.hiding.search.walks import EDITS
from ppdm.kernels.minability import minable_counts

T, THESIS = ppdm.load("thesis_example"), ppdm.Thresholds(count=3, confidence=0.5)
BEST_KNOWN = {
    "mushroom-3-rules": 258,
    "mushroom-5-rules": 1236,
    "chess-5-rules": 2079,
    "t10-10-rules": 197,
    "retail-20-rules": 46,
    "groceries-20-rules": 47,
    "mushroom-10-itemsets": 1325,
    "chess-10-itemsets": 907,
    "t10-20-itemsets": 11,
    "retail-50-itemsets": 0,
    "groceries-30-itemsets": 12,
}


def hide_problem(name, public, *arguments, **parameters):
    problem = json.loads((ROOT / "datasets" / "problems" / f"{name}.json").read_text())
    thresholds = ppdm.Thresholds(problem["min_support"], problem.get("min_confidence"))
    data = ppdm.read(public(problem["dataset"]))
    return problem, ppdm.hide(
        data, problem.get("rules") or problem["itemsets"], thresholds, *arguments, **parameters
    )


@settings(max_examples=40)
@given(brute.problems(items="abc", most_rows=3))
def test_exact_finds_what_trying_every_removal_finds(problem):
    rows, sensitive, thresholds = problem

    def cost(after):
        exposed, lost, ghost = brute.score(rows, after, thresholds, sensitive)
        return exposed, lost + ghost, sum(map(len, rows)) - sum(map(len, after))

    release = ppdm.hide(ppdm.Transactions(rows), sensitive, thresholds, "exact")
    best = min(map(cost, product(*(list(brute.subsets(sorted(row))) for row in rows))))
    assert cost(list(release.data)) == best
    assert release.facts == {"proved_optimal": True, "bound": best[1]}


def test_exact_refuses_a_large_problem():
    data, thresholds = ppdm.load("mushroom"), ppdm.Thresholds(0.3, 0.8)
    with pytest.raises(ppdm.PpdmError, match="least_loss"):
        ppdm.hide(data, ppdm.draw_patterns(data, thresholds), thresholds, "exact")


@pytest.mark.parametrize("seed", [0, 1, thorough(2), thorough(3)])
def test_least_loss_comes_within_one_of_the_optimum(seed):
    data = ppdm.quest(rows=200, items=10, row_length=4, patterns=20, seed=seed)
    thresholds = ppdm.Thresholds(0.1)
    sensitive = ppdm.draw_patterns(data, thresholds, 3, seed=seed)
    optimum = ppdm.hide(data, sensitive, thresholds, "exact").facts["bound"]
    release = ppdm.hide(data, sensitive, thresholds, "least_loss", effort=0.1)
    assert ppdm.evaluate(release)["side_effects"] - optimum in (0, 1)


@pytest.mark.parametrize(
    "name", [name if name.startswith(("chess", "groc")) else thorough(name) for name in BEST_KNOWN]
)
def test_the_referee_agrees_and_the_best_known_is_matched(name, public, referee, tmp_path):
    """Even at half the default effort."""
    problem, release = hide_problem(name, public, "least_loss", effort=0.5)
    release.write(written := tmp_path / problem["dataset"], allow_exposed=True)  # short rows show
    score = referee.score(problem, referee.read(public(problem["dataset"])), referee.read(written))
    metrics = ppdm.evaluate(release)
    expected = [metrics[each] for each in ("exposed", "lost", "ghost", "cells_edited", "to_keep")]
    assert (list(score.values())) == expected
    assert score["exposed"] == 0 and score["lost"] + score["ghost"] <= BEST_KNOWN[name]


@pytest.mark.parametrize(
    ("name", "lost"),
    [("chess-10-itemsets", 1243), ("groceries-30-itemsets", 12), ("retail-50-itemsets", 0)],
)
def test_bba_loses_what_another_implementation_loses(name, lost, public):
    assert ppdm.evaluate(hide_problem(name, public, "bba")[1])["lost"] == lost


@settings(max_examples=25)
@given(brute.problems(items="abc", most_rows=3))
def test_no_removal_goes_under_the_bound(problem):
    rows, sensitive, thresholds = problem
    release = ppdm.hide(ppdm.Transactions(rows), sensitive, thresholds, "least_loss", effort=0.02)
    for after in product(*(list(brute.subsets(sorted(row))) for row in rows)):
        exposed, lost, _ = brute.score(rows, after, thresholds, sensitive)
        assert exposed or lost >= release.facts["bound"]


def test_a_seed_gives_one_release_on_any_number_of_cores(monkeypatch):
    data, thresholds = ppdm.load("mushroom"), ppdm.Thresholds(0.5, 0.75)
    sensitive, releases = ppdm.draw_patterns(data, thresholds, 5), []
    for n_cores in 1, 4:
        monkeypatch.setattr("os.process_cpu_count", lambda n_cores=n_cores: n_cores)
        releases.append(ppdm.hide(data, sensitive, thresholds, "least_loss", effort=0.1).data)
    assert releases[0] == releases[1] != data


def test_a_pattern_to_keep_needs_no_room_at_the_cost_of_others():
    data, thresholds = (
        brute.toy("abce ce bcd cde acd bcde e abce acd bce bcd abcde ace bcd abce bce abcde"),
        ppdm.Thresholds(support=0.3),
    )
    release = ppdm.hide(data, ["b, c, e", "b, c"], thresholds, "least_loss", keep=["c, e"])
    assert ppdm.evaluate(release)["side_effects"] == 0


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("name", "most"),
    [("mushroom-5-rules", 850), ("mushroom-10-itemsets", 760), ("chess-rules", 9834)],
)
def test_the_default_effort_on_dense_data(name, most, public):
    assert ppdm.evaluate(hide_problem(name, public, "least_loss")[1])["side_effects"] <= most


def test_max_accuracy_edits_the_fewest_rows():
    release = ppdm.hide(
        brute.toy("ab cd ab cd abcd"), ["a, b", "c, d"], ppdm.Thresholds(count=3), "max_accuracy"
    )
    assert set(release.edits.row) == {4}


@given(brute.problems())
def test_least_loss_hides_from_a_reader_who_drops_empty_rows(problem):
    rows, sensitive, thresholds = problem
    release = ppdm.hide(ppdm.Transactions(rows), sensitive, thresholds, "least_loss", effort=0.02)
    assert not brute.patterns([row for row in release.data if row], thresholds, sensitive) & set(
        sensitive
    )
    assert set(release.edits.action) <= {"remove"}


def test_scatter_spreads_the_depths():
    data, thresholds = brute.toy("ab " * 200), ppdm.Thresholds(count=100)
    counts = {
        ppdm.hide(data, "a, b", thresholds, "least_loss", scatter=True, seed=seed).data.count(
            ["a", "b"]
        )
        for seed in range(12)
    }
    assert len(counts) > 4 and counts <= set(range(89, 100))
    assert ppdm.hide(data, "a, b", thresholds, "least_loss").data.count(["a", "b"]) == 99


def test_additions_mend_what_removal_must_lose():
    data, thresholds = brute.toy("abc abc abc abd bd ad ad cd"), ppdm.Thresholds(count=3)
    lost = [
        ppdm.evaluate(ppdm.hide(data, "a, b, c", thresholds, scatter=False, allow_additions=a))[
            "side_effects"
        ]
        for a in (False, True)
    ]
    assert lost == [1, 0]


def test_patterns_to_keep_survive_or_the_conflict_is_named():
    for kept in ("a, c", "b, c"):
        release = ppdm.hide(
            brute.toy("abc abc abc"), "a, b, c", ppdm.Thresholds(count=3), keep=kept, scatter=False
        )
        assert release.data.count(ppdm.parse(kept).items) == 3
    with pytest.raises(ppdm.Conflict, match=r"keeping .* conflicts with hiding"):
        ppdm.hide(brute.toy("ab ab ab"), "a, b", ppdm.Thresholds(count=3), keep=["a", "b"])
    with pytest.raises(ppdm.Conflict, match="conflicts with hiding"):
        ppdm.hide(T, "c, d", THESIS, keep="c -> d")


def test_a_cap_on_edits_is_met_or_named():
    sensitive = ["b -> a", "d -> a", "d -> b, c"]
    assert len(ppdm.hide(T, sensitive, THESIS, scatter=False, max_edits=2).edits) <= 2
    with pytest.raises(ppdm.Conflict, match="max_edits=1"):
        ppdm.hide(T, sensitive, THESIS, scatter=False, max_edits=1)


def test_too_many_patterns_do_not_stop_it():
    release = ppdm.hide(
        ppdm.Transactions([range(200)] * 1000),
        ["1, 2 -> 3", "5, 6"],
        ppdm.Thresholds(0.5, 0.9),
        "least_loss",
        effort=0.01,
    )
    assert not release.minable and "fragile" in " ".join(release.notes)
    assert ppdm.evaluate(release)["lost"] is None


def test_a_coarse_model_still_hides_with_no_wasted_edit(monkeypatch):
    monkeypatch.setattr(model, "MOST_CLASSES", 10)
    monkeypatch.setattr(model, "MOST_ENTRIES", 20)
    data, thresholds = ppdm.quest("wbsd_13"), ppdm.Thresholds(0.09)
    [itemset] = ppdm.draw_patterns(data, thresholds, 1)
    release = ppdm.hide(data, [itemset], thresholds, "least_loss", effort=0.1)
    assert release.data.count(itemset.items) == 449 and release.notes


@pytest.fixture
def interruptible():
    """A job that a shell starts in the background ignores Ctrl-C."""
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, usual)


def test_an_interrupt_keeps_a_valid_release(interruptible, monkeypatch):
    data, thresholds = ppdm.load("mushroom"), ppdm.Thresholds(0.5, 0.75)
    build = model.build

    def interrupt_then_build(*arguments, **keywords):
        signal.raise_signal(signal.SIGINT)
        return build(*arguments, **keywords)

    monkeypatch.setattr(model, "build", interrupt_then_build)
    release = ppdm.hide(data, ppdm.draw_patterns(data, thresholds), thresholds, effort=1000)
    assert release.facts["interrupted"] and not release.exposed


def test_a_heavy_problem_is_hidden_after_a_sample(monkeypatch):
    monkeypatch.setattr(sampling, "MOST_LOAD", 2000)
    monkeypatch.setattr(sampling, "FEW_ROWS", 100)
    data, thresholds = ppdm.quest("wbsd_13"), ppdm.Thresholds(0.09, 0.65)
    sensitive = ppdm.draw_patterns(data, thresholds, 6)
    sampled, blind = (
        ppdm.hide(data, sensitive, thresholds, **how)
        for how in ({"algorithm": "least_loss", "effort": 0.1}, {"algorithm": "verykios_2c"})
    )
    assert not sampled.exposed and "too many rows" in sampled.notes[0]
    assert ppdm.evaluate(sampled)["side_effects"] < ppdm.evaluate(blind)["side_effects"]


@pytest.mark.parametrize(("confidence", "additions"), [(None, False), (0.6, False), (0.6, True)])
def test_the_incremental_counts_equal_a_recount_of_the_release(confidence, additions, monkeypatch):
    data = ppdm.quest(rows=150, items=12, row_length=5, patterns=20, pattern_length=3)
    anneal, n_edits = Walker.anneal, []

    def anneal_and_recount(walker, walk, *arguments, **keywords):
        anneal(walker, walk, *arguments, **keywords)
        taken = walker.model.options.take(walker.taken(walk, np.random.default_rng(0)))
        taken.apply(draft := ppdm.Draft(data))
        rows, nodes = list(draft.snapshot()), walker.watch.members
        itemsets = (set(data.names(nodes.row(node))) for node in range(nodes.n_rows))
        assert walk.counts.tolist() == [sum(row >= z for row in rows) if z else 0 for z in itemsets]
        assert walk.counters[EDITS] == draft.n_edits and not walk.changes.any()
        assert (walk.needed == minable_counts(walk.counts, walker.watch.cutoff)[:, None]).all()
        n_edits.append(draft.n_edits)

    monkeypatch.setattr(Walker, "anneal", anneal_and_recount)
    thresholds = ppdm.Thresholds(0.15, confidence)
    ppdm.hide(
        data,
        ppdm.draw_patterns(data, thresholds, 4),
        thresholds,
        "least_loss",
        allow_additions=additions,
        effort=0.01,
    )
    assert len(n_edits) >= 16 and min(n_edits) > 0
