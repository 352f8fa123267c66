"""The process in which a bot runs. It answers one request at a time.

A request is a pickle. A reply is one of the three letters below and then plain bytes, so the league unpickles nothing.
"""

import json
import mmap
import os
import pickle
import sys
from multiprocessing.connection import Connection
from typing import NamedTuple

import numpy as np

from arena.matches.bots.calling import caller_for, loaded
from arena.matches.bots.faults import Fault
from arena.matches.bots.situation import Layout, Situation

FINE, SHARED_CHANCE, FAULT = b"+", b"~", b"!"

PROGRESS_BYTES = 16
"""Two whole numbers in shared memory: the count of moves begun, and the episode of the last."""

_TYPES = np.float32, bool, bool, np.int32, np.int32, np.int64


class Load(NamedTuple):
    code: bytes
    """Pickled apart, as it may need `import_path`."""
    import_path: list[str]
    layout: Layout
    ends: int
    """2 in a one-role game, whose episodes come in pairs with the same start."""


def packed(situation: Situation) -> bytes:
    """Far quicker than pickling each array."""
    arrays = [array.tobytes() for array in situation[:-1]]
    return pickle.dumps((situation.registers.shape, arrays, situation.extras))


def _unpacked(shape: tuple[int, ...], arrays: list[bytes], extras: list) -> Situation:
    registers, active, fresh, clock, rotation, seeds = map(np.frombuffer, arrays, _TYPES)
    return Situation(registers.reshape(shape), active, fresh, clock, rotation, seeds, extras)


class _Worker:
    """Each end has a copy of the bot to itself. One that saw two would know the cards of its opponent."""

    def __init__(self, request: Load, progress: memoryview) -> None:
        self._progress, self._ends, self._layout = progress, request.ends, request.layout
        entries = [loaded(pickle.loads(request.code), self._layout.role) for _ in range(self._ends)]
        self._callers = [caller_for(entry, self._layout, self._note_move) for entry in entries]
        self._fresh: dict[int, np.ndarray] = {}
        """For an end that has not been asked since its episodes began."""
        self._first = 0
        """The first episode of the end that is being asked."""
        self.needs = self._callers[0].needs

    def _note_move(self, episode: int) -> None:
        self._progress[0] += 1
        self._progress[1] = self._first + episode * self._ends

    def reply(self, situation: Situation) -> bytes:
        outputs = np.zeros((*situation.registers.shape[:3], self._layout.outputs), np.float32)
        is_new = situation.fresh[0]  # a league begins all the episodes of a batch together
        for end, caller in enumerate(self._callers):
            self._first = (end - int(situation.rotation[0])) % self._ends
            episodes = slice(self._first, None, self._ends)
            part = situation.part(episodes)
            if is_new:
                self._fresh[end] = part.fresh
            if not part.active.any():
                continue
            try:
                outputs[episodes] = caller.answer(part._replace(fresh=self._fresh.pop(end, part.fresh)))
            except Fault as fault:
                fault.episode = self._first + (fault.episode or 0) * self._ends
                raise
        return (SHARED_CHANCE if any(caller.shares_chance for caller in self._callers) else FINE) + outputs.tobytes()


def serve(descriptor: int, progress_descriptor: int) -> None:
    os.set_inheritable(descriptor, False)
    connection, progress = Connection(descriptor), memoryview(mmap.mmap(progress_descriptor, PROGRESS_BYTES)).cast("q")
    while True:
        request = pickle.loads(connection.recv_bytes())
        try:
            if isinstance(request, Load):
                sys.path += [folder for folder in request.import_path if folder not in sys.path]
                worker = _Worker(request, progress)
                reply = FINE + bytes(worker.needs)
            else:
                reply = worker.reply(_unpacked(*request))
        except BaseException as error:
            fault = Fault.of(error, "")
            reply = FAULT + json.dumps([fault.reason, fault.episode, fault.lines[-4000:]]).encode()
        connection.send_bytes(reply)
