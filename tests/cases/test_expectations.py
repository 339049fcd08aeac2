"""A case's expected.yaml."""

import pytest

from pytest_webbench.cases.expectations import add_expectations
from pytest_webbench.cases.model import Case, Selector, Source
from pytest_webbench.errors import InputError


def case_of(folder, text):
    (folder / "expected.yaml").write_text(text)
    case = Case(name="a", source=Source(".csv", lambda: b"a, \n,d\n"))
    add_expectations(case, folder / "expected.yaml")
    return case


def test_our_keys(tmp_path):
    case = case_of(tmp_path, "page: 2\nxfail: later\nthresholds: m>=1\nrules:\n- type: a\n- type: b\nbaseUrl: here")
    assert (case.page, case.xfail, case.thresholds, case.line, case.url) == (2, "later", ["m>=1"], 3, "here")
    assert [(rule.type, rule.line, rule.is_typed) for rule in case.rules] == [("a", 5, True), ("b", 6, True)]


@pytest.mark.parametrize(
    ("text", "rule_type", "fields"),
    [
        ("fields: {a: b}", "field", {"name": "a", "value": "b", "exact": False}),
        ("metadata: {a: b}", "field", {"name": "a", "value": "b", "exact": False}),
        ("data: {a: b}", "field", {"name": "a", "value": "b", "exact": True}),
        ("requiredText: [a]", "required_text", {"text": "a"}),
        ("rejectedText: [a]", "rejected_text", {"text": "a"}),
        ("links: [{text: a}]", "link", {"text": "a"}),
        ("images: [{alt: a}]", "image", {"alt": "a"}),
        ("tables: [{a: b}]", "table_shape", {"a": "b"}),
        ("expectedBlocks: 0", "min_blocks", {"count": 0}),
        ("expectedTableCells: 4", "table_cells", {"count": 4, "blank": 2}),
        ("missingFields: []", "missing_fields", {"names": []}),
    ],
)
def test_keys_that_stand_for_a_rule(tmp_path, text, rule_type, fields):
    assert [(rule.type, rule.fields) for rule in case_of(tmp_path, text).rules] == [(rule_type, fields)]


@pytest.mark.parametrize(
    "text", ["selectors: {a: h1}", "selectors: [{name: a, selector: h1}]", "fields: [{name: a, selector: h1}]"]
)
def test_forms_of_selectors(tmp_path, text):
    assert case_of(tmp_path, text).selectors == [Selector("a", selector="h1")]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        pytest.param("rules:\n- {type: a, id: x}\n- {type: b, id: x}", ":3: the rule id 'x' is given twice", id="id"),
        pytest.param("thresholds:\n- m>=1\n- m", ":3: cannot read 'm'", id="threshold"),
    ],
)
def test_a_fault_is_refused_at_its_line(tmp_path, text, said):
    with pytest.raises(InputError, match=said):
        case_of(tmp_path, text)
