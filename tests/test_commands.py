import json
import signal
import subprocess
import sys

import pandas as pd
import pytest
from mlxtend.frequent_patterns import apriori, association_rules

import ppdm

LIMITS = ["--count", 3, "--confidence", "50%"]


@pytest.fixture
def shop(tmp_path):
    (tmp_path / "shop.csv").write_text(
        "".join(",".join(sorted(row)) + "\n" for row in ppdm.load("thesis_example"))
    )
    (tmp_path / "secret.txt").write_text("# ours\nb => a\nd → b, c\n", "utf-8")


@pytest.mark.parametrize(
    ("name", "support", "confidence", "options"),
    [
        ("groceries.csv", 0.01, 0.4, {}),
        (
            "Groceries_dataset.csv",
            0.002,
            0.12,
            {"id": ["Member_number", "Date"], "item": "itemDescription"},
        ),
        ("supermarket.arff", 0.3, 0.7, {}),
        ("mushroom.dat", 0.6, 0.9, {}),
        ("chess.dat", 0.95, 0.97, {}),
        ("retail.dat", 0.02, 0.5, {}),
        ("T10I4D100K.dat", 0.01, 0.3, {}),
    ],
)
def test_public_files_through_mine_hide_and_audit(
    name, support, confidence, options, public, cli, tmp_path
):
    flags = [
        word
        for key, given in options.items()
        for value in ([given] if isinstance(given, str) else given)
        for word in (f"--{key}", value)
    ]
    flags += ["--support", support, "--confidence", confidence]
    cli("mine", public(name), *flags, "-o", "rules.csv")
    pd.read_csv(tmp_path / "rules.csv")[1:6:2].to_csv(tmp_path / "secret.csv", index=False)
    cli(
        "hide",
        public(name),
        *flags,
        "--sensitive",
        "secret.csv",
        "--set",
        "effort=0.05",
        "-o",
        name,
    )
    audited = json.loads(
        cli("audit", public(name), name, *flags, "--sensitive", "secret.csv", "--json").stdout
    )

    def by_mlxtend(path):
        data = ppdm.read(path, **options)
        common = [
            label
            for label, count in zip(data.labels, data.item_counts, strict=True)
            if count > len(data) * support / 2
        ]
        frame = pd.DataFrame({label: ppdm.Draft(data).holds(label) for label in common})
        found = association_rules(
            apriori(frame, support - 1e-9, use_colnames=True, low_memory=True),
            min_threshold=confidence - 1e-9,
        )
        return set(map(ppdm.Rule, found.antecedents, found.consequents))

    before, after, secret = (
        by_mlxtend(public(name)),
        by_mlxtend(tmp_path / name),
        set(ppdm.read_patterns(tmp_path / "secret.csv")),
    )
    assert (
        before == set(ppdm.read_patterns(tmp_path / "rules.csv"))
        and len(secret) == 3
        and not secret & after
    )
    assert (audited["metrics"]["lost"], audited["metrics"]["ghost"]) == (
        len(before - secret - after),
        len(after - before),
    )


def test_hide_and_audit(shop, cli, tmp_path):
    said = cli(
        "hide",
        "shop.csv",
        "--sensitive",
        "secret.txt",
        "--hide-item",
        "e",
        *LIMITS,
        "-o",
        "out.csv",
    ).stdout
    assert (
        "Read shop.csv as baskets: 7 rows" in said
        and "Not minable to begin with: 'e'" in said
        and "Hidden" in said
    )
    assert {path.name for path in tmp_path.iterdir()} == {"shop.csv", "secret.txt", "out.csv"}
    cli(
        "audit",
        "shop.csv",
        "out.csv",
        "--sensitive",
        "secret.txt",
        *LIMITS,
        "--report",
        "a.html",
        "--json",
        "a.json",
    )
    assert (
        "data:image/png" in (tmp_path / "a.html").read_text("utf-8")
        and json.loads((tmp_path / "a.json").read_text())["exposed"] == []
    )
    assert (
        "EXPOSED: 2 of 2"
        in cli(
            "audit", "shop.csv", "shop.csv", "--sensitive", "secret.txt", *LIMITS, status=1
        ).stdout
    )


def test_the_edit_log_replays_and_hiding_works_past_the_budget(shop, cli, tmp_path):
    said = cli(
        "hide",
        "shop.csv",
        "--sensitive",
        "secret.txt",
        *LIMITS,
        "--budget",
        5,
        "--edits",
        "log.csv",
        "-o",
        "out.csv",
    ).stdout
    assert "not computed" in said
    assert ppdm.read(tmp_path / "shop.csv").apply(pd.read_csv(tmp_path / "log.csv")) == ppdm.read(
        tmp_path / "out.csv"
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("hide shop.csv --support 0.4 -o out.csv", "--sensitive"),
        ("hide shop.csv --sensitive secret.txt --support 0.4 -o out.csv", "confidence"),
        ("hide shop.csv --hide-item a --support 0.4 -o secret.txt", "--force"),
        ("mine shop.csv --support 0.4 -o shop.csv --force", "never overwritten"),
        ("run algorithm=wbds", "Did you mean 'wbsd'"),
        ("run thresholds.suport=0.4", "Did you mean 'thresholds.support'"),
        ("run thresholds.support=50", "write 0.5"),
        ("run sensitive=list sensitive.patterns=['odor=fowl->bruises=no']", "odor=foul"),
        ("run dataset=file dataset.path=shop.csv thresholds.support=0.4", "which patterns"),
        ("reproduce maxmin", "maxmin_thesis"),
    ],
)
def test_mistakes_get_a_line_or_two_and_write_nothing(arguments, message, shop, cli, tmp_path):
    error = cli(*arguments.split(), status=2).stderr
    assert message in error and len(error.splitlines()) <= 2
    assert {path.name for path in tmp_path.rglob("*") if path.is_file()} == {
        "shop.csv",
        "secret.txt",
    }


def test_run_sanitizes_a_file(shop, cli, tmp_path):
    overrides = "dataset=file dataset.path=shop.csv sensitive=file sensitive.path=secret.txt thresholds.count=3 thresholds.confidence=0.5"
    cli("run", *overrides.split(), "release=out.csv")
    [folder] = (tmp_path / "results" / "runs").iterdir()
    assert {path.name for path in folder.iterdir()} == {
        "config.yaml",
        "notebook.ipynb",
        "results.csv",
    }
    assert ppdm.read(tmp_path / "out.csv").count(["a", "b"]) < 3


@pytest.mark.parametrize("launcher", ["joblib", "submitit_local"])
def test_launchers(launcher, cli, tmp_path):
    cli("run", "-m", f"hydra/launcher={launcher}", "dataset=thesis_example", "algorithm=wbsd,pda")
    assert sorted(ppdm.load_results(tmp_path).algorithm) == ["pda", "wbsd"]


def test_an_own_algorithm_from_hydra_and_a_failure_in_the_exit_status(cli, tmp_path):
    (tmp_path / "mine.py").write_text(
        "import ppdm\n@ppdm.algorithm()\ndef shaky(draft, problem):\n    1 / problem.seed\n"
    )
    done = cli(
        "run",
        "dataset=thesis_example",
        "algorithm=custom",
        "algorithm.name=mine:shaky",
        "+grid.seed=[0,1]",
        status=2,
    )
    assert "1 failed, 1 ok" in done.stdout and ppdm.load_results(tmp_path).status.tolist() == [
        "failed",
        "ok",
    ]


def test_an_own_study_has_its_claims_judged(cli, tmp_path):
    (tmp_path / "mine.yaml").write_text(
        "grid: {dataset: thesis_example, algorithm: [bba, iga]}\n"
        "claims: [{source: Us, claim: All is hidden, published: 0, tolerance: 0, of: exposed}]"
    )
    assert "reproduced" in cli("reproduce", "mine.yaml", "--workers", "1").stdout


def test_a_study_without_its_data_is_skipped(cli, monkeypatch):
    monkeypatch.setenv("PPDM_DATA", "")
    assert (
        "Skipped group_threshold: T10I4D100K.dat"
        in cli("reproduce", "group_threshold", status=1).stdout
    )


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")
def test_ctrl_c_leaves_no_file(cli, tmp_path):
    ppdm.hide(ppdm.quest("wbsd_13"), [], ppdm.Thresholds(0.1)).write(tmp_path / "big.dat")
    command = [
        cli.program,
        "hide",
        "big.dat",
        "--hide-item",
        "1",
        "--hide-item",
        "2",
        "--support",
        "0.05",
        "--set",
        "effort=1000",
        "-o",
        "out.dat",
    ]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"Read big.dat")
        process.send_signal(signal.SIGINT)
    assert process.returncode != 0 and [path.name for path in tmp_path.iterdir()] == ["big.dat"]
