"""Gathers results, turns gates into test cases, and writes the reports."""

import shlex
import warnings
from collections.abc import Generator
from functools import cached_property
from pathlib import Path

import msgspec
import pytest

from ..inputs.masking import mask
from ..inputs.quoting import printable
from ..reports import terminal
from ..reports.conclusion import conclude
from ..reports.summary import Gate, Plan, Summary
from ..reports.writing import write_reports
from ..run.results import CaseResult, Status
from . import private
from .failure_order import FailureOrder
from .items import NOTICES, node_name
from .logging_outcomes import log_outcome
from .report_paths import writes_reports

_FAILED_GATES = "webbench/failed_gates"


def _names_of(gate: Gate, summary: Summary) -> list[str]:
    """The parts of a gate's node id."""
    whose = [gate.extractor] if len(summary.plan.extractors) > 1 else []
    return [gate.scope or "webbench", "gate", *whose, node_name(gate.expression)]


class Reporter:
    def __init__(self, config: pytest.Config, plan: Plan, reports: dict[str, Path]) -> None:
        self._config, self._plan, self._reports = config, plan, reports
        self._is_worker = private.is_worker(config)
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
        """The terminal keeps every passing setup and teardown, and searches them all for each failure that it prints."""
        if report.when == "call" and report.user_properties:
            self._notices += dict(report.user_properties).get(NOTICES, ())  # type: ignore[arg-type]
        if not self._results or not self._terminal or report.when == "call" or not report.passed:
            return
        is_ours = not report.nodeid.partition("::")[0].endswith(".py")
        if is_ours and not any("teardown" in title for title, _ in report.sections):
            private.forget_report(self._terminal, report)

    @pytest.hookimpl(tryfirst=True)
    def pytest_warning_recorded(self, warning_message: warnings.WarningMessage) -> None:
        text = str(warning_message.message)
        if mask(text) != text:
            warning_message.message = mask(text)

    @cached_property
    def _terminal(self) -> pytest.TerminalReporter | None:
        return self._config.pluginmanager.get_plugin("terminalreporter")

    def _conclude(self) -> Summary:
        if self._summary is None:
            self._plan.problems += self.problems
            self._plan.notices += sorted(self._notices)
            self._summary = conclude(self._plan, list(self._results.values()))
            self._keep_failing(self._summary)
        return self._summary

    def _keep_failing(self, summary: Summary) -> None:
        """--lf must not clear a gate by running only a part of its cases, or none."""
        cache, plan = getattr(self._config, "cache", None), summary.plan
        if cache is None or plan.shard:
            return
        gates = {"::".join(_names_of(gate, summary)): gate for gate in summary.gates}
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
        if not writes_reports(self._config):
            return
        summary = self._conclude()
        # A skipped gate must not turn "no tests ran" into a pass.
        has_tests = bool(session.testscollected)
        for gate in summary.gates:
            if has_tests or gate.outcome == "failed":
                self._log(session, _names_of(gate, summary), gate.outcome, gate.message)
        for number, problem in enumerate(summary.problems, 1):
            self._log(session, ["webbench", "run", f"problem-{number}"], "failed", problem)

    def _log(self, session: pytest.Session, names: list[str], outcome: Status, message: str) -> None:
        """A test case that no item stands behind."""
        session.testscollected += 1
        location = (names[0], 0, " ".join(names[1:]))
        log_outcome(self._config.hook, "::".join(names), location, outcome, printable(message))

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> Generator[None, None, None]:
        if self._is_worker:
            private.worker_output(self._config)["webbench_plan"] = msgspec.json.encode(self._plan).decode()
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
        """pytest lists the failures worst first, and our summary comes last, where it stays on the screen."""
        summary = self._summary
        if summary and "failed" in terminalreporter.stats:
            terminalreporter.stats["failed"].sort(key=FailureOrder(summary).rank)
        yield
        if summary and (summary.cases or summary.gates or summary.problems or summary.notices):
            command = shlex.join(["pytest", *(mask(str(word)) for word in self._config.invocation_params.args)])
            can_review = hasattr(self._config, "cache") and not private.has_workers_elsewhere(self._config)
            repeat = terminal.Repeat(command, can_review)
            reports = [f"{kind} report: {path}" for kind, path in self._reports.items() if path.is_file()]
            terminalreporter.section("webbench")
            for line in terminal.lines(summary, repeat, reports, every_case=self._config.get_verbosity() > 0):
                terminalreporter.line(line)
