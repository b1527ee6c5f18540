"""Algorithms 6–8 of Nai Fovino and Masera (2008), which restate Saygin et al. (2001).

They make cells unknown, and stop when a pattern's *least* support or confidence is under the
threshold. (The text asks that of the greatest support, which blocking a 1 never moves.) Reading
every unknown as 1 undoes the first two, and reading it as 0 undoes the third. With `decoys`,
which are not in the paper, unknowns of the other kind are added until neither reading helps.
"""

from ppdm.hiding import steps
from ppdm.hiding.algorithms.distortion import complete_antecedent, thin_out_itemsets
from ppdm.hiding.catalogue import algorithm
from ppdm.hiding.draft import Draft
from ppdm.hiding.problem import Problem
from ppdm.patterns import Rule

_PAPER = "Saygin et al. 2001, as in Nai Fovino and Masera 2008"


@algorithm(paper=_PAPER, hides="itemsets", edits="block", guarantee=True)
def saygin_gih(draft: Draft, problem: Problem, *, decoys: bool = False) -> None:
    """Block each itemset's most frequent item in the shortest supporting rows (Algorithm 6)."""
    thin_out_itemsets(draft, problem, draft.block)
    if decoys:
        _defeat_plain_readings(draft, problem)


@algorithm(paper=_PAPER, hides="rules", edits="block", guarantee=True)
def saygin_cr(draft: Draft, problem: Problem, *, decoys: bool = False) -> None:
    """Block the consequent's most frequent item in the shortest supporting rows (Algorithm 7)."""
    for rule in problem.rules:
        _block_consequent(draft, rule, steps.removals_needed(draft, rule, problem.thresholds))
    if decoys:
        _defeat_plain_readings(draft, problem)


@algorithm(paper=_PAPER, hides="rules", edits="block")
def saygin_cr2(draft: Draft, problem: Problem, *, decoys: bool = False) -> None:
    """Block absent antecedent items in rows that lack the consequent (Algorithm 8).

    It fails when such rows run out.
    """
    for rule in problem.rules:
        complete_antecedent(draft, problem, rule, draft.block)
    if decoys:
        _defeat_plain_readings(draft, problem)


def _block_consequent(draft: Draft, rule: Rule, n_rows: int) -> None:
    turns = steps.most_frequent_in_turn(draft, rule.consequent, n_rows)
    steps.edit_in_turn(
        draft.block, rule.consequent, turns, steps.shortest_first(draft, rule, n_rows)
    )


def _defeat_plain_readings(draft: Draft, problem: Problem) -> None:
    """Each pass only adds unknowns, so the passes end."""
    thresholds, n_edits = problem.thresholds, -1
    if len(problem.rules) < len(problem.patterns):
        problem.notes.append(
            "No decoy protects an itemset: read as 1, unknowns restore its support."
        )
    while n_edits < (n_edits := draft.n_edits):
        for rule in problem.rules:
            count, below = draft.count(rule), draft.count(rule.antecedent)
            by_confidence = steps.consequent_removals(count, below, thresholds.min_confidence)
            _block_consequent(
                draft,
                rule,
                max(min(count - thresholds.min_count(len(draft)) + 1, by_confidence), 0),
            )

            count, below = (draft.count(side, possibly=True) for side in (rule, rule.antecedent))
            if thresholds.min_confidence and thresholds.admits(count, len(draft), below):
                needed = count // thresholds.min_confidence + 1 - below
                rows = steps.nearest_to_antecedent(draft, rule, needed)
                for item in rule.antecedent:
                    draft.block(item, rows[~draft.holds(item, rows, possibly=True)])
