"""Running each case once for all of its items, and giving each item its outcome."""

import sys
from collections.abc import Callable, Generator
from functools import partial
from typing import Any

import pytest

from ..errors import WebbenchError
from ..extractors.calling import Attempt
from ..inputs.masking import mask
from ..run.registry import Registry
from ..run.results import CaseResult
from . import _compat
from .garbage_collection import Heap
from .items import CheckFailed, CheckItem, SharedCaseRun
from .planning import Planner
from .prefetch import Prefetcher
from .reporting import Reporter


class Dispatcher:
    def __init__(
        self,
        config: pytest.Config,
        registry: Callable[[], Registry],
        planner: Planner,
        reporter: Reporter,
        look_ahead: Prefetcher,
        heap: Heap,
    ) -> None:
        self._config, self._registry, self._planner, self._reporter = config, registry, planner, reporter
        self._look_ahead, self._heap = look_ahead, heap
        self._unsent: CaseResult | None = None

    @pytest.hookimpl(wrapper=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> Generator[None]:
        """However they are shuffled, a case's items stay together."""
        yield
        groups: dict[object, list[pytest.Item]] = {}
        for item in items:
            groups.setdefault(_case_run_of(item) or item, []).append(item)
        items[:] = [item for group in groups.values() for item in group]

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        selected = set()
        obeys_marks = _compat.has_skipping(self._config)
        for item in session.items:
            if isinstance(item, CheckItem) and item.shared and not (obeys_marks and item.get_closest_marker("skip")):
                item.shared.selected.update(item.checks)
                selected.add((item.shared.case_run.nodeid, item.shared.case_run.extractor_name))
        self._planner.complete(selected)

    def run_item(self, item: CheckItem) -> None:
        shared = item.shared
        assert shared
        if shared.checks is None:
            self._heap.free_last_case()
            case_run, extracted = self._look_ahead.first_attempt(item, shared)
            result, printed = case_run.run(self._registry(), shared.selected, fixtures_of(item), extracted)
            self._keep(shared, result)
            shared.has_run = True
            encoding = sys.stdout.encoding or "utf-8"  # under -s, the console's
            sys.stdout.write(printed.encode(encoding, "backslashreplace").decode(encoding))
        outcome, message = shared.outcome_of(item.checks, self._config)
        if outcome == "failed":
            raise CheckFailed(message)
        if outcome == "xfailed":
            pytest.xfail(message)
        if outcome == "skipped":
            pytest.skip(message)

    def _keep(self, shared: SharedCaseRun, result: CaseResult) -> None:
        shared.checks = {check.name: check for check in result.checks}
        shared.is_refused = result.snapshot == "refused"
        result.scope = shared.scope
        result.checks = [check for check in result.checks if check.name in shared.selected]
        self._unsent = result

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        shared = _case_run_of(item)
        if not shared:
            return report
        _mask_report(report)
        if shared.checks is None and report.failed and call.excinfo:
            # A fixture or a debugged extractor raised. The case must still weigh on the means.
            attempt = Attempt(error="the case could not run: " + call.excinfo.exconly().partition("\n")[0])
            self._keep(shared, shared.case_run.failure_result(attempt, self._registry(), shared.selected))
        if self._unsent:
            self._reporter.send(report, self._unsent)
            self._unsent = None
        return report


def _case_run_of(item: pytest.Item) -> SharedCaseRun | None:
    if isinstance(item, CheckItem):
        return item.shared
    return None


def _mask_report(report: pytest.TestReport) -> None:
    """What ran in pytest's own process may have printed a secret, or have one in its traceback."""
    report.sections = [(title, mask(text)) for title, text in report.sections]
    if report.failed and not isinstance(report.longrepr, str):
        masked = mask(report.longreprtext)
        if masked != report.longreprtext:
            report.longrepr = masked


def fixtures_of(item: CheckItem) -> Callable[[str], Any]:
    """What gives a `fixture:` extractor its function, while this item runs."""
    return partial(_fixture, _compat.request_of(item))


def _fixture(request: pytest.FixtureRequest, name: str) -> Any:
    try:
        function = request.getfixturevalue(name)
    except pytest.FixtureLookupError:
        raise WebbenchError(f"the fixture {name!r}, or one that it needs, is not defined") from None
    if not callable(function):
        raise WebbenchError(f"the fixture {name!r} must give a callable, not {type(function).__name__}")
    return function
