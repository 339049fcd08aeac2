"""What hooks may add to a run, and which names are known."""

import pytest

from pytest_webbench.cases.model import Reader
from pytest_webbench.errors import WebbenchError
from pytest_webbench.metrics.aggregate import RUN_ONLY
from pytest_webbench.run.registry import Registry


@pytest.mark.parametrize(
    ("kind", "offered"),
    [("extractors", {"a": 1}), ("metrics", {"a": "b"}), ("rules", {"a": int}), ("readers", {"a": len}), ("rules", [])],
)
def test_a_hook_that_returns_the_wrong_type_is_named(kind, offered):
    with pytest.raises(WebbenchError, match=f"pytest_webbench_{kind} "):
        Registry().add(kind, offered)


def test_a_users_reader_is_asked_first_and_replaces_a_built_in_one():
    registry, reader = Registry(), Reader(bool, list)
    *_, name = registry.readers
    registry.add("readers", {name: reader})
    assert (next(iter(registry.readers.items())), registry.has_own_readers) == ((name, reader), True)


def test_a_function_becomes_a_metric_of_this_run_only():
    registry = Registry()
    registry.add("metrics", {"mine": lambda reference, output: 1.0})
    assert registry.unknown_metric(["cost", "mine"], per_case=True) is None
    assert "unknown metric 'mine'" in Registry().unknown_metric(["cost", "mine"], per_case=True)


def test_only_a_gate_may_use_a_figure_of_the_whole_run():
    name = min(RUN_ONLY)
    assert Registry().unknown_metric([name], per_case=False) is None
    assert "only a gate can use it" in Registry().unknown_metric([name], per_case=True)
