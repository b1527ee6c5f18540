"""Compile every kernel in one go, so that no later run, and no worker, stops to do it."""

import hashlib
import os
import sys
from contextlib import suppress

import numba

from ppdm.paths import PACKAGE, cache_folder


def ensure_compiled() -> None:
    stamps = [(str(path), path.stat().st_mtime_ns) for path in sorted(PACKAGE.rglob("*.py"))]
    build = repr((stamps, sys.version, numba.__version__, os.environ.get("NUMBA_CACHE_DIR")))
    marker = cache_folder() / "compiled" / hashlib.sha256(build.encode()).hexdigest()[:16]
    if not marker.exists():
        _use_every_kernel()
        with suppress(OSError):  # a read-only cache only costs this check again
            marker.parent.mkdir(parents=True, exist_ok=True)
            marker.touch()


def _use_every_kernel() -> None:
    import ppdm

    data, thresholds = ppdm.load("thesis_example"), ppdm.Thresholds(count=3, confidence=0.5)
    ppdm.negative_border(ppdm.mine_itemsets(data, thresholds), budget=100)
    ppdm.mine_itemsets(
        ppdm.quest(rows=200, patterns=300, row_length=3),
        ppdm.Thresholds(count=1),
        budget=10**6,
        max_length=2,
    )
    for name in ("bba", "dsrrc", "fhsar", "maxmin_2", "pda", "wbsd"):
        ppdm.hide(data, ["c -> d"], thresholds, name)
    release = ppdm.hide(data, ["c -> d", "a, b"], thresholds, allow_additions=True, effort=0.01)
    ppdm.evaluate(release)
    ppdm.mine_rules(data, thresholds).to_frame()
    ppdm.audit(release).table()
