"""Every use of a name that pytest or xdist does not promise to keep."""

from collections.abc import Callable
from typing import Any

import pytest


def fixture_info(item: pytest.Function) -> Any:
    """What pytest has worked out about an item's fixtures, to be passed on as `fixtureinfo`."""
    return item._fixtureinfo


def is_worker(config: pytest.Config) -> bool:
    return hasattr(config, "workerinput")


def is_controller(config: pytest.Config) -> bool:
    return getattr(config.option, "dist", "no") != "no" and not is_worker(config)


def worker_output(holder: object) -> dict[str, str]:
    """What a worker hands to the controller at its end. `holder` is the worker's config, or its node in the controller."""
    return getattr(holder, "workeroutput", {})


def worker_name(node: Any) -> str:
    return str(node.gateway.id)


def forget_report(terminal: pytest.TerminalReporter, report: pytest.TestReport) -> None:
    """Take back a passing setup or teardown that the terminal has just filed."""
    filed = terminal.stats.get("")
    if filed and filed[-1] is report:
        filed.pop()


def keep_groups_whole(config: pytest.Config, group_of: Callable[[str], str]) -> None:
    """Have xdist's own scheduler stretch each batch to the end of a group. Its scheduling by scope takes quadratic time."""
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
