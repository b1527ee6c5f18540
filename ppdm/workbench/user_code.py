"""A user's own algorithm: how it reaches a worker, and how the cache knows that it changed."""

import hashlib
import pickle
import sys
import sysconfig
import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from numbers import Number
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle
import numpy as np

from ppdm.hiding.catalogue import Algorithm
from ppdm.paths import PACKAGE
from ppdm.workbench.trials import Trial

_INSTALLED = (*map(sysconfig.get_path, ("stdlib", "purelib", "platlib", "scripts")), str(PACKAGE))
_ONE_AT_A_TIME = threading.Lock()  # cloudpickle's register is shared by all threads


def packed(trial: Trial) -> bytes:
    """A function that was given goes as it is in this process, which its file may no longer be."""
    if not (trial.is_by_name or trial.algorithm.built_in) and (
        module := _module_of(trial.algorithm)
    ):
        # A module that holds a lock or an open file can only be imported afresh.
        with _ONE_AT_A_TIME, suppress(pickle.PicklingError, TypeError):
            cloudpickle.register_pickle_by_value(module)
            try:
                return cloudpickle.dumps(trial)
            finally:
                cloudpickle.unregister_pickle_by_value(module)
    with _ONE_AT_A_TIME:
        return cloudpickle.dumps(trial)


def digest_of_files(files: Iterable[Path]) -> str:
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in sorted(set(files)))).hexdigest()


def digest_of(algorithm: Algorithm) -> str | None:
    """Of its module as loaded, its package or folder, and every other uninstalled module in use.

    None if it has no file, as in a notebook, or was made at run time.
    """
    if not (module := _module_of(algorithm)):
        return None
    top = sys.modules[module.__name__.partition(".")[0]]
    files = [path for folder in getattr(top, "__path__", ()) for path in Path(folder).rglob("*.py")]
    files += Path(str(module.__file__)).parent.glob("*.py")
    for other in list(sys.modules.values()):
        name = str(getattr(other, "__dict__", {}).get("__file__"))
        if name.endswith(".py") and not name.startswith(_INSTALLED):
            files.append(Path(name))
    loaded = {name: value for name, value in vars(module).items() if not name.startswith("__")}
    state = hashlib.sha256("\0".join(_texts(loaded, module.__name__)).encode()).hexdigest()
    return state + digest_of_files(path for path in files if path.is_file())


def _module_of(algorithm: Algorithm) -> ModuleType | None:
    module = sys.modules.get(algorithm.function.__module__)
    if module and module.__name__ != "__main__" and getattr(module, "__file__", None):
        return module if getattr(module, algorithm.name, None) is algorithm.function else None
    return None


def _texts(value: Any, module: str, depth: int = 10) -> Iterator[str]:
    """Plain values and the code of functions, as text that is the same in every process."""
    parts: Iterable[Any] = ()
    match value:
        case str() | bytes() | Number() | None:
            yield repr(value)
        case FunctionType():
            wrapped = getattr(value, "__wrapped__", None)
            parts = value.__code__, value.__defaults__, value.__kwdefaults__, wrapped
        case type() if value.__module__ == module:
            parts = vars(value).items()
        case partial():
            parts = value.func, value.args, value.keywords
        case property():
            parts = [value.fget]
        case _ if hasattr(value, "__wrapped__"):  # by numba, functools or staticmethod
            parts = [value.__wrapped__]
        case CodeType():
            parts = value.co_code, value.co_names, value.co_consts
        case dict():
            parts = value.items()
        case list() | tuple():
            parts = value
        case set() | frozenset():
            parts = sorted(value, key=repr)
        case np.ndarray():
            parts = value.shape, value.tobytes()
        case _ if type(value).__module__ in (module, "types", "argparse"):  # an object of settings
            parts = getattr(value, "__dict__", {}).items()
    for part in parts if depth else ():
        yield from _texts(part, module, depth - 1)
