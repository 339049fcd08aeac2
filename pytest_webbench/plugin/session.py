"""Reads a run's flags and settings, and registers the parts of the plugin."""

import tempfile
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import pytest

from ..cases.templates import TemplateFlags
from ..errors import WebbenchError
from ..extractors.process import WorkerProcess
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
from .against import AgainstOption
from .collection import CaseCollection
from .discovery import CaseFiles, SearchPaths
from .extractors import Extractors
from .garbage_collection import GcTuner
from .missing_cases import NorecurseOverride
from .phase_skipping import PhaseSkipper
from .planning import Planner
from .prefetch import Prefetcher
from .report_paths import report_paths, writes_reports
from .reporting import Reporter
from .run_history import HistoryWriter, pending_store
from .running import CaseRunner


class Plugins(NamedTuple):
    """The plugins that the entry point calls. The others answer pytest's hooks themselves."""

    collection: CaseCollection
    reporter: Reporter


def register_plugins(
    config: pytest.Config, pyproject: Path | None, spare_workers: list[WorkerProcess], *, is_late: bool
) -> Plugins:
    """Read the run's flags and settings, then build and register the plugins that serve it.

    `is_late` says that the session has begun, so that pytest's own JUnit writer is at work.
    """
    learn_at_start(config.invocation_params.args)
    here = SettingOrigin(config.invocation_params.dir)
    home = config.rootpath if pyproject and pyproject.parent == config.rootpath else here.folder
    extractors = Extractors(config, spare_workers)
    try:
        if writes_reports(config):
            claim_reports(report_paths(config.option, here.folder, with_junit=not is_late))
        against = AgainstOption(config, extractors)
        tree = _read_settings(config, here, pyproject, against.other_options)
        tree.at(home).check_paths()
    except WebbenchError as error:
        raise pytest.UsageError(printable(mask(f"webbench: {error}"))) from None

    search_paths = SearchPaths(config, tree)
    search_paths.extend(tree.at(home))
    case_files = CaseFiles(search_paths, tree, extractors.registry, against.snapshot_folder)
    planner = Planner(config, search_paths, tree, case_files, against)
    planner.settings_folders.add(home)
    if pyproject:
        planner.settings_folders.add(pyproject.parent)
    reports = report_paths(config.option, here.folder, with_junit=False)
    reporter = Reporter(config, planner.plan, reports)
    prefetcher = Prefetcher(config, planner.plan)
    runner = CaseRunner(config, extractors.registry, planner, reporter, prefetcher)
    mode = _mode(config, here, against.label, with_excerpts="json" in reports or "html" in reports)
    snapshots = SnapshotIndex(tree, against.snapshot_folder, case_files.stems_in, case_files.is_claimed)
    collection = CaseCollection(
        config, mode, tree, case_files, search_paths, snapshots, planner, extractors, against, runner.run_item
    )
    plugins = [
        extractors,
        prefetcher,
        runner,
        collection,
        reporter,
        NorecurseOverride(config, search_paths, tree, case_files),
    ]
    plugins += HistoryWriter(config, reporter), PhaseSkipper(config), GcTuner()
    if config.option.webbench_reduce:
        from .reduce import ReduceRunner

        plugins.append(ReduceRunner(config, tree, extractors))
    for plugin in plugins:
        config.pluginmanager.register(plugin, f"webbench-{type(plugin).__name__.lower()}")
    return Plugins(collection, reporter)


def _read_settings(
    config: pytest.Config, here: SettingOrigin, pyproject: Path | None, extractor_options: list[str]
) -> SettingsTree:
    """Return the project's settings, with the flags laid over them."""
    flags = config.option
    values = {key: getattr(flags, f"webbench_{key}") for key in options.SETTINGS}
    if flags.webbench_cases:
        sources = map(TemplateFlags(here, FOLDER).source_template, flags.webbench_cases)
        values["cases"] = [{"source": source} for source in sources]
    flag_layer = layer_of(here, values)
    return SettingsTree(pyproject, flag_layer, flags.webbench_extractor or [], extractor_options)


def _mode(config: pytest.Config, here: SettingOrigin, against: str | None, *, with_excerpts: bool) -> Mode:
    """Return what the flags ask of each case's run."""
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
        scratch=partial(_scratch_folder, config),
        pending=cache(partial(pending_store, config)),
    )


def _recorder(config: pytest.Config, here: SettingOrigin) -> Recorder | None:
    """Return the recorder that `--webbench-record` asks for, if any."""
    flags = config.option
    if flags.webbench_record:
        return Recorder(here.path(flags.webbench_record), reuses=bool(flags.webbench_reuse))
    if flags.webbench_reuse:
        raise pytest.UsageError("webbench: --webbench-reuse needs --webbench-record DIR, the folder to reuse")
    return None


def _scratch_folder(config: pytest.Config) -> Path:
    if hasattr(config, "cache"):
        return config.cache.mkdir("webbench")
    return Path(tempfile.mkdtemp(prefix="webbench-"))
