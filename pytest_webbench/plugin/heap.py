"""Keeping Python's cycle collector from walking our items, which live as long as the run, again and again."""

import gc
from collections.abc import Generator

import pytest

from .collectors import Branch, CaseFile
from .items import CheckItem


class Heap:
    def __init__(self) -> None:
        self._is_paused = self._is_frozen = False

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        """Collecting cases leaves next to no garbage. Importing the user's tests may."""
        if isinstance(collector, CaseFile):
            self._is_paused |= gc.isenabled()
            gc.disable()
        elif not isinstance(collector, Branch | pytest.Directory):
            self._resume()

    @pytest.hookimpl(wrapper=True)
    def pytest_collection(self, session: pytest.Session) -> Generator[None, object, object]:
        """Nothing is frozen beside other tests, which may count on an object being collected."""
        try:
            return (yield)
        finally:
            are_all_ours = session.items and all(isinstance(item, CheckItem) for item in session.items)
            if are_all_ours:
                gc.freeze()
                self._is_frozen = True
            self._resume()

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self) -> None:
        """Before pytest's last look for objects that were never closed."""
        if self._is_frozen:
            gc.unfreeze()

    def _resume(self) -> None:
        if self._is_paused:
            gc.enable()
            self._is_paused = False
