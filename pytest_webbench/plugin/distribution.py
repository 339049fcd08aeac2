"""pytest-xdist: keeping a case on one worker, and bringing results back to the controller."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from pathlib import Path

    from .run import Run


def _file_of(nodeid: str) -> str:
    return nodeid.partition("::")[0]


def _case_of(nodeid: str) -> str:
    return nodeid if _file_of(nodeid).endswith(".py") else nodeid.rpartition("::")[0]


def _keep_cases_whole(scheduler: Any) -> None:
    """Stretch each batch to the end of a case. xdist's own scheduling by scope takes quadratic time."""
    send_tests = scheduler._send_tests

    def send_whole_cases(node: Any, number: int) -> None:
        ids, pending = scheduler.collection, scheduler.pending
        while 0 < number < len(pending) and _case_of(ids[pending[number]]) == _case_of(ids[pending[number - 1]]):
            number += 1
        send_tests(node, number)

    scheduler._send_tests = send_whole_cases


class Controller:
    """It collects nothing itself, so it may first learn of our cases from a worker."""

    def __init__(self, run: Callable[[], Run], has_extractor: Callable[[Path], bool]) -> None:
        self._run, self._has_extractor = run, has_extractor
        self._may_adjust = False

    @pytest.hookimpl(optionalhook=True, trylast=True)
    def pytest_xdist_make_scheduler(self, config: pytest.Config) -> None:
        """This is asked last but for xdist itself, so it is reached only if nobody has a scheduler of their own."""
        self._may_adjust = config.getoption("dist") == "load"

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, node: Any, ids: Sequence[str]) -> None:
        if not self._may_adjust:
            return
        self._may_adjust = False
        files = {file for file in map(_file_of, ids) if not file.endswith(".py")}
        scheduler = node.config.pluginmanager.get_plugin("dsession").sched
        is_stock = type(scheduler).__module__.startswith("xdist.")
        if is_stock and any(self._has_extractor((node.config.rootpath / file).parent) for file in files):
            _keep_cases_whole(scheduler)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if payload := vars(report).pop("webbench_result", None):
            self._run().reporter.receive_json(payload)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any, error: object) -> None:
        if plan := getattr(node, "workeroutput", {}).get("webbench_plan"):
            self._run().reporter.receive_plan_json(plan)
        elif error and node.config.pluginmanager.has_plugin("webbench-run"):
            self._run().reporter.problems.append(f"the worker {node.gateway.id} died")
