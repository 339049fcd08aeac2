"""One running program, which is sent a line and answers with a line.

Answers carry no id, so a second line for one request could pass for the answer to the next. A turn therefore ends only
when the program is back for more: it is sent the next request's first byte, a space, and all that it prints until it has
taken that from the pipe belongs to the turn before.
"""

import os
import select
import subprocess
from contextlib import suppress
from pathlib import Path

from ..errors import LimitError, WebbenchError
from ..inputs import limits
from ..inputs.quoting import quote
from .command import ending

_CAN_WATCH_PIPES = os.name == "posix"
_CHUNK_BYTES = 2**16
_QUOTED_BYTES = 2000  # of a stray text, a message is made from only the first
_ANSWER_POLL_SECONDS = 0.1  # between checks that the program is alive
_TURN_POLL_SECONDS = 0.001  # between checks that it has come back for more
_EXIT_SECONDS = 1  # past this, a program that was asked to end is killed


def quoted(printed: bytes) -> str:
    return quote(printed[:_QUOTED_BYTES].decode(errors="replace"))


class Dialogue:
    """No wait has a time limit of its own: the process that this runs in is killed when a case's time is up."""

    def __init__(self, name: str, arguments: list[str], folder: Path) -> None:
        self._name = name  # of the program, for messages
        reading_end, writing_end = os.pipe()
        self._unread_requests = os.fdopen(reading_end, "rb")  # never read here, only watched
        self._requests = os.fdopen(writing_end, "wb")
        self._process = subprocess.Popen(arguments, stdin=reading_end, stdout=subprocess.PIPE, cwd=folder, bufsize=0)
        assert self._process.stdout
        self._answers = self._process.stdout
        self._printed = bytearray()  # and not yet handed on

    @property
    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def await_start(self) -> bytes:
        """Wait until the program first reads. Gives what it printed until then, which cannot be an answer."""
        self._await_reading()
        if self.has_ended:
            raise self._ended("before it read a request")
        return self._surplus()

    def ask(self, request: bytes) -> bytes:
        """The first line, other than a blank one, that the program prints after this one was sent."""
        if surplus := self._surplus():
            raise WebbenchError(f"{self._name} printed {quoted(surplus)} before it was asked")
        self._send(request + b"\n")
        while True:
            line = self._next_line()
            if line.strip():
                return line
            if not line:
                raise self._ended("without answering")

    def end_turn(self) -> None:
        """Wait until the program reads again or exits. It must have printed nothing since its answer."""
        if self._has_unread_input():
            raise WebbenchError(f"{self._name} answered before it had read the request")
        self._await_reading()
        if surplus := self._surplus():
            raise WebbenchError(f"{self._name} answered twice; after its first line it printed {quoted(surplus)}")
        if self._process.poll():
            raise self._ended("after answering")

    def close(self) -> None:
        """It is ended before its input is, or it would take the waiting space for a last line."""
        self._process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_EXIT_SECONDS)
        self._process.kill()
        with self._process, self._requests, self._unread_requests:  # closes the pipes, and waits
            pass

    def _send(self, data: bytes) -> None:
        self._requests.write(data)
        self._requests.flush()

    def _await_reading(self) -> None:
        """Wait until the program takes a space from its input, or exits. Its output is collected, or it would block."""
        if not _CAN_WATCH_PIPES:
            return
        self._send(b" ")
        while self._has_unread_input() and not self.has_ended:
            if self._has_printed(_TURN_POLL_SECONDS) and not self._read():
                self._process.wait()

    def _surplus(self) -> bytes:
        """Take all that the program has printed by now."""
        if self._has_printed(0):
            self._read()
        return self._take(len(self._printed)).strip()

    def _next_line(self) -> bytes:
        """With its line end, which the last may lack. Empty once the program has ended."""
        searched = 0
        while (end := self._printed.find(b"\n", searched)) < 0:
            searched = len(self._printed)
            if not self._await_output() or not self._read():
                return self._take(searched)
        return self._take(end + 1)

    def _await_output(self) -> bool:
        """False if the program has ended instead. Its children may keep the pipe open, so only its exit code tells."""
        while _CAN_WATCH_PIPES and not self._has_printed(_ANSWER_POLL_SECONDS):
            if self.has_ended:
                return self._has_printed(0)
        return True

    def _has_printed(self, seconds: float) -> bool:
        return _is_readable(self._answers.fileno(), seconds)

    def _has_unread_input(self) -> bool:
        return _is_readable(self._unread_requests.fileno(), 0)

    def _read(self) -> bool:
        """Collect some of the program's output. False if that is closed."""
        chunk = self._answers.read(_CHUNK_BYTES)
        self._printed += chunk
        if len(self._printed) > limits.FILE_BYTES:
            raise LimitError(f"{self._name} printed more than the limit of {limits.FILE_BYTES >> 20} MiB")
        return bool(chunk)

    def _take(self, size: int) -> bytes:
        taken = bytes(self._printed[:size])
        del self._printed[:size]
        return taken

    def _ended(self, when: str) -> WebbenchError:
        return WebbenchError(f"{self._name} {ending(self._process.wait())} {when}")


def _is_readable(descriptor: int, seconds: float) -> bool:
    """Whether a pipe has data, or is closed, within this time. False where that cannot be told."""
    if not _CAN_WATCH_PIPES:
        return False
    readable, _, _ = select.select([descriptor], [], [], seconds)
    return bool(readable)
