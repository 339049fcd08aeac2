"""Reading a case's snapshot, storing a new one, and wording whatever else happens to its files."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from ..errors import WebbenchError, place
from ..extraction import Extraction
from .files import is_identical
from .folders import BaselineSnapshots


class SnapshotReport(NamedTuple):
    """What became of a case's snapshot, and what to tell the user about it."""

    action: Literal["written", "refused"] | None = None
    notices: Sequence[str] = ()
    failure: str = ""  # why the `snapshot` check must not pass
    is_error: bool = False  # the failure is a file or a baseline that cannot be read or written


class SnapshotUpdater:
    """Reads the snapshot of one case and extractor, and stores or refuses its successor.

    `read` returns what the output is judged against, and `read_others` its other tries. `against` names that if it is
    not the stored snapshot.
    """

    def __init__(
        self,
        case_name: str,
        baseline: BaselineSnapshots,
        read: Callable[[], Extraction | None],
        read_others: Callable[[], list[Extraction]] = list,
        *,
        against: str | None = None,
    ) -> None:
        self._case_name = case_name
        self._read_others = read_others
        self._against = against
        self.baseline = baseline
        self.stored: Extraction | None = None
        self.read_error: str | None = None
        try:
            self.stored = read()
        except WebbenchError as error:
            self.read_error = str(error)

    @property
    def has_snapshot(self) -> bool:
        """Whether the case has any snapshot, even an unreadable one or one of an extractor that is gone."""
        return bool(self.stored or self.read_error or self.baseline.abandoned)

    @cached_property
    def tries(self) -> list[Extraction]:
        """The stored output, and then its other tries."""
        if not self.stored:
            return []
        return [self.stored, *self._read_others()]

    def store(self, tries: Sequence[Extraction], *, is_same: bool, left_out: int = 0) -> SnapshotReport:
        """Write these tries as the snapshot, unless its files would stay as they are.

        `is_same` says that the verdict is `same`, and `left_out` counts the tries that were dropped for their damage.
        """
        baseline = self.baseline
        first, *others = tries
        notices = []
        if left_out:
            notices.append(f"{self._case_name}: not stored, for damage of their own: {left_out} of its tries")
        is_only_try = not others and len(self.tries) == 1
        if is_same and is_only_try and is_identical(first, self.tries[0]) and not baseline.borrowed:
            return SnapshotReport(notices=notices)
        for snapshot in baseline.abandoned:
            notices.append(f"The snapshots of the extractor {snapshot.extractor!r} stay, and were not compared")
        try:
            notices += baseline.own.write(first, others, was_readable=not self.read_error)
        except (WebbenchError, OSError) as error:
            return SnapshotReport(notices=notices, failure=f"the snapshot cannot be written: {error}", is_error=True)
        return SnapshotReport("written", notices)

    def refuse(self, damage: str) -> SnapshotReport:
        """Refuse an update for this damage. If that is empty, it is because a budget cut the comparison short."""
        reason = "it could not be compared in full"
        if damage:
            reason = f"the output is worse: {damage}"
        failure = f"snapshot not updated, as {reason}\nTo accept it, add --webbench-accept-worse."
        return SnapshotReport("refused", failure=failure)

    def refuse_tries(self, damage: str, *, is_unchanged: bool) -> SnapshotReport:
        """Keep the snapshot, since every try has damage of its own. That fails only if there was a change to store."""
        if is_unchanged and not self.baseline.borrowed:
            notice = f"{self._case_name}: the snapshot stays, since each new try has damage of its own"
            return SnapshotReport(notices=[notice])
        return self.refuse(damage)

    def check_baseline(self) -> SnapshotReport:
        """Report it if the output was not judged against a snapshot of its own, although the case has one."""
        if self._against:
            return self._check_other_baseline(self._against)
        own, borrowed, abandoned = self.baseline.own, self.baseline.borrowed, self.baseline.abandoned
        if self.read_error:
            return SnapshotReport(failure=f"the snapshot cannot be read: {self.read_error}", is_error=True)
        if borrowed and borrowed.extractor != own.extractor:
            notice = (
                f"The extractor {own.extractor!r} is judged by the snapshots of {borrowed.extractor!r} "
                "until --snapshot-update stores its own"
            )
            return SnapshotReport(notices=[notice])
        if abandoned and (paths := abandoned[0].existing()):
            failure = (
                f"{own.extractor!r} has no snapshot, while {place(paths[0])} is that of no extractor of this run\n"
                f"If the extractor was renamed, rename the file to {own.path(paths[0].suffix).name}. "
                "If it is a new one, run with --snapshot-update."
            )
            return SnapshotReport(failure=failure)
        return SnapshotReport()

    def _check_other_baseline(self, against: str) -> SnapshotReport:
        """Do as `check_baseline`, but give no advice: under --webbench-against, no update or renaming would help."""
        own, borrowed, abandoned = self.baseline.own, self.baseline.borrowed, self.baseline.abandoned
        if self.read_error:
            return SnapshotReport(failure=f"nothing to compare with from {against}: {self.read_error}", is_error=True)
        if borrowed and borrowed.extractor != own.extractor:
            notice = f"The extractor {own.extractor!r} is judged by the snapshots of {borrowed.extractor!r}"
            return SnapshotReport(notices=[notice])
        if abandoned:
            others = ", ".join(repr(snapshot.extractor) for snapshot in abandoned)
            return SnapshotReport(failure=f"{against} has no snapshot of {own.extractor!r}, only of {others}")
        return SnapshotReport()
