"""The `webbench` command. Each subcommand is a module with a `run`, imported only when it is asked for."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from ..errors import WebbenchError
from ..inputs.masking import mask
from ..inputs.quoting import printable
from .arguments import parse

# Python looks for cycles after 700 new objects, which takes a fifth of the time of a command that reads documents.
_OBJECTS_PER_COLLECTION = 100_000


def main(argv: Sequence[str] | None = None) -> int:
    """Run a subcommand and return its exit code, which is 2 for a fault in what the user gave."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a Windows pipe has a code page that lacks most scripts
        sys.stdout.reconfigure(errors="backslashreplace")
    thresholds = gc.get_threshold()
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    try:
        return _run(argv)
    finally:
        gc.set_threshold(*thresholds)


def _run(argv: Sequence[str] | None) -> int:
    arguments = parse(argv)
    command = import_module(f".{arguments.command}", __name__)
    try:
        return int(command.run(arguments))
    except BrokenPipeError:  # as after `| head`; Python would fail again when it flushes at its exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except WebbenchError as error:
        print(f"webbench: {printable(mask(str(error)))}", file=sys.stderr)
        return 2
