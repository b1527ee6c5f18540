"""Lists of patterns: what `ppdm mine` writes, and what `--sensitive` and `--keep` read."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ppdm.errors import PpdmError
from ppdm.formats.excel import read_excel
from ppdm.formats.grid import plain
from ppdm.formats.options import Options
from ppdm.mining.itemsets import Mined
from ppdm.paths import atomic, check_readable, check_writable, read_text
from ppdm.patterns import Pattern, as_patterns, parse, patterns_in
from ppdm.transactions import Transactions

MAX_BYTES = 20_000_000
# A row of `ppdm mine` without its header: after the text come a count and a decimal support.
_MINED_ROW = re.compile(r'.*(?P<sep>[,;\t])\d+(?P=sep)(?:"?\d[.,]\d[\deE-]*"?)(?:(?P=sep)[^a-z]*)?')
_SPMF_MEASURES = re.compile(r"\s+#[A-Z]+:.*")


def write_patterns(mined: Mined[Any], path: str | Path, *, force: bool = False) -> None:
    """A CSV for people and spreadsheets, the most frequent pattern first."""
    path = Path(path)
    check_writable(path, force=force)
    if path.suffix.lower() in (".xlsx", ".parquet"):
        raise PpdmError("Patterns are written as CSV; end the name in .csv.")
    table = mined.to_table().sort_values("count", ascending=False, kind="stable")
    # Excel needs the byte order mark, but only for letters beyond ASCII.
    encoding = "utf-8" if "".join(mined.data.labels).isascii() else "utf-8-sig"
    with atomic(path) as scratch:
        table.to_csv(scratch, index=False, encoding=encoding)


def read_patterns(
    path: str | Path, data: Transactions | None = None, *, encoding: str | None = None
) -> tuple[Pattern, ...]:
    """One pattern a line, or rows of `ppdm mine`. With `data`, the items are checked too."""
    path = Path(path).expanduser()
    if path.suffix.lower() == ".xlsx":
        check_readable(path)
        sheet, buffer = read_excel(path, Options())[0], io.StringIO()
        csv.writer(buffer).writerows(map(sheet.row, range(sheet.cells.n_rows)))
        text = buffer.getvalue()
    else:
        text = read_text(path, max_bytes=MAX_BYTES, encoding=encoding or "utf-8-sig")
    patterns: list[Pattern] = []
    for number, line in _pattern_lines(text.removeprefix("\ufeff").splitlines()):
        try:
            pattern = parse(line)
            # A spreadsheet saves a line that has a comma in quotes, as if it were one label.
            if data and len(pattern.items) == 1 and pattern.items[0] not in data.code_of:
                pattern = parse(pattern.items[0])
            patterns += patterns_in(data, pattern) if data else [pattern]
        except PpdmError as error:
            raise PpdmError(f"{path.name}, line {number}: {error}") from None
    if not patterns:
        raise PpdmError(f"{path.name} holds no pattern.")
    return as_patterns(patterns)


def _pattern_lines(lines: list[str]) -> Iterator[tuple[int, str]]:
    for start, line in enumerate(lines[:8]):
        for sep in ",;\t":
            names = [plain(name).removesuffix("s") for name in line.split(sep)]
            wanted = next(
                (
                    each
                    for each in (["pattern"], ["antecedent", "consequent"], ["itemset"])
                    if set(each) <= set(names)
                ),
                None,
            )
            if wanted and len(names) > 1:
                for number, row in enumerate(
                    csv.reader(lines[start + 1 :], delimiter=sep), start + 2
                ):
                    sides = [
                        (row + [""] * len(names))[names.index(name)].strip() for name in wanted
                    ]
                    if any(cell.strip() for cell in row):
                        yield number, " -> ".join(sides)
                return
    for number, line in enumerate(lines, 1):
        if found := _MINED_ROW.fullmatch(line):
            line = next(csv.reader([line], delimiter=found["sep"]))[0]
        line = _SPMF_MEASURES.sub("", line).strip().rstrip(",;")
        if (
            line
            and not line.startswith("#")
            and not (number == 1 and plain(line) in ("pattern", "patterns"))
        ):
            yield number, line
