"""The exercises of the lessons: how each is marked, and what a right answer teaches."""

from fractions import Fraction
from typing import Any

from ppdm.errors import PpdmError, unknown
from ppdm.workbench.course import own_work
from ppdm.workbench.course.marking import Feedback, Marker, number, patterns, word

EXERCISES: dict[str, tuple[Marker, str]] = {
    "1.1": (
        number(
            Fraction(5, 6),
            "Count the rows with both c and d, and divide by the rows with c.",
            {
                1: "That is the confidence of d -> c. Divide by the count of the left side.",
                Fraction(5, 7): "That is the support. Divide by the rows with c, not by all.",
            },
        ),
        "The reverse rule has a confidence of 1, so the direction matters.",
    ),
    "1.2": (
        patterns(
            ["a", "b, c", "c, d"],
            "An itemset belongs if four rows hold it, and no larger one that contains it is in "
            "four rows. It may be small.",
        ),
        "A single item is on the border too, if no frequent pair contains it.",
    ),
    "2.1": (
        number(
            11,
            "Each edit lowers the 80 by one, and leaves the 100 as it is.",
            {10: "That leaves 70 of 100, and a rule that meets the threshold is minable."},
        ),
        "Ten edits would leave a tie, and a tie is not hidden.",
    ),
    "2.2": (own_work.one_edit_of_the_slides, "Another single edit would have done it too."),
    "2.3": (
        number(
            4,
            "Take 40% of the new number of rows, and round up to a whole row.",
            {3: "That was enough among seven rows. What share of nine rows is it?"},
        ),
        "So appending also loses every pattern that was in just three rows.",
    ),
    "3.1": (
        number(
            3**10,
            "Each row has three choices, whatever the other rows do.",
            {30: "The choices of the rows multiply.", 2**10: "A row may also stay as it is."},
        ),
        "Each further row triples the work.",
    ),
    "3.2": (
        patterns(["b -> c"], "Run ppdm.hide, and look at the release or at its `exposed`."),
        "Removing b for the second rule shrank the first one's antecedent. Always recount.",
    ),
    "3.3": (
        patterns(["a, c, d", "b, c, d"], "Which frequent itemsets contain both c and d, and more?"),
        "An itemset is never in more rows than a part of it, so nothing could spare these.",
    ),
    "4.1": (
        number(
            6,
            "The confidence must end under 0.7 − 0.3, and 12 rows have x.",
            {
                5: "That leaves 5/12, which is not under 0.4.",
                4: "That many may keep y. How many lose it?",
            },
        ),
        "Without a margin, two edits were enough.",
    ),
    "4.2": (
        number(
            2,
            "Take 20% of 14, and round so that the promise holds.",
            {3: "3 of 14 is more than 20%.", 12: "That many are edited. How many are left?"},
        ),
        "Whether two rows are few enough to hide it depends on the support threshold.",
    ),
    "5.1": (
        number(
            Fraction(1, 20),
            "Divide the changed cells by all the cells of the table.",
            {Fraction(1, 4): "That is a share of the rows. The lack is a share of the cells."},
        ),
        "Yet up to a quarter of the rows would be wrong, so the two measures differ widely.",
    ),
    "5.2": (
        word(("ward=east", "ward"), {"takes_b=yes": "See what the ASSET says of each column."}),
        "The ASSET does not mention the ward, so changing it costs nothing by its measure.",
    ),
    "5.3": (
        own_work.one_cell_of_the_patients,
        "That adds to the antecedent. The algorithms above look only at rows that hold the rule.",
    ),
    "6.1": (own_work.secrets_of_a_published_method, "Hidden is not the same as hard to guess."),
    "6.2": (
        own_work.deepest_holes_of_least_trace,
        "Some secrets now leave no hole, and the others stand among innocent holes as deep.",
    ),
    "7.1": (
        own_work.an_algorithm("remove", "How many rows keep it? Is that still frequent?"),
        "It now keeps the contract, and always hides.",
    ),
    "7.2": (
        own_work.an_algorithm("delete", "Later deletions can bring an earlier itemset back."),
        "Deleting rows lowers the minimum count, so it can take more rows than removing does.",
    ),
    "8.1": (
        number(
            200,
            "With x true buyers, about 0.9·x + 0.1·(1000 − x) rows show the item. Solve for x.",
            {260: "Some of those are flipped zeros, and some true buyers were flipped away."},
        ),
        "The count comes back, though no single row can be trusted.",
    ),
    "8.2": (
        word(
            ("50s", "50"),
            {
                "30s": "Take a woman of 31. Do the released rows that fit her agree on an illness?",
                "70s": "That row is not in the release.",
            },
        ),
        "k-anonymity hides which row is whose, but not what all the rows of a group share.",
    ),
    "8.3": (
        word(
            ("hiding", "rule hiding"),
            {
                "randomization": "It is made so that the recipient can recover the rules.",
                "k-anonymity": "It protects whose row is whose. Is that what the shop fears?",
                "secure mining": "Every party gets every rule.",
            },
        ),
        "Of the four, only rule hiding sets out to keep a pattern secret.",
    ),
    "9.1": (
        number(
            own_work.FEWEST_PROBLEMS,
            "Find the least n for which 2 / 2**n is under 0.05.",
            {5: "2/32 is not under 0.05. Either method could have won them all."},
        ),
        "With fewer problems, no result at all can be significant.",
    ),
    "9.2": (own_work.a_fair_sweep, 'Now see what ppdm.compare(answer, "side_effects") says.'),
}


def check(exercise: str, answer: Any) -> Feedback:
    """Mark your answer to an exercise of the course.

    Parameters
    ----------
    exercise : str
        Its number, such as "2.1".
    answer : object
        What the exercise asks for. `...` stands for no answer yet.

    Returns
    -------
    Feedback
        It shows a hint if the answer is wrong, and its `is_right` says whether it was.

    Examples
    --------
    >>> import ppdm
    >>> ppdm.course.check("2.1", 10)
    Not yet. That leaves 70 of 100, and a rule that meets the threshold is minable.
    """
    if (exercise := str(exercise)) not in EXERCISES:
        raise unknown("exercise", exercise, EXERCISES)
    if answer is ...:
        return Feedback(
            False, "Put your answer in place of the three dots, and run the cell again."
        )
    mark, moral = EXERCISES[exercise]
    try:
        remark = mark(answer)
    except PpdmError as hint:  # ours about an unknown item is a hint too
        return Feedback(False, f"Not yet. {hint}")
    return Feedback(True, " ".join(filter(None, ["Right.", remark, moral])))
