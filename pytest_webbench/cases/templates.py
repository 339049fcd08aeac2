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
from . import folders
from .expectations import add_expectations
from .model import Case, Reader, Reference, Source

_VISIBLE_NAME = "[^/.][^/]*"
_ONE_STAR = re.compile(r"([^*]*?)(?:(?<=/)\*\*/)?\*([^*]*)")  # as in docs/*.pdf and docs/**/*.pdf
_MOST_SUGGESTED = 4


@cache
def _compile_template(template: str) -> re.Pattern[str]:
    """Return a regular expression for the paths that fit a template, with a group for each placeholder.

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
def _relative_template(template: str, base: Path) -> str:
    """Return a template relative to `base`, so that `./html`, `../data/html` and an absolute path are spelt alike."""
    return Path(relative_path(base / Path(template).expanduser(), base)).as_posix()


def _placeholder_values(path: Path, template: str | None, base: Path) -> dict[str, str]:
    """Return what each placeholder stands for in this path; empty if the path does not fit the template."""
    if not template:
        return {}
    relative = relative_path(path, base).replace(os.sep, "/")
    if match := _compile_template(_relative_template(template, base)).fullmatch(relative):
        return match.groupdict()
    return {}


def fits(path: Path, template: str, base: Path) -> bool:
    """Whether a path matches a template that starts from `base`. A settings file never does."""
    return path.name != FILE_NAME and bool(_placeholder_values(path, template, base))


def _fold_name(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()


@lru_cache
def _files_by_folded_name(folder: Path, modified: int) -> dict[str, Path]:
    """Return a folder's files by folded name. Cached, since each case asks; `modified` outdates the cache."""
    return {_fold_name(path.name): path for path in folder.glob("*")}


def _match_letter_case(path: Path) -> Path:
    """Return the path in the letter case of a file that exists, or unchanged if there is none."""
    if path.exists() or not path.parent.is_dir():
        return path
    return _files_by_folded_name(path.parent, path.parent.stat().st_mtime_ns).get(_fold_name(path.name), path)


def _fill_path(template: str, values: dict[str, str], base: Path) -> Path:
    """Return the path that a template gives for these values."""
    relative = PLACEHOLDER.sub(lambda placeholder: values[placeholder[1]], _relative_template(template, base))
    return _match_letter_case(Path(os.path.normpath(base / relative)))


def _fill_url(template: str, values: dict[str, str]) -> str:
    """Return the URL that a template gives. A `#`, `?` or `%` in a file's name is quoted; its slashes are not."""
    return PLACEHOLDER.sub(lambda placeholder: quote(os.fsencode(values[placeholder[1]])), template)


def _add_expectations_if_any(case: Case, path: Path) -> None:
    """Add the expectations at `path`, if that file exists.

    Since the file is optional, one that narrowly misses its name is refused rather than ignored.
    """
    for name in (f"{path.stem}.yaml", f"{path.stem}.yml", f"{path.name}.txt"):
        near_miss = _match_letter_case(path.with_name(name))
        if near_miss != path and near_miss.name != FILE_NAME and near_miss.is_file():
            raise InputError(near_miss, f"would not be read; the template asks for {path.name}")
    if os.path.lexists(path) and path.name != FILE_NAME:
        add_expectations(case, path)
        case.rules_are_promises = True


def reader(template: Template, base: Path) -> Reader:
    """Return the reader of the flat tree that a template describes.

    It claims each source. It also claims a reference or expectations file whose source is missing, so that this is
    reported.
    """

    def values_in_companion(path: Path) -> dict[str, str]:
        values = _placeholder_values(path, template.expected, base)
        return values or _placeholder_values(path, template.expectations, base)

    def claims(path: Path) -> bool:
        if path.suffix == ".py" or path.name == FILE_NAME:
            return False
        if values := values_in_companion(path):
            return not _fill_path(template.source, values, base).is_file()
        return fits(path, template.source, base)

    def read(path: Path) -> list[Case]:
        """Return the one case that a file belongs to. A missing source or expected file becomes its `problem`."""
        values = values_in_companion(path) or _placeholder_values(path, template.source, base)
        source = _fill_path(template.source, values, base)
        case = Case(name=".".join(values.values()), source=Source.of(source))
        if template.expected:
            expected = _fill_path(template.expected, values, base)
            case.reference = Reference.of(expected)
            if not expected.is_file():
                case.problem = f"{place(source)} has no expected file {place(expected)}"
        if not source.is_file():
            case.problem = f"{place(path)} has no source {place(source)}"
        elif template.expectations:
            _add_expectations_if_any(case, _fill_path(template.expectations, values, base))
        if template.url and not case.url:
            case.url = _fill_url(template.url, values)
        return [case]

    return Reader(claims, read, single=True)


class TemplateFlags:
    """Turns the values of `--webbench-cases` into templates, or says what is wrong with them.

    Paths start from `origin`. Folders named `snapshot_folder_name` hold no sources.
    """

    def __init__(self, origin: SettingOrigin, snapshot_folder_name: str) -> None:
        self._origin, self._snapshot_folder_name = origin, snapshot_folder_name

    def source_template(self, typed: str) -> str:
        """Return the source template that a flag's value means.

        A glob with one `*`, or a folder with one type of file, can mean only one template and is taken for it.
        """
        try:
            template = Template(self._with_placeholder(typed.replace(os.sep, "/")))
            self._refuse_if_unmatched(template)
        except ValueError as error:
            raise WebbenchError(f"--webbench-cases {shlex.quote(typed)}: {error}") from None
        return template.source

    def _with_placeholder(self, text: str) -> str:
        """Return a template, a glob or a folder as a template with `{name}`."""
        if "name" in PLACEHOLDER.findall(text):
            return text
        if star := _ONE_STAR.fullmatch(text):
            return f"{star[1]}{{name}}{star[2]}"
        path = self._origin.path(text)
        if text and path.is_dir():
            return self._only_template_of(text)
        if path.is_file():
            meant = Path(text).with_name(f"{{name}}{path.suffix}").as_posix()
            raise ValueError(f"that is one file, perhaps from a * that the shell expanded; write {meant!r}")
        raise ValueError("it is no folder and has no {name}; write a template such as 'docs/{name}.pdf'")

    def _only_template_of(self, folder: str) -> str:
        """Return the template for a folder's files. Refuse a folder that has no or several types of file."""
        path = self._origin.path(folder)
        if folders.has_fixtures(path) or folders.is_fixture(path):
            raise ValueError("fixture folders need no template; give the path without the flag")
        choices = self._templates_of(folder)
        if not choices:
            raise ValueError("the folder has no documents")
        if len(choices) > 1:
            raise ValueError(f"the folder has several types of file; choose among {_suggestions(choices)}")
        return choices[0]

    def _refuse_if_unmatched(self, template: Template) -> None:
        """Refuse a template that matches no file, and suggest those that would."""
        folder = template.folders[0]
        path = self._origin.path(folder)
        if not path.is_dir():
            raise ValueError(f"there is no folder {place(path)}")
        claims = reader(template, self._origin.folder).claims
        is_deep = path != self._origin.folder or "/" in template.source.partition("{")[2]
        if any(map(claims, self._files_in(path, is_deep=is_deep))):
            return
        if choices := self._templates_of(folder):
            raise ValueError(f"no file matches; the folder has {_suggestions(choices)}")
        raise ValueError("no file matches")

    def _templates_of(self, folder: str) -> list[str]:
        """Return a template for each type of file in a folder, the most common first."""
        path = self._origin.path(folder)
        suffixes: Counter[str] = Counter()
        for file in self._files_in(path, is_deep=path != self._origin.folder):
            if file.suffix not in ("", ".py", ".pyc") and file.name != FILE_NAME:
                suffixes[_whole_suffix(file)] += 1
        return [Path(folder, f"{{name}}{suffix}").as_posix() for suffix, _ in suffixes.most_common()]

    def _files_in(self, folder: Path, *, is_deep: bool) -> Iterator[Path]:
        """Yield a folder's files, and if `is_deep` those of its subfolders, but for hidden ones and snapshots."""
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
        return not name.startswith(".") and name != self._snapshot_folder_name


def _whole_suffix(file: Path) -> str:
    """Return a file's suffix in lower case, such as `.html` or `.html.gz`."""
    if file.suffix.lower() == ".gz":
        return "".join(file.suffixes[-2:]).lower()
    return file.suffix.lower()


def _suggestions(choices: list[str]) -> str:
    return list_some(choices, _MOST_SUGGESTED, repr)
