"""The data after some of the edits, judged as a finished release would be."""

from contextlib import suppress
from enum import StrEnum
from functools import cached_property

import numpy as np
import pandas as pd

from ppdm.core.exposure import Standing
from ppdm.core.patterns import Pattern, Rule
from ppdm.core.thresholds import Thresholds
from ppdm.core.transactions import Transactions
from ppdm.errors import BudgetExceeded
from ppdm.mining import Rules
from ppdm.mining.changes import Changes

MOST_DRAWN = 300  # of each kind of other rule


class Verdict(StrEnum):
    """What has become of a chosen rule. It gets the first of these that is true of it."""

    MINABLE = "still minable"
    UNCERTAIN = "uncertain"
    EXPOSED = "exposed"
    HIDDEN = "hidden"


class Moment:
    """The chosen rules and the other rules in `data`, which is `original` after some edits.

    Attributes
    ----------
    standing : Standing
        The counts of the chosen rules.
    exposed : dict
        The rules that `Release.exposed` would give, each with the reading that gives it away.
    verdicts : dict
        The `Verdict` on each chosen rule.
    others : dict or None
        The other rules that are "kept", "lost" and "ghost", as `evaluate` counts them; None if
        they are too many to mine.
    """

    def __init__(
        self,
        original: Transactions,
        data: Transactions,
        chosen: tuple[Rule, ...],
        thresholds: Thresholds,
    ) -> None:
        self.data, self.thresholds = data, thresholds
        self.standing = Standing(data, chosen)
        self.exposed = self.standing.exposed(thresholds, original)
        states = self.standing.states(thresholds)
        self.verdicts = {
            rule: self._verdict(rule, state) for rule, state in zip(chosen, states, strict=True)
        }
        self.others: dict[str, Rules] | None = None
        with suppress(BudgetExceeded):
            self.others = _other_rules(Changes(original, data, chosen, thresholds))

    def _verdict(self, rule: Pattern, state: str) -> Verdict:
        if state == "hidden":
            return Verdict.EXPOSED if rule in self.exposed else Verdict.HIDDEN
        return Verdict.MINABLE if state == "visible" else Verdict.UNCERTAIN

    def rules_that_are(self, verdict: Verdict) -> tuple[Rule, ...]:
        return tuple(rule for rule, own in self.verdicts.items() if own is verdict)

    @cached_property
    def points(self) -> pd.DataFrame:
        """Where the other rules now lie. A kind that is numerous gives an even sample."""
        rules: list[Rule] = []
        rows = []
        for kind, mined in (self.others or {}).items():
            indices = np.linspace(0, len(mined) - 1, min(len(mined), MOST_DRAWN)).astype(int)
            rules += mined.at(indices)
            rows += [(kind, len(mined))] * len(indices)
        standing = Standing(self.data, rules)
        return pd.DataFrame(rows, columns=["kind", "n_of_kind"]).assign(
            support=in_unit_of_support(standing.counts, len(self.data), self.thresholds),
            confidence=standing.confidences,
        )


def in_unit_of_support(counts: np.ndarray, n_rows: int, thresholds: Thresholds) -> np.ndarray:
    """In the threshold's own unit, its line stays put when rows are added or deleted."""
    return counts if thresholds.count else counts / max(n_rows, 1)


def _other_rules(changes: Changes) -> dict[str, Rules]:
    change = changes.rules
    assert isinstance(change.before, Rules) and isinstance(change.after, Rules)
    return {
        "kept": change.before.take(np.flatnonzero(change.wanted & ~change.gone)),
        "lost": change.before.take(np.flatnonzero(change.lost)),
        "ghost": change.after.take(np.flatnonzero(change.ghost)),
    }
