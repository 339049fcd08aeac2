"""Every use of a name that pytest or xdist does not promise to keep."""

import os
import shlex
from argparse import Namespace
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest
from _pytest.skipping import evaluate_skip_marks, evaluate_xfail_marks

# The terminal's methods that print "FAILURES" and "short test summary info".
FAILURE_BLOCKS, SHORT_SUMMARY = "summary_failures", "short_test_summary"

_SHARED_RUN_ID = "webbench_run_id"
_RUN_ID = pytest.StashKey[str]()


class LazyFunction(pytest.Function):
    """A test function that builds its fixture request on first use, since most of our items never run a phase."""

    _is_constructed = False

    def _initrequest(self) -> None:
        if self._is_constructed:
            super()._initrequest()
        self._is_constructed = True

    @cached_property
    def _request(self) -> Any:  # type: ignore[override]
        self._initrequest()
        return self._request

    @cached_property
    def funcargs(self) -> dict[str, object]:  # type: ignore[override]
        self._initrequest()
        return self.funcargs

    @cached_property
    def location(self) -> tuple[str, int | None, str]:
        """pytest's own location, without making the path absolute once more for each item."""
        _, line, heading = self.reportinfo()
        return self.session._node_location_to_relpath(self.path), line, heading


def fixture_info(item: pytest.Function) -> Any:
    """Return what pytest has worked out about an item's fixtures, to be passed on as `fixtureinfo`."""
    return item._fixtureinfo


def request_of(item: pytest.Function) -> pytest.FixtureRequest:
    """Return the item's fixture request.

    Asking for it as a fixture would take as long as all the rest of an item's setup.
    """
    return item._request


def fixtures_used_by(item: pytest.Function) -> list[Any]:
    """Return the definitions of the fixtures that are set up for an item, and of any that those override."""
    definitions: list[Any] = []
    for of_one_name in item._fixtureinfo.name2fixturedefs.values():
        definitions += of_one_name
    return definitions


def has_report_sections(item: pytest.Item) -> bool:
    return bool(item._report_sections)


def leave_collectors(item: pytest.Item, nextitem: pytest.Item) -> bool:
    """Tear down the collectors that the next item is not under, and return True.

    Return False and do nothing if any has a finalizer of someone else's, which may fail and so needs a teardown phase.
    """
    state = item.session._setupstate
    staying = nextitem.listchain()
    for node, (finalizers, _) in state.stack.items():
        if node not in staying and finalizers != [node.teardown]:
            return False
    state.teardown_exact(nextitem)
    return True


def has_skipping(config: pytest.Config) -> bool:
    """Whether pytest obeys skip marks and knows expected failures, which it does not under `-p no:skipping`."""
    return hasattr(config.option, "runxfail")


def will_not_run(item: pytest.Item) -> bool:
    """Whether an item's marks will stop it in its setup. A mark with a faulty condition does too."""
    if not has_skipping(item.config):
        return False
    try:
        is_skipped = bool(evaluate_skip_marks(item))
        expected_failure = evaluate_xfail_marks(item)
    except (Exception, pytest.fail.Exception):
        return True
    if expected_failure and not expected_failure.run and not item.config.option.runxfail:
        return True
    return is_skipped


def is_worker(config: pytest.Config) -> bool:
    return hasattr(config, "workerinput")


def is_controller(config: pytest.Config) -> bool:
    return getattr(config.option, "dist", "no") != "no" and not is_worker(config)


def has_workers_elsewhere(config: pytest.Config) -> bool:
    """Whether any xdist worker runs on another machine or in another folder, and so has a cache of its own."""
    specs = config.option.tx if is_controller(config) else []
    return any("popen" not in spec.split("//")[0] or "//chdir=" in spec for spec in specs)


def worker_output(holder: object) -> dict[str, str]:
    """Return the dict that a worker hands to the controller at its end.

    `holder` is the worker's config, or its node in the controller.
    """
    return getattr(holder, "workeroutput", {})


def run_id(config: Any) -> str:
    """Return a name for this run, which its controller and its workers share."""
    shared_id = config.workerinput.get(_SHARED_RUN_ID) if is_worker(config) else None
    return str(config.stash.setdefault(_RUN_ID, shared_id or os.urandom(8).hex()))


def share_run_id(node: Any) -> None:
    """Tell a worker that is about to start which run it is a part of."""
    node.workerinput[_SHARED_RUN_ID] = run_id(node.config)


def cache_dir(config: pytest.Config) -> Path | None:
    """Return the folder of pytest's cache, or None if that is switched off."""
    return config.cache._cachedir if hasattr(config, "cache") else None


def cache_at(folder: Path, config: pytest.Config) -> pytest.Cache:
    """Return a cache in another folder. Unlike a plain folder, it makes the files that hide it from git and backups."""
    return pytest.Cache(folder, config, _ispytest=True)


def worker_name(node: Any) -> str:
    return str(node.gateway.id)


def drop_report(terminal: pytest.TerminalReporter, report: pytest.TestReport) -> None:
    """Remove a passing setup or teardown report that the terminal has just stored."""
    reports = terminal.stats.get("")
    if reports and reports[-1] is report:
        reports.pop()


def cut_section(terminal: pytest.TerminalReporter, section: str, failures: list[pytest.TestReport], note: str) -> None:
    """Make one of the terminal's sections list only these failures, and end with a note.

    The count of failures, and what other plugins see of them, stay whole.
    """
    print_section = getattr(terminal, section)

    def print_cut_section() -> None:
        all_failures = terminal.stats["failed"]
        terminal.stats["failed"] = failures
        try:
            print_section()
        finally:
            terminal.stats["failed"] = all_failures
        terminal.write_line(note, yellow=True)

    setattr(terminal, section, print_cut_section)


def is_option_given(config: pytest.Config, name: str) -> bool:
    """Whether the command line or `addopts` sets an option, even if to its default."""
    from_environment = shlex.split(os.environ.get("PYTEST_ADDOPTS", ""))
    arguments = [*config.getini("addopts"), *from_environment, *config.invocation_params.args]
    given = config._parser.parse_known_args(arguments, Namespace(**{name: None}))
    return getattr(given, name) is not None


def keep_groups_whole(config: pytest.Config, group_of: Callable[[str], str]) -> None:
    """Make xdist's own scheduler extend each batch of tests to the end of a group.

    Its scheduling by scope would do the same, but takes quadratic time.
    """
    session: Any = config.pluginmanager.get_plugin("dsession")
    scheduler = session.sched
    if not type(scheduler).__module__.startswith("xdist."):
        return
    send_tests = scheduler._send_tests

    def send_whole_groups(node: Any, number: int) -> None:
        ids, pending = scheduler.collection, scheduler.pending
        while 0 < number < len(pending) and group_of(ids[pending[number]]) == group_of(ids[pending[number - 1]]):
            number += 1
        send_tests(node, number)

    scheduler._send_tests = send_whole_groups
