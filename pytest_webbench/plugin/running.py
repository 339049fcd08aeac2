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
from .items import CheckFailed, CheckItem, SharedCaseRun
from .planning import Planner
from .prefetch import Prefetcher
from .reporting import Reporter


class CaseRunner:
    """Runs a case for the first of its items, and sends the result to the reporter."""

    def __init__(
        self,
        config: pytest.Config,
        registry: Callable[[], Registry],
        planner: Planner,
        reporter: Reporter,
        prefetcher: Prefetcher,
    ) -> None:
        self._config = config
        self._registry = registry
        self._planner = planner
        self._reporter = reporter
        self._prefetcher = prefetcher
        self._unsent_result: CaseResult | None = None

    @pytest.hookimpl(wrapper=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> Generator[None]:
        """Keep each case's items together, however other plugins have shuffled them."""
        yield
        groups: dict[object, list[pytest.Item]] = {}
        for item in items:
            groups.setdefault(_shared_run_of(item) or item, []).append(item)
        items[:] = [item for group in groups.values() for item in group]

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        """Tell each case which of its checks will run, and the planner which cases will."""
        selected = set()
        obeys_marks = _compat.has_skipping(self._config)
        for item in session.items:
            if isinstance(item, CheckItem) and item.shared and not (obeys_marks and item.get_closest_marker("skip")):
                item.shared.selected |= dict.fromkeys(item.checks)
                selected.add((item.shared.case_run.nodeid, item.shared.case_run.extractor_name))
        self._planner.complete(selected)

    def run_item(self, item: CheckItem) -> None:
        """Run the item's case unless that is done, then pass, fail or skip as the item's checks say."""
        shared = item.shared
        assert shared
        if shared.checks is None:
            self._run_case(item, shared)
        outcome, message = shared.outcome_of(item.checks, self._config)
        if outcome == "failed":
            raise CheckFailed(message)
        if outcome == "xfailed":
            pytest.xfail(message)
        if outcome == "skipped":
            pytest.skip(message)

    def _run_case(self, item: CheckItem, shared: SharedCaseRun) -> None:
        """Run a case. Its source and its output must not be in the frame of a failure, which pytest keeps."""
        case_run, extracted = self._prefetcher.first_attempt(item, shared)
        result, printed = case_run.run(self._registry(), shared.selected, fixture_getter(item), extracted)
        self._store_result(shared, result)
        shared.has_run = True
        encoding = sys.stdout.encoding or "utf-8"  # under -s, the console's
        sys.stdout.write(printed.encode(encoding, "backslashreplace").decode(encoding))

    def _store_result(self, shared: SharedCaseRun, result: CaseResult) -> None:
        """Keep all of a result's checks for the case's items, and queue it for the reporter with the selected ones."""
        shared.checks = {check.name: check for check in result.checks}
        shared.is_refused = result.snapshot == "refused"
        result.scope = shared.scope
        result.checks = [check for check in result.checks if check.name in shared.selected]
        self._unsent_result = result

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """Mask an item's report, and send any queued result with it."""
        report = yield
        shared = _shared_run_of(item)
        if not shared:
            return report
        _mask_report(report)
        if shared.checks is None and report.failed and call.excinfo:
            # A fixture or a debugged extractor raised. The case must still weigh on the means.
            attempt = Attempt(error="the case could not run: " + call.excinfo.exconly().partition("\n")[0])
            self._store_result(shared, shared.case_run.failure_result(attempt, self._registry(), shared.selected))
        if self._unsent_result:
            self._reporter.send(report, self._unsent_result)
            self._unsent_result = None
        return report


def fixture_getter(item: CheckItem) -> Callable[[str], Any]:
    """Return the function that looks up a `fixture:` extractor by its name, while this item runs."""
    return partial(_extractor_from_fixture, _compat.request_of(item))


def _shared_run_of(item: pytest.Item) -> SharedCaseRun | None:
    if isinstance(item, CheckItem):
        return item.shared
    return None


def _mask_report(report: pytest.TestReport) -> None:
    """Mask the secrets that code in pytest's own process has printed, or has in its traceback."""
    report.sections = [(title, mask(text)) for title, text in report.sections]
    if report.failed and not isinstance(report.longrepr, str):
        masked = mask(report.longreprtext)
        if masked != report.longreprtext:
            report.longrepr = masked


def _extractor_from_fixture(request: pytest.FixtureRequest, name: str) -> Any:
    try:
        function = request.getfixturevalue(name)
    except pytest.FixtureLookupError:
        raise WebbenchError(f"the fixture {name!r}, or one that it needs, is not defined") from None
    if not callable(function):
        raise WebbenchError(f"the fixture {name!r} must give a callable, not {type(function).__name__}")
    return function
