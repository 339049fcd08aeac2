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
