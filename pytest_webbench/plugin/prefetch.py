"""Extracting the next cases while pytest judges the present one."""

import sys
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor, ThreadPoolExecutor
from contextlib import suppress
from contextvars import Context
from functools import cached_property
from itertools import chain, islice
from threading import Event
from typing import Any

import pytest

from ..extractors.calling import Attempt
from ..extractors.extractor import no_fixtures
from ..extractors.pool import cancel_on
from ..inputs.environment import pin_variables
from ..inputs.masking import mask
from ..inputs.quoting import printable
from ..reports.summary import Plan
from ..run.case_run import CaseRun
from . import _compat
from .items import CheckItem, SharedCaseRun

_SERIAL_FLAGS = {"usepdb": "--pdb", "trace": "--trace", "forked": "--forked"}  # under which each test is to run alone
_AHEAD_PER_JOB = 4  # so that one slow case does not leave the other jobs idle
_MOST_BYTES = 2**28  # of sources; past this, there is no more than one case for each job
_SWITCH_SECONDS = 0.0002  # a worker stands idle until its thread may run, and Python has threads wait 5 ms for that
_GRACE_SECONDS = 2  # past this, a call that nobody wants is killed, and its worker runs no exit handlers


class Prefetcher:
    """Extracts upcoming cases in threads, one batch at a time.

    A batch is a sequence of items with the same fixtures and the same `jobs`. Extractions start only while one of its
    items runs, and the last has ended before the fixtures are torn down.
    """

    def __init__(self, config: pytest.Config, plan: Plan) -> None:
        self._config = config
        self._plan = plan
        self._items: list[pytest.Item] = []
        self._executor: ThreadPoolExecutor | None = None  # during a batch
        self._jobs = 1  # of that batch
        self._usual_switch_interval = sys.getswitchinterval()
        self._prefetched: dict[SharedCaseRun, _PrefetchedExtraction] = {}

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        """Add a notice for each reason why cases are extracted one at a time though `jobs` is above 1."""
        self._items = session.items
        seen = set()
        for item in session.items:
            if not isinstance(item, CheckItem) or not item.shared or item.shared in seen:
                continue
            seen.add(item.shared)
            case_run = item.shared.case_run
            if case_run.settings.jobs > 1 and (reason := _reason_to_wait(item, case_run)):
                notice = printable(mask(f"Despite `jobs`, cases are extracted one at a time where {reason}."))
                if notice not in self._plan.notices:
                    self._plan.notices.append(notice)

    def first_attempt(self, item: CheckItem, shared: SharedCaseRun) -> tuple[CaseRun, tuple[Attempt, list[str]] | None]:
        """Return the running item's prepared case run, and what its `extract` gave if that was called ahead."""
        case_run = shared.case_run
        if not _reason_to_wait(item, case_run):
            self._submit_upcoming(item, case_run.settings.jobs)
        if case_run.baseline_extractor:
            case_run.baseline_extractor.keep_only({other.case_run.nodeid for other in (shared, *self._prefetched)})
        prefetched = self._prefetched.get(shared)
        if not prefetched:
            return case_run.with_source_cached(), None
        try:
            return prefetched.case_run, prefetched.result()
        except KeyboardInterrupt:  # before a thread that is freed can start another call
            self._cancel()
            raise
        finally:
            self._prefetched.pop(shared, None)
            prefetched.cancel()  # the wait may have been cut short, as by a plugin's time limit

    def _submit_upcoming(self, item: CheckItem, jobs: int) -> None:
        """Start the extractions of the running case and the next ones, and cancel any that were passed over."""
        if not self._executor:
            self._executor = ThreadPoolExecutor(jobs, thread_name_prefix="webbench")
            self._jobs = jobs
            self._usual_switch_interval = sys.getswitchinterval()
            sys.setswitchinterval(_SWITCH_SECONDS)
        upcoming = list(islice(self._upcoming_case_runs(item), 1 + self._prefetch_limit()))
        for passed_over in self._prefetched.keys() - upcoming:
            self._prefetched.pop(passed_over).cancel()
        for shared in upcoming:
            size = sum(prefetched.size for prefetched in self._prefetched.values())
            if size > _MOST_BYTES and len(self._prefetched) >= jobs:
                break
            if shared not in self._prefetched:
                with suppress(Exception):  # a source that cannot be read fails in its own turn
                    self._prefetched[shared] = _PrefetchedExtraction(shared.case_run, self._executor)

    def _prefetch_limit(self) -> int:
        """Return how many cases may be extracted ahead of the running one.

        Where any failure may end the run, no more is paid for than keeps the jobs busy.
        """
        if self._config.getoption("maxfail") or self._config.getoption("stepwise", False):
            return self._jobs
        return self._jobs * _AHEAD_PER_JOB

    def _upcoming_case_runs(self, running: CheckItem) -> Iterator[SharedCaseRun]:
        """Yield the cases that are sure to come in this batch and may be extracted now, the running item's first."""
        last = None
        for item in chain([running], self._items_after(running)):
            if last and isinstance(item, CheckItem) and item.shared is last:
                continue
            if not self._is_same_batch(running, item):
                return
            assert isinstance(item, CheckItem)
            shared = item.shared
            if not shared or shared.checks is not None:
                continue
            if shared in self._prefetched or not (_compat.will_not_run(item) or _reason_to_wait(item, shared.case_run)):
                last = shared
                yield shared

    def _items_after(self, item: pytest.Item) -> Iterator[pytest.Item]:
        """Return the items that will run after this one, in their order."""
        following = range(self._positions[item] + 1, len(self._items))
        return map(self._items.__getitem__, following)

    @cached_property
    def _positions(self) -> dict[pytest.Item, int]:
        return {item: position for position, item in enumerate(self._items)}

    def _is_same_batch(self, item: pytest.Item, later: pytest.Item | None) -> bool:
        """Whether a later item belongs to the batch. Any other test ends it, since that may change anything."""
        if not isinstance(item, CheckItem) or not isinstance(later, CheckItem):
            return False
        if later.shared and later.shared.case_run.settings.jobs != self._jobs:
            return False
        return _have_same_setup(item, later)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_teardown(self, item: pytest.Item, nextitem: pytest.Item | None) -> None:
        is_stopping = item.session.shouldfail or item.session.shouldstop
        if self._executor and (is_stopping or not self._is_same_batch(item, nextitem)):
            self._finish_batch()

    def pytest_keyboard_interrupt(self) -> None:
        self._cancel()

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self) -> None:
        self._cancel()

    def _finish_batch(self) -> None:
        """End the batch. Calls under way have been paid for, so they may finish if they will be recorded."""
        assert self._executor
        is_recording = any(shared.case_run.mode.recorder for shared in self._prefetched)
        self._executor.shutdown(wait=is_recording, cancel_futures=True)
        deadline = time.monotonic() + _GRACE_SECONDS
        for prefetched in self._prefetched.values():
            prefetched.wait(deadline - time.monotonic())
        self._cancel()

    def _cancel(self) -> None:
        """End the batch at once, and wait until no thread uses a worker."""
        for prefetched in reversed(self._prefetched.values()):  # or a thread that is freed would start the next
            prefetched.cancel()
        self._prefetched.clear()
        if self._executor:
            self._executor.shutdown()
            self._executor = None
            sys.setswitchinterval(self._usual_switch_interval)


def is_per_test(fixture: Any) -> bool:
    """Whether a fixture is set up anew for each of our items."""
    return fixture.scope in ("function", "class")  # our items are in no class


class _PrefetchedExtraction:
    """A case's extraction, which starts when the executor has a thread free.

    `size` is that of the source which it holds until then. A dataset's reader need not be thread-safe, so all that is
    wanted of it is read at once, in the calling thread.
    """

    def __init__(self, case_run: CaseRun, executor: Executor) -> None:
        self.case_run = case_run.with_source_cached()
        self.size = _read_source(self.case_run)
        if case_run.baseline_extractor and case_run.baseline_extractor.extractor.is_saved:
            case_run.run_baseline_extractor(no_fixtures)
        self._is_unwanted = Event()
        context = Context()
        context.run(pin_variables)
        context.run(cancel_on, self._is_unwanted)
        self._future = executor.submit(context.run, _extract, self.case_run)

    def result(self) -> tuple[Attempt, list[str]]:
        """Wait for the extraction, and return what `CaseRun.extract` gave."""
        return self._future.result()

    def wait(self, seconds: float) -> None:
        """Wait at most this long for the extraction to end, in whichever way."""
        with suppress(CancelledError, TimeoutError):
            self._future.exception(seconds)

    def cancel(self) -> None:
        """Cancel the extraction. If it is under way, its worker is killed and nothing is recorded."""
        self._future.cancel()
        self._is_unwanted.set()


def _extract(case_run: CaseRun) -> tuple[Attempt, list[str]]:
    case_run.run_baseline_extractor(no_fixtures)  # first, since this run may record over what it reads
    return case_run.extract(no_fixtures)


def _read_source(case_run: CaseRun) -> int:
    """Read a case's source now, and return its size in bytes."""
    source = case_run.case.source
    if not source or case_run.case.problem:
        return 0
    if source.original and case_run.mode.recorder:
        source.original()
    return len(source.read())


def _reason_to_wait(item: CheckItem, case_run: CaseRun) -> str | None:
    """Return why a case must be extracted in its turn, in words for the user, or None if it need not."""
    if reason := _reason_in_flags(item.config) or _reason_in_extractors(case_run) or _reason_in_setup(item, case_run):
        return reason
    # xdist does not tell a worker which cases it will get. This comes last, as its advice needs the others gone.
    if _compat.is_worker(item.config):
        return "an xdist worker runs them; use `jobs` without -n instead"
    return None


def _reason_in_flags(config: pytest.Config) -> str | None:
    for option, flag in _SERIAL_FLAGS.items():
        if config.getoption(option, False):
            return f"{flag} is given"
    return None


def _reason_in_extractors(case_run: CaseRun) -> str | None:
    """Return why the case's extractor, or the one it is judged against, cannot run ahead, or None."""
    extractor = case_run.extractor
    if extractor.is_saved:
        return f"the outputs of {extractor.spec.spec} are only read"
    if not extractor.is_isolated:
        return f"{extractor.spec.spec} runs in pytest's own process; name it as module:function, with `isolate` on"
    if case_run.baseline_extractor:
        baseline = case_run.baseline_extractor.extractor
        if not baseline.is_isolated and not baseline.is_saved:
            return f"{baseline.spec.spec}, which they are judged against, runs in pytest's own process"
    return None


def _reason_in_setup(item: CheckItem, case_run: CaseRun) -> str | None:
    """Return the fixture or hook that must run before the case is extracted, in words, or None.

    What runs before each test may set a variable, start a server or skip the test.
    """
    is_alone_in_its_file = "::" not in case_run.nodeid and len(case_run.settings.extractors) == 1
    for fixture in _compat.fixtures_used_by(item):
        if is_per_test(fixture) or (fixture.scope == "module" and is_alone_in_its_file):
            return f"the autouse fixture {fixture.argname!r} is set up anew for each; give it the scope 'session'"
    for hook in item.ihook.pytest_runtest_setup.get_hookimpls():
        if hook.plugin_name.endswith("conftest.py"):
            return "a conftest.py has a pytest_runtest_setup hook, which must run before each"
    return None


def _have_same_setup(item: CheckItem, other: CheckItem) -> bool:
    """Whether the fixtures that are set up for one are all that the other needs, and last until its turn."""
    fixtures = _compat.fixtures_used_by(item)
    if fixtures != _compat.fixtures_used_by(other):
        return False
    lasts_for_one_file = any(fixture.scope == "module" for fixture in fixtures)
    return not lasts_for_one_file or item.getparent(pytest.Module) is other.getparent(pytest.Module)
