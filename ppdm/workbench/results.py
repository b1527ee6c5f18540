"""Results on disk: a CSV with a row a trial."""

import secrets
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd

from ppdm.errors import PpdmError
from ppdm.formats.spreadsheet import read_csv, write_csv

FORMAT_VERSION = 1
FAILURES = ("failed", "timeout", "killed")
_TEXT = (
    "status",
    "reason",
    "part",
    "label",
    "problem",
    "dataset",
    "algorithm",
    "patterns",
    "notes",
)
_GROUPS = ("dataset", "algorithm", "thresholds", "sensitive")


def tidy(rows: Iterable[dict[str, Any]]) -> pd.DataFrame:
    """The parameters first, by group, and the versions last."""
    frame = pd.DataFrame(
        {"format_version": FORMAT_VERSION, "status": None, "reason": None} | row for row in rows
    )

    def rank(name: str) -> int:
        group = name.partition(".")[0]
        if group in _GROUPS:
            return 1 + _GROUPS.index(group)
        return 0 if name in ("format_version", *_TEXT[:5]) else 6 if group == "version" else 5

    return frame[sorted(frame.columns, key=rank)]


def save_run(results: pd.DataFrame, folder: Path) -> pd.DataFrame:
    """Write `results.csv`, or a numbered one if that is taken; returns the rows as read back."""
    folder.mkdir(parents=True, exist_ok=True)
    scratch = folder / f".{secrets.token_hex(4)}.csv"
    try:
        write_csv(results, scratch)
        for number in count(1):
            path = folder / ("results.csv" if number == 1 else f"results-{number}.csv")
            with suppress(FileExistsError):
                path.touch(exist_ok=False)  # claims the name against a sweep beside this one
                return _read(scratch.replace(path))
    finally:
        scratch.unlink(missing_ok=True)
    raise AssertionError


def _read(path: Path) -> pd.DataFrame:
    frame = read_csv(path, text=lambda name: name in _TEXT or name.startswith("version."))
    if "format_version" not in frame:
        raise PpdmError(f"{path} is not a results file of ppdm: it has no format_version.")
    if (frame["format_version"] > FORMAT_VERSION).any():
        raise PpdmError(f"{path} was written by a later release of ppdm. Upgrade to read it.")
    return frame


def load_results(*places: str | Path) -> pd.DataFrame:
    """Every results file in or under some folders, joined. `run` says where a row is from."""
    frames = []
    for place in map(Path, places or ["results/runs"]):
        found = [path for name in ("results.csv", "results-*.csv") for path in place.rglob(name)]
        for path in [place] if place.is_file() else sorted(found):
            if path.stat().st_size:
                frames.append(
                    _read(path).assign(
                        run=(path.parent / path.stem.removeprefix("results").lstrip("-")).as_posix()
                    )
                )
    if not frames:
        raise PpdmError(
            f"There is no results.csv in {', '.join(map(str, places)) or 'results/runs'}."
        )
    return pd.concat(frames, ignore_index=True)
