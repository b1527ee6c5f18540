"""Every notebook runs, and the studies still give the committed results."""

from contextlib import suppress

import forked
import nbformat
import pandas as pd
import pytest
from conftest import ROOT

import ppdm
from ppdm.evaluation.trial_rows import with_methods
from ppdm.workbench.runs import run_notebook
from ppdm.workbench.studies import experiments

REFERENCE = ROOT / "results" / "reference"


STUDIES = [name for name in experiments() if name not in ("leaderboard", "recovery")]
TESTED_APART = ("martensson", "privacy_families")


def reference_of(study):
    return ppdm.load_results(REFERENCE / study).filter(regex=r"^(?!run|version)")


def is_slow(part):
    return "problem" in part or part["part"].startswith("ten items")


def claims_in(folder):
    return pd.read_csv(folder / "claims.csv", dtype=str).fillna("")


@pytest.mark.parametrize("study", [name for name in STUDIES if name not in TESTED_APART])
def test_the_first_draws_of_a_study_match_its_reference(study, public, tmp_path):
    """The timed trials run at small sizes, so that their figures are drawn too."""
    if study == "group_threshold":
        public("T10I4D100K.dat")
    config = ppdm.compose(f"experiment={study}")
    config["grid"] = [part for part in config["grid"] if not is_slow(part)]
    for part in config["grid"]:
        if part.pop("timed", False):
            part |= (
                {"dataset.copies": [1, 2]}
                if "dataset.copies" in part
                else {"dataset.rows": [2000, 3000]}
            )
        part["seed"] = 0
        if part.get("sensitive.draw") == [3, 10]:
            part["sensitive.draw"] = 3
    notebook = ROOT / "notebooks" / "studies" / f"{config['notebook']}.ipynb"
    parameters = {"config": config, "output": "."}
    assert forked.call(forked.notebook, notebook, parameters, folder=tmp_path) == 0

    fresh = ppdm.load_results(tmp_path)
    committed = reference_of(study).query("seed == 0 and not timed and part in @fresh.part")
    committed = committed[committed["patterns"].isin(fresh["patterns"])].drop(columns="seconds")
    assert len(committed) >= 10
    fresh = fresh.query("part in @committed.part")[committed.columns]
    pd.testing.assert_frame_equal(
        fresh.reset_index(drop=True), committed.reset_index(drop=True), check_dtype=False
    )
    # A peak of memory differs a little from run to run.
    examples = [claim.get("observed") not in (None, "memory") for claim in config["claims"]]
    pd.testing.assert_frame_equal(
        claims_in(tmp_path)[examples], claims_in(REFERENCE / study)[examples]
    )
    figures = {path.stem for path in tmp_path.glob("*.png")}
    assert figures == {path.stem for path in (REFERENCE / study).glob("*.png")}
    assert figures == {claim["figure"] for claim in config["claims"] if "figure" in claim}


@pytest.mark.parametrize("study", STUDIES)
def test_the_reference_verdicts_follow_from_the_reference_results(study):
    results, committed = with_methods(reference_of(study)), claims_in(REFERENCE / study)
    n_judged = 0
    for number, claim in enumerate(ppdm.compose(f"experiment={study}")["claims"]):
        assert committed["why"][number], claim
        with suppress(ppdm.PpdmError):  # it needs a column that the notebook adds
            if "observed" not in claim:
                [again] = ppdm.judge_claims([claim], results).itertuples()
                assert [again.verdict, again.measured] == committed.loc[
                    number, ["verdict", "measured"]
                ].tolist()
                n_judged += 1
    assert n_judged >= 4


def test_the_leaderboard_notebook(tmp_path):
    algorithms = ["bba", "exact", "wbsd", {"name": "least_loss", "effort": 0.05}]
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


def test_the_martensson_notebook_gives_its_reference(public, tmp_path):
    public("chess.dat")
    config = ppdm.compose("experiment=martensson")
    few = {"seed": 0, "sensitive.seed": 0, "algorithm": ["vidpso", "sa_mdp"], "timed": False}
    config["grid"] = [part | few for part in config["grid"][:2]]
    notebook = ROOT / "notebooks" / "studies" / "martensson.ipynb"
    parameters = {"config": config, "output": "."}
    assert forked.call(forked.notebook, notebook, parameters, folder=tmp_path) == 0
    columns = ["part", "algorithm", "seed", "sensitive.seed", "exposed", "lost", "unavoidable"]
    assert len(ppdm.load_results(tmp_path)[columns].merge(reference_of("martensson")[columns])) == 4
    assert {path.stem for path in tmp_path.glob("*.png")} == {"chess", "avoidable"}


def test_the_recovery_notebook_gives_its_reference(tmp_path, full_recipient):
    config = ppdm.compose("experiment=recovery")
    config["grid"] = [config["grid"][-1] | {"seed": 0, "algorithm": ["verykios_2b"]}]
    notebook = ROOT / "notebooks" / "studies" / "recovery.ipynb"
    parameters = {"config": config, "output": "."}
    assert forked.call(forked.notebook, notebook, parameters, folder=tmp_path) == 0
    committed = reference_of("recovery").query("part == 'Quest' and seed == 0")
    fresh, committed = ppdm.load_results(tmp_path), committed.query("algorithm == 'verykios_2b'")
    for metric in "recovered", "candidates", "side_effects":
        assert fresh[metric].tolist() == committed[metric].tolist()
    assert {path.stem for path in tmp_path.glob("*.png")} == {"itemsets", "rules"}


@pytest.mark.parametrize("source", ["1 / 0", "class A:\n    _repr_html_ = lambda _: 1 / 0\nA()"])
def test_a_broken_cell_or_repr_would_be_noticed(source, tmp_path):
    nbformat.write(
        nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)]), tmp_path / "a.ipynb"
    )
    assert forked.call(forked.notebook, tmp_path / "a.ipynb", {}, folder=tmp_path) == 1


def test_notebooks_are_committed_without_outputs():
    for path in (ROOT / "notebooks").glob("*/*.ipynb"):
        assert not any(cell.get("outputs") for cell in nbformat.read(path, 4).cells), path
