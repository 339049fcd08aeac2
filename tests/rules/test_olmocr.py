"""The rules of olmOCR-bench's dialect."""

import pytest
from helpers import judge_rule
from samples import PORTS

import pytest_webbench as wb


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
    ids=[
        "output inside the text",
        "case and accents",
        "max_diffs as long as the text",
        "underscores in a name",
        "bold inside the text",
        "heading",
        "longer number",
        "bad TeX",
        "other spelling",
        "other script",
        "two formulas",
        "Chinese",
        "repeated end",
        "wrong neighbour",
        "loose pipe table",
        "raised footnote",
        "footnote definition",
    ],
)
def test_the_olmocr_dialect(rule, output, passed):
    assert wb.check([{**rule, "dialect": "olmocr"}], output)[0].passed == passed


@pytest.mark.parametrize(
    ("name", "fields", "output", "score"),
    [
        pytest.param(
            "olmocr:present", {"text": "harbour", "max_diffs": 1}, "the harbxur wall", 1, id="one typo allowed"
        ),
        pytest.param("olmocr:present", {"text": "harbour", "max_diffs": 1}, "the hxrbxur wall", 0, id="two typos"),
        pytest.param("olmocr:present", {"text": "Tide", "case_sensitive": False}, "TIDE", 1, id="any case"),
        pytest.param("olmocr:present", {"text": "high - tide"}, "**high** – _tide_", 1, id="emphasis and dashes"),
        pytest.param("olmocr:present", {"text": "tide", "first_n": 4}, "high tide", 0, id="past first_n"),
        pytest.param(
            "olmocr:order", {"before": "ebb", "after": "flow"}, "flow ebb flow ebb", 1, id="first before last"
        ),
        pytest.param("olmocr:table", {"cell": "12", "ignore_markdown_tables": True}, PORTS, 0, id="pipes ignored"),
        pytest.param("olmocr:math", {"math": "x", "ignore_dollar_delimited": True}, "$x$", 0, id="dollars ignored"),
        pytest.param("olmocr:baseline", {"max_repeats": 3}, "so abcdeabcdeabcde", 1, id="as many repeats as allowed"),
        pytest.param("olmocr:baseline", {"max_repeats": 2}, "so abcdeabcdeabcde", 0, id="one repeat more"),
        pytest.param("olmocr:footnote", {"marker": "1"}, "tide¹²", 0, id="part of a raised number"),
        pytest.param(
            "olmocr:footnote",
            {"marker": "1", "appears_before_marker": "tide"},
            "wind<sup>1</sup>",
            0,
            id="other text before",
        ),
    ],
)
def test_options_and_bounds(name, fields, output, score):
    outcome = judge_rule(name, fields, output)
    assert (outcome.passed, outcome.score) == (score == 1, pytest.approx(score))
    assert "malformed" not in outcome.message


@pytest.mark.parametrize(
    ("name", "fields", "output", "score"),
    [
        pytest.param(
            "olmocr:present", {"text": "a & b"}, wb.Extraction("<p>a &amp; b", "html"), 1, id="the visible text of HTML"
        ),
        pytest.param("olmocr:baseline", {"max_length": 2}, "![tide](a.png)", 0, id="alt text"),
        pytest.param(
            "olmocr:baseline",
            {"max_length": 2, "max_length_skips_image_alt_tags": True},
            "![tide](a.png)",
            1,
            id="alt text skipped",
        ),
    ],
)
def test_what_is_searched(name, fields, output, score):
    outcome = judge_rule(name, fields, output)
    assert (outcome.passed, outcome.score) == (score == 1, pytest.approx(score))
    assert "malformed" not in outcome.message
