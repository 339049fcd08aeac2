"""Rules through the API, and the scores that come from them."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

import pytest_webbench as wb
from pytest_webbench.rules import RULES, UNSUPPORTED, search

TABLE = "| Unit | 2024 |\n|---|---|\n| Retail | 41.5 |"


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
    dialect, _, kind = name.rpartition(":")
    (outcome,) = wb.check([{**fields, "type": kind, "dialect": dialect or None}], f"# a\n\n**a** 1 $a$\n\n{TABLE}")
    assert not re.search(r"rule (raised|gave)", outcome.message)
