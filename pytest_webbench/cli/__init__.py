"""The `webbench` command. Each subcommand is a module with a `run`, imported only when it is asked for."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from .. import cycle_collector
from ..errors import WebbenchError
from ..inputs.masking import mask
from ..inputs.quoting import printable
from .arguments import parse


def main(argv: Sequence[str] | None = None) -> int:
    """Run a subcommand and return its exit code, which is 2 for a fault in what the user gave."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a Windows pipe has a code page that lacks most scripts
        sys.stdout.reconfigure(errors="backslashreplace")
    with cycle_collector.slowed():
        return _run(argv)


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
