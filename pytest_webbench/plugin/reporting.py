"""Gathers results, turns gates into test cases, and writes the reports."""

import shlex
import time
import warnings
from collections.abc import Generator, Iterable
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import msgspec
import pytest

from ..inputs.masking import mask
from ..inputs.quoting import printable
from ..reports import terminal
from ..reports.conclusion import conclude
from ..reports.summary import Gate, Plan, Summary
from ..reports.writing import write_reports
from ..run.results import FAILING, CaseResult, Status
from . import _compat
from .failures import FailureListing
from .items import NOTICES, node_name
from .report_paths import writes_reports

Location = tuple[str, int | None, str]
Phase = Literal["setup", "call", "teardown"]

PHASES: tuple[Phase, ...] = ("setup", "call", "teardown")
_FAILED_GATES = "webbench/failed_gates"


class Reporter:
    """Gathers the results of a run, reports its gates and problems as tests, and writes its summary."""

    def __init__(self, config: pytest.Config, plan: Plan, reports: dict[str, Path]) -> None:
        self._config = config
        self._plan = plan
        self._reports = reports
        self._is_worker = _compat.is_worker(config)
        self._results: dict[tuple[str, str], CaseResult] = {}
        self._summary: Summary | None = None
        self._notices: list[str] = []
        self.problems: list[str] = []

    @property
    def results(self) -> list[CaseResult]:
        return list(self._results.values())

    @property
    def plan(self) -> Plan:
        return self._plan

    def send(self, report: pytest.TestReport, result: CaseResult) -> None:
        """Hand over a result: in an xdist worker on `report`, which goes to the controller, and otherwise directly."""
        if self._is_worker:  # only plain data can cross to the controller
            report.webbench_result = msgspec.json.encode(result).decode()  # type: ignore[attr-defined]
        else:
            self._receive(result)

    def receive_json(self, payload: str) -> None:
        self._receive(msgspec.json.decode(payload, type=CaseResult))

    def _receive(self, result: CaseResult) -> None:
        # A scheduler that splits a case gets it judged twice. A failure must not be lost to the other try.
        key = (result.nodeid, result.extractor)
        if key not in self._results or result.error:
            self._results[key] = result

    def receive_plan_json(self, payload: str) -> None:
        self._plan = msgspec.json.decode(payload, type=Plan)

    @pytest.hookimpl(trylast=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """Gather an item's notices, and drop our passing setups and teardowns from the terminal's list.

        The terminal keeps every passing setup and teardown, and searches them all for each failure that it prints.
        """
        if report.when == "call" and report.user_properties:
            self._notices += dict(report.user_properties).get(NOTICES, ())  # type: ignore[arg-type]
        if not self._results or not self._terminal or report.when == "call" or not report.passed:
            return
        is_ours = not report.nodeid.partition("::")[0].endswith(".py")
        if is_ours and not any("teardown" in title for title, _ in report.sections):
            _compat.drop_report(self._terminal, report)

    @pytest.hookimpl(tryfirst=True)
    def pytest_warning_recorded(self, warning_message: warnings.WarningMessage) -> None:
        """Mask any secret in a warning."""
        text = str(warning_message.message)
        if mask(text) != text:
            warning_message.message = mask(text)

    @cached_property
    def _terminal(self) -> pytest.TerminalReporter | None:
        return self._config.pluginmanager.get_plugin("terminalreporter")

    def _conclude(self) -> Summary:
        """Return the run's summary, which the first call makes."""
        if self._summary is None:
            self._plan.problems += self.problems
            self._plan.notices += sorted(self._notices)
            self._summary = conclude(self._plan, list(self._results.values()))
            self._carry_over_failed_gates(self._summary)
        return self._summary

    def _carry_over_failed_gates(self, summary: Summary) -> None:
        """Remember the failed gates, and fail them again if --lf runs only a part of their cases, or none."""
        cache, plan = getattr(self._config, "cache", None), summary.plan
        if cache is None or plan.shard:
            return
        gates = {"::".join(_gate_id_parts(gate, summary)): gate for gate in summary.gates}
        remembered = cache.get(_FAILED_GATES, [])
        unsettled = [] if summary.cases and not plan.partial else remembered
        failing = sorted({*unsettled, *(nodeid for nodeid, gate in gates.items() if gate.outcome == "failed")})
        if failing != remembered:
            cache.set(_FAILED_GATES, failing)
        if not self._config.option.lf or not plan.partial:
            return
        for nodeid in unsettled:
            summary.ok = False
            message = (
                f"{nodeid.rpartition('::')[2]} failed last time, and --lf left out some of its cases; run without it"
            )
            if nodeid in gates:
                gates[nodeid].outcome, gates[nodeid].message = "failed", message
            else:
                summary.problems.append(f"the gate {message}")

    def report_gates(self, session: pytest.Session) -> None:
        """Report each gate, and each problem of the run, as a test of its own."""
        if not writes_reports(self._config):
            return
        summary = self._conclude()
        # A skipped gate must not turn "no tests ran" into a pass.
        has_tests = bool(session.testscollected)
        for gate in summary.gates:
            if has_tests or gate.outcome == "failed":
                self._log_without_item(session, _gate_id_parts(gate, summary), gate.outcome, gate.message)
        for number, problem in enumerate(summary.problems, 1):
            self._log_without_item(session, ["webbench", "run", f"problem-{number}"], "failed", problem)

    def _log_without_item(self, session: pytest.Session, names: list[str], outcome: Status, message: str) -> None:
        """Report a test that no item stands behind, and count it as collected."""
        session.testscollected += 1
        location = (names[0], 0, " ".join(names[1:]))
        log_outcome(self._config.hook, "::".join(names), location, outcome, printable(message))

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> Generator[None, None, None]:
        """Write the reports, and make the exit code agree with the summary. A worker hands over its plan instead."""
        if self._is_worker:
            _compat.worker_output(self._config)["webbench_plan"] = msgspec.json.encode(self._plan).decode()
        yield
        if not writes_reports(self._config):
            return
        summary = self._conclude()
        is_a_whole_shard = self._plan.shard and self._plan.total and not self._plan.partial
        if session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED and is_a_whole_shard:
            session.exitstatus = pytest.ExitCode.OK  # with few cases, a shard may have none
        summary.ok = summary.ok and session.exitstatus == pytest.ExitCode.OK
        write_reports(summary, self._reports)
        if not summary.ok and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> Generator[None]:
        """Have pytest list the worst failures, and print our summary last, where it stays on the screen."""
        summary = self._summary
        can_review = hasattr(self._config, "cache") and not _compat.has_workers_elsewhere(self._config)
        if summary and "failed" in terminalreporter.stats:
            FailureListing(terminalreporter, summary, can_review=can_review).arrange()
        yield
        if summary and (summary.cases or summary.gates or summary.problems or summary.notices):
            command = shlex.join(["pytest", *(mask(str(word)) for word in self._config.invocation_params.args)])
            repeat = terminal.Rerun(command, can_review)
            reports = [f"{kind} report: {path}" for kind, path in self._reports.items() if path.is_file()]
            terminalreporter.section("webbench")
            for line in terminal.lines(summary, repeat, reports, every_case=self._config.get_verbosity() > 0):
                terminalreporter.line(line)


def log_outcome(
    hook: Any,
    nodeid: str,
    location: Location,
    outcome: Status,
    message: str,
    item: pytest.Item | None = None,
    phases: Iterable[Phase] = PHASES,
) -> None:
    """Report a test that was not run, with the reports that pytest would have made of these phases."""
    keywords: dict[str, Literal[1]] = {}
    properties: Iterable[tuple[str, object]] = ()
    if item:
        keywords, properties = dict.fromkeys(item.keywords, 1), item.user_properties
    timestamp = time.time()
    hook.pytest_runtest_logstart(nodeid=nodeid, location=location)
    for when in phases:
        report = pytest.TestReport(
            nodeid,
            location,
            keywords,
            "passed",
            None,
            when,
            start=timestamp,
            stop=timestamp,
            user_properties=properties,
        )
        if when == "call":
            _set_outcome(report, outcome, message)
        hook.pytest_runtest_logreport(report=report)
    hook.pytest_runtest_logfinish(nodeid=nodeid, location=location)


def _set_outcome(report: pytest.TestReport, outcome: Status, message: str) -> None:
    if outcome in FAILING:
        report.outcome, report.longrepr = "failed", message
    elif outcome == "xfailed":
        report.outcome, report.longrepr, report.wasxfail = "skipped", message, message
    elif outcome == "skipped":
        report.outcome, report.longrepr = "skipped", (report.location[0], 0, message)


def _gate_id_parts(gate: Gate, summary: Summary) -> list[str]:
    """Return the parts of a gate's node id."""
    extractor_part = [gate.extractor] if len(summary.plan.extractors) > 1 else []
    return [gate.scope or "webbench", "gate", *extractor_part, node_name(gate.expression)]
