"""The `layout` rule."""

import pytest
from helpers import judge_rule

import pytest_webbench as wb

BOX = (0.0, 0.0, 0.4, 0.1)
TEXT = "high tide at noon"


@pytest.mark.parametrize(
    ("fields", "elements", "fault"),
    [
        pytest.param({}, [wb.Element("Text", (0, 0, 0.2, 0.1), TEXT)], "", id="half of the box"),
        pytest.param({}, [wb.Element("Text", (0, 0, 0.19, 0.1), TEXT)], "localisation", id="under half"),
        pytest.param({}, [wb.Element("Text", (0, 0, 1, 1), TEXT)], "localisation", id="the whole page"),
        pytest.param({}, [wb.Element("Text", BOX, TEXT, page=2)], "localisation", id="another page"),
        pytest.param({}, [wb.Element("List item", BOX, TEXT)], "", id="a kind of text"),
        pytest.param(
            {"ontology": "core"}, [wb.Element("List item", BOX, TEXT)], "classification", id="a finer ontology"
        ),
        pytest.param(
            {},
            [wb.Element("Text", (0, 0, 0.3, 0.1), TEXT), wb.Element("Table", BOX)],
            "classification",
            id="the best fit decides",
        ),
        pytest.param({}, [wb.Element("Text", BOX, f"{TEXT} and much more")], "attribution", id="surplus words"),
        pytest.param(
            {"attributes": {"explicit": True}},
            [wb.Element("Text", BOX, f"{TEXT} and much more")],
            "",
            id="explicit content",
        ),
        pytest.param({"canonical_class": "Formula"}, [wb.Element("Formula", BOX, "x")], "", id="a formula"),
        pytest.param(
            {"canonical_class": "Page-header"},
            [
                wb.Element("Page-header", (0, 0, 0.1, 0.1), "high tide"),
                wb.Element("Page-header", (0.3, 0, 0.1, 0.1), "at noon"),
            ],
            "",
            id="a header in pieces",
        ),
        pytest.param(
            {"canonical_class": "Page-header"},
            [wb.Element("Page-header", (0, 0, 0.3, 0.1), TEXT)],
            "localisation",
            id="a narrow header",
        ),
        pytest.param(
            {"canonical_class": "Page-header"},
            [wb.Element("Page-header", (0, 0, 0.4, 0.04), TEXT)],
            "localisation",
            id="a flat header",
        ),
    ],
)
def test_an_element_needs_its_place_label_and_text(fields, elements, fault):
    rule = {"page": 1, "bbox": BOX, "canonical_class": "Text", "content": {"text": TEXT}, **fields}
    assert judge_rule("layout", rule, wb.Extraction(elements=elements)).message.partition(" ")[0] == fault


@pytest.mark.parametrize(
    ("attribute", "passed"),
    [
        pytest.param("other", False, id="none"),
        pytest.param("ignore_thead", True, id="ignore_thead"),
        pytest.param("ignore_head", True, id="ignore_head"),
        pytest.param("caption", True, id="caption"),
    ],
)
def test_attributes_leave_text_unjudged(attribute, passed):
    html = "<table><thead><tr><th>Port of call</thead><tr><td>Oslo</table>"
    rule = {
        "page": 1,
        "bbox": BOX,
        "canonical_class": "Table",
        "content": {"html": html},
        "attributes": {attribute: True},
    }
    assert judge_rule("layout", rule, wb.Extraction(elements=[wb.Element("Table", BOX, "Oslo")])).passed == passed
