import argparse
import warnings
from pathlib import Path

import pandas as pd

import ppdm
from benchmarks import files, hiding, interfaces, mining
from ppdm.terminal import show
from ppdm.warmup import ensure_compiled

SUITES = {
    suite.__name__: suite
    for suite in (
        mining.itemsets,
        mining.quest_itemsets,
        mining.rules,
        hiding.algorithms,
        hiding.meters,
        files.generators,
        files.files,
        interfaces.startup,
        interfaces.commands,
        interfaces.sweeps,
    )
}

parser = argparse.ArgumentParser("python -m benchmarks", description="Time ppdm beside its peers.")
parser.add_argument("suites", nargs="*", help=f"by default all of: {', '.join(SUITES)}")
parser.add_argument(
    "--rows",
    nargs="+",
    type=int,
    default=[100_000, 1_000_000, 10_000_000],
    help="sizes of the generated data",
)
parser.add_argument(
    "--output", type=Path, default=Path("results/runs/benchmarks"), help="a folder for the CSVs"
)
arguments = parser.parse_args()
if mistyped := set(arguments.suites) - SUITES.keys():
    parser.error(f"no such suite: {', '.join(mistyped)}")

warnings.filterwarnings("ignore", module="mlxtend")
ensure_compiled()
arguments.output.mkdir(parents=True, exist_ok=True)
for name in arguments.suites or SUITES:
    try:
        table = pd.DataFrame(SUITES[name](arguments.rows))
    except ppdm.DatasetUnavailable as error:
        print(f"Skipped {name}: {error}")
        continue
    table.to_csv(arguments.output / f"{name}.csv", index=False, float_format="%.4g")
    show(table.round(4), name)
    if "speed-up" in table:
        ratios = table["speed-up"]
        print(
            f"Against the fastest peer: {ratios.prod() ** (1 / len(ratios)):.1f}× "
            f"(geometric mean), {ratios.min():.1f}× at worst."
        )
