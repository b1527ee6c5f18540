"""Weka's ARFF, with full or sparse rows."""

import re
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import ClassVar

from ppdm.errors import PpdmError
from ppdm.formats.options import Options
from ppdm.formats.sheet import Rewrite, Sheet
from ppdm.formats.text import open_text

_WORD = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[^\s,{}%]+"""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_WORD})\s*(?:\{{(.*)\}})?", re.IGNORECASE)
_FIELD = re.compile(rf"\s*({_WORD})?\s*(?:,|$|%.*)")
_ENTRY = re.compile(rf"(\d+)\s+({_WORD})")


@dataclass(frozen=True)
class Arff:
    suffix: ClassVar[str] = ".arff"
    head: str
    defaults: list[str] | None  # what a sparse row leaves unsaid
    encoding: str | None

    def write(self, rewrite: Rewrite, path: Path) -> None:
        with open_text(path, "w", self.encoding) as file:
            file.write(self.head)
            for row in islice(rewrite.rows(), 1, None):
                words = list(map(_quoted, row))
                if self.defaults:
                    pairs = enumerate(zip(words, self.defaults, strict=True))
                    said = ",".join(f"{n} {word}" for n, (word, usual) in pairs if word != usual)
                    file.write(f"{{{said}}}\n")
                else:
                    file.write(",".join(words) + "\n")


def _unquoted(word: str) -> str:
    return re.sub(r"\\(.)", r"\1", word[1:-1]) if word.startswith(("'", '"')) else word


def _quoted(value: object) -> str:
    text = "?" if value is None else str(value)
    if re.search(r"""[\s,{}%'"]""", text):
        return "'{}'".format(re.sub(r"(['\\])", r"\\\1", text))
    return text


def read_arff(path: Path, options: Options) -> tuple[Sheet, Arff]:
    with open_text(path, "r", options.encoding) as file:
        parts = re.split(r"(?im)(^[ \t]*@data\b.*\n?)", file.read(), maxsplit=1)
    if len(parts) < 3:
        raise PpdmError("An ARFF file needs a @data line.")
    head, mark, body = parts
    declared = list(filter(None, (_ATTRIBUTE.match(line.strip()) for line in head.splitlines())))
    defaults = [_unquoted(re.findall(_WORD, found[2] or "0")[0]) for found in declared]
    rows, sparse = [[_unquoted(found[1]) for found in declared]], False
    for number, line in enumerate(map(str.strip, body.splitlines()), head.count("\n") + 2):
        if line and not line.startswith("%"):
            row, sparse = _values(line, defaults), line.startswith("{")
            if len(row) != len(defaults):
                raise PpdmError(
                    f"Line {number} has {len(row)} values for {len(defaults)} attributes."
                )
            rows.append([value.strip() for value in row])
    unsaid = list(map(_quoted, defaults)) if sparse else None
    return Sheet.of(rows), Arff(head + mark, unsaid, options.encoding)


def _values(line: str, defaults: list[str]) -> list[str]:
    if line.startswith("{"):
        said = {int(place): _unquoted(word) for place, word in _ENTRY.findall(line)}
        return [*(said.pop(place, usual) for place, usual in enumerate(defaults)), *said.values()]
    if re.search("""['"%]""", line):
        return [_unquoted(word) for word in _FIELD.findall(line)[:-1]]
    return line.split(",")
