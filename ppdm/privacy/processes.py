"""The processes that play the parties: starting them, asking them, and always ending them."""

import os
import pickle
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from subprocess import PIPE, Popen
from tempfile import TemporaryFile
from typing import Any

from ppdm.errors import PpdmError

_PROGRAM = Path(__file__).with_name("party.py")


class _Process:
    """One party. Questions go to its standard input, and answers come from its output."""

    def __init__(self, index: int, n_parties: int, complaints: Any) -> None:
        self.name, self._complaints = f"Party {index + 1}", complaints
        # -P keeps the program's neighbours from being taken for libraries. The rest is for MPyC.
        command = [sys.executable, "-P", str(_PROGRAM), f"-M{n_parties}", f"-I{index}", "--no-log"]
        self._process: Any = Popen(
            command,
            stdin=PIPE,
            stdout=PIPE,
            stderr=complaints,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # idle threads only slow the start
            start_new_session=True,  # Ctrl-C then reaches only us, and we end the parties
        )

    def ask(self, question: str, arguments: Sequence[Any]) -> Any:
        try:
            pickle.dump((question, arguments), self._process.stdin)
            self._process.stdin.flush()
            return pickle.load(self._process.stdout)
        except OSError, EOFError, pickle.UnpicklingError:
            status = self._process.wait()
            self._complaints.seek(0)
            last_words = self._complaints.read().decode(errors="replace").strip().splitlines()[-1:]
            message = f"{self.name} stopped with status {status}, so there is no result."
            raise PpdmError(" ".join([message, *last_words])) from None

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._process.stdout.close()
        with suppress(OSError):  # a question may be left half sent
            self._process.stdin.close()


class Parties:
    """A question is the name of a method of `party.Party`."""

    def __init__(self, processes: list[_Process], threads: ThreadPoolExecutor) -> None:
        self._processes, self._threads = processes, threads

    def ask_each(self, question: str, arguments: Sequence[Sequence[Any]]) -> list[Any]:
        """Each party gets arguments of its own, and gives an answer of its own."""
        answers = [
            self._threads.submit(process.ask, question, own)
            for process, own in zip(self._processes, arguments, strict=True)
        ]
        for answer in as_completed(answers):
            answer.result()  # raises as soon as one has died, for which the others would wait
        return [answer.result() for answer in answers]

    def ask_all(self, question: str, *arguments: Any) -> Any:
        """For what is opened to all, so that any party's answer will do."""
        return self.ask_each(question, [arguments] * len(self._processes))[0]


@contextmanager
def running_parties(n_parties: int) -> Iterator[Parties]:
    """Parties that are connected to each other, and are gone when the block ends in any way."""
    with ExitStack() as stack:
        processes = []
        for index in range(n_parties):
            processes.append(_Process(index, n_parties, stack.enter_context(TemporaryFile())))
            stack.callback(processes[-1].close)
        parties = Parties(processes, stack.enter_context(ThreadPoolExecutor(n_parties)))
        for process in processes:
            stack.callback(process.kill)  # this comes first, and frees the threads that wait
        addresses = parties.ask_each("listen", [()] * n_parties)
        callers = parties.ask_each("call", [(addresses,)] * n_parties)
        parties.ask_all("pick_up", callers)
        yield parties
