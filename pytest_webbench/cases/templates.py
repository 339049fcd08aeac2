"""Flat trees, where a pair of path templates says which files belong together."""

import os
import re
from functools import cache
from pathlib import Path

from ..errors import place
from ..settings.schema import PLACEHOLDER, Template
from .model import Case, Reader, Reference, Source


@cache
def _pattern(template: str) -> re.Pattern[str]:
    parts, seen = PLACEHOLDER.split(template), set()
    for index, part in enumerate(parts):
        if index % 2:
            is_nested = index == 1 and parts[0].endswith("/") and "/" not in "".join(parts[2:])  # subfolders count too
            parts[index] = (
                f"(?P={part})" if part in seen else rf"(?P<{part}>{'(?:[^/.][^/]*/)*' * is_nested}[^/.][^/]*)"
            )
            seen.add(part)
        else:
            parts[index] = re.escape(part)
    return re.compile("".join(parts), re.IGNORECASE)


@cache
def _from_base(side: str, base: Path) -> str:
    """One spelling for `./html`, `../data/html` and an absolute path."""
    return Path(os.path.relpath(base / Path(side).expanduser(), base)).as_posix()


def reader(template: Template, base: Path) -> Reader:
    def match(path: Path, side: str | None) -> dict[str, str] | None:
        found = side and _pattern(_from_base(side, base)).fullmatch(os.path.relpath(path, base).replace(os.sep, "/"))
        return found.groupdict() if found else None

    def fill(side: str, values: dict[str, str]) -> Path:
        path = Path(os.path.normpath(base / PLACEHOLDER.sub(lambda name: values[name[1]], _from_base(side, base))))
        others = () if path.exists() else path.parent.glob("*")
        return next((other for other in others if other.name.lower() == path.name.lower()), path)

    def claims(path: Path) -> bool:
        if values := match(path, template.expected):
            return not fill(template.source, values).is_file()
        return bool(match(path, template.source)) and path.suffix != ".py" and path.name != "webbench.yaml"

    def read(path: Path) -> list[Case]:
        values = match(path, template.expected) or match(path, template.source) or {}
        case = Case(name=".".join(values.values()), source=Source.of(source := fill(template.source, values)))
        if not source.is_file():
            case.problem = f"{place(path)} has no source {place(source)}"
        if template.expected:
            case.reference = Reference.of(expected := fill(template.expected, values))
            if not expected.is_file():
                case.problem = f"{place(source)} has no expected file {place(expected)}"
        return [case]

    return Reader(claims, read, single=True)
