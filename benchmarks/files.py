"""Generators, readers and writers."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import ppdm
from benchmarks.timing import quest, timed, write


def generators(sizes: list[int]) -> Iterator[dict]:
    for rows in sizes:
        for name in ("quest", "meters") if rows <= 1_000_000 else ("quest",):
            yield {
                "generator": name,
                "rows": rows,
                "seconds": timed(partial(ppdm.load, name, rows))[0],
            }


def _samples(folder: Path, rows: int) -> Iterator[Path]:
    sparse, dense = quest("sparse", rows)[0], quest("dense", rows)[0]
    for name in ("baskets.dat", "baskets.csv", "baskets.csv.gz"):
        yield write(sparse, folder / name)
    half = sparse.head(rows // 2)
    long = pd.DataFrame(
        {"order": half.cells.rows, "day": half.cells.rows % 7, "item": half.cells.codes}
    ).astype(str)
    long.to_csv(folder / "long.csv", index=False)
    long.to_csv(folder / "long_quoted.csv", index=False, quoting=1)
    long.to_parquet(folder / "long.parquet")
    one_hot = dense.to_frame().astype("int8").add_prefix("item ")
    one_hot.to_csv(folder / "onehot.csv", index=False)
    ppdm.load("mushroom", coding="table").to_table().sample(
        rows, replace=True, random_state=0
    ).to_csv(folder / "table.csv", index=False)
    yield from (
        folder / name
        for name in ("long.csv", "long_quoted.csv", "long.parquet", "onehot.csv", "table.csv")
    )
    if rows <= 100_000:
        long.head(100_000).to_excel(folder / "long.xlsx", index=False)
        head = "".join(f"@attribute '{name}' {{0,1}}\n" for name in one_hot)
        (folder / "onehot.arff").write_text(
            f"@relation r\n{head}@data\n{one_hot.to_csv(index=False, header=False)}"
        )
        yield from (folder / name for name in ("long.xlsx", "onehot.arff"))


def files(sizes: list[int]) -> Iterator[dict]:
    """Writing includes reading the file back. A long file has five lines for each of `rows`."""
    for rows in (each for each in sizes if each <= 1_000_000):
        with TemporaryDirectory() as folder:
            for path in _samples(Path(folder), rows):
                reading, data = timed(partial(ppdm.read, path), 2)
                item = data.labels[data.item_counts.argsort()[len(data.labels) // 2]]
                release = ppdm.hide(
                    data, [[item]], ppdm.Thresholds(count=data.count([item]) // 2), "verykios_2b"
                )
                writing, _ = timed(
                    partial(release.write, path.with_name(f"new-{path.name}"), force=True), 1
                )
                yield {
                    "file": path.name,
                    "rows": rows,
                    "mb": path.stat().st_size / 1e6,
                    "read": reading,
                    "write": writing,
                }
