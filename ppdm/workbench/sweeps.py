"""Run a grid of trials."""

import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from ppdm.core.problem import check_anything_to_hide
from ppdm.core.thresholds import whole_number
from ppdm.core.transactions import Transactions
from ppdm.disk.places import as_path
from ppdm.errors import DatasetUnavailable
from ppdm.evaluation.trial_rows import FAILURES, summary_of
from ppdm.formats import check_target
from ppdm.hiding.external_programs import checked_time_limit
from ppdm.hiding.release import Release
from ppdm.hiding.warmup import ensure_compiled
from ppdm.progress import progress_bar
from ppdm.sources.named import load
from ppdm.workbench.cache import versions
from ppdm.workbench.cluster import Cluster
from ppdm.workbench.config import Config, expand, overridden, with_defaults, with_problem
from ppdm.workbench.pool import Task, look_up, run_tasks
from ppdm.workbench.results import save_run, tidy
from ppdm.workbench.trials import Row, Trial, describe, load_dataset, outcome_of

_BAR: Config = {"desc": "trials", "delay": 0.5, "mininterval": 0.5}


def plan(config: Config, grid: Any) -> Iterator[Task | Row]:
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
            yield Task(Trial.of(settings, data), data)
        else:
            name = dataset["name"]
            reason = f"The dataset {name} is unavailable; ppdm.load says how to supply it."
            yield describe(settings) | {"status": "skipped", "reason": reason}


def sweep(
    config: Any = None, grid: Any = None, *, output: str | Path | None = None, **settings: Any
) -> pd.DataFrame:
    """Run a grid of trials in worker processes.

    A mistake in the grid is raised before any trial runs. A trial that goes wrong leaves a row with
    its `status` and `reason`.

    Parameters
    ----------
    config : mapping, optional
        Hydra's config, or just the keys that differ from the defaults.
    grid : mapping or list of mappings, optional
        Hydra's keys, each with its values. A list of grids is their union.
    output : str or Path, optional
        A folder in which to save the rows.
    **settings : object
        Keys that override the config, such as `workers`, `time_limit` and `cache`. With `jobs=8`
        and `launcher="submitit_slurm"`, the trials are spread over eight Slurm jobs.

    Returns
    -------
    DataFrame
        One row for each trial, with its parameters and its metrics.

    Examples
    --------
    >>> import ppdm
    >>> grid = {"algorithm": ["wbsd", "pda"], "thresholds.confidence_margin": [0, 0.1]}
    >>> results = ppdm.sweep({"dataset": "thesis_example"}, grid, workers=1)
    >>> results["status"].tolist()
    ['ok', 'ok', 'ok', 'ok']
    """
    config = with_defaults(config)
    config = overridden(config, settings, config)
    time_limit, n_workers = checked_time_limit(config["time_limit"]), config["workers"]
    if n_workers is not None:
        whole_number(n_workers, "workers", 1)
    cluster = Cluster.of(config)
    ensure_compiled()

    planned = list(plan(config, config["grid"] if grid is None else grid))
    tasks = [each for each in planned if isinstance(each, Task)]
    if config["cache"]:
        look_up(tasks)
    left = [task for task in tasks if not task.outcome]
    n_cached, quiet = len(tasks) - len(left), not config["progress"]
    with progress_bar(total=len(tasks), initial=n_cached, disable=quiet, **_BAR) as bar:
        if cluster:
            cluster.run(left, config, lambda _: bar.update())
        else:
            run_tasks(left, n_workers, time_limit, lambda _: bar.update())

    results = tidy((each.row if isinstance(each, Task) else each) | versions() for each in planned)
    results.attrs["cached"] = n_cached
    if results["status"].isin(FAILURES).any():
        print(summary_of(results), file=sys.stderr)
    return results if output is None else save_run(results, as_path(output))


def run_trial(config: Any = None, *, output: str | Path | None = None) -> Release:
    """Run the one trial of a config, in this process.

    Parameters
    ----------
    config : mapping, optional
        Hydra's config, or just the keys that differ from the defaults.
    output : str or Path, optional
        A folder in which to save its row.

    Returns
    -------
    Release

    Examples
    --------
    >>> import ppdm
    >>> ppdm.run_trial({"dataset": "thesis_example", "algorithm": "bba"}).minable
    ()
    """
    config = with_problem(with_defaults(config))
    data = load_dataset(config["dataset"])
    trial = Trial.of(config, data)
    if config["release"]:  # before the work, not after it
        check_target(data, as_path(config["release"]), force=config["force"])
    release = trial.release(data)
    if config["release"] and not config.get("allow_unminable"):
        check_anything_to_hide(release.problem)
    if output is not None:
        row = trial.description | outcome_of(release, trial) | versions()
        save_run(tidy([row]), as_path(output))
    return release
