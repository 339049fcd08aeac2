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
from .process import WorkerProcess
from .programs import describe_exit

_POLL_SECONDS = 0.1  # nothing waits for longer than this without looking whether it is still wanted

_cancel_event: ContextVar[Event | None] = ContextVar("cancellation", default=None)
_LOG_BYTES = 2000  # of what a worker prints during one case, only the last are kept
_CHUNK_BYTES = 2**16
_EXIT_SECONDS = 3  # past this, a worker that was asked to end is killed
# Loading a model takes longer than a case. It fails past this many time limits of one, but never before the least.
_LOAD_TIMEOUTS = 5
_LEAST_LOAD_SECONDS = 60


class Cancelled(BaseException):
    """Ends an extraction that is no longer wanted. Like an interrupt, it must never be recorded as a failure."""


def cancel_on(event: Event) -> None:
    """Have the extractions of the present context end once `event` is set."""
    _cancel_event.set(event)


class IsolatedWorker:
    """Runs an extractor in a worker process, which is started for the first case and after each crash or timeout."""

    def __init__(self, spec: Spec, base: Path, search_path: list[str], start: Callable[[], WorkerProcess]) -> None:
        self._first_message = (search_path, spec, base)
        self._start = start
        self._process: WorkerProcess | None = None
        self._load_error: str | None = None  # once there is one, every case gets it and nothing is started again
        self._log = b""
        self._secrets: list[Secret] = []  # that came with the last answer

    def run(self, request: Request, timeout: float) -> Attempt:
        """Return the worker's attempt, with the end of what it printed.

        If it fails to load, crashes or hangs, the attempt has an error.
        """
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
        """Start a process and have it load the extractor. A failure is kept in `_load_error`."""
        self._process = self._start()
        timeout = max(_LEAST_LOAD_SECONDS, _LOAD_TIMEOUTS * case_timeout)
        try:
            self._load_error = self._ask((*self._first_message, coverage_options()), timeout)
        except _WorkerLost as error:
            self._load_error = f"the extractor {error} while loading"
            self._kill()

    def _attempt(self, request: Request, timeout: float) -> Attempt:
        """Return the worker's answer. If the worker is lost, kill it and return that as the attempt's error."""
        start = time.perf_counter()
        try:
            attempt: Attempt = self._ask(request, timeout)
        except _WorkerLost as error:
            attempt = Attempt(error=f"the extractor {error}", latency_ms=milliseconds_since(start))
            self._kill()
        return attempt

    def _ask(self, message: object, timeout: float) -> Any:
        """Send a message and wait for the answer. What the worker prints is read meanwhile, or it would block."""
        assert self._process and self._process.child.stdout
        connection = self._process.connection
        child = self._process.child
        printed = self._process.child.stdout
        _raise_if_cancelled()
        with suppress(OSError):  # it has died, which the loop reports
            connection.send((variables(), message))
        deadline = time.monotonic() + timeout
        watched: list[Any] = [connection, printed]
        seconds_left = timeout
        while seconds_left > 0:
            # There is one more look after the deadline, since another thread may have kept this one from running.
            seconds_left = max(0, deadline - time.monotonic())
            pause = min(seconds_left, _POLL_SECONDS)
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
            _raise_if_cancelled()
            # Its own children may keep the pipes open after it is gone, so only its exit code tells.
            code = child.poll()
            is_still_printing = ready == [printed]
            if code is not None and not is_still_printing:
                raise _WorkerLost(f"crashed: its process {describe_exit(code)}")
        raise _WorkerLost(f"timed out after {timeout:g} s")

    def _kill(self) -> None:
        if self._process:
            self._process.kill()
            self._process = None

    def close(self) -> None:
        """Let the worker run its exit handlers, then kill it with all that it started."""
        try:
            if self._process:
                with suppress(_WorkerLost):
                    self._ask(None, _EXIT_SECONDS)
        finally:
            self._kill()


class Pool:
    """The workers of one extractor. Each serves one call at a time, and has no process until its first."""

    def __init__(self, workers: list[IsolatedWorker]) -> None:
        self._workers = workers
        # The last to finish is the next to be used, so another process starts only when all the running ones are busy.
        self._idle: LifoQueue[IsolatedWorker] = LifoQueue()
        for worker in workers:
            self._idle.put(worker)

    def run(self, request: Request, timeout: float) -> Attempt:
        """Run a request on an idle worker. The wait for one counts neither as latency nor against the timeout."""
        worker = self._take_idle_worker()
        try:
            return worker.run(request, timeout)
        finally:
            self._idle.put(worker)

    def _take_idle_worker(self) -> IsolatedWorker:
        while True:
            _raise_if_cancelled()
            with suppress(Empty):
                return self._idle.get(timeout=_POLL_SECONDS)

    def close(self) -> None:
        """End every worker, even if an interrupt comes in between."""
        with ExitStack() as closing:
            for worker in self._workers:
                closing.callback(worker.close)


class _WorkerLost(Exception):
    """The worker crashed or timed out. The message follows the words "the extractor"."""


def _raise_if_cancelled() -> None:
    event = _cancel_event.get()
    if event and event.is_set():
        raise Cancelled
