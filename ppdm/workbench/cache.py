"""Finished trials, each kept under a digest of its config, its data and the code that ran it."""

import hashlib
import json
import platform
import sys
import sysconfig
from collections.abc import Iterable
from fractions import Fraction
from functools import cache
from importlib.metadata import version
from pathlib import Path

import pandas as pd

from ppdm.hiding.catalogue import Algorithm
from ppdm.mining.itemsets import pattern_budget
from ppdm.paths import PACKAGE, atomic, cache_folder
from ppdm.patterns import Pattern
from ppdm.transactions import Transactions
from ppdm.workbench.trials import Row, Trial


@cache
def versions() -> Row:
    libraries = {name: version(name) for name in ("ppdm", "numpy", "numba", "pandas", "scipy")}
    return {
        f"version.{name}": number
        for name, number in (libraries | {"python": platform.python_version()}).items()
    }


def _digest(files: Iterable[Path]) -> str:
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in sorted(set(files)))).hexdigest()


def _users_code(algorithm: Algorithm) -> str | None:
    """A digest of the algorithm's package or folder, and of every other uninstalled module in use.

    None if it has no file, as in a notebook, or was made at run time.
    """
    module = sys.modules.get(algorithm.function.__module__)
    importable = (
        module
        and module.__name__ != "__main__"
        and getattr(module, algorithm.name, None) is algorithm.function
    )
    if not importable or not getattr(module, "__file__", None):
        return None
    top = sys.modules[algorithm.function.__module__.partition(".")[0]]
    files = [path for folder in getattr(top, "__path__", ()) for path in Path(folder).rglob("*.py")]
    files += Path(str(getattr(module, "__file__", ""))).parent.glob("*.py")
    installed = (
        *(sysconfig.get_path(kind) for kind in ("stdlib", "purelib", "platlib", "scripts")),
        str(PACKAGE),
    )
    loaded = (
        str(vars(each).get("__file__"))
        for each in list(sys.modules.values())
        if hasattr(each, "__dict__")
    )
    files += [
        Path(name) for name in loaded if name.endswith(".py") and not name.startswith(installed)
    ]
    return _digest(path for path in files if path.is_file())


class TrialCache:
    """A file a trial, written atomically, so that sweeps can be killed and can share the folder."""

    def __init__(self) -> None:
        self.folder = cache_folder() / "trials"
        self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)  # rows name sensitive patterns
        self._ours = _digest(PACKAGE.rglob("*.py")), versions(), pattern_budget(None)
        self._code = cache(lambda algorithm: "" if algorithm.built_in else _users_code(algorithm))

    def path(self, trial: Trial, data: Transactions) -> Path | None:
        """None for a trial that must not be cached."""
        if (code := self._code(trial.algorithm)) is None:
            return None
        try:
            parameters = json.dumps(trial.parameters, default=_exact_text)
        except TypeError:
            return None
        settings = [
            getattr(trial, name)
            for name in ("margins", "sensitive", "keep", "asset", "seed", "reading")
        ]
        name = trial.algorithm.function.__module__, trial.algorithm.name, trial.description["timed"]
        key = self._ours, code, name, parameters, trial.thresholds, settings, _content(data)
        return self.folder / f"{hashlib.sha256(repr(key).encode()).hexdigest()}.json"

    @staticmethod
    def get(path: Path | None) -> Row | None:
        try:
            return json.loads(path.read_text("utf-8")) if path else None
        except (FileNotFoundError, json.JSONDecodeError):
            return None

    @staticmethod
    def put(path: Path | None, outcome: Row) -> None:
        if path and outcome["status"] in ("ok", "skipped"):
            with atomic(path) as scratch:
                scratch.write_text(json.dumps(outcome), "utf-8")


def _exact_text(value: object) -> str:
    if not isinstance(value, Fraction | Pattern):
        raise TypeError("Its text may not tell one such value from another.")
    return repr(value)


def _content(data: Transactions) -> str:
    """Constraints also read a table's values, beyond its items."""
    if data.table and _content not in data.memo:
        values = pd.util.hash_pandas_object(data.table.frame, index=False).to_numpy()
        data.memo[_content] = f"{list(data.table.frame)}{hashlib.sha256(values.data).hexdigest()}"
    return data.fingerprint + data.memo.get(_content, "")
