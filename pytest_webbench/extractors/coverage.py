"""Measuring an isolated extractor's coverage under pytest-cov, which does not follow a child process by itself."""

import sys
from importlib import import_module
from pathlib import Path
from typing import Any

# What decides which lines are measured, and how their files are named.
_OPTIONS = ("branch", "concurrency", "include", "omit", "plugins", "relative_files", "source", "source_pkgs")


def coverage_options() -> dict[str, Any] | None:
    """Return the options of the measurement that pytest-cov is making in this process, or None if there is none."""
    if "pytest_cov.engine" not in sys.modules:
        return None
    measurement = import_module("coverage").Coverage.current()
    if not measurement:
        return None
    options = {name: measurement.get_option(f"run:{name}") for name in _OPTIONS}
    options["data_file"] = str(Path(measurement.get_option("run:data_file")).absolute())
    return options


def start_coverage(options: dict[str, Any]) -> None:
    """Measure this process until it exits, into a file of its own that pytest-cov will combine with the others."""
    coverage = import_module("coverage")
    if coverage.Coverage.current():  # the project has set it up for all subprocesses
        return
    measurement = coverage.Coverage(data_suffix=True, auto_data=True, config_file=False)
    for name, value in options.items():
        measurement.set_option(f"run:{name}", value)
    measurement.start()
