"""The tree edit distance of headings."""

import pytest

import pytest_webbench as wb
from pytest_webbench.errors import LimitError


@pytest.mark.parametrize(
    ("actual", "score"),
    [
        pytest.param("# ab\n## cd", 1, id="equal"),
        pytest.param("# ab\n## cx", 1 - 0.5 / 3, id="half a title"),
        pytest.param("# ab\n## cd\n## ef", 1 - 1 / 4, id="a surplus heading"),
        pytest.param("# ab\n# cd", 1 - 2 / 3, id="flattened"),
    ],
)
def test_outline_teds(actual, score):
    assert wb.score("# ab\n## cd", actual, ["outline_TEDS"])["outline_TEDS"] == pytest.approx(score)


def test_too_many_headings_are_refused():
    with pytest.raises(LimitError, match="limited to 500 headings"):
        wb.score("# a\n" * 501, "# b\n" * 500, ["outline_TEDS"])
