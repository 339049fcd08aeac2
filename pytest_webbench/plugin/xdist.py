"""pytest-xdist: keeping a case on one worker, and bringing results back to the controller."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import pytest

from . import _compat

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from pathlib import Path

    from .reporting import Reporter


class XdistController:
    """The plugin in xdist's controller, which keeps each case on one worker and receives the results.

    It collects nothing itself, so it may first learn of our cases from a worker.
    """

    def __init__(self, reporter: Callable[[], Reporter], has_extractor: Callable[[Path], bool]) -> None:
        self._reporter = reporter
        self._has_extractor = has_extractor
        self._has_default_scheduler = False

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        _compat.share_run_id(node)

    @pytest.hookimpl(optionalhook=True, trylast=True)
    def pytest_xdist_make_scheduler(self, config: pytest.Config) -> None:
        """Note whether xdist will use its default scheduler.

        This is asked last but for xdist itself, so it is reached only if nobody has a scheduler of their own.
        """
        self._has_default_scheduler = config.getoption("dist") == "load"

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, node: Any, ids: Sequence[str]) -> None:
        """Have the default scheduler keep each case's items together, if the run may have cases."""
        if not self._has_default_scheduler:
            return
        self._has_default_scheduler = False
        files = {file for file in map(_file_of, ids) if not file.endswith(".py")}
        if any(self._has_extractor((node.config.rootpath / file).parent) for file in files):
            _compat.keep_groups_whole(node.config, _case_of)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if payload := vars(report).pop("webbench_result", None):
            self._reporter().receive_json(payload)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any, error: object) -> None:
        """Take over a finished worker's plan, or report that the worker died."""
        if plan := _compat.worker_output(node).get("webbench_plan"):
            self._reporter().receive_plan_json(plan)
        elif error and node.config.pluginmanager.has_plugin("webbench-reporter"):
            self._reporter().problems.append(f"the worker {_compat.worker_name(node)} died")


def _file_of(nodeid: str) -> str:
    return nodeid.partition("::")[0]


def _case_of(nodeid: str) -> str:
    """Return the node id of an item's case. A Python test is a group of its own."""
    if _file_of(nodeid).endswith(".py"):
        return nodeid
    return nodeid.rpartition("::")[0]
