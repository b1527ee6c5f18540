"""A row a line and a column an attribute: one-hot tables, categorical tables, and ARFF's mix."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ppdm.cells import Cells
from ppdm.errors import PpdmError
from ppdm.formats.grid import NO, YES, is_id_name
from ppdm.formats.layout import Layout, refuse_appended
from ppdm.formats.numerals import Numerals
from ppdm.formats.sheet import BLANK, Rewrite
from ppdm.tables import from_table
from ppdm.transactions import Transactions


class Columns(Layout):
    """A *flag* column is one item, there or not. Any other gives items `column=value`."""

    def parse(self) -> Transactions:
        grid, options = self.grid, self.options
        grid.check_within_header()
        folded = pd.Series(grid.sheet.texts).str.casefold()
        self.is_yes, self.is_no = folded.isin(YES).to_numpy(), folded.isin(NO).to_numpy()
        is_flag = (self.is_yes | self.is_no)[grid.matrix].all(axis=0)
        self.ids = list(map(grid.place, options.id))
        self.ids = self.ids or [p for p in range(grid.width) if self._is_id(p, is_flag[p])]
        self.remarks += [f"ids in column {grid.names[place]}" for place in self.ids]
        unused = ~grid.sheet.is_filled[grid.matrix].any(axis=0)
        self.ids += [p for p in np.flatnonzero(unused).tolist() if not grid.heading(p)]
        mined = [place for place in range(grid.width) if place not in self.ids]
        mixed = self.container.suffix == ".arff" and options.format == "onehot"
        self.flags = [place for place in mined if is_flag[place] and options.format == "onehot"]
        ones = self.is_yes[grid.matrix[:, self.flags]]
        rest = [place for place in mined if place not in self.flags]
        self.tallies = [place for place in rest if self.flags and self._is_tally(place, ones)]
        rest = [place for place in rest if place not in self.tallies]
        if len(set(names := [grid.names[place] for place in self.flags])) < len(names):
            raise PpdmError(f"Two columns are named {max(names, key=names.count)!r}.")

        unknown = None
        if options.unknowns:
            unknown = Cells.from_marks(~grid.sheet.is_filled[grid.matrix[:, self.flags]])
        flags = Transactions.from_codes(names, Cells.from_marks(ones), unknown)
        if options.format == "onehot" and not (rest and mixed):
            for place in rest:
                row = (self.is_yes | self.is_no)[grid.matrix[:, place]].argmin()
                raise PpdmError(
                    f"Line {grid.line(row)} has {grid.sheet.texts[grid.matrix[row, place]]!r} "
                    f"in column {grid.names[place]!r}, not 0 or 1. "
                    "If that column is no item, name it with --id."
                )
            return flags
        return self._table(sorted(rest + self.ids), flags if self.flags else None)

    def _is_id(self, place: int, is_flag: bool) -> bool:
        grid = self.grid
        if len(grid.body) < 2 or not grid.is_unique(place):
            return False
        if grid.header and is_id_name(grid.heading(place)):
            return True
        among_flags = self.options.format == "onehot" and self.container.suffix != ".arff"
        return among_flags and not is_flag and (place == 0 or not grid.sample[0, place].isdecimal())

    def _is_tally(self, place: int, ones: np.ndarray) -> bool:
        numbers = Numerals(self.grid.sheet, self.grid.matrix[:, place]).numbers
        return bool((numbers == ones.sum(axis=1)).all())

    def _table(self, places: list[int], flags: Transactions | None) -> Transactions:
        grid, options = self.grid, self.options
        texts, names = grid.sheet.texts[grid.matrix[:, places]], [grid.names[p] for p in places]
        bins = options.bins or {}
        data = from_table(
            pd.DataFrame(texts, columns=names, dtype=object),
            bins={grid.names[grid.place(name)]: bins[name] for name in bins},
            ignore=[grid.names[place] for place in self.ids],
            flags=flags,
            unknowns=options.unknowns,
            fold_case=options.case == "fold",
        )
        self.options = replace(options, bins=data.table.bins)  # a release is binned by these edges
        return data

    def rewrite(
        self, original: Transactions, released: Transactions, rng: np.random.Generator
    ) -> Rewrite:
        grid, rewrite = self.grid, Rewrite(self.grid.sheet)
        if len(released) > len(original) and set(self.ids) & set(grid.used):
            raise refuse_appended("their ids")
        matrix = np.pad(grid.matrix, ((0, len(released) - len(original)), (0, 0)))
        for name, rows, donors in original.table.changes(released) if original.table else ():
            place = grid.names.index(name)
            blank = self._usual(~grid.sheet.is_filled, place)
            matrix[rows, place] = np.where(donors < 0, blank, grid.matrix[donors, place])
        if self.flags:
            self._set_flags(matrix, original, released)
        for place in self.tallies:
            matrix[:, place] = rewrite.coded(self.is_yes[matrix[:, self.flags]].sum(axis=1))
        # Every row is written anew, so that none stands out by its length.
        rewrite.put(grid.body, np.arange(len(matrix)), matrix, rng)
        return rewrite

    def _set_flags(
        self, matrix: np.ndarray, original: Transactions, released: Transactions
    ) -> None:
        grid, filled = self.grid, self.grid.sheet.is_filled
        n_items = len(original.labels)
        gone = original.cells.minus(released.cells).transposed(n_items)
        come = released.cells.minus(original.cells).transposed(n_items)
        blocked = released.unknown and released.unknown.transposed(n_items)
        for place in self.flags:
            item = original.code_of[grid.names[place]]
            if len(rows := np.r_[gone.row(item), len(original) : len(released)]):
                matrix[rows, place] = self._usual(self.is_no, place)
            if len(rows := come.row(item)):
                matrix[rows, place] = self._usual(self.is_yes, place)
            if blocked and len(rows := blocked.row(item)):
                if not filled[self._usual(self.is_no, place)]:
                    raise PpdmError("In this file a blank means absent, so it cannot mean unknown.")
                matrix[rows, place] = self._usual(~filled, place)

    def _usual(self, kind: np.ndarray, place: int) -> int:
        """The commonest value of a kind in a column or, if it has none, in any flag column."""
        for codes in (self.grid.matrix[:, place], self.grid.matrix[:, self.flags].ravel()):
            if len(fitting := codes[kind[codes]]):
                return int(np.bincount(fitting).argmax())
        return BLANK
