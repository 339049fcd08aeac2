"""The names of a case's checks, and their test items."""

from types import SimpleNamespace

import pytest

from pytest_webbench.cases.model import RuleSpec
from pytest_webbench.run.checklist import Checklist
from pytest_webbench.settings.expressions import parse_threshold


def checklist(ids, rule_type="present"):
    return Checklist([RuleSpec(rule_type, {}, id) for id in ids], (), ("order",), has_robustness=False)


def test_the_order_and_the_types_of_checks():
    thresholds = tuple(map(parse_threshold, ["overall>=1", "overall>=before"]))
    checks = Checklist([RuleSpec("present", {}, "mine")], thresholds, ("order",), has_robustness=True)
    assert checks.names == ("extract", "overall>=1", "overall>=before", "order", "mine", "robustness", "snapshot")
    assert list(checks.types().values())[1:5] == ["threshold", "threshold", "order", "present"]
    assert (*checks.thresholds, *checks.relative_thresholds) == thresholds


@pytest.mark.parametrize(
    ("ids", "names"),
    [
        pytest.param([None, None], ["present", "present-2"], id="no ids"),
        pytest.param([None, "present"], ["present-2", "present"], id="an id chooses first"),
        pytest.param(["a", "a"], ["a", "a-2"], id="equal ids"),
        pytest.param(["snapshot"], ["snapshot-2"], id="another check's name"),
        pytest.param(["a\x00"], [r"a\x00"], id="unprintable"),
    ],
)
def test_each_rule_has_a_name_of_its_own(ids, names):
    assert checklist(ids).rule_names == tuple(names)


@pytest.mark.parametrize(
    ("items", "score_only", "rules", "expected"),
    [
        ("case", False, 1, 1),
        ("auto", True, 1, 1),
        ("auto", False, 50, 53),
        ("auto", False, 51, 4),
        ("check", True, 51, 54),
    ],
)
def test_how_many_items_share_the_checks(items, score_only, rules, expected):
    checks = checklist([None] * rules, "order")
    by_item = checks.items(SimpleNamespace(items=items, score_only=score_only))
    assert len(by_item) == expected
    assert [name for names in by_item.values() for name in names] == list(checks.names)
