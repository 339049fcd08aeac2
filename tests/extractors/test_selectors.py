"""The `selectors` extractor."""

import pytest

from pytest_webbench.cases.model import Case, Selector, SelectorLimits
from pytest_webbench.errors import WebbenchError
from pytest_webbench.extractors import selectors
from pytest_webbench.extractors.extractor import input_of

PAGE = '<span>Menu</span><span class="price-v2">9</span>'


def test_healing_is_never_silent(project):
    project.write({"a/source.html": PAGE, "a/expected.yaml": "selectors: {price: span.price}\nfields: {price: 9}"})
    run = project.run(extractor="selectors")
    assert (run.code, run.case("a")["healed"]) == (
        0,
        [{"name": "price", "original": "span.price", "healed": 'span[class*="price"]'}],
    )
    assert "a: the field price was healed from 'span.price' to 'span[class*=\"price\"]'" in run.text
    assert project.run("--webbench-threshold=healed_fields<=0", extractor="selectors").failed == {"a::healed_fields<=0"}
    project.write({"a/source.html": '<span>Menu</span><b class="cost">9</b>'})
    message = project.run(extractor="selectors").checks("a")["price"]["message"]
    assert (
        message
        == "the field price should be \"9\", but is \"Menu\", after 'span.price' was healed to 'span'; the selector 'b.cost' finds it"
    )


def test_patterns_and_their_guards(project):
    for name, pattern in {"named": r"(?<n>\d+) ٣?kg", "nested": "(a+)+b", "lookahead": "a(?=b)"}.items():
        field = {"engine": "pattern", "name": "n", "pattern": pattern, "flags": "i", "many": True}
        project.write(
            {
                f"{name}/source.html": "1 KG ٣ kg 22 kg",
                f"{name}/expected.json": {"fields": [field], "data": {"n": ["1", "22"]}, "missingFields": []},
            }
        )
    assert project.run(extractor="selectors").failed == {"nested::extract", "lookahead::extract"}


def extract(html, *fields, healing=True, **limits):
    case = Case(name="a", selectors=list(fields), selector_limits=SelectorLimits(**limits))
    return selectors.extractor(healing)(html, input_of(case)).fields


@pytest.mark.parametrize(
    ("field", "value"),
    [
        pytest.param({"selector": "a"}, "one", id="first text"),
        pytest.param({"selector": "a", "many": True}, ["one", "two"], id="many, up to the limit"),
        pytest.param({"selector": "a", "value": "html"}, "<b>one</b>", id="inner HTML"),
        pytest.param({"selector": "a", "value": "attribute", "attribute": "href"}, "/1", id="attribute"),
        pytest.param({"selector": "a.gone"}, None, id="healing off"),
        pytest.param({"engine": "pattern", "pattern": "<b>(o)(n)"}, "o", id="first group"),
        pytest.param({"engine": "pattern", "pattern": "<b>(o)(n)", "group": 2}, "n", id="chosen group"),
        pytest.param({"engine": "pattern", "pattern": "t.o"}, "two", id="whole match"),
    ],
)
def test_a_field_takes_what_it_describes(field, value):
    html = "<a href='/1'><b>one</b></a><a>two</a><a>three</a>"
    assert extract(html, Selector("x", **field), healing=False, max_values_per_field=2) == {"x": value}


@pytest.mark.parametrize(
    ("names", "limits", "said"),
    [
        pytest.param("", {}, "from 1 to 50 selectors", id="none"),
        pytest.param("ab", {"max_fields": 1}, "from 1 to 1 selectors", id="too many"),
        pytest.param("aa", {}, "given twice", id="repeated"),
        pytest.param("a", {"max_output_chars": 11}, "take 12 characters", id="too long"),
    ],
)
def test_fields_past_their_limits_are_refused(names, limits, said):
    with pytest.raises(WebbenchError, match=said):
        extract(PAGE, *(Selector(name, selector="span") for name in names), **limits)
