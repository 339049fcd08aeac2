"""The collectors and test items, and the run that the items of one case share."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import pytest

from ..errors import WebbenchError
from ..inputs.files import digest
from ..inputs.quoting import listing
from ..rules import UNSUPPORTED
from ..run.case_run import CaseRun
from ..run.checklist import EXTRACT, SNAPSHOT, THRESHOLD
from ..run.results import FAILING, Check, Status
from . import _compat

NOTICES = "webbench_notices"  # a user property of an item

# pytest cannot select an id with a bracket or a double colon, and JUnit cannot hold a control character.
_UNSAFE_IN_NODE_IDS = re.compile(
    r"[\[\]\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]|%(?=[0-9A-F]{2})|^[: ]|[: ]\Z|:(?=:)|(?<=:):"
)
_LONGEST_NAME_CHARS = 150  # a longer one is its start and a hash
_KEPT_PREFIX_CHARS = 100
Nodes = Iterable[pytest.Item | pytest.Collector]


@lru_cache(maxsize=256)  # the names of checks recur
def node_name(name: str) -> str:
    """Return the name escaped, and shortened if need be, so that it can be part of a node id."""
    escaped = _UNSAFE_IN_NODE_IDS.sub(_percent_encoded, name)
    if len(escaped) > _LONGEST_NAME_CHARS:
        return f"{escaped[:_KEPT_PREFIX_CHARS]}~{digest(name)}"
    return escaped


class CheckFailed(Exception):
    """The failure of an item. Its message is the whole report, with no traceback."""


@dataclass(slots=True, eq=False)
class SharedCaseRun:
    """A case's run with one extractor, shared by its items. The first item runs it, and the rest read its checks."""

    case_run: CaseRun
    scope: str  # of the gates that count it
    # The checks of the items that will run. A set would take thrice the memory, and the cycle collector's time.
    selected: dict[str, None] = field(default_factory=dict)
    checks: dict[str, Check] | None = None
    has_run: bool = False  # its checks may also come from a fixture that failed
    is_refused: bool = False  # its snapshot was to be updated, and was not

    def outcome_of(self, names: Sequence[str], config: pytest.Config) -> tuple[Status, str]:
        """Return the outcome of the item that stands for these checks, with its message."""
        assert self.checks
        checks = list(map(self.checks.__getitem__, names))
        if self.case_run.settings.score_only and any(check.outcome != "skipped" for check in checks):
            checks = list(filter(self._counts_when_scoring, checks))
        failing_outcomes = (*FAILING, "xfailed") if config.getoption("runxfail", False) else FAILING
        if failing := [check for check in checks if check.outcome in failing_outcomes]:
            return "failed", _message(failing, is_group=len(names) > 1)
        if known := [check for check in checks if check.outcome == "xfailed"]:
            message = _message(known, is_group=len(names) > 1).partition("\n")[0]
            return ("xfailed" if _compat.has_skipping(config) else "skipped"), message
        if checks and all(check.outcome == "skipped" for check in checks):
            return "skipped", checks[0].message
        return "passed", ""

    def _counts_when_scoring(self, check: Check) -> bool:
        """Whether a check can still fail its item under `score_only`."""
        if check.type == SNAPSHOT and self.is_refused:
            return True
        return check.type in (EXTRACT, THRESHOLD) or (check.outcome == "error" and check.type not in UNSUPPORTED)


class CheckItem(_compat.LazyFunction):
    """The test item for one or more checks. It is a Function, so that the user's autouse fixtures apply."""

    def __init__(
        self,
        *,
        action: "Callable[[CheckItem], None]",
        shared: SharedCaseRun | None = None,
        checks: Sequence[str] = (),
        **details: Any,
    ) -> None:
        super().__init__(callobj=_placeholder_test, **details)
        self.action = action
        self.shared = shared
        self.checks = checks

    def runtest(self) -> None:
        self.action(self)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException]) -> Any:  # type: ignore[override]
        if isinstance(excinfo.value, CheckFailed | WebbenchError | pytest.xfail.Exception):
            return str(excinfo.value)
        return super().repr_failure(excinfo)

    def reportinfo(self) -> tuple[Path, int, str]:
        """Return the item's place, with a heading that names its fixture folder, its row or its file."""
        assert self.parent
        names = [self.name]
        if inside_the_file := self.parent.nodeid.partition("::")[2]:
            names.insert(0, inside_the_file)
        if self.path.name.lower().startswith("source."):
            names.insert(0, self.path.parent.name)
        elif not inside_the_file:
            names.insert(0, self.path.name)
        return self.path, 0, "::".join(names)


class GroupCollector(pytest.Collector):
    """The collector of one case of a dataset, or of one of a case's several extractors."""

    def __init__(self, *, children: Callable[[pytest.Collector], Nodes], **details: Any) -> None:
        super().__init__(**details)
        self._children = children

    def collect(self) -> Nodes:
        return self._children(self)


class FileCollector(pytest.Module):
    """The collector of a file of cases. It is a Module, because module-scoped fixtures need one above them."""

    obj = None

    def __init__(self, *, children: "Callable[[FileCollector], Nodes]", **details: Any) -> None:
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
        shared: SharedCaseRun | None = None,
        checks: Sequence[str] = (),
    ) -> CheckItem:
        """Make an item under `parent`, reusing what pytest has worked out about the file's fixtures.

        Every item of a file sees the same fixtures, and working them out is half the cost of making one.
        """
        item = CheckItem.from_parent(
            parent, name=name, action=action, shared=shared, checks=checks, fixtureinfo=self._fixture_info
        )
        self._fixture_info = _compat.fixture_info(item)
        return item


def _percent_encoded(character: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in character[0].encode(errors="surrogatepass"))


def _message(checks: list[Check], *, is_group: bool) -> str:
    """Return the message of an item's checks. If the item stands for several, each message names its own."""
    if not is_group:
        return checks[0].message
    messages = []
    for check in checks:
        first_line, line_end, rest = check.message.partition("\n")
        messages.append(f"{first_line} [{check.name}]{line_end}{rest}")
    return listing(messages)


def _placeholder_test() -> None:
    """Do nothing. pytest needs a test function, but `CheckItem.runtest` does the work."""
