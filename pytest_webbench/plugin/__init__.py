"""The entry point. It runs in every project that has the plugin installed, so it loads the rest only when needed."""

from __future__ import annotations

import os
import sys
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from .. import cycle_collector
from ..settings.project import find_pyproject
from . import _compat, hookspecs, options

if TYPE_CHECKING:
    from collections.abc import Generator, Sequence

    from ..extractors.process import WorkerProcess
    from .session import Plugins

_PLUGINS = pytest.StashKey["Plugins"]()
_STARTED = pytest.StashKey[bool]()
_HAS_SETTINGS = pytest.StashKey[dict[Path, bool]]()


def pytest_addoption(parser: pytest.Parser, pluginmanager: pytest.PytestPluginManager) -> None:
    options.add_to(parser)
    pluginmanager.add_hookspecs(hookspecs)
    # No hook runs after a failed start, but the cleanups do.
    if config := pluginmanager.get_plugin("pytestconfig"):
        config.add_cleanup(partial(_void_reports_if_start_failed, config))


def pytest_sessionstart(session: pytest.Session) -> None:
    session.config.stash[_STARTED] = True


@pytest.hookimpl(wrapper=True)
def pytest_cmdline_main(config: pytest.Config) -> Generator[None, Any, Any]:
    if config.option.webbench_reduce:  # before xdist or any other plugin acts on a flag
        options.switch_off_all_but_extraction(config.option)
    return (yield)


def pytest_configure(config: pytest.Config) -> None:
    """Load the rest of the plugin if a flag or a file of settings asks for it."""
    has_flags = any(value is not None for name, value in vars(config.option).items() if name.startswith("webbench_"))
    here = config.invocation_params.dir
    pyproject = find_pyproject(config.rootpath, here)
    if not config.option.help and (
        has_flags or _arguments_have_settings(config) or (pyproject and _names_an_extractor(pyproject))
    ):
        _plugins(config)
    if _compat.is_controller(config):
        from .xdist import XdistController

        config.pluginmanager.register(
            XdistController(lambda: _plugins(config).reporter, partial(_has_extractor, config))
        )


def pytest_collectstart(collector: pytest.Collector) -> None:
    config = collector.config
    if isinstance(collector, pytest.Directory) and (_PLUGINS in config.stash or _has_settings(config, collector.path)):
        _plugins(config).collection.note_folder(collector.path)


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> Generator[None, Any, Any]:
    other_collectors = yield
    if _PLUGINS in parent.config.stash or _has_settings(parent.config, file_path.parent):
        node = _plugins(parent.config).collection.collector_for(file_path, parent)
        if node:  # it is no one else's: a source.txt on the command line would also be run as a doctest
            return [node]
    return other_collectors


@pytest.hookimpl(wrapper=True)
def pytest_runtestloop(session: pytest.Session) -> Generator[None, Any, Any]:
    outcome = yield
    if _PLUGINS in session.config.stash:
        session.config.stash[_PLUGINS].reporter.report_gates(session)
    return outcome


def _void_reports_if_start_failed(config: pytest.Config) -> None:
    """Void the reports of an earlier run if this one ended before its session began."""
    if _STARTED not in config.stash and _PLUGINS not in config.stash:
        from .report_paths import void_earlier_reports, writes_reports

        if writes_reports(config):
            here = config.invocation_params.dir
            void_earlier_reports(config, has_settings=_arguments_have_settings(config) or bool(find_pyproject(here)))


class _NoRewriteFinder:
    """An import finder that keeps pytest from rewriting the asserts in our modules.

    Rewriting takes a second wherever pytest cannot cache the result.
    """

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if name.startswith("pytest_webbench."):
            return PathFinder.find_spec(name, path)
        return None


def _start_spare_workers(config: pytest.Config) -> list[WorkerProcess]:
    """Start and return the worker processes that the run is likely to need.

    A worker takes as long to start as the plugin takes to import, so the two overlap where one is likely needed.
    """
    specs = config.option.webbench_extractor or [""]
    needs_none = all("recorded:" in spec or "column:" in spec or "fixture:" in spec for spec in specs)
    if needs_none or os.name != "posix" or config.option.collectonly or _compat.is_controller(config):
        return []
    from ..extractors.process import WorkerProcess

    jobs = config.option.webbench_jobs or 1
    if _compat.is_worker(config):  # it extracts one case at a time
        jobs = 1
    spare_workers = [WorkerProcess() for _ in range(min(jobs, os.cpu_count() or 1))]
    for worker in spare_workers:
        config.add_cleanup(worker.kill)
    return spare_workers


def _plugins(config: pytest.Config) -> Plugins:
    """Return the run's plugins, which the first call imports and registers."""
    if _PLUGINS not in config.stash:
        sys.meta_path.insert(0, _NoRewriteFinder)
        config.add_cleanup(partial(sys.meta_path.remove, _NoRewriteFinder))
        spare_workers = _start_spare_workers(config)
        with cycle_collector.paused():
            from .session import register_plugins

        pyproject = find_pyproject(config.rootpath, config.invocation_params.dir)
        config.stash[_PLUGINS] = register_plugins(config, pyproject, spare_workers, is_late=_STARTED in config.stash)
    return config.stash[_PLUGINS]


def _has_settings(config: pytest.Config, folder: Path) -> bool:
    """Whether a settings file stands in this folder or above it."""
    by_folder = config.stash.setdefault(_HAS_SETTINGS, {})
    if folder not in by_folder:
        is_here = any(os.path.lexists(f"{folder}{os.sep}webbench.{suffix}") for suffix in ("yaml", "yml"))
        by_folder[folder] = is_here or (folder.parent != folder and _has_settings(config, folder.parent))
    return by_folder[folder]


def _arguments_have_settings(config: pytest.Config) -> bool:
    """Whether settings hold where pytest was started, or for a path on its command line, be it a report's."""
    here = config.invocation_params.dir
    words = [str(word).partition("::")[0].rpartition("=")[2] for word in config.invocation_params.args]
    return any(_has_settings(config, Path(os.path.normpath(here / word))) for word in ["", *words])


def _has_extractor(config: pytest.Config, folder: Path) -> bool:
    return (_PLUGINS in config.stash or _has_settings(config, folder)) and _plugins(config).collection.has_extractor(
        folder
    )


def _names_an_extractor(pyproject: Path) -> bool:
    """Whether `[tool.webbench]` seems to name an extractor.

    A table without one is still checked, since the key may be misspelt.
    """
    if b"extractor" in pyproject.read_bytes().partition(b"tool.webbench")[2]:
        return True
    from ..errors import WebbenchError
    from ..settings.layers import read_pyproject

    try:
        read_pyproject(pyproject)
    except WebbenchError as error:
        raise pytest.UsageError(f"webbench: {error}") from None
    return False
