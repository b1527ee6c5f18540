"""Algorithms, metrics and the audit."""

from collections.abc import Iterator
from functools import partial

import ppdm
from benchmarks.timing import SHAPES, pyfim_miners, quest, timed

# These weigh other patterns, or solve a program, so one mining run is no yardstick for them.
WEIGHING = {
    "atallah_greedy",
    "bba",
    "exact",
    "least_loss",
    "max_accuracy",
    "maxmin_1",
    "maxmin_2",
    "maxmin_rules",
    "pda",
    "wbsd",
}


def algorithms(sizes: list[int]) -> Iterator[dict]:
    """Whole `hide` calls, from cold. Those that weigh other patterns skip the heavy cases."""
    for rows in sizes:
        for shape in SHAPES:
            data, thresholds = quest(shape, rows)
            pyfim = min(timed(mine)[0] for mine in pyfim_miners(data, thresholds).values())
            for n_patterns in (5, 500):
                sensitive = ppdm.draw_patterns(data, thresholds, n_patterns)
                case = {"data": f"{shape} {rows:,}", "patterns": n_patterns}
                for name in ppdm.algorithms().index.drop("exact"):
                    heavy = rows > min(sizes) or (shape, n_patterns) == ("dense", 500)
                    if not (name in WEIGHING and heavy):
                        hide = partial(_hide, data, sensitive, thresholds, name)
                        seconds = timed(hide, 2)[0]
                        yield case | {
                            "step": name,
                            "weighs": name in WEIGHING,
                            "seconds": seconds,
                            "of pyfim": seconds / pyfim,
                        }
                released = _hide(data, sensitive, thresholds, "verykios_1b").data
                for name, judge in (
                    ("evaluate", ppdm.evaluate),
                    ("audit", lambda *given: ppdm.audit(*given).patterns),
                ):
                    seconds = timed(
                        partial(_cold, judge, data, released, sensitive, thresholds), 2
                    )[0]
                    yield case | {
                        "step": name,
                        "weighs": True,
                        "seconds": seconds,
                        "of pyfim": seconds / pyfim,
                    }


def _hide(data: ppdm.Transactions, *rest: object) -> ppdm.Release:
    return ppdm.hide(data.replace(), *rest)  # a copy remembers nothing


def _cold(judge, original: ppdm.Transactions, released: ppdm.Transactions, *rest: object) -> object:
    return judge(original.replace(), released.replace(), *rest)


def meters(sizes: list[int]) -> Iterator[dict]:
    data, thresholds = ppdm.load("meters", 100_000), ppdm.Thresholds(0.1, 0.7)
    rules = ppdm.draw_patterns(data, thresholds, 10)
    for name in ("dqdb", "bbdq", "dq_multi_rule"):
        hiding, release = timed(
            partial(ppdm.hide, data.replace(), rules, thresholds, name, asset="meters"), 1
        )
        scoring, _ = timed(partial(ppdm.evaluate, release), 1)
        yield {
            "algorithm": name,
            "edits": len(release.edits),
            "hide": hiding,
            "evaluate": scoring,
            "both": hiding + scoring,
        }
