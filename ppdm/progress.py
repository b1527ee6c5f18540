"""Tell a waiting user what is going on. Jupyter shows stderr in red, as if something had failed."""

import os
import sys
from io import StringIO
from threading import RLock
from typing import Any

from tqdm import tqdm
lazy from IPython import get_ipython
lazy from IPython.display import DisplayHandle, display

UNATTENDED = "PPDM_UNATTENDED"  # set for the kernel of a run, whose stderr goes to the terminal


def _is_in_jupyter() -> bool:
    is_kernel = "IPython" in sys.modules and hasattr(get_ipython(), "kernel")
    return is_kernel and UNATTENDED not in os.environ


def notify(message: str) -> None:
    print(message, file=sys.stdout if _is_in_jupyter() else sys.stderr)


class _TerminalBar(tqdm):
    _lock = RLock()  # tqdm's own is a semaphore, which a kernel or a worker would leave behind


class _JupyterBar(_TerminalBar):
    """A line of output that is redrawn in place, and emptied at the end."""

    _line: DisplayHandle | None = None

    def display(self, msg: str | None = None, pos: int | None = None) -> bool:
        content = {"text/plain": str(self)} if msg is None else {}
        if self._line:
            self._line.update(content, raw=True)
        elif content:
            self._line = display(content, raw=True, display_id=True)
        return True


def progress_bar(**options: Any) -> tqdm:
    """A bar that leaves nothing behind. The options are tqdm's."""
    if _is_in_jupyter():
        options |= {"file": StringIO(), "ascii": False, "disable": bool(options.get("disable"))}
        return _JupyterBar(leave=False, **options)
    return _TerminalBar(leave=False, **options)
