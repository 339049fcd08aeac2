"""Tuning Python's cycle collector for runs of many cases."""

import gc
from collections.abc import Generator

import pytest

from .items import Branch, CaseFile, CheckItem


class Heap:
    def __init__(self) -> None:
        self._is_paused = False
        self._is_frozen = False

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
            self._is_frozen = bool(session.items) and all(isinstance(item, CheckItem) for item in session.items)
            if self._is_frozen:
                gc.freeze()
            self._resume()

    def free_last_case(self) -> None:
        """Free its documents, which hold cycles, and set aside what is left so that the next collection is quick too.

        Only a full collection does the same in every release of Python, and its own get rarer as a run goes on.
        """
        if self._is_frozen and gc.isenabled():
            gc.collect()
            gc.freeze()

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self) -> None:
        """Before pytest's last look for objects that were never closed."""
        if self._is_frozen:
            gc.unfreeze()

    def _resume(self) -> None:
        if self._is_paused:
            gc.enable()
            self._is_paused = False
