"""A trial while its items run: it is judged for the first of them, and the rest read its checks."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pytest

from ..rules import UNSUPPORTED
from ..run.checklist import EXTRACT, SNAPSHOT, THRESHOLD
from ..run.checks import listing
from ..run.results import FAILING, Check
from ..run.trial import Trial


class CheckFailed(Exception):
    """Its message is the whole report."""


@dataclass(slots=True, eq=False)
class Running:
    trial: Trial
    scope: str
    selections: list[Sequence[int]] = field(default_factory=list)  # the checks of each item that was selected
    checks: list[Check] | None = None
    is_refused: bool = False  # its snapshot was to be updated, and was not

    def settle(self, indexes: Sequence[int], *, run_xfail: bool) -> None:
        """Give an item the outcome of its checks."""
        assert self.checks
        checks = [self.checks[index] for index in indexes]
        if self.trial.settings.score_only and any(check.outcome != "skipped" for check in checks):
            checks = list(filter(self._counts_when_scoring, checks))
        if failing := [it for it in checks if it.outcome in FAILING or (run_xfail and it.outcome == "xfailed")]:
            raise CheckFailed(_message(failing, is_group=len(indexes) > 1))
        if known := [check for check in checks if check.outcome == "xfailed"]:
            pytest.xfail(_message(known, is_group=len(indexes) > 1).partition("\n")[0])
        if checks and all(check.outcome == "skipped" for check in checks):
            pytest.skip(checks[0].message)

    def _counts_when_scoring(self, check: Check) -> bool:
        if check.type == SNAPSHOT and self.is_refused:
            return True
        return check.type in (EXTRACT, THRESHOLD) or (check.outcome == "error" and check.type not in UNSUPPORTED)


def _message(checks: list[Check], *, is_group: bool) -> str:
    if not is_group:
        return checks[0].message
    lines = (check.message.partition("\n") for check in checks)
    return listing(
        [f"{first} [{check.name}]{gap}{rest}" for check, (first, gap, rest) in zip(checks, lines, strict=True)]
    )
