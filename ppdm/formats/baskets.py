"""A basket a line: FIMI and SPMF text, and ragged or padded CSV."""

from functools import cached_property

import numpy as np

from ppdm.cells import Cells, places_within
from ppdm.errors import PpdmError
from ppdm.formats.grid import is_id_name
from ppdm.formats.layout import Layout, item_ranks, refuse_appended, refuse_unknowns
from ppdm.formats.sheet import BLANK, ROWS_A_BATCH, Rewrite
from ppdm.transactions import Transactions


class Baskets(Layout):
    def parse(self) -> Transactions:
        grid = self.grid
        self.ids = sorted(set(map(grid.place, self.options.id)))
        self.tally: int | None = None
        if self.options.format == "fimi":
            self._read_item_names()
        else:
            self._find_columns()
        self.fixed = self.ids if self.tally is None else [*self.ids, self.tally]
        self.remarks += [f"ids in column {grid.names[place]}" for place in self.ids]
        if self.tally is not None:
            self.remarks.append(f"item counts in column {grid.names[self.tally]}")
        return self._items(self._unfixed(self._body))

    @property
    def _body(self) -> Cells:
        cells = self.grid.sheet.cells
        return cells if len(self.grid.body) == cells.n_rows else cells.take(self.grid.body)

    def _unfixed(self, rows: Cells) -> Cells:
        return rows.where(~np.isin(places_within(rows.lengths), self.fixed)) if self.fixed else rows

    def _read_item_names(self) -> None:
        sheet = self.grid.sheet
        if {"-1", "-2"} <= set(sheet.texts):
            raise PpdmError("-1 and -2 mark an SPMF sequence database, which is no set of baskets.")
        lines = (" ".join(sheet.row(row)).strip() for row in range(self.grid.n_titles))
        named = (line.split("=", 2) for line in lines if line.upper().startswith("@ITEM="))
        self.aliases = {parts[1]: parts[2].strip() for parts in named if len(parts) == 3}

    def _find_columns(self) -> None:
        grid, filled = self.grid, self.grid.sample != ""
        used = grid.used
        outer = list(dict.fromkeys(used[:3] + used[-1:]))
        if len(used) > 1 and not self.options.id:
            self.ids = [place for place in outer if self._is_id(place, is_first=place == used[0])]
        counts = filled.sum(axis=1) - len(self.ids) - 1
        if grid.header or len(set(counts)) > 2:
            for place in outer:
                if place not in self.ids and list(grid.sample[:, place]) == list(map(str, counts)):
                    self.tally = place

    def _is_id(self, place: int, *, is_first: bool) -> bool:
        grid, sample, column = self.grid, self.grid.sample, self.grid.sample[:, place]
        if (column == "").any():
            return False
        if grid.header is not None and is_id_name(grid.heading(place)):
            return True
        apart = set(column).isdisjoint(np.delete(sample, place, axis=1).ravel())
        items_recur = len(set(sample.ravel())) < int(np.count_nonzero(sample != ""))
        numbered = len(sample) >= 20 or all(any(map(str.isdigit, text)) for text in column)
        return is_first and grid.is_unique(place) and apart and items_recur and numbered

    def rewrite(
        self, original: Transactions, released: Transactions, rng: np.random.Generator
    ) -> Rewrite:
        refuse_unknowns(released)
        if len(released) > len(original) and self.ids:
            raise refuse_appended("their ids")
        grid, rewrite, padded = self.grid, Rewrite(self.grid.sheet), self._is_padded(original)
        edited = np.flatnonzero(original.cells.differences(released.cells) + padded)
        parts = []
        for rows in np.array_split(edited, 1 if padded else len(edited) // ROWS_A_BATCH + 1):
            old = grid.sheet.cells.take(grid.body[np.minimum(rows, len(original) - 1)])
            items = self._new_items(old, rows, original, released, rng)
            parts.append(self._laid_out(old, items, padded, rewrite))
        rewrite.put(grid.body, edited, Cells.stacked(*parts), rng)
        return rewrite

    def _is_padded(self, original: Transactions) -> bool:
        baskets_differ = len(set(original.cells.lengths[:1000])) > 1
        lines_differ = np.ptp(self.grid.sheet.cells.lengths[self.grid.body]) > 0
        return (baskets_differ and not lines_differ) or self.container.suffix == ".parquet"

    def _laid_out(self, old: Cells, items: Cells, padded: bool, rewrite: Rewrite) -> Cells:
        """Every row ends in the same number of empty cells as it did, or else at the same width."""
        grid, last = self.grid, np.zeros(old.n_rows, int)
        ends = (places_within(old.lengths) + 1) * grid.sheet.is_filled[old.codes]
        np.maximum.at(last, old.rows, ends)
        margin = min(grid.used, default=0)
        needed = items.lengths + len(self.fixed) + margin
        widths = needed + (old.lengths - last) * (items.lengths > 0)
        if padded:
            tight = not grid.header and (last == old.lengths).any()
            widths[:] = needed.max() if tight else grid.width
            if needed.max() > widths[0]:
                raise PpdmError("An added item would need a column that the file does not have.")

        new = Cells.from_lengths(widths, np.full(widths.sum(), BLANK, np.int32))
        slots = np.setdiff1d(np.arange(margin, needed.max(initial=0) + grid.width), self.fixed)
        new.codes[new.starts[items.rows] + slots[places_within(items.lengths)]] = items.codes
        for place in self.ids:
            new.codes[new.starts[:-1] + place] = old.codes[old.starts[:-1] + place]
        if self.tally is not None:
            new.codes[new.starts[:-1] + self.tally] = rewrite.coded(items.lengths)
        return new

    def _new_items(
        self,
        old: Cells,
        rows: np.ndarray,
        original: Transactions,
        released: Transactions,
        rng: np.random.Generator,
    ) -> Cells:
        """The values of each edited row: those that stay, with added ones where they belong."""
        now, old = released.cells.take(rows), self._item_cells(old)
        was_there = rows[old.rows] < len(original)
        kept = old.where(now.has(old.rows, self.item_of[old.codes]) & was_there)
        added = now.minus(original.cells.take(rows[rows < len(original)]))
        if not len(added.codes):
            return kept
        owners = np.r_[kept.rows, added.rows]
        values = np.r_[kept.codes, self._spellings[added.codes]]
        if self._ranks is None:
            places = np.r_[places_within(kept.lengths), rng.uniform(-1, kept.lengths[added.rows])]
        else:
            places = self._ranks[self.item_of[values]]
        order = np.argsort(places, kind="stable")
        return Cells.from_pairs(owners[order], values[order], len(rows))

    @cached_property
    def _ranks(self) -> np.ndarray | None:
        every = self._item_cells(self._body)
        return item_ranks(Cells(every.starts, self.item_of[every.codes]), self.n_items)

    def _item_cells(self, rows: Cells) -> Cells:
        rows = self._unfixed(rows)
        return rows.where((self.item_of >= 0)[rows.codes])
