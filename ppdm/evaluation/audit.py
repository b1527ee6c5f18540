"""What a curious recipient could recover from a release."""

import json
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache, cached_property
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ppdm.errors import BudgetExceeded
from ppdm.evaluation.metrics import Metrics, measure
from ppdm.exposure import Standing
from ppdm.hiding.draft import Draft
from ppdm.hiding.problem import Problem
from ppdm.mining import Rules, mine_itemsets
from ppdm.mining.itemsets import pattern_budget
from ppdm.paths import atomic, check_writable
from ppdm.patterns import Itemset, Pattern, Rule
from ppdm.thresholds import Thresholds
from ppdm.transactions import Transactions

CROWD_BUDGET = 1_000_000
STANDS_OUT = -3  # robust standard deviations under the neighbours
_LEAST_EXPECTED, _FEWEST_NEIGHBOURS = 5, 5


class Audit:
    """`patterns` has a row for each sensitive pattern, and `metrics` judges the whole release."""

    def __init__(self, problem: Problem, released: Transactions) -> None:
        self.problem, self.released, self.thresholds = problem, released, problem.stated
        self.before = Standing.of(problem.data, problem.patterns)
        self.after = Standing.of(released, problem.patterns)
        self.leaks = self.after.leaks(self.thresholds)

    @property
    def exposed(self) -> tuple[Pattern, ...]:
        """Minable as the release stands, with unknowns read as 1 or 0, or without empty rows."""
        return tuple(self.leaks)

    @cached_property
    def metrics(self) -> Metrics:
        problem = self.problem
        return measure(
            problem.data, self.released, problem.patterns, problem.stated, quality=problem.quality
        )

    @cached_property
    def patterns(self) -> pd.DataFrame:
        return self.table()

    def table(self, most: int | None = None) -> pd.DataFrame:
        """The figures of the first `most` patterns, the exposed ones leading."""
        patterns, before, after = self.problem.patterns, self.before, self.after
        places = sorted(range(len(patterns)), key=lambda place: patterns[place] not in self.leaks)[
            :most
        ]
        chosen, was_minable = [patterns[place] for place in places], before.visible(self.thresholds)
        state = after.states(self.thresholds).astype(object)
        state[~was_minable & (state == "hidden")] = "never minable"
        state[[pattern in self.leaks for pattern in patterns]] = "exposed"
        readings = after.readings(self.thresholds) | self._without_suspect_rows()
        frame = (
            pd.DataFrame(
                {
                    "pattern": pd.array(list(map(str, patterns)), "str"),
                    "state": state,
                    "count_before": before.counts,
                    "count_after": after.counts,
                    "support_before": before.supports,
                    "support_after": after.supports,
                    "confidence_before": before.confidences,
                    "confidence_after": after.confidences,
                    "returns": [
                        [name for name, back in readings.items() if back[n]]
                        for n in range(len(patterns))
                    ],
                }
            )
            .iloc[places]
            .reset_index(drop=True)
        )
        neighbourhood = _Neighbourhood(self.released, chosen)
        details = [
            self._comeback(place)
            | {"relatives": list(map(str, neighbourhood.relatives(pattern, self.thresholds)))}
            | neighbourhood.surprise(pattern)
            for place, pattern in zip(places, chosen, strict=True)
        ]
        frame = frame.join(pd.DataFrame(details))
        return frame.assign(crowd=pd.array(self._crowds(places), "Int64"))

    def _returning_at(self, place: int) -> Thresholds | None:
        """The highest thresholds, none above the stated ones, at which a pattern is mined."""
        count, below = int(self.after.counts[place]), int(self.after.high[place, 1])
        if not count:
            return None
        confidence = (
            min(Fraction(count, below), self.thresholds.min_confidence)
            if self.after.is_rule[place]
            else None
        )
        return Thresholds(
            None, confidence, count=min(count, self.thresholds.min_count(len(self.released)))
        )

    def _comeback(self, place: int) -> dict[str, float]:
        at = self._returning_at(place)
        return {
            "returns_at_support": at.min_count(0) / len(self.released) if at else np.nan,
            "returns_at_confidence": float(at.min_confidence) if at and at.confidence else np.nan,
        }

    def _crowds(self, places: list[int]) -> list[int | None]:
        """How many other patterns, not minable at the stated thresholds, return with each."""
        returning = {place: at for place in places if (at := self._returning_at(place))}
        left, crowds = (
            sorted(returning, key=lambda place: returning[place].min_count(0)),
            dict[int, int](),
        )
        n_rows, budget = len(self.released), min(CROWD_BUDGET, pattern_budget(None))
        while left and not crowds:
            with suppress(BudgetExceeded):
                itemsets = mine_itemsets(self.released, returning[left[0]], budget=budget)
                counts: dict[bool, tuple[Any, Any]] = {False: (itemsets.counts, None)}
                if confidences := [
                    returning[p].min_confidence for p in left if self.after.is_rule[p]
                ]:
                    rules = Rules.of(itemsets, 5 * budget, min(confidences))
                    counts[True] = rules.counts, rules.antecedent_counts
                for place in left:
                    whole, below = counts[self.after.is_rule[place]]
                    new = returning[place].admits(whole, n_rows, below) & ~self.thresholds.admits(
                        whole, n_rows, below
                    )
                    crowds[place] = max(int(new.sum()) - 1, 0)
            left = left[(len(left) + 1) // 2 :]  # too many patterns: give up on the deeper half
        return [crowds.get(place) for place in places]

    def _without_suspect_rows(self) -> dict[str, np.ndarray]:
        data = self.released
        lengths = np.log1p(data.cells.lengths)
        deviations = np.abs(lengths - np.median(lengths))
        suspects = {
            "with rows of odd length set aside": deviations > 3 * 1.4826 * np.median(deviations)
        }
        if data.table:
            blanks = data.table.items_in(data.cells) < 0
            suspects["with rows that have blanks set aside"] = blanks.any(axis=1)
        elif data.unknown:
            suspects["with rows that have blanks set aside"] = data.unknown.lengths > 0
        found = {}
        for name, suspect in suspects.items():
            if suspect.any() and not suspect.all():
                aside = Standing(
                    data.replace(table=None).take(np.flatnonzero(suspect)), self.problem.patterns
                )
                found[name] = self.after.admitted(
                    self.thresholds,
                    self.after.low - aside.low,
                    self.after.high - aside.high,
                    len(data) - len(aside.data),
                )
        return found

    def to_json(self) -> str:
        patterns = json.loads(self.patterns.to_json(orient="records"))
        figures = {"thresholds": str(self.thresholds), "exposed": list(map(str, self.exposed))}
        return json.dumps(figures | {"metrics": self.metrics, "patterns": patterns}, indent=2)

    def to_html(self) -> str:
        """A page that needs no other file. It names the sensitive patterns, so keep it."""
        from ppdm.evaluation.pages import audit_html

        return audit_html(self, whole_page=True)

    def write(self, path: str | Path, *, force: bool = False) -> None:
        check_writable(Path(path), force=force)
        with atomic(Path(path)) as scratch:
            scratch.write_text(self.to_html(), "utf-8")

    def _repr_html_(self) -> str:
        from ppdm.evaluation.pages import audit_html

        return audit_html(self, whole_page=False)

    def __repr__(self) -> str:
        n_patterns = len(self.problem.patterns)
        return f"<Audit: {len(self.exposed)} of {n_patterns} exposed at {self.thresholds}>"


class _Neighbourhood:
    """The patterns one item away from a sensitive one, counted without mining."""

    def __init__(self, data: Transactions, patterns: list[Pattern]) -> None:
        self.data, self.sensitive = data, set(patterns)
        self.draft = Draft(data, (item for pattern in patterns for item in pattern.items))
        self.beside = cache(self._beside)

    def _beside(self, items: frozenset[str]) -> np.ndarray:
        """For each item, how many rows hold it together with `items`."""
        if not items:
            return self.data.item_counts
        return self.data.cells.tally_rows(self.draft.rows_with(items), len(self.data.labels))

    def relatives(self, pattern: Pattern, thresholds: Thresholds) -> list[Pattern]:
        """Those still minable with an item dropped, moved across or added, or the rule reversed."""
        near = (each for each in dict.fromkeys(_variations(pattern)) if each not in self.sensitive)
        found = [each for each in near if self.draft.is_minable(each, thresholds)]
        if isinstance(pattern, Rule) and self.draft.count(pattern) >= thresholds.min_count(
            len(self.data)
        ):
            counts, below = (
                self.beside(frozenset(side)) for side in (pattern.items, pattern.antecedent)
            )
            extras = compress(self.data.labels, thresholds.admits(counts, len(self.data), below))
            found += [
                Rule([*pattern.antecedent, x], pattern.consequent)
                for x in extras
                if x not in pattern.items
            ]
        return found

    def surprise(self, pattern: Pattern) -> dict[str, Any]:
        """After the idea of Jangra, Toshniwal and Clifton (2023).

        With R the itemset less two items a and b, its subsets predict n(Ra)·n(Rb)/n(R) rows. The
        neighbours, with another item for a, show how far such predictions usually miss.
        """
        items, predictions, scores = pattern.items, [], []
        for a, b in zip(items, items[1:] + items[:1], strict=True) if len(items) > 1 else ():
            rest, own = frozenset(items) - {a, b}, self.data.code_of[a]
            expected = self.beside(rest) * (
                self.draft.count(rest | {b}) / max(self.draft.count(rest), 1)
            )
            misses = np.log((self.beside(rest | {b}) + 0.5) / (expected + 0.5))
            usable = expected >= _LEAST_EXPECTED
            usable[self.data.codes(items)] = False
            usual = np.median(misses[usable]) if usable.sum() >= _FEWEST_NEIGHBOURS else 0.0
            predictions.append(expected[own] * np.exp(usual))
            if usable.sum() >= _FEWEST_NEIGHBOURS:
                spread = 1.4826 * np.median(np.abs(misses[usable] - usual))
                scores.append((misses[own] - usual) / max(spread, (expected[own] + 1) ** -0.5))
        score = float(np.mean(scores)) if scores else np.nan
        predicted = float(np.mean(predictions)) if predictions else np.nan
        return {"predicted_count": predicted, "deviation": score, "stands_out": score < STANDS_OUT}


def _variations(pattern: Pattern) -> Iterator[Pattern]:
    if isinstance(pattern, Itemset):
        yield from (
            Itemset(set(pattern.items) - {x}) for x in pattern.items if len(pattern.items) > 2
        )
        return
    left, right = set(pattern.antecedent), set(pattern.consequent)
    sides = [(left - {x}, right - {x}) for x in pattern.items] + [
        (left ^ {x}, right ^ {x}) for x in pattern.items
    ]
    yield from (Rule(*pair) for pair in [*sides, (right, left)] if all(pair))
