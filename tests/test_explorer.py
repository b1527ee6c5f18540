"""The explorer's state, against `evaluate`; and its widget and picture, against the state."""

import os
import re
import threading
from fractions import Fraction
from functools import cache
from itertools import combinations

import numpy as np
import pytest
from conftest import thorough

import ppdm
from ppdm import Thresholds
from ppdm.core.exposure import Standing
from ppdm.display.audit_figures import draw_plane
from ppdm.display.explorer_figure import draw_step
from ppdm.hiding.registry import REGISTER
from ppdm.workbench.explorer import sentences, widget
from ppdm.workbench.explorer import state as state_module
from ppdm.workbench.explorer.moment import Verdict
from ppdm.workbench.explorer.report import report
from ppdm.workbench.explorer.state import MOST_LISTED, ExplorerState
from ppdm.workbench.explorer.threshold_boxes import TypedThresholds

CATALOGUE = [name for name, entry in sorted(REGISTER.items()) if entry.built_in]
BY_COUNT = Thresholds(count=3, confidence=0.5)
THESIS_RULES = ["b -> a", "d -> a", "d -> b, c"]
loaded = cache(ppdm.load)
GILLS = "gill-attachment=free -> veil-type=partial"


@pytest.fixture
def no_worker(monkeypatch):
    """A worker takes seconds to start, and most tests are not about it."""
    monkeypatch.setattr(state_module, "hide_within", lambda _, *problem: ppdm.hide(*problem))


@pytest.fixture
def register(monkeypatch):
    """Registers a student's algorithm for one test."""

    def registered(function, **traits):
        monkeypatch.setitem(REGISTER, function.__name__, None)
        return ppdm.algorithm(**traits)(function).__name__

    return registered


def opened(name="thesis_example", thresholds=BY_COUNT, rules=(), algorithm=None):
    state = ExplorerState(loaded(name), thresholds)
    if rules:
        state.choose(map(ppdm.parse, rules))
    if algorithm:
        state.set_algorithm(algorithm)
    return state


def at_the_end(state):
    assert not state.error
    state.go_to(state.replay.stops[-1])
    return state


def drawn(state):
    path, moment = state.replay.path_to(state.step), state.moment
    return draw_step(path, moment.points, state.thresholds, state.replay.n_steps)


def check_against_evaluate(state, data):
    """What the explorer says of `data` is what the rest of the package says."""
    moment, problem = state.moment, (state.data, data, state.chosen, state.thresholds)
    assert moment.data == data
    is_release = data is state.release.data
    metrics = ppdm.evaluate(state.release) if is_release else ppdm.evaluate(*problem)
    assert len(moment.others["lost"]) == metrics["lost"]
    assert len(moment.others["ghost"]) == metrics["ghost"]
    assert len(moment.others["kept"]) == metrics["to_keep"] - metrics["lost"]
    assert f"{metrics['lost']:,} lost, {metrics['ghost']:,} ghost" in report(state)
    assert len(moment.rules_that_are(Verdict.MINABLE)) == metrics["exposed"]
    assert len(moment.rules_that_are(Verdict.UNCERTAIN)) == metrics["uncertain"]

    states = ppdm.intervals(data, state.chosen, state.thresholds)["state"]
    now = state.replay.path_to(state.step).query("step == @state.step")
    assert (now["min_spare"] >= 0).tolist() == (states == "visible").tolist()
    assert (now["max_spare"] < 0).tolist() == (states == "hidden").tolist()
    if is_release:
        under = {rule for rule, own in zip(state.chosen, states, strict=True) if own == "hidden"}
        hidden = under - set(state.release.exposed)
        assert set(moment.rules_that_are(Verdict.HIDDEN)) == hidden
        assert set(moment.rules_that_are(Verdict.EXPOSED)) == under - hidden
        assert f"{len(hidden)} of {len(state.chosen)} hidden" in report(state)
        assert bool(state.explanation) == (len(hidden) < len(state.chosen))


def check_shows_only_the_error(state, words):
    assert words in state.error
    assert state.release is state.moment is None
    assert not re.search(r"budget|\w=[,)]|--\w|Raise them", state.error)
    assert report(state).count("<p") == 1


def cases():
    """By default, every algorithm on one problem, and one for each kind of edit on a table too."""
    one_of_each = ("verykios_1a", "saygin_cr", "hmau", "maxmin_rules", "guo_reconstruction")
    for algorithm in CATALOGUE:
        yield "thesis_example", BY_COUNT, algorithm
        case = pytest.param if algorithm in one_of_each else thorough
        yield case("medicines", None, algorithm)
        yield thorough("dsrrc_example", Thresholds(0.3, 0.7), algorithm)
        yield thorough("mushroom", Thresholds(0.8, 0.5), algorithm)
        yield thorough("groceries", None, algorithm)
        yield thorough("chess", None, algorithm)


@pytest.mark.parametrize(("name", "thresholds", "algorithm"), list(cases()), ids=str)
def test_every_algorithm_is_shown_as_evaluate_judges_it(name, thresholds, algorithm, request):
    if file := {"groceries": "groceries.csv", "chess": "chess.dat"}.get(name):
        request.getfixturevalue("public")(file)
    if not (is_thorough := request.node.get_closest_marker("thorough")):
        request.getfixturevalue("no_worker")
    state = opened(name, thresholds)
    state.algorithm = algorithm
    state.choose(state.listed[:7:6])
    if "did not finish" in state.error:
        assert name != "thesis_example"
        return check_shows_only_the_error(state, "a longer time limit")
    if state.error:
        with pytest.raises(ppdm.PpdmError, match=re.escape(state.error[:30])):
            ppdm.hide(state.data, state.chosen, state.thresholds, algorithm)
        return check_shows_only_the_error(state, "Choose another algorithm")

    assert state.release.algorithm == algorithm
    assert state.moment.rules_that_are(Verdict.MINABLE) == state.chosen
    if state.replay.n_steps > 1 and (is_thorough or name != "thesis_example"):
        state.go_to(state.replay.n_steps // 2)
        check_against_evaluate(state, state.data.apply(state.release.edits[: state.step]))
    check_against_evaluate(at_the_end(state), state.release.data)


def test_play_reaches_the_last_edit_and_the_crossing_can_be_seen():
    state = opened("mushroom", Thresholds(0.8, 0.5), [GILLS])
    assert state.replay.stops[-2:] == [1414, 1415]
    check_against_evaluate(at_the_end(state), state.release.data)
    assert "Edit 1,415 of 1,415" in report(state)
    # The rows are a table's, so those that lost a value can be told from the others.
    assert "0 of 1 hidden, 1 exposed" in report(state)
    assert "mine it with rows that lack a value set aside" in report(state)

    axes = drawn(state).axes[1]
    tie, under = axes.transData.transform(axes.lines[0].get_xydata()[-2:])[:, 1]
    assert tie - under > 20  # pixels, for one row among thousands


@pytest.mark.thorough
def test_play_stops_at_a_crossing_in_the_middle(no_worker):
    state = opened("mushroom", Thresholds(0.8, 0.5), [GILLS], "group_threshold")
    assert state.replay.n_steps == 7914
    assert {1414, 1415} < set(state.replay.stops)


def test_a_count_stays_a_count(no_worker):
    state = at_the_end(opened(rules=THESIS_RULES, algorithm="maxmin_rules"))
    assert state.release.thresholds == BY_COUNT
    assert len(state.moment.others["lost"]) == 2
    assert "the new row" in report(state)


@pytest.mark.parametrize(
    "thresholds", [Thresholds("3/7", "2/3"), Thresholds(0.4, 0), Thresholds(1e-7, 1), BY_COUNT]
)
def test_thresholds_are_kept_exactly(thresholds):
    assert opened(thresholds=thresholds).release.thresholds == thresholds


def test_a_change_of_unit_asks_for_the_same_rows():
    in_rows = TypedThresholds("0.4", "50%").in_unit(True, 7)
    assert in_rows.parsed() == BY_COUNT
    assert in_rows.in_unit(False, 7).parsed() == Thresholds(Fraction(3, 7), 0.5)
    assert TypedThresholds("3", "0.5").in_unit(True, 7).parsed() == BY_COUNT


def test_a_blocked_rule_is_uncertain(no_worker):
    state = at_the_end(opened(rules=["b -> a"], algorithm="saygin_cr"))
    assert list(state.moment.verdicts.values()) == [Verdict.UNCERTAIN]
    assert "0 of 1 hidden, 1 uncertain" in report(state)
    assert "In 2 to 3 of 7 rows" in report(state)


def test_an_algorithm_that_does_nothing_is_said_to_have_failed(no_worker):
    state = ExplorerState(ppdm.Transactions([["tea", "jam"]] * 3))
    state.set_algorithm("verykios_1a")  # it needs a row that lacks the consequent
    assert "verykios_1a made no edit" in report(state)
    assert "verykios_1a failed" in state.explanation


def test_a_new_database_is_shown_before_and_after(no_worker, register):
    def start_anew(draft, problem):
        return ppdm.Transactions([["a", "e"]] * 4)

    state = opened(algorithm=register(start_anew, edits="rebuild"))
    assert state.replay.stops == [0, 1] and "Before: start_anew builds" in report(state)
    check_against_evaluate(at_the_end(state), state.release.data)
    assert "After: a new database of 4 rows" in report(state)
    assert set(map(str, state.moment.others["ghost"])) == {"a -> e", "e -> a"}


@pytest.mark.thorough
def test_every_row_may_be_deleted(no_worker, register):
    def delete_all(draft, problem):
        draft.delete(np.arange(len(draft)))

    explorer = widget.Explorer(opened(algorithm=register(delete_all, edits="delete")))
    explorer.step.value = 7
    assert "delete row 6" in explorer.status.value and explorer.picture.value
    assert "1 of 1 hidden. Other rules: 23 lost" in explorer.status.value


def test_empty_lists_are_explained():
    state = opened()
    state.choose([])
    assert "No rule is chosen" in report(state) and state.release is None
    state.set_thresholds(TypedThresholds("1", "0.5"))
    assert "Lower the support" in report(state) and not state.listed


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        (TypedThresholds("0.05", "0.5"), "Raise the support."),
        thorough(TypedThresholds("80", "0.5"), "write 0.8"),
        thorough(TypedThresholds("0.8", ""), "confidence must be a share"),
        thorough(TypedThresholds("0.8", "0.5", is_count=True), "must be a whole number"),
    ],
)
def test_an_error_of_the_thresholds_stays_until_they_are_mended(typed, words):
    state = opened("mushroom", Thresholds(0.8, 0.5), [GILLS])
    state.set_thresholds(typed)
    state.go_to(1)
    state.set_algorithm("verykios_1b")
    check_shows_only_the_error(state, words)
    assert not state.listed
    state.set_thresholds(TypedThresholds("0.8", "0.5"))
    assert not state.error and list(map(str, state.release.sensitive)) == [GILLS]


def test_no_higher_support_is_advised_where_there_is_none():
    state = ExplorerState(ppdm.Transactions([range(30)] * 3))
    check_shows_only_the_error(state, "no support helps")


@pytest.mark.parametrize("fault", [ZeroDivisionError, KeyboardInterrupt, SystemExit, MemoryError])
def test_whatever_an_algorithm_raises_is_shown(fault, no_worker, register):
    def faulty(draft, problem):
        raise fault

    state = opened(algorithm=register(faulty))
    check_shows_only_the_error(state, "Choose another algorithm")
    state.set_algorithm("verykios_2b")
    assert state.release.algorithm == "verykios_2b" and not state.error


def test_side_effects_that_cannot_be_counted_are_not_called_none(monkeypatch):
    monkeypatch.setenv("PPDM_BUDGET", "5")
    state = at_the_end(opened())
    assert ppdm.evaluate(state.release)["lost"] is None
    assert "1 of 1 hidden. Other rules: too many to count" in report(state)


def test_chess_opens_on_rules_and_a_choice_outlasts_a_longer_list(public):
    public("chess.dat")
    state = opened("chess", None)
    assert (state.thresholds, state.n_rules) == (Thresholds(0.99, 0.5), 14)
    state.set_thresholds(TypedThresholds("0.95", "0.5"))
    state.choose(rarest := state.listed[-1:])
    state.set_thresholds(TypedThresholds("0.9", "0.5"))
    assert state.release.sensitive == rarest
    assert MOST_LISTED <= len(state.listed) < state.n_rules


@pytest.mark.parametrize("arguments", [("mushroom",), (ppdm.Transactions([[]]),)])
def test_what_cannot_be_explored_is_refused(arguments):
    with pytest.raises(ppdm.PpdmError):
        ppdm.explore(*arguments)


def test_a_worker_gives_the_release_of_hide_and_is_stopped_at_the_limit(register, tmp_path):
    def first_rows(draft, problem):
        draft.remove("jam", [0, 1])

    def endless(draft, problem):
        threading.Event().wait()

    (tmp_path / "in.csv").write_text("tea,jam,bun\n" * 4 + "tea,bun\n")
    state = ExplorerState(ppdm.read(tmp_path / "in.csv", format="baskets"), BY_COUNT)
    state.choose([ppdm.parse("tea -> jam")])
    state.set_time_limit(120)
    state.set_algorithm(register(first_rows))
    state.release.write(tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text().splitlines()[:3] == ["tea,bun"] * 2 + ["tea,jam,bun"]
    assert state.release.method(state.release.problem, 0) == state.release.data

    state.set_time_limit(0.1)
    state.set_algorithm(register(endless))
    check_shows_only_the_error(state, "endless did not finish in 0.1 s")
    assert "a longer time limit" in state.error


@pytest.mark.thorough
def test_a_worker_that_dies_or_is_interrupted_is_replaced(register, monkeypatch):
    def dies(draft, problem):
        os._exit(3)

    def interrupt(_):
        raise KeyboardInterrupt

    state = opened(algorithm=register(dies))
    check_shows_only_the_error(state, "exit status 3")
    state.set_algorithm("verykios_2a")
    with monkeypatch.context() as patch:
        patch.setattr("pickle.load", interrupt)
        state.set_algorithm("verykios_2b")
    check_shows_only_the_error(state, "interrupted")
    state.set_algorithm("verykios_2c")
    assert state.release.algorithm == "verykios_2c"


def test_the_widget_follows_its_state(no_worker):
    explorer, said = ppdm.explore(ppdm.load("thesis_example")), []
    explorer.status.observe(lambda change: said.append(change.new), "value")
    explorer.unit.value = True
    assert explorer.support.value == "3" and explorer.release.thresholds == BY_COUNT
    assert "Hiding…" in said[0] and "0 of 1 hidden" in said[-1]
    first = bytes(explorer.picture.value)
    explorer.play.value = explorer.play.max
    assert explorer.step.value == len(explorer.release.edits)
    assert "1 of 1 hidden" in said[-1] and bytes(explorer.picture.value) != first
    explorer.algorithm.value = "extension"  # which refuses a count
    assert "a support that is a share" in said[-1]
    assert not explorer.picture.value and explorer.step.disabled and explorer.release is None


def test_a_fault_in_drawing_is_shown(monkeypatch):
    monkeypatch.setattr(widget, "draw_step", lambda *_: 1 / 0)
    explorer = ppdm.explore(ppdm.load("thesis_example"))
    explorer.confidence.value = "0.6"
    assert "ZeroDivisionError" in explorer.status.value and "Hiding" not in explorer.status.value


def test_labels_stay_text():
    state = at_the_end(ExplorerState(ppdm.Transactions([["<i>\u202e", "<u>&amp;"]] * 3)))
    assert "&lt;u&gt;&amp;amp;" in report(state) and sentences.of_other_rules(state.moment)
    assert not re.search("<i>|<u>|\u202e", report(state))


def test_lost_rules_and_ghosts_are_drawn(no_worker):
    state = at_the_end(opened(rules=["c -> d"], algorithm="verykios_1a"))
    points = {each.get_label(): each.get_offsets() for each in drawn(state).axes[0].collections}
    metrics = ppdm.evaluate(state.release)
    assert len(points["ghost"]) == metrics["ghost"] > 0
    assert len(points["lost"]) == metrics["lost"] > 0
    assert (points["ghost"] >= [3, 0.5]).all()


def test_labels_do_not_print_over_each_other():
    state = opened()
    state.choose(state.listed[:12])
    standing = Standing(state.data, state.chosen[:6])
    for axes in *drawn(state).axes, *draw_plane([standing, standing], BY_COUNT).axes:
        boxes = [text.get_window_extent() for text in axes.texts if text.get_text()]
        assert len(boxes) > 2
        assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


def test_the_scale_of_a_million_rows_can_be_read():
    state = at_the_end(opened())
    path = state.replay.path_to(state.step)
    path["min_spare"] = path["max_spare"] = np.linspace(10**6, -(10**6), len(path))
    axes = draw_step(path, state.moment.points, BY_COUNT, state.step).axes[1]
    labels = axes.get_yticklabels()
    assert {"−1", "0", "1,000,000"} <= {label.get_text() for label in labels}
    boxes = [label.get_window_extent() for label in labels]
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
