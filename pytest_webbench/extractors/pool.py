"""Running an extractor in long-lived child processes, so that a hang or a crash costs one case."""

import subprocess
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from contextvars import ContextVar
from multiprocessing.connection import wait
from pathlib import Path
from queue import Empty, LifoQueue
from threading import Event
from typing import Any

from ..inputs import masking
from ..inputs.environment import variables
from ..inputs.secrets import Secret
from ..settings.schema import Spec
from .calling import Attempt, Request, milliseconds_since
from .coverage import coverage_options
from .process import Process
from .programs import ending

POLL_SECONDS = 0.1  # nothing waits for longer than this without looking whether it is still wanted

_signal: ContextVar[Event | None] = ContextVar("cancellation", default=None)
_LOG_BYTES = 2000  # of what a worker prints during one case, only the last are kept
_CHUNK_BYTES = 2**16
_EXIT_SECONDS = 3  # past this, a worker that was asked to end is killed
# Loading a model takes longer than a case. It fails past this many time limits of one, but never before the least.
_LOAD_TIMEOUTS = 5
_LEAST_LOAD_SECONDS = 60


class Cancelled(BaseException):
    """Like an interrupt, it is no failure of the extractor, and must never be recorded as one."""


def cancel_on(signal: Event) -> None:
    """Have the extractions of the present context end once this is set."""
    _signal.set(signal)


def raise_if_cancelled() -> None:
    signal = _signal.get()
    if signal and signal.is_set():
        raise Cancelled


class _Lost(Exception):
    """The worker crashed or timed out. The message follows the words "the extractor"."""


class Isolated:
    """Our end of a worker. One is started for the first case, and again after each that was lost."""

    def __init__(self, spec: Spec, base: Path, search_path: list[str], start: Callable[[], Process]) -> None:
        self._first_message = (search_path, spec, base)
        self._start = start
        self._process: Process | None = None
        self._load_error: str | None = None  # once there is one, every case gets it and nothing is started again
        self._log = b""
        self._secrets: list[Secret] = []  # that came with the last answer

    def run(self, request: Request, timeout: float) -> Attempt:
        """The worker's attempt with the end of what it printed, or an error if it fails to load, crashes or hangs."""
        self._log = b""
        try:
            if not self._process and not self._load_error:
                self._load(timeout)
            if self._load_error:
                attempt = Attempt(error=self._load_error)
            else:
                attempt = self._attempt(request, timeout)
        except BaseException:  # such as an interrupt; a late answer would be taken for the next case's
            self._kill()
            raise
        attempt.printed = self._log.decode(errors="replace")
        attempt.secrets = self._secrets
        return attempt

    def _load(self, case_timeout: float) -> None:
        self._process = self._start()
        timeout = max(_LEAST_LOAD_SECONDS, _LOAD_TIMEOUTS * case_timeout)
        try:
            self._load_error = self._ask((*self._first_message, coverage_options()), timeout)
        except _Lost as error:
            self._load_error = f"the extractor {error} while loading"
            self._kill()

    def _attempt(self, request: Request, timeout: float) -> Attempt:
        start = time.perf_counter()
        try:
            attempt: Attempt = self._ask(request, timeout)
        except _Lost as error:
            attempt = Attempt(error=f"the extractor {error}", latency_ms=milliseconds_since(start))
            self._kill()
        return attempt

    def _ask(self, message: object, timeout: float) -> Any:
        """Send a message and wait for the answer. What the worker prints is read meanwhile, or it would block."""
        assert self._process and self._process.child.stdout
        connection = self._process.connection
        child = self._process.child
        printed = self._process.child.stdout
        raise_if_cancelled()
        with suppress(OSError):  # it has died, which the loop reports
            connection.send((variables(), message))
        deadline = time.monotonic() + timeout
        watched: list[Any] = [connection, printed]
        seconds_left = timeout
        while seconds_left > 0:
            # There is one more look after the deadline, since another thread may have kept this one from running.
            seconds_left = max(0, deadline - time.monotonic())
            pause = min(seconds_left, POLL_SECONDS)
            ready: list[Any] = wait(watched, pause)
            if printed in ready:
                chunk = printed.read(_CHUNK_BYTES)
                self._log = (self._log + chunk)[-_LOG_BYTES:]
                if not chunk:  # its end is closed
                    watched.remove(printed)
            if connection in ready:
                with suppress(EOFError, OSError):
                    self._secrets, answer = connection.recv()
                    masking.remember(self._secrets)
                    return answer
                with suppress(subprocess.TimeoutExpired):
                    child.wait(pause)
            raise_if_cancelled()
            # Its own children may keep the pipes open after it is gone, so only its exit code tells.
            code = child.poll()
            is_still_printing = ready == [printed]
            if code is not None and not is_still_printing:
                raise _Lost(f"crashed: its process {ending(code)}")
        raise _Lost(f"timed out after {timeout:g} s")

    def _kill(self) -> None:
        if self._process:
            self._process.kill()
            self._process = None

    def close(self) -> None:
        """Let the worker run its exit handlers, then kill it with all that it started."""
        try:
            if self._process:
                with suppress(_Lost):
                    self._ask(None, _EXIT_SECONDS)
        finally:
            self._kill()


class Pool:
    """Each worker serves one call at a time, and has no process until its first."""

    def __init__(self, workers: list[Isolated]) -> None:
        self._workers = workers
        # The last to finish is the next to be used, so another process starts only when all the running ones are busy.
        self._idle: LifoQueue[Isolated] = LifoQueue()
        for worker in workers:
            self._idle.put(worker)

    def run(self, request: Request, timeout: float) -> Attempt:
        """The wait for an idle worker counts neither as latency nor against the timeout."""
        worker = self._take()
        try:
            return worker.run(request, timeout)
        finally:
            self._idle.put(worker)

    def _take(self) -> Isolated:
        while True:
            raise_if_cancelled()
            with suppress(Empty):
                return self._idle.get(timeout=POLL_SECONDS)

    def close(self) -> None:
        """End every worker, even if an interrupt comes in between."""
        with ExitStack() as closing:
            for worker in self._workers:
                closing.callback(worker.close)
