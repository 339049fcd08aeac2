"""Where a run looks for cases."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path

import pytest

from ..cases import folders
from ..errors import WebbenchError
from ..settings.effective import Effective, Tree

# pytest's default `norecursedirs`, but for hidden folders. A user who has never heard of it may name a topic so.
_SKIPPED_BY_DEFAULT = ("build", "dist", "venv", "node_modules", "*.egg", "CVS", "_darcs", "{arch}")
_TOOLS_FOLDERS = (".git", ".hg", ".svn", ".tox", ".nox", ".ipynb_checkpoints", "__pycache__")
_TOOLS_MARKERS = ("pyvenv.cfg", "conda-meta", "CACHEDIR.TAG")


def _is_made_by_a_tool(folder: Path) -> bool:
    """Such a folder is large, and what looks like a case in it is a copy or a stranger's."""
    if folder.name in _TOOLS_FOLDERS or any((folder / marker).exists() for marker in _TOOLS_MARKERS):
        return True
    if folder.name == "node_modules":
        return folder.with_name("package.json").exists()
    if folder.parent.name == "build" and folder.name.partition(".")[0] in ("lib", "bdist"):
        return any(folder.parent.with_name(name).exists() for name in ("setup.py", "pyproject.toml"))
    return False


def _is_under(path: Path, roots: list[Path]) -> bool:
    return any(map(path.is_relative_to, roots))


class Territory:
    def __init__(self, config: pytest.Config, tree: Tree) -> None:
        self._config, self._tree = config, tree
        self._asked = set(self.roots)  # by the user, for tests of any kind
        self._entered: set[Path] = set()  # by us, for cases alone

    @cached_property
    def arguments(self) -> dict[Path, bool]:
        """The paths on the command line, and whether each is wanted whole."""
        paths: dict[Path, bool] = {}
        if self._config.args_source is pytest.Config.ArgsSource.ARGS:
            for argument in self._config.args:
                path = self._path_of(argument)
                paths[path] = paths.get(path, False) or "::" not in argument
        return paths

    @property
    def roots(self) -> list[Path]:
        """Where pytest's collection starts."""
        return list(map(self._path_of, self._config.args))

    def _path_of(self, argument: str) -> Path:
        return Path(os.path.normpath(self._config.invocation_params.dir / argument.partition("::")[0]))

    def extend(self, settings: Effective) -> None:
        """Have a bare `pytest` look in `paths` and in the templates' folders too; in a flag's, wherever it is started."""
        config = self._config
        if self.arguments:
            return
        wanted = []
        if config.invocation_params.dir == config.rootpath and settings.extractors:
            wanted = [*settings.paths, *settings.template_folders]
        elif config.option.webbench_cases:
            wanted = settings.template_folders
        for path in wanted:
            if path.exists() and not _is_under(path, self.roots):
                config.args = [*config.args, str(path)]
                (self._asked if path in settings.paths else self._entered).add(path)

    def is_named(self, path: Path) -> bool:
        return any(step in self.arguments for step in (path, *path.parents))

    def is_walked(self, path: Path) -> bool:
        """Whether this run looks through all of a folder."""
        if self.arguments:
            return self.is_named(path)
        return path == self._config.rootpath or _is_under(path, self.roots)

    def may_hold_cases(self, path: Path, settings: Effective) -> bool:
        if not settings.extractors:
            return False
        return not settings.paths or self.is_named(path) or _is_under(path, settings.paths + settings.template_folders)

    def is_skipped_by_pytest(self, folder: Path) -> bool:
        return any(fnmatch(folder.name, pattern) for pattern in self._config.getini("norecursedirs"))

    def enter(self, folder: Path) -> None:
        self._entered.add(folder)

    def is_only_ours(self, path: Path) -> bool:
        """Whether pytest would not come here but for us, so that it must collect nothing but cases."""
        if not self._entered:
            return False
        for step in (path, *path.parents):
            if step in self._asked or step in self._entered:
                return step not in self._asked
        return False

    def is_searched(self, folder: Path) -> bool:
        """Whether cases are looked for in a folder, which may be one that `norecursedirs` keeps pytest out of."""
        if _is_made_by_a_tool(folder):
            return False
        if not self.is_skipped_by_pytest(folder):
            return True
        try:
            settings = self._tree.at(folder)
        except WebbenchError:  # which collecting it will report
            return True
        homes = [path for path in settings.paths + settings.template_folders if path != self._config.rootpath]
        if _is_under(folder, homes) or any(home.is_relative_to(folder) for home in homes):
            return True
        if not self.may_hold_cases(folder, settings):
            return False
        return any(fnmatch(folder.name, pattern) for pattern in _SKIPPED_BY_DEFAULT) or folders.is_fixture(folder)

    def walk(
        self, root: Path, is_wanted: Callable[[str], bool] = bool, above: frozenset[Path] = frozenset()
    ) -> Iterator[Path]:
        """The links, and the files with a wanted name, in which cases are looked for."""
        if not root.is_dir():
            yield root
        elif (real := root.resolve()) not in above:  # a link may lead in a circle
            with suppress(OSError):
                for entry in sorted(os.scandir(root), key=lambda entry: entry.name):
                    if not entry.is_dir():
                        if entry.is_symlink() or is_wanted(entry.name):
                            yield root / entry.name
                    elif self.is_searched(root / entry.name):
                        yield from self.walk(root / entry.name, is_wanted, above | {real})

    def is_ignored(self, folder: Path) -> bool:
        """Whether --ignore or the like keeps pytest out of a folder, which need not exist."""
        for step in (folder, *folder.parents):
            if step in self.roots:
                return False
            if self._config.hook.pytest_ignore_collect(collection_path=step, config=self._config):
                return True
        return False
