"""Errors whose message is written for the user and shown without a traceback."""

import os
import traceback
from collections.abc import Iterable
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path
from typing import Any

_LEAST_SIMILARITY = 0.6  # a known name that is less like a misspelt one is not suggested


class WebbenchError(ValueError):
    """A fault in what the user gave us."""


class LimitError(WebbenchError):
    """Input past a stated limit."""


class NoWitnessError(WebbenchError):
    """A source that is in order, but has no text to hold an output to, such as a scan."""


class InputError(WebbenchError):
    """A fault in one of the user's files."""

    def __init__(self, path: Path, cause: str, line: int | None = None) -> None:
        super().__init__(f"{place(path, line)}: {cause}")


def place(path: Path, line: int | None = None) -> str:
    """Return `file:line` as an editor would open it, relative to the working folder if the file is under it."""
    shown = str(path).removeprefix(f"{Path.cwd()}{os.sep}")
    if line:
        return f"{shown}:{line}"
    return shown


def nearest(name: str, known: Iterable[str], cutoff: float = _LEAST_SIMILARITY) -> str | None:
    """Return the known name most like `name`, ignoring case, or None if none has a similarity of `cutoff` (0 to 1)."""
    by_lower_case = {candidate.lower(): candidate for candidate in known}
    matches = get_close_matches(name.lower(), by_lower_case, n=1, cutoff=cutoff)
    if not matches:
        return None
    return by_lower_case[matches[0]]


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Return the message for an unknown name. It suggests the nearest known name, or else lists them all."""
    names = sorted(known)
    if suggestion := nearest(name, names):
        hint = f"did you mean {suggestion!r}?"
    else:
        hint = f"known: {', '.join(names) or 'none'}"
    return f"unknown {what} {name!r}; {hint}"


def require(module: str, package: str) -> Any:
    """Import an optional dependency. If it is absent, say how to install it; if it is broken, say what broke."""
    try:
        return import_module(module)
    except ImportError as error:
        is_absent = isinstance(error, ModuleNotFoundError) and f"{module}.".startswith(f"{error.name}.")
        if is_absent:
            raise WebbenchError(f"cannot import {module} ({error}). Install it with: pip install {package}") from None
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith("<")]
        where = place(Path(frames[-1].filename), frames[-1].lineno)
        cause = f"{type(error).__name__}: {str(error).strip()}"
        raise WebbenchError(f"{module} is installed, but importing it stops at {where} with {cause}") from error


def line_at(text: str, position: int) -> int:
    """Return the number, from 1, of the line that holds this position."""
    return text.count("\n", 0, position) + 1
