"""Tuning Python's cycle collector for runs of many cases."""

import gc
from collections.abc import Generator

import pytest

from .items import CheckItem, FileCollector, GroupCollector


class GcTuner:
    """Pauses the cycle collector while cases are collected, and keeps it from looking at them again."""

    def __init__(self) -> None:
        self._is_paused = False
        self._is_frozen = False

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        """Pause for a file of cases, which leaves next to no garbage. Resume for the user's tests, which may."""
        if isinstance(collector, FileCollector):
            self._is_paused |= gc.isenabled()
            gc.disable()
        elif not isinstance(collector, GroupCollector | pytest.Directory):
            self._resume()

    @pytest.hookimpl(wrapper=True)
    def pytest_collection(self, session: pytest.Session) -> Generator[None, object, object]:
        """Resume after collection, and freeze all objects if the run has only cases.

        Nothing is frozen beside other tests, which may count on an object being collected.
        """
        try:
            return (yield)
        finally:
            self._is_frozen = bool(session.items) and all(isinstance(item, CheckItem) for item in session.items)
            if self._is_frozen:
                gc.freeze()
            self._resume()

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self) -> None:
        """Unfreeze, before pytest's last look for objects that were never closed."""
        if self._is_frozen:
            gc.unfreeze()

    def _resume(self) -> None:
        if self._is_paused:
            gc.enable()
            self._is_paused = False
