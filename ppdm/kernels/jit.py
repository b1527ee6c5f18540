"""How kernels are compiled."""

import sys
import time
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, cast

from llvmlite import ir
from numba import config, njit, types
from numba.core import cgutils, event
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.extending import intrinsic, register_jitable

from ppdm.disk.places import kernel_folder
lazy from ppdm.progress import notify

_NOTICE = "ppdm is compiling its kernels. This happens once, for under 30 s."
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_HELPER_OPTIONS: dict[str, Any] = _OPTIONS | {
    "no_cpython_wrapper": True,
    "_nrt": False,
    "forceinline": True,
}
_MODULES_WITH_KERNELS: set[str] = set()


@cache
def _digest_of(module: str) -> int:
    """Of a module's source, and that of the modules whose kernels it imports by name.

    numba itself would not notice an edit to those, and would run a stale copy.
    """
    members = vars(sys.modules[module])
    used = {getattr(each, "__module__", None) for each in members.values() if callable(each)}
    others = sorted(_MODULES_WITH_KERNELS.intersection(used) - {module})
    return zlib.crc32(Path(members["__file__"]).read_bytes(), sum(map(_digest_of, others)) % 2**32)


class _MendingCache(FunctionCache):
    """numba's own stops at a file that was cut short, as by a full disk. This compiles anew."""

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        return super()._index_key(signature, codegen), _digest_of(self._py_func.__module__)

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba's own would first import all that it needs to compile, which takes half a second.
        rtsys.initialize(context)
        try:
            return self._load_overload(signature, context)
        except Exception:  # unpickling raises almost anything
            self.flush()
            return None


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    _MODULES_WITH_KERNELS.add(function.__module__)
    # numba reads its folder now. Its default is beside the source, in the user's site-packages.
    settings = vars(config)
    usual, settings["CACHE_DIR"] = settings["CACHE_DIR"], str(kernel_folder())
    try:
        compiled = njit(**_OPTIONS)(function)
        vars(compiled)["_cache"] = _MendingCache(function)
        return cast(Function, compiled)
    finally:
        settings["CACHE_DIR"] = usual


def helper[Function: Callable[..., Any]](function: Function) -> Function:
    """For what only kernels call, and allocates nothing: it compiles and runs faster."""
    _MODULES_WITH_KERNELS.add(function.__module__)
    return cast(Function, njit(**_HELPER_OPTIONS)(function))


def shared[Function: Callable[..., Any]](function: Function) -> Function:
    """A plain function that kernels can call too."""
    _MODULES_WITH_KERNELS.add(function.__module__)
    return cast(
        Function, register_jitable(error_model="numpy", _nrt=False, forceinline=True)(function)
    )


class _CompilerClock(event.Listener):
    def __init__(self) -> None:
        self.seconds, self._depth, self._start = 0.0, 0, 0.0

    def on_start(self, _: event.Event) -> None:
        self._depth += 1
        if self._depth == 1:
            self._start = time.perf_counter()

    def on_end(self, _: event.Event) -> None:
        self._depth -= 1
        if self._depth == 0:
            self.seconds += time.perf_counter() - self._start


class _CompilerNotice(event.Listener):
    given = False

    def on_start(self, compiling: event.Event) -> None:
        if not self.given and compiling.data["dispatcher"].__module__.startswith("ppdm."):
            self.given = True
            notify(_NOTICE)

    def on_end(self, _: event.Event) -> None:
        pass


_CLOCK = _CompilerClock()
event.register("numba:compiler_lock", _CLOCK)
event.register("numba:compile", _CompilerNotice())


def compile_seconds() -> float:
    """The time that this process has spent compiling kernels, or loading them from disk."""
    return _CLOCK.seconds


def _popcount(typing_context: Any, word: Any) -> Any:
    """The number of set bits of a 64-bit word."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.uint64), generate


popcount = cast(Callable[[Any], int], intrinsic(_popcount))


def _lowest_bit(typing_context: Any, word: Any) -> Any:
    """The index of the lowest set bit of a 64-bit word."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.false_bit)

    return types.int64(types.uint64), generate


lowest_bit = cast(Callable[[Any], int], intrinsic(_lowest_bit))


def _prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    """Ask for an array's entry to be brought into the cache."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        function = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(function, [address, *map(cgutils.int32_t, (0, 3, 1))])  # read, keep, data

    return types.void(array, types.int64), generate


prefetch = cast(Callable[[Any, Any], None], intrinsic(_prefetch))
