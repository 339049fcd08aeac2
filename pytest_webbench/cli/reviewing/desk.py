"""The pending outputs of the last run, and what has been decided on them."""

from collections.abc import Collection
from pathlib import Path

from ...errors import WebbenchError, unknown
from ...inputs.quoting import printable
from ...reports.causes import causes_of, worst_first
from ...reports.summary import Cause
from ...run import last_run
from ...run.choosing import choose_case
from ...run.pending import FOLDER, Pending, Store


class Desk:
    """`pendings` are those still to be decided, the worst first. `extractor` leaves only those of one."""

    def __init__(self, extractor: str | None) -> None:
        cache = last_run.cache_above(Path.cwd())
        if not cache:
            raise WebbenchError("there is no run in pytest's cache, here or above; run the tests first")
        self._store = Store(cache / FOLDER)
        pendings = self._store.load()
        names = {pending.result.extractor for pending in pendings}
        if extractor and pendings and extractor not in names:
            raise WebbenchError(unknown("extractor with a pending output", extractor, names))
        by_result = {
            id(pending.result): pending for pending in pendings if extractor in (None, pending.result.extractor)
        }
        self.pendings = [by_result[id(result)] for result in worst_first([it.result for it in by_result.values()])]
        self._has_several = len(names) > 1 and not extractor
        self.written = self.failures = 0

    def name(self, pending: Pending) -> str:
        if self._has_several:
            return f"{pending.result.name} ({pending.result.extractor})"
        return pending.result.name

    def causes(self, pendings: Collection[Pending] | None = None) -> list[Cause]:
        """Those that some pending output has and that are not yet accepted for it, in order of harm."""
        pendings = self.pendings if pendings is None else pendings
        still_open = set().union(*(pending.open_causes for pending in pendings))
        return [cause for cause in causes_of([pending.result for pending in pendings]) if cause.id in still_open]

    def find(self, wanted: str) -> Pending:
        """By a name, a node id or a unique start of one."""
        if not self.pendings:
            raise WebbenchError("no output of the last run differs from its snapshot, or else it is on a remote worker")
        by_id = {self._nodeid(pending): pending for pending in self.pendings}
        try:
            return by_id[choose_case(wanted, {nodeid: pending.result.name for nodeid, pending in by_id.items()})]
        except WebbenchError as error:
            raise WebbenchError(f"of the outputs that differ from their snapshots, {error}") from None

    def _nodeid(self, pending: Pending) -> str:
        if self._has_several:
            return f"{pending.result.nodeid}::{pending.result.extractor}"
        return pending.result.nodeid

    def note_acceptance(self, ids: Collection[str], pendings: Collection[Pending]) -> list[Pending]:
        """Remember that these causes are accepted for these outputs, and give those that have no other."""
        settled = []
        for pending in pendings:
            if newly := pending.open_causes.intersection(ids):
                pending.accepted += sorted(newly)
                self._store.save(pending)
                if not pending.open_causes:
                    settled.append(pending)
        return settled

    def accept(self, pending: Pending) -> None:
        """Write its snapshot, or say why not."""
        try:
            notices = self._store.accept(pending)
        except (WebbenchError, OSError) as error:
            self.refuse(pending, str(error))
            return
        self.written += 1
        self.pendings = [other for other in self.pendings if other is not pending]
        for line in (f"Accepted {self.name(pending)}.", *notices):
            print(printable(line))

    def refuse(self, pending: Pending, reason: str) -> None:
        self.failures += 1
        print(printable(f"Not accepted: {self.name(pending)}: {reason}"))
