"""The plugin at work: settings, collection, and running each trial once."""

import gc
import os
import sys
import tempfile
from collections.abc import Generator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import pytest

from ..cases.model import Case
from ..errors import WebbenchError
from ..extractors.attempt import Attempt
from ..extractors.extractor import Extractor
from ..extractors.process import Process
from ..inputs.masking import learn, mask
from ..inputs.quoting import printable
from ..reports.writing import claim_reports
from ..run.checklist import Checklist
from ..run.results import CaseResult
from ..run.shelves import Berth
from ..run.toolbox import Toolbox
from ..run.trial import Mode, Trial
from ..settings.effective import Effective, Tree
from ..settings.layers import FILE_NAME, Origin, layer_of
from . import options
from .catalog import Catalog
from .library import Library
from .nodes import BrokenFile, CaseFile, CheckItem, Strays
from .planning import Planner
from .report_paths import report_paths, writes_reports
from .reporter import Reporter
from .running import Running
from .scout import Scout
from .territory import Territory

_TOOLS = ("extractors", "metrics", "rules", "readers")


class Run:
    def __init__(self, config: pytest.Config, pyproject: Path | None, spares: list[Process], *, is_late: bool) -> None:
        self._spares = spares
        self._config, flags = config, config.option
        learn(config.invocation_params.args)
        here = Origin(config.invocation_params.dir)
        reports = report_paths(flags, here.folder, with_junit=False)
        try:
            if writes_reports(config):
                claim_reports(report_paths(flags, here.folder, with_junit=not is_late))
            given = layer_of(here, {key: getattr(flags, f"webbench_{key}") for key in options.SETTINGS})
            self._tree = Tree(pyproject, given, flags.webbench_extractor or [], flags.webbench_option or [])
            home = config.rootpath if pyproject and pyproject.parent == config.rootpath else here.folder
            self._tree.at(home).check_paths()
        except WebbenchError as error:
            raise pytest.UsageError(printable(mask(f"webbench: {error}"))) from None
        self._territory = Territory(config, self._tree)
        self._territory.extend(self._tree.at(home))
        self.mode = _mode(config, here, with_excerpts="json" in reports or "html" in reports)
        self.catalog = Catalog(self._territory, self._tree, self.toolbox)
        self.library = Library(self._territory, self._tree, self.catalog)
        self.planner = Planner(config, self._territory, self._tree, self.catalog)
        self.planner.settings_folders |= {home, *([pyproject.parent] if pyproject else [])}
        self.reporter = Reporter(config, self.planner.plan, reports)
        self._toolbox: Toolbox | None = None
        self._runners: dict[bytes, Extractor] = {}
        self._checked: dict[Effective, dict[str, Extractor]] = {}
        self._running: dict[tuple[str, str], Running] = {}
        self._marks: dict[str, pytest.MarkDecorator] = {}
        self._unsent: CaseResult | None = None
        config.pluginmanager.register(self, "webbench-run")
        config.pluginmanager.register(self.reporter, "webbench-reporter")
        config.pluginmanager.register(Scout(config, self._territory, self._tree, self.catalog), "webbench-scout")
        config.add_cleanup(self._close)

    def _close(self) -> None:
        for runner in self._runners.values():
            runner.close()

    def pytest_plugin_registered(self, plugin: object) -> None:
        if any(hasattr(plugin, f"pytest_webbench_{kind}") for kind in _TOOLS):
            self._toolbox = None

    def toolbox(self) -> Toolbox:
        if self._toolbox is None:
            toolbox = Toolbox()
            for kind in _TOOLS:
                for offered in reversed(getattr(self._config.hook, f"pytest_webbench_{kind}")()):
                    toolbox.add(kind, offered)
            self._toolbox = toolbox
        return self._toolbox

    def collector_for(self, path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        if path.name == FILE_NAME:
            self.planner.settings_folders.add(path.parent)
        try:
            reader = self.catalog.reader_for(path)
        except WebbenchError as error:
            return None if path.suffix == ".py" else BrokenFile.from_parent(parent, path=path, error=error, run=self)
        return self._node(CaseFile, parent, path, reader=reader) if reader else None

    def _node(self, kind: type[pytest.File], parent: pytest.Collector, path: Path, **details: Any) -> pytest.File:
        if not path.is_relative_to(self._config.rootpath):  # there, pytest's own ids are not unique
            details["nodeid"] = Path(os.path.relpath(path, self._config.rootpath)).as_posix()
        return kind.from_parent(parent, path=path, run=self, **details)

    def fail_collection(self, node: pytest.Collector, error: WebbenchError) -> None:
        """Once for each cause: a bad setting is not the fault of every case."""
        if (message := printable(mask(str(error)))) not in self.planner.plan.problems:
            self.planner.plan.problems.append(message)
            raise node.CollectError(message)

    def has_extractor(self, folder: Path) -> bool:
        try:
            return bool(self._tree.at(folder).extractors)
        except WebbenchError:  # which collection reports
            return False

    def settings_for(self, folder: Path) -> Effective:
        settings = self._tree.at(folder)
        if settings not in self._checked:
            self.toolbox().validate(settings)
            settings.check_paths()
            if self.mode.perturb:
                from ..probes.perturbations import validate

                validate(settings)
            self._checked[settings] = {name: self._runner(settings, name) for name in settings.extractors}
            self.planner.use(settings)
        return settings

    def _runner(self, settings: Effective, name: str) -> Extractor:
        spec, origin = settings.extractors[name]
        debug = bool(self._config.getoption("usepdb", False))
        key = msgspec.json.encode([spec, str(origin.folder), settings.isolate])
        if key not in self._runners:
            try:
                self._runners[key] = Extractor(
                    spec,
                    origin.folder,
                    self.toolbox().extractors,
                    isolate=settings.isolate and not debug,
                    debug=debug,
                    start=self._start_process,
                )
            except WebbenchError as error:
                raise origin.error(str(error), "extractor") from None
        return self._runners[key]

    def _start_process(self) -> Process:
        return self._spares.pop() if self._spares else Process()

    def mark(self, name: str) -> pytest.MarkDecorator:
        if name not in self._marks:
            self._config.addinivalue_line("markers", f"{name}: a webbench tag")
            self._marks[name] = getattr(pytest.mark, name)
        return self._marks[name]

    def running(self, case: Case, nodeid: str, extractor: str, settings: Effective, berth: Berth) -> Running:
        if (nodeid, extractor) not in self._running:
            checklist = Checklist(case, settings, perturb=bool(self.mode.perturb))
            trial = Trial(case, nodeid, extractor, self._checked[settings][extractor], settings, checklist, berth)
            self._running[nodeid, extractor] = Running(trial, self.planner.scope_of(settings))
        return self._running[nodeid, extractor]

    @pytest.hookimpl(wrapper=True)
    def pytest_collection_modifyitems(self, session: pytest.Session, items: list[pytest.Item]) -> Generator[None]:
        """Add the checks that no file brings. However they are then shuffled, a case's items stay together."""
        if self.planner.is_first_shard and not self.planner.plan.problems:
            with suppress(WebbenchError):  # bad settings, in a folder that has no case
                for paths in self.library.strays(self.planner.folders):
                    items += session.genitems(self._node(Strays, session, paths[0], snapshots=paths))
        yield
        groups: dict[object, list[pytest.Item]] = {}
        for item in items:
            groups.setdefault(getattr(item, "running", None) or item, []).append(item)
        items[:] = [item for group in groups.values() for item in group]

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        selected = set()
        for item in session.items:
            if isinstance(item, CheckItem) and item.running and not item.get_closest_marker("skip"):
                item.running.selections.append(item.checks)
                selected.add((item.running.trial.nodeid, item.running.trial.extractor))
        self.planner.complete(selected)
        if (
            selected and len(session.items) > 1000
        ):  # they live as long as the run, and each full collection would walk them again
            gc.freeze()
            self._config.add_cleanup(gc.unfreeze)

    def run_item(self, item: CheckItem) -> None:
        running = item.running
        assert running
        if running.checks is None:
            request: Any = item.funcargs["request"]
            selected = self._selected(running)
            result, printed = running.trial.run(self.mode, self.toolbox(), selected, partial(_fixture, request))
            self._keep(running, result, selected)
            encoding = sys.stdout.encoding or "utf-8"  # under -s, the console's
            sys.stdout.write(printed.encode(encoding, "backslashreplace").decode(encoding))
        running.settle(item.checks, run_xfail=self._config.option.runxfail)

    @staticmethod
    def _selected(running: Running) -> set[int]:
        return {index for checks in running.selections for index in checks}

    def _keep(self, running: Running, result: CaseResult, selected: set[int]) -> None:
        running.checks, result.scope = result.checks, running.scope
        running.is_refused = result.snapshot == "refused"
        if len(selected) < len(result.checks):
            result.checks = [check for index, check in enumerate(result.checks) if index in selected]
        self._unsent = result

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if not isinstance(item, CheckItem) or not (running := item.running):
            return report
        _mask_report(report)
        if running.checks is None and report.failed and call.excinfo:
            # A fixture or a debugged extractor raised. The case must still weigh on the means.
            attempt = Attempt(error="the case could not run: " + call.excinfo.exconly().partition("\n")[0])
            selected = self._selected(running)
            self._keep(running, running.trial.judge(attempt, self.mode, self.toolbox(), selected), selected)
        if self._unsent:
            self.reporter.send(report, self._unsent)
            self._unsent = None
        return report


def _mask_report(report: pytest.TestReport) -> None:
    """What ran in pytest's own process may have printed a secret, or have one in its traceback."""
    report.sections = [(title, mask(text)) for title, text in report.sections]
    if report.failed and not isinstance(report.longrepr, str):
        masked = mask(report.longreprtext)
        if masked != report.longreprtext:
            report.longrepr = masked


def _mode(config: pytest.Config, here: Origin, *, with_excerpts: bool) -> Mode:
    flags, only_new = config.option, config.getoption("update_new_snapshots_only", False)

    def scratch() -> Path:
        return (
            config.cache.mkdir("webbench") if hasattr(config, "cache") else Path(tempfile.mkdtemp(prefix="webbench-"))
        )

    return Mode(
        updates=only_new or config.getoption("update_snapshots", False),
        only_new=only_new,
        accept_worse=bool(flags.webbench_accept_worse),
        record_to=here.path(flags.webbench_record) if flags.webbench_record else None,
        perturb=flags.webbench_perturb or 0,
        audit=bool(flags.webbench_audit),
        with_excerpts=with_excerpts,
        scratch=scratch,
    )


def _fixture(request: pytest.FixtureRequest, name: str) -> Any:
    try:
        function = request.getfixturevalue(name)
    except pytest.FixtureLookupError:
        raise WebbenchError(f"the fixture {name!r}, or one that it needs, is not defined") from None
    if not callable(function):
        raise WebbenchError(f"the fixture {name!r} must give a callable, not {type(function).__name__}")
    return function
