import importlib
import os
import subprocess
import sys
import time

import pandas as pd
import pytest
from conftest import ROOT

import ppdm
from ppdm.hiding.catalogue import find_algorithm
from ppdm.workbench.config import read_yaml

TOY = {"dataset": "thesis_example"}
OWN_MODULE = """
import pathlib, time, ppdm

@ppdm.algorithm()
def {name}(draft, problem, *, pause=0.0):
    time.sleep(pause)
    with pathlib.Path(__file__).with_suffix(".log").open("a") as log:
        print(problem.seed, file=log)
    draft.remove("a", range({n_rows}))
"""


def test_parallel_serial_and_direct_agree():
    grid = {"algorithm": ["wbsd", "random"], "thresholds.support": [0.5, 0.6], "seed": range(3)}
    parallel, serial = (
        ppdm.sweep(None, grid, workers=n, cache=False).drop(columns="seconds") for n in (2, 1)
    )
    pd.testing.assert_frame_equal(parallel, serial)
    data, thresholds = ppdm.load("mushroom"), ppdm.Thresholds(0.6, 0.75)
    direct = ppdm.evaluate(
        ppdm.hide(data, ppdm.draw_patterns(data, thresholds, seed=2), thresholds, "random", seed=2)
    )
    assert len(serial) == 12 and serial.iloc[-1].lost == direct["lost"]
    assert {
        "format_version",
        "version.numba",
        "algorithm.confidence_only",
        "dataset.coding",
    } <= set(serial)


def test_trials_that_go_wrong_leave_rows_and_the_rest_go_on():
    @ppdm.algorithm()
    def unruly(draft, problem, *, fate=""):
        print("noise")
        {
            "raise": lambda: 1 / 0,
            "hang": lambda: time.sleep(600),
            "die": lambda: os._exit(9),
            "": int,
        }[fate]()

    results = ppdm.sweep(
        TOY | {"algorithm": unruly}, {"algorithm.fate": ["raise", "hang", "die", ""]}, time_limit=5
    )
    assert results.status.tolist() == ["failed", "timeout", "killed", "ok"]
    assert "ZeroDivisionError" in results.reason[0]
    assert ppdm.sweep(TOY | {"algorithm": unruly}).attrs["cached"] == 0


def test_changed_data_or_code_is_never_served_from_the_cache(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (module := tmp_path / "changing.py").write_text(OWN_MODULE.format(name="changing", n_rows=1))
    (data := tmp_path / "data.csv").write_text("a,b\na,b\na\n")
    config = {
        "dataset": {"name": "file", "path": data},
        "algorithm": "changing:changing",
        "sensitive": "a, b",
        "thresholds": {"support": 0.5},
    }

    def run():
        results = ppdm.sweep(config)
        return results.attrs["cached"], results.cells_edited[0]

    assert [run(), run()] == [(0, 1), (1, 1)]
    module.write_text(OWN_MODULE.format(name="changing", n_rows=1 + 1) + "# changed")
    assert run() == (0, 2)
    data.write_text("a,b\nb\na\n")
    assert run() == (0, 1)


SETTABLE_MODULE = """
import ppdm

N_ROWS = {n_rows}

@ppdm.algorithm()
def first_rows(draft, problem):
    draft.remove("c", draft.rows_with("c")[:N_ROWS])
"""


@pytest.fixture
def two_modules(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    for n_rows, name in enumerate(("one", "two"), 1):
        (tmp_path / f"{name}.py").write_text(SETTABLE_MODULE.format(n_rows=n_rows))
    yield importlib.import_module("one"), importlib.import_module("two")
    del sys.modules["one"], sys.modules["two"]


def test_two_modules_may_use_one_name(two_modules):
    results = ppdm.sweep(TOY, {"algorithm": ["one:first_rows", "two:first_rows"]}, workers=1)
    assert results.cells_edited.tolist() == [1, 2]
    assert "first_rows module=two" in ppdm.summary_table(results)


def test_a_function_runs_as_it_is_in_this_process(two_modules):
    module, _ = two_modules
    for module.N_ROWS, n_cached in ((3, 0), (4, 0), (3, 1)):
        results = ppdm.sweep(TOY, {"algorithm": module.first_rows}, workers=1)
        assert (results.cells_edited[0], results.attrs["cached"]) == (module.N_ROWS, n_cached)


def test_tables_keep_variants_apart_count_a_rerun_once_and_own_up_to_failures(tmp_path):
    @ppdm.algorithm()
    def shaky(draft, problem):
        return {}[problem.seed] if problem.seed else None

    grid = [{"algorithm": "swa", "algorithm.window": [2, 9]}, {"algorithm": shaky}]
    for run in ("first", "again"):
        seeded = [part | {"seed": range(3)} for part in grid]
        ppdm.sweep(TOY, seeded, output=tmp_path / run, workers=1, cache=False)
    results = ppdm.load_results(tmp_path, tmp_path / "first")
    assert len(results) == 18 and "KeyError: 1 (in shaky, line" in results.reason[7]
    board = ppdm.leaderboard(results).set_index("method")
    assert board.trials.to_dict() == {"swa window=2": 3, "swa window=9": 3, "shaky": 1}
    assert board.failed["shaky"] == 2 and "| 1 | 2 |" in ppdm.summary_table(results)
    along_window = ppdm.plots.curve(results.query("algorithm == 'swa'"), "algorithm.window", "lost")
    assert along_window.axes[0].lines[0].get_xdata().tolist() == [2, 9]
    with pytest.raises(ppdm.PpdmError, match="No trial finished"):
        ppdm.summary_table(results.query("status == 'failed'"))


def test_overrides_as_people_type_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "experiments").mkdir()
    (tmp_path / "experiments" / "mine.yaml").write_text("seed: 7")
    for given in ("mine", "experiments/mine.yaml"):
        assert ppdm.compose(f"experiment={given}")["seed"] == 7
    with pytest.raises(ppdm.PpdmError, match="Did you mean 'wbsd'"):
        ppdm.compose("experiment=wbds")
    axes = "+grid.seed=[1,2]", "+grid.thresholds.support=[0.4,0.5]", "+grid.dataset.rows=[9]"
    expected = {"seed": [1, 2], "thresholds.support": [0.4, 0.5], "dataset.rows": [9]}
    assert ppdm.compose(*axes)["grid"] == expected
    assert ppdm.compose("algorithm=mine:best")["algorithm"] == {"name": "mine:best"}


def test_a_killed_sweep_resumes(tmp_path):
    (tmp_path / "slow.py").write_text(OWN_MODULE.format(name="slow", n_rows=1))
    script = "import ppdm; print(ppdm.sweep({'dataset': 'thesis_example', 'algorithm': {'name': 'slow:slow', 'pause': 0.3}}, {'seed': range(8)}, workers=1).attrs['cached'])"
    log = tmp_path / "slow.log"
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path) as first:
        while first.poll() is None and (not log.exists() or len(log.read_text().split()) < 3):
            time.sleep(0.02)
        first.kill()
    n_cached = int(subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path))
    seeds = log.read_text().split()
    assert 2 <= n_cached < 8 and set(seeds) == set("01234567")
    assert all(seeds.count(str(seed)) == 1 for seed in range(n_cached))


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        ({"algorithm": ["wbds"]}, "Did you mean 'wbsd'"),
        ({"thresholds.suport": [0.1]}, "Did you mean 'support'"),
        ({"algorithm.efort": [1]}, "Did you mean 'effort'"),
        ({"sead": [1]}, "Did you mean 'seed'"),
        (
            {"dataset": ppdm.load("thesis_example"), "thresholds.support": 0.4},
            "which patterns of your data",
        ),
    ],
)
def test_mistakes_stop_a_sweep_before_it_starts(grid, message):
    with pytest.raises(ppdm.PpdmError, match=message):
        ppdm.sweep(TOY, grid)


def test_results_share_a_folder_and_become_tables_and_figures(tmp_path):
    grid = {
        "algorithm": ["verykios_1b", "wbsd"],
        "thresholds.confidence": [0.5, 0.7],
        "seed": range(2),
    }
    for label in ("=1+1", "a_b|c"):
        ppdm.sweep(TOY | {"label": label}, grid, output=tmp_path)
    results = ppdm.load_results(tmp_path)
    assert len(results) == 16
    assert results.run.nunique() == 2
    assert set(results.label) == {"=1+1", "a_b|c"}
    assert ",'=1+1," in (tmp_path / "results.csv").read_text()

    lost = results[results.algorithm == "wbsd"].lost
    assert f"| wbsd | {lost.mean():.3g} ± {lost.std():.3g} | 8 |" in ppdm.summary_table(
        results, "lost", "algorithm"
    )
    assert r"verykios\_1b &" in ppdm.summary_table(results, by="algorithm", format="latex")
    curve = ppdm.plots.curve(results, "thresholds.confidence", "lost", "algorithm")
    means = results[results.algorithm == "verykios_1b"].groupby("thresholds.confidence").lost.mean()
    assert curve.axes[0].lines[0].get_ydata().tolist() == means.tolist()
    for figure in (
        ppdm.plots.heatmap(results, "thresholds.confidence", "algorithm", "lost"),
        ppdm.plots.tradeoff(results),
    ):
        ppdm.plots.save(figure, tmp_path, "figure")
        assert (tmp_path / "figure.pdf").read_bytes().startswith(b"%PDF")


def test_claims_can_hold_differ_or_go_unchecked():
    results = pd.DataFrame(
        {
            "status": ["ok"] * 4 + ["failed"],
            "algorithm": list("aabbc"),
            "x": [1, 2, 1, 2, 1],
            "lost": [1, 4, 2, 8, 0],
        }
    )
    a = {"source": "", "claim": "", "of": "lost", "where": {"algorithm": "a"}}
    claims = [
        a | {"published": 2, "tolerance": 0.5},
        a | {"published": 2, "tolerance": 0.4},
        a | {"published": [0.5, 0.5], "tolerance": 0, "by": "x", "against": {"algorithm": "b"}},
        a | {"published": 2, "tolerance": 1e-9, "exponent": "x"},
        a | {"below": 0, "trend": "x"},
        a | {"above": 0, "where": {"algorithm": "c"}},
    ]
    expected = ["reproduced", "differs", "reproduced", "reproduced", "differs", "cannot be checked"]
    assert (ppdm.judge_claims(claims, results).verdict.tolist()) == expected


def test_every_algorithm_has_its_config_and_is_on_the_leaderboard():
    entered = read_yaml(ROOT / "experiments" / "leaderboard.yaml")["grid"][0]["algorithm"]
    for name in ppdm.algorithms().query("paper != 'unpublished'").index:
        expected = {"name": name} | find_algorithm(name).defaults
        assert (read_yaml(ROOT / "conf" / "algorithm" / f"{name}.yaml")) == expected
        assert name in [each if isinstance(each, str) else each["name"] for each in entered]
