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
from .against import Against
from .discovery import CaseFiles, SearchPaths
from .extractors import Extractors
from .items import NOTICES, Branch, CaseFile, CheckFailed, CheckItem, Nodes, SharedCaseRun, node_name
from .planning import Planner

_MARKS_THAT_ACT = re.compile(
    r"skip|skipif|xfail|parametri[sz]e|parameteri[sz]e|usefixtures|filterwarnings|timeout|asyncio|anyio|flaky|xdist_group|_.*"
)


class _Entry(NamedTuple):
    """A case, where it was found."""

    file: CaseFile
    reader: Reader
    settings: EffectiveSettings
    case: Case
    nodeid: str


class Collecting:
    """`run_item` is what each item of a trial does."""

    def __init__(
        self,
        config: pytest.Config,
        mode: Mode,
        tree: SettingsTree,
        catalog: CaseFiles,
        search_paths: SearchPaths,
        snapshots: SnapshotIndex,
        planner: Planner,
        workshop: Extractors,
        against: Against,
        run_item: Callable[[CheckItem], None],
    ) -> None:
        self._config, self._mode, self._tree, self._run_item = config, mode, tree, run_item
        self._catalog, self._snapshots, self._planner, self._workshop = catalog, snapshots, planner, workshop
        self._against, self._search_paths = against, search_paths
        self._case_runs: dict[tuple[str, str], SharedCaseRun] = {}
        self._marks: dict[str, pytest.MarkDecorator] = {}

    @property
    def _seeks_unused_snapshots(self) -> bool:
        return self._planner.is_first_shard and not self._mode.against

    def enter(self, folder: Path) -> None:
        self._planner.folders.add(folder)

    def has_extractor(self, folder: Path) -> bool:
        try:
            return bool(self._tree.at(folder).extractors)
        except WebbenchError:  # which collection reports
            return False

    def collector_for(self, path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        if path.name == FILE_NAME:
            self._planner.settings_folders.add(path.parent)
        try:
            reader = self._catalog.reader_for(path)
        except WebbenchError as error:
            if path.suffix == ".py":
                return None
            return self._file(parent, path, partial(self._fail, error))
        if not reader:
            return None
        return self._file(parent, path, partial(self._contents, reader))

    @pytest.hookimpl(wrapper=True)
    def pytest_collection_modifyitems(self, session: pytest.Session, items: list[pytest.Item]) -> Generator[None]:
        """Add a check for each group of snapshots that no file brings. The first of them stands for the file."""
        if self._seeks_unused_snapshots and not self._planner.plan.problems:
            with suppress(WebbenchError):  # bad settings, in a folder that has no case
                for paths in self._orphaned_snapshots():
                    children = partial(self._unused_snapshots, paths, "whose dataset or source is gone")
                    items += session.genitems(self._file(session, paths[0], children))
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

    def _file(self, parent: pytest.Collector, path: Path, children: Callable[[CaseFile], Nodes]) -> CaseFile:
        if path.is_relative_to(self._config.rootpath):
            return CaseFile.from_parent(parent, path=path, children=children)
        nodeid = Path(relative_path(path, self._config.rootpath)).as_posix()  # pytest's own would not be unique
        return CaseFile.from_parent(parent, path=path, children=children, nodeid=nodeid)

    def _fail(self, error: WebbenchError, file: CaseFile) -> Nodes:
        """Once for each cause: a bad setting is not the fault of every case."""
        message, problems = printable(mask(str(error))), self._planner.plan.problems
        if message in problems:
            return []
        problems.append(message)
        raise file.CollectError(message)

    def _contents(self, reader: Reader, file: CaseFile) -> Nodes:
        try:
            return list(self._cases(reader, file))
        except WebbenchError as error:
            return self._fail(error, file)

    def _cases(self, reader: Reader, file: CaseFile) -> Iterator[pytest.Item | pytest.Collector]:
        settings = self._tree.at(file.path.parent)
        extractors = list(self._workshop.extractors_for(settings).values())
        for name in settings.extractors:
            if baseline_extractor := self._against.baseline_extractor(settings, name):
                extractors.append(baseline_extractor.extractor)
        self._planner.use(settings, extractors)
        for case in self._catalog.cases_in(file.path, reader):
            nodeid = file.nodeid if reader.single else f"{file.nodeid}::{node_name(case.name)}"
            entry = _Entry(file, reader, settings, case, printable(nodeid))
            case.skip = case.skip or reason_for(case.name, case.tags, settings.exclude)
            if not self._planner.enrol(case, entry.nodeid, settings):
                continue
            if reader.single:
                yield from self._extractors(entry, file)
            else:
                yield Branch.from_parent(file, name=node_name(case.name), children=partial(self._extractors, entry))
        if not reader.single and self._seeks_unused_snapshots and (unused := self._snapshots.unused_by(file.path)):
            yield from self._unused_snapshots(unused, f"of cases that {file.path.name} no longer has", file)

    def _extractors(self, entry: _Entry, parent: pytest.Collector) -> Nodes:
        for tag in entry.case.tags:
            parent.add_marker(self._mark(tag))
        if reason := entry.case.skip:
            return [entry.file.item(parent, EXTRACT, lambda _: pytest.skip(printable(reason)))]
        names = list(entry.settings.extractors)
        if len(names) == 1:
            return self._items(entry, names[0], parent)
        return [Branch.from_parent(parent, name=name, children=partial(self._items, entry, name)) for name in names]

    def _mark(self, tag: str) -> pytest.MarkDecorator:
        name = re.sub(r"[^\w.+-]", "_", tag)
        if not name or _MARKS_THAT_ACT.fullmatch(name):
            name = f"tag_{name}"
        if name not in self._marks:
            self._config.addinivalue_line("markers", f"{name}: a webbench tag")
            self._marks[name] = getattr(pytest.mark, name)
        return self._marks[name]

    def _items(self, entry: _Entry, extractor: str, parent: pytest.Collector) -> Iterator[pytest.Item]:
        shared = self._case_run(entry, extractor)
        for name, checks in shared.case_run.checklist.items(entry.settings).items():
            yield entry.file.item(parent, node_name(name), self._run_item, shared, checks)

    def _case_run(self, entry: _Entry, name: str) -> SharedCaseRun:
        """A file may be collected twice, as when two of its items are named on the command line."""
        file, reader, settings, case, nodeid = entry
        if (nodeid, name) not in self._case_runs:
            extractor = self._workshop.extractors_for(settings)[name]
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

    def _unused_snapshots(self, paths: list[Path], whose: str, file: CaseFile) -> Nodes:
        def settle(item: CheckItem) -> None:
            if not self._mode.updates or self._mode.only_new:
                message = f"{count(len(paths), 'snapshot')} {whose}, such as {place(paths[0])}"
                advice = "If those cases were removed on purpose, --snapshot-update sets their snapshots aside."
                raise CheckFailed(printable(f"{message}\n{advice}"))
            notices: list[str] = []
            item.user_properties.append((NOTICES, notices))
            for path in filter(Path.exists, paths):  # a dataset of the same stem may have come first
                notices.append(printable(f"The unused snapshot {set_aside(path)}"))

        return [file.item(file, "unused-snapshots", settle)]
