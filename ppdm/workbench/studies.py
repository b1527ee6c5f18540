"""Hydra composes a config, and papermill runs its notebook with it."""

import json
import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import hydra
import yaml
from hydra.core.config_store import ConfigStore
from hydra.core.hydra_config import HydraConfig
from hydra.errors import HydraException, MissingConfigException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from ppdm.errors import DatasetUnavailable, PpdmError, unknown
from ppdm.formats import check_target
from ppdm.terminal import show_csv
from ppdm.warmup import ensure_compiled
from ppdm.workbench.config import GROUPS, Config, read_yaml, with_defaults, workspace
from ppdm.workbench.notebooks import execute
from ppdm.workbench.results import FAILURES, load_results
from ppdm.workbench.sweeps import Planned, plan, summary_of


def experiments() -> dict[str, Any]:
    """The studies by name, which this also makes known to Hydra as the group `experiment`."""
    found = {
        path.stem: read_yaml(path) for path in sorted((workspace() / "experiments").glob("*.yaml"))
    }
    for name, study in found.items():
        # Through JSON, so that entries which share a YAML anchor become copies.
        ConfigStore.instance().store(
            name, json.loads(json.dumps(study)), "experiment", package="_global_"
        )
    return found


def compose(*overrides: str) -> Config:
    """The config that `ppdm run` would use, such as `compose("experiment=wbsd")`."""
    experiments()
    try:
        with hydra.initialize_config_dir(str(workspace() / "conf"), version_base="1.3"):
            return _resolved(hydra.compose("config", list(overrides)))
    except (HydraException, OmegaConfBaseException) as error:
        raise _explained(error, list(overrides)) from None


def _resolved(config: DictConfig) -> Any:
    return OmegaConf.to_container(config, resolve=True, throw_on_missing=True)


def run_notebook(config: Config, folder: Path) -> None:
    """Check the config, then leave it in `folder` with the executed notebook and its results."""
    config = with_defaults(config)
    name = config["notebook"] or ("sweep" if config["grid"] else "trial")
    notebooks = {
        path.stem: path for path in sorted((workspace() / "notebooks" / "studies").glob("*.ipynb"))
    }
    if name not in notebooks and not Path(name).is_file():
        raise unknown("notebook", name, notebooks)
    ensure_compiled()
    _check(config)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "config.yaml").write_text(
        yaml.safe_dump(config, sort_keys=False, allow_unicode=True), "utf-8"
    )
    execute(
        notebooks.get(name, Path(name)),
        folder / "notebook.ipynb",
        {"config": config, "output": str(folder)},
    )


def _check(config: Config) -> None:
    planned = list(plan(config, config["grid"]))
    if config["release"] and config["grid"]:
        raise PpdmError("release= writes the file of one trial, so it cannot go with a grid.")
    if len(planned) == 1 and isinstance(planned[0], Planned):
        trial, data = planned[0]
        trial.algorithm.check_fits(trial.patterns(data))
        if config["release"]:
            check_target(data, Path(config["release"]), force=config["force"])


def report(folder: Path) -> bool:
    """Print how a run's trials went; whether all went well."""
    results = load_results(folder)
    print(summary_of(results))
    return not results["status"].isin(FAILURES).any()


def _job(config: DictConfig) -> None:
    folder = Path(HydraConfig.get().runtime.output_dir)
    try:
        run_notebook(_resolved(config), folder)
    finally:
        if not any(folder.iterdir()):
            folder.rmdir()
    print(f"Wrote {os.path.relpath(folder)}")
    if (claims := folder / "claims.csv").exists():
        show_csv(claims)
    if (folder / "results.csv").exists() and not report(folder):
        raise PpdmError("Some trials did not finish; results.csv gives each reason.")


def run(arguments: list[str]) -> None:
    """`ppdm run`: Hydra's own command line."""
    experiments()
    os.environ["HYDRA_FULL_ERROR"] = "1"  # so that errors reach us, to be said briefly
    sys.argv = ["ppdm run", *arguments]
    try:
        hydra.main(str(workspace() / "conf"), "config", version_base="1.3")(_job)()
    except (HydraException, OmegaConfBaseException) as error:
        raise _explained(error, arguments) from None


def _explained(error: Exception, arguments: list[str]) -> PpdmError:
    message = str(error).strip().splitlines()[0]
    if isinstance(error, MissingConfigException) and error.options and error.missing_cfg_file:
        group, _, name = error.missing_cfg_file.rpartition("/")
        extra = ' For Slurm, pip install "ppdm[slurm]".' * ("submitit" in name)
        return PpdmError(f"{unknown(group, name, error.options)}{extra}")
    if message.startswith("Could not override '"):
        key = message.split("'")[1]
        config = compose(
            *(each for each in arguments if each.partition("=")[0] in GROUPS and "," not in each)
        )
        keys = [
            *config,
            "experiment",
            *(f"{group}.{field}" for group in GROUPS for field in config[group]),
        ]
        owner = {
            "sensitive.patterns": "sensitive=list",
            "sensitive.path": "sensitive=file",
            "dataset.path": "dataset=file",
        }
        return (
            PpdmError(f"{key} needs {owner[key]} too.")
            if key in owner
            else unknown("key", key, keys)
        )
    if type(error).__name__ == "OverrideParseException" or "Ambiguous value" in message:
        return PpdmError(
            f"{message}\nQuote text twice, as in \"sensitive.patterns=['a, b -> c']\"; "
            "to sweep a list, add -m."
        )
    return PpdmError(message)


def reproduce(names: list[str], output: Path | None) -> bool:
    """Run the named studies or, by default, those of the papers. Says whether all went well."""
    studies, output = experiments(), output or Path(time.strftime("results/runs/%Y-%m-%d_%H-%M-%S"))
    for name in set(names) - studies.keys():
        raise unknown("study", name, studies)
    names = names or [name for name, study in studies.items() if study.get("claims")]
    for name in names:
        if (
            (output / name).exists()
            and any((output / name).iterdir())
            and not (output / name / "config.yaml").exists()
        ):
            raise PpdmError(
                f"{output / name} holds files that are not a run's. Choose another --output."
            )
    done, skipped, all_well = [], [], True
    for number, name in enumerate(names, 1):
        print(f"[{number}/{len(names)}] {name}", flush=True)
        try:
            _run_in_place_of(compose(f"experiment={name}"), output / name)
        except DatasetUnavailable as error:
            skipped.append(f"Skipped {name}: {error}")
        else:
            all_well &= report(output / name)
            done.append(output / name)
    for folder in done:
        for table in ("claims.csv", "leaderboard.csv"):
            if (folder / table).exists():
                show_csv(folder / table, title=folder.name)
    if done:
        print(
            "Figures (each also as PDF):",
            *(path for folder in done for path in sorted(folder.glob("*.png"))),
            sep="\n  ",
        )
    print(*skipped, sep="\n", end="\n" * bool(skipped))
    return all_well and bool(done)


def _run_in_place_of(config: Config, folder: Path) -> None:
    """An earlier run of the study stays until the new one is whole."""
    if not folder.exists():
        return run_notebook(config, folder)
    with TemporaryDirectory(prefix=".", dir=folder.parent) as scratch:
        run_notebook(config, Path(scratch))
        for path in Path(scratch).iterdir():
            path.replace(folder / path.name)
