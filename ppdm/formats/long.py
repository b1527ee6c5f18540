"""A line for each item of each basket, with a key that says which basket."""

import numpy as np
import pandas as pd

from ppdm.cells import Cells
from ppdm.errors import PpdmError
from ppdm.formats.layout import Layout, item_ranks, refuse_appended, refuse_unknowns
from ppdm.formats.sheet import Rewrite
from ppdm.transactions import Transactions


class Long(Layout):
    def parse(self) -> Transactions:
        grid, sheet = self.grid, self.grid.sheet
        self.keys, self.item = (
            [grid.place(name) for name in self.options.id],
            grid.place(self.options.item),
        )
        if self.item in self.keys:
            raise PpdmError("--id and --item name the same column.")
        grid.check_within_header()
        has_item = sheet.is_filled[grid.matrix[:, self.item]]
        self.lines, self.matrix = grid.body[has_item], grid.matrix[has_item]
        if not has_item.any():
            raise PpdmError(f"Column {grid.names[self.item]!r} is empty.")
        same_text, self.basket = pd.factorize(sheet.texts)[0], np.zeros(len(self.lines), np.int64)
        for place in self.keys:
            if not (filled := sheet.is_filled[self.matrix[:, place]]).all():
                raise PpdmError(
                    f"Line {self.lines[filled.argmin()] + 1} has an item, "
                    f"but no {grid.names[place]}."
                )
            self.basket = pd.factorize(
                self.basket * len(same_text) + same_text[self.matrix[:, place]]
            )[0]
        key = " + ".join(grid.names[place] for place in self.keys)
        self.remarks.append(f"{grid.names[self.item]} by {key}, from {len(self.lines):,} lines")
        self.remarks += [f"{np.count_nonzero(~has_item):,} lines with no item skipped"] * (
            not has_item.all()
        )
        return self._items(
            Cells.from_pairs(self.basket, self.matrix[:, self.item], self.basket.max() + 1)
        )

    def rewrite(
        self, original: Transactions, released: Transactions, rng: np.random.Generator
    ) -> Rewrite:
        refuse_unknowns(released)
        if len(released) > len(original):
            raise refuse_appended("their ids")
        rewrite, items = Rewrite(self.grid.sheet), self.item_of[self.matrix[:, self.item]]
        kept, edited = (
            np.ones(len(items), bool),
            (original.cells.differences(released.cells) > 0)[self.basket],
        )
        kept[edited] = released.cells.has(self.basket[edited], items[edited])
        counters = self._counters()
        matrix, places, baskets = (
            self.matrix[kept],
            self.lines[kept].astype(float),
            self.basket[kept],
        )
        if len((added := released.cells.minus(original.cells)).codes):
            matrix = np.r_[matrix, self._new_lines(added, items, counters, original)]
            places, baskets = (
                np.r_[places, self._new_places(added, items, len(original.labels), rng)],
                np.r_[baskets, added.rows],
            )
        order = np.argsort(places, kind="stable")
        matrix, counts = matrix[order], _line_counts(baskets[order])
        for place, (kind, start) in counters.items():
            matrix[:, place] = rewrite.coded(counts[kind] + start)
        rewrite.set_body(self.lines, places[order], matrix)
        return rewrite

    def _counters(self) -> dict[int, tuple[str, int]]:
        """The columns that number or count lines. Left alone, they would show each gap."""
        others = set(range(self.grid.width)) - {self.item, *self.keys}
        numbers = {place: self.grid.numbers(self.matrix[:, place]) for place in others}
        return {
            place: (kind, int(column[0] - counts[0]))
            for kind, counts in (_line_counts(self.basket) if numbers else {}).items()
            for place, column in numbers.items()
            if np.ptp(counts)
            and np.ptp(column - counts) == 0
            and (kind != "size" or column[0] == counts[0])
        }

    def _new_lines(
        self,
        added: Cells,
        items: np.ndarray,
        counters: dict[int, tuple[str, int]],
        original: Transactions,
    ) -> np.ndarray:
        """Each other cell is copied from the basket or from the item, whichever settles it."""
        lines = np.zeros((len(added.codes), self.grid.width), np.int32)
        for place in set(range(self.grid.width)) - {self.item, *counters}:
            column = self.matrix[:, place]
            for owners, wanted in ((self.basket, added.rows), (items, added.codes)):
                value_of = np.zeros(owners.max() + 1, np.int32)
                value_of[owners] = column
                if place in self.keys or (value_of[owners] == column).all():
                    lines[:, place] = value_of[wanted]
                    break
            else:
                raise PpdmError(
                    f"An added line would need a plausible {self.grid.names[place]!r}, "
                    "which follows "
                    "from neither basket nor item. Choose an algorithm that only removes."
                )
        lines[:, self.item] = self._spellings(original)[added.codes]
        return lines

    def _new_places(
        self, added: Cells, items: np.ndarray, n_items: int, rng: np.random.Generator
    ) -> np.ndarray:
        """Among the lines of their basket or else of their item, if those stand together."""
        jitter = rng.uniform(-0.4, 0.4, len(added.codes))
        for owners, wanted in ((self.basket, added.rows), (items, added.codes)):
            if np.count_nonzero(np.diff(owners)) + 1 == len(pd.unique(owners)):
                runs = Cells.from_pairs(owners, np.arange(len(owners)), owners.max() + 1)
                first, n_before = (
                    runs.codes[runs.starts[wanted]],
                    rng.integers(runs.lengths[wanted] + 1),
                )
                by_basket = Cells(runs.starts, items[runs.codes])
                if owners is self.basket and (ranks := item_ranks(by_basket, n_items)) is not None:
                    own = by_basket.take(wanted)
                    n_before = own.sums(ranks[own.codes] < ranks[added.codes][own.rows])
                    jitter = 0.4 * ranks[added.codes] / n_items
                # Just after the line before it or, at the head of a run, just before the first.
                line = self.lines[first + np.maximum(n_before - 1, 0)]
                return line + np.where(n_before > 0, 0.25, -0.25) + jitter / 2
        return rng.choice(self.lines, len(added.codes)) + jitter


def _line_counts(baskets: np.ndarray) -> dict[str, np.ndarray]:
    return {
        "in file": np.arange(len(baskets)),
        "in basket": pd.Series(baskets).groupby(baskets).cumcount().to_numpy(),
        "size": np.bincount(baskets)[baskets],
    }
