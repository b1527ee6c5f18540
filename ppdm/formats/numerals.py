"""The number in a value such as `7`, `12,50 €` or `A17-03`, and how to put another there."""

import re
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from ppdm.formats.sheet import Sheet

# The last number of a text, unless its thousands are grouped.
_NUMERAL = re.compile(
    r"(?P<head>(?:.{0,40}[^\d.,])??)(?P<sign>(?<!\w)-)?(?P<whole>\d{1,15})"
    r"(?:(?P<mark>[.,])(?P<decimals>\d+))?(?P<tail>\D{0,10})"
)
_MOST_DECIMALS = 6


class Numerals:
    """A column's `numbers`, which are NaN where it has none."""

    def __init__(self, sheet: Sheet, codes: np.ndarray) -> None:
        self._places, used = pd.factorize(codes)
        self._values = [sheet.values[code] for code in used]
        self._parts: list[Any] = [
            isinstance(value, str | int | float | Decimal) and _NUMERAL.fullmatch(text)
            for value, text in zip(self._values, sheet.texts[used], strict=True)
        ]
        self.numbers = np.array(list(map(_number, self._parts)))[self._places]
        found = list(filter(None, self._parts))
        n_decimals = {len(parts["decimals"] or "") for parts in found} or {0}
        self._fewest, self.decimals = min(n_decimals), min(max(n_decimals), _MOST_DECIMALS)
        self._mark = next((parts["mark"] for parts in found if parts["mark"]), ".")
        self._width = max((len(p["whole"]) for p in found if p["whole"][0] == "0"), default=1)

    def spelled(self, line: int, number: float) -> Any:
        """The value of a line, with another number."""
        value, parts = self._values[self._places[line]], self._parts[self._places[line]]
        assert parts
        whole, _, decimals = f"{abs(number):.{self.decimals}f}".partition(".")
        decimals = decimals.rstrip("0").ljust(self._fewest, "0")
        text = whole.zfill(self._width) + (self._mark + decimals if decimals else "")
        text = f"-{text}" if round(number, self.decimals) < 0 else text
        if isinstance(value, str):
            return parts["head"] + text + parts["tail"]
        return float(text) if isinstance(value, int) and decimals else type(value)(text)


def _number(parts: Any) -> float:
    if not parts:
        return np.nan
    return float(f"{parts['sign'] or ''}{parts['whole']}.{parts['decimals'] or 0}")
