"""The kinds of answer that exercises ask for, and how each is marked."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import pandas as pd

from ppdm.core.patterns import Itemset, Pattern, as_patterns, listed, parse
from ppdm.core.thresholds import exact_number
from ppdm.errors import PpdmError

# It returns if the answer is right, perhaps with a remark, and otherwise raises a hint.
type Marker = Callable[[Any], str | None]
_ROUNDING = Fraction(1, 200)


class Hint(PpdmError):
    """The answer is wrong. The message helps without giving the right one."""


@dataclass(frozen=True, repr=False)
class Feedback:
    is_right: bool
    text: str

    def __repr__(self) -> str:
        return self.text


def number(right: int | Fraction, hint: str, slips: Mapping[Any, str] = frozendict()) -> Marker:
    """`slips` are the wrong answers that have a hint of their own. Two decimals are enough."""

    def mark(answer: Any) -> None:
        given = exact_number(answer, "Give a number, such as 3, 0.25 or 1 / 4")
        if abs(given - right) > _ROUNDING:
            own = (text for slip, text in slips.items() if abs(given - slip) <= _ROUNDING)
            raise Hint(next(own, hint))

    return mark


def word(right: tuple[str, ...], wrong: Mapping[str, str]) -> Marker:
    """One of a few words: the ways to write the right one, and each wrong one with its hint."""

    def mark(answer: Any) -> None:
        if (given := re.sub(" *= *", "=", str(answer).strip().casefold())) not in right:
            choices = ", ".join(f'"{each}"' for each in sorted([right[0], *wrong]))
            raise Hint(wrong.get(given, f"Give one of {choices}."))

    return mark


def patterns(right: list[str], hint: str) -> Marker:
    def mark(answer: Any) -> None:
        given, wanted = set(map(_spelled_out, patterns_of(answer))), set(map(parse, right))
        if extra := sorted(given - wanted, key=str):
            raise Hint(f"Look again at {listed(extra, 3)}. {hint}")
        if given != wanted:
            raise Hint(f"You have {len(given)} of the {len(wanted)}. {hint}")

    return mark


def _spelled_out(pattern: Pattern) -> Pattern:
    """The lattice writes the itemset of a and b as `ab`."""
    is_run_together = len(pattern.items) == 1 and re.fullmatch("[a-e ]+", pattern.items[0])
    return Itemset(set(pattern.items[0]) - {" "}) if is_run_together else pattern


def patterns_of(answer: Any) -> tuple[Pattern, ...]:
    if isinstance(answer, pd.DataFrame):
        answer = answer.get("pair", ())
    try:
        return as_patterns(answer)
    except TypeError:
        raise Hint('Give patterns as text, such as "x -> y" or ["x, y", "z"].') from None
