"""Delta debugging on a text."""

from pytest_webbench.probes.reduce.search import CutSearch


def cut_characters(search):
    search.cut([(range(index, index + 1),) for index in range(len(search.text))])


def test_only_what_is_needed_stays_and_no_text_is_tried_twice():
    tried = []
    search = CutSearch("abcdefghi", lambda text: tried.append(text) or {"c", "h"} <= set(text), 100)
    search.repeat(cut_characters)
    assert (search.text, search.was_cut_short) == ("ch", False)
    assert len(tried) == len(set(tried))


def test_one_cut_may_allow_an_earlier_one():
    search = CutSearch("abc", {"ac", "c"}.__contains__, 100)
    search.repeat(cut_characters)
    assert search.text == "c"


def test_the_search_stops_at_its_limit():
    tried = []
    search = CutSearch("abcdefgh", lambda text: tried.append(text) or "h" in text, 2)
    search.repeat(cut_characters)
    assert (tried, search.text, search.was_cut_short) == (["", "efgh"], "efgh", True)


def test_cuts_may_overlap():
    search = CutSearch("abcdef", bool, 1)
    search.cut([(range(2, 3),), (range(1, 5),)])
    assert search.text == "af"
