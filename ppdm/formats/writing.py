"""From a release to a file in the shape of its original."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from ppdm.cells import Cells
from ppdm.errors import PpdmError, StillExposed
from ppdm.formats.excel import Excel
from ppdm.formats.layout import Layout, refuse_unknowns
from ppdm.formats.options import Options
from ppdm.formats.parquet import sheet_of
from ppdm.formats.reading import read, suffix_of
from ppdm.formats.sheet import Container, Rewrite, Sheet
from ppdm.formats.text import COMMENT_MARKS, Text
from ppdm.paths import atomic, check_writable, is_same_file
from ppdm.tables import BLANKS
from ppdm.transactions import Transactions, as_label

_BINARY = (".xlsx", ".parquet", ".arff")
_SPACED = (".dat", ".txt", ".fimi", ".spmf")


def check_target(original: Transactions, path: Path, *, force: bool) -> None:
    source = original.layout and original.layout.source
    if source and source.exists() and is_same_file(path, source):
        raise PpdmError(f"{path} is the input, which is never overwritten.")
    check_writable(path, force=force)
    kind = suffix_of(path) if suffix_of(path) in _BINARY else ""
    if original.layout and kind != original.layout.container.suffix:
        raise PpdmError(f"A release has its input's shape, so end its name in {suffix_of(source)}.")
    if kind in (".xlsx", ".parquet") and path.suffix.lower() == ".gz":
        raise PpdmError(f"{kind} is compressed already; leave .gz off.")


def write(
    original: Transactions,
    released: Transactions,
    path: Path,
    check: Callable[[Transactions], None],
    *,
    force: bool = False,
    allow_exposed: bool = False,
) -> None:
    """The file appears only if `check` accepts what is read back from it."""
    check_target(original, path, force=force)
    layout: Layout | None = original.layout
    if layout and not _changes_dialect(layout, path):
        # Seeded by the original, so that a recipient cannot work out where added rows went.
        rng = np.random.default_rng(int(original.fingerprint, 16))
        rewrite = layout.rewrite(original, released, rng)
        container, grid = layout.container, layout.grid
        options = replace(
            layout.options,
            sep=getattr(container, "sep", None),
            header=grid.header is not None,
            skip=grid.n_titles,
            sheet=None,
            unknowns=False,
            keep_empty=False,
        )
    else:
        rewrite, container, options = _plainly(released, path)
    if rewrite.leaks and not allow_exposed:
        raise StillExposed(f"Nothing was written: {rewrite.leaks[0]}, or give --allow-exposed.")
    with atomic(path) as scratch:
        container.write(rewrite, scratch)
        del rewrite
        if len(released.cells.codes):
            check(read(scratch, **vars(options)).replace(layout=None))


def _changes_dialect(layout: Layout, path: Path) -> bool:
    """Whether plain baskets go from FIMI text to CSV, or back."""
    if layout.source and suffix_of(layout.source) == suffix_of(path):
        return False
    if layout.options.format == "fimi":
        return suffix_of(path) == ".csv"
    return layout.options.format == "baskets" and suffix_of(path) == ".dat"


def _plainly(released: Transactions, path: Path) -> tuple[Rewrite, Container, Options]:
    """For data that came from no file, the name of the output decides."""
    suffix, table = suffix_of(path), released.table
    if suffix == ".arff" or (suffix == ".parquet" and not table) or (suffix in _SPACED and table):
        raise PpdmError(f"This data cannot be written as {suffix}; use .csv or .xlsx.")
    sep = " " if suffix in _SPACED else "\t" if suffix == ".tsv" else ","
    container: Container = Excel() if suffix == ".xlsx" else Text(sep)
    if table:
        sheet, parquet = sheet_of(pa.Table.from_pandas(released.to_table(), preserve_index=False))
        ids = [name for name in table.frame if name not in table.columns]
        options = Options("table", ids, header=True, bins=table.bins)
        container = parquet if suffix == ".parquet" else container
    else:
        refuse_unknowns(released)
        for label in released.labels:
            unspaced = len(label.split()) == 1 and not label.startswith(COMMENT_MARKS)
            if label != as_label(label) or label in BLANKS or (sep == " " and not unspaced):
                raise PpdmError(f"The item {label!r} would not read back from a {suffix} file.")
        cells = Cells(released.cells.starts, released.cells.codes + 1)
        sheet = Sheet([None, *released.labels], cells)
        options = Options("fimi" if sep == " " else "baskets", header=False)
    return Rewrite(sheet), container, replace(options, sep=sep, skip=0, case="keep")
