"""The manual's examples run as they stand, and its links lead somewhere."""

import doctest
import re
import shlex
from pathlib import Path

import forked
import pytest
from conftest import ROOT

import ppdm

DOCS = ROOT / "docs"


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (DOCS / page).read_text("utf-8"))


def run_programs(page):
    names = {"__name__": "example"}
    for program in blocks(page, "python"):
        exec(program, names)
    return names


def test_the_concepts():
    outcome = doctest.testfile(str(DOCS / "concepts.md"), module_relative=False, encoding="utf-8")
    assert outcome.attempted > 10 and not outcome.failed


def test_the_tutorial(cli, tmp_path, monkeypatch, full_recipient):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "200")
    Path("secret.txt").write_text(*blocks("sanitizing.md", "text"))
    saving, *transcripts = blocks("sanitizing.md", "console")
    exec(shlex.split(saving)[-1], {})
    for transcript in transcripts:
        command, *shown = transcript.splitlines()
        said = [line.split() for line in cli(command.removeprefix("$ ppdm ")).stdout.splitlines()]
        assert [line for line in shown if line.split() not in said] == []
        if command.startswith("$ ppdm hide"):  # the only one that shows ranks
            monkeypatch.setenv("BRIEF_RECIPIENT", "1")
            forked.shorten_recipient(monkeypatch.setattr)
    assert not run_programs("sanitizing.md")["release"].exposed


def test_sharing_patterns(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = run_programs("sharing-patterns.md")
    assert names["careful"]["recovery_factor"] == 0 < names["careless"]["exposed"]
    assert len(ppdm.read_patterns("shared.csv")) == names["careful"]["patterns_shared"] > 0


@pytest.mark.parametrize("page", ["python.md", "quality.md"])
def test_the_programs_of_a_page(page):
    assert len(run_programs(page)["release"].edits)


@pytest.mark.thorough
def test_from_a_function_to_a_table_and_a_diagram(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert len(blocks("comparing.md", "python")[0].splitlines()) < 30
    results = run_programs("comparing.md")["results"]
    assert set(results.status) == {"ok"}
    assert (results.algorithm.nunique(), results.dataset.nunique()) == (11, 3)
    said = capsys.readouterr().out
    assert "11 methods ranked" in said and "Too few pairs" not in said
    assert Path("paper/table.tex").read_text("utf-8").count(r"\textbf") >= 3
    assert Path("paper/ranks.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    "page", [*sorted(DOCS.glob("*.md")), ROOT / "README.md"], ids=lambda page: page.name
)
def test_the_links_of_a_page(page):
    for path, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [
                re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings
            ]
