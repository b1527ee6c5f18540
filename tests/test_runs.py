"""`ppdm run` and `ppdm reproduce` from any folder and any shell, and when a kernel dies."""

import re

import nbformat
import pytest
from conftest import ROOT

import ppdm
from ppdm.workbench.overrides import spelled_out

SMALL_STUDY = "grid: {dataset: thesis_example, algorithm: [bba]}\nworkers: 1\n"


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


@pytest.mark.parametrize(
    "name", ["étude.yaml", "a, b/mine.yaml", "run (1)/it's.v2.yaml", "2027.yml"]
)
def test_a_study_may_have_any_path(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("seed: 7")
    assert ppdm.compose(f"experiment={name}")["seed"] == 7


@pytest.mark.parametrize(
    "path",
    [
        "2027",
        "1e3",
        "true",
        "run(1)",
        "é, ü.csv",
        "it's.csv",
        r"C:\data\new.csv",
        "~$a.xlsx",
        "a=b",
    ],
)
def test_a_typed_path_stays_as_it_is(path):
    config = ppdm.compose(f"release={path}", "dataset=file", f"dataset.path={path}")
    assert (config["release"], config["dataset"]["path"]) == (path, path)


def test_other_text_and_the_home_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    config = ppdm.compose("release=~/x", "label=été (2)", "+grid.seed=range(3)", "keep=['a, b']")
    assert (config["release"], config["label"]) == (str(tmp_path / "x"), "été (2)")
    assert (config["grid"], config["keep"]) == ({"seed": "range(3)"}, ["a, b"])
    assert ppdm.compose("release='a,b'")["release"] == "a,b"
    assert spelled_out("dataset.path=é,b", multirun=True) == ["dataset.path='é','b'"]


@pytest.mark.parametrize(
    "override",
    [
        "+grid.label=[é, b]",
        "label=a,b",
        "sensitive.patterns=[a->b]",
        "+grid.dataset.path=[a(1).csv]",
    ],
)
def test_the_quoting_that_a_message_shows_works(override):
    with pytest.raises(ppdm.PpdmError) as raised:
        ppdm.compose("sensitive=list", "sensitive.patterns=[]", override)
    [shown] = re.findall('"(.*)"', str(raised.value))
    assert shown.startswith(override.partition("=")[0])
    assert ppdm.compose("sensitive=list", "sensitive.patterns=[]", shown)


def test_documented_commands_need_no_posix_shell():
    """cmd.exe knows neither single quotes nor a backslash at the end of a line."""
    for path in (ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("conf/**/*.yaml")):
        for command in re.findall(r"(?m)^[$# ]*(ppdm \w+ .*)", path.read_text("utf-8")):
            assert not re.search(r"'|\\$", re.sub('"[^"]*"|#.*', "", command)), command


def test_a_run_in_awkward_folders(cli, tmp_path, monkeypatch):
    (long := tmp_path / ("t" * 120)).mkdir()
    monkeypatch.setenv("TMPDIR", str(long))
    said = cli(
        "run dataset=thesis_example algorithm=bba hydra.run.dir=run(1),é release=2027"
    ).stdout
    assert "Wrote run(1),é" in said and len(ppdm.load_results(tmp_path / "run(1),é")) == 1
    assert len(ppdm.read(tmp_path / "2027")) == 7


@pytest.mark.parametrize(
    ("ending", "message"), [("os._exit(9)", "exit status 9"), ("sys.exit(0)", "sys.exit")]
)
def test_a_kernel_that_dies_is_named_and_its_notebook_kept(ending, message, cli, tmp_path):
    source = f"import os, sys, ppdm\n@ppdm.algorithm()\ndef fatal(draft, problem):\n    {ending}\n"
    (tmp_path / "mine.py").write_text(source)
    error = cli(
        "run dataset=thesis_example algorithm=mine:fatal hydra.run.dir=out", status=2
    ).stderr
    assert message in error and "mine:fatal" in error and len(error.splitlines()) < 12
    cells = nbformat.read(tmp_path / "out" / "notebook.ipynb", 4).cells
    assert {1, 2} <= {cell.get("execution_count") for cell in cells}


@pytest.mark.thorough
def test_a_study_that_dies_spares_its_earlier_run_and_the_other_studies(cli, tmp_path):
    cells = map(nbformat.v4.new_code_cell, ["print('so far')", "import os; os._exit(3)"])
    nbformat.write(
        nbformat.v4.new_notebook(cells=list(cells), metadata={"language_info": {"name": "python"}}),
        tmp_path / "fatal.ipynb",
    )
    (tmp_path / "dies.yaml").write_text("notebook: fatal.ipynb")
    (tmp_path / "étude, 2.yaml").write_text(SMALL_STUDY)
    (tmp_path / "dies").mkdir()
    (tmp_path / "dies" / "config.yaml").write_text("earlier")
    said = cli("reproduce --output . dies.yaml", "étude, 2.yaml", status=2).stdout
    assert "dies did not finish" in said and "os._exit(3)" in said
    assert (tmp_path / "dies" / "config.yaml").read_text() == "earlier"
    [kept] = tmp_path.glob("dies-unfinished-*/notebook.ipynb")
    assert '"so far' in kept.read_text() and len(ppdm.load_results(tmp_path / "étude, 2")) == 1


@pytest.mark.thorough
def test_a_run_runs_again_from_its_own_config(cli, tmp_path):
    (tmp_path / "a.csv").write_text("1e3,${x}\n1e3,${x}\n1e3,b\nb,${x},c\n")
    (tmp_path / "study.yaml").write_text(
        "dataset: {name: file, path: a.csv, format: baskets}\nalgorithm: {name: swa, window: 2}\n"
        "thresholds: {support: 5e-1}\ntime_limit: 1e2\nsensitive: {patterns: ['1e3', '1e3, \\${x}']}\n"
    )
    cli("run experiment=study.yaml hydra.run.dir=first")
    cli("run --config-dir first --config-name config hydra.run.dir=second")
    first, second = (
        ppdm.load_results(tmp_path / name).drop(columns=["seconds", "run"])
        for name in ("first", "second")
    )
    assert first.equals(second) and first.patterns.tolist() == ["1e3; ${x}, 1e3"]


def test_a_config_folder_is_never_ignored(cli, tmp_path):
    (tmp_path / "empty").mkdir()
    assert "neither a config.yaml" in cli("run --config-dir empty", status=2).stderr
    (tmp_path / "empty" / "config.yaml").write_text("defaults: [_self_]")
    assert "--config-path" in cli("run --config-dir empty", status=2).stderr


def test_set_reads_a_value_as_a_config_does(cli, tmp_path):
    (tmp_path / "a.csv").write_text("a,b\na,b\na,c\nb,c,d\n")
    assert "Hidden" in cli("hide a.csv --hide-item a --count 2 -o b.csv --set effort=1e-2").stdout


def test_another_report_is_not_replaced(cli, tmp_path):
    (tmp_path / "mine.yaml").write_text(SMALL_STUDY)
    (tmp_path / "report.html").write_text("<title>An audit</title>")
    assert "not a report of studies" in cli("reproduce mine.yaml --output .", status=2).stderr
    assert (tmp_path / "report.html").read_text() == "<title>An audit</title>"
    assert not (tmp_path / "mine").exists()


def test_a_notebook_may_judge_claims_without_trials(cli, tmp_path):
    cells = [
        nbformat.v4.new_code_cell("config = output = None", metadata={"tags": ["parameters"]}),
        nbformat.v4.new_code_cell(
            "import pandas as pd, ppdm\n"
            "claim = {'source': 'Table 1', 'claim': 'It is 3', 'observed': 'n', 'published': 3}\n"
            "ppdm.judge_claims([claim], pd.DataFrame(), {'n': 3}, output=output)"
        ),
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python", "language": "python"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), tmp_path / "n.ipynb")
    cli("run notebook=n.ipynb hydra.run.dir=out")
    assert "It is 3" in (tmp_path / "out" / "report.html").read_text()
