"""Joining the summaries of shards."""

import pytest
from helpers import case_result

from pytest_webbench.errors import WebbenchError
from pytest_webbench.reports.conclusion import conclude
from pytest_webbench.reports.merging import merge
from pytest_webbench.reports.summary import Plan, Scope


def shard(number, ok=True, gate="m>=0.5", **changes):
    scope = Scope([gate], ["default"], partial=changes.get("partial"))
    plan = Plan(**{"shard": (number, 2), "expected": 1, "scopes": {"": scope}} | changes)
    return f"{number}.json", conclude(plan, [case_result(str(number), metrics={"m": number - 1})], ok=ok)


def test_gates_are_judged_on_all_shards_together():
    merged = merge([shard(2, notices=["b"], skipped={"x": "old"}), shard(1, notices=["a"])])
    assert (merged.ok, merged.gates[0].outcome, merged.gates[0].value) == (True, "passed", 0.5)
    assert (merged.plan.expected, merged.plan.skipped, merged.notices) == (2, {"x": "old"}, ["a", "b"])


def test_one_shard_can_fail_the_run_or_make_it_partial():
    assert not merge([shard(1), shard(2, ok=False)]).ok
    assert merge([shard(1), shard(2, partial="-k")]).gates[0].outcome == "skipped"


def test_shards_without_cases_fail():
    assert merge([("1.json", conclude(Plan(shard=(1, 1)), []))]).problems == ["no shard ran a case"]


@pytest.mark.parametrize(
    ("others", "said"),
    [
        pytest.param([], "shard 2/2 is missing", id="missing"),
        pytest.param([shard(1)], "are both shard 1/2", id="twice"),
        pytest.param([shard(2, shard=None)], "is not the summary of a shard", id="whole run"),
        pytest.param([shard(2, shard=(2, 3))], "not shards of one run", id="number"),
        pytest.param([shard(2, digest="other")], "not shards of one run", id="cases"),
        pytest.param([shard(2, extractors={"a": "b"})], "not shards of one run", id="extractors"),
        pytest.param([shard(2, gate="m>=0")], "not shards of one run", id="gates"),
        pytest.param(
            [shard(2, against="git:main", against_commit="abc")], r"against git:main \(commit abc", id="baseline"
        ),
    ],
)
def test_other_summaries_are_refused(others, said):
    with pytest.raises(WebbenchError, match=said):
        merge([shard(1), *others])
