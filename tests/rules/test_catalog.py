"""Every built-in rule type passes a right output, fails wrong ones, and survives any fields."""

import re

import pytest
from helpers import judge_rule
from hypothesis import given
from hypothesis import strategies as st
from samples import ANCHORED_RULES, COLUMNS_SWAPPED, NARROW_PORTS, PORTS, ROWS_SWAPPED, SHORT_PORTS, pipes

import pytest_webbench as wb
from pytest_webbench.rules import RULES, UNSUPPORTED

TABLE = "| Unit | 2024 |\n|---|---|\n| Retail | 41.5 |"


STORY = "The ferry left at dawn. Gulls followed the wake."
WORDS = {"the": 2, "ferry": 1, "left": 1, "at": 1, "dawn": 1, "gulls": 1, "followed": 1, "wake": 1}
SENTENCES = {"The ferry left at dawn": 1, "Gulls followed the wake": 1}


def hits(**fields):
    return wb.Extraction(hits=[wb.Hit(id="other"), wb.Hit(**fields)])


def page(label="Text", bbox=(0.1, 0.1, 0.5, 0.2), text="High tide at noon"):
    return wb.Extraction(elements=[wb.Element(label, bbox, text)])


# For each type: its fields, an output that passes, and outputs that fail.
CASES = {
    **ANCHORED_RULES,
    "table": (
        {"cell": "34", "top_heading": "Ships", "left": "Riga"},
        PORTS,
        COLUMNS_SWAPPED,
        ROWS_SWAPPED,
        SHORT_PORTS,
        STORY,
    ),
    "tables_num_rows": ({"expected_num_rows": 3}, PORTS, SHORT_PORTS, STORY),
    "tables_num_cols": ({"expected_num_cols": 3}, PORTS, NARROW_PORTS),
    "tables_values": (
        {
            "table_variations": [
                {
                    "rows": [
                        {"cells": [{"text": "Port"}, {"text": "Ships"}]},
                        {"cells": [{"text": "Oslo"}, {"text": "12.0"}]},
                    ]
                }
            ]
        },
        pipes("Port Ships / Oslo 12"),
        pipes("Port Ships / 12 Oslo"),
        NARROW_PORTS,
        STORY,
    ),
    "chart_data_point": ({"value": 34, "labels": ["Riga", "Ships"]}, PORTS, ROWS_SWAPPED, COLUMNS_SWAPPED, SHORT_PORTS),
    "chart_data_array_labels": ({"data": [["Port", "Ships", "Cargo"]]}, PORTS, COLUMNS_SWAPPED),
    "chart_data_array_data": (
        {"data": [["Port", "Ships"], ["Oslo", 12], ["Riga", 34]]},
        NARROW_PORTS,
        NARROW_PORTS.replace("34", "43"),
    ),
    "present": ({"text": "ferry left"}, STORY, "The ferry stayed."),
    "absent": ({"text": "cookies"}, STORY, "We use cookies."),
    "order": ({"before": "ferry", "after": "gulls"}, STORY, "Gulls met the ferry.", "The ferry left."),
    "baseline": ({}, STORY, "...", "ferry left " * 40, f"{STORY} 😀"),
    "missing_specific_word": ({"word": "ferry"}, STORY, "The ferryman left."),
    "missing_specific_sentence": ({"sentence": "The ferry left at dawn."}, STORY, "The ferry left at dusk."),
    **dict.fromkeys(
        ("missing_word", "missing_word_percent"), ({"bag_of_word": WORDS}, STORY, STORY.replace("the", "a"))
    ),
    **dict.fromkeys(("unexpected_word", "unexpected_word_percent"), ({"bag_of_word": WORDS}, STORY, f"{STORY} Share")),
    **dict.fromkeys(
        ("too_many_word_occurence", "too_many_word_occurence_percent"), ({"bag_of_word": WORDS}, STORY, f"{STORY} Dawn")
    ),
    **dict.fromkeys(
        ("missing_sentence", "missing_sentence_percent"),
        ({"bag_of_sentence": SENTENCES}, STORY, "The ferry left at dawn."),
    ),
    **dict.fromkeys(
        ("unexpected_sentence", "unexpected_sentence_percent"),
        ({"bag_of_sentence": SENTENCES}, STORY, f"{STORY} Share this page."),
    ),
    **dict.fromkeys(
        ("too_many_sentence_occurence", "too_many_sentence_occurence_percent"),
        ({"bag_of_sentence": SENTENCES}, STORY, f"{STORY} {STORY}"),
    ),
    "extra_content": ({"bag_of_sentence": SENTENCES}, STORY, f"{STORY} Share this page.", f"{STORY} {STORY}"),
    "bag_of_digit_percent": ({"bag_of_digit": {"1": 2}}, "Pier 11", "Pier 17"),
    "present_as_strikeout": ({"text": "noon"}, "~~at noon~~", "at noon"),
    "absent_unless_strikeout": ({"text": "noon"}, "~~noon~~ dusk", "~~noon~~ noon"),
    "mark_color": (
        {"text": "noon", "color": "yellow"},
        '<mark style="background: yellow">noon</mark>',
        '<mark style="background: red">noon</mark>',
    ),
    "text_color": (
        {"text": "noon", "color": "red"},
        '<span style="color: #d01">noon</span>',
        '<span style="color: rgb(0, 0, 200)">noon</span>',
        "noon",
    ),
    "is_latex": ({"formula": "$v = s/t$"}, "So $v=s/t$.", "So $v=s/T$.", "So v = s/t."),
    "is_not_latex": ({"text": "speed"}, "speed $v^2$", "$speed^2$"),
    "is_code_block": ({"language": "sh", "code": "ls -l"}, "```sh\nls -l\n```", "```c\nls -l\n```", "ls -l"),
    "is_header": ({"text": "Tides"}, "<page_header>Tides</page_header>", "<page_footer>Tides</page_footer>"),
    "is_footer": ({"text": "Tides"}, "<page_footer>Tides</page_footer>", "<page_header>Tides</page_header>"),
    "is_title": ({"text": "Tide"}, "## Tide tables", "## Tides", "Tide"),
    "title_hierarchy_percent": (
        {"title_hierarchy": {"Sea": ["Tides", "Winds"]}},
        "# Sea\n## Tides\n## Winds",
        "# Sea\n# Tides\n## Winds",
        "# Sea\n## Winds\n## Tides",
    ),
    "heading_structure": ({"headings": [{"text": "Sea", "level": 1}]}, "# Sea", "## Sea", "# Sea\n# Land"),
    "list_level": ({"text": "Tides", "level": 2}, "- Sea\n  - Tides", "- Sea\n- Tides", "Tides"),
    "layout": (
        {"page": 1, "bbox": [0.1, 0.1, 0.5, 0.2], "canonical_class": "Text", "content": {"text": "High tide at noon"}},
        page(),
        page(bbox=(0.1, 0.6, 0.5, 0.2)),
        page(label="Table"),
        page(text="Low tide at dusk"),
    ),
    **dict.fromkeys(("required_text", "snippet_with"), ({"text": "The ferry"}, STORY, STORY.lower())),
    **dict.fromkeys(("rejected_text", "snippet_without"), ({"text": "The ferry"}, STORY.lower(), STORY)),
    "table_cells": ({"count": 6}, NARROW_PORTS, PORTS),
    "min_blocks": ({"count": 2}, "a\n\nb", "a\nb"),
    "field": ({"name": "price", "value": "9"}, wb.Extraction(fields={"price": 9}), wb.Extraction(fields={"price": 8})),
    "missing_fields": ({"names": ["price"]}, wb.Extraction(fields={"price": None}), wb.Extraction(fields={"price": 0})),
    "link": ({"url": "/tides", "text": "Tides"}, "[Tides](/tides)", "[Winds](/tides)", "[Tides](/winds)"),
    "image": ({"url": "a.png", "alt": "Pier"}, "![Pier](a.png)", "![Quay](a.png)", "![Pier](b.png)"),
    "table_shape": (
        {"rows": [["Port"], ["Oslo"]], "headers": ["Port"], "caption": "Calls"},
        "Calls\n\n" + pipes("Port / Oslo"),
        "Calls\n\n" + pipes("Port / Riga"),
        pipes("Port / Oslo"),
        "Calls\n\n<table><tr><td>Port<tr><td>Oslo</table>",
    ),
    "expected_source": ({"source_id": "tides"}, hits(id="tides"), hits(id="winds")),
    "expected_url": (
        {"url": "https://a.test/tides"},
        hits(url="https://A.test/tides/"),
        hits(url="https://a.test/tides/2"),
    ),
    "expected_fragment": ({"fragment": "high tide"}, hits(snippet="High  tide"), hits(snippet="Low tide")),
    "has_hits": ({}, hits(), STORY),
    "olmocr:present": ({"text": "The ferry"}, STORY, STORY.lower()),
    "olmocr:absent": ({"text": "The ferry"}, STORY.lower(), STORY),
    "olmocr:order": ({"before": "ferry", "after": "Gulls"}, STORY, "Gulls met the ferry."),
    "olmocr:table": ({"cell": "34", "top_heading": "Ships", "left": "Riga"}, PORTS, COLUMNS_SWAPPED, ROWS_SWAPPED),
    "olmocr:math": ({"math": "s/t"}, "$v = s/t$", "$v = t/s$"),
    "olmocr:baseline": ({}, STORY, STORY + "ab" * 40),
    "olmocr:format": ({"text": "noon", "format": "bold"}, "at **noon**", "at *noon*"),
    "olmocr:footnote": (
        {"marker": "1", "appears_after_marker": "left"},
        "ferry[^1] left",
        "ferry left[^1] at dawn",
        "ferry 1 left",
    ),
}
STYLE_TAGS = {
    "bold": "b",
    "italic": "i",
    "underline": "u",
    "strikeout": "s",
    "mark": "mark",
    "sup": "sup",
    "sub": "sub",
}
CASES["passage"] = (
    {"text": "## Fares\n\nThe ferry is **not** [free](/fares).", "skip": ["link lost"]},
    "Home\n\n<h2>Fares</h2>\n\nAn advert stands here.\n\nThe ferry is __not__ free.\n\n![Map](map.png)",
    "## Fares\n\nThe ferry is not free.",
    "## Fares\n\nThe ferry is really and truly **not** free.",
    "## Fares",
)
for style, tag in STYLE_TAGS.items():
    styled, unstyled = f"at <{tag}>noon</{tag}>", f"<{tag}>at</{tag}> noon"
    CASES[f"is_{style}"] = ({"text": "noon"}, styled, unstyled)
    CASES[f"is_not_{style}"] = ({"text": "noon"}, unstyled, styled)


WRONG_OUTPUTS = [
    pytest.param(name, output, id=f"{name}-{number}")
    for name, (_, _, *wrong) in CASES.items()
    for number, output in enumerate(wrong, 1)
]


@pytest.mark.parametrize("name", RULES)
def test_each_type_passes_a_right_output(name):
    fields, right, *wrong = CASES[name]
    outcome = judge_rule(name, fields, right)
    assert (outcome.passed, outcome.score) == (True, 1)
    assert wrong


@pytest.mark.parametrize(("name", "output"), WRONG_OUTPUTS)
def test_each_type_fails_a_wrong_output(name, output):
    outcome = judge_rule(name, CASES[name][0], output)
    assert (outcome.passed, outcome.score < 1, bool(outcome.message)) == (False, True, True)


values = st.recursive(
    st.none() | st.integers(-2, 3) | st.text("a1 .*", max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["a", "text", "1"]), inner, max_size=2),
    max_leaves=6,
)


@given(st.sampled_from(sorted([*RULES, *UNSUPPORTED])), st.data())
def test_no_rule_can_crash_the_judge(name, data):
    fields = {
        key: data.draw(values)
        for key in getattr(RULES.get(name), "__struct_fields__", ())
        if data.draw(st.integers(0, 3))
    }
    outcome = judge_rule(name, fields, f"# a\n\n**a** 1 $a$\n\n{TABLE}")
    assert not re.search(r"rule (raised|gave)", outcome.message)
