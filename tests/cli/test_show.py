"""`webbench show`."""

import pytest

from pytest_webbench.cli.show import case_lines
from pytest_webbench.extraction import Extraction
from pytest_webbench.run.pending import Pending
from pytest_webbench.run.results import CaseResult


def test_show(suite, webbench, monkeypatch):
    code, said = webbench("show", "dig")
    assert (code, said.splitlines()[0]) == (0, "digit: worse (words: 1 damaged)")
    assert "sacks of [-25-] {+52+} pounds" in said
    assert "space restored: 'The millwheel turns' became 'The mill wheel turns'" in webbench("show", "c/mended")[1]
    assert webbench("show", "bo")[0] == webbench("show", "same")[0] == 2
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[31m[-25-]\x1b[0m" in webbench("show", "c/digit/source.html::snapshot")[1]


def words(start, stop):
    return " ".join(f"w{number}" for number in range(start, stop))


def diff_lines(snapshot, output, most=None):
    result = CaseResult(name="a", nodeid="a", extractor="x", tags=[], verdict="changed")
    pending = Pending(result=result, snapshot=Extraction(snapshot), output=Extraction(output))
    return [line.strip() for line in case_lines(pending, "a", most)][3:]


@pytest.mark.parametrize(
    ("snapshot", "output", "expected"),
    [
        pytest.param("a  b\n\n\nc", "a b\n\nc", [], id="white space"),
        pytest.param("a\n\nb c", "a\n\nb d", ["3: a ¶ b [-c-] {+d+}"], id="line number"),
        pytest.param("夜の船", "夜の車", ["1: 夜の[-船-]{+車+}"], id="characters without spaces"),
        pytest.param(f"{words(0, 9)} a", words(0, 9), [f"1: … {words(1, 9)} [-a-]"], id="context"),
        pytest.param(f"a {words(0, 16)} b", words(0, 16), [f"1: [-a-]{words(0, 16)} [-b-]"], id="near changes"),
        pytest.param(
            f"a {words(0, 17)} b",
            words(0, 17),
            [f"1: [-a-]{words(0, 8)} …", f"1: … {words(9, 17)} [-b-]"],
            id="distant changes",
        ),
    ],
)
def test_the_word_diff(monkeypatch, snapshot, output, expected):
    monkeypatch.setenv("NO_COLOR", "1")
    assert diff_lines(snapshot, output) == expected


def test_only_a_review_shortens_a_long_change():
    assert words(0, 130) in diff_lines(words(0, 130), "")[0]
    assert "w59 … 10 words … w70" in diff_lines(words(0, 130), "", most=8)[0]
