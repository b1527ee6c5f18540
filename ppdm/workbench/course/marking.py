"""The kinds of answer that exercises ask for, and how each is marked."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from ppdm.core.patterns import Pattern, as_patterns, listed, parse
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


def word(right: str, wrong: Mapping[str, str]) -> Marker:
    """One of a few words, each wrong one with its hint."""

    def mark(answer: Any) -> None:
        if (given := str(answer).strip().casefold()) != right:
            choices = ", ".join(f'"{each}"' for each in sorted([right, *wrong]))
            raise Hint(wrong.get(given, f"Give one of {choices}."))

    return mark


def patterns(right: list[str], hint: str) -> Marker:
    def mark(answer: Any) -> None:
        given, wanted = set(patterns_of(answer)), set(map(parse, right))
        if extra := sorted(given - wanted, key=str):
            raise Hint(f"Look again at {listed(extra, 3)}. {hint}")
        if given != wanted:
            raise Hint(f"You have {len(given)} of the {len(wanted)}. {hint}")

    return mark


def patterns_of(answer: Any) -> tuple[Pattern, ...]:
    try:
        return as_patterns(answer)
    except TypeError:
        raise Hint('Give patterns as text, such as "x -> y" or ["x, y", "z"].') from None
