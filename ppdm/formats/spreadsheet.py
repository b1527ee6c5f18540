"""Our own tables as CSV, in which text stays text when a spreadsheet opens them."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd

from ppdm.paths import atomic

_FORMULA = r"^('*(?:[=+@\t\r]|-(?![\d.e, -]+$)))"

_GUARDED = _FORMULA.replace("^", "^'", 1)


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    """Text that would run as a formula gets an apostrophe before it."""
    words = frame.select_dtypes(exclude=["number", "bool"]).astype(object)
    guarded = {name: words[name].replace(_FORMULA, r"'\1", regex=True) for name in words}
    with atomic(path) as scratch:
        frame.assign(**guarded).to_csv(scratch, index=False, lineterminator="\n")


def read_csv(path: Path, text: Callable[[str], bool]) -> pd.DataFrame:
    """`text` picks the columns that are never numbers."""
    types = dict.fromkeys(filter(text, pd.read_csv(path, nrows=0).columns), "str")
    frame = pd.read_csv(path, dtype=types, keep_default_na=False, na_values=[""], low_memory=False)
    words = frame.select_dtypes("str")
    unguarded = {name: words[name].replace(_GUARDED, r"\1", regex=True) for name in words}
    return frame.assign(**unguarded).copy()
