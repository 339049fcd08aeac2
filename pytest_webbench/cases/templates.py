"""Flat trees, where path templates say which files belong together."""

import os
import re
import shlex
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from urllib.parse import quote

from ..errors import InputError, WebbenchError, place
from ..inputs.files import relative_path
from ..inputs.quoting import list_some
from ..settings.layers import FILE_NAME, SettingOrigin
from ..settings.schema import PLACEHOLDER, Template
from . import folders, templates
from .expectations import add_expectations
from .model import Case, Reader, Reference, Source

_VISIBLE_NAME = "[^/.][^/]*"
_ONE_STAR = re.compile(r"([^*]*?)(?:(?<=/)\*\*/)?\*([^*]*)")  # as in docs/*.pdf and docs/**/*.pdf
_MOST_SUGGESTED = 4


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


class TemplateFlags:
    """Paths start from `here`. Folders named `snapshots` are ours, and hold no sources."""

    def __init__(self, here: SettingOrigin, snapshots: str) -> None:
        self._here, self._snapshots = here, snapshots

    def source_template(self, typed: str) -> str:
        """A glob with one `*`, or a folder with one type of file, can mean only one template and is taken for it."""
        try:
            template = Template(self._with_placeholder(typed.replace(os.sep, "/")))
            self._refuse_if_idle(template)
        except ValueError as error:
            raise WebbenchError(f"--webbench-cases {shlex.quote(typed)}: {error}") from None
        return template.source

    def _with_placeholder(self, text: str) -> str:
        if "name" in PLACEHOLDER.findall(text):
            return text
        if star := _ONE_STAR.fullmatch(text):
            return f"{star[1]}{{name}}{star[2]}"
        path = self._here.path(text)
        if text and path.is_dir():
            return self._only_template_of(text)
        if path.is_file():
            meant = Path(text).with_name(f"{{name}}{path.suffix}").as_posix()
            raise ValueError(f"that is one file, perhaps from a * that the shell expanded; write {meant!r}")
        raise ValueError("it is no folder and has no {name}; write a template such as 'docs/{name}.pdf'")

    def _only_template_of(self, folder: str) -> str:
        path = self._here.path(folder)
        if folders.has_fixtures(path) or folders.is_fixture(path):
            raise ValueError("fixture folders need no template; give the path without the flag")
        choices = self._templates_of(folder)
        if not choices:
            raise ValueError("the folder has no documents")
        if len(choices) > 1:
            raise ValueError(f"the folder has several types of file; choose among {_suggestions(choices)}")
        return choices[0]

    def _refuse_if_idle(self, template: Template) -> None:
        folder = template.folders[0]
        path = self._here.path(folder)
        if not path.is_dir():
            raise ValueError(f"there is no folder {place(path)}")
        reader = templates.reader(template, self._here.folder)
        is_deep = path != self._here.folder or "/" in template.source.partition("{")[2]
        if any(map(reader.claims, self._files_in(path, is_deep=is_deep))):
            return
        if choices := self._templates_of(folder):
            raise ValueError(f"no file matches; the folder has {_suggestions(choices)}")
        raise ValueError("no file matches")

    def _templates_of(self, folder: str) -> list[str]:
        """One for each type of file in a folder, the most common first."""
        path = self._here.path(folder)
        suffixes: Counter[str] = Counter()
        for file in self._files_in(path, is_deep=path != self._here.folder):
            if file.suffix not in ("", ".py", ".pyc") and file.name != FILE_NAME:
                suffixes[_whole_suffix(file)] += 1
        return [Path(folder, f"{{name}}{suffix}").as_posix() for suffix, _ in suffixes.most_common()]

    def _files_in(self, folder: Path, *, is_deep: bool) -> Iterator[Path]:
        seen = set()
        for parent, subfolders, names in os.walk(folder, followlinks=True):
            real = Path(parent).resolve()
            if real in seen:  # a link may lead in a circle
                subfolders.clear()
                continue
            seen.add(real)
            for name in sorted(filter(self._may_hold_a_source, names)):
                yield Path(parent, name)
            if not is_deep:
                return
            subfolders[:] = sorted(filter(self._may_hold_a_source, subfolders))

    def _may_hold_a_source(self, name: str) -> bool:
        return not name.startswith(".") and name != self._snapshots


def _whole_suffix(file: Path) -> str:
    if file.suffix.lower() == ".gz":
        return "".join(file.suffixes[-2:]).lower()
    return file.suffix.lower()


def _suggestions(choices: list[str]) -> str:
    return list_some(choices, _MOST_SUGGESTED, repr)
