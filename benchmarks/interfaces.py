"""Whole processes: the command line, notebooks and sweeps."""

import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from mlxtend.frequent_patterns import association_rules, fpgrowth

import ppdm
from benchmarks.timing import PROGRAM, SHAPES, process, quest, timed, write, write_patterns

HEURISTICS = (
    "verykios_1a,verykios_1b,verykios_2a,verykios_2b,verykios_2c,dsrrc,maxmin_rules,wbsd,fhsar,iga"
)


def _limits(thresholds: ppdm.Thresholds) -> list[object]:
    return ["--support", thresholds.support, "--confidence", thresholds.confidence]


def startup(sizes: list[int]) -> Iterator[dict]:
    yield {"step": "ppdm --help", **process(PROGRAM, "--help")}
    yield {"step": "import ppdm", **process(sys.executable, "-c", "import ppdm")}
    yield {
        "step": "import ppdm, with ppdm.hide",
        **process(sys.executable, "-c", "import ppdm; ppdm.hide"),
    }
    with TemporaryDirectory() as name:
        folder, data, thresholds = Path(name), ppdm.load("retail"), ppdm.Thresholds(0.002, 0.4)
        secret = write_patterns(ppdm.draw_patterns(data, thresholds, 20), folder / "secret.txt")
        hide = [
            PROGRAM,
            "hide",
            write(data, folder / "retail.dat"),
            "--sensitive",
            secret,
            *_limits(thresholds),
            "-o",
            folder / "out.dat",
            "--force",
        ]
        yield {
            "step": "ppdm hide, retail, verykios_2b",
            **process(*hide, "--algorithm", "verykios_2b"),
        }
        yield {
            "step": "the same, compiling",
            **process(*hide, "--algorithm", "verykios_2b", NUMBA_CACHE_DIR=name),
        }
        yield {"step": "ppdm hide, retail, least_loss", **process(*hide)}


def commands(sizes: list[int]) -> Iterator[dict]:
    """`hide` uses the default algorithm; `run` does the same through a notebook."""
    for rows in sizes:
        for shape in SHAPES:
            with TemporaryDirectory() as name:
                folder, (data, thresholds) = Path(name), quest(shape, rows)
                path, limits = write(data, folder / "data.dat"), _limits(thresholds)
                secrets = {
                    n: write_patterns(ppdm.draw_patterns(data, thresholds, n), folder / f"{n}.txt")
                    for n in (5, 500)
                }
                del data
                steps = {"mine": ["mine", path, *limits, "-o", "rules.csv"]}
                for n, secret in secrets.items():
                    steps[f"hide {n}"] = [
                        "hide",
                        path,
                        "--sensitive",
                        secret,
                        *limits,
                        "-o",
                        f"{n}.dat",
                    ]
                steps["audit 5"] = ["audit", path, "5.dat", "--sensitive", secrets[5], *limits]
                steps["run 5"] = [
                    "run",
                    "dataset=file",
                    "dataset.path=data.dat",
                    "sensitive=file",
                    "sensitive.path=5.txt",
                    f"thresholds.support={float(thresholds.support)}",
                    f"thresholds.confidence={float(thresholds.confidence)}",
                ]
                for step, arguments in steps.items():
                    yield {
                        "data": f"{shape} {rows:,}",
                        "step": step,
                        **process(PROGRAM, *arguments, folder=folder),
                    }


def sweeps(sizes: list[int]) -> Iterator[dict]:
    """1,000 trials on mushroom at support 0.5, against the same trials scored with mlxtend."""
    with TemporaryDirectory() as name:
        command = [
            PROGRAM,
            "run",
            f"+grid.algorithm=[{HEURISTICS}]",
            "+grid.seed='range(100)'",
            "progress=false",
        ]
        for step in ("ppdm run, empty cache", "ppdm run, again"):
            seconds = process(*command, folder=Path(name), PPDM_CACHE=name)["seconds"]
            yield {"step": step, "seconds": seconds, "trials a second": 1000 / seconds}

    grid = {"algorithm": HEURISTICS.split(","), "seed": range(100)}
    seconds, _ = timed(lambda: ppdm.sweep(None, grid, cache=False, progress=False), 1)
    yield {"step": "ppdm.sweep", "seconds": seconds, "trials a second": 1000 / seconds}

    data, thresholds = ppdm.load("mushroom"), ppdm.Thresholds(0.5, 0.75)

    def rules_of(each: ppdm.Transactions) -> set:
        found = association_rules(
            fpgrowth(each.to_frame(), 0.5, use_colnames=True), min_threshold=0.75
        )
        return set(zip(found.antecedents, found.consequents, strict=True))

    def loop() -> list[int]:
        before = rules_of(data)
        releases = (
            ppdm.hide(data, ppdm.draw_patterns(data, thresholds, seed=seed), thresholds, name)
            for seed, name in enumerate(HEURISTICS.split(",") * 3)
        )
        return [len(before ^ rules_of(release.data)) for release in releases]

    seconds, scores = timed(loop, 1)
    yield {
        "step": f"{len(scores)} trials with mlxtend",
        "seconds": seconds,
        "trials a second": len(scores) / seconds,
    }
