"""Which items a case has, and their names and outcomes."""

from types import SimpleNamespace

import pytest

from pytest_webbench.plugin.items import SharedCaseRun, node_name
from pytest_webbench.run.results import Check


def test_scoring_has_one_item_for_each_case_and_the_json_every_check(snapshotted):
    whole = snapshotted.run(extractor="builtin")
    scored = snapshotted.run("--webbench-score-only", extractor="builtin")
    assert scored.result.parseoutcomes() == {"passed": 2}
    assert scored.checks("b") == whole.checks("b")
    assert scored.failed == {"b::alteration"}
    by_check = snapshotted.run("--webbench-score-only", "--webbench-items=check", extractor="builtin")
    assert by_check.result.parseoutcomes() == {"passed": 2 * len(whole.checks("b"))}
    held = snapshotted.run("--webbench-score-only", "--webbench-threshold=text_edit>=0.99", extractor="builtin")
    assert held.result.parseoutcomes() == {"failed": 2}


def test_many_rules_share_an_item_by_type(project):
    rules = [{"type": "present", "text": f"word{n}."} for n in range(60)] + [
        {"type": "order", "before": "word1.", "after": "word2."}
    ]
    project.write({"a/source.md": " ".join(f"word{n}." for n in range(58)), "a/expected.json": {"rules": rules}})
    run = project.run(extractor="builtin")
    run.result.assert_outcomes(passed=3, failed=1)
    assert run.failed == {"a::present-59", "a::present-60"}
    project.run("--webbench-items=check", extractor="builtin").result.assert_outcomes(passed=61, failed=2)


@pytest.mark.parametrize(
    ("name", "escaped"),
    [
        pytest.param("a/b c:d 港", "a/b c:d 港", id="safe"),
        pytest.param("a[0]", "a%5B0%5D", id="brackets"),
        pytest.param("a::b", "a%3A%3Ab", id="double colon"),
        pytest.param("a\fb", "a%0Cb", id="control character"),
        pytest.param(" a:", "%20a%3A", id="ends"),
        pytest.param("%5B 5%", "%255B 5%", id="looks escaped"),
        pytest.param("x" * 150, "x" * 150, id="longest"),
    ],
)
def test_a_name_is_escaped_for_a_node_id(name, escaped):
    assert node_name(name) == escaped


def test_long_names_are_shortened_and_stay_apart():
    first, second = (node_name("x" * 150 + end) for end in "ab")
    assert first != second
    assert first.startswith("x" * 100 + "~")


@pytest.mark.parametrize(
    ("outcomes", "score_only", "expected"),
    [
        pytest.param({"omission": "failed"}, False, ("failed", "omission failed"), id="one check"),
        pytest.param(
            {"code": "xfailed", "order": "error"}, False, ("failed", "order error [order]"), id="failure first"
        ),
        pytest.param({"code": "xfailed", "order": "passed"}, False, ("xfailed", "code xfailed [code]"), id="known"),
        pytest.param({"code": "skipped", "order": "passed"}, False, ("passed", ""), id="some skipped"),
        pytest.param({"code": "skipped", "order": "skipped"}, False, ("skipped", "code skipped"), id="all skipped"),
        pytest.param({"omission": "failed"}, True, ("passed", ""), id="scoring excuses a finding"),
        pytest.param({"present": "error"}, True, ("failed", "present error"), id="scoring excuses no error"),
        pytest.param({"extract": "failed"}, True, ("failed", "extract failed"), id="scoring excuses no crash"),
    ],
)
def test_the_outcome_of_an_item_follows_from_its_checks(pytestconfig, outcomes, score_only, expected):
    checks = {name: Check(name, name, outcome, message=f"{name} {outcome}") for name, outcome in outcomes.items()}
    case_run = SimpleNamespace(settings=SimpleNamespace(score_only=score_only))
    assert SharedCaseRun(case_run, "", checks=checks).outcome_of(list(checks), pytestconfig) == expected
