"""A user's algorithm reaches the workers, and the cache never answers for older code."""

import importlib
import os
import subprocess
import sys
import time

import pytest
from conftest import thorough

import ppdm
from ppdm.evaluation.trial_rows import with_methods
from ppdm.workbench.cache import TrialCache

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
    for module.N_ROWS in (3, 4, 3):
        results = ppdm.sweep(TOY, {"algorithm": module.first_rows}, workers=1)
        assert (results.cells_edited[0], results.attrs["cached"]) == (module.N_ROWS, 0)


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


FIRST_ROWS = """
import ppdm
{imports}

@ppdm.algorithm()
def first_rows(draft, problem, *, extra={extra}):
    rows = draft.rows_with("c")
    {body}
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A folder on the path, whose modules are forgotten afterwards."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PPDM_CACHE", str(tmp_path / "cache"))
    yield tmp_path
    for name in ("own", "helper"):
        sys.modules.pop(name, None)


def write_own(folder, body, imports="", extra=0):
    (folder / "own.py").write_text(FIRST_ROWS.format(imports=imports, body=body, extra=extra))


def edit_quickly(path, old, new):
    """Within the same second and at the same size, so that a .pyc file still looks fresh."""
    before = path.stat()
    path.write_text(path.read_text().replace(old, new))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def swept(algorithm="own:first_rows"):
    """How many trials came from the cache, and the edits."""
    results = ppdm.sweep(TOY, {"algorithm": algorithm}, workers=1)
    assert results.status[0] == "ok", results.reason[0]
    return results.attrs["cached"], results.cells_edited[0]


def test_an_edit_and_a_reload_give_the_new_row(folder):
    write_own(folder, "draft.remove('c', rows[:1])")
    own = importlib.import_module("own")
    write_own(folder, "draft.remove('c', rows[:5])  # edited")
    assert swept(own.first_rows) == (0, 1)
    assert swept(importlib.reload(own).first_rows) == (0, 5)


@pytest.mark.parametrize(
    ("imports", "n_rows", "edited"),
    [
        ("", "1", "own.py"),
        thorough("import sklearn.tree", "1", "own.py"),
        ("lazy from helper import N", "N", "elsewhere/helper.py"),
        thorough("import importlib", "importlib.import_module('helper').N", "elsewhere/helper.py"),
        thorough("import runpy", "runpy.run_path({helper!r})['N']", "elsewhere/helper.py"),
        ("import pathlib", "int(pathlib.Path({helper!r}).read_text()[-1])", "elsewhere/helper.py"),
    ],
)
def test_an_edit_to_any_file_that_was_read_is_noticed(imports, n_rows, edited, folder, monkeypatch):
    (helper := folder / "elsewhere" / "helper.py").parent.mkdir()
    helper.write_text("N = 1")
    monkeypatch.syspath_prepend(helper.parent)
    write_own(folder, f"draft.remove('c', rows[:{n_rows.format(helper=str(helper))}])", imports)
    assert [swept(), swept()] == [(0, 1), (1, 1)]
    edit_quickly(folder / edited, "1", "5")
    assert swept() == (0, 5)


def test_a_default_is_the_files_and_the_row_says_so(folder):
    write_own(folder, "draft.remove('c', rows[:extra])", extra=2)
    assert swept() == (0, 2)
    edit_quickly(folder / "own.py", "extra=2", "extra=4")
    row = ppdm.sweep(TOY, {"algorithm": "own:first_rows"}).iloc[0]
    assert (row["cells_edited"], row["algorithm.extra"]) == (4, 4)


def test_an_algorithm_that_starts_a_program_is_not_cached(folder):
    body = (
        "draft.remove('c', rows[:int(subprocess.check_output([sys.executable, '-c', 'print(2)']))])"
    )
    write_own(folder, body, "import subprocess, sys")
    assert [swept(), swept()] == [(0, 2), (0, 2)]


def test_a_damaged_cache_entry_is_a_miss(folder):
    fresh = swept("bba")
    [entry] = (folder / "cache" / "trials").iterdir()
    whole = entry.read_bytes()
    altered = whole.replace(b'"cells_edited": ', b'"cells_edited": 9')
    for damaged in (b"\xff\xfe", b"[1]", b'{"status":"ok"}', b"", whole[:-9], altered):
        entry.write_bytes(damaged)
        assert TrialCache().get(entry) is None
    assert swept("bba") == fresh
    assert swept("bba") == (1, fresh[1])


MODERN_SCRIPT = """
from dataclasses import dataclass
from typing import TYPE_CHECKING

import ppdm

lazy import xml.dom.minidom
lazy import xml.sax.saxutils
lazy import not_installed
lazy from statistics import median_low

if TYPE_CHECKING:
    from ppdm import Draft, Problem

type Rows = list[int]

@dataclass
class Choice:
    draft: Draft
    rows: Rows

def first[Entry](entries: list[Entry], n: int) -> Rows:
    return entries[:n]

@ppdm.algorithm()
def modern(draft: Draft, problem: Problem, *, fancy: bool = False) -> None:
    if fancy:
        not_installed.run()
    n_rows = median_low([1, 2, 9]) + len(xml.sax.saxutils.escape("a")) + bool(xml.dom.minidom)
    draft.remove("c", Choice(draft, first(draft.rows_with("c"), n_rows)).rows)

if __name__ == "__main__":
    import script
    for algorithm in (modern, script.modern, "script:modern"):
        grid = {"algorithm": algorithm, "algorithm.fancy": [False, True]}
        results = ppdm.sweep({"dataset": "thesis_example"}, grid, workers=1)
        print(results.cells_edited[0], "not_installed" in results.reason[1])
    print(list(modern.__annotate__.__code__.co_names))
"""


@pytest.mark.thorough
def test_lazy_imports_and_deferred_annotations(tmp_path):
    (tmp_path / "script.py").write_text(MODERN_SCRIPT)
    said = subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path, text=True)
    *sweeps, annotations = said.splitlines()
    assert sweeps == ["4.0 True"] * 3 and "Draft" in annotations


def test_the_trials_before_and_after_an_edit_are_not_pooled(folder):
    for n_rows in 1, 5:
        write_own(folder, f"draft.remove('c', rows[:{n_rows}])" + " " * n_rows)
        sys.modules.pop("own", None)
        ppdm.sweep(TOY, {"algorithm": "own:first_rows"}, output=folder / "rows", workers=1)
    rows = with_methods(ppdm.load_results(folder / "rows"))
    assert rows.groupby("method")["cells_edited"].mean().sort_values().tolist() == [1, 5]
