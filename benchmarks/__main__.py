import argparse
import warnings
from pathlib import Path

import pandas as pd
from tqdm import tqdm

import ppdm
from benchmarks import files, hiding, interfaces, mining, recipients
from benchmarks.inputs import Scope
from ppdm.display.terminal import show
from ppdm.hiding.warmup import use_every_kernel

SUITES = {
    suite.__name__: suite
    for suite in (
        *(mining.itemsets, mining.quest_itemsets, mining.odd_shapes, mining.rules),
        *(hiding.heuristics, hiding.weighing, hiding.meters, recipients.recipients),
        *(files.generators, files.files),
        *(interfaces.startup, interfaces.commands, interfaces.sweeps),
    )
}
SIZES, OUTPUT = [100_000, 1_000_000, 10_000_000], Path("results/runs/benchmarks")


def with_growth(table: pd.DataFrame) -> pd.DataFrame:
    """By what factor time and memory rose from the size before."""
    if not {"rows", "seconds"} <= set(table):
        return table
    before = table.groupby([name for name in ("data", "patterns", "step") if name in table]).shift()
    return table.assign(
        time_growth=table["seconds"] / before["seconds"],
        memory_growth=table["peak_mb"] / before["peak_mb"],
    )


def summarize(table: pd.DataFrame) -> None:
    if "speed-up" in table:
        ratios = table["speed-up"]
        mean = ratios.prod() ** (1 / len(ratios))
        print(
            f"Against the fastest peer: {mean:.1f}× (geometric mean), at worst {ratios.min():.1f}×."
        )
    for name in table.filter(like="_growth").dropna(axis=1, how="all"):
        growth = table[name]
        print(f"{name}: {growth.median():.1f}× in the median, at worst {growth.max():.1f}×.")


parser = argparse.ArgumentParser("python -m benchmarks", description="Time ppdm beside its peers.")
parser.add_argument("suites", nargs="*", help=f"by default all of: {', '.join(SUITES)}")
parser.add_argument("--rows", nargs="+", type=int, default=SIZES, help="of the generated data")
parser.add_argument("--limit", type=float, default=60, help="seconds for one call of an algorithm")
parser.add_argument("--output", type=Path, default=OUTPUT, help="a folder for the CSVs")
arguments = parser.parse_args()
if mistyped := set(arguments.suites) - SUITES.keys():
    parser.error(f"no such suite: {', '.join(mistyped)}")

warnings.filterwarnings("ignore", module="mlxtend|sklearn.neural_network")
use_every_kernel()
arguments.output.mkdir(parents=True, exist_ok=True)
scope = Scope(sorted(arguments.rows), arguments.limit)
for name in arguments.suites or SUITES:
    try:
        table = with_growth(
            pd.DataFrame(tqdm(SUITES[name](scope), name, leave=False, disable=None))
        )
    except ppdm.DatasetUnavailable as error:
        print(f"Skipped {name}: {error}")
        continue
    table.to_csv(arguments.output / f"{name}.csv", index=False, float_format="%.4g")
    show(table.round(4), name)
    summarize(table)
