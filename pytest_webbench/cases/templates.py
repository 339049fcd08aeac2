"""Flat trees, where path templates say which files belong together."""

import os
import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from urllib.parse import quote

from ..errors import InputError, place
from ..inputs.files import relative_path
from ..settings.layers import FILE_NAME
from ..settings.schema import PLACEHOLDER, Template
from .expectations import add_expectations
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
    return Path(relative_path(base / Path(template).expanduser(), base)).as_posix()


def _values_in(path: Path, template: str | None, base: Path) -> dict[str, str]:
    """What each placeholder stands for in this path; empty if the path does not fit the template."""
    if not template:
        return {}
    relative = relative_path(path, base).replace(os.sep, "/")
    if match := _pattern(_from_base(template, base)).fullmatch(relative):
        return match.groupdict()
    return {}


def fits(path: Path, template: str, base: Path) -> bool:
    return path.name != FILE_NAME and bool(_values_in(path, template, base))


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()


@lru_cache
def _listing(folder: Path, modified: int) -> dict[str, Path]:
    """A folder's files by folded name. It is asked for each case, and listed again only once it has been modified."""
    return {_folded(path.name): path for path in folder.glob("*")}


def _as_saved(path: Path) -> Path:
    """The path in the letter case of a file that exists, if there is one."""
    if path.exists() or not path.parent.is_dir():
        return path
    return _listing(path.parent, path.parent.stat().st_mtime_ns).get(_folded(path.name), path)


def _filled(template: str, values: dict[str, str], base: Path) -> Path:
    """The path that a template gives."""
    relative = PLACEHOLDER.sub(lambda placeholder: values[placeholder[1]], _from_base(template, base))
    return _as_saved(Path(os.path.normpath(base / relative)))


def _address(template: str, values: dict[str, str]) -> str:
    """The URL that a template gives. A `#`, `?` or `%` in a file's name is text there; its folders stay folders."""
    return PLACEHOLDER.sub(lambda placeholder: quote(os.fsencode(values[placeholder[1]])), template)


def _add_expectations_if_any(case: Case, path: Path) -> None:
    """A case need not have any, so a file that narrowly misses the name is refused rather than passed over."""
    for name in (f"{path.stem}.yaml", f"{path.stem}.yml", f"{path.name}.txt"):
        near_miss = _as_saved(path.with_name(name))
        if near_miss != path and near_miss.name != FILE_NAME and near_miss.is_file():
            raise InputError(near_miss, f"would not be read; the template asks for {path.name}")
    if os.path.lexists(path) and path.name != FILE_NAME:
        add_expectations(case, path)
        case.rules_are_promises = True


def reader(template: Template, base: Path) -> Reader:
    """It claims each source, and each companion of a source that is not there, so that the lack is reported."""

    def values_in_companion(path: Path) -> dict[str, str]:
        return _values_in(path, template.expected, base) or _values_in(path, template.expectations, base)

    def claims(path: Path) -> bool:
        if path.suffix == ".py" or path.name == FILE_NAME:
            return False
        if values := values_in_companion(path):
            return not _filled(template.source, values, base).is_file()
        return fits(path, template.source, base)

    def read(path: Path) -> list[Case]:
        values = values_in_companion(path) or _values_in(path, template.source, base)
        source = _filled(template.source, values, base)
        case = Case(name=".".join(values.values()), source=Source.of(source))
        if template.expected:
            expected = _filled(template.expected, values, base)
            case.reference = Reference.of(expected)
            if not expected.is_file():
                case.problem = f"{place(source)} has no expected file {place(expected)}"
        if not source.is_file():
            case.problem = f"{place(path)} has no source {place(source)}"
        elif template.expectations:
            _add_expectations_if_any(case, _filled(template.expectations, values, base))
        if template.url and not case.url:
            case.url = _address(template.url, values)
        return [case]

    return Reader(claims, read, single=True)
