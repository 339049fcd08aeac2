"""Rules on styles, formulas, code and margins."""

import pytest
from helpers import judge_rule

import pytest_webbench as wb
from pytest_webbench.extraction import Margins


def test_margins_that_a_parser_reports_apart():
    output = wb.Extraction("<page_header>Winds</page_header>", margins=[Margins(2, header="**Tides**")])
    rules = [{"text": "Tides"}, {"text": "Tides", "page": 1}, {"text": "Winds"}]
    assert [judge_rule("is_header", fields, output).passed for fields in rules] == [True, False, False]


@pytest.mark.parametrize(
    ("name", "fields", "output", "score"),
    [
        pytest.param("is_bold", {"text": "high tide"}, "**high** **tide**", 1, id="two spans"),
        pytest.param("is_bold", {"text": "high spring tide"}, "**high** spring **tide**", 0, id="a plain word between"),
        pytest.param("is_bold", {"text": "tide"}, "# Tide", 1, id="a heading is bold"),
        pytest.param("is_italic", {"text": "tide"}, "# Tide", 0, id="but not italic"),
        pytest.param("is_sup", {"text": "2"}, "m²", 1, id="a raised character"),
        pytest.param("is_sup", {"text": "2"}, "m<sup>23</sup>", 0, id="a part of a tag"),
        pytest.param("absent_unless_strikeout", {"text": "noon"}, "noon ~~dusk~~", 0, id="before the struck text"),
        pytest.param("is_latex", {"formula": r"\text{v} = 1"}, "$v = 1$", 1, id="a text wrapper"),
        pytest.param("is_not_latex", {"text": "or"}, "$5 or $10", 0, id="two prices"),
        pytest.param(
            "is_code_block", {"language": "SH", "code": "ls  -l"}, "```Sh\nls -l\n```", 1, id="a language in any case"
        ),
    ],
)
def test_what_counts_as_a_style(name, fields, output, score):
    outcome = judge_rule(name, fields, output)
    assert (outcome.passed, outcome.score) == (score == 1, pytest.approx(score))
    assert "malformed" not in outcome.message
