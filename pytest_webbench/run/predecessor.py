"""An extractor whose outputs take the place of the snapshots."""

from collections.abc import Callable
from typing import Any

from ..cases.model import Case
from ..errors import WebbenchError
from ..extraction import Extraction
from ..extractors.attempt import Attempt
from ..extractors.extractor import Extractor

_NOT_RUN = Attempt(error="it did not run")


class Predecessor:
    """It keeps only its latest attempt, which serves all extractors of a case since their trials follow each other."""

    def __init__(self, extractor: Extractor) -> None:
        self.extractor = extractor
        self._latest: dict[str, Attempt] = {}  # by node id

    def run(self, case: Case, nodeid: str, timeout: float, fixture: Callable[[str], Any]) -> None:
        if nodeid not in self._latest:
            self._latest = {nodeid: self.extractor.run(case, nodeid, timeout, fixture)}

    def attempt(self, nodeid: str) -> Attempt:
        return self._latest.get(nodeid, _NOT_RUN)

    def output(self, nodeid: str) -> Extraction:
        """The lack of one is an error, and never taken for a case that is new."""
        attempt = self.attempt(nodeid)
        if not attempt.extraction:
            raise WebbenchError(attempt.error or "there is no output")
        return attempt.extraction
