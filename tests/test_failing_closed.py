"""A release is called hidden only where that is earned, and exit status 1 means exposed."""

import os
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import brute
import pandas as pd
import pytest
from conftest import thorough
from test_reading import read
from test_writing import write

import ppdm
from ppdm.disk.inputs import check_readable
from ppdm.disk.places import kernel_folder

SHOP = "bun,ham\nbun,ham\nbun,ham\nbun,egg\nham,rye,oat\negg,rye\n"
SECRET = "--sensitive secret.txt --support 0.4"
posix = pytest.mark.skipif(sys.platform == "win32", reason="POSIX files")


@pytest.fixture(autouse=True)
def shop(tmp_path):
    (tmp_path / "shop.csv").write_text(SHOP)
    (tmp_path / "secret.txt").write_text("bun, ham\n")
    return ppdm.read(tmp_path / "shop.csv")


def names_in(folder):
    return {path.name for path in folder.iterdir()} - {"shop.csv", "secret.txt"}


@pytest.mark.parametrize(
    "command", ["hide shop.csv -o out.csv", "audit shop.csv shop.csv --json out.json"]
)
def test_nothing_minable_stops_a_command(command, cli, tmp_path):
    command += " --sensitive secret.txt --support 0.6"
    done = cli(command, status=2)
    assert "4 of its 6 rows" in done.stderr and "'bun, ham' is in 3 rows" in done.stderr
    assert "as baskets: 6 rows" in done.stderr and not names_in(tmp_path)
    said = cli(f"{command} --allow-unminable").stdout
    assert said.splitlines()[-1].startswith("Nothing to hide") and "Hidden" not in said


@pytest.mark.parametrize("sensitive", ["bun, ham", []])
def test_nothing_minable_stops_writing_but_no_sweep(sensitive, shop, tmp_path):
    release = ppdm.hide(shop, sensitive, ppdm.Thresholds(0.6))
    assert "0 of 0 hidden" in repr(release)
    with pytest.raises(ppdm.PpdmError, match="allow_unminable"):
        release.write(tmp_path / "out.csv")
    config = {"dataset": shop, "thresholds.support": 0.6, "sensitive": "bun, ham"}
    with pytest.raises(ppdm.PpdmError, match="allow_unminable"):
        ppdm.run_trial(config | {"release": tmp_path / "out.csv"})
    if sensitive:
        assert ppdm.sweep(config, workers=1).status.tolist() == ["ok"]


def test_the_verdict_names_those_that_were_never_minable(shop):
    verdict = ppdm.audit(ppdm.hide(shop, ["bun, ham", "egg, ham"], ppdm.Thresholds(0.4))).verdict
    assert "1 could not be mined from the original either: 'egg, ham'." in verdict


@pytest.mark.parametrize("template", ["purchases\n{}", "Shop,March\n{}", "{}End of report\n"])
@pytest.mark.parametrize("seed", range(3))
def test_a_line_that_may_be_a_title_is_hidden_under_both_readings(template, seed, tmp_path):
    baskets = "bun,ham\nbun,ham\nbun,ham\nbun,egg\nham,egg,rye\n"
    data, thresholds = read(tmp_path, template.format(baskets)), ppdm.Thresholds(0.4)
    ppdm.hide(data, "bun, ham", thresholds, seed=seed, scatter=bool(seed)).write(
        tmp_path / "out.csv"
    )
    assert (tmp_path / "out.csv").read_text().count("bun,ham") / 5 < 0.4
    barely = ppdm.hide(data, "bun, ham", thresholds, "verykios_2b")
    with pytest.raises(ppdm.StillExposed, match="possible titles"):
        barely.write(tmp_path / "barely.csv")
    barely.write(tmp_path / "barely.csv", allow_exposed=True)
    assert ppdm.audit(data, ppdm.read(tmp_path / "barely.csv"), "bun, ham", thresholds).exposed


@pytest.mark.parametrize(
    "copy", [SHOP.replace("ham", "HAM"), SHOP.replace("ham", "x1"), SHOP.replace("ham", "Ham*", 2)]
)
def test_a_renamed_item_is_not_hidden(copy, shop):
    released = ppdm.Transactions(line.split(",") for line in copy.split())
    with pytest.raises(ppdm.PpdmError, match="A renamed item is not hidden"):
        ppdm.audit(shop, released, "bun, ham", ppdm.Thresholds(0.4))


def test_an_item_may_vanish_or_a_new_one_appear():
    original, thresholds = brute.toy("ab ab ac cd"), ppdm.Thresholds(0.5)
    for rows in ("a a ac cd", "a ab ac cdz"):
        assert not ppdm.audit(original, brute.toy(rows), "a, b", thresholds).exposed


@pytest.mark.parametrize("ending", ["1 / 0", "sys.exit(1)", "sys.exit(0)", "raise EOFError"])
def test_an_algorithm_that_raises_is_not_an_exposure(ending, cli, tmp_path):
    (tmp_path / "mine.py").write_text(
        f"import sys, ppdm\n@ppdm.algorithm()\ndef bad(draft, problem):\n    {ending}\n"
    )
    assert (
        "Error" in cli(f"hide shop.csv {SECRET} --algorithm mine:bad -o out.csv", status=2).stderr
    )


@pytest.mark.parametrize("kind", ["nbi", thorough("nbc")])
def test_a_truncated_kernel_is_compiled_again(kind, cli, tmp_path, monkeypatch):
    cli(f"hide shop.csv {SECRET} -o out.csv")
    shutil.copytree(kernel_folder(), tmp_path / "kernels")
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "kernels"))
    for path in (tmp_path / "kernels").rglob(f"cells._tally-*.{kind}"):
        path.write_bytes(path.read_bytes()[:40])
    assert "compiling" in cli(f"audit shop.csv out.csv {SECRET}", fresh=True).stderr
    assert not cli(f"audit shop.csv out.csv {SECRET}", fresh=True).stderr


@posix
def test_a_closed_pipe_and_a_narrow_console_change_nothing(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    (tmp_path / "shop.csv").write_text(SHOP.replace("ham", "火腿"))
    (tmp_path / "secret.txt").write_text("bun, 火腿")
    assert "Hidden" in cli(f"hide shop.csv {SECRET} -o out.csv", fresh=True).stdout
    reader, writer = os.pipe()
    os.close(reader)
    for copy, status in (("out.csv", 0), ("shop.csv", 1)):
        command = [cli.program, *f"audit shop.csv {copy} {SECRET}".split()]
        done = subprocess.run(command, cwd=tmp_path, stdout=writer, stderr=subprocess.PIPE)
        assert (done.returncode, done.stderr) == (status, b"")
    os.close(writer)


def test_escape_codes_do_not_reach_the_terminal(tmp_path):
    with pytest.raises(ppdm.PpdmError) as raised:
        ppdm.hide(read(tmp_path, "a,\x1b[2Jb\na\n"), "zzz", ppdm.Thresholds(0.5))
    assert "?[2Jb" in str(raised.value)


@posix
def test_only_the_owner_can_read_what_names_the_secrets(cli, tmp_path):
    cli(f"hide shop.csv {SECRET} -o out.csv --edits e.xlsx")
    cli(f"audit shop.csv out.csv {SECRET} --report a.html --json a.json")
    cli(
        "run dataset=file dataset.path=shop.csv sensitive=file sensitive.path=secret.txt thresholds.support=0.4 hydra.run.dir=."
    )
    private = {
        name
        for name in names_in(tmp_path)
        if stat.S_IMODE((tmp_path / name).stat().st_mode) == 0o600
    }
    assert private == {"e.xlsx", "a.html", "a.json", "config.yaml", "notebook.ipynb", "results.csv"}
    assert set(pd.read_excel(tmp_path / "e.xlsx").action) == {"remove"}


@pytest.mark.parametrize("stuck", ["out.csv", "log.csv"])
def test_the_release_and_its_log_appear_together_or_not_at_all(stuck, shop, tmp_path, monkeypatch):
    def replace(source, target):  # as on Windows, while a spreadsheet has the file open
        if stuck in (source.name, target.name):
            raise PermissionError(target)
        os.replace(source, target)  # noqa: PTH105
        return target

    for name in ("out.csv", "log.csv"):
        (tmp_path / name).write_text("earlier")
    release = ppdm.hide(shop, "bun, ham", ppdm.Thresholds(0.4))
    monkeypatch.setattr(Path, "replace", replace)
    with pytest.raises(PermissionError):
        release.write(tmp_path / "out.csv", edits=tmp_path / "log.csv", force=True)
    assert [(tmp_path / name).read_text() for name in names_in(tmp_path)] == ["earlier"] * 2


@posix
def test_links_leave_no_unsanitized_copy(shop, tmp_path):
    (tmp_path / "target.csv").write_text(SHOP)
    (tmp_path / "link.csv").symlink_to("target.csv")
    release = ppdm.hide(shop, "bun, ham", ppdm.Thresholds(0.4))
    release.write(tmp_path / "link.csv", force=True)
    assert (tmp_path / "link.csv").is_symlink() and ppdm.read(
        tmp_path / "target.csv"
    ) == release.data
    (tmp_path / "hard.csv").hardlink_to(tmp_path / "target.csv")
    os.mkfifo(tmp_path / "pipe.csv")
    for name, message in (("hard.csv", "hard link"), ("pipe.csv", "a pipe")):
        with pytest.raises(ppdm.PpdmError, match=message):
            release.write(tmp_path / name, force=True)


def test_a_locked_folder_is_not_reported_as_a_missing_file(tmp_path, monkeypatch):
    def refuse(path):  # a real lock would not stop the root user
        raise PermissionError(path)

    with monkeypatch.context() as patch, pytest.raises(ppdm.PpdmError, match="no permission"):
        patch.setattr(Path, "stat", refuse)
        check_readable(tmp_path / "shop.csv")


SORTED = "hue,size,age,town\n" + "".join(
    f"{hue},{'SL'[n % 2]},{n * 7 % 11}.5,t{n % 3}\n" for hue in ("red", "blue") for n in range(12)
)


@pytest.mark.parametrize(
    ("text", "options", "script", "ids"),
    [
        (
            "order,item,kg\nA,bun,2\nB,bun,1\nA,ham,5\nA,bun,3\nC,ham,4\n",
            {},
            [("remove", "bun", [0, 1])],
            {"A", "B"},
        ),
        (
            "Title of it\n\norder,item\nA,bun\nB,ham\nB,bun\n",
            {},
            [("add", "ham", [0]), ("remove", "bun", [1])],
            {"A", "B"},
        ),
        (SHOP, {}, [("remove", "bun", [1]), ("append", "egg", 3)], set()),
        (
            SORTED,
            {"bins": {"age": 2}},
            [("add", "hue=blue", [1, 2]), ("add", "age=high", [0])],
            set(),
        ),
    ],
)
def test_the_edit_log_is_enough_to_undo_the_hiding(text, options, script, ids, tmp_path):
    write(
        read(tmp_path, text, **options), tmp_path / "out.csv", *script, edits=tmp_path / "log.csv"
    )
    log, released = pd.read_csv(tmp_path / "log.csv"), (tmp_path / "out.csv").read_text()
    lines = [
        line for n, line in enumerate(released.splitlines(), 1) if n not in set(log.release_line)
    ]
    for number, was in log.dropna(subset="line").groupby("line").was.first().items():
        lines.insert(int(number) - 1, was)
    assert released != text and lines == text.splitlines() and set(log.id.dropna()) == ids


def test_a_coarser_key_that_gives_a_pattern_away_is_named(cli, tmp_path):
    visits = [
        (1, 1, "bun ham"),
        (1, 2, "bun ham egg"),
        (2, 3, "bun ham"),
        (2, 4, "ham bun"),
        (3, 5, "egg"),
        (3, 6, "rye egg"),
    ]
    lines = (f"{member},{day},{item}\n" for member, day, items in visits for item in items.split())
    (tmp_path / "long.csv").write_text("member,day,item\n" + "".join(lines))
    flags = "--sensitive secret.txt --support 0.6 --id member --id day --item item"
    for command in ("hide long.csv -o out.csv --set scatter=false", "audit long.csv out.csv"):
        last = cli(f"{command} {flags}").stdout.splitlines()[-1]
        assert "A recipient who forms baskets by member alone can mine 'bun, ham'." in last
    data = ppdm.read(tmp_path / "long.csv", id=["member", "day"], item="item")
    assert not ppdm.hide(data, "bun, ham", ppdm.Thresholds(count=3)).cautions


def test_an_edit_to_a_helper_in_another_file_is_not_served_from_the_cache(tmp_path):
    (tmp_path / "outer.py").write_text(
        "from inner import step\nfrom ppdm.kernels.jit import kernel\n"
        "@kernel\ndef run(x):\n    return step(x)\n"
    )
    said = []
    for amount in 1, 20:
        (tmp_path / "inner.py").write_text(
            f"from ppdm.kernels.jit import helper\n@helper\ndef step(x):\n    return x + {amount}\n"
        )
        command = [sys.executable, "-c", "import outer; print(outer.run(0))"]
        said.append(subprocess.check_output(command, cwd=tmp_path, text=True).strip())
    assert said == ["1", "20"]
