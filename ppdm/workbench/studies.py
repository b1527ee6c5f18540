"""Configs as Hydra composes them, and the studies among which it chooses."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import hydra
from hydra.core.config_store import ConfigStore
from hydra.errors import HydraException, MissingConfigException, OverrideParseException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from ppdm.errors import PpdmError, unknown
from ppdm.workbench.config import GROUPS, Config, read_yaml, workspace

# The keys that exist only once an option of their group is chosen.
_OPTION_WITH = {
    "sensitive.patterns": "sensitive=list",
    "sensitive.path": "sensitive=file",
    "dataset.path": "dataset=file",
}


def experiments() -> dict[str, Path]:
    """The workspace's studies by name."""
    return {path.stem: path for path in sorted((workspace() / "experiments").glob("*.yaml"))}


def find_study(given: str) -> Path:
    """By its file, or its name in ./experiments or the workspace."""
    for path in (Path(given), Path("experiments", f"{given}.yaml"), experiments().get(given)):
        if path and path.suffix in (".yaml", ".yml") and path.is_file():
            return path
    raise unknown("study", given, experiments())


def for_hydra(arguments: list[str]) -> list[str]:
    """Make the studies known to Hydra, and spell out the overrides that it would misread."""
    for path in experiments().values():
        _register(path)
    return [override for argument in arguments for override in _spelled_out(argument)]


def _register(path: Path) -> str:
    # Through JSON, so that entries which share a YAML anchor become copies.
    study = json.loads(json.dumps(read_yaml(path)))
    ConfigStore.instance().store(path.stem, study, "experiment", package="_global_")
    return path.stem


def _spelled_out(argument: str) -> list[str]:
    key, _, value = argument.partition("=")
    if key.lstrip("+") == "experiment" and not re.fullmatch(r"null|\[.*|\w+\(.*", value):
        paths = (find_study(name.strip("'\" ")) for name in value.split(","))
        return [f"{key}={','.join(map(_register, paths))}"]
    if key == "algorithm" and ":" in value:
        return ["algorithm=custom", f"algorithm.name={value}"]
    if (axis := re.fullmatch(r"\+*grid\.(\w+\.[\w.]+)", key)) and axis[1] != "sensitive.patterns":
        return [f"+grid={{{axis[1]}:{value}}}"]  # one key with a dot, not a nested one
    return [argument]


def compose(*overrides: str) -> Config:
    """The config that `ppdm run` would use, such as `compose("experiment=wbsd")`."""
    conf = str(workspace() / "conf")
    with plain_errors(list(overrides)), hydra.initialize_config_dir(conf, version_base="1.3"):
        return resolved(hydra.compose("config", for_hydra(list(overrides))))


def resolved(config: DictConfig) -> Any:
    return OmegaConf.to_container(config, resolve=True, throw_on_missing=True)


@contextmanager
def plain_errors(arguments: list[str]) -> Iterator[None]:
    """Say Hydra's errors briefly, with the way to put them right."""
    try:
        yield
    except (HydraException, OmegaConfBaseException) as error:
        raise _explained(error, arguments) from None


def _explained(error: Exception, arguments: list[str]) -> PpdmError:
    message = str(error).strip().splitlines()[0]
    if isinstance(error, MissingConfigException) and error.options and error.missing_cfg_file:
        group, _, name = error.missing_cfg_file.rpartition("/")
        hint = ' For Slurm, pip install "ppdm[slurm]".' if "submitit" in name else ""
        return PpdmError(f"{unknown(group, name, error.options)}{hint}")
    if message.startswith("Could not override '"):
        return _unknown_key(message.split("'")[1], arguments)
    if isinstance(error, OverrideParseException) or "Ambiguous value" in message:
        return PpdmError(
            f"{message}\nQuote text twice, as in \"sensitive.patterns=['a, b -> c']\"; "
            "to sweep a list, add -m."
        )
    return PpdmError(message)


def _unknown_key(key: str, arguments: list[str]) -> PpdmError:
    if key in _OPTION_WITH:
        return PpdmError(f"{key} needs {_OPTION_WITH[key]} too.")
    choices = (each for each in arguments if each.partition("=")[0] in GROUPS and "," not in each)
    config = compose(*choices)
    fields = (f"{group}.{field}" for group in GROUPS for field in config[group])
    return unknown("key", key, [*config, "experiment", *fields])
