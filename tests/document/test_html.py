"""Reading HTML as a browser shows it."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from pytest_webbench.document import Document, builder, html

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
    blocks = [(block.kind, block.level, block.lists, block.item, block.quote) for block in document.blocks]
    cells = [(cell.header, cell.scope, cell.rowspan, cell.colspan) for table in document.tables for cell in table.texts]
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


TEXTS = {
    "hidden": ("a<p hidden>b</p><p style='visibility:hidden'>c</p><template>d</template><script>e</script>", "a"),
    "folded away": ("<p hidden=until-found>a</p><dialog open>b</dialog><dialog>c</dialog>", "a\nb"),
    "a fall-back": ("a<video src=v>b</video>", "a"),
    "displayed otherwise": ("a<div style='display:inline'>b</div><span style='display:block'>c</span>", "ab\nc"),
    "quotes and ruby": ("<q>a</q><ruby>b<rp>[</rp><rt>c</rt></ruby>", '"a"b(c)'),
    "a reversed list": ("<ol reversed><li>a<li>b</ol>", "2. a\n1. b"),
    "an item's own number": ("<ol start=3><li>a<li value=9>b<li>c</ol>", "3. a\n9. b\n10. c"),
    "lines of highlighted code": ("<pre><div>a</div><div>  b</div></pre>", "a\n  b"),
    "a second caption": ("<table><caption>a</caption><caption>b</caption></table>", "a\nb"),
    "a tag that is closed is markup": ("<thing>a</thing> <other>", "a <other>"),
}


@pytest.mark.parametrize(("content", "text"), TEXTS.values(), ids=TEXTS)
def test_the_text(content, text):
    assert Document(content, "html").text == text


TABLES = {
    "data": ("<table><tr><td>a<td><p>b<p>c</table>", False),
    "one cell": ("<table><tr><td>a</table>", True),
    "a role": ("<table role=presentation><tr><td>a<td>b</table>", True),
    "a heading": ("<table><tr><td><h2>a</h2><td>b</table>", True),
    "many paragraphs": ("<table><tr><td>a<td><p>b<p>c<p>d</table>", True),
    "a long cell": (f"<table><tr><td>a<td>{'b' * 2001}</table>", True),
}


@pytest.mark.parametrize(("content", "is_layout"), TABLES.values(), ids=TABLES)
def test_only_a_page_has_layout_tables(content, is_layout):
    assert html.is_layout_markup(content) == is_layout
    assert bool(Document(content, "html", is_page=True).tables) != is_layout
    assert Document(content, "html").tables


@pytest.mark.parametrize(
    ("css", "style"),
    [
        ("font-weight: 600", "bold"),
        ("font-weight: 500", None),
        ("font-style: italic", "italic"),
        ("text-decoration: underline", "underline"),
        ("text-decoration: line-through", "strikeout"),
        ("color: red", "colour"),
    ],
)
def test_inline_styles(css, style):
    (block,) = Document(f"<span style='{css}'>a</span>", "html").blocks
    assert [span.style for span in block.spans] == ([style] if style else [])


def test_the_language_of_the_code_comes_before_that_of_its_block():
    (block,) = Document("<pre class=lang-c><code class='x language-go'>a</code></pre>", "html").code
    assert block.language == "go"


def test_a_pages_own_addresses():
    assert html.own_addresses("<link rel=Canonical href=' /b '><base href=/a><link rel=icon href=/c>") == ["/a", "/b"]


def test_changing_texts_leaves_the_markup():
    page = "<p class=a title=a>a &amp; b</p><script>a<1</script><p>&#98;</p>"
    changed = html.with_texts_changed(page, lambda text: text.replace("a", "z"))
    assert changed == "<p class=a title=z>z &amp; b</p><script>z<1</script><p>&#98;</p>"
