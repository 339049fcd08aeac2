"""Leaving a note of each run that judged cases, for the commands that follow it."""

from contextlib import suppress

import pytest

from ..run import last_run, pending
from . import private
from .report_paths import writes_reports
from .reporter import Reporter


def pending_store(config: pytest.Config) -> pending.Store | None:
    """None without a cache that can be written."""
    with suppress(OSError):
        if hasattr(config, "cache"):
            return pending.Store(config.cache.mkdir(last_run.CACHE_NAME) / pending.FOLDER)
    return None


class Chronicler:
    def __init__(self, config: pytest.Config, reporter: Reporter) -> None:
        self._config, self._reporter = config, reporter

    def pytest_sessionfinish(self) -> None:
        config = self._config
        if not hasattr(config, "cache") or not writes_reports(config) or not self._reporter.results:
            return
        paths = config.args if config.args_source is pytest.Config.ArgsSource.ARGS else []
        words = list(map(str, config.invocation_params.args))
        with suppress(OSError, ValueError):  # a cache that cannot be written must not fail the run
            last_run.save(config.cache.mkdir(last_run.CACHE_NAME), config.invocation_params.dir, paths, words)
            if store := pending_store(config):
                # What is here of a case that ran elsewhere is an earlier run's.
                store.keep_only([] if private.has_workers_elsewhere(config) else self._reporter.results)
