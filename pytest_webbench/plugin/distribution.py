"""pytest-xdist: keeping a case on one worker, and bringing results back to the controller."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from collections.abc import Callable

    from .run import Run


def _case_of(nodeid: str) -> str:
    return nodeid if nodeid.partition("::")[0].endswith(".py") else nodeid.rpartition("::")[0]


class Controller:
    """It collects nothing itself, so it may first learn of our cases from a worker."""

    def __init__(self, run: Callable[[], Run]) -> None:
        self._run = run

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_make_scheduler(self, config: pytest.Config, log: Any) -> Any:
        if config.getoption("dist") != "load":
            return None
        from xdist.scheduler import LoadScheduling

        # xdist's own scheduling by scope takes quadratic time.
        class WholeCases(LoadScheduling):  # type: ignore[misc]
            def _send_tests(self, node: Any, num: int) -> None:
                ids, pending = self.collection, self.pending
                while 0 < num < len(pending) and _case_of(ids[pending[num]]) == _case_of(ids[pending[num - 1]]):
                    num += 1
                super()._send_tests(node, num)

        return WholeCases(config, log)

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
