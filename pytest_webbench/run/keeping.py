"""Reading a case's snapshot, storing a new one, and telling the user of whatever else happens to its files."""

from ..cases.model import Case
from ..errors import WebbenchError, place
from ..extraction import Extraction
from ..inputs.quoting import printable
from .checklist import SNAPSHOT
from .checks import listing
from .results import CaseResult, Check, Status
from .shelves import Baseline


class Keeper:
    def __init__(self, baseline: Baseline, case: Case, output: Extraction | None) -> None:
        self._baseline = baseline
        self.stored: Extraction | None = None
        self.unreadable: str | None = None
        try:
            self.stored = baseline.in_force.read(case, output)
        except WebbenchError as error:
            self.unreadable = str(error)

    @property
    def has_snapshot(self) -> bool:
        return bool(self.stored or self.unreadable or self._baseline.abandoned)

    def store(self, result: CaseResult, output: Extraction, *, is_same: bool) -> None:
        baseline = self._baseline
        if is_same and not baseline.borrowed:
            return
        try:
            result.notices += map(printable, baseline.own.write(output, was_readable=not self.unreadable))
            result.snapshot = "written"
        except (WebbenchError, OSError) as error:
            _settle(result, "error", f"the snapshot cannot be written: {error}")
        for snapshot in baseline.abandoned:
            result.notices.append(f"The snapshots of the extractor {snapshot.extractor!r} stay, and were not compared")

    def refuse(self, result: CaseResult, damage: list[str]) -> None:
        result.snapshot = "refused"
        message = f"snapshot not updated, as the output is worse: {listing(damage)}"
        _settle(result, "failed", f"{message}\nTo accept it, add --webbench-accept-worse.")

    def report(self, result: CaseResult) -> None:
        """Say so if the output was not judged against a snapshot of its own, although the case has one."""
        own, borrowed, abandoned = self._baseline.own, self._baseline.borrowed, self._baseline.abandoned
        if self.unreadable:
            _settle(result, "error", f"the snapshot cannot be read: {self.unreadable}")
        elif borrowed and borrowed.extractor != own.extractor:
            result.notices.append(
                f"The extractor {own.extractor!r} is judged by the snapshots of {borrowed.extractor!r} "
                "until --snapshot-update stores its own"
            )
        elif abandoned and (paths := abandoned[0].existing()):
            _settle(
                result,
                "failed",
                f"{own.extractor!r} has no snapshot, while {place(paths[0])} is that of no extractor of this run\n"
                f"If the extractor was renamed, rename the file to {own.path(paths[0].suffix).name}. "
                "If it is a new one, run with --snapshot-update.",
            )


def _settle(result: CaseResult, outcome: Status, message: str) -> None:
    result.checks[-1] = Check(SNAPSHOT, SNAPSHOT, outcome, None, printable(message))
