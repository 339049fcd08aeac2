"""Keeping Python's cycle collector from walking our items, which live as long as the run, again and again."""

import gc
from collections.abc import Generator

import pytest

from .collectors import Branch, CaseFile


class Heap:
    def __init__(self, config: pytest.Config) -> None:
        self._has_cases = self._is_paused = False
        config.add_cleanup(gc.unfreeze)

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        """Collecting cases leaves next to no garbage. Importing the user's tests may."""
        if isinstance(collector, CaseFile):
            self._has_cases = True
            self._is_paused |= gc.isenabled()
            gc.disable()
        elif not isinstance(collector, Branch | pytest.Directory):
            self._resume()

    @pytest.hookimpl(wrapper=True)
    def pytest_collection(self) -> Generator[None, object, object]:
        try:
            return (yield)
        finally:
            if self._has_cases:
                gc.freeze()
            self._resume()

    def _resume(self) -> None:
        if self._is_paused:
            gc.enable()
            self._is_paused = False
