"""Telling pytest's reporters of a test that did not go through its phases."""

import time
from collections.abc import Iterable
from typing import Any, Literal

import pytest

from ..run.results import FAILING, Status

Location = tuple[str, int | None, str]

_PHASES: tuple[Literal["setup", "call", "teardown"], ...] = ("setup", "call", "teardown")


def log_outcome(
    hook: Any, nodeid: str, location: Location, outcome: Status, message: str, item: pytest.Item | None = None
) -> None:
    """With the three reports that pytest would have made."""
    keywords: dict[str, Literal[1]] = {}
    properties: Iterable[tuple[str, object]] = ()
    if item:
        keywords, properties = dict.fromkeys(item.keywords, 1), item.user_properties
    now = time.time()
    hook.pytest_runtest_logstart(nodeid=nodeid, location=location)
    for when in _PHASES:
        report = pytest.TestReport(
            nodeid, location, keywords, "passed", None, when, start=now, stop=now, user_properties=properties
        )
        if when == "call":
            _settle(report, outcome, message)
        hook.pytest_runtest_logreport(report=report)
    hook.pytest_runtest_logfinish(nodeid=nodeid, location=location)


def _settle(report: pytest.TestReport, outcome: Status, message: str) -> None:
    if outcome in FAILING:
        report.outcome, report.longrepr = "failed", message
    elif outcome == "xfailed":
        report.outcome, report.longrepr, report.wasxfail = "skipped", message, message
    elif outcome == "skipped":
        report.outcome, report.longrepr = "skipped", (report.location[0], 0, message)
