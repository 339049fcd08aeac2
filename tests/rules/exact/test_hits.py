"""Rules on the hits of a query."""

import pytest
from helpers import judge_rule

import pytest_webbench as wb

HITS = wb.Extraction(hits=[wb.Hit(id="a"), wb.Hit(id="b", url="https://a.test/tides?day=1#top", title="High Tide")])


@pytest.mark.parametrize(
    ("name", "fields", "output", "score"),
    [
        pytest.param("expected_source", {"source_id": "b", "max_results": 2}, HITS, 1, id="the last that counts"),
        pytest.param("expected_source", {"source_id": "b", "max_results": 1}, HITS, 0, id="past max_results"),
        pytest.param("expected_url", {"url": "https://a.test/tides?day=1"}, HITS, 1, id="without the fragment"),
        pytest.param("expected_url", {"url": "https://a.test/tides?day=2"}, HITS, 0, id="another query"),
        pytest.param("expected_url", {"url": "http://a.test/tides?day=1"}, HITS, 0, id="another scheme"),
        pytest.param("expected_fragment", {"fragment": "HIGH tide"}, HITS, 1, id="in the title"),
    ],
)
def test_which_hit_is_wanted(name, fields, output, score):
    outcome = judge_rule(name, fields, output)
    assert (outcome.passed, outcome.score) == (score == 1, pytest.approx(score))
    assert "malformed" not in outcome.message


def test_a_pass_gives_the_rank():
    assert judge_rule("expected_source", {"source_id": "b"}, HITS).message == "found at rank 2"
