"""Mining on loaded data, each miner given the input that it likes best."""

from collections.abc import Iterator
from functools import partial

import fim
import rusket
from mlxtend.frequent_patterns import association_rules, fpgrowth

import ppdm
from benchmarks.timing import SHAPES, as_lists, pyfim_miners, quest, timed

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


def _compared(name: str, data: ppdm.Transactions, support: float, *, with_mlxtend: bool) -> dict:
    thresholds = ppdm.Thresholds(support)
    seconds, ours = timed(partial(ppdm.mine_itemsets, data, thresholds), 5)
    # Half a row under the minimum count, so that no miner's floats decide a tie.
    safe = (thresholds.min_count(len(data)) - 0.5) / len(data)
    frame = data.to_frame(sparse=len(data.labels) > 200)
    peers = pyfim_miners(data, thresholds) | {
        f"rusket {miner.__name__}": partial(miner, frame, min_support=safe)
        for miner in (rusket.eclat, rusket.fpgrowth)
    }
    if with_mlxtend:
        peers["mlxtend"] = partial(fpgrowth, frame, min_support=safe)
    times = {}
    for peer, mine in peers.items():
        times[peer], found = timed(mine)
        if peer.startswith("pyfim"):
            total = sum(count for _, count in found)
        else:
            total = (found["support"] * len(data)).round().sum()
        assert (len(found), total) == (len(ours), ours.counts.sum()), f"{peer} disagrees on {name}"
    return {
        "data": name,
        "support": support,
        "itemsets": len(ours),
        "ppdm": seconds,
        **times,
        "speed-up": min(times.values()) / seconds,
    }


def itemsets(sizes: list[int]) -> Iterator[dict]:
    for name, support in CASES:
        yield _compared(name, ppdm.load(name), support, with_mlxtend=True)


def quest_itemsets(sizes: list[int]) -> Iterator[dict]:
    for rows in sizes:
        for shape in SHAPES:
            data, thresholds = quest(shape, rows)
            yield _compared(
                f"{shape} {rows:,}", data, float(thresholds.support), with_mlxtend=False
            )


def rules(sizes: list[int]) -> Iterator[dict]:
    """pyfim finds only the rules with one item in the consequent."""
    for name, support, confidence in RULE_CASES:
        data = ppdm.load(name)
        thresholds = ppdm.Thresholds(support, confidence - 1e-7)
        least, rows, frame = (
            thresholds.min_count(len(data)),
            as_lists(data),
            data.to_frame(sparse=True),
        )
        seconds, ours = timed(partial(ppdm.mine_rules, data, thresholds))
        pyfim, _ = timed(partial(fim.arules, rows, supp=-least, conf=100 * confidence, mode="o"))
        mining, found = timed(partial(fpgrowth, frame, min_support=(least - 0.5) / len(data)), 1)
        deriving, found = timed(
            partial(association_rules, found, min_threshold=confidence - 1e-7), 1
        )
        assert len(found) == len(ours), f"mlxtend disagrees on {name}"
        yield {
            "data": name,
            "support": support,
            "rules": len(ours),
            "ppdm": seconds,
            "pyfim arules": pyfim,
            "mlxtend": mining + deriving,
            "speed-up": pyfim / seconds,
        }
