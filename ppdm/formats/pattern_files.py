"""Lists of patterns: what `ppdm mine` writes, and what `--sensitive` and `--keep` read."""

import csv
import io
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from ppdm.core.numbers import is_number
from ppdm.core.patterns import (
    ARROW,
    Itemset,
    Pattern,
    Rule,
    as_patterns,
    check_not_positions,
    item_named,
    parse,
    patterns_in,
)
from ppdm.core.transactions import Transactions
from ppdm.disk.inputs import read_text
from ppdm.disk.outputs import atomic, check_writable
from ppdm.disk.places import as_path
from ppdm.errors import PpdmError, caution, concerning
from ppdm.formats.exports import WEKA_FOOTER, WEKA_HEADING, exported_sides
from ppdm.formats.grid import plain
from ppdm.formats.options import Options
from ppdm.formats.reading import open_sheet
from ppdm.formats.spreadsheet import check_table_name, write_table
from ppdm.mining.itemsets import Mined

MAX_BYTES = 20_000_000
# A row of `ppdm mine` without its header: after the text come a count and a decimal support.
_MINED_ROW = re.compile(r'.*(?P<sep>[,;\t])\d+(?P=sep)(?:"?\d[.,]\d[\deE-]*"?)(?:(?P=sep)[^a-z]*)?')
_SPMF_MEASURES = re.compile(r"(?:\s+#[A-Z]+: ?[\d.,E -]+)+$")
_COMMENT = re.compile(r"#+(?:\s|$)")
# Column names, in lower case and in the singular.
_PATTERN_COLUMNS = (
    ["pattern"],
    ["antecedent", "consequent"],
    ["lh", "rh"],
    ["rule"],
    ["itemset"],
    ["item"],
)
_MEASURES = {"count", "support", "confidence", "coverage", "lift"}
_LINES_ABOVE_A_HEADER = 8


def write_patterns(
    mined: Mined[Any] | Iterable[Pattern], path: str | Path, *, force: bool = False
) -> None:
    """Write patterns as a table. Mined ones come with their counts, the most frequent first.

    Parameters
    ----------
    mined : Itemsets, Rules or a list of patterns
        What `mine_itemsets`, `mine_rules` or `share_patterns` gave.
    path : str or Path
        A .csv, .tsv, .xlsx or .parquet file, which only its owner will be able to read.
    force : bool, default False
        Whether to replace an existing file.

    Examples
    --------
    >>> import ppdm
    >>> data = ppdm.load("thesis_example")
    >>> thresholds = ppdm.Thresholds(support=0.4, confidence=0.5)
    >>> ppdm.write_patterns(ppdm.mine_rules(data, thresholds), "rules.csv", force=True)
    >>> len(ppdm.read_patterns("rules.csv"))
    24
    """
    path = as_path(path)
    check_writable(path, force=force)
    check_table_name(path)
    if isinstance(mined, Mined):
        table = mined.to_table().sort_values("count", ascending=False, kind="stable")
    else:
        table = pd.DataFrame({"pattern": pd.array(list(map(str, as_patterns(mined))), "str")})
    # Excel needs the byte order mark, but only for letters beyond ASCII.
    encoding = "utf-8" if table["pattern"].str.isascii().all() else "utf-8-sig"
    with atomic(path, private=True) as scratch:
        write_table(table, scratch, "patterns", encoding)


def read_patterns(
    path: str | Path, data: Transactions | None = None, *, encoding: str | None = None
) -> tuple[Pattern, ...]:
    r"""Read one pattern a line, or an export of `ppdm mine`, mlxtend, arules or Weka.

    A line that could be a pattern is never dropped in silence. It is read, refused, or reported in
    a warning.

    Parameters
    ----------
    path : str or Path
        A text, xlsx or Parquet file.
    data : Transactions, optional
        If given, each item is checked against it.
    encoding : str, optional
        For text that is not UTF-8.

    Returns
    -------
    tuple of Itemset and Rule

    Examples
    --------
    >>> import ppdm
    >>> from pathlib import Path
    >>> _ = Path("secret.txt").write_text("tea -> jam\n{bun,ham}\n")
    >>> ppdm.read_patterns("secret.txt")
    (<Rule tea -> jam>, <Itemset bun, ham>)
    """
    path = as_path(path)
    if path.suffix.lower() in (".xlsx", ".parquet"):
        text = _text_of_table(path)
    else:
        text = read_text(path, max_bytes=MAX_BYTES, encoding=encoding or "utf-8-sig")
    reader = _Reader(path.name, data)
    reader.read([line.strip("\ufeff\0 ") for line in re.split("\r\n?|\n", text)])
    if not reader.patterns:
        raise PpdmError(f"{path.name} holds no pattern.")
    if reader.numbered:
        with concerning(path.name):
            check_not_positions(data, list(reader.numbered), list(reader.numbered.values()))
    return patterns_in(data, reader.patterns) if data else as_patterns(reader.patterns)


def _text_of_table(path: Path) -> str:
    sheet, container = open_sheet(path, Options())
    if getattr(container, "hidden_rows", ()):
        raise PpdmError(
            f"A filter hides some rows of {path.name}. Are those meant too? "
            "Copy the rows that you mean to a new workbook."
        )
    rows, buffer = list(map(sheet.row, range(sheet.cells.n_rows))), io.StringIO()
    if all(len(row) <= 1 for row in rows):  # also a CSV that was opened with another separator
        return "\n".join(map("".join, rows))
    width = max(map(len, rows))
    csv.writer(buffer).writerows(row + [""] * (width - len(row)) for row in rows)
    return buffer.getvalue()


def _cells(line: str, sep: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=sep))
    except csv.Error as error:
        raise PpdmError(f"It cannot be read: {error}.") from None


def _column_names(cells: list[str]) -> list[str]:
    return [plain(cell).removesuffix("s") for cell in cells]


class _Header(NamedTuple):
    number: int  # of its line
    sep: str
    names: list[str]
    places: list[int]  # of the pattern's column, or of its two sides

    def cells(self, line: str) -> list[str] | None:
        """None for a line that is no row of this table, such as a pattern typed under it."""
        cells = [cell.strip() for cell in _cells(line, self.sep)]
        if len(cells) == len(self.names) + 1 and cells[0].isdecimal() and cells[1].startswith("{"):
            del cells[0]  # R's row name, for which its header has no column
        if len(cells) < len(self.names) or any(cells[len(self.names) :]):
            return None
        measures = (
            cell for name, cell in zip(self.names, cells, strict=False) if name in _MEASURES
        )
        is_measured = all(is_number(cell.rstrip("% ")) for cell in measures if cell)
        others = (cell for column, cell in enumerate(cells) if column not in self.places)
        is_split_rule = any(re.search(rf"\w.*(?:{ARROW}).*\w", cell) for cell in others)
        return cells if is_measured and not is_split_rule else None

    def support(self, cells: list[str]) -> float | None:
        with suppress(ValueError):
            return float(cells[self.names.index("support")].replace(",", "."))
        return None


@dataclass
class _Reader:
    name: str
    data: Transactions | None
    patterns: list[Pattern] = field(default_factory=list)
    numbered: dict[Pattern, float | None] = field(default_factory=dict)  # mlxtend's, with supports

    def read(self, lines: list[str]) -> None:
        header, start = self._header(lines), self._after_weka_heading(lines)
        for number, line in enumerate(lines[start:], start + 1):
            with concerning(f"{self.name}, line {number}"):
                if re.fullmatch(r"```\w*", line) and not self._is_known(line.strip("`")):
                    continue  # it opens or closes a block of code
                line = line if self._is_known(line) else line.strip("`")
                if not line.strip(",;\t") or WEKA_FOOTER.fullmatch(line):
                    continue
                if self._is_comment(line):
                    self._pass_over(number, line, "a comment")
                elif not header or number > header.number:
                    self._take(line, header)
                elif number < header.number:
                    self._take_unless_title(number, line)

    def _header(self, lines: list[str]) -> _Header | None:
        filled = [(number, line) for number, line in enumerate(lines, 1) if line.strip(",;\t")]
        candidates = (each for each in filled if not re.search(ARROW, each[1]))
        for (number, line), sep in product(list(candidates)[:_LINES_ABOVE_A_HEADER], ",;\t "):
            names = _column_names(line.split(None if sep == " " else sep))
            wanted = next((each for each in _PATTERN_COLUMNS if set(each) <= set(names)), None)
            if not wanted or self._is_known(line) or self._is_comment(line):
                continue
            is_alone = set(names) - {""} == set(wanted) and (
                len(wanted) > 1 or number == filled[0][0]
            )
            if not (is_alone or _MEASURES & set(names)):
                if sep == " " or len(names) == 1 or wanted in (["rule"], ["item"]):
                    continue
                self._pass_over(number, line, "a header")
            return _Header(number, sep, names, [names.index(name) for name in wanted])
        return None

    def _after_weka_heading(self, lines: list[str]) -> int:
        """Above its rules Weka reports its settings, and on request every frequent itemset."""
        start = next((n for n, line in enumerate(lines, 1) if WEKA_HEADING.fullmatch(line)), 0)
        if any("==>" in line or self._is_known(line) for line in lines[:start]):
            raise PpdmError(
                f"{self.name} has patterns above Weka's line {start} too. Remove its heading."
            )
        if any(lines[: max(start - 1, 0)]):
            caution(f"{self.name}: only the rules under line {start} of Weka's report are read.")
        return start

    def _is_known(self, line: str) -> bool:
        """Whether the line, just as it stands, is a pattern of the data's items."""
        with suppress(PpdmError):
            if data := self.data:
                return all(item_named(label, data) for label in parse(line).items)
        return False

    def _is_comment(self, line: str) -> bool:
        if not _COMMENT.match(line):
            return False
        first_label = re.split(f"{ARROW}|[,;\t]", line)[0]
        return not (self.data and item_named(first_label, self.data))

    def _pass_over(self, number: int, line: str, kind: str) -> None:
        text = line.lstrip("# ").rstrip(",;")
        may_be_pattern = self._can_be_read(text) if self.data else re.search("[,{]", text)
        if kind != "a comment" or may_be_pattern or re.search(ARROW, text):
            caution(f"{self.name}, line {number}, is taken for {kind}, and not read: {line}")

    def _can_be_read(self, line: str) -> bool:
        with suppress(PpdmError):
            _Reader(self.name, self.data)._take(line, None)
            return True
        return False

    def _take_unless_title(self, number: int, line: str) -> None:
        words = set(re.split(r"\s*[,;\t]\s*", line))
        if re.search(ARROW, line) or (self.data and any(item_named(x, self.data) for x in words)):
            self._take(line, None)
        elif self.data:
            self._pass_over(number, line, "a title")
        else:
            raise PpdmError(
                "Is this a pattern or a title? Move it under the header, or start it with '# '."
            )

    def _take(self, line: str, header: _Header | None) -> None:
        is_cell = line.startswith('"') and line.endswith('"') and len(_cells(line, ",")) == 1
        is_in_table = header and (len(header.names) > 1 or is_cell)
        support, cells = None, header.cells(line) if header and is_in_table else None
        if header and cells and not self._is_known(line):
            line = " -> ".join(cells[column] for column in header.places)
            support = header.support(cells)
        elif (found := _MINED_ROW.fullmatch(line)) and not self._is_known(line):
            is_ours = "frozenset(" not in line and not exported_sides(line, self.data)
            line = _cells(line, found["sep"])[0] if is_ours else line
        line = _SPMF_MEASURES.sub("", line).strip().rstrip(",;")
        sides = None if self._is_known(line) else exported_sides(line, self.data)
        pattern = (
            self._parsed(line) if sides is None else Rule(*sides) if sides[1:] else Itemset(*sides)
        )
        if sides and isinstance(sides[0][0], int):
            self.numbered[pattern] = support
        elif self.data:
            [pattern] = patterns_in(self.data, pattern)
        self.patterns.append(pattern)

    def _parsed(self, line: str) -> Pattern:
        pattern = parse(line)
        # A spreadsheet saves a line that has a comma in quotes, as if it were one label.
        if self.data and len(pattern.items) == 1 and pattern.items[0] not in self.data.code_of:
            return parse(pattern.items[0])
        return pattern
