"""Running an extractor in a long-lived child process, so that a hang or a crash costs one case."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from multiprocessing.connection import Pipe, wait
from pathlib import Path
from typing import Any

from .calling import Request, since
from .command import ending
from .spec import Attempt, Spec

_LOG_TAIL = 2000
_START = "import sys; sys.path.append(sys.argv.pop()); from pytest_webbench.extractors.worker import serve; serve(int(sys.argv.pop()))"


class _Lost(Exception):
    pass


class _Child:
    def __init__(self, spec: Spec, base: Path, search_path: list[str]) -> None:
        self.connection, theirs = Pipe()
        with theirs:
            arguments = [
                sys.executable,
                "-P",
                "-u",
                "-X",
                "faulthandler",
                "-c",
                _START,
                str(theirs.fileno()),
                str(Path(__file__).parents[2]),
            ]
            self.process = subprocess.Popen(
                arguments,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                bufsize=0,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        self.connection.send((search_path, spec, base))
        self.is_ready = False
        self.log = b""

    def receive(self, timeout: float) -> Any:
        deadline = time.monotonic() + timeout
        printed = self.process.stdout
        assert printed
        watched: list[Any] = [self.connection, printed]
        while (left := deadline - time.monotonic()) > 0:
            ready = wait(watched, min(left, 0.2))
            if printed in ready:
                chunk = printed.read(2**16)
                self.log = (self.log + chunk)[-_LOG_TAIL:]
                watched = watched if chunk else [self.connection]
            if self.connection in ready:
                with suppress(EOFError, OSError):
                    return self.connection.recv()
                with suppress(subprocess.TimeoutExpired):
                    self.process.wait(left)
            # Its own children may keep the pipes open after it is gone.
            if (code := self.process.poll()) is not None and (not ready or self.connection in ready):
                raise _Lost(f"crashed: its process {ending(code)}")
        raise _Lost(f"timed out after {timeout:g} s")

    def stop(self, grace: float = 0) -> None:
        with suppress(OSError, _Lost):
            if grace:  # lets the extractor's exit handlers run
                self.connection.send(None)
                self.receive(grace)
        with suppress(OSError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.connection.close()
        with self.process:
            pass


class Isolated:
    def __init__(self, spec: Spec, base: Path, search_path: list[str]) -> None:
        self._arguments = (spec, base, search_path)
        self._child: _Child | None = None
        self._load_error: str | None = None

    def start(self) -> _Child:
        self._child = self._child or _Child(*self._arguments)
        return self._child

    def run(self, request: Request, timeout: float) -> Attempt:
        if self._load_error:
            return Attempt(error=self._load_error)
        child, start = self.start(), None
        try:
            if not child.is_ready:  # loading a model is not held to the time limit of one case
                self._load_error = child.receive(max(60, 5 * timeout))
                if self._load_error:
                    return Attempt(error=self._load_error)
                child.is_ready = True
            child.log, start = b"", time.perf_counter()
            with suppress(OSError):
                child.connection.send(request)
            attempt: Attempt = child.receive(timeout)
        except BaseException as error:
            self._child = None
            child.stop()
            if not isinstance(error, _Lost):
                raise
            attempt = Attempt(None, f"the extractor {error}{'' if start else ' while loading'}", start and since(start))
            self._load_error = None if start else attempt.error
        attempt.printed = child.log.decode(errors="replace")
        return attempt

    def close(self) -> None:
        if child := self._child:
            self._child = None
            child.stop(grace=3 if child.is_ready else 0)
