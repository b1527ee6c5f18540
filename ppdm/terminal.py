"""Tables and messages on the terminal."""

import re
import sys
from pathlib import Path
from typing import Any

import pandas as pd
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

_COLOURS = {"reproduced": "green", "hidden": "green", "differs": "yellow", "exposed": "bold red"}


def printable(text: object) -> str:
    """A label must not be able to move the cursor."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "?", str(text))


def say(*lines: object) -> None:
    for line in lines:
        print(printable(line), flush=True)


def _cell(value: Any) -> str:
    if pd.isna(value):
        return ""
    return f"{value:.5g}" if isinstance(value, float) else printable(value)


def show(frame: pd.DataFrame, title: str | None = None) -> None:
    table = Table(title=title, box=box.SIMPLE_HEAD, title_justify="left", pad_edge=False)
    for name in frame.columns:
        table.add_column(name.replace("_", " "), overflow="fold", max_width=56)
    for row in frame.itertuples(index=False):
        table.add_row(*(Text(text, _COLOURS.get(text, "")) for text in map(_cell, row)))
    Console(width=None if sys.stdout.isatty() else 180).print(table)


def show_csv(path: Path, title: str | None = None) -> None:
    show(pd.read_csv(path).drop(columns="timed", errors="ignore").round(3), title)
