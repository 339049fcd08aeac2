"""Which failed checks pytest lists in the terminal, and in what order."""

from collections import defaultdict
from functools import cache

import pytest

from ..inputs.quoting import count
from ..reports.causes import worst_first
from ..reports.summary import Summary
from ..run.pending import is_pending
from ..run.results import CaseResult
from ..verdict.notes import Weight
from . import _compat

_MOST_CHECKS = 10  # with more failed checks than this, only those of the worst cases are listed
_MOST_CASES = 3  # the worst cases, which then share that many blocks


class FailureListing:
    """Sorts pytest's sections of failures, and cuts them to the worst cases. Gates and other tests are always listed."""

    def __init__(self, terminal: pytest.TerminalReporter, summary: Summary, *, can_review: bool) -> None:
        self._terminal = terminal
        self._order = _FailureOrder(summary)
        self._can_review = can_review

    def arrange(self) -> None:
        """Sort the failures, and cut each section for which no flag says what to show."""
        config = self._terminal.config
        failures = self._terminal.stats["failed"]
        failures.sort(key=self._order.rank)
        left_out = self._left_out(failures)
        if not left_out or config.get_verbosity() > 0:
            return
        left_out_ids = set(map(id, left_out))
        listed = [report for report in failures if id(report) not in left_out_ids]
        amount = count(len(left_out), "more failed check")
        if not _compat.is_option_given(config, "tbstyle"):
            ways = "-v, --tb=short or webbench show CASE" if self._can_show(left_out) else "-v or --tb=short"
            _compat.cut_section(self._terminal, _compat.FAILURE_BLOCKS, listed, f"{amount} left out; use {ways}")
        if not _compat.is_option_given(config, "reportchars"):
            _compat.cut_section(self._terminal, _compat.SHORT_SUMMARY, listed, f"{amount} left out; use -rf")

    def _can_show(self, failures: list[pytest.TestReport]) -> bool:
        """Whether `webbench show` has the case of any of these failures, which takes a snapshot that differs."""
        cases = filter(None, map(self._order.case_of, failures))
        return self._can_review and any(map(is_pending, cases))

    def _left_out(self, failures: list[pytest.TestReport]) -> list[pytest.TestReport]:
        """Return the failed checks that are too many to list. `failures` are sorted."""
        by_case = defaultdict(list)
        for report in failures:
            if case := self._order.case_of(report):
                by_case[case.nodeid, case.extractor].append(report)
        if sum(map(len, by_case.values())) <= _MOST_CHECKS:
            return []
        checks_per_case = _MOST_CHECKS // min(len(by_case), _MOST_CASES)
        left_out = []
        for rank, reports in enumerate(by_case.values()):
            left_out += reports[checks_per_case:] if rank < _MOST_CASES else reports
        return left_out


class _FailureOrder:
    """The order in which failures are listed: other tests first, as they ran, then ours by their harm."""

    def __init__(self, summary: Summary) -> None:
        self._cases: dict[str, tuple[int, CaseResult]] = {}
        for rank, case in enumerate(worst_first(summary.cases)):
            self._cases.setdefault(case.nodeid, (rank, case))
            self._cases[f"{case.nodeid}::{case.extractor}"] = rank, case
        self._first_findings = cache(self._first_findings_of)

    def case_of(self, report: pytest.TestReport) -> CaseResult | None:
        """Return the case that a failure belongs to, or None for a gate or any other test."""
        _, case = self._cases.get(report.nodeid.rpartition("::")[0], (0, None))
        return case

    def rank(self, report: pytest.TestReport) -> tuple[int, int]:
        """Return a failure's sort key: the rank of its case, then that of its check."""
        parent, _, check = report.nodeid.rpartition("::")
        if parent not in self._cases:
            return -1, 0
        rank, case = self._cases[parent]
        return rank, self._first_findings(parent).get(check, len(case.findings))

    def _first_findings_of(self, parent: str) -> dict[str, int]:
        """Return for each check of a case the index of the worst finding that it reports."""
        _, case = self._cases[parent]
        names = {check.name for check in case.checks}
        first_indexes: dict[str, int] = {}
        for index, note in enumerate(case.findings):
            is_its_own_check = note.status == Weight.DAMAGE and note.kind in names
            first_indexes.setdefault(note.kind if is_its_own_check else "snapshot", index)
        return first_indexes
