"""The program that one party of secure mining runs. Nothing imports it.

It loads only numpy and MPyC, so that it starts quickly. All the cryptography is MPyC's, and every
value that leaves the secret sharing does so through a call of `mpc.output` in this file.
"""

import asyncio
import os
import pickle
import socket
import sys
import traceback
from functools import partial, reduce
from operator import and_
from queue import SimpleQueue
from threading import Thread
from typing import Any

import numpy as np
from mpyc.asyncoro import MessageExchanger
from mpyc.runtime import mpc

LOOPBACK = "127.0.0.1"
_BITS_OF_A_ROW_COUNT = 40
_BATCH = 2000  # a comparison holds dozens of large numbers, so not all are made at once
type Address = tuple[str, int]


class Party:
    """Its public methods are the questions that it answers, in the order in which they come.

    The first three stand in for `mpc.start`, which listens on every network interface and trusts
    whoever calls first. MPyC unpickles what a caller sends, so a stranger must not get through.
    """

    async def listen(self) -> Address:
        self._listener = socket.create_server((LOOPBACK, 0))  # the system picks a free port
        return self._listener.getsockname()

    async def call(self, addresses: list[Address]) -> dict[int, Address]:
        """Call each later party, and say from where, so that it can tell us from a stranger."""
        later = range(mpc.pid + 1, len(addresses))
        self._calls = {peer: socket.create_connection(addresses[peer]) for peer in later}
        return {peer: link.getsockname() for peer, link in self._calls.items()}

    async def pick_up(self, callers: list[dict[int, Address]]) -> None:
        """Take the calls of the earlier parties, stop listening, and hand all links to MPyC."""
        expected, taken = {calls[mpc.pid] for calls in callers[: mpc.pid]}, list[socket.socket]()
        with self._listener:
            while len(taken) < len(expected):
                link, address = self._listener.accept()
                if address in expected:
                    taken.append(link)
                else:
                    link.close()
        loop = asyncio.get_running_loop()
        all_connected = mpc.parties[mpc.pid].protocol = loop.create_future()
        for link in [*self._calls.values(), *taken]:  # or each short message would wait 40 ms
            link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        for peer, link in self._calls.items():
            await loop.create_connection(partial(MessageExchanger, mpc, peer), sock=link)
        for link in taken:
            await loop.connect_accepted_socket(partial(MessageExchanger, mpc), link)
        await all_connected

    async def take_rows(self, n_rows: int, starts: np.ndarray, rows: np.ndarray) -> int:
        """Keep the rows that hold each item. This opens the total number of rows."""
        self._n_rows, self._rows_with = n_rows, np.split(rows, starts[1:-1])
        self._bitsets: dict[int, int] = {}
        own = mpc.SecInt(_BITS_OF_A_ROW_COUNT)(n_rows)
        self._n_all_rows = int(await mpc.output(mpc.sum(mpc.input(own))))
        # A comparison costs by the bit, so the numbers are no wider than a count with a sign.
        self._secret = mpc.SecInt((self._n_all_rows + 1).bit_length() + 1)
        return self._n_all_rows

    async def frequent_somewhere(self, candidates: np.ndarray, min_count: int) -> np.ndarray:
        """This opens which candidates are frequent in some party's own rows, but not in whose."""
        is_rare_here = self._own_counts(candidates) * self._n_all_rows < min_count * self._n_rows
        is_rare_everywhere = np.zeros(len(candidates), bool)
        for batch in _batches(len(candidates)):
            votes = mpc.input(self._secret.array(is_rare_here[batch].astype(np.int64)))
            is_rare_everywhere[batch] = await mpc.output(reduce(mpc.np_multiply, votes))
        return ~is_rare_everywhere

    async def frequent_counts(self, candidates: np.ndarray, min_count: int) -> np.ndarray:
        """This opens the total count of each frequent candidate, and a 0 for any other."""
        own_counts, opened = self._own_counts(candidates), np.zeros(len(candidates), np.int64)
        for batch in _batches(len(candidates)):
            totals = reduce(mpc.np_add, mpc.input(self._secret.array(own_counts[batch])))
            opened[batch] = await mpc.output(totals * (totals >= min_count))
        return opened

    def _own_counts(self, candidates: np.ndarray) -> np.ndarray:
        if candidates.shape[1] == 1:  # this spares a bitset for each of the many rare items
            return np.array([len(self._rows_with[item]) for item in candidates[:, 0]], np.int64)
        shared = (reduce(and_, map(self._bitset, items)) for items in candidates.tolist())
        return np.array([rows.bit_count() for rows in shared], np.int64)

    def _bitset(self, item: int) -> int:
        """An integer with a bit for each row, which is set if the row holds the item."""
        if item not in self._bitsets:
            holds = np.zeros(self._n_rows, bool)
            holds[self._rows_with[item]] = True
            self._bitsets[item] = int.from_bytes(np.packbits(holds).tobytes())
        return self._bitsets[item]


def _batches(n_candidates: int) -> list[slice]:
    return [slice(first, first + _BATCH) for first in range(0, n_candidates, _BATCH)]


def _read_questions(questions: SimpleQueue[Any]) -> None:
    """The input closes when the caller dies, however it dies. Then this process ends too."""
    try:
        while True:
            questions.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _on_error(_: asyncio.AbstractEventLoop | None, context: dict[str, Any]) -> None:
    """End at once, for the others would wait for ever. If one of them died, the caller says so."""
    error = context.get("exception")
    if error and not isinstance(error, ConnectionError):
        traceback.print_exception(error)
        os._exit(1)


async def _serve() -> None:
    party, questions = Party(), SimpleQueue[Any]()
    answers, sys.stdout = sys.stdout.buffer, sys.stderr  # a stray print must not garble an answer
    Thread(target=_read_questions, args=[questions], daemon=True).start()
    asyncio.get_running_loop().set_exception_handler(_on_error)
    while True:
        # While we wait, the loop goes on sending what the other parties still need from us.
        question, arguments = await asyncio.to_thread(questions.get)
        try:
            pickle.dump(await getattr(party, question)(*arguments), answers)
            answers.flush()
        except Exception as error:
            _on_error(None, {"exception": error})


if __name__ == "__main__":
    mpc.run(_serve())
