"""Mining on loaded data, each miner given the input that it likes best."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import Any

import fim
import numpy as np
import pandas as pd
import rusket
from mlxtend.frequent_patterns import association_rules, fpgrowth

import ppdm
from benchmarks.inputs import SHAPES, Scope, as_lists, quest, size_mb
from benchmarks.timing import Figures, measured, timed

CASES = [
    ("mushroom_fimi", 0.2),
    ("mushroom_fimi", 0.1),
    ("chess", 0.7),
    ("T10I4D100K", 0.005),
    ("T10I4D100K", 0.001),
    ("retail", 0.001),
]
RULE_CASES = [
    ("mushroom_fimi", 0.3, 0.8),
    ("chess", 0.85, 0.9),
    ("T10I4D100K", 0.002, 0.5),
    ("retail", 0.001, 0.3),
]

_RUSKET = {f"rusket {miner.__name__}": miner for miner in (rusket.eclat, rusket.fpgrowth)}
_PATIENCE = 25  # seconds


def pyfim_runs(data: ppdm.Transactions, thresholds: ppdm.Thresholds) -> dict[str, Figures]:
    def summary(found: list) -> Figures:
        return {"answer": (len(found), sum(count for _, count in found))}

    rows, least = as_lists(data), -thresholds.min_count(len(data))
    miners = {f"pyfim {miner.__name__}": miner for miner in (fim.fpgrowth, fim.eclat)}
    return _raced(
        {name: partial(miner, rows, supp=least) for name, miner in miners.items()}, summary
    )


def _frame_runs(
    data: ppdm.Transactions, thresholds: ppdm.Thresholds, miners: dict, best: float
) -> dict[str, Figures]:
    def summary(found: pd.DataFrame) -> Figures:
        return {"answer": (len(found), (found["support"] * len(data)).round().sum())}

    # Half a row under the minimum count, so that no miner's floats decide a tie.
    support = (thresholds.min_count(len(data)) - 0.5) / len(data)
    frame = data.to_frame(sparse=len(data.labels) > 200)
    calls = {name: partial(miner, frame, min_support=support) for name, miner in miners.items()}
    return _raced(calls, summary, best)


def _raced(miners: dict, summary: Callable, best: float = math.inf) -> dict[str, Figures]:
    """A slow peer is given up once it has taken longer than the fastest."""
    runs = {}
    for name, mine in miners.items():
        limit = None if best == math.inf else max(best, _PATIENCE)
        runs[name] = measured(mine, limit, summary=summary)
        best = min(best, fastest(runs))
    return runs


def fastest(runs: dict[str, Figures]) -> float:
    return min(run.get("seconds", math.inf) for run in runs.values())


def _compared(data: ppdm.Transactions, support: float, frame_miners: dict) -> Figures:
    def summary(found: Any) -> Figures:
        return {"answer": (len(found), found.counts.sum())}

    thresholds = ppdm.Thresholds(support)
    ours = measured(partial(ppdm.mine_itemsets, data, thresholds), summary=summary)
    peers = pyfim_runs(data, thresholds)
    peers |= _frame_runs(data, thresholds, frame_miners, fastest(peers))
    for peer, run in peers.items():
        assert run.get("answer", ours["answer"]) == ours["answer"], f"{peer} disagrees"
    return {
        "support": support,
        "itemsets": ours["answer"][0],
        "seconds": ours["seconds"],
        "peak_mb": ours["peak_mb"] + size_mb(data),
        **{peer: run.get("seconds") for peer, run in peers.items()},
        "speed-up": fastest(peers) / ours["seconds"],
    }


def itemsets(scope: Scope) -> Iterator[Figures]:
    for name, support in CASES:
        yield {"data": name} | _compared(ppdm.load(name), support, _RUSKET | {"mlxtend": fpgrowth})


def quest_itemsets(scope: Scope) -> Iterator[Figures]:
    for rows, shape in product(scope.sizes, SHAPES):
        data, thresholds = quest(shape, rows)
        yield {"data": shape, "rows": rows} | _compared(data, float(thresholds.support), _RUSKET)


def odd_shapes(scope: Scope) -> Iterator[Figures]:
    """Data of shapes that the usual datasets lack. Only pyfim takes them all."""
    rng = np.random.default_rng(0)
    shapes = {
        "catalogue": ([["hub", f"a{i}", f"b{i // 3}"] for i in range(120_000)] * 2, 2),
        "long rows": ([rng.choice(20_000, 800, replace=False) for _ in range(500)], 7),
        "duplicates": ([rng.choice(3000, 12, replace=False) for _ in range(200)] * 3000, 3000),
    }
    cases = {name: (ppdm.Transactions(rows), count) for name, (rows, count) in shapes.items()}
    for name, (data, count) in (cases | {"retail": (ppdm.load("retail"), 5)}).items():
        thresholds = ppdm.Thresholds(count=count)
        seconds, ours = timed(partial(ppdm.mine_itemsets, data, thresholds))
        peer = fastest(runs := pyfim_runs(data, thresholds))
        # pyfim may leave out an itemset that is in every row.
        expected = len(ours), np.count_nonzero(ours.counts < len(data))
        for miner, run in runs.items():
            assert run.get("answer", expected)[0] in expected, f"{miner} disagrees on {name}"
        figures = {"seconds": seconds, "pyfim": peer, "speed-up": peer / seconds}
        yield {"data": name, "count": count, "itemsets": len(ours)} | figures


def rules(scope: Scope) -> Iterator[Figures]:
    """pyfim finds only the rules with one item in the consequent."""
    for name, support, confidence in RULE_CASES:
        data, safe_confidence = ppdm.load(name), confidence - 1e-7
        thresholds = ppdm.Thresholds(support, safe_confidence)
        least, rows = thresholds.min_count(len(data)), as_lists(data)
        seconds, ours = timed(partial(ppdm.mine_rules, data, thresholds))
        pyfim, _ = timed(partial(fim.arules, rows, supp=-least, conf=100 * confidence, mode="o"))
        frame = data.to_frame(sparse=True)
        mining, found = timed(partial(fpgrowth, frame, min_support=(least - 0.5) / len(data)))
        deriving, found = timed(partial(association_rules, found, min_threshold=safe_confidence))
        assert len(found) == len(ours), f"mlxtend disagrees on {name}"
        yield {
            "data": name,
            "support": support,
            "rules": len(ours),
            "seconds": seconds,
            "pyfim arules": pyfim,
            "mlxtend": mining + deriving,
            "speed-up": pyfim / seconds,
        }
