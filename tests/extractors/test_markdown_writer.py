"""HTML as Markdown, for the built-in extractor."""

import pytest

from pytest_webbench.extractors.markdown_writer import MarkdownWriter
from pytest_webbench.inputs.html_trees import parse_html


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        pytest.param("<p>1. a*b</p>", r"1\. a\*b", id="text that looks like markup"),
        pytest.param("<ol start=3><li>a<ul><li>b</ul><li>c</ol>", "3. a\n   - b\n4. c", id="nested list"),
        pytest.param("<pre class=language-py>a ``` b</pre>", "````py\na ``` b\n````", id="code with a fence"),
        pytest.param("<a href='a (b)'>c</a>", "[c](https://example.org/a%20%28b%29)", id="link"),
        pytest.param("<a href='javascript:go()'>c</a>", "c", id="script link"),
        pytest.param("<b>a </b> <b>b.</b>c", "**a** <b>b.</b>c", id="marks that would not hold"),
        pytest.param("<blockquote><p>a<p>b</blockquote>", "> a\n> \n> b", id="quote"),
        pytest.param("<table><tr><th>a|b<th>c<tr><td>1</table>", "| a\\|b | c |\n| --- | --- |\n| 1 |  |", id="table"),
        pytest.param(
            "<table><tr><th colspan=2>a<tr><td>1<td>2</table>",
            '<table>\n<tr><th colspan="2">a</th></tr>\n<tr><td>1</td><td>2</td></tr>\n</table>',
            id="merged cell",
        ),
    ],
)
def test_html_is_written_as_markdown(html, markdown):
    assert MarkdownWriter("https://example.org/").blocks(parse_html(html)) == [markdown]
