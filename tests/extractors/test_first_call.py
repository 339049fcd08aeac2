"""What a tool loads in its first call is not charged to the run's latency."""

import pytest

ROWS = [{"id": name, "html": "<p>Boats</p>", "content": "Boats"} for name in "abc"]
# It moves its own clock on, so the test neither waits nor depends on the machine's speed.
LOADS_FOR_AN_HOUR = """
import time, types
from pytest_webbench.extractors import calling

def run(html):
    if calling.time is time:
        calling.time = types.SimpleNamespace(perf_counter=lambda: time.perf_counter() + 3600)
    return "Boats"
"""
HOUR_MS = 3_600_000


@pytest.fixture(autouse=True)
def own_clock(monkeypatch):
    """Put the clock back after an extractor has run in this process."""
    from pytest_webbench.extractors import calling

    monkeypatch.setattr(calling, "time", calling.time)


@pytest.mark.parametrize("isolate", [True, False], ids=["in a worker", "in this process"])
def test_the_first_call_has_a_figure_of_its_own(project, isolate):
    project.write({"d.jsonl": ROWS, "ext.py": LOADS_FOR_AN_HOUR, "webbench.yaml": f"isolate: {isolate}"})
    live = project.run("--webbench-record=saved", extractor="ext:run")
    replayed = project.run(extractor="recorded:saved")
    for run in (live, replayed):
        assert run.metrics["latency_p95_ms"] < HOUR_MS / 10 < run.metrics["latency_first_ms"]
        assert run.metrics["latency_ms"] < HOUR_MS / 10


def test_a_lone_call_is_the_latency(project):
    project.write({"d.jsonl": ROWS[:1], "ext.py": LOADS_FOR_AN_HOUR, "webbench.yaml": "isolate: false"})
    assert project.run(extractor="ext:run").metrics["latency_p50_ms"] >= HOUR_MS


def test_every_call_of_a_command_counts(project):
    project.write({"d.jsonl": ROWS})
    (figures,) = project.run(extractor="cmd:cat").summary["extractors"].values()
    assert (figures["applied_to"]["latency_ms"], "latency_first_ms" in figures["metrics"]) == (3, False)
