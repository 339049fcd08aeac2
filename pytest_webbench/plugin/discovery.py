"""Where a run looks for cases, which files hold them, and which of those cases it leaves out."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path

import pytest

from ..cases import folders, templates
from ..cases.datasets import read_cases
from ..cases.model import Case, Reader
from ..errors import InputError, WebbenchError
from ..extractors import recordings
from ..inputs.files import distinct_file_names
from ..inputs.git_leftovers import refuse_pointer
from ..rules import check_keys, check_types
from ..run.registry import Registry
from ..settings.effective import EffectiveSettings, SettingsTree
from ..settings.expressions import parse_threshold
from ..snapshots.folders import FIXTURE_STEM, FOLDER, SnapshotFolder, relocated

# pytest's default `norecursedirs`, but for hidden folders. A user who has never heard of it may name a topic so.
_SKIPPED_BY_DEFAULT = ("build", "dist", "venv", "node_modules", "*.egg", "CVS", "_darcs", "{arch}")
_TOOL_FOLDERS = (".git", ".hg", ".svn", ".tox", ".nox", ".ipynb_checkpoints", "__pycache__")
_TOOL_MARKERS = ("pyvenv.cfg", "conda-meta", "CACHEDIR.TAG")
DATA_SUFFIXES = (".json", ".jsonl", ".yaml", ".yml")
_DATASET_NAME = re.compile(r".*\.jsonl|.*\.test\.json|(?:ground-truth|evaldata|queries)\.json", re.IGNORECASE)


class SearchPaths:
    """The files and folders in which a run looks for cases."""

    def __init__(self, config: pytest.Config, tree: SettingsTree) -> None:
        self._config = config
        self._tree = tree
        self._user_roots = set(self.roots)  # the user asked for these, for tests of any kind
        self._case_only_roots: set[Path] = set()  # pytest enters these only because we ask it to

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

    def extend(self, settings: EffectiveSettings) -> None:
        """Add `paths` and the templates' folders to the arguments of a bare `pytest`.

        Those from settings are added only in the rootdir; those of `--webbench-cases` wherever pytest is started.
        """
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
                (self._user_roots if path in settings.paths else self._case_only_roots).add(path)

    def is_named(self, path: Path) -> bool:
        """Whether the command line names this path or a folder above it."""
        return any(ancestor in self.arguments for ancestor in (path, *path.parents))

    def is_walked(self, path: Path) -> bool:
        """Whether this run looks through all of a folder."""
        if self.arguments:
            return self.is_named(path)
        return path == self._config.rootpath or _is_under(path, self.roots)

    def may_hold_cases(self, path: Path, settings: EffectiveSettings) -> bool:
        """Whether the settings have an extractor for this path, and `paths` does not rule it out."""
        if not settings.extractors:
            return False
        return not settings.paths or self.is_named(path) or _is_under(path, settings.paths + settings.template_folders)

    def is_skipped_by_pytest(self, folder: Path) -> bool:
        """Whether a folder's name matches `norecursedirs`."""
        return any(fnmatch(folder.name, pattern) for pattern in self._config.getini("norecursedirs"))

    def enter(self, folder: Path) -> None:
        """Note that pytest enters this folder for its cases alone."""
        self._case_only_roots.add(folder)

    def is_only_ours(self, path: Path) -> bool:
        """Whether pytest would not come here but for us, so that it must collect nothing but cases."""
        if not self._case_only_roots:
            return False
        for ancestor in (path, *path.parents):
            if ancestor in self._user_roots or ancestor in self._case_only_roots:
                return ancestor not in self._user_roots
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
        case_folders = [path for path in settings.paths + settings.template_folders if path != self._config.rootpath]
        if _is_under(folder, case_folders) or any(home.is_relative_to(folder) for home in case_folders):
            return True
        if not self.may_hold_cases(folder, settings):
            return False
        return any(fnmatch(folder.name, pattern) for pattern in _SKIPPED_BY_DEFAULT) or folders.is_fixture(folder)

    def walk(
        self, root: Path, is_wanted: Callable[[str], bool] = bool, ancestors: frozenset[Path] = frozenset()
    ) -> Iterator[Path]:
        """Yield the files with a wanted name, and all links to files, in the searched folders under `root`."""
        if not root.is_dir():
            yield root
        elif (real := root.resolve()) not in ancestors:  # a link may lead in a circle
            with suppress(OSError):
                for entry in sorted(os.scandir(root), key=lambda entry: entry.name):
                    if not entry.is_dir():
                        if entry.is_symlink() or is_wanted(entry.name):
                            yield root / entry.name
                    elif self.is_searched(root / entry.name):
                        yield from self.walk(root / entry.name, is_wanted, ancestors | {real})

    def is_ignored(self, folder: Path) -> bool:
        """Whether --ignore or the like keeps pytest out of a folder, which need not exist."""
        for ancestor in (folder, *folder.parents):
            if ancestor in self.roots:
                return False
            if self._config.hook.pytest_ignore_collect(collection_path=ancestor, config=self._config):
                return True
        return False


class CaseFiles:
    """Decides which files hold cases, and reads them.

    `snapshot_folder_at` gives the snapshots that the run is judged against in a folder.
    """

    def __init__(
        self,
        search_paths: SearchPaths,
        tree: SettingsTree,
        registry: Callable[[], Registry],
        snapshot_folder_at: Callable[[Path], SnapshotFolder],
    ) -> None:
        self._search_paths = search_paths
        self._tree = tree
        self._registry = registry
        self._snapshot_folder_at = snapshot_folder_at
        self._readers: dict[Path, Reader | None] = {}
        self._owners: dict[tuple[Path, str], Path] = {}
        self._stems: dict[Path, dict[str, str]] = {}
        self._collected_files: set[Path] = set()

    def reader_for(self, path: Path) -> Reader | None:
        """Return the reader of a file's cases, or None if it is not a file of cases."""
        if path not in self._readers:
            try:
                self._readers[path] = self._find_reader(path, self._tree.at(path.parent))
            except OSError as error:
                self._readers[path] = _failing_reader(f"cannot be read: {error.strerror}")
        return self._readers[path]

    def is_claimed(self, path: Path) -> bool:
        """Whether a file holds cases, or is at fault in a way that collecting it will report."""
        try:
            return path.is_file() and bool(self.reader_for(path))
        except WebbenchError:
            return True

    def _find_reader(self, path: Path, settings: EffectiveSettings) -> Reader | None:
        """Return the reader of a file as a template's source, a fixture's source or a dataset, tried in that order."""
        if path.suffix in (".py", ".pyc") or path.name.endswith(recordings.SUFFIX) or recordings.is_output(path):
            return None
        if FOLDER in path.parts or settings.snapshot_dir in path.parents:
            return None
        if not self._search_paths.may_hold_cases(path, settings):
            return None
        for template in settings.templates:
            if (reader := templates.reader(template, settings.origin("cases").folder)).claims(path):
                return reader
        is_named, is_in_paths = self._search_paths.is_named(path), any(map(path.is_relative_to, settings.paths))
        if settings.paths and not (is_named or is_in_paths):
            return None
        if folders.is_source(path):
            is_case = is_named or is_in_paths or folders.is_fixture(path.parent) or self._has_snapshot(path, settings)
            return folders.READER if is_case else None
        if path.name.lower().startswith(("expected.", "snapshot.")) and path not in self._search_paths.arguments:
            is_among_cases = is_in_paths and not settings.templates
            return folders.READER if folders.has_lost_its_source(path, is_among_cases=is_among_cases) else None
        return self._dataset_reader(path, settings)

    def _has_snapshot(self, source: Path, settings: EffectiveSettings) -> bool:
        """Whether a source's folder has a snapshot: in it, under `snapshot_dir`, or in the commit to compare with."""
        folder = relocated(source.parent, settings.snapshot_dir)
        return any(folder.glob("snapshot.*")) or bool(self._snapshot_folder_at(folder).extractors_of(FIXTURE_STEM))

    def _dataset_reader(self, path: Path, settings: EffectiveSettings) -> Reader | None:
        """Return the reader that claims a file, or a failing one if none does though it must be a dataset."""
        readers = self._registry().readers
        for reader in readers.values():
            if reader.claims(path):
                return reader
        if path.suffix.lower() not in DATA_SUFFIXES:
            return None
        if self.is_meant_as_data(path, settings) or folders.has_fixtures(path.parent):
            refuse_pointer(path)  # it may stand for a dataset
        is_a_dataset = path in self._search_paths.arguments or path in settings.paths or _had_cases(path, settings)
        is_among_cases = path.suffix.lower() == ".jsonl" and any(map(path.is_relative_to, settings.paths))
        if not path.stat().st_size and (is_a_dataset or is_among_cases):
            return _failing_reader("the dataset is empty")
        if not is_a_dataset:
            return None
        return _failing_reader(f"is not a dataset of a known shape ({', '.join(readers)})")

    def is_meant_as_data(self, path: Path, settings: EffectiveSettings) -> bool:
        """Whether a data file that cannot be read may well be a dataset, and not some other tool's JSON."""
        if _DATASET_NAME.fullmatch(path.name) or _had_cases(path, settings):
            return True
        return self._search_paths.is_named(path) or any(map(path.is_relative_to, settings.paths))

    def may_claim(self, name: str, settings: EffectiveSettings) -> bool:
        """Whether a file of this name could hold cases. This is quick, since nothing is read."""
        if settings.templates or self._registry().has_own_readers:
            return True
        return name.lower().endswith(DATA_SUFFIXES) or name.lower().startswith(folders.FILE_NAMES)

    def cases_in(self, path: Path, reader: Reader) -> list[Case]:
        """Read and validate the cases that run under this file, and note it as collected."""
        self._collected_files.add(path)
        cases, registry, arguments = read_cases(reader, path), self._registry(), self._search_paths.arguments
        self._stems[path] = distinct_file_names([case.name for case in cases])
        own_cases = [case for case in cases if self._owner(case, path) == path]
        is_alone = arguments.get(path) and not self._search_paths.is_named(path.parent)
        for case in own_cases:
            if case.home and is_alone:  # the user named this category, not its neighbours
                case.rules = [rule for rule in case.rules if arguments.get(rule.path or path)]
            check_types(case.rules, registry.rules)
            check_keys(case.rules, registry.rules)
            metrics = [parse_threshold(threshold).metric for threshold in case.thresholds]
            if fault := registry.unknown_metric(metrics, per_case=True):
                raise InputError(case.path or path, fault, case.line)
        return own_cases

    def _owner(self, case: Case, path: Path) -> Path:
        """Return the file that a case runs under: of several that share it, the first to be collected."""
        if not case.home:
            return path
        return self._owners.setdefault((path.parent, case.name), path)

    def stems_in(self, path: Path) -> dict[str, str]:
        """Return the snapshot stem of each case that a file mentions, whether or not this run collects it."""
        if path not in self._stems:
            self._stems[path] = {}
            for reader in self._registry().readers.values():
                if not reader.single and reader.claims(path):
                    self._stems[path] = distinct_file_names([case.name for case in read_cases(reader, path)])
                    break
        return self._stems[path]

    def has_read(self, root: Path | None) -> bool:
        """Whether a file of cases was collected under `root`, or with None anywhere."""
        return any(root is None or path.is_relative_to(root) for path in self._collected_files)

    def unread(self, roots: Iterable[Path]) -> Iterator[Path]:
        """Yield the files with cases that this run did not collect."""
        for root in roots:
            for path in self._search_paths.walk(root):
                with suppress(WebbenchError):
                    if path not in self._collected_files and path.is_file() and self.reader_for(path):
                        yield path


def _is_made_by_a_tool(folder: Path) -> bool:
    """Whether a folder is a tool's own, such as a virtual environment, a cache or a build.

    Such a folder is large, and what looks like a case in it is a copy or a stranger's.
    """
    if folder.name in _TOOL_FOLDERS or any((folder / marker).exists() for marker in _TOOL_MARKERS):
        return True
    if folder.name == "node_modules":
        return folder.with_name("package.json").exists()
    if folder.parent.name == "build" and folder.name.partition(".")[0] in ("lib", "bdist"):
        return any(folder.parent.with_name(name).exists() for name in ("setup.py", "pyproject.toml"))
    return False


def _is_under(path: Path, roots: list[Path]) -> bool:
    return any(map(path.is_relative_to, roots))


def _failing_reader(cause: str) -> Reader:
    """Return a reader that refuses any file with this cause."""

    def read(path: Path) -> list[Case]:
        raise InputError(path, cause)

    return Reader(bool, read)


def _had_cases(path: Path, settings: EffectiveSettings) -> bool:
    """Whether a file has a folder of snapshots, as only a dataset does."""
    return relocated(path.parent / FOLDER / path.stem, settings.snapshot_dir).is_dir()
