"""Reporting the items of a judged case without running pytest's setup, call and teardown phases.

The phases of a case's items cost as much as judging it. They are skipped only where nothing could tell: no fixture,
mark or other plugin has a part in them.
"""

import pytest

from . import _compat
from .items import CheckItem, SharedCaseRun
from .prefetch import is_per_test
from .reporting import log_outcome

_PHASE_HOOKS = ("setup", "call", "teardown", "makereport")
_SKIPPABLE_MODULES = (
    "_pytest.",
    "pytest_webbench.",
    "_hypothesis_pytestplugin",
)  # the modules whose hooks may be left out
_OUTCOME_MARKS = ("skip", "skipif", "xfail")


class PhaseSkipper:
    """Reports an item whose case is judged already, in place of pytest's own protocol."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._may_stop_at_a_failure = any(config.getoption(name, None) for name in ("maxfail", "stepwise", "usepdb"))
        self._last_case: tuple[SharedCaseRun, bool] | None = None  # and whether no hook or flag watches its phases

    def pytest_runtest_protocol(self, item: pytest.Item, nextitem: pytest.Item | None) -> bool | None:
        """Report the item and return True, or return None to leave it to pytest.

        The first item of a case is always left, since it judges the case, and so is the last, which tears its
        collectors down.
        """
        if not isinstance(item, CheckItem) or not item.shared or not item.shared.has_run:
            return None
        if not isinstance(nextitem, CheckItem) or nextitem.parent is not item.parent:
            return None
        if not self._are_phases_unobserved(item, item.shared) or _compat.has_report_sections(item):
            return None
        if any(mark.name in _OUTCOME_MARKS for mark in item.iter_markers()):
            return None
        outcome, message = item.shared.outcome_of(item.checks, self._config)
        if outcome == "skipped" or (outcome == "failed" and self._may_stop_at_a_failure):
            return None
        log_outcome(item.ihook, item.nodeid, item.location, outcome, message, item)
        return True

    def _are_phases_unobserved(self, item: CheckItem, shared: SharedCaseRun) -> bool:
        """Whether no hook, flag or per-test fixture would notice that the item's phases are skipped."""
        if not self._last_case or self._last_case[0] is not shared:
            is_watched = self._config.getoption("setupshow", False) or _has_other_hooks(item)
            self._last_case = shared, not is_watched
        return self._last_case[1] and not any(map(is_per_test, _compat.fixtures_used_by(item)))


def _has_other_hooks(item: pytest.Item) -> bool:
    """Whether another plugin has a hook in the item's phases.

    A wrapper of the whole protocol does not count, since it still runs.
    """
    hooks = item.ihook
    implementations = [
        hook for hook in hooks.pytest_runtest_protocol.get_hookimpls() if not (hook.wrapper or hook.hookwrapper)
    ]
    for name in _PHASE_HOOKS:
        implementations += getattr(hooks, f"pytest_runtest_{name}").get_hookimpls()
    implementations += hooks.pytest_exception_interact.get_hookimpls()
    return not all(
        str(getattr(hook.function, "__module__", "")).startswith(_SKIPPABLE_MODULES) for hook in implementations
    )
