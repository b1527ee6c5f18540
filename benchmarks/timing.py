"""Clocks, inputs and peers that the suites share."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any

import fim
import numpy as np

import ppdm

PROGRAM = str(Path(sys.executable).with_name("ppdm"))
# Generator seeds and thresholds that no code was tuned on.
SHAPES = {
    "sparse": ("t10i4", ppdm.Thresholds(0.003, 0.6)),
    "dense": ("wbsd_13", ppdm.Thresholds(0.05, 0.65)),
}


def timed(work: Callable[[], Any], repeats: int = 3) -> tuple[float, Any]:
    """The best of a few runs, or a single run if it is long; and the result."""
    best = np.inf
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        best = min(best, time.perf_counter() - start)
        if best > 1:
            break
    return best, result


def process(*command: object, folder: Path | None = None, **environment: str) -> dict[str, float]:
    """A whole process's seconds and peak memory."""
    # A child's peak starts at its parent's size, so a small process stands between.
    between = (
        "import os, subprocess, sys, time; start = time.perf_counter(); "
        "child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL); "
        "_, status, usage = os.wait4(child.pid, 0); "
        "print(time.perf_counter() - start, usage.ru_maxrss / 1024); sys.exit(status > 0)"
    )
    said = subprocess.check_output(
        [sys.executable, "-S", "-c", between, *map(str, command)],
        cwd=folder,
        env=os.environ | environment,
    )
    return dict(zip(("seconds", "peak_mb"), map(float, said.split()), strict=True))


def quest(shape: str, rows: int) -> tuple[ppdm.Transactions, ppdm.Thresholds]:
    preset, thresholds = SHAPES[shape]
    return ppdm.quest(preset, rows=rows, seed=2027), thresholds


def as_lists(data: ppdm.Transactions) -> list[list[int]]:
    """pyfim's fastest input. The empty row makes it report items that are in every row."""
    codes = np.arange(len(data.labels)).astype(object)[data.cells.codes].tolist()
    return [codes[start:stop] for start, stop in pairwise(data.cells.starts.tolist())] + [[]]


def pyfim_miners(
    data: ppdm.Transactions, thresholds: ppdm.Thresholds
) -> dict[str, Callable[[], Any]]:
    rows, least = as_lists(data), -thresholds.min_count(len(data))
    return {
        "pyfim eclat": lambda: fim.eclat(rows, supp=least),
        "pyfim fpgrowth": lambda: fim.fpgrowth(rows, supp=least),
    }


def write(data: ppdm.Transactions, path: Path) -> Path:
    ppdm.hide(data, [], ppdm.Thresholds(1), "random").write(path, force=True)
    return path


def write_patterns(patterns: list[Any], path: Path) -> Path:
    path.write_text("\n".join(map(str, patterns)))
    return path
