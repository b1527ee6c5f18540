"""The text under the explorer's picture, as HTML in which users' labels stay text."""

import html

from ppdm.errors import printable
from ppdm.workbench.explorer import sentences
from ppdm.workbench.explorer.state import MOST_LISTED, ExplorerState


def paragraph(text: str, look: str = "") -> str:
    """`look` is a class of the explorer's style sheet."""
    return f'<p class="{look}">{_escaped(text)}</p>' if text else ""


def list_heading(state: ExplorerState) -> str:
    if state.n_rules > len(state.listed):
        return f"Rules to hide: the top {MOST_LISTED} of {state.n_rules:,}"
    return f"Rules to hide: {state.n_rules:,} to choose from" if state.listed else "Rules to hide"


def report(state: ExplorerState) -> str:
    """What matters most comes first, since a long report scrolls."""
    remarks = paragraph(state.error, "error") + paragraph(state.explanation, "explanation")
    release, moment = state.release, state.moment
    if not release or not moment:
        return remarks
    rules = (
        f"<li><b>{_escaped(rule)}</b> is <b class=is-{verdict.name.lower()}>{verdict}</b>. "
        f"{_escaped(sentences.of_rule(moment, index))}</li>"
        for index, (rule, verdict) in enumerate(moment.verdicts.items())
    )
    return "".join(
        [
            paragraph(sentences.of_step(release, state.step)),
            paragraph(sentences.tally(moment), "tally"),
            remarks,
            f"<ol>{''.join(rules)}</ol>",
            *(paragraph(text, "aside") for text in sentences.of_other_rules(moment)),
        ]
    )


def _escaped(text: object) -> str:
    return html.escape(printable(text))
