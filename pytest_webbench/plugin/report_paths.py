"""Where a run's reports go, also when it fails before pytest has read its flags."""

import argparse
import os
import shlex
from contextlib import suppress
from pathlib import Path

import pytest

from . import _compat, options

_DRY_RUN_FLAGS = (
    "collectonly",
    "setuponly",
    "showfixtures",
    "show_fixtures_per_test",
    "markers",
    "cacheshow",
    "help",
    "version",
)


def writes_reports(config: pytest.Config) -> bool:
    """Whether this process writes the reports, which an xdist worker and a dry run such as --collect-only do not."""
    is_dry_run = any(getattr(config.option, name, None) not in (None, False, 0) for name in _DRY_RUN_FLAGS)
    return not is_dry_run and not _compat.is_worker(config)


def report_paths(flags: argparse.Namespace, here: Path, *, with_junit: bool) -> dict[str, Path]:
    """Return the absolute path of each report that the flags ask for, by its kind."""
    given = {kind: getattr(flags, f"webbench_{kind}") for kind in options.REPORTS}
    if with_junit:
        given["junit"] = os.path.expandvars(getattr(flags, "xmlpath", None) or "")
    return {kind: Path(os.path.normpath(here / Path(path).expanduser())) for kind, path in given.items() if path}


def void_earlier_reports(config: pytest.Config, *, has_settings: bool) -> None:
    """Void the files at the run's report paths, so that no earlier report stands for a run that failed to start.

    After a misspelt flag or a broken conftest.py pytest has not parsed the flags, so they are parsed here.
    """
    words = [*config.getini("addopts"), *shlex.split(os.environ.get("PYTEST_ADDOPTS", ""))]
    words += map(str, config.invocation_params.args)
    if not has_settings and not any(word.startswith("--webbench-") for word in words):
        return
    from ..errors import WebbenchError
    from ..reports.writing import claim_reports

    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--junitxml", "--junit-xml", dest="xmlpath", nargs="?")
    for kind in options.REPORTS:
        parser.add_argument(f"--webbench-{kind}", nargs="?")
    with suppress(WebbenchError):  # the run has an error to show already
        claim_reports(report_paths(parser.parse_known_args(words)[0], config.invocation_params.dir, with_junit=True))
