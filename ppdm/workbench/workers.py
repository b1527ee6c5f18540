"""Worker processes that can each be timed out or lost without harm to the others.

A shared pool cannot do that: when one of its workers dies, every pending task fails.
"""

import math
import os
import pickle
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from ppdm.core.transactions import Transactions
from ppdm.workbench.files_read import Digests, FilesRead
from ppdm.workbench.sending import CannotSend, Job, packed, unpacked
from ppdm.workbench.trials import Row

type Reply = tuple[Row, Digests | None]  # the outcome, and the files of a user that it rests on


class Worker:
    """Starts when first needed, and keeps its dataset, with what was mined from it."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._data: Transactions | None = None

    def run(self, trial: Job, data: Transactions, time_limit: float | None) -> Reply:
        try:
            task = packed(trial)
        except CannotSend as error:
            return {"status": "failed", "reason": str(error)}, None
        timer, deadline = threading.Timer(time_limit or 0, self.kill), math.inf
        try:
            if self._process is None or self._process.poll() is not None:
                self.close()
                self._start()
            if data is not self._data:
                self._ask(data.replace(layout=None))
                self._data = data
            if time_limit:
                deadline = time.monotonic() + time_limit
                timer.start()
            return self._ask(task)
        except EOFError, OSError, pickle.UnpicklingError:
            status = self.close()
            if time.monotonic() >= deadline:
                reason = f"It passed the limit of {time_limit:g} s."
                return {"status": "timeout", "reason": reason}, None
            return {
                "status": "killed",
                "reason": f"Its worker ended with exit status {status}.",
            }, None
        finally:
            timer.cancel()

    def _start(self) -> None:
        # Not through PYTHONPATH, which would reach another Python that an algorithm starts.
        set_path = "import sys; sys.path[:], sys.argv[1:] = sys.argv[1:], []"
        start = f"{set_path}; from {__name__} import serve; serve({os.getpid()})"
        paths = [str(Path(path).absolute()) for path in sys.path]
        self._process = subprocess.Popen(
            [sys.executable, "-c", start, *paths],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,  # Ctrl-C is for the parent, which then ends its workers
        )

    def _ask(self, message: Transactions | bytes) -> Any:
        process = self._process
        assert process and process.stdin and process.stdout
        pickle.dump(message, process.stdin)
        process.stdin.flush()
        return pickle.load(process.stdout)

    def kill(self) -> None:
        if process := self._process:
            process.kill()

    def close(self) -> int | None:
        process, self._process, self._data = self._process, None, None
        if process is None:
            return None
        with suppress(OSError), process:
            process.kill()
        return process.wait()


def serve(parent: int) -> None:
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # an algorithm may print
    files_read = FilesRead()
    with suppress(EOFError, BrokenPipeError):
        while True:
            message, reply = pickle.load(sys.stdin.buffer), None
            if isinstance(message, Transactions):
                data = message
            else:
                reply = _answer(message, data, files_read)
            pickle.dump(reply, replies)
            replies.flush()


def _answer(message: bytes, data: Transactions, files_read: FilesRead) -> Reply:
    try:
        trial = unpacked(message)
    except Exception as error:  # a user's module may raise anything on import
        return {"status": "failed", "reason": f"A worker cannot load it: {error!r}"}, None
    if not trial.module:
        return trial.run(data), {}
    files_read.follow(trial.module)
    return trial.run(data), files_read.digests


def _end_with(parent: int) -> None:
    while os.getppid() == parent or sys.platform == "win32":
        time.sleep(0.2)
    os._exit(1)
