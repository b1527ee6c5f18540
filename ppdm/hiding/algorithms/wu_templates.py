"""Hiding only as far as no other rule is harmed.

Wu, Y.-H., Chiang, C.-M. and Chen, A. L. P. (2007). Hiding sensitive association rules with limited
side effects. IEEE Transactions on Knowledge and Data Engineering 19(1). We know it from
Umm-e-Asma (2012), section 2.3.6, and from Gkoulalas-Divanis and Verykios (2010).
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ppdm.core.patterns import Rule
from ppdm.core.thresholds import Thresholds
from ppdm.core.transactions import ADD, REMOVE, Transactions
from ppdm.hiding import steps
from ppdm.hiding.draft import Draft
from ppdm.hiding.problem import Problem
from ppdm.hiding.registry import algorithm
from ppdm.hiding.search.options import Options, priced
from ppdm.hiding.search.watch import Watch, watch
from ppdm.hiding.substitution import fill_emptied_cells
from ppdm.kernels import bitsets
from ppdm.kernels.minability import is_minable
from ppdm.mining.changes import Changes
from ppdm.quality.rows import Rows


class Template(NamedTuple):
    """A class of edits: one item leaves or enters rows in which that weakens all of `rules`."""

    item: str
    action: int
    rules: tuple[Rule, ...]

    def rows(self, draft: Draft) -> np.ndarray:
        fitting = draft.bitset(())
        for rule in self.rules:
            if self.action == REMOVE:
                fitting = fitting & draft.bitset(rule)
            else:
                rest = draft.bitset(set(rule.antecedent) - {self.item})
                fitting = fitting & rest & ~draft.bitset(self.item) & ~draft.bitset(rule.consequent)
        return bitsets.rows_of(fitting)

    def n_needed(self, draft: Draft, thresholds: Thresholds) -> int:
        """The fewest edits that hide all its rules."""
        minable = [rule for rule in self.rules if draft.is_minable(rule, thresholds)]
        if self.action == REMOVE:
            needs = (steps.removals_needed(draft, x, thresholds, self.item) for x in minable)
        else:
            needs = (steps.additions_needed(draft, x, thresholds) for x in minable)
        return max(needs, default=0)


@algorithm(
    paper="Wu, Chiang and Chen 2007",
    hides="rules",
    edits=("remove", "add"),
    family="heuristic",
    basis="reconstruction",
)
def wu_templates(draft: Draft, problem: Problem, *, strict: bool = True) -> None:
    """Make only edits that lose and create no rule, even if a secret then stays minable.

    This follows an outline, not the original. Edits are classed in *templates*, which are taken one
    by one. Each edits the fewest rows that hide its rules or, if that is less, the most that harm
    no other rule. The paper's five schemes and its ranking were not at hand, so we chose:

    - There are three schemes: remove a consequent item, remove an antecedent item, or complete the
      antecedent with one item in a row that lacks the consequent.
    - Each rule has a template for each of those edits, and rules that share an edit have a joint
      one. The templates that cover most rules go first, and then those that need fewest rows.
    - A template edits its shortest rows first, and no cell is edited twice.

    With `strict=False` the demand is then dropped, and consequent items are removed until every
    rule is hidden.
    """
    templates = list(_templates(draft, problem))
    templates.sort(key=lambda each: (-len(each.rules), each.n_needed(draft, problem.thresholds)))
    actions = _confirmed(problem, list(_actions(problem, templates))) if templates else []
    for edits in actions:
        edits.apply(draft)
    if not strict:
        steps.finish_hiding(draft, problem, for_any_reader=False)
    elif any(draft.is_minable(rule, problem.thresholds) for rule in problem.rules):
        problem.notes.append("No template can go on without harm. strict=False hides the rest.")


def _templates(draft: Draft, problem: Problem) -> Iterator[Template]:
    served: dict[tuple[str, int], list[Rule]] = {}
    for rule in problem.rules:
        if draft.is_minable(rule, problem.thresholds):
            removals = [(item, REMOVE) for item in (*rule.consequent, *rule.antecedent)]
            for edit in (*removals, *((item, ADD) for item in rule.antecedent)):
                served.setdefault(edit, []).append(rule)
    for edit, rules in served.items():
        for covered in dict.fromkeys([tuple(rules), *((rule,) for rule in rules)]):
            yield Template(*edit, covered)


def _actions(problem: Problem, templates: list[Template]) -> Iterator[Options]:
    """The paper's action table: the edits that each template may make, in turn."""
    items = {item for rule in problem.rules for item in rule.items}
    start, draft = Draft(problem.data, items), Draft(problem.data, items)
    others = _OtherRules(problem, watch(problem, _with_every_addition(start, templates)))
    for template in templates:
        if n_needed := template.n_needed(draft, problem.thresholds):
            rows = template.rows(draft)
            was_there = start.holds(template.item, rows)
            rows = rows[was_there == (template.action == REMOVE)]
            rows = steps.lowest(rows, draft.lengths[rows], n_needed)
            edits = priced(draft, problem, [(template.item, template.action, rows)])
            edits = edits.take(np.argsort(draft.lengths[edits.rows], kind="stable"))
            if len((edits := others.harmless_part(draft, edits)).rows):
                edits.apply(draft)
                yield edits


def _with_every_addition(start: Draft, templates: list[Template]) -> Transactions:
    """No itemset can become frequent that is not frequent here."""
    baskets = Transactions.from_codes(start.original.labels, start.original.cells)
    widest = Draft(baskets, (template.item for template in templates))
    for template in templates:
        if template.action == ADD:
            widest.add(template.item, template.rows(start))
    return widest.snapshot()


class _OtherRules:
    """Follows the counts of the rules that edits could lose or create."""

    def __init__(self, problem: Problem, watched: Watch) -> None:
        self._cutoffs = problem.thresholds.cutoffs(problem.patterns, len(problem.data))
        self._watch, self._counts = watched, watched.counts
        self._distances = np.abs(watched.margins(self._counts) + 0.5)

    def harmless_part(self, draft: Draft, edits: Options) -> Options:
        """As many of the first edits as harm no rule. They are then taken as made."""
        before = Rows(draft.take(rows := edits.rows.astype(np.int64)), rows)
        after = before.edited((edits.removed, REMOVE), (edits.added, ADD))

        def shifts(watched: Watch, n_rows: int) -> np.ndarray:
            old, new = (each.data.cells.take(np.arange(n_rows)) for each in (before, after))
            return bitsets.count(new, watched.members) - bitsets.count(old, watched.members)

        def does_harm(n_rows: int) -> bool:
            # One edit moves each of a rule's two counts by one row at most.
            near, nodes = self._watch.only(np.flatnonzero(self._distances <= 2 * n_rows))
            old = self._counts[nodes]
            new = old + shifts(near, n_rows)
            returns = self._minable_secrets(new) & ~self._minable_secrets(old)
            return bool(near.is_harmed(new).any() or returns.any())

        n_rows = 0
        if len(rows) and not does_harm(1):
            n_rows = _most_without_harm(len(rows), does_harm)
            self._counts = self._counts + shifts(self._watch, n_rows)
            self._distances = np.abs(self._watch.margins(self._counts) + 0.5)
        return edits.take(np.arange(n_rows))

    def _minable_secrets(self, counts: np.ndarray) -> np.ndarray:
        wholes, antecedents = counts[: 2 * self._watch.n_sensitive].reshape(-1, 2).T
        return is_minable(wholes, antecedents, self._cutoffs)


def _confirmed(problem: Problem, actions: list[Options]) -> list[Options]:
    """Rules far from the thresholds are not followed, so mining has the last word."""

    def does_harm(n_actions: int) -> bool:
        draft = Draft(problem.data)
        for edits in actions[:n_actions]:
            edits.apply(draft)
        fill_emptied_cells(draft, replace(problem, notes=[], facts={}))
        changes = Changes(problem.data, draft.snapshot(), problem.patterns, problem.stated)
        return changes.side_effects > 0

    return actions[: _most_without_harm(len(actions), does_harm)]


def _most_without_harm(n_steps: int, does_harm: Callable[[int], bool]) -> int:
    """All the steps if they do no harm; or else, by bisection, a number after which one does."""
    return bisect_left(range(1, n_steps), True, key=does_harm) if does_harm(n_steps) else n_steps
