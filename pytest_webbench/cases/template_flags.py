"""What was typed after --webbench-cases, as a template that is known to match."""

import os
import re
import shlex
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ..errors import WebbenchError, place
from ..inputs.quoting import list_some
from ..settings.layers import FILE_NAME, Origin
from ..settings.schema import PLACEHOLDER, Template
from . import folders, templates

_ONE_STAR = re.compile(r"([^*]*?)(?:(?<=/)\*\*/)?\*([^*]*)")  # as in docs/*.pdf and docs/**/*.pdf
_MOST_SUGGESTED = 4


class TemplateFlags:
    """Paths start from `here`. Folders named `snapshots` are ours, and hold no sources."""

    def __init__(self, here: Origin, snapshots: str) -> None:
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
