"""What keeps a case from being extracted before its turn."""

from typing import Any

import pytest

from ..run.case_run import Trial
from . import private
from .items import CheckItem

_FLAGS = {"usepdb": "--pdb", "trace": "--trace", "forked": "--forked"}  # under which each test is to run alone


def obstacle(item: CheckItem, trial: Trial) -> str | None:
    """Why this item's trial must wait for its turn, in words for the user. None if it need not."""
    return _in_the_run(item.config) or _in_the_extractors(trial) or _in_the_setup(item, trial)


def _in_the_run(config: pytest.Config) -> str | None:
    for option, flag in _FLAGS.items():
        if config.getoption(option, False):
            return f"{flag} is given"
    if private.is_worker(config) and not private.owns_its_queue(config):
        return "an xdist worker is sure of its next cases only under --dist load or each"
    return None


def _in_the_extractors(trial: Trial) -> str | None:
    extractor = trial.extractor
    if extractor.is_saved:
        return f"the outputs of {extractor.spec.spec} are only read"
    if not extractor.is_isolated:
        return f"{extractor.spec.spec} runs in pytest's own process; name it as module:function, with `isolate` on"
    if trial.predecessor:
        earlier = trial.predecessor.extractor
        if not earlier.is_isolated and not earlier.is_saved:
            return f"{earlier.spec.spec}, which they are judged against, runs in pytest's own process"
    return None


def is_for_one_test(fixture: Any) -> bool:
    return fixture.scope in ("function", "class")  # our items are in no class


def _in_the_setup(item: CheckItem, trial: Trial) -> str | None:
    """What runs before each test may set a variable, start a server or skip the test."""
    is_alone_in_its_file = "::" not in trial.nodeid and len(trial.settings.extractors) == 1
    for fixture in private.fixtures_used_by(item):
        if is_for_one_test(fixture) or (fixture.scope == "module" and is_alone_in_its_file):
            return f"the autouse fixture {fixture.argname!r} is set up anew for each; give it the scope 'session'"
    for hook in item.ihook.pytest_runtest_setup.get_hookimpls():
        if hook.plugin_name.endswith("conftest.py"):
            return "a conftest.py has a pytest_runtest_setup hook, which must run before each"
    return None


def have_same_setup(item: CheckItem, other: CheckItem) -> bool:
    """Whether the fixtures that are set up for one are all that the other needs, and last until its turn."""
    fixtures = private.fixtures_used_by(item)
    if fixtures != private.fixtures_used_by(other):
        return False
    lasts_for_one_file = any(fixture.scope == "module" for fixture in fixtures)
    return not lasts_for_one_file or item.getparent(pytest.Module) is other.getparent(pytest.Module)
