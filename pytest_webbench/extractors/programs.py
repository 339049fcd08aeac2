"""Any program as an extractor: `cmd:` starts it for each case, and `worker:` keeps it running. There is no shell.

A worker's answers carry no id, so a second line for one request could pass for the answer to the next. A turn ends only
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
from ..extraction import Extraction, from_data, is_a_record, parse_json, read_json
from ..inputs import limits
from ..inputs.quoting import quote
from ..settings.schema import PLACEHOLDER, Spec

PROGRAM_KINDS = ("cmd", "worker")  # of the specs that name a program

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


def split_command(spec: Spec) -> list[str]:
    """Split a spec's command into the program and its arguments, as a POSIX shell would.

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


def locate_program(program: str, base: Path) -> str:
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


def build_arguments(words: list[str], values: dict[str, Any], base: Path) -> list[str]:
    """Return what to start: the program's file, and its arguments with their placeholders filled in."""
    program, *arguments = (_fill_placeholders(word, values) for word in words)
    program = locate_program(program, base)
    is_batch_file = _ON_WINDOWS and program.lower().endswith((".cmd", ".bat"))
    for argument in arguments:
        if is_batch_file and _CMD_SYNTAX.search(argument):
            raise WebbenchError(
                f"{words[0]} is a batch file, so cmd.exe would take a part of {quote(argument)} for a command or a "
                "variable; name the program that it starts, or use a worker"
            )
    return [program, *arguments]


def command(spec: Spec, base: Path) -> Callable[..., str]:
    """Return the extractor for a `cmd:` spec. It runs in the folder `base`, with the source as its input."""
    words = split_command(spec)
    program = words[0]

    def run(case: CaseInput, path: Path | None = None) -> str:
        inputs = {"path": path, "url": case.url, "page": case.page, "query": case.query, "name": case.name}
        arguments = build_arguments(words, spec.options | inputs, base)
        with Path(path or os.devnull).open("rb") as source:
            process = subprocess.Popen(arguments, stdin=source, stdout=subprocess.PIPE, cwd=base)
        with process:
            assert process.stdout
            output = process.stdout.read(limits.FILE_BYTES + 1)
            if len(output) > limits.FILE_BYTES:
                process.kill()
                raise LimitError(f"{program} printed more than the limit of {limits.FILE_BYTES >> 20} MiB")
        if process.returncode:
            raise WebbenchError(f"{program} {describe_exit(process.returncode)}")
        try:
            return output.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            raise WebbenchError(f"the output of {program} is not UTF-8 at byte {error.start}") from None

    return run


def describe_exit(code: int) -> str:
    """Return how a process with this return code ended, in words that follow its name."""
    if code < 0:
        return f"was killed by signal {-code} ({signal.strsignal(-code)})"
    return f"exited with code {code}"


class _RunningProgram:
    """One process of a `worker:` program, with the pipes that carry its requests and answers.

    No wait has a time limit of its own: the process that this runs in is killed when a case's time is up.
    """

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
        """Wait until the program first reads, and return what it printed until then, which cannot be an answer."""
        self._await_reading()
        if self.has_ended:
            raise self._exit_error("before it read a request")
        return self._take_unread_output()

    def ask(self, request: bytes) -> bytes:
        """Send a request, and return the first line after it that is not blank."""
        if extra_output := self._take_unread_output():
            raise WebbenchError(f"{self._name} printed {_quoted(extra_output)} before it was asked")
        self._send(request + b"\n")
        while True:
            line = self._next_line()
            if line.strip():
                return line
            if not line:
                raise self._exit_error("without answering")

    def end_turn(self) -> None:
        """Wait until the program reads again or exits. It must have printed nothing since its answer."""
        if self._has_unread_input():
            raise WebbenchError(f"{self._name} answered before it had read the request")
        self._await_reading()
        if extra_output := self._take_unread_output():
            raise WebbenchError(f"{self._name} answered twice; after its first line it printed {_quoted(extra_output)}")
        if self._process.poll():
            raise self._exit_error("after answering")

    def close(self) -> None:
        """End the program, and only then its input, or it would take the waiting space for a last line."""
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

    def _take_unread_output(self) -> bytes:
        """Take all that the program has printed by now."""
        if self._has_printed(0):
            self._read()
        return self._take(len(self._printed)).strip()

    def _next_line(self) -> bytes:
        """Return the next line with its line end, which the last may lack. Empty once the program has ended."""
        searched = 0
        while (end := self._printed.find(b"\n", searched)) < 0:
            searched = len(self._printed)
            if not self._await_output() or not self._read():
                return self._take(searched)
        return self._take(end + 1)

    def _await_output(self) -> bool:
        """Wait for output, and return False if the program ends instead.

        Its children may keep the pipe open, so only its exit code tells.
        """
        while _CAN_WATCH_PIPES and not self._has_printed(_ANSWER_POLL_SECONDS):
            if self.has_ended:
                return self._has_printed(0)
        return True

    def _has_printed(self, seconds: float) -> bool:
        return _is_readable(self._answers.fileno(), seconds)

    def _has_unread_input(self) -> bool:
        return _is_readable(self._unread_requests.fileno(), 0)

    def _read(self) -> bool:
        """Collect some of the program's output, and return False if that is closed."""
        chunk = self._answers.read(_CHUNK_BYTES)
        self._printed += chunk
        if len(self._printed) > limits.FILE_BYTES:
            raise LimitError(f"{self._name} printed more than the limit of {limits.FILE_BYTES >> 20} MiB")
        return bool(chunk)

    def _take(self, size: int) -> bytes:
        taken = bytes(self._printed[:size])
        del self._printed[:size]
        return taken

    def _exit_error(self, when: str) -> WebbenchError:
        return WebbenchError(f"{self._name} {describe_exit(self._process.wait())} {when}")


class _ReportedError(NamedTuple):
    """An answer of the form {"error": ...}. The program is sound, and goes on."""

    message: str


_Answer = str | list[Any] | Extraction | _ReportedError


class WorkerProgram:
    """The extractor for a `worker:` spec. Making it starts the program, in the folder `base`.

    A program that reads while it works may print or crash for one case during the next. So whatever goes wrong in a
    process that has served another case is tried again in a new one, where it can only be this case's doing.
    """

    def __init__(self, spec: Spec, base: Path) -> None:
        self._options = spec.options
        self._may_give_records = spec.format == "json"  # else an object of unknown keys is taken for a line of a log
        self._base = base
        words = split_command(spec)
        _refuse_case_placeholders(words)
        self._program = words[0]
        self._arguments = build_arguments(words, spec.options, base)
        self._lock = threading.Lock()
        self._running_program: _RunningProgram | None = None
        self._is_used = False  # whether the running program has served a case
        self._first_cases: dict[bytes, str] = {}  # by the hash of each answer, the case that first got it
        self._common_answers: set[bytes] = set()  # the hashes of those that several cases rightly get, such as ""
        atexit.register(self.close)
        self._ensure_started()

    def __call__(self, case: CaseInput, path: Path | None = None) -> str | list[Any] | Extraction:
        request = {"path": path, "url": case.url, "page": case.page, "query": case.query, "name": case.name}
        line = json.dumps(request | {"options": self._options}, default=str).encode()
        with self._lock:
            try:
                answer = self._answer_with_retry(line, case.name)
            finally:
                with suppress(WebbenchError, OSError):  # the next case would report it
                    self._ensure_started()  # now, so that the time of a restart is not the next case's
        if isinstance(answer, _ReportedError):
            raise WebbenchError(answer.message)
        return answer

    def _answer_with_retry(self, request: bytes, name: str) -> _Answer:
        """Return the answer to a request, asking a new process if one that has served other cases fails."""
        if self._is_used:
            try:
                return self._answer(request, name)
            except WebbenchError as error:
                print(f"{error}. An earlier case may be the cause, so a new process is asked.", file=sys.stderr)
        return self._answer(request, name)

    def _answer(self, request: bytes, name: str) -> _Answer:
        """Ask the program once, and return its answer.

        A program that breaks the protocol is stopped, since its further lines could be anyone's.
        """
        program = self._ensure_started()
        try:
            line = program.ask(request)
            answer = self._parse(line, name)
            self._refuse_repeat(line, name)
            program.end_turn()
        except BaseException:
            self.close()
            raise
        self._is_used = True
        return answer

    def _parse(self, line: bytes, name: str) -> _Answer:
        """Return the answer in a line of JSON: a string, a list or an object."""
        try:
            data = parse_json(line.decode("utf-8-sig"))
        except (json.JSONDecodeError, UnicodeDecodeError, RecursionError):
            data = None
        if isinstance(data, str | list):
            return data
        if not isinstance(data, dict):
            advice = "an answer is a JSON string, list or object on one line, in UTF-8, and logs go to standard error"
            raise WebbenchError(f"{self._program} printed {_quoted(line)}; {advice}")
        return self._parse_object(data, name)

    def _parse_object(self, data: dict[str, Any], name: str) -> _Answer:
        """Return the extraction or the error in an answer's object, which must be for the case `name`.

        In a bare record, `name` is a field like any other.
        """
        others = {key: value for key, value in data.items() if key not in ("name", "error")}
        is_bare_record = self._may_give_records and is_a_record(others)
        answered_name = name if is_bare_record else data.pop("name", name)
        if answered_name != name:
            raise WebbenchError(
                f"{self._program} answered for {quote(answered_name)} when it was asked for {quote(name)}"
            )
        error = data.pop("error", None)
        if error is not None:
            return _ReportedError(f"{self._program} reported: {error}")
        try:
            return read_json(data) if self._may_give_records else from_data(data)
        except WebbenchError as fault:
            raise WebbenchError(f"the answer of {self._program} cannot be used: {fault}") from None

    def _refuse_repeat(self, line: bytes, name: str) -> None:
        """Raise if a process that has served other cases gives the very answer that another case got.

        A line that another case got may be that case's, sent again. Only a new process can show that it is not.
        """
        key = hashlib.sha256(line).digest()
        first_case = self._first_cases.setdefault(key, name)
        if first_case == name or key in self._common_answers:
            return
        if self._is_used:
            raise WebbenchError(f"{self._program} repeated its answer for {quote(first_case)}")
        self._common_answers.add(key)

    def _ensure_started(self) -> _RunningProgram:
        """Return the program, ready for a request. It is started if it is not running."""
        if self._running_program and not self._running_program.has_ended:
            return self._running_program
        self.close()
        self._running_program = _RunningProgram(self._program, self._arguments, self._base)
        try:
            banner = self._running_program.await_start()
        except BaseException:
            self.close()
            raise
        if banner:
            print(banner.decode(errors="replace"), file=sys.stderr)
        return self._running_program

    def close(self) -> None:
        """End the program. The next case starts another."""
        if self._running_program:
            self._running_program.close()
        self._running_program = None
        self._is_used = False


def _is_readable(descriptor: int, seconds: float) -> bool:
    """Whether a pipe has data, or is closed, within this time. False where that cannot be told."""
    if not _CAN_WATCH_PIPES:
        return False
    readable, _, _ = select.select([descriptor], [], [], seconds)
    return bool(readable)


def _fill_placeholders(word: str, values: dict[str, Any]) -> str:
    """Return the word with a value for each `{name}`. Braces around any other name are the command's own, and stay."""

    def fill(placeholder: re.Match[str]) -> str:
        value = values.get(placeholder[1], placeholder[0])
        return "" if value is None else str(value)

    return PLACEHOLDER.sub(fill, word)


def _quoted(printed: bytes) -> str:
    return quote(printed[:_QUOTED_BYTES].decode(errors="replace"))


def _refuse_case_placeholders(words: list[str]) -> None:
    for name in PLACEHOLDER.findall(" ".join(words)):
        if name in _CASE_KEYS:
            raise WebbenchError(
                f"a worker serves many cases, so it reads `{name}` from each request; remove {{{name}}}"
            )
