"""The order in which pytest prints failures."""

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

    def rank(self, report: pytest.TestReport) -> tuple[int, int]:
        parent, _, check = report.nodeid.rpartition("::")
        if parent not in self._cases:
            return -1, 0
        rank, case = self._cases[parent]
        for index, note in enumerate(case.findings):
            is_its_own_check = note.status == "new" and any(other.name == note.kind for other in case.checks)
            if check == (note.kind if is_its_own_check else "snapshot"):
                return rank, index
        return rank, len(case.findings)
