"""Which files hold cases, and which of those cases a run leaves out."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path

import pytest

from ..cases import folders, templates
from ..cases.model import Case, Reader, suffix_of
from ..cases.readers import read_cases
from ..errors import InputError, WebbenchError
from ..expressions import parse_threshold
from ..extractors.recorded import SUFFIX as RECORDING
from ..files import distinct_file_names
from ..judging import snapshots
from ..judging.toolbox import Toolbox
from ..rules import check_keys, check_types
from ..settings import Effective, Tree
from ..stand_ins import refuse_pointer

_DATA_SUFFIXES = (".json", ".jsonl", ".yaml", ".yml")


def _refusing(cause: str) -> Reader:
    def read(path: Path) -> list[Case]:
        raise InputError(path, cause)

    return Reader(bool, read)


class Catalog:
    def __init__(self, config: pytest.Config, tree: Tree, toolbox: Callable[[], Toolbox]) -> None:
        self._config, self._tree, self._toolbox = config, tree, toolbox
        self._readers: dict[Path, Reader | None] = {}
        self._owners: dict[tuple[Path, str], Path] = {}
        self._read: set[Path] = set()

    @cached_property
    def _arguments(self) -> dict[Path, bool]:
        """The paths on the command line, and whether each is wanted whole."""
        if self._config.args_source is not pytest.Config.ArgsSource.ARGS:
            return {}
        here, paths = self._config.invocation_params.dir, dict[Path, bool]()
        for name, selection, _ in (argument.partition("::") for argument in self._config.args):
            path = Path(os.path.normpath(here / name))
            paths[path] = paths.get(path, False) or not selection
        return paths

    def reader_for(self, path: Path) -> Reader | None:
        if path not in self._readers:
            try:
                self._readers[path] = self._claim(path, self._tree.at(path.parent))
            except OSError as error:
                self._readers[path] = _refusing(f"cannot be read: {error.strerror}")
        return self._readers[path]

    def _claim(self, path: Path, settings: Effective) -> Reader | None:
        if not settings.extractors or path.suffix in (".py", ".pyc") or path.name.endswith(RECORDING):
            return None
        parents = (path, *path.parents)
        is_named, is_in_paths = (any(it in group for it in parents) for group in (self._arguments, settings.paths))
        if (
            snapshots.FOLDER in path.parts
            or settings.snapshot_dir in parents
            or (settings.paths and not (is_named or is_in_paths))
        ):
            return None
        for template in settings.templates:
            if (reader := templates.reader(template, settings.origin("cases").folder)).claims(path):
                return reader
        if folders.is_source(path):
            elsewhere = snapshots.relocated(path.parent, settings.snapshot_dir).glob("snapshot.*")
            return (
                folders.READER if is_named or is_in_paths or folders.is_fixture(path.parent) or any(elsewhere) else None
            )
        if path.name.lower().startswith(("expected.", "snapshot.")) and path not in self._arguments:
            is_among_cases = is_in_paths and not settings.templates
            return folders.READER if folders.has_lost_its_source(path, is_among_cases=is_among_cases) else None
        if found := next((reader for reader in self._toolbox().readers.values() if reader.claims(path)), None):
            return found
        if path.suffix.lower() in _DATA_SUFFIXES:
            refuse_pointer(path)  # it may stand for a dataset
        had_cases = snapshots.relocated(path.parent / snapshots.FOLDER / path.stem, settings.snapshot_dir).is_dir
        if path.suffix.lower() in _DATA_SUFFIXES and (path in self._arguments or path in settings.paths or had_cases()):
            shapes = ", ".join(self._toolbox().readers)
            return _refusing(
                f"is not a dataset of a known shape ({shapes})" if path.stat().st_size else "the dataset is empty"
            )
        return None

    def cases_in(self, path: Path, reader: Reader) -> tuple[list[Case], dict[str, str]]:
        """The cases that run under this file, and the snapshot stem of every case that it mentions."""
        self._read.add(path)
        cases, toolbox = read_cases(reader, path), self._toolbox()
        stems = distinct_file_names([case.name for case in cases])
        own = [it for it in cases if not it.home or self._owners.setdefault((path.parent, it.name), path) == path]
        is_alone = self._arguments.get(path) and not any(folder in self._arguments for folder in path.parents)
        for case in own:
            if case.home and is_alone:  # the user named this category, not its neighbours
                case.rules = [rule for rule in case.rules if self._arguments.get(rule.path or path)]
            check_types(case.rules, toolbox.rules)
            check_keys(case.rules, toolbox.rules)
            if fault := toolbox.unknown_metric((parse_threshold(it).metric for it in case.thresholds), per_case=True):
                raise InputError(case.path or path, fault, case.line)
        return own, stems

    def has_read(self, root: Path | None) -> bool:
        return any(root is None or path.is_relative_to(root) for path in self._read)

    def is_walked(self, root: Path) -> bool:
        """Whether this run looks through all of a folder."""
        if not self._arguments:
            return root == self._config.rootpath or any(
                root.is_relative_to(self._config.invocation_params.dir / it) for it in self._config.args
            )
        return any(map(root.is_relative_to, self._arguments))

    def broken_links(self, folder: Path) -> Iterator[Path]:
        """Links to cases that are not there, as before `git annex get`. pytest passes over them."""
        with suppress(OSError, WebbenchError), os.scandir(folder) as entries:
            for path in sorted(Path(it) for it in entries if it.is_symlink() and not it.name.startswith(".")):
                if not path.exists() and self.is_walked(path) and (settings := self._tree.at(folder)).extractors:
                    is_named = any(map(path.is_relative_to, self._arguments)) or not settings.paths
                    if any(map(path.is_relative_to, settings.paths)) or (is_named and suffix_of(path) == ".jsonl"):
                        yield path

    def shares_stem(self, path: Path) -> bool:
        """Whether a neighbour, such as data.json beside data.jsonl, keeps its snapshots in the same folder."""
        return any(
            other != path and other.stem == path.stem and self.reader_for(other) for other in path.parent.iterdir()
        )

    def unread(self, folder: Path, settings: Effective) -> Iterator[Path]:
        """The files with cases that these settings reach, but that this run did not collect."""
        config = self._config
        tested = (
            [path for it in config.getini("testpaths") for path in config.rootpath.glob(it)]
            if folder == config.rootpath
            else []
        )
        return self._unread_in(settings.paths or tested or [folder])

    def unread_in_reach(self) -> Iterator[Path]:
        """The files with cases that pytest was pointed at, but did not collect."""
        here = self._config.invocation_params.dir
        return self._unread_in(list(self._arguments) or [here / argument for argument in self._config.args])

    def _unread_in(self, roots: list[Path]) -> Iterator[Path]:
        for root in roots:
            for path in self._walk(root):
                with suppress(WebbenchError):
                    if path not in self._read and self.reader_for(path):
                        yield path

    def _walk(self, root: Path) -> Iterator[Path]:
        ignored = self._config.getini("norecursedirs")
        yield from [root] if root.is_file() else ()
        for parent, names, files in os.walk(root):
            names[:] = sorted(
                it
                for it in names
                if not any(fnmatch(it, pattern) for pattern in ignored) and not Path(parent, it, "pyvenv.cfg").exists()
            )
            yield from (Path(parent, name) for name in sorted(files))
