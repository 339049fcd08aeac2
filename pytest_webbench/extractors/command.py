"""Any program as an extractor. There is no shell, so a case's text stays one argument."""

import os
import re
import shlex
import shutil
import signal
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..cases.model import CaseInput
from ..errors import LimitError, WebbenchError
from ..inputs import limits
from ..inputs.quoting import quote
from ..settings.schema import PLACEHOLDER, Spec

KINDS = ("cmd", "worker")  # of the specs that name a program

_ON_WINDOWS = os.name == "nt"
_WINDOWS_PATH = re.compile(r"""\s*["']?(?:[A-Za-z]:|\.\.?|\\)\\""")  # starts with C:\, .\, ..\ or \\
_CMD_SYNTAX = re.compile(r'["%&<>^|\r\n]')  # no quoting makes all of these plain text for a batch file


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
