"""Runs bots in processes of their own, within limits. That contains a bot's faults, but it is no sandbox."""

import json
import mmap
import os
import pickle
import select
import signal
import socket
import struct
import subprocess
import sys
import tempfile
import threading
import time
import weakref
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

import numpy as np

from arena.errors import ArenaError
from arena.matches.bots.code import BotFile, Code
from arena.matches.bots.faults import Fault
from arena.matches.bots.situation import Layout, Needs, Situation
from arena.matches.bots.worker import FAULT, PROGRESS_BYTES, SHARED_CHANCE, Load, packed

OUTPUT_BYTES = 4_000_000
"""What a bot may print in a match."""
MOST_IDLE = 32
"""Processes that are kept waiting for their bot's next match."""

_LOADING_MOVES, _EPISODE_MOVES = 10, 15
_TICK = 0.05
_LENGTH = struct.Struct("!i")  # how multiprocessing frames a message
_LONGEST_FAULT = 100_000
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


@dataclass(frozen=True)
class Limits:
    seconds: float = 2.0
    """For a move. Loading, and all the moves of an episode, may take some multiples of it."""
    megabytes: int = 2048

    @property
    def loading_seconds(self) -> float:
        return _LOADING_MOVES * max(self.seconds, Limits.seconds)

    @property
    def episode_seconds(self) -> float:
        return _EPISODE_MOVES * max(self.seconds, Limits.seconds)


class TooSlow(Fault):
    """A limit of time was passed."""


class Processes:
    """The processes of one league. Leaving the `with` block ends them all. Threads may share it."""

    def __init__(self, limits: Limits, rotations: int) -> None:
        self.limits, self._ends = limits, rotations
        self._lock = threading.RLock()
        self._started: list[_Process] = []
        self._idle: list[_Process] = []
        self._is_closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        for process in self._started:
            process.let_go()
        for process in self._started:
            process.end()

    def brain(self, code: Code, layout: Layout) -> "RemoteBrain":
        """The bot, loaded afresh in a process that runs no other. The process is free again once this is dropped."""
        request = pickle.dumps(Load(_pickled(code), [folder for folder in sys.path if folder], layout, self._ends))
        process = self._take(code)
        process.printed = 0
        needs = process.ask(request, 1 + len(Needs._fields), self.limits.loading_seconds, "to load")
        brain = RemoteBrain(process, layout, Needs(*map(bool, needs[1:])))
        weakref.finalize(brain, self._give_back, process)
        return brain

    def _take(self, code: Code) -> "_Process":
        with self._lock:
            if self._is_closed:
                raise ArenaError("The league is over, and its bots' processes have ended.")
            for process in [process for process in self._idle if process.code is code]:
                self._idle.remove(process)
                if process.is_running:
                    return process
            self._started = [process for process in self._started if not process.has_ended]
            self._started.append(process := _Process(code, self.limits))
            return process

    def _give_back(self, process: "_Process") -> None:
        with self._lock:
            self._idle += [] if process.has_ended else [process]
            if len(self._idle) > MOST_IDLE:
                self._idle.pop(0).end()


def _pickled(code: Code) -> bytes:
    if isinstance(code, BotFile):
        return pickle.dumps(code)
    import cloudpickle  # it also takes what a script or a notebook defines

    try:
        return cloudpickle.dumps(code)
    except Exception as error:
        raise Fault(f"It cannot be sent to a process of its own ({error}). Put it in a file.") from error


class RemoteBrain:
    def __init__(self, process: "_Process", layout: Layout, needs: Needs) -> None:
        self._process, self._outputs, self.needs = process, layout.outputs, needs
        self.senses, self.shares_chance = list(layout.senses), False
        self._seconds_left = 0.0

    def answer(self, situation: Situation) -> np.ndarray:
        process, limits = self._process, self._process.limits
        shape = episodes, players, options, outputs = (*situation.registers.shape[:3], self._outputs)
        self._seconds_left += limits.episode_seconds * np.count_nonzero(situation.fresh)
        began = time.monotonic()
        try:
            reply = process.ask(packed(situation), 1 + 4 * episodes * players * options * outputs, limits.seconds)
        except Fault as fault:
            fault.episode = fault.episode if fault.episode in range(episodes) else None
            raise
        self._seconds_left -= time.monotonic() - began
        if self._seconds_left < 0:
            raise TooSlow(f"It took more than the limit of {limits.episode_seconds:g} s an episode.")
        self.shares_chance = reply.startswith(SHARED_CHANCE)
        return np.frombuffer(reply, np.float32, offset=1).reshape(shape)


class _Process:
    """A keeper, and the worker under it."""

    def __init__(self, code: Code, limits: Limits) -> None:
        if os.name != "posix":
            raise ArenaError("A league can limit a bot's process only on Linux and macOS. On Windows, use WSL.")
        self.code, self.limits, self.printed, self.has_ended = code, limits, 0, False
        self._socket, theirs = socket.socketpair()
        self._lifeline, their_lifeline = socket.socketpair()
        self._output, their_output = socket.socketpair()
        with theirs, their_lifeline, their_output, tempfile.TemporaryFile() as shared:
            shared.truncate(PROGRESS_BYTES)
            self._progress = memoryview(mmap.mmap(shared.fileno(), PROGRESS_BYTES)).cast("q")
            descriptors = their_lifeline.fileno(), theirs.fileno(), shared.fileno()
            self._keeper = subprocess.Popen(
                [sys.executable, "-P", "-m", "arena.matches.bots.keeper", *map(str, (*descriptors, limits.megabytes))],
                stdin=subprocess.DEVNULL,
                stdout=their_output.fileno(),
                stderr=subprocess.STDOUT,
                pass_fds=descriptors,
                start_new_session=True,  # Ctrl-C is for the league, which then lets go
                env=os.environ | _ONE_THREAD | {"PYTHONHASHSEED": "0"},
            )
        self._socket.setblocking(False)
        self._poll = select.poll()
        for stream in (self._socket, self._output):
            self._poll.register(stream, select.POLLIN)
        self._closing = weakref.finalize(self, _close, self._socket, self._lifeline, self._output)

    @property
    def is_running(self) -> bool:
        return not self.has_ended and self._keeper.poll() is None

    def let_go(self) -> None:
        with suppress(OSError):
            self._lifeline.shutdown(socket.SHUT_RDWR)  # unlike closing, it works though a fork holds a copy

    def end(self) -> None:
        self.has_ended = True
        self.let_go()
        self._keeper.wait()

    def ask(self, request: bytes, size: int, seconds: float, doing: str = "for a move") -> bytes:
        """A reply of `size` bytes. After any fault the process is ended, as nothing is known of its state."""
        try:
            reply = self._exchange(request, max(size, _LONGEST_FAULT), seconds, doing)
            if reply.startswith(FAULT) or len(reply) != size:
                raise self._fault_in(reply)
            return reply
        except BaseException as error:
            self.end()
            if isinstance(error, Fault) and error.episode is None:
                error.episode = self._progress[1]
            raise

    def _exchange(self, request: bytes, longest: int, seconds: float, doing: str) -> bytes:
        """It never blocks on the bot. The time starts again with each move that the worker begins."""
        unsent, received = memoryview(_LENGTH.pack(len(request)) + request), b""
        moves, deadline = self._progress[0], time.monotonic() + seconds
        while True:
            try:
                if unsent:
                    with suppress(BlockingIOError):
                        unsent = unsent[self._socket.send(unsent) :]
                    self._poll.modify(self._socket, select.POLLIN | (select.POLLOUT if unsent else 0))
                ready = dict(self._poll.poll(1000 * _TICK))
                if ready.get(self._socket.fileno(), 0) & ~select.POLLOUT:
                    received += (more := self._socket.recv(1 << 16))
                    if not more:
                        raise self._death()
            except ConnectionError:
                raise self._death() from None
            if self._output.fileno() in ready:
                self._drain()
            if len(received) >= _LENGTH.size and len(received) == _LENGTH.size + _LENGTH.unpack_from(received)[0]:
                return received[_LENGTH.size :]
            if len(received) > _LENGTH.size + longest:
                raise self._fault_in(b"")
            if self._progress[0] != moves:
                moves, deadline = self._progress[0], time.monotonic() + seconds
            elif time.monotonic() > deadline:
                raise TooSlow(f"It took more than the limit of {seconds:g} s {doing}.")

    def _drain(self) -> None:
        self.printed += len(self._output.recv(1 << 20))
        if self.printed > OUTPUT_BYTES:
            raise Fault(f"It printed more than the limit of {OUTPUT_BYTES / 1e6:g} MB in a match.")

    def _death(self) -> Fault:
        with suppress(subprocess.TimeoutExpired):
            self._keeper.wait(1)
        self.end()
        code = self._keeper.returncode
        if code - 128 in signal.valid_signals():
            return Fault(f"Its process was ended by a signal: {signal.strsignal(code - 128)}.")
        return Fault(f"Its process exited with code {code}.")

    def _fault_in(self, reply: bytes) -> Fault:
        try:
            reason, episode, lines = json.loads(reply[1:])
            note = f": the limit is {self.limits.megabytes:,} MB." if reason.endswith("ran out of memory") else ""
            return Fault(reason + note, None if episode is None else int(episode), str(lines))
        except (ValueError, TypeError, AttributeError):
            return Fault("Its process sent something other than an answer.")


def _close(*streams: socket.socket) -> None:
    for stream in streams:
        stream.close()
