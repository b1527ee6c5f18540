"""A line for each item of each basket, with a key that says which basket."""

import numpy as np
import pandas as pd

from ppdm.cells import Cells
from ppdm.errors import PpdmError
from ppdm.formats.derived import derived_columns
from ppdm.formats.layout import Layout, item_ranks, refuse_appended, refuse_unknowns
from ppdm.formats.lines import Lines
from ppdm.formats.sheet import Rewrite
from ppdm.transactions import Transactions


class Long(Layout):
    def parse(self) -> Transactions:
        grid = self.grid
        self.keys = [grid.place(name) for name in self.options.id]
        self.item = grid.place(self.options.item)
        if self.item in self.keys:
            raise PpdmError("--id and --item name the same column.")
        self.others = sorted(set(range(grid.width)) - {self.item, *self.keys})
        grid.check_within_header()
        self.has_item = grid.sheet.is_filled[grid.matrix[:, self.item]]
        if not (n_lines := np.count_nonzero(self.has_item)):
            raise PpdmError(f"Column {grid.names[self.item]!r} is empty.")
        self.baskets = self._baskets()

        key = " + ".join(grid.names[place] for place in self.keys)
        self.remarks.append(f"{grid.names[self.item]} by {key}, from {n_lines:,} lines")
        if n_lines < len(grid.body):
            self.remarks.append(f"{len(grid.body) - n_lines:,} lines with no item skipped")
        baskets, values = self.baskets[self.has_item], grid.matrix[self.has_item, self.item]
        return self._items(Cells.from_pairs(baskets, values, baskets.max() + 1))

    def _baskets(self) -> np.ndarray:
        """Each line's basket, numbered as they first appear; those without any item come last."""
        grid, order = self.grid, np.argsort(~self.has_item, kind="stable")
        same_text, baskets = pd.factorize(grid.sheet.texts)[0], np.zeros(len(order), np.int64)
        for place in self.keys:
            if (keyless := self.has_item & ~grid.sheet.is_filled[grid.matrix[:, place]]).any():
                line = grid.line(int(keyless.argmax()))
                raise PpdmError(f"Line {line} has an item, but no {grid.names[place]}.")
            keys = baskets * len(same_text) + same_text[grid.matrix[:, place]]
            baskets[order] = pd.factorize(keys[order])[0]
        return baskets

    def rewrite(
        self, original: Transactions, released: Transactions, rng: np.random.Generator
    ) -> Rewrite:
        refuse_unknowns(released)
        if len(released) > len(original):
            raise refuse_appended("their ids")
        grid, rewrite = self.grid, Rewrite(self.grid.sheet)
        old = Lines(grid, grid.matrix, self.baskets, self.baskets.max() + 1)
        items, kept = self.item_of[grid.matrix[:, self.item]], ~self.has_item
        kept[self.has_item] = released.cells.has(self.baskets[self.has_item], items[self.has_item])
        added = released.cells.minus(original.cells)
        if kept.all() and not len(added.codes):
            return rewrite
        derived = list(derived_columns(old, self.others, items + 1))

        matrix, places, baskets = grid.matrix[kept], grid.body[kept], self.baskets[kept]
        if len(added.codes):
            lines = self._new_lines(added, items[self.has_item], {each.place for each in derived})
            places = np.r_[places, self._new_places(added, items[self.has_item], rng)]
            order = np.argsort(places, kind="stable")
            matrix, baskets = np.r_[matrix, lines][order], np.r_[baskets, added.rows][order]
            places = places[order]
        new = Lines(grid, matrix, baskets, old.n_baskets)
        for column in derived if len(matrix) else ():
            column.redo(old, new, rewrite)
        rewrite.set_body(grid.body, places, matrix)
        return rewrite

    def _new_lines(self, added: Cells, items: np.ndarray, derived: set[int]) -> np.ndarray:
        """Each other cell is copied from the basket or from the item, whichever settles it."""
        matrix, baskets = self.grid.matrix[self.has_item], self.baskets[self.has_item]

        def lines_of(owners: np.ndarray) -> np.ndarray:
            line_of = np.zeros(owners.max() + 1, np.int64)
            line_of[owners] = np.arange(len(owners))
            return line_of

        of_basket, of_item = lines_of(baskets), lines_of(items)
        lines = matrix[of_basket[added.rows]]
        lines[:, self.item] = self._spellings[added.codes]
        for place in set(self.others) - derived:
            column = matrix[:, place]
            if (column != column[of_basket[baskets]]).any():
                if (column != column[of_item[items]]).any():
                    raise PpdmError(
                        f"An added line would need a plausible {self.grid.names[place]!r}, which "
                        "follows from neither basket nor item. Use an algorithm that only removes."
                    )
                lines[:, place] = column[of_item[added.codes]]
        return lines

    def _new_places(self, added: Cells, items: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Among the lines of their basket or else of their item, if those stand together."""
        numbers, baskets = self.grid.body[self.has_item], self.baskets[self.has_item]
        jitter = rng.uniform(-0.4, 0.4, len(added.codes))
        for owners, wanted in ((baskets, added.rows), (items, added.codes)):
            if np.count_nonzero(np.diff(owners)) + 1 == len(pd.unique(owners)):
                runs = Cells.from_pairs(owners, np.arange(len(owners)), owners.max() + 1)
                n_before = rng.integers(runs.lengths[wanted] + 1)
                by_basket = Cells(runs.starts, items[runs.codes])
                if owners is baskets and (ranks := item_ranks(by_basket, self.n_items)) is not None:
                    own = by_basket.take(wanted)
                    n_before = own.sums(ranks[own.codes] < ranks[added.codes][own.rows])
                    jitter = 0.4 * ranks[added.codes] / self.n_items
                # Just after the line before it or, at the head of a run, just before the first.
                line = numbers[runs.codes[runs.starts[wanted] + np.maximum(n_before - 1, 0)]]
                return line + np.where(n_before > 0, 0.25, -0.25) + jitter / 2
        return rng.choice(numbers, len(added.codes)) + jitter
