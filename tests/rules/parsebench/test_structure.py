"""Rules on titles, headings and lists."""

import pytest
from helpers import judge_rule

SEA = {"title_hierarchy": {"Sea": ["Tides", "Winds"]}}


@pytest.mark.parametrize(
    ("name", "fields", "output", "score"),
    [
        pytest.param("is_title", {"text": "Tides"}, "**Tides**", 1, id="a bold line"),
        pytest.param("is_title", {"text": "Tides"}, "**Tides today**", 0, id="the start of a bold line"),
        pytest.param("is_title", {"text": "Tides today"}, "**Tides** today", 0, id="a partly bold line"),
        pytest.param("is_title", {"text": "Tides"}, "- **Tides**", 0, id="a bold item"),
        pytest.param("title_hierarchy_percent", SEA, "# Sea\n## Winds\n## Tides", 5 / 6, id="swapped siblings"),
        pytest.param("title_hierarchy_percent", SEA, "# Sea\n## Tides", 3 / 6, id="a lost title"),
        pytest.param(
            "title_hierarchy_percent",
            {"title_hierarchy": ["Sea", "Land"]},
            "# Land\n# Sea",
            1,
            id="any order at the top",
        ),
        pytest.param(
            "heading_structure", {"headings": [{"text": "Sea", "level": 1}]}, "## Sea", 1 / 2, id="one level off"
        ),
        pytest.param(
            "heading_structure",
            {"headings": [{"text": "Sea", "level": 1}]},
            "# Sea\n# Land",
            2 / 3,
            id="a surplus heading",
        ),
        pytest.param(
            "heading_structure", {"headings": [{"text": "Sea", "level": 1}]}, "# Sun", 0, id="an unlike heading"
        ),
        pytest.param("list_level", {"text": "Winds", "level": 2}, "• Sea\n  • Tides\n  • Winds", 1, id="typed bullets"),
    ],
)
def test_titles_and_lists(name, fields, output, score):
    outcome = judge_rule(name, fields, output)
    assert (outcome.passed, outcome.score) == (score == 1, pytest.approx(score))
    assert "malformed" not in outcome.message
