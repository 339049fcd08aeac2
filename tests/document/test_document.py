"""The document model's hard parts."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import pytest_webbench as wb
from pytest_webbench.strategies import pages

render = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render


def styled(document, style):
    return [text.text[span.start : span.end] for text in document.texts for span in text.spans if span.style == style]


@pytest.mark.parametrize(
    ("markdown", "formulas"),
    [
        ("It costs $5 or $10 today", []),
        ("From US$ 40 to US$ 55, or $5-$6", []),
        ("costs $5. $$x$$", ["x"]),
        (r"so \(a_1 * b_2 * c\) and \[ x + y \]", ["a_1 * b_2 * c", "x + y"]),
        (r"see \[1\] and \[photo=staff\] \(for more\)", []),
        (r"\$x\$ and `$y$` and $HOME/$USER", []),
        ("```\n$$x$$\n```", []),
        ("| Price ($) | Tax ($) |\n|---|---|\n| $5 | 6$ |", []),
        ("> $$\n> a\n> $$", ["a"]),
        ("wrapped $a +\nb$ here", ["a +\nb"]),
        ("[a](https://example.org/$a$b)", []),
        ("```math\nx^2\n```", ["x^2"]),
        ("<table><tr><td>$a &lt; b$</td></tr></table>", ["a < b"]),
    ],
)
def test_formulas(markdown, formulas):
    assert wb.Document(markdown).formulas == formulas


@pytest.mark.parametrize(
    ("markdown", "text", "bold"),
    [
        ("**注意：**请勿入内", "注意：请勿入内", ["注意："]),
        (r"\*\*not bold\*\*", "**not bold**", []),
        ("<table><tr><td>**Net** *sales* [x](/y)</td><td>- 5</td></tr></table>", "Net sales x - 5", ["Net"]),
        ("| a | b |\n|---|---|\n| 1 | 2 | **3** |", "a b\n1 2 3", ["3"]),
        ("intro\na | b\n---|---\n1 | 2", "intro\na b\n1 2", []),
        ("a List<String>, the <script> tag and <!-- more", "a List<String>, the <script> tag and <!-- more", []),
        ("about ~5 km to 6~ km", "about ~5 km to 6~ km", []),
        ("<p>one</p></body></html>\n\ntwo", "one\ntwo", []),
        ("<table>stray<tr><td>cell</td></tr></table>", "stray\ncell", []),
        ("3. three\n4. four", "3. three\n4. four", []),
    ],
)
def test_no_text_is_lost(markdown, text, bold):
    document = wb.Document(markdown)
    assert (document.text, styled(document, "bold")) == (text, bold)


def test_a_cell_fills_what_it_spans():
    (table,) = wb.Document('<table><tr><td rowspan=2>a<td colspan="2">b<tr><td colspan="">c</table>', "html").tables
    assert [[cell.text for cell in row] for row in table.grid] == [["a", "b", "b"], ["a", "c", ""]]


@pytest.mark.parametrize(
    "content",
    [
        '<table><tr><td colspan="1000000000">a</td></tr></table>',
        "<div>" * 100_000 + "deep",
        "> " * 100_000 + "deep",
        "<table>" + '<tr><td colspan="60000">a' * 40 + "</table>",
    ],
    ids=["span", "nested HTML", "nested Markdown", "grid"],
)
def test_input_past_a_limit_is_refused(content):
    with pytest.raises(wb.WebbenchError, match="limit"):
        wb.compare("deep", content)


@given(pages(boilerplate=False))
def test_a_page_equals_its_markdown_and_its_rendering(page):
    assert wb.compare(page.markdown, wb.Extraction(page.html, "html")) == []
    assert wb.compare(page.markdown, wb.Extraction(render(page.markdown), "html")) == []


PIECES = [
    *"ab1 \n*_`~$\\|#>-[]()<&;:.中é\u0301\u200b",
    "\n\n",
    "**",
    "```",
    "<td>",
    "<table>",
    "</table>",
    "<tr>",
    "<b>",
    "<li>",
    "<pre>",
    "<sup>",
    "|-|-|\n",
    "![a](b)",
    "1. ",
    "$$",
    "word ",
    "²",
]
soup = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


@given(soup, soup, st.sampled_from(["markdown", "html", "text"]), st.sampled_from(["markdown", "html", "text"]))
def test_any_two_texts_can_be_compared_and_scored(first, second, first_format, second_format):
    expected, actual = wb.Extraction(first, first_format), wb.Extraction(second, second_format)
    assert all(finding.message for finding in wb.compare(expected, actual))
    assert wb.compare(expected, wb.Extraction(first + "\n", first_format)) == [] or first.endswith("\\")
    assert all(
        0 <= score <= 1
        for score in wb.score(expected, actual, ["overall", "gtrm", "outline_TEDS", "shingle_f1"]).values()
    )


@given(st.lists(st.sampled_from(["one", "two", "three.", "four,", "\n\n"]), max_size=30), st.data())
def test_different_words_are_never_equivalent(words, data):
    others = data.draw(st.permutations(words) | st.lists(st.sampled_from(words or ["one"]), max_size=30))
    first, second = " ".join(words), " ".join(others)
    in_words = [finding for finding in wb.compare(first, second) if not finding.cause.startswith("break")]
    assert bool(in_words) == (first.split() != second.split())


@pytest.mark.parametrize(
    ("markdown", "has_text", "is_empty"),
    [
        pytest.param("a", True, False, id="text"),
        pytest.param("<!-- a -->\u200b\n\n| |\n|-|", False, True, id="nothing to see"),
        pytest.param("![](a.png)", False, False, id="an image"),
        pytest.param("<video src=a></video>", False, False, id="an embed"),
    ],
)
def test_emptiness(markdown, has_text, is_empty):
    document = wb.Document(markdown)
    assert (document.has_text, document.is_empty) == (has_text, is_empty)


@pytest.mark.parametrize("markdown", ["```\na\n```", "~~~\na\n~~~", "    a", "\ta", "<pre>a</pre>"])
def test_every_spelling_of_code_is_found(markdown):
    assert [block.text for block in wb.Document(markdown).code] == ["a"]


def test_a_users_text_cannot_pass_for_a_placeholder():
    document = wb.Document("$x^2$ \ufdd00\ufdd1 \ufdd2")
    assert document.text == "x^2 \ufffd0\ufffd \ufffd"


def test_a_cell_spans_no_row_of_the_next_section():
    (table,) = wb.Document("<table><thead><tr><th rowspan=3>a<tbody><tr><td>b</table>", "html").tables
    assert [(row[0].text, row[0].rowspan, row[0].written_rowspan) for row in table.grid] == [("a", 1, 3), ("b", 1, 1)]
