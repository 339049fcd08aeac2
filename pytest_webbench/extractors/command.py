"""Any program as an extractor. There is no shell, so a case's text stays one argument."""

import os
import re
import shlex
import signal
import subprocess
from collections.abc import Callable
from pathlib import Path

from ..cases.model import CaseInput
from ..errors import LimitError, WebbenchError
from ..inputs import limits
from ..settings.schema import Spec

_ON_WINDOWS = os.name == "nt"
_WINDOWS_PATH = re.compile(r"""\s*["']?(?:[A-Za-z]:|\.\.?|\\)\\""")  # starts with C:\, .\, ..\ or \\


def words_of(spec: Spec) -> list[str]:
    """The program and its arguments, quoted as in a POSIX shell.

    On Windows, and wherever the program is written as a Windows path, a backslash is not an escape.
    """
    line = spec.spec.removeprefix("cmd:")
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
        raise WebbenchError("`cmd:` needs a command, as in 'cmd:node extract.js {path}'")
    return words


def locate(program: str, base: Path) -> str:
    """A bare name is left for PATH. A path is taken from `base`, where Windows itself would not look."""
    if _ON_WINDOWS or _WINDOWS_PATH.match(program):
        program = program.replace("\\", "/")
    if "/" not in program:
        return program
    return str(base.absolute() / program)


def command(spec: Spec, base: Path) -> Callable[..., str]:
    words = words_of(spec)

    def run(case: CaseInput, path: Path | None = None) -> str:
        values = {
            **spec.options,
            "path": path,
            "url": case.url,
            "page": case.page,
            "query": case.query,
            "name": case.name,
        }

        def fill(found: re.Match[str]) -> str:
            value = values.get(found[1], found[0])
            return "" if value is None else str(value)

        arguments = [re.sub(r"\{(\w+)\}", fill, word) for word in words]
        arguments[0] = locate(arguments[0], base)
        with Path(path or os.devnull).open("rb") as source:
            process = subprocess.Popen(arguments, stdin=source, stdout=subprocess.PIPE, cwd=base)
        with process:
            assert process.stdout
            output = process.stdout.read(limits.FILE_BYTES + 1)
            if len(output) > limits.FILE_BYTES:
                process.kill()
                raise LimitError(f"{words[0]} printed more than the limit of {limits.FILE_BYTES >> 20} MiB")
        if process.returncode:
            raise WebbenchError(f"{words[0]} {ending(process.returncode)}")
        try:
            return output.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            raise WebbenchError(f"the output of {words[0]} is not UTF-8 at byte {error.start}") from None

    return run


def ending(code: int) -> str:
    return f"was killed by signal {-code} ({signal.strsignal(-code)})" if code < 0 else f"exited with code {code}"
