"""Generators, readers and writers."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import ppdm
from benchmarks.inputs import Scope, quest, write
from benchmarks.timing import Figures, measured

# Tables of more rows are beyond the memory of a small machine, and workbooks beyond patience.
_MOST_TABLE_ROWS, _MOST_SLOW_ROWS = 1_000_000, 100_000


def generators(scope: Scope) -> Iterator[Figures]:
    for rows, name in product(scope.sizes, ("quest", "meters")):
        if name == "quest" or rows <= _MOST_TABLE_ROWS:
            yield {"step": name, "rows": rows} | measured(partial(ppdm.load, name, rows))


def _samples(folder: Path, rows: int) -> None:
    """A long file has five lines for each of `rows`."""
    sparse = quest("sparse", rows)[0]
    for name in ("baskets.dat", "baskets.csv", "baskets.csv.gz"):
        write(sparse, folder / name)
    if rows > _MOST_TABLE_ROWS:
        return
    orders, items = (half := sparse.head(rows // 2).cells).rows, half.codes
    long = pd.DataFrame({"order": orders, "day": orders % 7, "item": items}).astype(str)
    long.to_csv(folder / "long.csv", index=False)
    long.to_csv(folder / "long_quoted.csv", index=False, quoting=1)
    long.to_parquet(folder / "long.parquet")
    one_hot = quest("dense", rows)[0].to_frame().astype("int8").add_prefix("item ")
    one_hot.to_csv(folder / "onehot.csv", index=False)
    table = ppdm.load("mushroom", coding="table").to_table()
    table.sample(rows, replace=True, random_state=0).to_csv(folder / "table.csv", index=False)
    if rows <= _MOST_SLOW_ROWS:
        long.head(rows).to_excel(folder / "long.xlsx", index=False)
        head = "".join(f"@attribute '{name}' {{0,1}}\n" for name in one_hot)
        body = one_hot.to_csv(index=False, header=False)
        (folder / "onehot.arff").write_text(f"@relation r\n{head}@data\n{body}")


def files(scope: Scope) -> Iterator[Figures]:
    """Writing includes reading the file back."""
    for rows in scope.sizes:
        with TemporaryDirectory() as folder:
            _samples(Path(folder), rows)
            for path in sorted(Path(folder).iterdir()):
                case = {"data": path.name, "rows": rows}
                yield case | {"step": "read"} | measured(partial(ppdm.read, path))
                data = ppdm.read(path)
                item = data.labels[data.item_counts.argsort()[len(data.labels) // 2]]
                halved = ppdm.Thresholds(count=data.count(item) // 2)
                release = ppdm.hide(data, [[item]], halved, "verykios_2b")
                save = partial(release.write, path.with_name(f"new-{path.name}"), force=True)
                yield case | {"step": "write"} | measured(save)
