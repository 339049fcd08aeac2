"""Running each case once for all of its items, and reporting those items.

Those cost as much as judging a case. They are left out only where nothing could tell: no fixture, mark or other plugin
has a part in them.
"""

import gc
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
from .items import Branch, CaseFile, CheckFailed, CheckItem, SharedCaseRun
from .planning import Planner
from .prefetch import Prefetcher, is_for_one_test
from .reporting import Reporter, log_outcome

_HOOKS = ("setup", "call", "teardown", "makereport")
_INDIFFERENT = ("_pytest.", "pytest_webbench.", "_hypothesis_pytestplugin")  # the modules whose hooks may be left out
_MARKS = ("skip", "skipif", "xfail")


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


class ShortCut:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._may_stop_at_a_failure = any(config.getoption(name, None) for name in ("maxfail", "stepwise", "usepdb"))
        self._last: tuple[SharedCaseRun, bool] | None = None  # a trial, and whether its items may take the short cut

    def pytest_runtest_protocol(self, item: pytest.Item, nextitem: pytest.Item | None) -> bool | None:
        """The first item of a case judges it, and the last tears its collectors down."""
        if not isinstance(item, CheckItem) or not item.shared or not item.shared.has_run:
            return None
        if not isinstance(nextitem, CheckItem) or nextitem.parent is not item.parent:
            return None
        if not self._is_open(item, item.shared) or _compat.has_report_sections(item):
            return None
        if any(mark.name in _MARKS for mark in item.iter_markers()):
            return None
        outcome, message = item.shared.outcome_of(item.checks, self._config)
        if outcome == "skipped" or (outcome == "failed" and self._may_stop_at_a_failure):
            return None
        log_outcome(item.ihook, item.nodeid, item.location, outcome, message, item)
        return True

    def _is_open(self, item: CheckItem, shared: SharedCaseRun) -> bool:
        if not self._last or self._last[0] is not shared:
            is_watched = self._config.getoption("setupshow", False) or _has_other_hooks(item)
            self._last = shared, not is_watched
        return self._last[1] and not any(map(is_for_one_test, _compat.fixtures_used_by(item)))


def _has_other_hooks(item: pytest.Item) -> bool:
    """A wrapper of the whole protocol is none, since it still runs."""
    hooks = item.ihook
    implementations = [it for it in hooks.pytest_runtest_protocol.get_hookimpls() if not (it.wrapper or it.hookwrapper)]
    for name in _HOOKS:
        implementations += getattr(hooks, f"pytest_runtest_{name}").get_hookimpls()
    implementations += hooks.pytest_exception_interact.get_hookimpls()
    return not all(str(getattr(it.function, "__module__", "")).startswith(_INDIFFERENT) for it in implementations)
