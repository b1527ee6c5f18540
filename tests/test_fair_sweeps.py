"""Tables, figures and rankings of a sweep pool only what they say, and count what failed."""

import nbformat
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex

import ppdm
from ppdm.workbench.notebooks import execute
from ppdm.workbench.runs import run_notebook

SUPPORT, MARGIN = "thresholds.support", "thresholds.confidence_margin"


@pytest.fixture(scope="module")
def swept():
    grid = {
        "algorithm": ["bba", "verykios_2c"],
        SUPPORT: [0.4, 0.5],
        MARGIN: [0, 0.1, 0.2],
        "seed": range(6),
    }
    return ppdm.sweep({"dataset": "mushroom"}, grid, workers=2)


def notes_of(figure):
    return " ".join(
        " ".join(text.get_text() for text in figure.texts if text.get_visible()).split()
    )


def test_only_seeds_are_pooled(swept):
    cells = swept.groupby([SUPPORT, MARGIN, "algorithm"]).side_effects
    heading, _, *lines = ppdm.summary_table(swept, "side_effects").splitlines()
    assert "mean ± sd" in heading and len(lines) == 12
    for line, mean in zip(lines, cells.mean(), strict=True):
        assert f" {mean:,.0f} ± " in line
    figure = ppdm.plots.overview(swept)
    drawn = [y for axes in figure.axes for line in axes.lines for y in line.get_ydata()]
    assert sorted(drawn) == pytest.approx(sorted(cells.mean()))
    assert "means" in notes_of(figure) and "pooled" not in notes_of(figure)


def test_pooling_that_is_asked_for_is_stated(swept):
    assert "pooled over minimum support, confidence margin" in ppdm.summary_table(
        swept, by="method"
    )
    assert "pooled over minimum support." in notes_of(ppdm.plots.curve(swept, MARGIN, "lost"))
    bars = ppdm.plots.bars(swept, "lost").axes[0].patches
    assert [bar.get_width() for bar in bars] == swept.groupby("algorithm").lost.mean().tolist()


def test_the_best_method_and_its_lead(swept):
    means = swept.pivot_table("side_effects", [SUPPORT, MARGIN], "algorithm")
    best = ppdm.best_methods(swept)
    assert best["best"].tolist() == means.idxmin(axis=1).tolist()
    assert best["lead"][0] == f"{1 - means.iloc[0].min() / means.iloc[0].max():.0%} lower"
    failing = swept.assign(hiding_failure=(swept.algorithm == "bba") & (swept.seed == 0))
    assert set(ppdm.best_methods(failing)["best"]) == {"verykios_2c"}


@pytest.mark.filterwarnings("error")
def test_a_method_that_never_hid_has_no_curve_but_is_counted(swept, tmp_path):
    figure = ppdm.plots.overview(swept.assign(hiding_failure=(swept.algorithm == "bba") * 1.0))
    ppdm.plots.save(figure, tmp_path, "figure")
    assert [len(line.get_xdata()) for line in figure.axes[0].lines] == [0, 3]
    assert figure.legends[0].texts[0].get_text() == "BBA\n36 of 36 failed"


def test_a_method_keeps_its_name_and_colour_and_titles_can_go(swept, tmp_path):
    both = ppdm.plots.curve(swept, MARGIN, "lost", title="Ours")
    alone = ppdm.plots.curve(swept[swept.algorithm == "verykios_2c"], MARGIN, "lost")
    colours = [to_hex(line.get_color()) for line in (*both.axes[0].lines, *alone.axes[0].lines)]
    assert colours[0] != colours[1] == colours[2]
    assert [text.get_text() for text in both.legends[0].texts] == ["BBA", "Verykios 2.c (Alg. 5)"]
    assert "Ours" in notes_of(both)
    assert notes_of(ppdm.plots.save(both, tmp_path, "plain", titles=False)) == ""


@pytest.mark.parametrize(
    ("column", "other"),
    [
        (MARGIN, 0.3),
        ("keep", "a, b"),
        ("asset", "x.yaml"),
        ("thresholds.fixed_count", True),
        ("dataset.coding", "table"),
        ("seed", 99),
    ],
)
def test_no_algorithm_is_behind_itself(swept, column, other):
    own = swept[(swept.algorithm == "bba") & (swept[MARGIN] == 0)]
    harder = own.assign(side_effects=own.side_effects * 3, **{column: other})
    assert ppdm.leaderboard(
        pd.concat([own, harder], ignore_index=True)
    ).side_effects_ratio.tolist() == [1]


def test_methods_that_crash_skip_or_fail_rank_after_those_that_do_not(swept):
    own = swept[swept.algorithm == "bba"]
    crashes = own.assign(
        algorithm="crashes",
        status="failed",
        side_effects=np.nan,
        patterns=None,
        confidence_before=np.nan,
    )
    skips = own[:5].assign(algorithm="skips", side_effects=0)
    leaks = own.assign(algorithm="leaks", side_effects=0, hiding_failure=(own.seed > 0) * 1.0)
    board = ppdm.leaderboard(pd.concat([swept, crashes, skips, leaks], ignore_index=True))
    assert board.method.tolist() == ["bba", "verykios_2c", "leaks", "skips", "crashes"]
    assert board["rank"].fillna(0).tolist() == [1, 2, 3, 4, 0]
    assert board.missed.tolist() == [0, 0, 0, 31, 36] and set(board.kind) == {"rules"}


def test_a_crash_is_ranked_under_the_kind_of_its_problem(swept):
    itemsets = swept.assign(confidence_before=np.nan)  # though there is a minimum confidence
    crashes = itemsets[:6].assign(algorithm="crashes", status="failed", patterns=None, reading=None)
    assert set(ppdm.leaderboard(pd.concat([itemsets, crashes], ignore_index=True)).kind) == {
        "itemsets"
    }


@pytest.mark.thorough
def test_an_executed_notebook_runs_again_beside_itself(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "shop.csv").write_text("tea,jam\ntea,jam\ntea,jam,rye\nrye\n")
    config = {"dataset": "file", "dataset.path": "shop.csv", "thresholds.support": 0.5}
    config |= {"sensitive": "tea, jam", "grid": {"algorithm": ["iga", "bba"]}, "workers": 1}
    run_notebook(config, folder := tmp_path / "runs" / "mine")
    notebook = folder / "notebook.ipynb"
    assert notebook.stat().st_mode & 0o077 == 0
    assert "Best in 1 of 1 settings" in str(nbformat.read(notebook, 4))
    monkeypatch.chdir(folder)
    execute(notebook, tmp_path / "again.ipynb", {})
    assert {path.name for path in folder.glob("results*")} == {"results.csv", "results-2.csv"}


def test_a_curve_may_run_along_a_yes_or_no(swept):
    results = swept.assign(**{"thresholds.fixed_count": swept.seed > 2})
    [axes] = ppdm.plots.curve(results, "thresholds.fixed_count", "lost").axes
    assert [tick.get_text() for tick in axes.get_xticklabels()] == ["no", "yes"]
