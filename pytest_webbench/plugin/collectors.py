"""The kinds of collector. What they hold is decided in `collecting`."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import pytest

from . import private
from .items import CheckItem, SharedTrial

Nodes = Iterable[pytest.Item | pytest.Collector]


class Branch(pytest.Collector):
    """A case of a dataset, or one of several extractors."""

    def __init__(self, *, children: Callable[[pytest.Collector], Nodes], **details: Any) -> None:
        super().__init__(**details)
        self._children = children

    def collect(self) -> Nodes:
        return self._children(self)


class CaseFile(pytest.Module):
    """A Module, because module-scoped fixtures need one above them."""

    obj = None

    def __init__(self, *, children: "Callable[[CaseFile], Nodes]", **details: Any) -> None:
        super().__init__(**details)
        self._children = children
        self._fixture_info: Any = None

    def collect(self) -> Nodes:
        return self._children(self)

    def item(
        self,
        parent: pytest.Collector,
        name: str,
        action: Callable[[CheckItem], None],
        shared: SharedTrial | None = None,
        checks: Sequence[str] = (),
    ) -> CheckItem:
        """Every item of a file sees the same fixtures, and working them out is half the cost of making one."""
        item = CheckItem.from_parent(
            parent, name=name, action=action, shared=shared, checks=checks, fixtureinfo=self._fixture_info
        )
        self._fixture_info = private.fixture_info(item)
        return item
