"""The shape of a file, when it is plain; otherwise a message that says what was seen."""

import re
from dataclasses import replace
from itertools import groupby

import numpy as np

from ppdm.errors import PpdmError, some_of
from ppdm.formats.grid import BASKET_NAME, ITEM_NAME, SLOT_NAME, YES, Grid, is_id_name, plain
from ppdm.formats.options import Options

_AS_LONG = (
    "--id COLUMN --item COLUMN if each line is one item of a basket "
    "(repeat --id for a key of several columns)"
)


def with_shape(grid: Grid, options: Options, *, spaced: bool) -> Options:
    """The options with `format` set and, for a long table, `id` and `item`."""
    if options.format == "long" or (options.item is not None and not options.format):
        return _long(grid, options)
    if options.format:
        return options
    if options.bins:
        return replace(options, format="table")
    if grid.header is None:
        _check_headerless(grid, spaced)
        return replace(options, format="fimi" if spaced else "baskets")
    return _by_header(grid, options)


def _by_header(grid: Grid, options: Options) -> Options:
    names, used, given = grid.names, grid.used, set(map(grid.place, options.id))
    items = [p for p in used if ITEM_NAME.fullmatch(plain(names[p])) and not grid.is_flag(p)]
    flags = [p for p in used if grid.is_flag(p) and p not in given and not items]
    others = [p for p in used if p not in flags and p not in given and not grid.is_unique(p)]
    if flags and (not others or (len(others) == 1 and _is_tally(grid, others[0], flags))):
        return replace(options, format="onehot")
    n_slots = sum(bool(SLOT_NAME.fullmatch(plain(name))) or name.isdecimal() for name in names)
    if grid.looks_like_baskets and (n_slots >= 2 or np.ptp(grid.sheet.cells.lengths[grid.body])):
        return replace(options, format="baskets")
    if len(flags) >= 3 * len(others) > 0:
        raise PpdmError(
            f"Most columns hold yes or no, but {names[others[0]]!r} does not. Give --format table, "
            "or --format onehot with --id for each column that is no item."
        )

    keys = [p for p in used if p not in items and (p in given or is_id_name(names[p]))]
    repeating = [p for p in keys if not grid.is_unique(p)]
    if len(items) == 1:
        _check_one_item_a_cell(grid, items[0])
        baskets = [p for p in repeating if BASKET_NAME.fullmatch(plain(names[p]))]
        if given or len(baskets) == 1 or (len(used) == 2 and keys):
            key = options.id or [names[(baskets or keys)[0]]]
            return _long(grid, replace(options, id=key, item=names[items[0]]))
    if len(used) == 1:
        return replace(options, format="baskets")
    is_narrow = len(used) <= 3 and not keys
    may_be_long = items or repeating or is_narrow or _comes_in_runs(grid, used[0])
    may_be_baskets = n_slots >= len(names) / 2 or (grid.looks_like_baskets and n_slots)
    if may_be_long or may_be_baskets:
        raise PpdmError(
            f"The columns are {some_of(names)}. Give {_AS_LONG}, "
            "--format table if each cell is a value of its column, or --format baskets."
        )
    return replace(options, format="table")


def _check_one_item_a_cell(grid: Grid, place: int) -> None:
    cells = set(grid.sample[:, place])
    parts = [part.strip() for cell in cells for part in re.split("[,;|]", cell)]
    if len(parts) > 1.5 * len(cells) and len(set(parts)) < 0.8 * len(parts):
        raise PpdmError(
            f"Column {grid.names[place]!r} seems to list several items in a cell, as in "
            f"{max(sorted(cells), key=len)[:60]!r}. Give each item a cell or a line of its own."
        )


def _long(grid: Grid, options: Options) -> Options:
    used = [grid.names[place] for place in grid.used]
    if len(used) == 2 and options.item is None and not options.id:
        key, item = used[::-1] if ITEM_NAME.fullmatch(plain(used[0])) else used
        return replace(options, format="long", id=[key], item=item)
    if options.item is None or not options.id:
        raise PpdmError(f"A long table needs --id and --item, from {some_of(grid.names, 50)}.")
    return replace(options, format="long")


def _is_tally(grid: Grid, place: int, flags: list[int]) -> bool:
    ones = np.isin(np.char.lower(grid.sample[:, flags].astype(str)), list(YES)).sum(axis=1)
    return list(map(str, ones)) == list(grid.sample[:, place])


def _comes_in_runs(grid: Grid, place: int) -> bool:
    """Whether a column has the many short runs of a long table's basket key."""
    runs = [value for value, _ in groupby(grid.sample[:, place])]
    return len(set(runs)) == len(runs) >= 2 and 1.2 <= len(grid.sample) / len(runs) <= 60


def _check_headerless(grid: Grid, spaced: bool) -> None:
    filled, columns, values = grid.sample != "", grid.used, set(grid.sample.ravel())
    if values <= {"0", "1", ""} and filled.sum(axis=1).max() > 2:
        raise PpdmError("It holds only 0 and 1, with no header. Give --format onehot.")
    if len(columns) < 2 or len(filled) < 3 or not filled[:, columns[-1]].all():
        return
    keyed = len(columns) <= 4 and any(_comes_in_runs(grid, place) for place in columns[:2])
    tabular = not grid.looks_like_baskets and len(values) < filled.sum()
    if spaced and len(columns) > 3:  # tables that were made into FIMI text, such as chess
        tabular &= any(len(set(row)) < len(row) for row in grid.sample[:, columns].tolist())
    words = [p for p in columns[1:] if not any(text[:1].isdigit() for text in grid.sample[:, p])]
    if keyed or tabular or (words and set(grid.numeric) - {columns[0]} and len(filled) >= 10):
        raise PpdmError(
            f"Every line has {len(columns)} values, and there is no header. Give --format baskets "
            "(or fimi) if each line is a basket, --format table if each cell is a value of its "
            f"column, or {_AS_LONG}; columns are numbered from 1."
        )
