"""Starts a bot's worker, and ends it with all that it has started as soon as the league lets go.

    python -m arena.matches.bots.keeper LIFELINE CONNECTION PROGRESS MEGABYTES

The first three are file descriptors. Nothing is ever written to the lifeline: it closes when the league is done with
the bot, or dies. No code of the bot's runs in the keeper, so it is free to notice.
"""

import ctypes
import os
import resource
import select
import signal
import sys
from contextlib import suppress

_PR_SET_CHILD_SUBREAPER = 36


def main(lifeline: int, connection: int, progress: int, megabytes: int) -> None:
    if sys.platform == "linux":  # orphans then come to the keeper, even those that left the worker's group
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    woken, waker = os.pipe()
    worker = os.fork()
    if not worker:
        for descriptor in (lifeline, woken, waker):
            os.close(descriptor)
        _work(connection, progress, megabytes)
    os.close(connection)
    os.set_blocking(waker, False)
    signal.set_wakeup_fd(waker)
    for number in (signal.SIGCHLD, signal.SIGTERM):
        signal.signal(number, lambda *_: None)
    ended, status = os.waitpid(worker, os.WNOHANG)
    while not ended:
        ready, _, _ = select.select([lifeline, woken], [], [])
        if lifeline in ready or signal.SIGTERM in os.read(woken, 64):
            os.kill(worker, signal.SIGKILL)
            ended, status = os.waitpid(worker, 0)
        else:
            ended, status = os.waitpid(worker, os.WNOHANG)
    _end_descendants(worker)
    code = os.waitstatus_to_exitcode(status)
    os._exit(code if code >= 0 else 128 - code)  # as a shell reports a signal


def _work(connection: int, progress: int, megabytes: int) -> None:
    try:
        os.setpgid(0, 0)
        with suppress(ValueError):  # the system's own limit is lower, or it has none
            resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, megabytes << 20))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        from arena.matches.bots.worker import serve

        serve(connection, progress)
    finally:
        os._exit(1)


def _end_descendants(group: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)
    with suppress(ChildProcessError):  # which says that none is left
        while True:
            if not os.waitpid(-1, os.WNOHANG)[0]:
                _kill_children()


def _kill_children() -> None:
    import psutil  # here, as few bots start processes

    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            child.kill()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
