"""Telling Python's cycle collector what we know: items live as long as the run, and documents as long as their case."""

import gc
from collections.abc import Generator

import pytest

from .collectors import Branch, CaseFile
from .items import CheckItem

_ROUNDS_WHILE_YOUNG = 1000  # of the collector, in place of 10: more than a large page takes


class Heap:
    def __init__(self) -> None:
        self._is_paused = False
        self._usual_thresholds: tuple[int, int, int] | None = None  # kept while the heap is frozen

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
                self._freeze()
            self._resume()

    def _freeze(self) -> None:
        gc.freeze()
        self._usual_thresholds = gc.get_threshold()
        gc.set_threshold(self._usual_thresholds[0], _ROUNDS_WHILE_YOUNG)

    def free_last_case(self) -> None:
        """Its documents hold cycles. Once old, they would wait for a full collection, and those get rarer as a run goes on."""
        if self._usual_thresholds and gc.isenabled():
            gc.collect(1)

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self) -> None:
        """Before pytest's last look for objects that were never closed."""
        if self._usual_thresholds:
            gc.unfreeze()
            gc.set_threshold(*self._usual_thresholds)

    def _resume(self) -> None:
        if self._is_paused:
            gc.enable()
            self._is_paused = False
