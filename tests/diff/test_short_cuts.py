"""Each short cut that was taken for speed gives what the long way gives."""

import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import pytest_webbench as wb
from pytest_webbench.diff import Comparison, characters
from pytest_webbench.document import Document, builder, html
from pytest_webbench.sources import searching

texts = st.lists(st.sampled_from([*"ab1.,_- \n\t\v\xa0é\u0301水’\U000f0001", "word", "  "]), max_size=20).map("".join)


@settings(max_examples=400)
@given(texts)
def test_words_are_counted_as_they_are_found(text):
    assert characters.word_count(text) == len(characters.words_in(text))


@settings(max_examples=400)
@given(texts)
def test_a_plain_word_is_cut_as_any_other(text):
    without = re.compile(characters.TOKEN.pattern.replace(f"{characters._PLAIN_WORD}|", ""))
    assert without.pattern != characters.TOKEN.pattern
    assert characters.TOKEN.findall(text) == without.findall(text)


@settings(max_examples=400)
@given(texts)
def test_each_run_of_white_space_becomes_its_gap(text):
    expected = re.sub(r"\s+", lambda run: characters.gap_of(run[0], "\r"), text.strip())
    assert characters.with_single_gaps(text, "\r") == expected


TAGS = "p div span li ul ol h2 td tr table b a code pre section br".split()  # noqa: SIM905
ATTRIBUTES = [
    *("", "", "", "", "class=x", "href=/a", "value=3", "colspan=2", "rowspan=2", "scope=row", "role=heading", "hidden"),
    *("color=red", "style='font-weight:bold'", "style='white-space:pre'", "class=markdown-alert-note", "class=katex"),
    *("class=MathJax_Preview", "class=mwe-math-element", "id=a"),
]
elements = st.recursive(
    st.sampled_from(["one", " two\nthree ", "$x^2$", "** a **", " ", "<math><mi>y</mi></math>"]),
    lambda inner: st.builds(
        "<{0} {1}>{2}</{0}>".format,
        st.sampled_from(TAGS),
        st.sampled_from(ATTRIBUTES),
        st.lists(inner, max_size=3).map("".join),
    ),
    max_leaves=12,
)


def described(content):
    document = Document(content, "html", is_page=True)
    blocks = [(it.kind, it.level, it.lists, it.item, it.quote) for it in document.blocks]
    cells = [(it.header, it.scope, it.rowspan, it.colspan) for table in document.tables for it in table.texts]
    return blocks, cells, [(text.text, text.spans) for text in document.texts]


@settings(max_examples=400)
@given(st.sampled_from(["{}", "<table><tr>{}</tr><tr><td>a<td>b</table>", "<ol>{}</ol>"]), elements)
@example("<table><tr>{}</tr><tr><td>a<td>b</table>", "<td colspan=2>one</td>")
@example("<table><tr>{}</tr><tr><td>a<td>b</table>", "<td rowspan=2>one</td><th scope=row>two</th>")
@example("{}", "<div style='white-space:pre'><p>one\ntwo</p></div>")
def test_html_reads_alike_with_every_attribute_and_element_looked_at(frame, element):
    content = frame.format(element)
    quick = described(content)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(html, "_USUAL", {})
        patch.setattr(builder, "_PLAIN_BLOCKS", ())
        assert described(content) == quick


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


def test_equal_lines_are_not_joined_across_a_table():
    before, after = "The night ferry returns in May after six years.", "Bicycles travel free on every route."
    old, new = (Document(f"{before}\n\n| a | b |\n|-|-|\n| 1 | 2 |\n\n{after}\n\n{end}") for end in ("Yes", "No"))
    matches = Comparison(old, new).alignment.matches
    positions = [position for match in matches for position in match.old]
    assert len(positions) == len(set(positions)) > len(before + after)


def test_code_that_is_repeated_with_a_wide_space_is_a_repeat():
    once = "```\nmake install\n```\n\nSome other text."
    (finding,) = wb.compare(once, once + "\n\n```\nmake\u3000install\n```")
    assert finding.cause == "text repeated"
