"""Hiding in the order of other measures than support and confidence.

Naeem, M., Asghar, S. and Fong, S. (2010). Hiding sensitive association rules using central
tendency. IMS, 478-484. We know it from its abstract, and from Umm-e-Asma (2012), section 2.3.14.
"""

import statistics
from collections.abc import Callable
from dataclasses import replace

from ppdm.hiding import steps
from ppdm.hiding.draft import Draft
from ppdm.hiding.problem import Problem
from ppdm.hiding.registry import algorithm, check_choice
from ppdm.mining.interest import INTEREST_MEASURES, interest_measures

_TENDENCIES: dict[str, Callable[[list[float]], float]] = {
    "mean": statistics.mean,
    "median": statistics.median,
    "mode": statistics.mode,
    "sum": sum,
}


@algorithm(
    paper="Naeem, Asghar and Fong 2010",
    hides="rules",
    guarantee=True,
    family="heuristic",
    basis="reconstruction",
)
def naeem(draft: Draft, problem: Problem, *, tendency: str = "mean") -> None:
    """Weigh each rule by a central tendency of its interest measures, and hide the heaviest first.

    This follows an outline, not the original. The outline says only that rules are weighed by a
    "mean", "median", "mode" or "sum", that the weight decides their order, and that none stays
    minable. The rest is our choice:

    - The values that are weighed are a rule's all-confidence, any-confidence and bond. Where no
      two are equal, the mode is the first. The sum gives the same order as the mean.
    - A rule is hidden by removing its commonest consequent item from the shortest rows.
    - The list is gone through again if a later rule's edits bring an earlier one back.

    The abstract also reports that no ghost rule arises. With these choices some do.
    """
    check_choice("tendency", tendency, tuple(_TENDENCIES))
    measures = interest_measures(problem.data, problem.rules)[list(INTEREST_MEASURES)]
    weights = map(_TENDENCIES[tendency], measures.to_numpy().tolist())
    weight_of = dict(zip(problem.rules, weights, strict=True))
    heaviest_first = sorted(problem.rules, key=lambda rule: -weight_of[rule])
    in_order = replace(problem, patterns=tuple(heaviest_first))
    steps.finish_hiding(draft, in_order, for_any_reader=False)
