"""Text files, plain or gzipped, with a separator or with spaces between values."""

import csv
import gzip
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO, ClassVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ppdm.cells import Cells
from ppdm.errors import PpdmError
from ppdm.formats.options import Options
from ppdm.formats.sheet import BLANK, Rewrite, Sheet

COMMENT_MARKS = ("#", "%", "@")
_SEPARATORS = "\t;|,"  # of two that fit, the earlier wins: commas are also decimal marks
_CHARACTERS_A_BATCH, _ROWS_A_BATCH = 1 << 23, 2000


def open_text(path: Path, mode: str, encoding: str | None, newline: str | None = None) -> IO[str]:
    if path.suffix.lower() == ".gz":  # no name and no time go into the archive
        raw = gzip.GzipFile("", mode + "b", 6, path.open(mode + "b"), mtime=0)
        raw.myfileobj = raw.fileobj  # type: ignore[assignment]  # so that it is closed too
        return io.TextIOWrapper(raw, encoding or "utf-8", newline=newline)
    return path.open(mode, encoding=encoding or "utf-8", newline=newline)


@dataclass(frozen=True)
class Text:
    suffix: ClassVar[str] = ""
    sep: str = ","
    gap: str = ""  # what follows each separator
    newline: str = "\n"
    encoding: str | None = None
    lead: str = ""  # a byte order mark, or Excel's "sep=" line

    def write(self, rewrite: Rewrite, path: Path) -> None:
        values = pa.array(map(self._written, rewrite.values), pa.string())
        with open_text(path, "w", self.encoding, self.newline) as file:
            file.write(self.lead)
            for batch in rewrite.batches():
                rows = pa.LargeListArray.from_arrays(batch.starts, values.take(batch.codes))
                file.write("\n".join(pc.binary_join(rows, self.sep + self.gap).to_pylist()) + "\n")

    def _written(self, value: object) -> str:
        text = "" if value is None else str(value)
        if self.sep != " " and (self.sep in text or '"' in text or "\n" in text or "\r" in text):
            return '"{}"'.format(text.replace('"', '""'))
        return text


def read_delimited(path: Path, options: Options, suffix: str) -> tuple[Sheet, Text]:
    with open_text(path, "r", options.encoding) as file:
        start = file.read(1 << 16) + file.readline()
        if "\0" in start:
            raise UnicodeError
        lead = re.match(r"\ufeff?(?:sep=(.)\n)?", start)
        assert lead
        start = start[lead.end() :]
        sep = options.sep or lead[1] or _separator(start, options.format, suffix)
        unquoted = re.sub(r'"[^"]*"', "x", start)
        gap = " " if sep != " " and 0 < unquoted.count(sep) == unquoted.count(sep + " ") else ""
        sheet = _gathered(_batches(file, start, sep, gap))
        seen = getattr(file, "newlines", None)
    newline = seen if isinstance(seen, str) else "\n"
    return sheet, Text(sep, gap, newline, options.encoding, lead[0])


def separator_of(sample: str) -> str | None:
    """The separator that splits the lines evenly or, failing that, the one in most lines."""
    lines = [line for line in re.sub(r'"[^"]*"', "x", sample).splitlines() if line.strip()]
    uncommented = [line for line in lines if not line.startswith(COMMENT_MARKS)]
    lines = [line.rstrip("\t ") for line in uncommented] or lines
    if len(lines) > 5 and all(re.fullmatch(r"[\d ]+", line) for line in lines[3:]):
        return None  # whatever the title above them holds
    counts = {sep: Counter(line.count(sep) for line in lines if sep in line) for sep in _SEPARATORS}
    ranked = sorted((sep for sep in counts if counts[sep]), key=lambda sep: -counts[sep].total())
    for sep in filter(counts.get, _SEPARATORS):
        if max(counts[sep].values()) >= max(0.9 * counts[ranked[0]].total(), 2):
            return sep
    if len(ranked) > 1 and 2 * counts[ranked[1]].total() > counts[ranked[0]].total():
        raise PpdmError(f"Both {ranked[0]!r} and {ranked[1]!r} could be the separator. Give --sep.")
    return ranked[0] if ranked else None


def _separator(sample: str, format: str | None, suffix: str) -> str:
    if format == "fimi":
        return " "
    if sep := separator_of(sample):
        return sep
    if format == "baskets":
        return ","
    has_spaced_words = re.search(r"\S +\S", sample) and re.search(r"[^\d\s]", sample)
    if suffix in (".csv", ".tsv") and not format and has_spaced_words:
        raise PpdmError(
            "No separator was found. Give --format fimi if spaces split the items, "
            "--format baskets if each line is one item, or --sep."
        )
    return " "


def _batches(file: IO[str], text: str, sep: str, gap: str) -> Iterator[pa.ListArray]:
    """Arrow splits fastest, but in ragged rows it cannot honour quotes that protect something."""
    while text:
        lines = pc.split_pattern(pa.array([text.removesuffix("\n")]), "\n").flatten()
        if sep == " ":
            yield pc.utf8_split_whitespace(lines)
        elif '"' not in text or _are_quotes_idle(lines, sep):
            lines = pc.replace_substring(lines, '"', "") if '"' in text else lines
            lines = pc.replace_substring(lines, sep + gap, sep) if gap else lines
            yield pc.split_pattern(lines, sep)
        else:
            spaced = bool(gap) or f'{sep} "' in text
            yield from _quoted_batches(chain(io.StringIO(text), file), sep, spaced)
        text = file.read(_CHARACTERS_A_BATCH) + file.readline()


def _are_quotes_idle(lines: pa.Array, sep: str) -> bool:
    mark = rf"\x{{{ord(sep):x}}}"
    value = f'(?:"[^"{mark}]*"|[^"{mark}]*)'
    return pc.all(pc.match_substring_regex(lines, f"^{value}(?:{mark}{value})*$")).as_py()


def _quoted_batches(lines: Iterator[str], sep: str, spaced: bool) -> Iterator[pa.ListArray]:
    reader = csv.reader(lines, delimiter=sep, skipinitialspace=spaced, strict=True)
    try:
        while rows := list(islice(reader, _ROWS_A_BATCH)):
            yield pa.array(rows, pa.list_(pa.string()))
    except csv.Error as error:
        raise PpdmError(f"A double quote is not closed where it should be ({error}).") from None


def _gathered(batches: Iterator[pa.ListArray]) -> Sheet:
    code_of: dict[str | None, int] = {None: BLANK}
    lengths, codes = [np.zeros(0, np.int32)], [np.zeros(0, np.int32)]
    for batch in batches:
        encoded = batch.flatten().dictionary_encode()
        values = encoded.dictionary.to_pylist()
        known = [code_of.setdefault(value, len(code_of)) for value in values]
        codes.append(np.array(known, np.min_scalar_type(len(code_of)))[encoded.indices.to_numpy()])
        lengths.append(batch.value_lengths().to_numpy())
    cells = Cells.from_lengths(np.concatenate(lengths), np.concatenate(codes, dtype=np.int32))
    return Sheet(list(code_of), cells)
