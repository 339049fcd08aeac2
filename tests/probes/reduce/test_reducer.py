"""Shrinking one page."""

import pytest

from pytest_webbench import Extraction, WebbenchError
from pytest_webbench.extractors.calling import Attempt
from pytest_webbench.probes.reduce.pages import SearchablePage
from pytest_webbench.probes.reduce.reducer import Reducer
from pytest_webbench.probes.reduce.symptoms import CrashSymptom

PAGE = "<meta charset=latin1><p>a</p><p>é</p><p>b</p>".encode("latin-1")


def reducer(crashes_on, needed=b"", most_calls=100):
    def extract(page):
        return Attempt(error="crash") if crashes_on in page else Attempt(Extraction("text"))

    crash = CrashSymptom(Attempt(error="crash"), SearchablePage(""), None)
    return Reducer(PAGE, crash, extract, lambda page: needed in page, lambda size: None, most_calls)


@pytest.mark.parametrize(
    ("crashes_on", "needed", "small"),
    [
        pytest.param(b">b<", b"", b"<p>b</p>", id="ASCII"),
        pytest.param(b"\xe9", b"", b"<meta charset=latin1><p>\xe9</p>", id="the charset label is needed"),
        pytest.param(b">b<", b">a<", b"<p>a</p><p>b</p>", id="it must stay mendable"),
    ],
)
def test_the_smallest_page(crashes_on, needed, small):
    assert reducer(crashes_on, needed).shrink() == small


def test_the_extractor_is_called_only_so_often():
    limited = reducer(b">b<", most_calls=2)
    assert (limited.shrink(), limited.calls, limited.was_cut_short) == (PAGE, 2, True)


def test_a_fault_that_does_not_come_back_is_refused():
    with pytest.raises(WebbenchError, match="does not come back"):
        reducer(b"absent").shrink()


def test_progress_is_told_for_each_page_that_is_taken():
    sizes, shrinking = [], reducer(b">b<")
    shrinking.on_progress = sizes.append
    small = shrinking.shrink()
    assert (sizes[0], sizes[-1]) == (len(PAGE), len(small))
