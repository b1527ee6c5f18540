"""The integer program of Menon, Sarkar and Mukherjee (2005)."""

import numpy as np

from ppdm.cells import Cells, classes_of, places_within
from ppdm.hiding import steps
from ppdm.hiding.catalogue import algorithm
from ppdm.hiding.draft import Draft
from ppdm.hiding.problem import Problem

_NODE_LIMIT = 200


@algorithm(
    paper="Menon, Sarkar and Mukherjee 2005", hides="itemsets", guarantee=True, reconstruction=True
)
def max_accuracy(draft: Draft, problem: Problem) -> None:
    """Edit the fewest rows: an integer program picks them, and each then loses all its patterns.

    A picked row loses the item found in most of its sensitive itemsets until none is left. The
    search is cut short at a fixed number of nodes; `rows_proved_fewest` says whether it had ended.
    """
    from scipy.optimize import LinearConstraint, milp
    from scipy.sparse import csc_array

    needs = {z: steps.removals_needed(draft, z, problem.thresholds) for z in problem.itemsets}
    if not (itemsets := [itemset for itemset, needed in needs.items() if needed]):
        return
    rows = np.flatnonzero(steps.degrees(draft, itemsets))
    held = steps.holdings(
        draft, rows, Cells.from_lists(problem.data.codes(z.items) for z in itemsets)
    )
    classes = classes_of(held.digests())
    held = held.take(classes.firsts)
    covering = csc_array(
        (np.ones(len(held.codes)), held.codes, held.starts), (len(itemsets), held.n_rows)
    )
    solution = milp(
        np.ones(held.n_rows),
        constraints=LinearConstraint(covering, [needs[itemset] for itemset in itemsets]),
        integrality=1,
        bounds=(0, classes.lengths),
        options={"node_limit": _NODE_LIMIT},
    )
    problem.facts["rows_proved_fewest"] = bool(solution.success)
    picked = np.rint(solution.x).astype(int)
    chosen = classes.where(places_within(classes.lengths) < np.repeat(picked, classes.lengths))
    victims: dict[str, list[int]] = {}
    for number in np.flatnonzero(picked).tolist():
        left = [itemsets[place] for place in held.row(number)]
        while left:
            [(victim, _)] = steps.covers(left).most_common(1)
            victims.setdefault(victim, []).append(number)
            left = [itemset for itemset in left if victim not in itemset.items]
    for victim, numbers in victims.items():
        draft.remove(victim, rows[chosen.take(np.array(numbers)).codes])
