"""The trials of the study `privacy_families`, which give tidy rows as those of a sweep do.

A sweep mines each release plainly. Here each family's recipient mines in that family's own way.
"""

import time
from pathlib import Path

import numpy as np
import pandas as pd

from ppdm.core.thresholds import Thresholds
from ppdm.core.transactions import Transactions
from ppdm.disk.places import as_path
from ppdm.errors import PpdmError
from ppdm.mining.changes import shared_rules
from ppdm.privacy.disclosure import share_of_cells_revealed, share_singled_out
from ppdm.sources.draws import draw_patterns
from ppdm.workbench.cache import versions
from ppdm.workbench.config import Config, expand
from ppdm.workbench.family_views import Task, View, view_of
from ppdm.workbench.results import save_run, tidy
from ppdm.workbench.trials import Row, describe, load_dataset

_MOST_TARGETS = 500  # each is held against every row, so a sample stands for them all


def sweep_families(config: Config, output: str | Path) -> pd.DataFrame:
    """Run the config's grid, and save its rows in the folder `output`."""
    loaded: dict[str, Transactions] = {}
    rows = []
    for settings in expand(config, config["grid"]):
        if (key := str(settings["dataset"])) not in loaded:
            loaded[key] = load_dataset(settings["dataset"])
        task = _task(loaded[key], settings)
        start = time.perf_counter()
        view = view_of(task, **settings["algorithm"])
        seconds = time.perf_counter() - start  # with the recipient's mining
        row = describe(settings) | {"rows": len(task.data), "status": "ok", "seconds": seconds}
        rows.append(row | measures_of(task, view) | versions())
    return save_run(tidy(rows), as_path(output))


def _task(data: Transactions, settings: Config) -> Task:
    levels, seed = settings["thresholds"], settings["seed"]
    if "usual" in (levels["support"], levels["confidence"]) or levels["confidence"] is None:
        raise PpdmError("Give thresholds.support and thresholds.confidence as numbers.")
    thresholds = Thresholds(levels["support"], levels["confidence"])
    secrets = draw_patterns(data, thresholds, settings["sensitive"]["draw"], seed=seed)
    return Task(data, secrets, thresholds, seed)


def measures_of(task: Task, view: View) -> Row:
    """What was protected, and what became of the rules. Shared names mean what `evaluate`'s do."""
    before, after = set(shared_rules(task.data, task.thresholds)), set(view.rules)
    to_keep, exposed = before - set(task.secrets), after & set(task.secrets)
    lost, ghost = to_keep - after, after - before
    targets = np.random.default_rng(task.seed).permutation(len(task.data))[:_MOST_TARGETS]

    def singled_out_by(columns: list[np.ndarray]) -> float:
        return share_singled_out(task.held, view.cells, np.concatenate(columns), targets)

    return {
        "patterns": "; ".join(map(str, task.secrets)),
        "exposed": len(exposed),
        "hiding_failure": len(exposed) / len(task.secrets),
        "share_singled_out_by_a_quarter": singled_out_by(task.known_columns),
        "share_singled_out_by_all_columns": singled_out_by(task.columns),
        "share_of_cells_revealed": share_of_cells_revealed(task.held, view.cells),
        "to_keep": len(to_keep),
        "kept": len(to_keep) - len(lost),
        "lost": len(lost),
        "ghost": len(ghost),
        "side_effects": len(lost) + len(ghost),
    }
