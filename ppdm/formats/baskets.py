"""A basket a line: FIMI and SPMF text, and ragged or padded CSV."""

import numpy as np

from ppdm.cells import Cells, places_within
from ppdm.errors import PpdmError
from ppdm.formats.grid import is_id_name
from ppdm.formats.layout import Layout, item_ranks, refuse_appended, refuse_unknowns
from ppdm.formats.sheet import BLANK, Rewrite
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
        self.remarks += [
            f"item counts in column {grid.names[place]}" for place in self.fixed[len(self.ids) :]
        ]
        cells = grid.sheet.cells
        if len(grid.body) < cells.n_rows:
            cells = cells.take(grid.body)
        return self._items(
            cells.where(~np.isin(places_within(cells.lengths), self.fixed)) if self.fixed else cells
        )

    def _read_item_names(self) -> None:
        sheet = self.grid.sheet
        if {"-1", "-2"} <= set(sheet.texts):
            raise PpdmError("-1 and -2 mark an SPMF sequence database, which is no set of baskets.")
        lines = (" ".join(sheet.row(row)).strip() for row in range(self.grid.n_titles))
        named = (line.split("=", 2) for line in lines if line.upper().startswith("@ITEM="))
        self.aliases = {parts[1]: parts[2].strip() for parts in named if len(parts) == 3}

    def _find_columns(self) -> None:
        grid, sample = self.grid, self.grid.sample
        filled = sample != ""
        used = np.flatnonzero(filled.any(axis=0))
        for place in dict.fromkeys([*used[:3], *used[-1:]] if len(used) > 1 else ()):
            apart = set(sample[:, place]).isdisjoint(np.delete(sample, place, axis=1).ravel())
            unique = apart and grid.is_unique(place) and len(set(sample.ravel())) < filled.sum()
            named = grid.header is not None and is_id_name(grid.heading(place))
            numbered = len(sample) >= 20 or all(
                any(map(str.isdigit, text)) for text in sample[:, place]
            )
            if (
                not self.options.id
                and filled[:, place].all()
                and (named or (unique and numbered and place == used[0]))
            ):
                self.ids.append(int(place))
        counts = filled.sum(axis=1) - len(self.ids) - 1
        for place in (*used[:3], *used[-1:]):
            if (
                place not in self.ids
                and list(sample[:, place]) == list(map(str, counts))
                and (grid.header or len(set(counts)) > 2)
            ):
                self.tally = int(place)

    def rewrite(
        self, original: Transactions, released: Transactions, rng: np.random.Generator
    ) -> Rewrite:
        refuse_unknowns(released)
        if len(released) > len(original) and self.ids:
            raise refuse_appended("their ids")
        grid, rewrite = self.grid, Rewrite(self.grid.sheet)
        lengths = grid.sheet.cells.lengths[grid.body]
        padded = (
            len(set(original.cells.lengths[:1000])) > 1 and (lengths == lengths[0]).all()
        ) or self.container.suffix == ".parquet"
        edited = np.flatnonzero(original.cells.differences(released.cells) + padded)
        old = grid.sheet.cells.take(grid.body[np.minimum(edited, len(original) - 1)])
        items = self._new_items(old, edited, original, released, rng)

        # Every row ends in the same number of empty cells as it did, or else at the same width.
        last = np.zeros(old.n_rows, int)
        np.maximum.at(
            last, old.rows, (places_within(old.lengths) + 1) * grid.sheet.is_filled[old.codes]
        )
        margin = int((grid.sample != "").any(axis=0).argmax())
        needed = items.lengths + len(self.fixed) + margin
        widths = needed + (old.lengths - last) * (items.lengths > 0)
        if padded:
            tight = not grid.header and (last == old.lengths).any()
            widths[:] = needed.max() if tight else grid.width
            if needed.max() > widths[0]:
                raise PpdmError("An added item would need a column that the file does not have.")

        new = Cells.from_lengths(widths, np.full(widths.sum(), BLANK))
        slots = np.setdiff1d(np.arange(margin, needed.max(initial=0) + grid.width), self.fixed)
        new.codes[new.starts[items.rows] + slots[places_within(items.lengths)]] = items.codes
        for place in self.ids:
            new.codes[new.starts[:-1] + place] = old.codes[old.starts[:-1] + place]
        if self.tally is not None:
            new.codes[new.starts[:-1] + self.tally] = rewrite.coded(items.lengths)
        rewrite.put(grid.body, edited, new, rng)
        return rewrite

    def _new_items(
        self,
        old: Cells,
        edited: np.ndarray,
        original: Transactions,
        released: Transactions,
        rng: np.random.Generator,
    ) -> Cells:
        """The values of each edited row: those that stay, with added ones where they belong."""
        old = self._item_cells(old)
        rows = edited[old.rows]
        kept = old.where(released.cells.has(rows, self.item_of[old.codes]) & (rows < len(original)))
        added = released.cells.minus(original.cells).take(edited)
        if not len(added.codes):
            return kept
        every = self._item_cells(self.grid.sheet.cells.take(self.grid.body))
        ranks = item_ranks(Cells(every.starts, self.item_of[every.codes]), len(original.labels))
        rows, values = (
            np.r_[kept.rows, added.rows],
            np.r_[kept.codes, self._spellings(original)[added.codes]],
        )
        if ranks is None:
            places = np.r_[places_within(kept.lengths), rng.uniform(-1, kept.lengths[added.rows])]
        else:
            places = ranks[self.item_of[values]]
        order = np.argsort(places, kind="stable")
        return Cells.from_pairs(rows[order], values[order], len(edited))

    def _item_cells(self, rows: Cells) -> Cells:
        return rows.where(
            (self.item_of[rows.codes] >= 0) & ~np.isin(places_within(rows.lengths), self.fixed)
        )
