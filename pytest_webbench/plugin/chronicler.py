"""Leaving a note of each run that judged cases, for the commands that follow it."""

from contextlib import suppress

import pytest

from ..run import last_run
from .report_paths import writes_reports
from .reporter import Reporter


class Chronicler:
    def __init__(self, config: pytest.Config, reporter: Reporter) -> None:
        self._config, self._reporter = config, reporter

    def pytest_sessionfinish(self) -> None:
        config = self._config
        if not hasattr(config, "cache") or not writes_reports(config) or not self._reporter.has_results:
            return
        paths = config.args if config.args_source is pytest.Config.ArgsSource.ARGS else []
        words = list(map(str, config.invocation_params.args))
        with suppress(OSError, ValueError):  # a cache that cannot be written must not fail the run
            last_run.save(config.cache.mkdir(last_run.CACHE_NAME), config.invocation_params.dir, paths, words)
