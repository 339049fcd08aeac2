"""Running an extractor in a long-lived child process, so that a hang or a crash costs one case."""

import os
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any

from ..inputs import masking
from ..settings.schema import Spec
from .attempt import Attempt
from .calling import Request, since
from .command import ending
from .process import Process

_LOG_TAIL = 2000
_TIME_TO_EXIT = 3


class _Lost(Exception):
    pass


class Isolated:
    def __init__(self, spec: Spec, base: Path, search_path: list[str], start: Callable[[], Process]) -> None:
        self._loading, self._start = (search_path, spec, base), start
        self._process: Process | None = None
        self._load_error: str | None = None
        self._log = b""

    def run(self, request: Request, timeout: float) -> Attempt:
        start, self._log = None, b""
        try:
            if not self._process and not self._load_error:
                self._process = self._start()
                # Loading a model is not held to the time limit of one case.
                self._load_error = self._ask(self._loading, max(60, 5 * timeout))
            if self._load_error:
                return Attempt(error=self._load_error, printed=self._log.decode(errors="replace"))
            start = time.perf_counter()
            attempt: Attempt = self._ask(request, timeout)
        except _Lost as error:
            attempt = Attempt(None, f"the extractor {error}{'' if start else ' while loading'}", start and since(start))
            self._load_error = None if start else attempt.error
            self._kill()
        except BaseException:
            self._kill()
            raise
        attempt.printed = self._log.decode(errors="replace")
        return attempt

    def _ask(self, message: object, timeout: float) -> Any:
        assert self._process and self._process.child.stdout
        connection, child, printed = self._process.connection, self._process.child, self._process.child.stdout
        deadline = time.monotonic() + timeout
        with suppress(OSError):  # it has died, which the loop reports
            connection.send((dict(os.environ), message))
        watched: list[Any] = [connection, printed]
        while (left := deadline - time.monotonic()) > 0:
            ready: list[Any] = wait(watched, min(left, 0.2))
            if printed in ready:
                chunk = printed.read(2**16)
                self._log = (self._log + chunk)[-_LOG_TAIL:]
                watched = watched if chunk else [connection]
            if connection in ready:
                with suppress(EOFError, OSError):
                    secrets, answer = connection.recv()
                    masking.adopt(secrets)
                    return answer
                with suppress(subprocess.TimeoutExpired):
                    child.wait(left)
            # Its own children may keep the pipes open after it is gone.
            if (code := child.poll()) is not None and (not ready or connection in ready):
                raise _Lost(f"crashed: its process {ending(code)}")
        raise _Lost(f"timed out after {timeout:g} s")

    def _kill(self) -> None:
        if self._process:
            self._process.kill()
            self._process = None

    def close(self) -> None:
        try:
            if self._process:
                with suppress(_Lost):
                    self._ask(None, _TIME_TO_EXIT)
        finally:
            self._kill()
