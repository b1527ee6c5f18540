"""The thresholds as a student types them, and those at which the explorer opens."""

from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Self

from ppdm.core.thresholds import Thresholds, as_typed, whole_number
from ppdm.core.transactions import Transactions
from ppdm.errors import BudgetExceeded, PpdmError
from ppdm.mining import mine_rules

RULE_BUDGET = 500_000  # every step mines the data again, which must feel immediate
_USUAL_CONFIDENCE = Fraction(1, 2)
_HANDFUL = 10
_SUPPORTS = (0.99, 0.95, 0.9, 0.8, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002)


@dataclass(frozen=True)
class TypedThresholds:
    """They are kept as text, so that 1/3 is not rounded and a mistake stays to be mended."""

    support: str
    confidence: str
    is_count: bool = False

    @classmethod
    def of(cls, thresholds: Thresholds) -> Self:
        confidence = _USUAL_CONFIDENCE if thresholds.confidence is None else thresholds.confidence
        support = thresholds.count or as_typed(thresholds.support)
        return cls(str(support), str(as_typed(confidence)), thresholds.count is not None)

    def parsed(self) -> Thresholds:
        if not self.is_count:
            return Thresholds(self.support, self.confidence)
        digits = self.support.strip()
        count = whole_number(int(digits) if digits.isdecimal() else digits, "A count of rows", 1)
        return Thresholds(confidence=self.confidence, count=count)

    def in_unit(self, is_count: bool, n_rows: int) -> Self:
        """With the support as a count or as a share, asking as much of `n_rows` rows as before."""
        support = self.support
        with suppress(PpdmError):  # what is wrong in one unit may have been meant in the other
            count = self.parsed().min_count(n_rows)
            support = str(count if is_count else as_typed(Fraction(count, n_rows)))
        return replace(self, support=support, is_count=is_count)


def opening_thresholds(data: Transactions) -> Thresholds:
    """The highest support that gives a handful of rules or, failing that, the most rules."""
    best, most_rules = Thresholds(_SUPPORTS[0], _USUAL_CONFIDENCE), 0
    with suppress(BudgetExceeded):
        for support in _SUPPORTS:
            thresholds = Thresholds(support, _USUAL_CONFIDENCE)
            n_rules = len(mine_rules(data, thresholds, budget=RULE_BUDGET))
            if n_rules > most_rules:
                best, most_rules = thresholds, n_rules
            if n_rules >= _HANDFUL:
                break
    return best
