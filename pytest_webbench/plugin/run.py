"""The plugin at work: settings, collection, and running each trial once."""

import gc
import os
import sys
import tempfile
from collections.abc import Generator
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import pytest

from ..cases import folders
from ..cases.model import Case
from ..errors import WebbenchError, place
from ..extractors.process import Process
from ..extractors.runner import Runner
from ..extractors.spec import Attempt
from ..files import digest
from ..judging.checklist import Checklist
from ..judging.results import CaseResult
from ..judging.snapshots import Snapshot
from ..judging.toolbox import Toolbox
from ..judging.trial import Mode, Trial
from ..quoting import count, printable
from ..reports.summary import Plan, Scope
from ..settings import Effective, Origin, Tree, layer_of
from . import options
from .catalog import Catalog
from .nodes import BrokenFile, CaseFile, CheckItem
from .reporter import Reporter
from .running import Running
from .snapshot_store import write_snapshot

_TOOLS = ("extractors", "metrics", "rules", "readers")


class Run:
    def __init__(self, config: pytest.Config, pyproject: Path | None, spares: list[Process]) -> None:
        self._spares = spares
        self._config, flags = config, config.option
        here = Origin(config.invocation_params.dir)
        try:
            given = layer_of(here, {key: getattr(flags, f"webbench_{key}") for key in options.SETTINGS})
            self._tree = Tree(pyproject, given, flags.webbench_extractor or [], flags.webbench_option or [])
            self._home = self._tree.at(
                config.rootpath if pyproject and pyproject.parent == config.rootpath else here.folder
            )
        except WebbenchError as error:
            raise pytest.UsageError(printable(f"webbench: {error}")) from None
        if config.args_source is not pytest.Config.ArgsSource.ARGS:
            self._look_in(self._home.paths)
        reports = {kind: here.path(path) for kind in options.REPORTS if (path := getattr(flags, f"webbench_{kind}"))}
        self.mode = Mode(
            write_snapshot=write_snapshot
            if getattr(flags, "update_snapshots", False) or getattr(flags, "update_new_snapshots_only", False)
            else None,
            only_new=getattr(flags, "update_new_snapshots_only", False),
            accept_worse=bool(flags.webbench_accept_worse),
            record_to=here.path(flags.webbench_record) if flags.webbench_record else None,
            perturb=flags.webbench_perturb or 0,
            audit=bool(flags.webbench_audit),
            with_excerpts="json" in reports or "html" in reports,
            scratch=lambda: (
                config.cache.mkdir("webbench")
                if hasattr(config, "cache")
                else Path(tempfile.mkdtemp(prefix="webbench-"))
            ),
        )
        self.plan = Plan(shard=(*flags.webbench_shard,) if flags.webbench_shard else None)
        self.catalog = Catalog(config, self._tree, self.toolbox)
        self.reporter = Reporter(config, self.plan, reports)
        self._toolbox: Toolbox | None = None
        self._runners: dict[bytes, Runner] = {}
        self._checked: dict[Effective, dict[str, Runner]] = {}
        self._enrolled: dict[tuple[str, str], Effective] = {}  # by case and extractor
        self._all_ids: set[str] = set()
        self._running: dict[tuple[str, str], Running] = {}
        self._marks: dict[str, pytest.MarkDecorator] = {}
        self._unsent: CaseResult | None = None
        config.pluginmanager.register(self, "webbench-run")
        config.pluginmanager.register(self.reporter, "webbench-reporter")
        config.add_cleanup(self._close)

    def _look_in(self, paths: list[Path]) -> None:
        config = self._config
        covered = [config.invocation_params.dir / argument for argument in config.args]
        if config.invocation_params.dir == config.rootpath:
            config.args += [str(path) for path in paths if not any(map(path.is_relative_to, covered))]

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

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        """A fixture called `build` or `dist` would vanish without a word."""
        path, option = collection_path, self._config.option
        if path.name in ("build", "dist", "venv", "node_modules") and path.is_dir() and folders.is_fixture(path):
            return None if option.ignore_glob or path in (Path(it).absolute() for it in option.ignore or ()) else False
        return None

    def collector_for(self, path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        try:
            reader = self.catalog.reader_for(path)
        except WebbenchError as error:
            return None if path.suffix == ".py" else BrokenFile.from_parent(parent, path=path, error=error, run=self)
        return CaseFile.from_parent(parent, path=path, reader=reader, run=self) if reader else None

    def fail_collection(self, node: pytest.Collector, error: WebbenchError) -> None:
        """Once for each cause: a bad setting is not the fault of every case."""
        if (message := printable(str(error))) not in self.plan.problems:
            self.plan.problems.append(message)
            raise node.CollectError(message)

    def settings_for(self, folder: Path) -> Effective:
        settings = self._tree.at(folder)
        if settings not in self._checked:
            self.toolbox().validate(settings)
            if self.mode.perturb:
                from ..judging.perturbations import validate

                validate(settings)
            self._checked[settings] = {name: self._runner(settings, name) for name in settings.extractors}
            self.plan.extractors |= {name: printable(spec.spec) for name, (spec, _) in settings.extractors.items()}
            if settings.gates:
                scope = self.plan.scopes.setdefault(
                    self._scope(settings), Scope([it.text for it in settings.gates], [], settings.strict)
                )
                scope.extractors = list(dict.fromkeys([*scope.extractors, *settings.extractors]))
        return settings

    def _runner(self, settings: Effective, name: str) -> Runner:
        spec, origin = settings.extractors[name]
        debug = bool(self._config.getoption("usepdb", False))
        key = msgspec.json.encode([spec, str(origin.folder), settings.isolate])
        if key not in self._runners:
            try:
                self._runners[key] = Runner(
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

    def _scope(self, settings: Effective) -> str:
        origin = settings.origin("gates")
        return Path(os.path.relpath(origin.file.path, self._config.rootpath)).as_posix() if origin.file else ""

    @property
    def is_first_shard(self) -> bool:
        return not self.plan.shard or self.plan.shard[0] == 1

    def enrol(self, case: Case, nodeid: str, settings: Effective) -> bool:
        """Note that a case exists. False if it belongs to another shard."""
        self._all_ids.update([] if case.skip else [nodeid])
        if self.plan.shard and int(digest(nodeid), 16) % self.plan.shard[1] != self.plan.shard[0] - 1:
            return False
        if case.skip:
            self.plan.skipped[nodeid] = printable(case.skip)
        else:
            self._enrolled |= {(nodeid, name): settings for name in settings.extractors}
        return True

    def mark(self, name: str) -> pytest.MarkDecorator:
        if name not in self._marks:
            self._config.addinivalue_line("markers", f"{name}: a webbench tag")
            self._marks[name] = getattr(pytest.mark, name)
        return self._marks[name]

    def running(self, case: Case, nodeid: str, extractor: str, settings: Effective, snapshot: Snapshot) -> Running:
        if (nodeid, extractor) not in self._running:
            checklist = Checklist(case, settings, perturb=bool(self.mode.perturb))
            trial = Trial(case, nodeid, extractor, self._checked[settings][extractor], settings, checklist, snapshot)
            self._running[nodeid, extractor] = Running(trial, self._scope(settings))
        return self._running[nodeid, extractor]

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        """However they were shuffled, a case's items stay together, so that it is extracted once."""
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
        self._complete_plan(selected)
        if len(session.items) > 1000:  # they live as long as the run, and each full collection would walk them again
            gc.freeze()
            self._config.add_cleanup(gc.unfreeze)

    def _complete_plan(self, selected: set[tuple[str, str]]) -> None:
        plan = self.plan
        plan.expected, plan.total, plan.digest = (
            len(selected),
            len(self._all_ids),
            digest("\n".join(sorted(self._all_ids))),
        )
        plan.skipped = dict(sorted(plan.skipped.items()))
        left_out = {self._scope(settings) for key, settings in self._enrolled.items() if key not in selected}
        if left_out:
            plan.partial = (
                f"{count(len({nodeid for nodeid, _ in self._enrolled.keys() - selected}), 'case')} did not run"
            )
        for settings in self._checked:
            scope = self._scope(settings)
            for key in ("gates", "thresholds"):
                origin = settings.origin(key)
                if origin.file and getattr(settings, key):
                    unread = (
                        it
                        for it in self.catalog.unread(origin.folder, settings)
                        if self._tree.at(it.parent).origin(key) is origin
                    )
                    reason = (
                        plan.partial if scope in left_out else next((f"{place(it)} did not run" for it in unread), None)
                    )
                    plan.partial = plan.partial or reason
                    if key == "gates":
                        plan.scopes[scope].partial = reason
        if not self._all_ids and not plan.problems and (fault := self._lack_of_cases()):
            plan.problems.append(fault)

    def _lack_of_cases(self) -> str | None:
        """Running the user's other tests alone is fine; asking for cases and finding none is not."""
        flags, origin = self._config.option, self._home.origin("extractor")
        if self.plan.skipped and not self.plan.shard:
            return "every case is skipped or excluded"
        if flags.webbench_extractor or (
            self._home.extractors
            and self._config.args_source is not pytest.Config.ArgsSource.ARGS
            and not (flags.lf if hasattr(flags, "lf") else False)
        ):
            return "an extractor is set, but no case was found: a case is a folder with source.* and expected.*, or a row of a dataset"
        if any(
            getattr(flags, f"webbench_{key}")
            for key in ("gates", "thresholds", "strict", "score_only", "audit", "perturb")
        ):
            return (
                "no case was found"
                if origin.file
                else "no extractor is set: use --webbench-extractor, or `extractor` in the settings"
            )
        return None

    def run_item(self, item: CheckItem) -> None:
        running = item.running
        assert running
        if running.checks is None:
            request: Any = item.funcargs["request"]
            selected = self._selected(running)
            result, printed = running.trial.run(self.mode, self.toolbox(), selected, partial(_fixture, request))
            self._keep(running, result, selected)
            sys.stdout.write(printed)
        running.settle(item.checks, run_xfail=self._config.option.runxfail)

    @staticmethod
    def _selected(running: Running) -> set[int]:
        return {index for checks in running.selections for index in checks}

    def _keep(self, running: Running, result: CaseResult, selected: set[int]) -> None:
        running.checks, result.scope = result.checks, running.scope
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
        if running.checks is None and report.failed and call.excinfo:
            # A fixture or a debugged extractor raised. The case must still weigh on the means.
            attempt = Attempt(error="the case could not run: " + call.excinfo.exconly().partition("\n")[0])
            selected = self._selected(running)
            self._keep(running, running.trial.judge(attempt, self.mode, self.toolbox(), selected), selected)
        if self._unsent:
            self.reporter.send(report, self._unsent)
            self._unsent = None
        return report


def _fixture(request: pytest.FixtureRequest, name: str) -> Any:
    try:
        function = request.getfixturevalue(name)
    except pytest.FixtureLookupError:
        raise WebbenchError(f"the fixture {name!r}, or one that it needs, is not defined") from None
    if not callable(function):
        raise WebbenchError(f"the fixture {name!r} must give a callable, not {type(function).__name__}")
    return function
