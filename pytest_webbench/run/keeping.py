"""Reading a case's snapshot, storing a new one, and telling the user of whatever else happens to its files."""

from collections.abc import Callable, Sequence
from functools import cached_property

from ..errors import WebbenchError, place
from ..extraction import Extraction
from ..inputs.quoting import printable
from ..snapshots.files import is_identical
from ..snapshots.folders import BaselineSnapshots
from .checks import few, snapshot_check
from .results import CaseResult, Check, Status
from .tries import TriesToStore


class SnapshotUpdater:
    """Each action gives the `snapshot` check that fails because of it, if any.

    `read` gives what the output is judged against, and `against` names that if it is not the stored snapshot.
    """

    def __init__(
        self,
        baseline: BaselineSnapshots,
        read: Callable[[], Extraction | None],
        against: str | None,
        read_others: Callable[[], list[Extraction]] = list,
    ) -> None:
        self._read_others = read_others
        self.baseline, self._against = baseline, against
        self.stored: Extraction | None = None
        self.unreadable: str | None = None
        try:
            self.stored = read()
        except WebbenchError as error:
            self.unreadable = str(error)

    @property
    def has_snapshot(self) -> bool:
        return bool(self.stored or self.unreadable or self.baseline.abandoned)

    @cached_property
    def tries(self) -> list[Extraction]:
        """The stored output, and then its other tries."""
        if not self.stored:
            return []
        return [self.stored, *self._read_others()]

    def store(self, result: CaseResult, tries: TriesToStore, *, is_same: bool) -> Check | None:
        """Write the snapshot, unless its files would stay as they are."""
        baseline = self.baseline
        first, *others = tries.outputs
        if tries.left_out:
            result.notices.append(f"{result.name}: not stored, for damage of their own: {tries.left_out} of its tries")
        is_only_try = not others and len(self.tries) == 1
        if is_same and is_only_try and is_identical(first, self.tries[0]) and not baseline.borrowed:
            return None
        for snapshot in baseline.abandoned:
            result.notices.append(f"The snapshots of the extractor {snapshot.extractor!r} stay, and were not compared")
        try:
            result.notices += map(printable, baseline.own.write(first, others, was_readable=not self.unreadable))
        except (WebbenchError, OSError) as error:
            return _objection("error", f"the snapshot cannot be written: {error}")
        result.snapshot = "written"
        return None

    def refuse(self, result: CaseResult, damage: list[str]) -> Check:
        """With no `damage`, it is because a budget cut the comparison short."""
        result.snapshot = "refused"
        reason = "it could not be compared in full"
        if damage:
            reason = f"the output is worse: {few(damage)}"
        return _objection("failed", f"snapshot not updated, as {reason}\nTo accept it, add --webbench-accept-worse.")

    def refuse_tries(self, result: CaseResult, damage: Sequence[str]) -> Check | None:
        """Keep the snapshot, since every try has damage of its own. That fails only if there was a change to store."""
        if result.verdict in ("same", "equivalent") and not self.baseline.borrowed:
            result.notices.append(f"{result.name}: the snapshot stays, since each new try has damage of its own")
            return None
        return self.refuse(result, [f"in one try, {message}" for message in damage])

    def report(self, result: CaseResult) -> Check | None:
        """Say so if the output was not judged against a snapshot of its own, although the case has one."""
        own, borrowed, abandoned = self.baseline.own, self.baseline.borrowed, self.baseline.abandoned
        if self._against:
            return self._report_against(result)
        if self.unreadable:
            return _objection("error", f"the snapshot cannot be read: {self.unreadable}")
        if borrowed and borrowed.extractor != own.extractor:
            result.notices.append(
                f"The extractor {own.extractor!r} is judged by the snapshots of {borrowed.extractor!r} "
                "until --snapshot-update stores its own"
            )
        elif abandoned and (paths := abandoned[0].existing()):
            return _objection(
                "failed",
                f"{own.extractor!r} has no snapshot, while {place(paths[0])} is that of no extractor of this run\n"
                f"If the extractor was renamed, rename the file to {own.path(paths[0].suffix).name}. "
                "If it is a new one, run with --snapshot-update.",
            )
        return None

    def _report_against(self, result: CaseResult) -> Check | None:
        """The same where an update, or a renamed file, would mend nothing."""
        own, borrowed, abandoned = self.baseline.own, self.baseline.borrowed, self.baseline.abandoned
        if self.unreadable:
            return _objection("error", f"nothing to compare with from {self._against}: {self.unreadable}")
        if borrowed and borrowed.extractor != own.extractor:
            result.notices.append(
                f"The extractor {own.extractor!r} is judged by the snapshots of {borrowed.extractor!r}"
            )
        elif abandoned:
            others = ", ".join(repr(snapshot.extractor) for snapshot in abandoned)
            return _objection("failed", f"{self._against} has no snapshot of {own.extractor!r}, only of {others}")
        return None


def _objection(outcome: Status, message: str) -> Check:
    return snapshot_check(outcome, printable(message))
