"""The functions that work without pytest."""

import pytest
from samples import ALL, PAGE, A, B, C, text

import pytest_webbench as wb


@pytest.fixture
def page(tmp_path):
    path = tmp_path / "page.html"
    path.write_text(PAGE)
    return path


def test_score_takes_the_names_of_fidelity():
    assert wb.score(ALL, text(A, B), ["text_fidelity"]) == {"text_fidelity": 20 / 36}


def test_verify_and_judge_take_selectors(page):
    assert wb.verify(page, ALL).passed
    assert "'Home' is missing" in wb.verify(page, ALL, content="body").faults[0].message
    assert wb.judge(ALL, text(A, B, C), page).verdict == "worse"
    assert wb.judge(ALL, text(A, B, C), page, furniture=["nav", "p:last-child"]).verdict == "better"


@pytest.mark.parametrize(
    ("css", "message"), [("p[", "is not a CSS selector"), ("#story", "matches nothing")], ids=["malformed", "unmatched"]
)
def test_a_bad_selector_is_refused(page, css, message):
    with pytest.raises(wb.WebbenchError, match=message):
        wb.verify(page, ALL, content=css)
