"""A line for each item of each basket, with a key that says which basket."""

import numpy as np
import pandas as pd

from ppdm.cells import Cells
from ppdm.errors import PpdmError
from ppdm.formats.derived import Lines, derived_columns
from ppdm.formats.layout import Layout, item_ranks, refuse_appended, refuse_unknowns
from ppdm.formats.sheet import Rewrite
from ppdm.transactions import Transactions


class Long(Layout):
    def parse(self) -> Transactions:
        grid = self.grid
        self.keys = [grid.place(name) for name in self.options.id]
        self.item = grid.place(self.options.item)
        if self.item in self.keys:
            raise PpdmError("--id and --item name the same column.")
        grid.check_within_header()
        has_item = grid.sheet.is_filled[grid.matrix[:, self.item]]
        if not has_item.any():
            raise PpdmError(f"Column {grid.names[self.item]!r} is empty.")
        self.numbers, self.matrix = grid.body[has_item], grid.matrix[has_item]
        self.baskets = self._baskets()

        key = " + ".join(grid.names[place] for place in self.keys)
        self.remarks.append(f"{grid.names[self.item]} by {key}, from {len(self.numbers):,} lines")
        if not has_item.all():
            self.remarks.append(f"{np.count_nonzero(~has_item):,} lines with no item skipped")
        n_baskets = self.baskets.max() + 1
        return self._items(Cells.from_pairs(self.baskets, self.matrix[:, self.item], n_baskets))

    def _baskets(self) -> np.ndarray:
        """Each line's basket, numbered as they first appear."""
        sheet = self.grid.sheet
        same_text, baskets = pd.factorize(sheet.texts)[0], np.zeros(len(self.numbers), np.int64)
        for place in self.keys:
            if not (filled := sheet.is_filled[self.matrix[:, place]]).all():
                line = self.numbers[filled.argmin()] + 1
                raise PpdmError(f"Line {line} has an item, but no {self.grid.names[place]}.")
            baskets = pd.factorize(baskets * len(same_text) + same_text[self.matrix[:, place]])[0]
        return baskets

    def rewrite(
        self, original: Transactions, released: Transactions, rng: np.random.Generator
    ) -> Rewrite:
        refuse_unknowns(released)
        if len(released) > len(original):
            raise refuse_appended("their ids")
        old, rewrite = Lines(self.grid, self.matrix, self.baskets), Rewrite(self.grid.sheet)
        items = self.item_of[self.matrix[:, self.item]]
        kept, added = released.cells.has(self.baskets, items), released.cells.minus(original.cells)
        others = sorted(set(range(self.grid.width)) - {self.item, *self.keys})
        derived = list(derived_columns(old, others)) if len(added.codes) or not kept.all() else []

        matrix, places, baskets = self.matrix[kept], self.numbers[kept], self.baskets[kept]
        if len(added.codes):
            new = self._new_lines(old, added, items, {column.place for column in derived})
            new[:, self.item] = self._spellings[added.codes]
            places = np.r_[places, self._new_places(added, items, len(original.labels), rng)]
            order = np.argsort(places, kind="stable")
            matrix, baskets = np.r_[matrix, new][order], np.r_[baskets, added.rows][order]
            places = places[order]
        lines = Lines(self.grid, matrix, baskets)
        for column in derived:
            column.redo(lines, rewrite)
        rewrite.set_body(self.numbers, places, matrix)
        return rewrite

    def _new_lines(
        self, old: Lines, added: Cells, items: np.ndarray, derived: set[int]
    ) -> np.ndarray:
        """Each other cell is copied from the basket or from the item, whichever settles it."""
        lines = self.matrix[np.unique(self.baskets, return_index=True)[1][added.rows]]
        for place in set(range(self.grid.width)) - {self.item, *self.keys, *derived}:
            if old.is_of_basket(place):
                continue
            if (value_of := old.settles(items, place)) is None:
                raise PpdmError(
                    f"An added line would need a plausible {self.grid.names[place]!r}, which "
                    "follows from neither basket nor item. Choose an algorithm that only removes."
                )
            lines[:, place] = value_of[added.codes]
        return lines

    def _new_places(
        self, added: Cells, items: np.ndarray, n_items: int, rng: np.random.Generator
    ) -> np.ndarray:
        """Among the lines of their basket or else of their item, if those stand together."""
        jitter = rng.uniform(-0.4, 0.4, len(added.codes))
        for owners, wanted in ((self.baskets, added.rows), (items, added.codes)):
            if np.count_nonzero(np.diff(owners)) + 1 == len(pd.unique(owners)):
                runs = Cells.from_pairs(owners, np.arange(len(owners)), owners.max() + 1)
                n_before = rng.integers(runs.lengths[wanted] + 1)
                by_basket = Cells(runs.starts, items[runs.codes])
                if owners is self.baskets and (ranks := item_ranks(by_basket, n_items)) is not None:
                    own = by_basket.take(wanted)
                    n_before = own.sums(ranks[own.codes] < ranks[added.codes][own.rows])
                    jitter = 0.4 * ranks[added.codes] / n_items
                # Just after the line before it or, at the head of a run, just before the first.
                line = self.numbers[runs.codes[runs.starts[wanted]] + np.maximum(n_before - 1, 0)]
                return line + np.where(n_before > 0, 0.25, -0.25) + jitter / 2
        return rng.choice(self.numbers, len(added.codes)) + jitter
