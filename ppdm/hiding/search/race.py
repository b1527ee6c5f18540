"""How the search spends its work: on new starts while they differ, then on the best while it gains.

Work is counted in array entries read, and each walk has its own source of chance. So a seed gives
the same release on any machine, and more cores only finish the walks sooner.
"""

import math
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import batched
from typing import NamedTuple

import numpy as np

from ppdm.hiding.search.annealing import CoolingStep
from ppdm.hiding.search.walker import Score, Walker
from ppdm.hiding.search.walks import Walk


class Budget(NamedTuple):
    """The work of one walk: so many passes over the model, but within bounds."""

    passes: int
    least: float
    most: float


_DESCENT, _FINISH = Budget(30, 4e6, 1e8), Budget(300, 4e7, 7e7)
_FEWEST_PASSES, _MOST_PASSES, _PASSES_OF_GREED = 4, 4000, 50
_ALL_DESCENTS = 8e8
_FEW_ROWS_TO_LOSE = 3000  # by all the secrets together; more take longer to balance
_FEW_SECRETS = 100  # with more, the first starts may agree only by chance
_STARTS_A_WAVE, _MOST_WAVES, _FINALISTS, _MOST_ROUNDS = 4, 8, 2, 4
# Starts agree if they differ by no more than a finish can make up.
_AGREEING_SHARE, _AGREEING_PATTERNS, _FEWEST_TO_AGREE = 0.02, 6, 3
_LEAST_GAIN = 0.003  # the share of the avoidable harm that a round must undo, for another to follow
_STEPS, _QUICK_STEPS = 12, 3
_EMPHASIS, _EMPHASIS_KEPT = 0.6, 0.9


class Schedule(NamedTuple):
    """How a stage anneals. Its width is a share of the rows that a secret typically has to lose."""

    width: float
    temperature: float
    edit_price: float  # for a hundredth of those rows


class Result(NamedTuple):
    score: Score
    walk: Walk


@contextmanager
def stop_on_interrupt() -> Iterator[np.ndarray]:
    """A flag that the first Ctrl-C raises and the kernels poll. A second acts as usual."""
    stop, usual = np.zeros(1, bool), signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(usual):
        yield stop
        return

    def raise_flag(*_: object) -> None:
        stop[0] = True
        signal.signal(signal.SIGINT, usual)

    signal.signal(signal.SIGINT, raise_flag)
    try:
        yield stop
    finally:
        signal.signal(signal.SIGINT, usual)


@dataclass
class Race:
    walker: Walker
    schedule: Schedule
    scale: float  # the typical number of rows to lose
    effort: float
    least_harm: int  # no release can do better, so there the race ends
    rng: np.random.Generator
    stop: np.ndarray

    def from_scratch(self, *, diluting: bool = False) -> Walk:
        """Waves of starts, each with more work than the last, until several end alike."""
        origin, results, spent = self.walker.start(self.rng), list[Result](), 0
        for wave, starts in enumerate(
            batched(range(self._most_starts), _STARTS_A_WAVE, strict=False)
        ):
            work = self._work(_DESCENT, 2 ** min(wave, 2))
            start = partial(self._start, work=work, diluting=diluting)
            results += self._in_parallel(start, [origin] * len(starts))
            results = sorted(results, key=lambda result: result.score)[:_FEWEST_TO_AGREE]
            spent += len(starts) * work
            best, last = results[0].score, results[-1].score
            slack = _AGREEING_SHARE * (best.harm - self.least_harm) + _AGREEING_PATTERNS
            agree = last.is_valid and last.harm <= best.harm + slack / max(self.effort, 1)
            agree &= wave >= 2 or len(self.walker.goal.depths) <= _FEW_SECRETS
            if agree or self._is_over(best) or spent >= _ALL_DESCENTS * self.effort:
                break
        return self._finish(results[:_FINALISTS])

    def onward(self) -> Walk:
        """From the options that are already taken."""
        walk = self.walker.start(self.rng)
        self.walker.hide_greedily(walk, self._width)
        return self._finish([Result(self.walker.score(walk), walk)] * _FINALISTS)

    def _start(self, walk: Walk, rng: np.random.Generator, work: int, diluting: bool) -> Result:
        """Hide greedily, sparing some items by chance; then descend, and anneal briefly."""
        walker = self.walker
        if diluting:
            walker.dilute_some(walk, rng)
        biases = np.expm1(1.5 * rng.normal(size=walker.model.options.removed.max() + 1))
        walker.hide_greedily(walk, max(self.scale * np.exp(rng.uniform(-3, 1)), 1), biases)
        greedy = self._result(walk, rng)
        wide = max(self.scale * np.exp(rng.uniform(-1.2, 0.5)), 2)
        narrow = max(0.03 * self.scale, 1)
        if diluting and rng.random() < 0.5:  # a wide descent tends to undo the additions
            wide = 3 * narrow
        if work >= _FEWEST_PASSES * self._a_pass:  # a shorter descent would only unsettle it
            walker.descend(walk, wide, narrow, work, self.stop)
        annealed = self._anneal(walk, rng, work // 4, _QUICK_STEPS)
        return min(annealed, greedy, key=lambda result: result.score)

    def _finish(self, finalists: list[Result]) -> Walk:
        """Rounds of annealing, each from the best release so far, until one gains too little."""
        best = finalists[0]
        for _ in range(self._repeats(_MOST_ROUNDS)):
            # With no harm left to undo, a short round will do to spare some edits.
            work = self._work(_FINISH) // (8 if self._is_over(best.score) else 1)
            anneal, before = partial(self._anneal, work=work, n_steps=_STEPS), best.score
            results = self._in_parallel(anneal, [each.walk for each in finalists])
            best = min(best, *results, key=lambda result: result.score)
            finalists = [best] * _FINALISTS
            least_gain = _LEAST_GAIN * (before.harm - self.least_harm) + 1e-6
            has_gained = best.score < before._replace(harm=before.harm - least_gain)
            if self._is_over(best.score) or not has_gained:
                break
        return best.walk

    def _anneal(self, walk: Walk, rng: np.random.Generator, work: int, n_steps: int) -> Result:
        """The best state that is passed while the width narrows to half a row.

        A pattern weighs more for as long as it stays harmed, which shakes the walk out of a rut.
        """
        best, watch = self._result(walk, rng), self.walker.watch
        emphases = np.zeros(len(watch.weights))
        temperatures = self.schedule.temperature * np.r_[np.geomspace(1, 0.5, n_steps - 1), 0]
        for number, width in enumerate(np.geomspace(self._width, 0.5, n_steps)):
            more = _EMPHASIS * watch.is_harmed(walk.counts) * rng.random(len(emphases))
            emphases = (_EMPHASIS_KEPT * emphases + more) * (number < n_steps - 2)
            step = CoolingStep(np.float32(width), float(temperatures[number]), work // n_steps)
            self.walker.anneal(walk, step, emphases, self.stop)
            if self.walker.score(walk) < best.score:
                best = self._result(walk, rng)
        return best

    def _in_parallel(
        self, run: Callable[[Walk, np.random.Generator], Result], walks: Sequence[Walk]
    ) -> list[Result]:
        """Each on a copy of its walk."""
        copies = [self.walker.fork(walk, self.rng) for walk in walks]
        with ThreadPoolExecutor(min(len(walks), os.process_cpu_count() or 1)) as pool:
            return list(pool.map(run, copies, self.rng.spawn(len(walks))))

    def _result(self, walk: Walk, rng: np.random.Generator) -> Result:
        return Result(self.walker.score(walk), self.walker.fork(walk, rng))

    def _is_over(self, best: Score) -> bool:
        return bool(self.stop[0]) or (best.is_valid and best.harm <= self.least_harm)

    @property
    def _width(self) -> float:
        return max(self.schedule.width * self.scale, 2)

    @property
    def _most_starts(self) -> int:
        """A greedy start takes many passes whatever the effort, so a large model gets few."""
        affordable = int(_ALL_DESCENTS * self.effort / (_PASSES_OF_GREED * self._a_pass))
        return min(max(affordable, _FINALISTS), _STARTS_A_WAVE * self._repeats(_MOST_WAVES))

    @property
    def _a_pass(self) -> int:
        """The work of reading the whole model once."""
        space = self.walker.space
        return len(space.entries.nodes) + 3 * len(space.whole) + 60 * len(space.group_class)

    def _repeats(self, usual: int) -> int:
        """A low effort makes fewer walks, and not just shorter ones."""
        return max(math.ceil(usual * math.sqrt(self.effort)), 1)

    def _work(self, budget: Budget, factor: int = 1) -> int:
        space, a_pass = self.walker.space, self._a_pass
        most = budget.most * np.clip(len(space.group_class) / 100_000, 1, 5)
        least = budget.least * max(len(space.depths) * self.scale / _FEW_ROWS_TO_LOSE, 1)
        work = min(factor * max(budget.passes * a_pass, least), most, _MOST_PASSES * a_pass)
        return int(self.effort * work)
