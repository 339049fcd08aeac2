"""Reads a run's flags and settings, and registers the parts of the plugin."""

import tempfile
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import pytest

from ..cases.templates import TemplateFlags
from ..errors import WebbenchError
from ..extractors.process import Process
from ..inputs.masking import learn_at_start, mask
from ..inputs.quoting import printable
from ..reports.writing import claim_reports
from ..run.case_run import Mode
from ..run.recording import Recorder
from ..settings.effective import SettingsTree
from ..settings.layers import SettingOrigin, layer_of
from ..snapshots.folders import FOLDER
from ..snapshots.index import SnapshotIndex
from . import options
from .against import Against
from .collection import Collecting
from .discovery import CaseFiles, SearchPaths
from .extractors import Extractors
from .garbage_collection import Heap
from .missing_cases import NorecurseOverride
from .phase_skipping import ShortCut
from .planning import Planner
from .prefetch import Prefetcher
from .report_paths import report_paths, writes_reports
from .reporting import Reporter
from .run_history import HistoryWriter, pending_store
from .running import Dispatcher


class Parts(NamedTuple):
    """Those that the entry point calls. The others answer pytest's hooks themselves."""

    collecting: Collecting
    reporter: Reporter


def assemble(config: pytest.Config, pyproject: Path | None, spares: list[Process], *, is_late: bool) -> Parts:
    """`is_late` says that the session has begun, so that pytest's own JUnit writer is at work."""
    learn_at_start(config.invocation_params.args)
    here = SettingOrigin(config.invocation_params.dir)
    home = config.rootpath if pyproject and pyproject.parent == config.rootpath else here.folder
    workshop = Extractors(config, spares)
    try:
        if writes_reports(config):
            claim_reports(report_paths(config.option, here.folder, with_junit=not is_late))
        against = Against(config, workshop)
        tree = _settings(config, here, pyproject, against.other_options)
        tree.at(home).check_paths()
    except WebbenchError as error:
        raise pytest.UsageError(printable(mask(f"webbench: {error}"))) from None

    search_paths = SearchPaths(config, tree)
    search_paths.extend(tree.at(home))
    catalog = CaseFiles(search_paths, tree, workshop.registry, against.snapshot_folder)
    planner = Planner(config, search_paths, tree, catalog, against)
    planner.settings_folders.add(home)
    if pyproject:
        planner.settings_folders.add(pyproject.parent)
    reports = report_paths(config.option, here.folder, with_junit=False)
    reporter = Reporter(config, planner.plan, reports)
    look_ahead = Prefetcher(config, planner.plan)
    heap = Heap()
    dispatcher = Dispatcher(config, workshop.registry, planner, reporter, look_ahead, heap)
    mode = _mode(config, here, against.label, with_excerpts="json" in reports or "html" in reports)
    snapshots = SnapshotIndex(tree, against.snapshot_folder, catalog.stems_in, catalog.is_claimed)
    collecting = Collecting(
        config, mode, tree, catalog, search_paths, snapshots, planner, workshop, against, dispatcher.run_item
    )
    plugins = [
        workshop,
        look_ahead,
        dispatcher,
        collecting,
        reporter,
        NorecurseOverride(config, search_paths, tree, catalog),
    ]
    plugins += HistoryWriter(config, reporter), ShortCut(config), heap
    if config.option.webbench_reduce:
        from .reduce import Reducing

        plugins.append(Reducing(config, tree, workshop))
    for plugin in plugins:
        config.pluginmanager.register(plugin, f"webbench-{type(plugin).__name__.lower()}")
    return Parts(collecting, reporter)


def _settings(
    config: pytest.Config, here: SettingOrigin, pyproject: Path | None, extractor_options: list[str]
) -> SettingsTree:
    flags = config.option
    values = {key: getattr(flags, f"webbench_{key}") for key in options.SETTINGS}
    if flags.webbench_cases:
        sources = map(TemplateFlags(here, FOLDER).source_template, flags.webbench_cases)
        values["cases"] = [{"source": source} for source in sources]
    given = layer_of(here, values)
    return SettingsTree(pyproject, given, flags.webbench_extractor or [], extractor_options)


def _mode(config: pytest.Config, here: SettingOrigin, against: str | None, *, with_excerpts: bool) -> Mode:
    flags, only_new = config.option, config.getoption("update_new_snapshots_only", False)
    return Mode(
        updates=only_new or config.getoption("update_snapshots", False),
        only_new=only_new,
        accept_worse=bool(flags.webbench_accept_worse),
        against=against,
        recorder=_recorder(config, here),
        perturb=flags.webbench_perturb or 0,
        audit=bool(flags.webbench_audit),
        with_excerpts=with_excerpts,
        scratch=partial(_scratch, config),
        pending=cache(partial(pending_store, config)),
    )


def _recorder(config: pytest.Config, here: SettingOrigin) -> Recorder | None:
    flags = config.option
    if flags.webbench_record:
        return Recorder(here.path(flags.webbench_record), reuses=bool(flags.webbench_reuse))
    if flags.webbench_reuse:
        raise pytest.UsageError("webbench: --webbench-reuse needs --webbench-record DIR, the folder to reuse")
    return None


def _scratch(config: pytest.Config) -> Path:
    if hasattr(config, "cache"):
        return config.cache.mkdir("webbench")
    return Path(tempfile.mkdtemp(prefix="webbench-"))
