"""What `ppdm mine`, `hide` and `audit` do."""

import os
import sys
from contextlib import nullcontext, redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from ppdm import formats, release, terminal
from ppdm.errors import PpdmError
from ppdm.evaluation import wording
from ppdm.evaluation.audit import Audit
from ppdm.formats.spreadsheet import write_csv
from ppdm.hiding.catalogue import find_algorithm
from ppdm.mining import mine_itemsets, mine_rules
from ppdm.paths import atomic, check_writable
from ppdm.patterns import Itemset, Pattern
from ppdm.thresholds import Thresholds, whole_number
from ppdm.transactions import Transactions, as_label
from ppdm.warmup import ensure_compiled

_SHORT_FORM = 20  # patterns


def mine(path: Path, output: Path | None, force: bool, shared: dict[str, Any]) -> None:
    thresholds, options = _prepare(shared, [path], [output], force)
    data = _announced(formats.read(path, **options))
    mined = (mine_itemsets if thresholds.confidence is None else mine_rules)(data, thresholds)
    found = (
        f"{len(mined):,} {'itemsets' if thresholds.confidence is None else 'rules'} at {thresholds}"
    )
    if output:
        formats.write_patterns(mined, output, force=force)
        terminal.say(f"Wrote {found} to {output}.")
    else:
        terminal.show(mined.to_table(np.argsort(-mined.counts, kind="stable")[:_SHORT_FORM]))
        terminal.say(f"The most frequent of {found}; -o FILE writes them all.")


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
    force: bool,
    shared: dict[str, Any],
    **others: Any,
) -> None:
    parameters = {name: _value(text) for name, text in _pairs("--set", settings).items()}
    entry = find_algorithm(algorithm)
    if allow_additions and "allow_additions" not in entry.defaults:
        raise PpdmError(f"--allow-additions is for least_loss; {entry.name} has no such choice.")
    parameters = entry.settings(parameters | ({"allow_additions": True} if allow_additions else {}))
    thresholds, options = _prepare(
        shared,
        [data, sensitive, keep, asset],
        [output, edits],
        force,
        needs_patterns=not (sensitive or hide_item),
    )
    original = _announced(formats.read(data, **options))
    formats.check_target(original, output, force=force)
    patterns = _patterns(original, sensitive, hide_item)
    kept = _patterns(original, keep, None)
    result = release.hide(
        original, patterns, thresholds, algorithm, keep=kept, asset=asset, **others, **parameters
    )
    result.write(output, allow_exposed=allow_exposed, force=force)
    if edits:
        write_csv(result.edits, edits)
    terminal.say(*result.notes, *(f"{name}: {value}" for name, value in result.facts.items()))
    terminal.say(f"Wrote {output}: {len(result.edits):,} edits by {entry.name}.")
    _print_audit(release.audit(result), short=True)


def audit(
    original: Path,
    released: Path,
    sensitive: Path | None,
    hide_item: list[str] | None,
    asset: str | None,
    report: Path | None,
    json: str | None,
    force: bool,
    shared: dict[str, Any],
) -> int:
    figures = Path(json) if json and json != "-" else None
    thresholds, options = _prepare(
        shared,
        [original, released, sensitive, asset],
        [report, figures],
        force,
        needs_patterns=not (sensitive or hide_item),
    )
    with redirect_stdout(sys.stderr) if json == "-" else nullcontext():
        before = _announced(formats.read(original, **options))
        after = _announced(formats.read_like(before, released, **options))
    found = release.audit(
        before, after, _patterns(before, sensitive, hide_item), thresholds, asset=asset
    )
    if json == "-":
        print(found.to_json())
    else:
        _print_audit(found, short=False)
    if report:
        found.write(report, force=force)
    if figures:
        with atomic(figures) as scratch:
            scratch.write_text(found.to_json(), "utf-8")
    return int(bool(found.exposed))


def _prepare(
    shared: dict[str, Any],
    inputs: list[Any],
    outputs: list[Path | None],
    force: bool,
    needs_patterns: bool = False,
) -> tuple[Thresholds, dict[str, Any]]:
    """Check all that can be checked before any work; returns the thresholds and reading options."""
    thresholds = Thresholds(
        shared.pop("support"), shared.pop("confidence"), count=shared.pop("count")
    )
    if needs_patterns:
        raise PpdmError("Say what is sensitive, with --sensitive FILE or --hide-item LABEL.")
    if (budget := shared.pop("budget")) is not None:
        os.environ["PPDM_BUDGET"] = str(whole_number(budget, "--budget", 1))
    taken = [Path(path) for path in inputs if path]
    for path in filter(None, outputs):
        for other in taken:
            if path.resolve() == other.resolve() or (
                path.exists() and other.exists() and path.samefile(other)
            ):
                raise PpdmError(
                    f"{path} is already an input or an output here, and is never overwritten."
                )
        check_writable(path, force=force)
        taken.append(path)
    shared["bins"] = {
        name: _bins(text) for name, text in _pairs("--bins", shared["bins"]).items()
    } or None
    ensure_compiled()
    return thresholds, {name: value for name, value in shared.items() if value is not None}


def _pairs(option: str, given: list[str] | None) -> dict[str, str]:
    for text in given or ():
        if "=" not in text:
            raise PpdmError(f"{option} takes NAME=VALUE, not {text!r}.")
    return dict(text.split("=", 1) for text in given or ())


def _value(text: str) -> Any:
    try:
        return yaml.safe_load(text)
    except yaml.YAMLError:
        raise PpdmError(f"Cannot read the value {text!r}; write it as in YAML.") from None


def _bins(text: str) -> int | list[float]:
    try:
        return (
            int(text) if text.isdecimal() else [float(edge) for edge in text.rstrip(",").split(",")]
        )
    except ValueError:
        raise PpdmError(
            f"--bins takes a number of bins or a list of edges, not {text!r}."
        ) from None


def _announced(data: Transactions) -> Transactions:
    terminal.say(data.layout.summary(data))
    return data


def _patterns(
    data: Transactions, path: Path | None, items: list[str] | None
) -> tuple[Pattern, ...]:
    listed = formats.read_patterns(path, data) if path else ()
    return (*listed, *(Itemset(data.names(data.codes([as_label(item)]))) for item in items or ()))


def _print_audit(found: Audit, *, short: bool) -> None:
    table, n_patterns = (
        found.table(_SHORT_FORM) if short else found.patterns,
        len(found.problem.patterns),
    )
    terminal.show(wording.readable(table))
    findings = wording.findings(table)
    if short and (len(findings) > 5 or len(table) < n_patterns):
        findings[5:] = ["`ppdm audit` gives the rest."]
    terminal.say(*findings, *[wording.LEGEND] * (not short), wording.side_effects(found.metrics))
    if found.problem.quality:
        terminal.show(found.problem.quality.lacks(found.released).reset_index(names="schema"))
    terminal.say(wording.verdict(len(found.exposed), n_patterns, found.thresholds))
