"""Collectors and items: a file, its cases, their extractors, and a test item for each check."""

from __future__ import annotations

import re
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from ..errors import WebbenchError, place
from ..inputs.files import digest, set_aside
from ..inputs.quoting import count, printable
from ..settings.effective import reason_for
from .running import CheckFailed, Running

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Sequence

    from ..cases.model import Case, Reader
    from .run import Run

# pytest cannot select an id with a bracket or a double colon, and JUnit cannot hold a control character.
_UNSELECTABLE = re.compile(
    r"[\[\]\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]|%(?=[0-9A-F]{2})|^[: ]|[: ]\Z|:(?=:)|(?<=:):"
)
NOTICES = "webbench_notices"
_LONGEST_NAME = 150
_MARKS_THAT_ACT = re.compile(
    r"skip|skipif|xfail|parametri[sz]e|parameteri[sz]e|usefixtures|filterwarnings|timeout|asyncio|anyio|flaky|xdist_group|_.*"
)


def node_name(name: str) -> str:
    escaped = _UNSELECTABLE.sub(
        lambda char: "".join(f"%{byte:02X}" for byte in char[0].encode(errors="surrogatepass")), name
    )
    return escaped if len(escaped) <= _LONGEST_NAME else f"{escaped[:100]}~{digest(name)}"


def mark_name(tag: str) -> str:
    name = re.sub(r"[^\w.+-]", "_", tag)
    return f"tag_{name}" if not name or _MARKS_THAT_ACT.fullmatch(name) else name


def _check(request: pytest.FixtureRequest) -> None:
    """The signature that pytest reads fixtures from. `CheckItem.runtest` does the work."""


class CheckItem(pytest.Function):
    """A Function, so that the user's autouse fixtures apply."""

    def __init__(
        self,
        *,
        action: Callable[[CheckItem], None],
        running: Running | None = None,
        checks: Sequence[int] = (),
        **details: Any,
    ) -> None:
        super().__init__(callobj=_check, **details)
        self.action, self.running, self.checks = action, running, checks

    def runtest(self) -> None:
        self.action(self)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException]) -> Any:  # type: ignore[override]
        if isinstance(excinfo.value, CheckFailed | WebbenchError | pytest.xfail.Exception):
            return str(excinfo.value)
        return super().repr_failure(excinfo)

    def reportinfo(self) -> tuple[Path, int, str]:
        assert self.parent
        whose = self.parent.nodeid.partition("::")[2]
        is_folder = self.path.name.lower().startswith("source.")
        return (
            self.path,
            0,
            "::".join(
                filter(
                    None, [self.path.parent.name if is_folder else "" if whose else self.path.name, whose, self.name]
                )
            ),
        )


class Branch(pytest.Collector):
    """A case of a dataset, or one of several extractors."""

    def __init__(
        self, *, children: Callable[[pytest.Collector], Iterable[pytest.Item | pytest.Collector]], **details: Any
    ) -> None:
        super().__init__(**details)
        self._children = children

    def collect(self) -> Iterable[pytest.Item | pytest.Collector]:
        return self._children(self)


class BrokenFile(pytest.File):
    def __init__(self, *, error: WebbenchError, run: Run, **details: Any) -> None:
        super().__init__(**details)
        self._error, self._run = error, run

    def collect(self) -> Iterable[pytest.Item]:
        self._run.fail_collection(self, self._error)
        return []


class _File(pytest.Module):
    """A Module, because module-scoped fixtures need one above them."""

    obj = None

    def __init__(self, *, run: Run, **details: Any) -> None:
        super().__init__(**details)
        self._run = run
        self._fixture_info: Any = None

    def _item(
        self, parent: pytest.Collector, name: str, action: Callable[[CheckItem], None], **details: Any
    ) -> CheckItem:
        # Every item of a file sees the same fixtures, and working them out is half the cost of making one.
        item = CheckItem.from_parent(parent, name=name, action=action, fixtureinfo=self._fixture_info, **details)
        self._fixture_info = item._fixtureinfo
        return item

    def _unused_snapshots(self, paths: list[Path], whose: str) -> CheckItem:
        def settle(item: CheckItem) -> None:
            if not self._run.mode.updates or self._run.mode.only_new:
                message = f"{count(len(paths), 'snapshot')} {whose}, such as {place(paths[0])}"
                advice = "If those cases were removed on purpose, --snapshot-update sets their snapshots aside."
                raise CheckFailed(printable(f"{message}\n{advice}"))
            notices: list[str] = []
            item.user_properties.append((NOTICES, notices))
            for path in filter(Path.exists, paths):  # a dataset of the same stem may have come first
                notices.append(printable(f"The unused snapshot {set_aside(path)}"))

        return self._item(self, "unused-snapshots", settle)


class Strays(_File):
    """Snapshots whose dataset or source is gone. The first of them stands for the file."""

    def __init__(self, *, snapshots: list[Path], **details: Any) -> None:
        super().__init__(**details)
        self._snapshots = snapshots

    def collect(self) -> Iterable[pytest.Item]:
        return [self._unused_snapshots(self._snapshots, "whose dataset or source is gone")]


class CaseFile(_File):
    def __init__(self, *, reader: Reader, **details: Any) -> None:
        super().__init__(**details)
        self._reader = reader

    def collect(self) -> Iterable[pytest.Item | pytest.Collector]:
        try:
            return list(self._nodes())
        except WebbenchError as error:
            self._run.fail_collection(self, error)
            return []

    def _nodes(self) -> Iterator[pytest.Item | pytest.Collector]:
        run, is_single = self._run, self._reader.single
        self._settings = settings = run.settings_for(self.path.parent)
        unused = []
        cases = run.catalog.cases_in(self.path, self._reader)
        if not is_single:
            unused = run.library.unused_by(self.path)
        for case in cases:
            nodeid = self.nodeid if is_single else f"{self.nodeid}::{node_name(case.name)}"
            case.skip = case.skip or reason_for(case.name, case.tags, settings.exclude)
            if not run.planner.enrol(case, printable(nodeid), settings):
                continue
            if is_single:
                yield from self._trials(case, printable(nodeid), self)
            else:
                yield Branch.from_parent(
                    self, name=node_name(case.name), children=partial(self._trials, case, printable(nodeid))
                )
        if unused and run.planner.is_first_shard:
            yield self._unused_snapshots(unused, f"of cases that {self.path.name} no longer has")

    def _trials(self, case: Case, nodeid: str, parent: pytest.Collector) -> Iterator[pytest.Item | pytest.Collector]:
        for tag in case.tags:
            parent.add_marker(self._run.mark(mark_name(tag)))
        names = self._settings.extractors
        if case.skip:
            yield self._item(parent, "extract", lambda _: pytest.skip(printable(case.skip or "")))
        elif len(names) == 1:
            yield from self._items(case, nodeid, next(iter(names)), parent)
        else:
            yield from (
                Branch.from_parent(parent, name=name, children=partial(self._items, case, nodeid, name))
                for name in names
            )

    def _items(self, case: Case, nodeid: str, extractor: str, parent: pytest.Collector) -> Iterator[pytest.Item]:
        running = self._run.running(
            case, nodeid, extractor, self._settings, self._run.library.berth(self.path, self._reader, case)
        )
        for name, checks in running.trial.checklist.items(self._settings.items).items():
            yield self._item(parent, node_name(name), self._run.run_item, running=running, checks=checks)
