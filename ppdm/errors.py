"""The errors that a user can put right. Commands print them without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class PpdmError(ValueError):
    """Bad input or an impossible request; the message names the cause and the fix."""


class BudgetExceeded(PpdmError):
    """A search would hold more patterns than its budget allows."""


class DatasetUnavailable(PpdmError):
    """A named dataset is neither on this machine nor within reach."""


class Unsuited(PpdmError):
    """An algorithm does not take this kind or size of problem. A sweep skips the trial."""


class Conflict(PpdmError):
    """The patterns cannot be hidden within the other demands, which the message names."""


class StillExposed(PpdmError):
    """A release was not written, because a sensitive pattern can be mined from it."""


def unknown(kind: str, name: object, known: Iterable[object]) -> PpdmError:
    """The error for a mistyped name, with the nearest right ones."""
    names = {str(each).casefold(): str(each) for each in known}
    nearest = get_close_matches(str(name).casefold(), names, n=3)
    if nearest:
        hint = f"Did you mean {' or '.join(repr(names[each]) for each in nearest)}?"
    else:
        shown = list(names.values())[:12]
        hint = f"Known: {', '.join(shown) or 'none'}{', ...' * (len(names) > len(shown))}."
    return PpdmError(f"Unknown {kind} {name!r}. {hint}")
