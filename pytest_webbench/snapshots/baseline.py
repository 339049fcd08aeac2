"""An extractor whose outputs take the place of the snapshots."""

from collections.abc import Callable, Collection
from threading import Lock
from typing import Any

from ..cases.model import Case
from ..errors import WebbenchError
from ..extraction import Extraction
from ..extractors.calling import Attempt
from ..extractors.extractor import Extractor

_NOT_RUN = Attempt(error="it did not run")


class BaselineExtractor:
    """Runs an extractor once for each case, and holds the attempt for all extractors that are judged against it.

    Those may run in different threads.
    """

    def __init__(self, extractor: Extractor) -> None:
        self.extractor = extractor
        self._attempts: dict[str, Attempt] = {}  # by node id
        self._locks: dict[str, Lock] = {}

    def run(self, case: Case, nodeid: str, timeout: float, fixture: Callable[[str], Any]) -> None:
        """Extract a case, unless that has been done."""
        with self._locks.setdefault(nodeid, Lock()):
            if nodeid not in self._attempts:
                self._attempts[nodeid] = self.extractor.run(case, nodeid, timeout, fixture)

    def keep_only(self, nodeids: Collection[str]) -> None:
        """Forget the attempts at all other cases."""
        for nodeid in list(self._attempts):
            if nodeid not in nodeids:
                del self._attempts[nodeid]
                self._locks.pop(nodeid, None)

    def attempt(self, nodeid: str) -> Attempt:
        """Return the attempt at a case, or a failed one if the case was not run."""
        return self._attempts.get(nodeid, _NOT_RUN)

    def output(self, nodeid: str) -> Extraction:
        """Return the output for a case. The lack of one is an error, so that it is never taken for a new case."""
        attempt = self.attempt(nodeid)
        if not attempt.extraction:
            raise WebbenchError(attempt.error or "there is no output")
        return attempt.extraction
