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
                    file.write(
                        "{"
                        + ",".join(f"{n} {word}" for n, (word, usual) in pairs if word != usual)
                        + "}\n"
                    )
                else:
                    file.write(",".join(words) + "\n")


def _unquoted(word: str) -> str:
    return re.sub(r"\\(.)", r"\1", word[1:-1]) if word.startswith(("'", '"')) else word


def _quoted(value: object) -> str:
    text = "?" if value is None else str(value)
    return (
        "'" + re.sub(r"(['\\])", r"\\\1", text) + "'"
        if re.search(r"""[\s,{}%'"]""", text)
        else text
    )


def read_arff(path: Path, options: Options) -> tuple[Sheet, Arff]:
    with open_text(path, "r", options.encoding) as file:
        parts = re.split(r"(?im)(^[ \t]*@data\b.*\n?)", file.read(), maxsplit=1)
    if len(parts) < 3:
        raise PpdmError("An ARFF file needs a @data line.")
    declared = [
        found for line in parts[0].splitlines() if (found := _ATTRIBUTE.match(line.strip()))
    ]
    defaults = [_unquoted(re.findall(_WORD, found[2] or "0")[0]) for found in declared]
    rows, sparse = [[_unquoted(found[1]) for found in declared]], False
    for number, line in enumerate(map(str.strip, parts[2].splitlines()), parts[0].count("\n") + 2):
        if not line or line.startswith("%"):
            continue
        if sparse := line.startswith("{"):
            said = {int(place): _unquoted(word) for place, word in _ENTRY.findall(line)}
            row = [said.pop(place, usual) for place, usual in enumerate(defaults)] + list(
                said.values()
            )
        elif re.search("""['"%]""", line):
            row = [_unquoted(word) for word in _FIELD.findall(line)[:-1]]
        else:
            row = line.split(",")
        if len(row) != len(defaults):
            raise PpdmError(f"Line {number} has {len(row)} values for {len(defaults)} attributes.")
        rows.append([value.strip() for value in row])
    return Sheet.of(rows), Arff(
        parts[0] + parts[1], list(map(_quoted, defaults)) if sparse else None, options.encoding
    )
