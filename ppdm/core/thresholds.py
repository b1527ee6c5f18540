"""What makes a pattern minable, in exact arithmetic."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np

from ppdm.core.patterns import Pattern, Rule, patterns_in
from ppdm.core.transactions import Transactions
from ppdm.errors import PpdmError
from ppdm.kernels.minability import Cutoff, is_minable

type Share = float | str | Fraction
# Keeps count × denominator within 64 bits.
_FINEST = 2**31


def exact_number(value: Share, demand: str) -> Fraction:
    """A number taken from its decimal text: 0.8 is 4/5, and so is "80%"."""
    text = str(value).strip()
    try:
        if re.search(r"[eE][-+]?\d{3}", text):  # Fraction would write the power out
            raise ValueError
        return Fraction(text[:-1]) / 100 if text.endswith("%") else Fraction(text)
    except ValueError, ZeroDivisionError:
        raise PpdmError(f"{demand}, not {text!r}.") from None


def share(value: Share, name: str) -> Fraction:
    """An exact number from 0 to 1."""
    text, exact = (
        str(value).strip(),
        exact_number(value, f"{name} must be a share such as 0.05 or 5%"),
    )
    if not 0 <= exact <= 1:
        hint = f" For {text} percent write {float(exact / 100):g}." if 1 < exact <= 100 else ""
        raise PpdmError(f"{name} must be a share from 0 to 1, not {text}.{hint}")
    return exact


def whole_number(value: object, name: str, least: int) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < least:
        raise PpdmError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    return int(value)


@dataclass(frozen=True, init=False)
class Thresholds:
    """What a pattern must reach to be minable. One that meets a threshold exactly is minable.

    A share is taken exactly from its decimal text, so `0.8`, `"80%"` and `"4/5"` are equal.

    Parameters
    ----------
    support : float, str or Fraction, optional
        The least share of the rows that hold the pattern.
    confidence : float, str or Fraction, optional
        For rules, the least share of the rows with the antecedent that hold the consequent too.
    count : int, optional
        The least number of rows, in place of `support`.

    Examples
    --------
    >>> import ppdm
    >>> ppdm.Thresholds(support=0.07).min_count(100)
    7
    """

    support: Fraction | None
    confidence: Fraction | None
    count: int | None
    _own: Mapping[Pattern, Thresholds] = field(default=frozendict(), compare=False)

    def __init__(
        self,
        support: Share | None = None,
        confidence: Share | None = None,
        *,
        count: int | None = None,
    ) -> None:
        if (support is None) == (count is None):
            raise PpdmError("Give either a support (a share of the rows) or a count, not both.")
        vars(self).update(
            support=None if support is None else share(support, "support"),
            confidence=None if confidence is None else share(confidence, "confidence"),
            count=None if count is None else whole_number(count, "count", 1),
        )
        if self.support == 0:
            raise PpdmError("support must be above 0: at 0 every pattern is minable.")

    def __str__(self) -> str:
        values = {"support": self.support, "count": self.count, "confidence": self.confidence}
        text = ", ".join(f"{name}={float(x):.10g}" for name, x in values.items() if x is not None)
        return f"{text} (or a pattern's own thresholds)" if self._own else text

    def __repr__(self) -> str:
        given = {
            "support": as_typed(self.support),
            "confidence": as_typed(self.confidence),
            "count": self.count,
        }
        arguments = (f"{name}={value!r}" for name, value in given.items() if value is not None)
        return f"Thresholds({', '.join(arguments)})"

    def of(self, pattern: Pattern) -> Thresholds:
        """The thresholds that hold for a pattern: its own if it was given any, or else these."""
        return self._own.get(pattern, self) if self._own else self

    def with_own(self, own: Mapping[Pattern, Thresholds]) -> Thresholds:
        """These, but for some patterns that have their own."""
        thresholds = Thresholds(self.support, self.confidence, count=self.count)
        vars(thresholds)["_own"] = frozendict(own)
        return thresholds

    def changed(self, change: Callable[[Thresholds], Thresholds]) -> Thresholds:
        """With one change made to these, and to those of each pattern."""
        if not self._own:
            return change(self)
        return change(self).with_own({pattern: change(own) for pattern, own in self._own.items()})

    def min_count(self, n_rows: int) -> int:
        """The fewest of `n_rows` rows in which a pattern is frequent."""
        if self.support is None:
            return self.count or 1
        return max(1, -(-n_rows * self.support.numerator // self.support.denominator))

    def support_in_rows(self, n_rows: int) -> Fraction:
        """The papers' s·n, which `min_count` rounds up."""
        return Fraction(self.min_count(n_rows)) if self.support is None else self.support * n_rows

    def as_count(self, n_rows: int) -> Thresholds:
        """With the support fixed at what it asks of `n_rows` rows."""
        return self.changed(
            lambda old: Thresholds(None, old.confidence, count=old.min_count(n_rows))
        )

    @cached_property
    def min_confidence(self) -> Fraction:
        """The confidence as a fraction whose terms can multiply a count within 64 bits.

        A finer one is rounded up to the next ratio that two counts can form, so no
        comparison with a ratio of counts changes.
        """
        if self.confidence is None:
            raise PpdmError("Rules need a confidence threshold, such as --confidence 0.6.")
        near = self.confidence.limit_denominator(_FINEST)
        if near >= self.confidence:
            return near
        # The successor of a/b in a Farey sequence is the c/d with bc - ad = 1 and d largest.
        a, b = near.numerator, near.denominator
        d = _FINEST - (_FINEST + pow(a, -1, b)) % b
        return Fraction((a * d + 1) // b, d)

    def cutoff(self, n_rows: int) -> Cutoff:
        """In integers, for a database of `n_rows` rows."""
        return self._cutoff(n_rows, is_for_rules=False)

    def cutoffs(self, patterns: Sequence[Pattern], n_rows: int) -> Cutoff:
        """Those of each pattern, as arrays."""
        if not self._own:
            is_rule = any(isinstance(pattern, Rule) for pattern in patterns)
            numbers = np.tile(self._cutoff(n_rows, is_rule), (len(patterns), 1))
        else:
            each = [self.of(x)._cutoff(n_rows, isinstance(x, Rule)) for x in patterns]
            numbers = np.reshape(each, (-1, 3))
        return Cutoff(*numbers.T.astype(np.int64, order="C"))

    def _cutoff(self, n_rows: int, is_for_rules: bool) -> Cutoff:
        confidence = self.min_confidence if is_for_rules or self.confidence else Fraction(0)
        return Cutoff(self.min_count(n_rows), *confidence.as_integer_ratio())

    def admits(self, count: Any, n_rows: int, antecedent_count: Any = None) -> Any:
        """Whether an itemset or, given its antecedent's count, a rule is minable. Takes arrays."""
        is_rule = antecedent_count is not None
        return is_minable(count, antecedent_count if is_rule else 0, self._cutoff(n_rows, is_rule))

    def lowered(self, support_margin: Share = 0, confidence_margin: Share = 0) -> Thresholds:
        """Each margin is subtracted from its own threshold; a count's margin is in rows."""
        return self.changed(lambda old: old._lowered(support_margin, confidence_margin))

    def _lowered(self, support_margin: Share, confidence_margin: Share) -> Thresholds:
        margin = share(confidence_margin, "The confidence margin")
        confidence = _less("confidence", self.confidence, margin)
        if self.count is None:
            margin = share(support_margin, "The support margin")
            return Thresholds(_less("support", self.support, margin), confidence)
        rows = int(text) if (text := str(support_margin)).isdecimal() else support_margin or 0
        rows = whole_number(rows, "With a count, the support margin", 0)
        return Thresholds(None, confidence, count=_less("support", self.count, rows))


def _less(name: str, threshold: Any, margin: Fraction | int) -> Any:
    if not margin:
        return threshold
    if margin >= (threshold or 0):
        raise PpdmError(
            f"The {name} margin ({float(margin):g}) must be smaller than "
            f"its threshold ({float(threshold or 0):g})."
        )
    return threshold - margin


def as_typed(exact: Fraction | None) -> float | str | None:
    """A decimal if that says it exactly, or else text such as "1/3"."""
    if exact is None:
        return None
    return float(exact) if Fraction(str(float(exact))) == exact else str(exact)


def with_own_thresholds(data: Transactions, sensitive: Any, thresholds: Thresholds) -> Thresholds:
    """Where `sensitive` maps patterns to their own thresholds, the thresholds that know those."""
    if not isinstance(sensitive, Mapping):
        return thresholds
    own: dict[Pattern, Thresholds] = {}
    for key, given in sensitive.items():
        [pattern], given = patterns_in(data, [key]), thresholds if given is None else given
        if not isinstance(given, Thresholds):
            raise PpdmError(f"'{pattern}' needs ppdm.Thresholds or None, not {given!r}.")
        confidence = thresholds.confidence if given.confidence is None else given.confidence
        given = Thresholds(given.support, confidence, count=given.count)
        if own.setdefault(pattern, given) != given:
            raise PpdmError(f"'{pattern}' is given twice, with different thresholds.")
    return thresholds.with_own(own)
