"""Flat trees, where a pair of path templates says which files belong together."""

import os
import re
from functools import cache
from pathlib import Path

from ..errors import place
from ..settings.layers import FILE_NAME
from ..settings.schema import PLACEHOLDER, Template
from .model import Case, Reader, Reference, Source

_VISIBLE_NAME = "[^/.][^/]*"


@cache
def _pattern(template: str) -> re.Pattern[str]:
    """What matches the paths that fit a template, with a group for each placeholder.

    Where the file's name starts with the first placeholder, as in `html/{name}.html`, that one spans subfolders too.
    """
    start, *rest = PLACEHOLDER.split(template)
    names = rest[0::2]
    literals = rest[1::2]  # what follows each placeholder
    spans_folders = start.endswith("/") and "/" not in "".join(literals)
    pattern = re.escape(start)
    for index, (name, literal) in enumerate(zip(names, literals, strict=True)):
        if name in names[:index]:
            pattern += f"(?P={name})"
        elif index == 0 and spans_folders:
            pattern += f"(?P<{name}>(?:{_VISIBLE_NAME}/)*{_VISIBLE_NAME})"
        else:
            pattern += f"(?P<{name}>{_VISIBLE_NAME})"
        pattern += re.escape(literal)
    return re.compile(pattern, re.IGNORECASE)


@cache
def _from_base(template: str, base: Path) -> str:
    """One spelling for `./html`, `../data/html` and an absolute path."""
    return Path(os.path.relpath(base / Path(template).expanduser(), base)).as_posix()


def _values_in(path: Path, template: str | None, base: Path) -> dict[str, str]:
    """What each placeholder stands for in this path; empty if the path does not fit the template."""
    if not template:
        return {}
    relative = os.path.relpath(path, base).replace(os.sep, "/")
    if match := _pattern(_from_base(template, base)).fullmatch(relative):
        return match.groupdict()
    return {}


def _filled(template: str, values: dict[str, str], base: Path) -> Path:
    """The path that a template gives, in the letter case of a file that exists if there is one."""
    relative = PLACEHOLDER.sub(lambda placeholder: values[placeholder[1]], _from_base(template, base))
    path = Path(os.path.normpath(base / relative))
    if not path.exists():
        for sibling in path.parent.glob("*"):
            if sibling.name.lower() == path.name.lower():
                return sibling
    return path


def reader(template: Template, base: Path) -> Reader:
    """It claims each source, and each expected file that lacks its source, so that the lack is reported."""

    def claims(path: Path) -> bool:
        if values := _values_in(path, template.expected, base):
            return not _filled(template.source, values, base).is_file()
        if path.suffix == ".py" or path.name == FILE_NAME:
            return False
        return bool(_values_in(path, template.source, base))

    def read(path: Path) -> list[Case]:
        values = _values_in(path, template.expected, base) or _values_in(path, template.source, base)
        source = _filled(template.source, values, base)
        case = Case(name=".".join(values.values()), source=Source.of(source))
        if not source.is_file():
            case.problem = f"{place(path)} has no source {place(source)}"
        if template.expected:
            expected = _filled(template.expected, values, base)
            case.reference = Reference.of(expected)
            if not expected.is_file():
                case.problem = f"{place(source)} has no expected file {place(expected)}"
        return [case]

    return Reader(claims, read, single=True)
