"""Any program as an extractor: `cmd:` starts it for each case, and `worker:` keeps it running. There is no shell.

Answers carry no id, so a second line for one request could pass for the answer to the next. A turn therefore ends only
when the program is back for more: it is sent the next request's first byte, a space, and all that it prints until it has
taken that from the pipe belongs to the turn before.
"""

import atexit
import hashlib
import json
import os
import re
import select
import shlex
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from ..cases.model import CaseInput
from ..errors import LimitError, WebbenchError
from ..extraction import Extraction, from_data, parse_json
from ..inputs import limits
from ..inputs.quoting import quote
from ..settings.schema import PLACEHOLDER, Spec

KINDS = ("cmd", "worker")  # of the specs that name a program

_ON_WINDOWS = os.name == "nt"
_WINDOWS_PATH = re.compile(r"""\s*["']?(?:[A-Za-z]:|\.\.?|\\)\\""")  # starts with C:\, .\, ..\ or \\
_CMD_SYNTAX = re.compile(r'["%&<>^|\r\n]')  # no quoting makes all of these plain text for a batch file
_CAN_WATCH_PIPES = os.name == "posix"
_CHUNK_BYTES = 2**16
_QUOTED_BYTES = 2000  # of a stray text, a message is made from only the first
_ANSWER_POLL_SECONDS = 0.1  # between checks that the program is alive
_TURN_POLL_SECONDS = 0.001  # between checks that it has come back for more
_EXIT_SECONDS = 1  # past this, a program that was asked to end is killed
_CASE_KEYS = ("path", "url", "page", "query", "name")


def words_of(spec: Spec) -> list[str]:
    """The program and its arguments, quoted as in a POSIX shell.

    On Windows, and wherever the program is written as a Windows path, a backslash is not an escape.
    """
    kind, _, line = spec.spec.partition(":")
    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split = True
    lexer.commenters = ""
    if _ON_WINDOWS or _WINDOWS_PATH.match(line):
        lexer.escape = ""
    try:
        words = list(lexer)
    except ValueError as error:
        raise WebbenchError(f"cannot read the command '{spec.spec}': {error}") from None
    if not words:
        raise WebbenchError(f"`{kind}:` needs a command, as in '{kind}:node extract.js'")
    return words


def locate(program: str, base: Path) -> str:
    """Return the program's file. A path is taken from `base`, and a bare name is left for PATH.

    Windows itself would neither look in `base` nor find `npx.cmd` under the name `npx`.
    """
    if _ON_WINDOWS or _WINDOWS_PATH.match(program):
        program = program.replace("\\", "/")
    if "/" in program:
        program = str(base.absolute() / program)
    if _ON_WINDOWS:
        return shutil.which(program) or program
    return program


def arguments_of(words: list[str], values: dict[str, Any], base: Path) -> list[str]:
    """Return what to start: the program's file, and its arguments with their placeholders filled in."""
    program, *arguments = (_filled(word, values) for word in words)
    program = locate(program, base)
    is_batch_file = _ON_WINDOWS and program.lower().endswith((".cmd", ".bat"))
    for argument in arguments:
        if is_batch_file and _CMD_SYNTAX.search(argument):
            raise WebbenchError(
                f"{words[0]} is a batch file, so cmd.exe would take a part of {quote(argument)} for a command or a "
                "variable; name the program that it starts, or use a worker"
            )
    return [program, *arguments]


def command(spec: Spec, base: Path) -> Callable[..., str]:
    """The function that runs a `cmd:` spec in the folder `base`, with the source as its input, and gives its output."""
    words = words_of(spec)
    program = words[0]

    def run(case: CaseInput, path: Path | None = None) -> str:
        inputs = {"path": path, "url": case.url, "page": case.page, "query": case.query, "name": case.name}
        arguments = arguments_of(words, spec.options | inputs, base)
        with Path(path or os.devnull).open("rb") as source:
            process = subprocess.Popen(arguments, stdin=source, stdout=subprocess.PIPE, cwd=base)
        with process:
            assert process.stdout
            output = process.stdout.read(limits.FILE_BYTES + 1)
            if len(output) > limits.FILE_BYTES:
                process.kill()
                raise LimitError(f"{program} printed more than the limit of {limits.FILE_BYTES >> 20} MiB")
        if process.returncode:
            raise WebbenchError(f"{program} {ending(process.returncode)}")
        try:
            return output.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            raise WebbenchError(f"the output of {program} is not UTF-8 at byte {error.start}") from None

    return run


def _filled(word: str, values: dict[str, Any]) -> str:
    """The word with a value for each `{name}`. Braces around any other name are the command's own, and stay."""

    def fill(placeholder: re.Match[str]) -> str:
        value = values.get(placeholder[1], placeholder[0])
        return "" if value is None else str(value)

    return PLACEHOLDER.sub(fill, word)


def ending(code: int) -> str:
    """How a process with this return code ended, in words that follow its name."""
    if code < 0:
        return f"was killed by signal {-code} ({signal.strsignal(-code)})"
    return f"exited with code {code}"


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


class _Refusal(NamedTuple):
    """An answer of the form {"error": ...}. The program is sound, and goes on."""

    message: str


_Answer = str | Extraction | _Refusal


class Resident:
    """The function that runs a `worker:` spec in the folder `base`. Making it starts the program.

    A program that reads while it works may print or crash for one case during the next. So whatever goes wrong in one that
    has served another case is tried again in a new one, where it can only be this case's doing.
    """

    def __init__(self, spec: Spec, base: Path) -> None:
        self._options = spec.options
        self._base = base
        words = words_of(spec)
        _refuse_case_placeholders(words)
        self._program = words[0]
        self._arguments = arguments_of(words, spec.options, base)
        self._lock = threading.Lock()
        self._dialogue: Dialogue | None = None
        self._is_used = False  # whether the running program has served a case
        self._first_owners: dict[bytes, str] = {}  # by the hash of each answer, the case that first got it
        self._common_answers: set[bytes] = set()  # the hashes of those that several cases rightly get, such as ""
        atexit.register(self.close)
        self._running()

    def __call__(self, case: CaseInput, path: Path | None = None) -> str | Extraction:
        request = {"path": path, "url": case.url, "page": case.page, "query": case.query, "name": case.name}
        line = json.dumps(request | {"options": self._options}, default=str).encode()
        with self._lock:
            try:
                answer = self._sure_answer(line, case.name)
            finally:
                with suppress(WebbenchError, OSError):  # the next case would report it
                    self._running()  # now, so that the time of a restart is not the next case's
        if isinstance(answer, _Refusal):
            raise WebbenchError(answer.message)
        return answer

    def _sure_answer(self, request: bytes, name: str) -> _Answer:
        if self._is_used:
            try:
                return self._answer(request, name)
            except WebbenchError as doubt:
                print(f"{doubt}. An earlier case may be the cause, so a new process is asked.", file=sys.stderr)
        return self._answer(request, name)

    def _answer(self, request: bytes, name: str) -> _Answer:
        """A program that breaks the protocol is stopped, since its further lines could be anyone's."""
        dialogue = self._running()
        try:
            line = dialogue.ask(request)
            answer = self._parse(line, name)
            self._refuse_repeat(line, name)
            dialogue.end_turn()
        except BaseException:
            self.close()
            raise
        self._is_used = True
        return answer

    def _parse(self, line: bytes, name: str) -> _Answer:
        try:
            data = parse_json(line.decode("utf-8-sig"))
        except (json.JSONDecodeError, UnicodeDecodeError, RecursionError):
            data = None
        if isinstance(data, str):
            return data
        if not isinstance(data, dict):
            advice = "an answer is a JSON string or object on one line, in UTF-8, and logs go to standard error"
            raise WebbenchError(f"{self._program} printed {quoted(line)}; {advice}")
        return self._parse_object(data, name)

    def _parse_object(self, data: dict[str, Any], name: str) -> _Answer:
        addressee = data.pop("name", name)
        if addressee != name:
            raise WebbenchError(f"{self._program} answered for {quote(addressee)} when it was asked for {quote(name)}")
        error = data.pop("error", None)
        if error is not None:
            return _Refusal(f"{self._program} reported: {error}")
        try:
            return from_data(data)
        except WebbenchError as fault:
            raise WebbenchError(f"the answer of {self._program} cannot be used: {fault}") from None

    def _refuse_repeat(self, line: bytes, name: str) -> None:
        """A line that another case got may be that case's, sent again. Only a new process can show that it is not."""
        key = hashlib.sha256(line).digest()
        owner = self._first_owners.setdefault(key, name)
        if owner == name or key in self._common_answers:
            return
        if self._is_used:
            raise WebbenchError(f"{self._program} repeated its answer for {quote(owner)}")
        self._common_answers.add(key)

    def _running(self) -> Dialogue:
        """The program, ready for a request. It is started if there is none."""
        if self._dialogue and not self._dialogue.has_ended:
            return self._dialogue
        self.close()
        self._dialogue = Dialogue(self._program, self._arguments, self._base)
        try:
            banner = self._dialogue.await_start()
        except BaseException:
            self.close()
            raise
        if banner:
            print(banner.decode(errors="replace"), file=sys.stderr)
        return self._dialogue

    def close(self) -> None:
        """End the program. The next case starts another."""
        if self._dialogue:
            self._dialogue.close()
        self._dialogue = None
        self._is_used = False


def _refuse_case_placeholders(words: list[str]) -> None:
    for name in PLACEHOLDER.findall(" ".join(words)):
        if name in _CASE_KEYS:
            raise WebbenchError(
                f"a worker serves many cases, so it reads `{name}` from each request; remove {{{name}}}"
            )
