"""Every notebook runs, and the studies still give the committed results."""

import nbformat
import pandas as pd
import pytest
from conftest import ROOT

import ppdm
from ppdm.workbench.notebooks import execute
from ppdm.workbench.runs import run_notebook
from ppdm.workbench.studies import experiments

REFERENCE = ROOT / "results" / "reference"


@pytest.mark.parametrize("study", [name for name in experiments() if name != "leaderboard"])
def test_a_study_matches_its_reference(study, cli, public, tmp_path):
    if study == "group_threshold":
        public("T10I4D100K.dat")
    said = cli(f"reproduce {study} --output .").stdout
    fresh, committed = (
        ppdm.load_results(root / study).filter(regex=r"^(?!seconds|run|version)")
        for root in (tmp_path, REFERENCE)
    )
    pd.testing.assert_frame_equal(fresh, committed)
    fresh, committed = (
        pd.read_csv(root / study / "claims.csv").query("not timed")
        for root in (tmp_path, REFERENCE)
    )
    pd.testing.assert_frame_equal(fresh, committed)
    assert all(path.name in said for path in (REFERENCE / study).glob("*.png"))


def test_the_leaderboard_notebook(tmp_path):
    algorithms = ["bba", "exact", "wbsd", {"name": "least_loss", "effort": 0.05, "scatter": False}]
    grid = [
        {"part": "problems", "problem": ["mushroom-3-rules"], "algorithm": algorithms[0]},
        {
            "dataset": "thesis_example",
            "thresholds.confidence": [0.5, None],
            "algorithm": algorithms,
        },
    ]
    run_notebook(ppdm.compose("experiment=leaderboard") | {"grid": grid}, tmp_path)
    board = pd.read_csv(tmp_path / "leaderboard.csv")
    assert board.query("method == 'exact'").gap_to_exact.tolist() == [0, 0]
    assert board.query("method == 'wbsd'").kind.tolist() == ["rules"]


@pytest.mark.parametrize(
    "lesson", sorted((ROOT / "notebooks" / "teaching").glob("*.ipynb")), ids=lambda path: path.stem
)
def test_a_lesson_runs_offline(lesson, tmp_path, monkeypatch):
    monkeypatch.setenv("PPDM_DATA", "")
    execute(lesson, tmp_path / lesson.name, {})
    assert nbformat.read(tmp_path / lesson.name, 4).cells[-1].outputs


def test_notebooks_are_committed_without_outputs():
    for path in (ROOT / "notebooks").glob("*/*.ipynb"):
        assert not any(cell.get("outputs") for cell in nbformat.read(path, 4).cells), path


def test_the_explorer_steps_to_a_hidden_rule():
    explorer = ppdm.explore(ppdm.load("thesis_example"))
    first = bytes(explorer.plane.value)
    assert "0 of 1" in explorer.status.value
    explorer.step.value = explorer.step.max
    assert "1 of 1" in explorer.status.value and bytes(explorer.plane.value) != first
    explorer.support.value = 1
    assert not explorer.rules.options and "0 of 0" in explorer.status.value
