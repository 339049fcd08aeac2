"""The order in which pytest prints failures."""

from functools import cache

import pytest

from ..reports.causes import worst_first
from ..reports.summary import Summary
from ..run.results import CaseResult


class FailureOrder:
    """Other tests come first, as they ran. Ours follow by harm: by case, and then by check."""

    def __init__(self, summary: Summary) -> None:
        self._cases: dict[str, tuple[int, CaseResult]] = {}
        for rank, case in enumerate(worst_first(summary.cases)):
            self._cases.setdefault(case.nodeid, (rank, case))
            self._cases[f"{case.nodeid}::{case.extractor}"] = rank, case
        self._first_findings = cache(self._first_findings_of)

    def rank(self, report: pytest.TestReport) -> tuple[int, int]:
        parent, _, check = report.nodeid.rpartition("::")
        if parent not in self._cases:
            return -1, 0
        rank, case = self._cases[parent]
        return rank, self._first_findings(parent).get(check, len(case.findings))

    def _first_findings_of(self, parent: str) -> dict[str, int]:
        """For each check of a case, the index of the worst finding that it reports."""
        _, case = self._cases[parent]
        names = {check.name for check in case.checks}
        firsts: dict[str, int] = {}
        for index, note in enumerate(case.findings):
            is_its_own_check = note.status == "new" and note.kind in names
            firsts.setdefault(note.kind if is_its_own_check else "snapshot", index)
        return firsts
