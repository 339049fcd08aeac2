"""Reporting the items of a judged case without running pytest's setup, call and teardown phases.

The phases of a case's items cost as much as judging it. They are skipped only where nothing could tell: no fixture,
mark or other plugin has a part in them.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import pytest

from . import _compat
from .items import CheckItem, SharedCaseRun
from .prefetch import is_per_test
from .reporting import PHASES, Phase, log_outcome

_PHASE_HOOKS = ("setup", "call", "teardown", "makereport")
# The modules whose hooks may be left out.
_SKIPPABLE_MODULES = ("_pytest.", "pytest_webbench.", "_hypothesis_pytestplugin")
# The modules that make nothing of the report of a setup or a teardown that passed.
_MODULES_READING_ONLY_CALLS = (
    "_pytest.cacheprovider",
    "_pytest.logging",
    "_pytest.main",
    "_pytest.runner",
    "_pytest.skipping",
    "_pytest.stepwise",
    "_pytest.subtests",
    "_pytest.terminal",
    "pytest_webbench.",
    "syrupy",
)
_OUTCOME_MARKS = ("skip", "skipif", "xfail")


class _CaseHooks(NamedTuple):
    """The hooks of one case's items, and what they ask for."""

    shared: SharedCaseRun
    hooks: Any
    are_phases_observed: bool  # by a hook or a flag
    reported_phases: tuple[Phase, ...]


class PhaseSkipper:
    """Reports an item whose case is judged already, in place of pytest's own protocol."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._may_stop_at_a_failure = any(config.getoption(name, None) for name in ("maxfail", "stepwise", "usepdb"))
        self._last_case: _CaseHooks | None = None

    def pytest_runtest_protocol(self, item: pytest.Item, nextitem: pytest.Item | None) -> bool | None:
        """Report the item and return True, or return None to leave it to pytest.

        The first item of a case is always left, since it judges the case, and so is the last of a file, which tears
        the file's fixtures down.
        """
        if not isinstance(item, CheckItem) or not item.shared or not item.shared.has_run:
            return None
        if not isinstance(nextitem, CheckItem):
            return None
        is_last_of_its_case = nextitem.parent is not item.parent
        if is_last_of_its_case and nextitem.getparent(pytest.Module) is not item.getparent(pytest.Module):
            return None
        case = self._hooks_of_case(item, item.shared)
        if case.are_phases_observed or any(map(is_per_test, _compat.fixtures_used_by(item))):
            return None
        if _compat.has_report_sections(item) or any(mark.name in _OUTCOME_MARKS for mark in item.iter_markers()):
            return None
        outcome, message = item.shared.outcome_of(item.checks, self._config)
        if outcome == "skipped" or (outcome == "failed" and self._may_stop_at_a_failure):
            return None
        if is_last_of_its_case and not _compat.leave_collectors(item, nextitem):
            return None
        log_outcome(case.hooks, item.nodeid, item.location, outcome, message, item, case.reported_phases)
        return True

    def _hooks_of_case(self, item: CheckItem, shared: SharedCaseRun) -> _CaseHooks:
        if not self._last_case or self._last_case.shared is not shared:
            hooks = item.ihook
            is_observed = self._config.getoption("setupshow", False) or _has_other_hooks(hooks)
            self._last_case = _CaseHooks(shared, hooks, is_observed, self._phases_to_report(hooks))
        return self._last_case

    def _phases_to_report(self, hooks: Any) -> tuple[Phase, ...]:
        """Return the call alone if no plugin reads the other two reports, and otherwise all three phases."""
        readers = [*hooks.pytest_runtest_logreport.get_hookimpls(), *hooks.pytest_report_teststatus.get_hookimpls()]
        if _are_all_from(readers, _MODULES_READING_ONLY_CALLS):
            return ("call",)
        return PHASES


def _has_other_hooks(hooks: Any) -> bool:
    """Whether another plugin has a hook in an item's phases.

    A wrapper of the whole protocol does not count, since it still runs.
    """
    implementations = [
        hook for hook in hooks.pytest_runtest_protocol.get_hookimpls() if not (hook.wrapper or hook.hookwrapper)
    ]
    for name in _PHASE_HOOKS:
        implementations += getattr(hooks, f"pytest_runtest_{name}").get_hookimpls()
    implementations += hooks.pytest_exception_interact.get_hookimpls()
    return not _are_all_from(implementations, _SKIPPABLE_MODULES)


def _are_all_from(implementations: Iterable[Any], modules: tuple[str, ...]) -> bool:
    return all(str(getattr(hook.function, "__module__", "")).startswith(modules) for hook in implementations)
