"""Mark the exercises in which a student makes something: a release, guesses, or an algorithm."""

import re
from itertools import combinations
from typing import Any

import pandas as pd

from ppdm.core.patterns import Itemset, listed, patterns_in
from ppdm.core.tables import from_table
from ppdm.core.thresholds import Thresholds
from ppdm.core.transactions import Transactions
from ppdm.evaluation.judging import evaluate
from ppdm.hiding.catalogue import find_algorithm
from ppdm.hiding.contract import check_algorithm
from ppdm.hiding.hide import hide
from ppdm.sources.named import load
from ppdm.workbench.course.marking import Hint, Marker, patterns_of
from ppdm.workbench.course.mystery import N_SECRETS, THRESHOLDS, mystery_release

FEWEST_PROBLEMS = 6


def one_edit_of_the_slides(answer: Any) -> None:
    data, thresholds = load("cerias_example"), Thresholds(0.2, 0.8)
    if not isinstance(answer, list | tuple) or [type(row) for row in answer] != [str] * len(data):
        raise Hint('Give five rows as text, such as ["ABC", "ABC", "AC", "A", "B"].')
    released = Transactions(re.findall("[A-Z]", row.upper()) for row in answer)
    if (n_edits := sum(len(old ^ new) for old, new in zip(data, released, strict=True))) != 1:
        raise Hint(
            f"That is {n_edits} edits. Add or remove one letter, and keep the rows in order."
        )
    if (metrics := evaluate(data, released, "B, C -> A", thresholds))["exposed"]:
        raise Hint(
            f"The rule is still minable, at a confidence of {metrics['confidence_after']:.0%}."
        )
    if not evaluate(data, released, "A, B -> C", thresholds)["exposed"]:
        raise Hint("The secret is hidden, but you lost A, B -> C.")


def one_cell_of_the_patients(answer: Any) -> None:
    data = load("medicines")
    table, columns = data.to_table(), ("ward", "diagnosis", "takes_b", "dose_a")
    match answer:
        case (int(patient), str(column), value) if 1 <= patient <= len(table) and column in columns:
            if value not in (known := sorted(set(table[column].tolist()))):
                raise Hint(f"Give a value that the column has: {listed(known, 10)}.")
            table.loc[patient - 1, column] = value
        case _:
            raise Hint('Give a patient from 1 to 12, a column and a value: (3, "ward", "west").')
    released = from_table(table, bins={"dose_a": [5]}, ignore="patient")
    rule, thresholds = "diagnosis=asthma -> dose_a=low", Thresholds(0.25, 0.75)
    metrics = evaluate(data, released, rule, thresholds, asset="medicines")
    if metrics["exposed"]:
        raise Hint(
            f"The confidence is {metrics['confidence_after']:.0%}, so the rule is still minable. "
            "It is a fraction: what else can you do to a fraction to make it smaller?"
        )
    if metrics["consistency_lack"]:
        raise Hint("The rule is hidden, but that patient now takes too much. Try another column.")


def _guessed_pairs(answer: Any, algorithm: str) -> tuple[set[Itemset], int]:
    """The guesses, and how many of them are secrets."""
    release = mystery_release(algorithm)
    guesses = {Itemset(each.items) for each in patterns_in(release.data, patterns_of(answer))}
    if [len(each.items) for each in guesses] != [2] * N_SECRETS:
        raise Hint('Give five different pairs, such as ["g00, g01", "g02, g03", ...].')
    least = THRESHOLDS.min_count(len(release.data))
    if frequent := [each for each in guesses if release.data.count(each.items) >= least]:
        raise Hint(
            f"A pair that is still frequent is no secret: {listed(sorted(frequent, key=str))}."
        )
    return guesses, len(guesses & set(release.sensitive))


def secrets_of_a_published_method(answer: Any) -> str:
    if (n_named := _guessed_pairs(answer, "verykios_2b")[1]) < 3:
        raise Hint(
            f"You named {n_named} of the 5. Look for counts that lie far under their prediction, "
            "and remember at which count the algorithm stops."
        )
    return f"You named {n_named} of the 5."


def deepest_holes_of_least_trace(answer: Any) -> str:
    guesses, n_named = _guessed_pairs(answer, "least_trace")
    data = mystery_release("least_trace").data
    pairs = list(combinations(data.labels, 2))
    counts = pd.Series(data.counts(pairs), list(map(Itemset, pairs)))
    holes = [data.count(a) * data.count(b) / len(data) for a, b in pairs] - counts
    deepest = holes[counts < THRESHOLDS.min_count(len(data))].nlargest(N_SECRETS)
    if guesses != set(deepest.index):
        raise Hint("Those are not the five deepest. Did you count the pairs of the new release?")
    return f"Of these five, {n_named} {'is a secret' if n_named == 1 else 'are secrets'}."


def an_algorithm(edit: str, hint: str) -> Marker:
    """One that always hides, by just this kind of edit."""

    def mark(answer: Any) -> None:
        if not callable(answer):
            raise Hint("Give your function itself, without quotes or brackets.")
        entry = find_algorithm(answer)
        if entry.edits != (edit,) or not entry.guarantee or entry.hides == "rules":
            raise Hint(f'Declare hides="itemsets", edits="{edit}" and guarantee=True.')
        try:
            check_algorithm(answer)
        except AssertionError as breach:
            raise Hint(f"{hint} The check of the contract says: {breach}") from None
        release = hide(load("thesis_example"), "c, d", Thresholds(count=4), answer)
        if (n_rows := evaluate(release)["rows_edited"]) > 2:
            raise Hint(f"To hide c, d in the seven rows at a count of 4 it takes {n_rows}; two do.")

    return mark


def a_fair_sweep(answer: Any) -> None:
    if not isinstance(answer, pd.DataFrame) or not {"algorithm", "patterns"} <= set(answer):
        raise Hint("Give the table that ppdm.sweep returns.")
    if set(answer["algorithm"]) != {"iga", "swa"}:
        raise Hint('Its algorithms must be "iga" and "swa".')
    of_iga, of_swa = (set(rows["patterns"]) for _, rows in answer.groupby("algorithm"))
    if of_iga != of_swa:
        raise Hint("The two had different secrets. Put both into one grid, with the same seeds.")
    if len(of_iga) < FEWEST_PROBLEMS:
        raise Hint(f"With {len(of_iga)} problems no test can pass. Each seed draws another.")
