"""From a file to its cases, their extractors, and a test item for each check."""

import re
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pytest

from ..cases.model import Case, Reader
from ..errors import WebbenchError, place
from ..inputs.files import relative_path, set_aside
from ..inputs.masking import mask
from ..inputs.quoting import count, printable
from ..run.case_run import CaseRun, Mode
from ..run.checklist import EXTRACT, Checklist
from ..settings.effective import EffectiveSettings, SettingsTree, reason_for
from ..settings.layers import FILE_NAME
from ..snapshots.folders import FOLDER
from ..snapshots.index import SnapshotIndex
from .against import AgainstOption
from .discovery import CaseFiles, SearchPaths
from .extractors import Extractors
from .items import NOTICES, CheckFailed, CheckItem, FileCollector, GroupCollector, Nodes, SharedCaseRun, node_name
from .planning import Planner

# Marks that pytest or a plugin would act on. A tag of such a name gets a prefix.
_RESERVED_MARKS = re.compile(
    r"skip|skipif|xfail|parametri[sz]e|parameteri[sz]e|usefixtures|filterwarnings|timeout|asyncio|anyio|flaky|xdist_group|_.*"
)


class _CollectedCase(NamedTuple):
    """A case with the file, the reader and the settings that it was found under."""

    file: FileCollector
    reader: Reader
    settings: EffectiveSettings
    case: Case
    nodeid: str


class CaseCollection:
    """Builds pytest's collectors and items for the files that hold cases. `run_item` is what each item does."""

    def __init__(
        self,
        config: pytest.Config,
        mode: Mode,
        tree: SettingsTree,
        case_files: CaseFiles,
        search_paths: SearchPaths,
        snapshots: SnapshotIndex,
        planner: Planner,
        extractors: Extractors,
        against: AgainstOption,
        run_item: Callable[[CheckItem], None],
    ) -> None:
        self._config = config
        self._mode = mode
        self._tree = tree
        self._run_item = run_item
        self._case_files = case_files
        self._snapshots = snapshots
        self._planner = planner
        self._extractors = extractors
        self._against = against
        self._search_paths = search_paths
        self._case_runs: dict[tuple[str, str], SharedCaseRun] = {}
        self._marks: dict[str, pytest.MarkDecorator] = {}

    @property
    def _seeks_unused_snapshots(self) -> bool:
        return self._planner.is_first_shard and not self._mode.against

    def note_folder(self, folder: Path) -> None:
        """Note that pytest lists this folder."""
        self._planner.folders.add(folder)

    def has_extractor(self, folder: Path) -> bool:
        try:
            return bool(self._tree.at(folder).extractors)
        except WebbenchError:  # which collection reports
            return False

    def collector_for(self, path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        """Return the collector of a file's cases, or None if it has none."""
        if path.name == FILE_NAME:
            self._planner.settings_folders.add(path.parent)
        try:
            reader = self._case_files.reader_for(path)
        except WebbenchError as error:
            if path.suffix == ".py":
                return None
            return self._file_collector(parent, path, partial(self._raise_once, error))
        if not reader:
            return None
        return self._file_collector(parent, path, partial(self._collect_file, reader))

    @pytest.hookimpl(wrapper=True)
    def pytest_collection_modifyitems(self, session: pytest.Session, items: list[pytest.Item]) -> Generator[None]:
        """Add an item for each group of snapshots whose dataset or source is gone, under the first one's path."""
        if self._seeks_unused_snapshots and not self._planner.plan.problems:
            with suppress(WebbenchError):  # bad settings, in a folder that has no case
                for paths in self._orphaned_snapshots():
                    children = partial(self._unused_snapshots_item, paths, "whose dataset or source is gone")
                    items += session.genitems(self._file_collector(session, paths[0], children))
        yield

    def _orphaned_snapshots(self) -> Iterator[list[Path]]:
        """Yield each group of snapshots whose dataset or source is gone, in the folders that this run looks through."""
        search_paths, entered = self._search_paths, set(self._planner.folders)
        mirrored = self._snapshots.mirrored_folders(entered) - entered
        folders = entered | {folder for folder in mirrored if not search_paths.is_ignored(folder)}
        for folder in sorted(folders):
            is_searched = FOLDER not in folder.parts and search_paths.is_walked(folder)
            if is_searched and search_paths.may_hold_cases(folder, self._tree.at(folder)):
                yield from filter(None, self._snapshots.orphans_of(folder))

    def _file_collector(
        self, parent: pytest.Collector, path: Path, children: Callable[[FileCollector], Nodes]
    ) -> FileCollector:
        """Return the collector of a file, with a node id that is unique even outside the rootdir."""
        if path.is_relative_to(self._config.rootpath):
            return FileCollector.from_parent(parent, path=path, children=children)
        nodeid = Path(relative_path(path, self._config.rootpath)).as_posix()  # pytest's own would not be unique
        return FileCollector.from_parent(parent, path=path, children=children, nodeid=nodeid)

    def _raise_once(self, error: WebbenchError, file: FileCollector) -> Nodes:
        """Raise a collection error, unless the same was raised before: a bad setting is not every case's fault."""
        message, problems = printable(mask(str(error))), self._planner.plan.problems
        if message in problems:
            return []
        problems.append(message)
        raise file.CollectError(message)

    def _collect_file(self, reader: Reader, file: FileCollector) -> Nodes:
        try:
            return list(self._case_nodes(reader, file))
        except WebbenchError as error:
            return self._raise_once(error, file)

    def _case_nodes(self, reader: Reader, file: FileCollector) -> Iterator[pytest.Item | pytest.Collector]:
        """Yield the nodes of a file's cases in this shard, and an item for any snapshots that it no longer uses."""
        settings = self._tree.at(file.path.parent)
        in_use = list(self._extractors.extractors_for(settings).values())
        for name in settings.extractors:
            if baseline_extractor := self._against.baseline_extractor(settings, name):
                in_use.append(baseline_extractor.extractor)
        self._planner.use(settings, in_use)
        for case in self._case_files.cases_in(file.path, reader):
            nodeid = file.nodeid if reader.single else f"{file.nodeid}::{node_name(case.name)}"
            collected = _CollectedCase(file, reader, settings, case, printable(nodeid))
            case.skip = case.skip or reason_for(case.name, case.tags, settings.exclude)
            if not self._planner.add_case(case, collected.nodeid, settings):
                continue
            if reader.single:
                yield from self._extractor_nodes(collected, file)
            else:
                yield GroupCollector.from_parent(
                    file, name=node_name(case.name), children=partial(self._extractor_nodes, collected)
                )
        if not reader.single and self._seeks_unused_snapshots and (unused := self._snapshots.unused_by(file.path)):
            yield from self._unused_snapshots_item(unused, f"of cases that {file.path.name} no longer has", file)

    def _extractor_nodes(self, collected: _CollectedCase, parent: pytest.Collector) -> Nodes:
        """Return a case's items, or with several extractors a collector for each. A skipped case has one item."""
        for tag in collected.case.tags:
            parent.add_marker(self._mark(tag))
        if reason := collected.case.skip:
            return [collected.file.item(parent, EXTRACT, lambda _: pytest.skip(printable(reason)))]
        names = list(collected.settings.extractors)
        if len(names) == 1:
            return self._check_items(collected, names[0], parent)
        return [
            GroupCollector.from_parent(parent, name=name, children=partial(self._check_items, collected, name))
            for name in names
        ]

    def _mark(self, tag: str) -> pytest.MarkDecorator:
        """Return the pytest mark for a tag, registered so that `--strict-markers` allows it."""
        name = re.sub(r"[^\w.+-]", "_", tag)
        if not name or _RESERVED_MARKS.fullmatch(name):
            name = f"tag_{name}"
        if name not in self._marks:
            self._config.addinivalue_line("markers", f"{name}: a webbench tag")
            self._marks[name] = getattr(pytest.mark, name)
        return self._marks[name]

    def _check_items(
        self, collected: _CollectedCase, extractor: str, parent: pytest.Collector
    ) -> Iterator[pytest.Item]:
        shared = self._shared_case_run(collected, extractor)
        for name, checks in shared.case_run.checklist.items(collected.settings).items():
            yield collected.file.item(parent, node_name(name), self._run_item, shared, checks)

    def _shared_case_run(self, collected: _CollectedCase, name: str) -> SharedCaseRun:
        """Return the one run of a case with the named extractor.

        A file may be collected twice, as when two of its items are named on the command line.
        """
        file, reader, settings, case, nodeid = collected
        if (nodeid, name) not in self._case_runs:
            extractor = self._extractors.extractors_for(settings)[name]
            checklist = Checklist.of(case, settings, perturb=bool(self._mode.perturb))
            snapshot_location = self._snapshots.snapshot_location(file.path, reader, case)
            baseline_extractor = self._against.baseline_extractor(settings, name)
            case_run = CaseRun(
                case,
                file.path,
                nodeid,
                name,
                extractor,
                settings,
                checklist,
                snapshot_location,
                self._mode,
                baseline_extractor,
            )
            self._case_runs[nodeid, name] = SharedCaseRun(case_run, self._planner.scope_of(settings))
        return self._case_runs[nodeid, name]

    def _unused_snapshots_item(self, paths: list[Path], whose: str, file: FileCollector) -> Nodes:
        """Return an item that fails on these snapshots, or under `--snapshot-update` sets them aside."""

        def fail_or_set_aside(item: CheckItem) -> None:
            """Fail for the unused snapshots, or set them aside if the run updates all snapshots."""
            if not self._mode.updates or self._mode.only_new:
                message = f"{count(len(paths), 'snapshot')} {whose}, such as {place(paths[0])}"
                advice = "If those cases were removed on purpose, --snapshot-update sets their snapshots aside."
                raise CheckFailed(printable(f"{message}\n{advice}"))
            notices: list[str] = []
            item.user_properties.append((NOTICES, notices))
            for path in filter(Path.exists, paths):  # a dataset of the same stem may have come first
                notices.append(printable(f"The unused snapshot {set_aside(path)}"))

        return [file.item(file, "unused-snapshots", fail_or_set_aside)]
