"""How a trial reaches a worker, with a user's function as it is in this process."""

import io
import pickle
import sys
import threading
from annotationlib import ForwardRef
from contextlib import suppress
from types import FunctionType, LazyImportType, ModuleType
from typing import Any, NoReturn, Protocol, TypeAliasType

import cloudpickle

from ppdm.core.transactions import Transactions
from ppdm.hiding.external_programs import Program
from ppdm.workbench.trials import Row

_ONE_AT_A_TIME = threading.Lock()  # cloudpickle's register is shared by all threads


class Job(Protocol):
    """What a worker asks of a trial, or of any other piece of work."""

    @property
    def algorithm(self) -> object: ...

    @property
    def module(self) -> Any:
        """The user's module that the algorithm comes from, if any."""

    def run(self, data: Transactions) -> Row: ...


class CannotSend(Exception):
    """A user's function holds something that cannot be pickled."""


def packed(trial: Job) -> bytes:
    """The trial as a message for `unpacked`."""
    with _ONE_AT_A_TIME:
        if module := _module_of(trial.algorithm):
            # Its file may have changed since it was imported, so the module goes along. One that
            # holds a lock or an open file can only be imported afresh.
            cloudpickle.register_pickle_by_value(module)
            try:
                with suppress(pickle.PicklingError, TypeError):
                    return _Packer.pack(trial)
            finally:
                cloudpickle.unregister_pickle_by_value(module)
        try:
            return _Packer.pack(trial)
        except (pickle.PicklingError, TypeError) as error:
            raise CannotSend(f"It cannot be sent to a worker: {error}") from None


def unpacked(message: bytes) -> Any:
    """The trial that `packed` sent."""
    submodules, content = pickle.loads(message)
    for name in submodules:
        exec("__lazy_import__(name)", {"name": name})  # it is refused inside a function
    return pickle.loads(content)


def _module_of(algorithm: object) -> ModuleType | None:
    is_users = callable(algorithm) and not isinstance(algorithm, Program)
    module = sys.modules.get(algorithm.__module__) if is_users else None
    return module if getattr(module, "__file__", None) else None


class _Packer(cloudpickle.Pickler):
    """cloudpickle, taught about lazy imports, deferred annotations and `type` statements."""

    submodules: set[str]  # those that the code may reach as attributes of their packages

    @classmethod
    def pack(cls, trial: Job) -> bytes:
        packer = cls(content := io.BytesIO())
        packer.submodules = set()
        packer.dump(trial)
        return pickle.dumps((packer.submodules, content.getvalue()))

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, LazyImportType):
            try:
                resolved = value.resolve()
            except ImportError as error:
                return _NotInstalled, (str(error),)
            self._note_submodules(resolved, [*sys.modules])
            return _itself, (resolved,)
        if isinstance(value, ForwardRef):  # a dataclass keeps these, each with its whole module
            return ForwardRef, (value.__forward_arg__,)
        if isinstance(value, TypeAliasType):  # by its name, a worker would not find a script's
            with suppress(NameError, ImportError):
                return TypeAliasType, (value.__name__, value.__value__)
            return TypeAliasType, (value.__name__, Any)
        self._note_submodules(value, sys.lazy_modules)
        if isinstance(value, FunctionType) and (annotate := value.__annotate__):
            # They may name what only a type checker imports, and a worker does not need them.
            value.__annotations__ = {}
            try:
                return super().reducer_override(value)
            finally:
                value.__annotate__ = annotate
        return super().reducer_override(value)

    def _note_submodules(self, value: object, names: Any) -> None:
        if isinstance(value, ModuleType):
            self.submodules |= {name for name in names if name.startswith(f"{value.__name__}.")}


def _itself[Value](value: Value) -> Value:
    return value


class _NotInstalled:
    """Stands for a lazy import that would fail, which is no fault until it is used."""

    def __init__(self, message: str) -> None:
        self.message = message

    def __call__(self, *_: object, **__: object) -> NoReturn:
        raise ImportError(self.message)

    __getattr__ = __call__
