"""What the explorer says of a step, a rule, a release and an error. All of it is plain text."""

from ppdm.core.patterns import Rule, listed
from ppdm.display.wording import percentages
from ppdm.errors import BudgetExceeded, Conflict, Unsuited, described
from ppdm.hiding.catalogue import DEFAULT
from ppdm.hiding.release import Release
from ppdm.workbench.explorer.moment import Moment, Verdict

_EDITS = {
    "remove": "remove '{item}' from {row}",
    "add": "add '{item}' to {row}",
    "block": "make '{item}' unknown in {row}",
    "delete": "delete {row}",
}
_OTHERS = {"lost": "minable before, but not now", "ghost": "minable now, but not before"}
_MOST_NAMED = 3


def cause_of(error: BaseException) -> str:
    """Without the advice of our refusals, which names arguments that the explorer does not have."""
    if isinstance(error, KeyboardInterrupt):
        return "The work was interrupted."
    if isinstance(error, BudgetExceeded | Conflict | Unsuited):
        return f"{str(error).partition('. ')[0].removesuffix('.')}."
    return f"{described(error).removesuffix('.')}."


def of_step(release: Release, step: int) -> str:
    if release.edits is None:
        if step:
            return f"After: {release.extent}."
        return f"Before: {release.algorithm} builds a new database, so there is one step."
    if not len(release.edits):
        return f"{release.algorithm} made no edit."
    if not step:
        return f"Before edit 1 of {len(release.edits):,}. Press Play, or drag the slider."
    row, item, action = release.edits.iloc[step - 1]
    where = f"row {row:,}" if row < len(release.original) else f"the new row {row:,}"
    return (
        f"Edit {step:,} of {len(release.edits):,}: {_EDITS[action].format(item=item, row=where)}."
    )


def tally(moment: Moment) -> str:
    counts = {verdict: len(moment.rules_that_are(verdict)) for verdict in Verdict}
    hidden = f"{counts.pop(Verdict.HIDDEN):,} of {len(moment.verdicts):,} hidden"
    rest = [f"{count:,} {verdict}" for verdict, count in counts.items() if count]
    if moment.others is None:
        others = "too many to count"
    else:
        others = ", ".join(f"{len(moment.others[kind]):,} {kind}" for kind in _OTHERS)
    return f"{', '.join([hidden, *rest])}. Other rules: {others}."


def of_rule(moment: Moment, index: int) -> str:
    """The figures of a chosen rule and, where they do not explain its verdict, the reason."""
    standing = moment.standing
    rule = standing.patterns[index]
    assert isinstance(rule, Rule)
    counts = dict.fromkeys(f"{each[index, 0]:,}" for each in (standing.low, standing.high))
    confidences = dict.fromkeys([standing.confidences[index], standing.max_confidences[index]])
    said = (
        f"In {' to '.join(counts)} of {standing.n_rows:,} rows "
        f"(the support asks for {moment.thresholds.min_count(standing.n_rows):,}); "
        f"confidence {percentages(*confidences)}."
    )
    if moment.verdicts[rule] is Verdict.UNCERTAIN:
        said += " Whether it is minable depends on the unknown cells."
    if moment.verdicts[rule] is not Verdict.MINABLE and rule in moment.exposed:
        said += f" A recipient can still mine it {moment.exposed[rule]}."
    return said


def of_other_rules(moment: Moment) -> list[str]:
    said = []
    for kind, meaning in _OTHERS.items():
        if moment.others and (mined := moment.others[kind]):
            names = listed(mined.at(mined.most_frequent(_MOST_NAMED)))
            more = f"; and {len(mined) - _MOST_NAMED:,} more" if len(mined) > _MOST_NAMED else ""
            said.append(f"{kind.capitalize()} ({meaning}): {names}{more}.")
    return said


def of_ending(release: Release, moment: Moment) -> str:
    """Why the last step leaves a rule that is not hidden; nothing if it leaves none."""
    name, verdicts = release.algorithm, set(moment.verdicts.values())
    advice = "Try other rules or thresholds." if name == DEFAULT else f"Try {DEFAULT}."
    if Verdict.MINABLE in verdicts:
        said = f"{name} failed: it stopped while a chosen rule was still minable."
        if len(release.data) < len(release.original) and release.thresholds.support:
            said += " With fewer rows left, a share asks for fewer of them."
        return f"{said} {advice}"
    if Verdict.UNCERTAIN in verdicts:
        return f"Unknown cells leave a rule uncertain, which is not hidden. {advice}"
    if Verdict.EXPOSED in verdicts:
        return f"{name} went under a threshold, but a recipient can see through its edits. {advice}"
    return ""
