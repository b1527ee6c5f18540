"""The lessons run cleanly, say what their outputs show, and mark answers rightly."""

import re

import forked
import nbformat
import pandas as pd
import pytest
from conftest import ROOT
from IPython.utils.capture import capture_output
from test_manual import blocks

import ppdm
from ppdm.workbench.course.exercises import EXERCISES

LESSONS = sorted((ROOT / "notebooks" / "teaching").glob("*.ipynb"))
SOLUTIONS = {re.search(r"# (\d\.\d)", code)[1]: code for code in blocks("solutions.md", "python")}
# What each lesson's text says of its outputs, in the names that the lesson leaves behind.
CLAIMS = {
    "1": [
        "len(ppdm.mine_itemsets(data, thresholds)) == 12",
        "sorted(map(str, ppdm.positive_border(ppdm.mine_itemsets(data, thresholds)))) == ['a, b', 'a, c, d', 'b, c, d']",
    ],
    "2": ["blocked.exposed and not blocked.minable and ppdm.evaluate(blocked)['lost'] == 2"],
    "3": [
        "0 < min(m['side_effects'] for m in measures) == hiding.side_effects.min() < hiding.side_effects.median() / 2",
        "[m['side_effects'] for m in measures[-2:]] == [hiding.side_effects.min()] * 2",
    ],
    "4": [
        "measures.cells_edited.is_unique and measures.cells_edited.is_monotonic_increasing and measures.lost.is_monotonic_increasing",
        "(results.query('algorithm == \"wbsd\"').groupby('thresholds.confidence_margin')[['privacy_gain', 'misses_cost']].mean().diff().dropna() > 0).all(axis=None)",
    ],
    "5": [
        "(m := pd.DataFrame(map(ppdm.evaluate, releases))).consistency_lack.min() > 100",
        "m.consistency_lack[1] < m.consistency_lack[0] / 2 and m.accurate_rows[1] < m.accurate_rows[0]",
        "round(m.side_effects[1] / m.side_effects[0]) == 3",
    ],
    "6": [
        "not any(m['exposed'] for m in measures) and min(m['candidates'] for m in measures) > 1000",
        "0.5 < measures[0]['recovered'] <= measures[1]['recovered']",
        "measures[3]['recovered'] <= 0.3 < measures[2]['recovered']",
        "measures[2]['side_effects'] == min(m['side_effects'] for m in measures)",
    ],
    "7": [
        "set(results.groupby('algorithm').side_effects.mean().nsmallest(2).index) == {'bba', 'kagklis'}"
    ],
    "8": [
        "len(true & found) > 0.9 * len(true) and together == true and len(anonymized.table) == 6"
    ],
    "9": [
        "(side_effects.loc['bba'] < side_effects.loc['verykios_2b']).all() and gaps.min() < 0 < gaps.max()",
        "side_effects.loc['bba', 3:5].mean() > side_effects.loc['verykios_2b', 0:2].mean()",
        "ppdm.compare(results, 'side_effects').tests.loc['bba'].verdict.to_dict() == {'fhsar': 'unclear', 'verykios_2b': 'better', 'verykios_1a': 'better'}",
    ],
}


def exercises_of(lesson):
    text = "".join(cell.source for cell in nbformat.read(lesson, 4).cells)
    return re.findall(r'ppdm\.course\.check\("(.*?)", answer\)', text)


def take(lesson):
    """Run All, and then do the exercises."""
    with capture_output() as shown:
        names = forked.notebook(lesson, {})
    assert not shown.stderr
    assert shown.stdout.count("Put your answer") == len(exercises_of(lesson))
    for claim in CLAIMS[lesson.name[0]]:
        assert eval(claim, names), claim
    for number in exercises_of(lesson):
        exec(SOLUTIONS[number], names)
        assert (feedback := ppdm.course.check(number, names["answer"])).is_right, feedback


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_and_its_solutions(lesson, tmp_path, monkeypatch, full_recipient):
    monkeypatch.setenv("PPDM_DATA", "")
    assert forked.call(take, lesson, folder=tmp_path) == 0


def test_every_exercise_is_set_once_and_solved():
    assert [n for lesson in LESSONS for n in exercises_of(lesson)] == [*EXERCISES] == [*SOLUTIONS]
    page = (ROOT / "docs" / "teaching.md").read_text("utf-8")
    assert all(lesson.name in page for lesson in LESSONS)


@pytest.mark.parametrize("number", EXERCISES)
def test_nonsense_gets_a_hint_and_no_error(number):
    for answer in (
        None,
        "",
        "what?",
        -7,
        2.5,
        True,
        [],
        [1, 2],
        {"a": 1},
        (1, 2, 3),
        pd.DataFrame(),
        len,
    ):
        feedback = ppdm.course.check(number, answer)
        assert not feedback.is_right and re.fullmatch(r"Not yet\. \S.{9,}", repr(feedback), re.S)


@ppdm.algorithm(hides="itemsets", guarantee=True)
def stops_at_the_threshold(draft, problem):
    for itemset in problem.itemsets:
        rows = draft.rows_with(itemset)
        draft.remove(itemset.items[0], rows[problem.thresholds.min_count(len(draft)) :])


@ppdm.algorithm(hides="itemsets", edits="delete", guarantee=True)
def deletes_everything(draft, problem):
    for itemset in problem.itemsets:
        draft.delete(draft.rows_with(itemset))


@pytest.mark.parametrize(
    ("number", "answer", "said"),
    [
        ("1.1", "5/6", "Right"),
        ("1.1", 0.83, "Right"),
        ("1.1", 0.8, "Count the rows"),
        ("1.1", 5 / 7, "the support"),
        ("1.2", ["c,d", "c, b", "a"], "Right"),
        ("1.2", ["a", "bc", "cd"], "Right"),
        ("5.2", "ward = east", "Right"),
        ("7.2", deletes_everything, "two do"),
        ("1.2", ["b, c", "c, d"], "2 of the 3"),
        ("1.2", ["a", "b, c", "c, d", "b"], "Look again at 'b'"),
        ("2.2", ["bc", "abc", "ac", "a", "b"], "Right"),
        ("2.2", ["ABC", "ABC", "AC", "A", "B"], "0 edits"),
        ("2.2", ["ABC", "ABC", "A", "A", "B"], "still minable"),
        ("5.3", (1, "dose_a", 8), "too much"),
        ("5.3", (1, "diagnosis", "ulcer"), "75%"),
        ("5.3", (1, "diagnosis", None), "asthma; migraine; ulcer"),
        ("5.3", (6, "diagnosis", "Asthma"), "asthma; migraine; ulcer"),
        ("6.1", ["g35, g39", "g36, g38", "g36, g39", "g37, g38", "g37, g39"], "0 of the 5"),
        ("6.1", ["g00, g01", "g36, g38", "g36, g39", "g37, g38", "g37, g39"], "still frequent"),
        ("6.2", ["g35, g39", "g36, g38", "g36, g39", "g37, g38", "g37, g39"], "not the five"),
        ("7.1", stops_at_the_threshold, "claims a guarantee"),
        ("7.2", stops_at_the_threshold, 'edits="delete"'),
        ("8.3", " Rule hiding ", "Right"),
        ("8.3", "secure mining", "every rule"),
        ("9.2", pd.DataFrame({"algorithm": ["iga", "swa"], "patterns": ["a", "a"]}), "no test"),
        ("9.2", pd.DataFrame({"algorithm": ["iga", "swa"], "patterns": ["a", "b"]}), "different"),
    ],
)
def test_an_answer_gets_its_own_feedback(number, answer, said):
    assert said in repr(ppdm.course.check(number, answer))
