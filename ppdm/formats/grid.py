"""A sheet's title lines, header and body, and what its columns look like."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ppdm.errors import PpdmError, unknown
from ppdm.formats.options import Options
from ppdm.formats.sheet import Sheet
from ppdm.formats.text import COMMENT_MARKS

LONGEST_ROW = 50_000
_SAMPLE_ROWS, _TITLE_LINES = 2000, 8
YES = {"1", "1.0", "1,0", "true", "t", "yes", "y", "x", "wahr", "vrai", "verdadero", "vero", "ja"}
NO = {"", "0", "0.0", "0,0", "false", "f", "no", "n", "falsch", "faux", "falso", "nein"}
_NUMBER = r"(?:id|no|nr|num|number|key)?"
BASKET_NAME = re.compile(
    rf"(?:transactions?|trans|txn|tx|t|order|invoice|basket|receipt|ticket|bill){_NUMBER}|id"
)
ID_NAME = re.compile(
    rf"{BASKET_NAME.pattern}|(?:customer|member|user|client|session|row){_NUMBER}|index|unnamed0|"
)
ITEM_NAME = re.compile(
    rf"(?:items?|products?|articles?|artikel|sku)(?:name|description|code|{_NUMBER})|description|stockcode"
)
SLOT_NAME = re.compile(r"(?:items?|products?|articles?|artikel|col|column|v|x|unnamed)\d+")


def plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def is_id_name(name: str) -> bool:
    return bool(ID_NAME.fullmatch(plain(name)) or re.search(r"[\W_](?i:id)$|[a-z]I[dD]$", name))


@dataclass
class Grid:
    sheet: Sheet
    header: list[str] | None
    body: np.ndarray  # the numbers of the rows that hold data
    n_titles: int = 0
    n_blank: int = 0

    @classmethod
    def of(cls, sheet: Sheet, options: Options, *, spaced: bool) -> "Grid":
        """With `spaced`, this is FIMI or SPMF text, whose comment lines hold no data."""
        cells = sheet.cells
        if cells.lengths.max(initial=0) > LONGEST_ROW:
            raise PpdmError(f"A line holds over {LONGEST_ROW:,} values. Are line breaks missing?")
        has_data = cells.count_where(sheet.is_filled) > 0
        blank = ~has_data
        if spaced:
            comment = np.array([text.startswith(COMMENT_MARKS) for text in sheet.texts])
            has_data[has_data] = ~comment[cells.codes[cells.starts[:-1][has_data]]]
        has_data[: options.skip or 0] = False
        if not len(rows := np.flatnonzero(has_data)):
            raise PpdmError("There is no data in it.")
        n_titles, has_header = _top_of(cls(sheet, None, rows), options, spaced)
        body = rows[n_titles + has_header :]
        if not len(body):
            raise PpdmError("There is a header, but no data under it.")
        first = rows[n_titles]
        blank[: first + has_header] = False
        if options.keep_empty:
            body = np.union1d(body, np.flatnonzero(blank))
        n_blank = 0 if options.keep_empty else int(blank.sum())
        return cls(sheet, sheet.row(first) if has_header else None, body, int(first), n_blank)

    @cached_property
    def width(self) -> int:
        return max(int(self.sheet.cells.lengths[self.body].max()), len(self.header or ()))

    @cached_property
    def names(self) -> list[str]:
        given = (self.header or []) + [""] * self.width
        return [given[place] or str(place + 1) for place in range(self.width)]

    @cached_property
    def matrix(self) -> np.ndarray:
        return self.sheet.matrix(self.body, self.width)

    @cached_property
    def sample(self) -> np.ndarray:
        """The texts of the first rows."""
        rows = self.body[: max(20, min(_SAMPLE_ROWS, 2_000_000 // self.width))]
        return self.sheet.texts[self.sheet.matrix(rows, self.width)]

    def place(self, name: object) -> int:
        """The column with this name, in any letter case, or with this number."""
        for names in (self.names, [each.casefold() for each in self.names]):
            for spelling in {str(name).strip(), str(name).strip().casefold()} & set(names):
                if names.count(spelling) > 1:
                    raise PpdmError(f"Two columns are named {name!r}; give a number instead.")
                return names.index(spelling)
        if str(name).isdecimal() and 1 <= int(str(name)) <= self.width:
            return int(str(name)) - 1
        raise unknown("column", name, self.names)

    def line(self, row: int) -> int:
        return int(self.body[row]) + 1

    def check_within_header(self) -> None:
        """A separator inside an unquoted value shifts the rest of its line."""
        lengths = self.sheet.cells.lengths[self.body]
        if self.header and len(longer := np.flatnonzero(lengths > len(self.header))):
            if (
                spilled := self.sheet.is_filled[self.matrix[longer, len(self.header) :]].any(axis=1)
            ).any():
                raise PpdmError(
                    f"Line {self.line(longer[spilled.argmax()])} has more values than the header has names. "
                    "Is a separator inside a value unquoted?"
                )

    def is_unique(self, place: int) -> bool:
        return len(set(self.sample[:, place]) - {""}) == len(self.sample)

    def is_flag(self, place: int) -> bool:
        return {text.casefold() for text in set(self.sample[:, place])} <= YES | NO

    def numbers(self, codes: np.ndarray) -> np.ndarray:
        used, places = pd.factorize(codes)[::-1]
        return pd.to_numeric(self.sheet.texts[used], errors="coerce")[places]

    @cached_property
    def looks_like_baskets(self) -> bool:
        """Rows that end at different places, or columns that draw on one stock of values."""
        filled = self.sample != ""
        lengths = self.sheet.cells.lengths[self.body[: len(filled)]]
        gaps = (~filled[:, :-1] & filled[:, 1:])[:, filled.any(axis=0).argmax() :].any(axis=1)
        repeats = [
            len(set(row) - {""}) < n
            for row, n in zip(self.sample.tolist(), filled.sum(axis=1), strict=True)
        ]
        stocks = [set(column) - {""} for column in self.sample.T.tolist()]
        shared = sum(map(len, stocks)) > len(set().union(*stocks))
        uneven = len(set(lengths)) > 1 or len(set(filled.sum(axis=1))) > 1
        return bool(
            np.mean(gaps) < 0.1
            and np.mean(repeats) < (0.5 if uneven else 0.2)
            and (shared or (uneven and not self.header))
        )


def _top_of(whole: Grid, options: Options, spaced: bool) -> tuple[int, bool]:
    """How many title lines there are, and whether a header follows them."""
    sheet, rows = whole.sheet, whole.body
    top = [[text for text in sheet.row(row) if text] for row in rows[:_TITLE_LINES]]
    uses = pd.Series(sheet.cells.tally(len(sheet.values))).groupby(sheet.texts, sort=False).sum()
    fresh = [bool((uses[row] == 1).all()) for row in top]
    for n_titles in range(len(top) if options.skip is None else 1):
        above = top[:n_titles]
        if spaced:
            if not all(any(not word.isdecimal() for word in row) for row in above):
                break
        elif any(len(row) > 2 or len(row) >= len(top[n_titles]) for row in above) or not all(
            fresh[:n_titles]
        ):
            continue
        below = Grid(sheet, sheet.row(rows[n_titles]), rows[n_titles + 1 :])
        if (
            options.header is not False
            and len(below.body)
            and _is_header(below, fresh[n_titles], options, spaced)
        ):
            return n_titles, True
    if options.header or options.skip is not None:
        return 0, bool(options.header)

    n_titles = 0
    if spaced:  # words above nothing but numbers
        wordy = [any(not word.isdecimal() for word in row) for row in top]
        n_titles = wordy.index(False) if False in wordy else 0
        return n_titles * all(
            text.isdecimal() or text in "".join(map("".join, top[:n_titles])) for text in uses.index
        ), False
    while n_titles < len(top) - 1 and fresh[n_titles] and len(top[n_titles]) == 1:
        n_titles += 1
        if rows[n_titles] > rows[n_titles - 1] + 1 or top[n_titles - 1][0].startswith("#"):
            return n_titles, False
    if n_titles and len(top[0][0].split()) >= 3 and not options.format:
        raise PpdmError(
            f"Is {top[0][0]!r} a title (give --skip {rows[n_titles]}) or a basket (--skip 0)?"
        )
    return 0, False


def _is_header(grid: Grid, fresh: bool, options: Options, spaced: bool) -> bool:
    """`fresh` says that none of the names is also a value."""
    assert grid.header is not None
    names = [name for name in grid.header if name]
    used = int((grid.sample != "").any(axis=0).sum())
    spans = len(names) >= used - 1 and len(names) >= min(used, 2)
    if options.header and options.skip is not None:
        return True
    if options.item is not None and not str(options.item).isdecimal():
        return str(options.item).strip().casefold() in map(str.casefold, names)
    if options.format == "fimi" or (spaced and not options.format and len(names) != used):
        return False
    if (
        spans
        and sum(map(grid.is_flag, range(grid.width))) > grid.width / 2
        and not {n.casefold() for n in names} <= YES | NO
        and not grid.looks_like_baskets
    ):
        return True
    if options.header or options.format in ("long", "onehot", "table"):
        recurring = sum(
            name in grid.sample[:, place] for place, name in enumerate(grid.header) if name
        )
        return spans and (bool(options.header) or recurring <= len(names) // 4)
    known = [
        any(kind.fullmatch(plain(name)) for kind in (ID_NAME, ITEM_NAME, SLOT_NAME))
        for name in names
    ]
    numbered = [name.isdecimal() for name in names if SLOT_NAME.fullmatch(plain(name)) is None]
    if (
        fresh
        and 2 * sum(known) >= len(names)
        and (spans or len(names) > 1 or not numbered[:1] == [True])
    ):
        return spans or grid.looks_like_baskets
    if len(names) > 2 and names == list(map(str, range(len(names)))) and not spaced:
        return spans and fresh
    if not spans or all(name.isdecimal() for name in names):
        return False
    if grid.looks_like_baskets:
        return (
            fresh and len(grid.body) >= 20 and len(set(grid.sample.ravel())) < grid.sample.size / 20
        )
    return fresh and len(set(grid.sample.ravel())) < grid.sample.size
