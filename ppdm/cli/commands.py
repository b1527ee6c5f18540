"""What `ppdm mine`, `hide` and `audit` do."""

import os
import sys
import warnings
from contextlib import nullcontext, redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any

from ppdm import formats
from ppdm.core.patterns import Itemset, Pattern, item_of
from ppdm.core.problem import check_anything_to_hide
from ppdm.core.thresholds import Thresholds, whole_number
from ppdm.core.transactions import Transactions
from ppdm.disk.outputs import Outputs, check_outputs, check_suffix
from ppdm.disk.places import as_path
from ppdm.display import terminal, wording
from ppdm.errors import Caution, PpdmError, StillExposed
from ppdm.evaluation import judging
from ppdm.evaluation.audit import Audit
from ppdm.formats.shapes.layout import layout_of
from ppdm.formats.spreadsheet import check_table_name
from ppdm.hiding.catalogue import find_algorithm
from ppdm.hiding.hide import hide as hide_patterns
from ppdm.hiding.solving import method_of
from ppdm.hiding.warmup import ensure_compiled
from ppdm.mining import mine_itemsets, mine_rules
from ppdm.quality.lacks import lacks_of
from ppdm.workbench.config_files import read_value

_SHORT_FORM = 20  # patterns


def mine(
    data: Path, output: Path | None, force: bool, shared: dict[str, Any], **filters: Any
) -> None:
    check_outputs([data], [output], force=force)
    if output:
        check_table_name(output)
    thresholds, options = _prepare(shared)
    filters = {name: value for name, value in filters.items() if value is not None}
    kind = "itemsets" if thresholds.confidence is None else "rules"
    if kind == "itemsets" and filters.keys() & {"consequent", "min_lift"}:
        raise PpdmError("--consequent and --min-lift choose among rules, so give --confidence too.")
    baskets = _announced(formats.read(data, **options))
    mined = (mine_itemsets if kind == "itemsets" else mine_rules)(baskets, thresholds, **filters)
    kind += " that pass the filters" if filters else ""
    found = f"{len(mined):,} {kind} at {thresholds}"
    if output:
        formats.write_patterns(mined, output, force=force)
        terminal.say(f"Wrote {found} to {output}.")
    elif len(mined):
        terminal.show(mined.to_table(mined.most_frequent(_SHORT_FORM)))
        terminal.say(f"The most frequent of {found}; -o FILE writes them all.")
    if not len(mined):
        n_rows = f"{thresholds.min_count(len(baskets)):,} of the {len(baskets):,} rows"
        terminal.say(f"There are {found}, which asks for {n_rows}.")


def hide(
    data: Path,
    output: Path,
    sensitive: Path | None,
    hide_item: list[str] | None,
    algorithm: str,
    allow_additions: bool,
    keep: Path | None,
    asset: str | None,
    settings: list[str] | None,
    edits: Path | None,
    allow_exposed: bool,
    allow_unminable: bool,
    force: bool,
    shared: dict[str, Any],
    **others: Any,
) -> None:
    parameters = {name: read_value(text) for name, text in _pairs("--set", settings).items()}
    entry = find_algorithm(algorithm)
    if allow_additions:
        if "allow_additions" not in entry.defaults:
            raise PpdmError(f"{entry.name} has no such choice as --allow-additions.")
        parameters["allow_additions"] = True
    parameters = entry.settings(parameters)
    _check_told(sensitive, hide_item)
    check_outputs([data, sensitive, keep, asset], [output, edits], force=force)
    thresholds, options = _prepare(shared)

    original = _announced(formats.read(data, **options))
    formats.check_target(original, output, edits, force=force)
    patterns = _patterns(original, sensitive, hide_item)
    others |= {"keep": _patterns(original, keep, None), "asset": asset}
    result = hide_patterns(original, patterns, thresholds, algorithm, **others, **parameters)
    allowed = {"allow_exposed": allow_exposed, "allow_unminable": allow_unminable}
    with warnings.catch_warnings(action="ignore", category=Caution):  # the summary gives them
        result.write(output, edits=edits, force=force, **allowed)
    terminal.say(*result.notes, *(f"{name}: {value}" for name, value in result.facts.items()))
    terminal.say(f"Wrote {output}: {result.extent} by {entry.name}.", *result.cautions)
    if result.edits is not None and result.pairing:
        changes = original.form.changes(result.pairing.in_place.cells)
        if counts := [f"{len(change.rows):,} of {change.column}" for change in changes]:
            terminal.say(f"Values that are no longer true: {', '.join(counts)}.")
    _print_audit(judging.audit(result), short=True)


def audit(
    original: Path,
    released: Path,
    sensitive: Path | None,
    hide_item: list[str] | None,
    asset: str | None,
    algorithm: str | None,
    report: Path | None,
    json: str | None,
    allow_unminable: bool,
    force: bool,
    shared: dict[str, Any],
) -> None:
    figures = as_path(json) if json and json != "-" else None
    entry = find_algorithm(algorithm) if algorithm else None
    _check_told(sensitive, hide_item)
    check_outputs([original, released, sensitive, asset], [report, figures], force=force)
    for path, suffixes in ((report, (".html", ".htm")), (figures, (".json",))):
        if path:
            check_suffix(path, *suffixes)
    thresholds, options = _prepare(shared)

    with redirect_stdout(sys.stderr) if json == "-" else nullcontext():
        before = _announced(formats.read(original, **options))
        after = _announced(formats.read_like(before, released, **options))
        terminal.say(*(layout.container.cautions if (layout := layout_of(after)) else ()))
        patterns = _patterns(before, sensitive, hide_item)
    found = judging.audit(before, after, patterns, thresholds, asset=asset)
    if entry:
        found = Audit(replace(found.outcome, method=method_of(entry, entry.defaults)))
    if not (allow_unminable or found.exposed):
        check_anything_to_hide(found.problem)
    with Outputs() as outputs:
        for path, text in ((report, found.to_html), (figures, found.to_json)):
            if path:
                outputs.stage(path, private=True).write_text(text(), "utf-8")
    if json == "-":
        terminal.write(f"{found.to_json()}\n")
    else:
        _print_audit(found, short=False)
    if found.exposed:
        raise StillExposed


def _check_told(sensitive: Path | None, hide_item: list[str] | None) -> None:
    if not (sensitive or hide_item):
        raise PpdmError("Say what is sensitive, with --sensitive FILE or --hide-item LABEL.")


def _prepare(shared: dict[str, Any]) -> tuple[Thresholds, dict[str, Any]]:
    """The thresholds and the reading options, from those that the commands share."""
    given = {name: value for name, value in shared.items() if value is not None}
    support, confidence = given.pop("support", None), given.pop("confidence", None)
    thresholds = Thresholds(support, confidence, count=given.pop("count", None))
    if bins := _pairs("--bins", given.pop("bins", None)):
        given["bins"] = {name: _bins(text) for name, text in bins.items()}
    if "budget" in given:
        os.environ["PPDM_BUDGET"] = str(whole_number(given.pop("budget"), "--budget", 1))
    warnings.showwarning = _show_warning
    ensure_compiled()
    return thresholds, given


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    terminal.say(message)


def _pairs(option: str, given: list[str] | None) -> dict[str, str]:
    for text in given or ():
        if "=" not in text:
            raise PpdmError(f"{option} takes NAME=VALUE, not {text!r}.")
    return dict(text.split("=", 1) for text in given or ())


def _bins(text: str) -> int | list[float]:
    try:
        return int(text) if text.isdecimal() else list(map(float, text.rstrip(",").split(",")))
    except ValueError:
        raise PpdmError(f"--bins takes a number of bins or their edges, not {text!r}.") from None


def _announced(data: Transactions) -> Transactions:
    assert data.layout
    terminal.say(data.layout.summary(data))
    return data


def _patterns(
    data: Transactions, path: Path | None, items: list[str] | None
) -> tuple[Pattern, ...]:
    listed = formats.read_patterns(path, data) if path else ()
    return (*listed, *(Itemset([item_of(label, data)]) for label in items or ()))


def _print_audit(found: Audit, *, short: bool) -> None:
    table = found.weakest(_SHORT_FORM if short else None)
    terminal.show(wording.readable(table))
    named = [(row, f"'{row.pattern}'") for row in table.itertuples()]
    findings = [said for row, name in named for said in wording.weaknesses(row, name)]
    near = [said for row, name in named for said in wording.relatives(row, name)]
    findings += near[: 3 if short else None]
    if not short:
        findings.append(f"The recipient: {wording.sources(found.outcome)['Recipient']}")
        findings.append(" ".join(f"{name}: {text}" for name, text in wording.LEGEND.items()))
    elif len(near) > 3 or len(table) < len(found.problem.patterns):
        findings.append("`ppdm audit` gives the rest.")
    terminal.say(*findings, wording.side_effects(found.metrics))
    if quality := found.outcome.quality:
        terminal.show(lacks_of(quality, found.outcome.pairing).reset_index(names="schema"))
    terminal.say(found.verdict)
