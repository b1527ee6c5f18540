"""What a reader leaves behind for its writer."""

from collections.abc import Mapping
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import numpy as np
import pandas as pd

from ppdm.cells import Cells
from ppdm.errors import PpdmError
from ppdm.formats.grid import Grid
from ppdm.formats.options import Options
from ppdm.formats.sheet import Container, Rewrite
from ppdm.transactions import Transactions


class Layout:
    """One shape of file. `parse` gives its transactions, and `rewrite` puts a release there."""

    aliases: Mapping[str, str] = {}  # other names for items

    def __init__(self, grid: Grid, options: Options, container: Container, source: Path | None):
        self.grid, self.options, self.container, self.source = grid, options, container, source
        self.remarks: list[str] = []

    def parse(self) -> Transactions:
        raise NotImplementedError

    def rewrite(
        self, original: Transactions, released: Transactions, rng: np.random.Generator
    ) -> Rewrite:
        raise NotImplementedError

    def summary(self, data: Transactions) -> str:
        grid = self.grid
        remarks = [f"{len(data):,} rows", f"{len(data.labels):,} items", *self.remarks]
        if grid.header and self.options.format == "baskets":
            remarks.append("a header")
        if grid.n_titles:
            remarks.append(f"{grid.n_titles:,} lines above the data skipped")
        if grid.n_blank:
            remarks.append(f"{grid.n_blank:,} blank lines skipped")
        name = self.source and self.source.name
        lines = [f"Read {name} as {self.options.format}: {', '.join(remarks)}."]
        lines += [f"  {column}: {bins}" for column, bins in (self.options.bins or {}).items()]
        return "\n".join(lines)

    def _items(self, values: Cells) -> Transactions:
        """Rows of the sheet's values as transactions. Sets `item_of`, from value to item or -1."""
        texts = np.where(values.tally(len(self.grid.sheet.values)) > 0, self.grid.sheet.texts, "")
        labels = [self.aliases.get(text, text) for text in texts]
        if self.options.case == "fold":
            labels = [label.lower() for label in labels]
        data = Transactions.from_codes(labels, values)
        self.item_of = np.array([data.code_of.get(label, -1) for label in labels], np.int32)
        self.n_items = len(data.labels)
        return data

    @cached_property
    def _spellings(self) -> np.ndarray:
        """For each item, the value that the file most often has for it."""
        by_use = np.argsort(self.grid.sheet.cells.tally(len(self.item_of)), kind="stable")
        spelling = np.zeros(self.n_items + 1, np.int32)
        spelling[self.item_of[by_use]] = by_use
        return spelling[:-1]


def refuse_unknowns(released: Transactions) -> None:
    if released.unknown:
        raise PpdmError(
            "A list of items cannot hold an unknown cell without naming the item. "
            "Blocking needs a one-hot or categorical table; or choose an algorithm that removes."
        )


def refuse_appended(reason: str) -> PpdmError:
    return PpdmError(f"Appended rows would stand out by {reason}. Choose an algorithm that edits.")


def item_ranks(rows: Cells, n_items: int) -> np.ndarray | None:
    """An order of the items that every row follows, if there is one. An added item must too."""
    follows = np.ones(len(rows.codes) + 1, bool)
    follows[rows.starts] = False
    earlier, later = rows.codes[follows[1:]], rows.codes[follows[:-1]]
    if (earlier <= later).all():
        return np.arange(n_items)
    sorter = TopologicalSorter[int](dict.fromkeys(range(n_items), ()))
    for pair in np.sort(
        pd.unique((earlier * np.int64(n_items) + later)[earlier != later])
    ).tolist():
        sorter.add(pair % n_items, pair // n_items)
    try:
        return np.argsort(list(sorter.static_order()))
    except CycleError:
        return None
