"""Runs without some of pytest's own plugins."""

import pytest


@pytest.mark.parametrize("plugin", ["skipping", "terminal", "cacheprovider", "capture", "debugging", "setuponly"])
def test_a_run_needs_none_of_pytests_optional_plugins(snapshotted, plugin):
    gate = "--webbench-gate=success_rate>=1"
    assert snapshotted.run("a", f"-pno:{plugin}", gate, extractor="builtin").code == 0
    run = snapshotted.run(f"-pno:{plugin}", gate, extractor="builtin")
    assert (run.code, run.failed) == (1, {"b::alteration"})


def test_without_the_skipping_plugin_a_marked_case_runs_and_a_known_fault_is_skipped(snapshotted):
    snapshotted.write({"conftest.py": "def pytest_itemcollected(item): item.add_marker('skip')"})
    run = snapshotted.run("a", "-pno:skipping", "-rs", extractor="builtin")
    assert (run.code, run.verdicts, run.result.parseoutcomes()["skipped"]) == (0, {"a": "same"}, 1)
