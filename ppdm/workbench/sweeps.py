"""Run a grid of trials."""

import sys
from collections import Counter, deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from joblib import cpu_count
from tqdm import tqdm

from ppdm.errors import DatasetUnavailable, PpdmError
from ppdm.release import Release
from ppdm.sources.named import load
from ppdm.thresholds import whole_number
from ppdm.transactions import Transactions
from ppdm.warmup import ensure_compiled
from ppdm.workbench.cache import TrialCache, versions
from ppdm.workbench.config import Config, expand, overridden, with_defaults, with_problem
from ppdm.workbench.results import FAILURES, save_run, tidy
from ppdm.workbench.trials import Row, Trial, describe, load_dataset, outcome_of
from ppdm.workbench.workers import Worker


class Planned(NamedTuple):
    trial: Trial
    data: Transactions


def plan(config: Config, grid: Any) -> Iterator[Planned | Row]:
    """Each trial with its data, loaded once; or the row of a trial that has to be skipped."""
    loaded: dict[str, Transactions | DatasetUnavailable] = {}
    whole = cache(load)  # the first rows of a dataset are often asked for at many lengths
    for settings in expand(config, grid or {}):
        dataset = settings["dataset"]
        if (key := f"{dataset}{id(dataset.get('data'))}") not in loaded:
            try:
                loaded[key] = load_dataset(dataset, whole)
            except DatasetUnavailable as error:
                if not config["skip_unavailable"]:
                    raise
                loaded[key] = error
        if isinstance(data := loaded[key], Transactions):
            yield Planned(Trial.of(settings, data), data)
        else:
            reason = (
                f"The dataset {dataset['name']} is unavailable; ppdm.load says how to supply it."
            )
            yield describe(settings) | {"status": "skipped", "reason": reason}


def sweep(
    config: Any = None, grid: Any = None, *, output: str | Path | None = None, **settings: Any
) -> pd.DataFrame:
    """One tidy row for each trial of a grid, which maps Hydra's keys to their values.

    `config` is Hydra's, or just the keys that differ from the defaults; `settings` such as
    `workers`, `time_limit` and `cache` override it. A mistake in the grid is raised before any
    trial runs. A trial that goes wrong leaves a row with its `status` and `reason`. With `output`,
    the rows are also saved in that folder.
    """
    config = with_defaults(config)
    config = overridden(config, settings, config)
    time_limit, n_workers = config["time_limit"], config["workers"]
    if time_limit is not None and not (isinstance(time_limit, int | float) and time_limit > 0):
        raise PpdmError(f"time_limit must be a number of seconds above 0, not {time_limit!r}.")
    n_workers = cpu_count() if n_workers is None else whole_number(n_workers, "workers", 1)
    ensure_compiled()
    planned = list(plan(config, config["grid"] if grid is None else grid))
    store = TrialCache() if config["cache"] else None
    jobs = {place: each for place, each in enumerate(planned) if isinstance(each, Planned)}
    paths = {place: store.path(*job) if store else None for place, job in jobs.items()}
    outcomes = {place: found for place in jobs if (found := TrialCache.get(paths[place]))}
    n_cached, shared = len(outcomes), dict[Any, int]()
    # Trials with the same data and thresholds run in a row, so that each worker mines once.
    left = sorted(
        jobs.keys() - outcomes.keys(),
        key=lambda place: (
            shared.setdefault((id(jobs[place].data), jobs[place].trial.thresholds), place),
            place,
        ),
    )
    with tqdm(
        total=len(jobs),
        initial=n_cached,
        desc="trials",
        leave=False,
        delay=0.5,
        mininterval=0.5,
        disable=not config["progress"],
    ) as bar:

        def finish(place: int, outcome: Row) -> None:
            TrialCache.put(paths[place], outcome)
            outcomes[place] = outcome
            bar.update()

        workers = [Worker() for _ in range(n_workers)]
        with ExitStack() as stack:
            for worker in workers:
                stack.callback(worker.close)
            for timed, team in ((False, workers), (True, workers[:1])):
                due = (
                    place for place in left if bool(jobs[place].trial.description["timed"]) == timed
                )
                _work_off(deque((place, jobs[place]) for place in due), team, time_limit, finish)

    results = tidy(
        (jobs[place].trial.description | outcomes[place] if isinstance(each, Planned) else each)
        | versions()
        for place, each in enumerate(planned)
    )
    results.attrs["cached"] = n_cached
    if results["status"].isin(FAILURES).any():
        print(summary_of(results), file=sys.stderr)
    return results if output is None else save_run(results, Path(output))


def summary_of(results: pd.DataFrame) -> str:
    counts = ", ".join(f"{n:,} {status}" for status, n in Counter(results["status"]).items())
    reasons = results["reason"][results["status"].isin(FAILURES)].unique()[:3]
    return "\n  ".join([f"{len(results):,} trials: {counts}.", *reasons])


def _work_off(
    queue: deque[tuple[int, Planned]],
    workers: list[Worker],
    time_limit: float | None,
    finish: Callable[[int, Row], None],
) -> None:
    def lane(worker: Worker) -> None:
        with suppress(IndexError):
            while True:
                place, job = queue.popleft()
                finish(place, worker.run(*job, time_limit))

    with ThreadPoolExecutor(len(workers)) as pool:
        try:
            list(pool.map(lane, workers))
        except BaseException:
            queue.clear()
            for worker in workers:
                worker.kill()
            raise


def run_trial(config: Any = None, *, output: str | Path | None = None) -> Release:
    """The release of one config, made in this process. With `output`, its row is saved there."""
    config = with_problem(with_defaults(config))
    data = load_dataset(config["dataset"])
    trial = Trial.of(config, data)
    release = trial.release(data)
    if output is not None:
        save_run(
            tidy([trial.description | outcome_of(release, trial.reading) | versions()]),
            Path(output),
        )
    return release
