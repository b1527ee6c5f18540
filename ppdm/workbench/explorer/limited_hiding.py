"""`hide` with a time limit. Only a process can be stopped mid-way, so it runs in a worker."""

import threading
from dataclasses import dataclass, replace
from typing import Any

from ppdm.core.patterns import Rule
from ppdm.core.thresholds import Thresholds
from ppdm.core.transactions import FileLayout, Transactions
from ppdm.errors import PpdmError
from ppdm.hiding.catalogue import find_algorithm
from ppdm.hiding.hide import hide
from ppdm.hiding.registry import AlgorithmFunction
from ppdm.hiding.release import Release
from ppdm.hiding.solving import method_of
from ppdm.hiding.warmup import ensure_compiled
from ppdm.workbench.explorer.sentences import cause_of
from ppdm.workbench.workers import Worker

# All explorers share one worker, so that running a cell again leaves no process behind.
_WORKER, _ONE_AT_A_TIME = Worker(), threading.Lock()


class OutOfTime(PpdmError):
    """An algorithm was stopped at its time limit."""


@dataclass(frozen=True)
class _Job:
    """One call of `hide`, as a worker takes it."""

    rules: tuple[Rule, ...]
    thresholds: Thresholds
    algorithm: AlgorithmFunction
    layout: FileLayout | None  # a worker's data lacks it, and a release needs it to be written
    module = None

    def run(self, data: Transactions) -> dict[str, Any]:
        data = data.replace(layout=self.layout) if self.layout else data
        try:
            release = hide(data, self.rules, self.thresholds, self.algorithm)
        except Exception as error:  # a student's own algorithm may raise anything
            return {"status": "failed", "reason": cause_of(error)}
        # A function that was defined in a notebook could not make the way back.
        return {"status": "ok", "release": replace(release, method=None)}


def hide_within(
    seconds: float, data: Transactions, rules: tuple[Rule, ...], thresholds: Thresholds, name: str
) -> Release:
    """The release that `hide` gives. Raises `OutOfTime`, or a `PpdmError` for any other fault."""
    entry = find_algorithm(name)
    job = _Job(rules, thresholds, entry.function, data.layout)
    ensure_compiled()  # here, where it does not count against the limit
    with _ONE_AT_A_TIME:
        try:
            reply, _ = _WORKER.run(job, data, seconds)
        except BaseException:
            _WORKER.close()  # or its late answer would be taken for that of the next job
            raise
    if reply["status"] == "timeout":
        raise OutOfTime(f"{name} did not finish in {seconds:g} s, and was stopped.")
    if reply["status"] != "ok":
        raise PpdmError(reply["reason"])
    return replace(reply["release"], method=method_of(entry, reply["release"].parameters))
