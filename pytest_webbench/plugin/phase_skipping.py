"""Reporting the items of a judged case without running pytest's setup, call and teardown phases.

The phases of a case's items cost as much as judging it. They are skipped only where nothing could tell: no fixture,
mark or other plugin has a part in them.
"""

import pytest

from . import _compat
from .items import CheckItem, SharedCaseRun
from .prefetch import is_for_one_test
from .reporting import log_outcome

_HOOKS = ("setup", "call", "teardown", "makereport")
_INDIFFERENT = ("_pytest.", "pytest_webbench.", "_hypothesis_pytestplugin")  # the modules whose hooks may be left out
_MARKS = ("skip", "skipif", "xfail")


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
