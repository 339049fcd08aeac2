"""The quick search for leaked text gives what the thorough one gives."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_webbench.sources import searching

PARTS = [
    "ferry ",
    "is ",
    "late, ",
    "amp ",
    "&amp; ",
    "€ ",
    "<b>",
    "</b>",
    "<a title='",
    "'>",
    "<!-- ",
    " -->",
    "\\nis ",
]
pages = st.lists(st.sampled_from(PARTS), max_size=14)


@settings(max_examples=500)
@given(pages, st.integers(0, 10), st.integers(1, 9), st.integers(0, 3))
def test_a_leak_is_found_alike_in_the_markup_and_in_its_letters(parts, start, size, cut):
    page, text = "<p>" + "".join(parts), "".join(parts[start : start + size])[cut:]
    thorough = searching.HtmlHaystack(page)
    thorough._has_at_a_glance = lambda words: False
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(searching, "_GLANCE_CHARS", 3)
        assert searching.HtmlHaystack(page).has_most_of(text) == thorough.has_most_of(text)
