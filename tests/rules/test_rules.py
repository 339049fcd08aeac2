"""Rules through the API, and the scores that come from them."""

import json
import re
from itertools import permutations
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

import pytest_webbench as wb
from pytest_webbench.extraction import Margins
from pytest_webbench.rules import RULES, UNSUPPORTED, build, judge_all, search

TABLE = "| Unit | 2024 |\n|---|---|\n| Retail | 41.5 |"

STORY = "The ferry left at dawn. Gulls followed the wake."
WORDS = {"the": 2, "ferry": 1, "left": 1, "at": 1, "dawn": 1, "gulls": 1, "followed": 1, "wake": 1}
SENTENCES = {"The ferry left at dawn": 1, "Gulls followed the wake": 1}


def pipes(rows):
    """A pipe table from rows such as "a b / c d", in which `.` is an empty cell."""
    head, *body = [["" if cell == "." else cell for cell in row.split()] for row in rows.split("/")]
    return "".join(f"|{'|'.join(row)}|\n" for row in [head, "-" * len(head), *body]) + "\n"


def hits(**fields):
    return wb.Extraction(hits=[wb.Hit(id="other"), wb.Hit(**fields)])


def page(label="Text", bbox=(0.1, 0.1, 0.5, 0.2), text="High tide at noon"):
    return wb.Extraction(elements=[wb.Element(label, bbox, text)])


PORTS = pipes("Port Ships Cargo / Oslo 12 timber / Riga 34 grain")
ROWS_SWAPPED = pipes("Port Ships Cargo / Riga 12 timber / Oslo 34 grain")
COLUMNS_SWAPPED = pipes("Port Cargo Ships / Oslo 12 timber / Riga 34 grain")
SHORT = pipes("Port Ships Cargo / Oslo 12 timber")
NARROW = pipes("Port Ships / Oslo 12 / Riga 34")
SPANNED = "<table><tr><th rowspan={}>Port<th colspan={}>Ships<tr><td>in<td>out</table>"

# For each type: its fields, an output that passes, and outputs that fail.
ANCHORED_CASES = {
    "table_colspan": ({"cell": "Ships", "expected_colspan": 2}, SPANNED.format(2, 2), SPANNED.format(2, 3)),
    "table_rowspan": ({"cell": "Port", "expected_rowspan": 2}, SPANNED.format(2, 2), SPANNED.format(1, 2)),
    "table_same_row": ({"cell_a": "Oslo", "cell_b": "timber"}, PORTS, ROWS_SWAPPED, NARROW),
    "table_same_column": ({"cell_a": "Ships", "cell_b": "34"}, PORTS, COLUMNS_SWAPPED, SHORT),
    "table_header_chain": (
        {"data_cell": "12", "column_headers": ["Ships"], "row_headers": ["Oslo"]},
        PORTS,
        COLUMNS_SWAPPED,
        ROWS_SWAPPED,
    ),
    "table_adjacent_up": ({"anchor_cell": "Oslo", "expected_neighbor": "Port"}, PORTS, ROWS_SWAPPED),
    "table_adjacent_down": ({"anchor_cell": "Oslo", "expected_neighbor": "Riga"}, PORTS, ROWS_SWAPPED, SHORT),
    "table_adjacent_left": ({"anchor_cell": "Ships", "expected_neighbor": "Port"}, PORTS, COLUMNS_SWAPPED),
    "table_adjacent_right": ({"anchor_cell": "Ships", "expected_neighbor": "Cargo"}, PORTS, COLUMNS_SWAPPED, NARROW),
    "table_top_header": ({"data_cell": "34", "expected_header": "Ships"}, PORTS, COLUMNS_SWAPPED),
    "table_left_header": ({"data_cell": "grain", "expected_header": "Riga"}, PORTS, ROWS_SWAPPED),
    "table_no_above": ({"cell": "Oslo"}, pipes(". Ships / Oslo 12"), SHORT),
    "table_no_below": ({"cell": "Oslo"}, SHORT, PORTS),
    "table_no_left": ({"cell": "Ships"}, pipes(". Ships / Oslo 12"), NARROW),
    "table_no_right": ({"cell": "Ships"}, NARROW, PORTS),
}
CASES = {
    **ANCHORED_CASES,
    "table": (
        {"cell": "34", "top_heading": "Ships", "left": "Riga"},
        PORTS,
        COLUMNS_SWAPPED,
        ROWS_SWAPPED,
        SHORT,
        STORY,
    ),
    "tables_num_rows": ({"expected_num_rows": 3}, PORTS, SHORT, STORY),
    "tables_num_cols": ({"expected_num_cols": 3}, PORTS, NARROW),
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
        NARROW,
        STORY,
    ),
    "chart_data_point": ({"value": 34, "labels": ["Riga", "Ships"]}, PORTS, ROWS_SWAPPED, COLUMNS_SWAPPED, SHORT),
    "chart_data_array_labels": ({"data": [["Port", "Ships", "Cargo"]]}, PORTS, COLUMNS_SWAPPED),
    "chart_data_array_data": (
        {"data": [["Port", "Ships"], ["Oslo", 12], ["Riga", 34]]},
        NARROW,
        NARROW.replace("34", "43"),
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
    "table_cells": ({"count": 6}, NARROW, PORTS),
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


def judge(name, fields, output):
    dialect, _, kind = name.rpartition(":")
    (outcome,) = wb.check([{**fields, "type": kind, "dialect": dialect or None}], output)
    return outcome


@pytest.mark.parametrize("name", RULES)
def test_each_type_passes_and_fails(name):
    fields, right, *wrong = CASES[name]
    outcome = judge(name, fields, right)
    assert (outcome.passed, outcome.score) == (True, 1)
    assert wrong
    for output in wrong:
        outcome = judge(name, fields, output)
        assert (outcome.passed, outcome.score < 1, bool(outcome.message)) == (False, True, True), output


@pytest.mark.parametrize("name", ANCHORED_CASES)
def test_anchors_choose_the_table(name):
    fields, right, wrong, *_ = ANCHORED_CASES[name]

    def labelled(table, label):
        """With a last row that holds the label, after an empty one that keeps it from being a neighbour."""
        if table.startswith("<"):
            return table.replace("</table>", f"<tr><td><tr><td>{label}</table>\n\n")
        return f"{table.rstrip()}\n| |\n|{label}|\n\n"

    for tables in permutations([labelled(right, "Summer"), labelled(wrong, "Winter")]):
        passed = {
            anchor: judge(name, {**fields, "table_anchor_cells": [anchor]}, "".join(tables)).passed
            for anchor in ("Summer", "Winter", "Autumn")
        }
        assert passed == {"Summer": True, "Winter": False, "Autumn": False}


@pytest.mark.parametrize(
    ("anchors", "passed"),
    [
        (["Port"], False),
        (["Port", "timber"], True),
        (["coal", "timber", "grain"], True),
        (["timber", "coal", "salt"], False),
    ],
)
def test_only_anchors_in_a_single_table_vote(anchors, passed):
    output = PORTS + pipes("Port Ships Cargo / Riga 12 coal / Oslo 34 salt")
    fields = {"cell_a": "Oslo", "cell_b": "12", "table_anchor_cells": anchors}
    outcome = judge("table_same_row", fields, output)
    assert outcome.passed == passed
    assert ("no single table" in outcome.message) == (anchors == ["Port"])


@pytest.mark.parametrize(
    ("name", "fields", "output", "passed"),
    [
        ("table_same_row", {"cell_a": "Oslo", "cell_b": "coal"}, NARROW + pipes("Cargo / coal"), False),
        ("table_same_row", {"cell_a": "Harbour", "cell_b": "34"}, pipes("Harbor 12 / Harbour 34"), True),
        ("table_adjacent_right", {"anchor_cell": "Oslo", "expected_neighbor": "34"}, pipes("Oslo 12 / Oslo 34"), True),
        ("table_no_right", {"cell": "Oslo"}, pipes("Oslo 12 / Oslo ."), False),
    ],
)
def test_which_of_several_cells_is_judged(name, fields, output, passed):
    assert judge(name, fields, output).passed == passed


@pytest.mark.parametrize(
    ("wanted", "written", "passed"),
    [
        ("Q1 2024", "2024-03-01", True),
        ("Q2 2024", "2024-03-01", False),
        ("2024-03-01", "03-2024", True),
        ("2024-03-01", "2024-03-02", False),
        ("2000000", "2", True),
        ("0", "0.0", True),
        (None, "0", True),
    ],
)
def test_periods_and_scales_in_a_chart(wanted, written, passed):
    assert judge("chart_data_array_data", {"data": [["When"], [wanted]]}, f"|When|\n|-|\n|{written}|").passed == passed


def test_margins_that_a_parser_reports_apart():
    output = wb.Extraction("<page_header>Winds</page_header>", margins=[Margins(2, header="**Tides**")])
    rules = [{"text": "Tides"}, {"text": "Tides", "page": 1}, {"text": "Winds"}]
    assert [judge("is_header", fields, output).passed for fields in rules] == [True, False, False]


def test_variations_from_a_file_inside_the_dataset(tmp_path):
    dataset = tmp_path / "dataset"
    dataset.mkdir()
    for folder in (tmp_path, dataset):
        (folder / "table.json").write_text(json.dumps(CASES["tables_values"][0]))
    rules = [{"type": "tables_values", "json_path": path} for path in ("table.json", "../table.json")]
    specs = [wb.RuleSpec.of(rule, dataset / "rules.jsonl") for rule in rules]
    output = wb.Output(wb.Extraction(CASES["tables_values"][1]), SimpleNamespace(rules=specs))
    inside, outside = judge_all(specs, [build(spec, RULES) for spec in specs], output)
    assert (inside.passed, "inside the dataset's folder" in outside.message) == (True, True)


@pytest.mark.parametrize(("url", "internal"), [("https://a.test/tides", True), ("https://b.test/", False)])
def test_a_link_is_internal_or_not(url, internal):
    output = wb.Output(wb.Extraction("[a](/tides) [b](https://b.test/)"), SimpleNamespace(url="https://a.test/"))
    assert RULES["link"](url=url, internal=internal).judge(output).passed
    message = RULES["link"](url=url, internal=not internal).judge(output).message
    assert message.endswith("is internal" if internal else "is external")


@pytest.mark.parametrize(
    ("written", "passed"), [("Harbour 12", True), ("Harbor 12", True), ("Harbour 13", False), ("Haven 12", False)]
)
def test_a_cell_may_have_a_typo_but_no_other_digit(written, passed):
    assert judge("table_no_below", {"cell": "Harbour 12"}, f"|Port|\n|-|\n|{written}|").passed == passed


@pytest.mark.parametrize(
    ("rule", "output", "said"),
    [
        (
            {"type": "present", "text": "Gross income"},
            "See Grxss income.",
            "'Gross income' is missing; the closest is 'grxss income'",
        ),
        (
            {"type": "absent", "text": "cookies"},
            "We use cookies.",
            "'cookies' should be absent, but the output has 'we use cookies.'",
        ),
        ({"type": "chart_data_point", "value": 45, "labels": ["Retail", "2024"]}, TABLE, "the cell there has '41.5'"),
        ({"type": "table", "cell": "41.5", "left": "Online"}, TABLE, "its left should be 'Online', but is 'Retail'"),
        ({"type": "is_not_bold", "text": "x"}, " ", "the output is empty"),
        ({"type": "present"}, "a", "malformed present rule: Object missing required field `text`"),
        ({"type": "present", "text": " "}, "a", "`text` is empty"),
        ({"type": "form_field", "label": "a"}, "a", "not supported"),
        (
            {"type": "layout", "page": 1, "bbox": [0, 0, 1, 1], "canonical_class": "Table"},
            wb.Extraction(elements=[wb.Element("Text", (0, 0, 1, 1))]),
            "classification failed",
        ),
    ],
)
def test_a_failure_says_why(rule, output, said):
    (outcome,) = wb.check([rule], output)
    assert (outcome.passed, outcome.score) == (False, 0)
    assert said in outcome.message


def test_an_unknown_type_raises():
    with pytest.raises(wb.WebbenchError, match="did you mean 'is_bold'"):
        wb.check([{"type": "isbold", "text": "a"}], "a")


@pytest.mark.parametrize(
    ("rule", "output", "passed"),
    [
        ({"type": "present", "text": "a long sentence"}, "a", False),
        ({"type": "present", "text": "café"}, "CAFE", False),
        ({"type": "present", "text": "ab", "max_diffs": 2}, "zzzz", False),
        ({"type": "present", "text": "my_var_name"}, "myvarname", False),
        ({"type": "format", "text": "Total amount", "format": "bold"}, "**a**", False),
        ({"type": "format", "text": "Total", "format": "heading"}, "# Total due", True),
        ({"type": "math", "math": "x+1=2"}, "$x+1=25$", False),
        ({"type": "math", "math": r"\badcmd{"}, "$x$", False),
        ({"type": "math", "math": r"\left(\frac{a}{b}\right)^{2}"}, r"\(y = (\dfrac ab)^2\)", True),
        ({"type": "math", "math": "x^{2}"}, "$x_2$", False),
        ({"type": "math", "math": "x+1"}, "$x$ + $1$", False),
        ({"type": "baseline"}, "你好", True),
        ({"type": "baseline"}, "abc " * 40, False),
        ({"type": "table", "cell": "a", "up": "b"}, "a | b\nc | d", False),
        ({"type": "table", "cell": "d", "top_heading": "b", "left_heading": "c"}, "a | b\nc | d", True),
        ({"type": "footnote", "marker": "12", "appears_before_marker": "the tide"}, "at the tide¹² we left", True),
        ({"type": "footnote", "marker": "1"}, "[^1]: only its definition", False),
    ],
)
def test_the_olmocr_dialect(rule, output, passed):
    assert wb.check([{**rule, "dialect": "olmocr"}], output)[0].passed == passed


@given(st.text("abc", min_size=4, max_size=9), st.text("abc", max_size=20), st.integers(0, 2))
def test_fuzzy_search_equals_brute_force(needle, text, edits):
    stretches = (text[start:end] for start in range(len(text) + 1) for end in range(start, len(text) + 1))
    assert search.contains(needle, text, edits) == any(Levenshtein.distance(needle, it) <= edits for it in stretches)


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
    outcome = judge(name, fields, f"# a\n\n**a** 1 $a$\n\n{TABLE}")
    assert not re.search(r"rule (raised|gave)", outcome.message)
