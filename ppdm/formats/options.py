"""What a user can say about a file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ppdm.errors import PpdmError, unknown
from ppdm.thresholds import whole_number

FORMATS = ("fimi", "baskets", "long", "onehot", "table")
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


@dataclass(frozen=True)
class Options:
    """Whatever is None is worked out from the file. Columns are named, or numbered from 1."""

    format: str | None = None
    id: Sequence[str] = ()  # a long table's basket key; elsewhere, columns that are not mined
    item: str | None = None
    sep: str | None = None
    encoding: str | None = None
    header: bool | None = None
    skip: int | None = None  # title lines
    sheet: str | None = None
    bins: Mapping[str, Any] | None = None
    case: str | None = None  # "fold" or "keep", for labels that differ only in letter case
    unknowns: bool = False
    keep_empty: bool = False

    def __post_init__(self) -> None:
        ids = [self.id] if isinstance(self.id, str | int) else self.id or ()
        sep = _SEPARATOR_NAMES.get(str(self.sep).lower(), self.sep)
        shape = self.format and self.format.lower()
        vars(self).update(id=tuple(map(str, ids)), sep=sep, format=shape)
        if self.format not in (None, *FORMATS):
            raise unknown("format", self.format, FORMATS)
        if self.case not in (None, "fold", "keep"):
            raise unknown("case", self.case, ("fold", "keep"))
        if sep is not None and (len(sep) != 1 or sep in '"\r\n'):
            raise PpdmError(f"--sep takes one character, or 'tab', not {sep!r}.")
        if self.skip is not None:
            whole_number(self.skip, "--skip", 0)
