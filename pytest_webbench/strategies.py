"""Hypothesis strategies for web pages whose right extraction is known.

@given(pages())
def test_nothing_is_damaged(page):
    assert wb.compare(page.markdown, extract(page.html)) == []
"""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from hypothesis import strategies as st

__all__ = [
    "Fragment",
    "Page",
    "blocks",
    "code_blocks",
    "formulas",
    "headings",
    "lists",
    "pages",
    "paragraphs",
    "quotes",
    "tables",
]

_WORDS = {
    "latin": "river harbour council report autumn bridge garden market winter library café naïve measured carried opened slowly across beneath during and the of",
    "cyrillic": "река город совет отчёт осень мост сад рынок зима библиотека открыл медленно через около после и",
    "greek": "ποτάμι λιμάνι συμβούλιο έκθεση γέφυρα κήπος αγορά χειμώνας άνοιξε αργά μέσα και",
    "arabic": "نهر ميناء مجلس تقرير خريف جسر حديقة سوق شتاء مكتبة عبر خلال",
    "devanagari": "नदी बंदरगाह परिषद रिपोर्ट पुल बगीचा बाज़ार सर्दी पुस्तकालय खुला धीरे और",
    "chinese": "河流 港口 议会 报告 秋天 桥梁 花园 市场 冬季 图书馆 开放 缓慢 穿过 期间",
}
SCRIPTS = tuple(_WORDS)
_CODE = (
    ("python", "def area(width, height):\n    if width < 0:\n        return None\n    return width * height"),
    ("javascript", 'const rows = items.filter((row) => {\n  return row.kind === "leaf" && row.size > 2;\n});'),
    ("", "$ make install\n  copying 3 files"),
)
_TEX = (r"E = mc^2", r"\frac{a_1 + b_1}{2}", r"\sum_{i=1}^{n} x_i < 1", r"\sqrt{x^2 + y^2}")
# For each inline style: its opening tag, and the marks before and after it in Markdown.
_STYLES = (
    ("strong", "**", "**"),
    ("em", "*", "*"),
    ("del", "~~", "~~"),
    ("code", "`", "`"),
    ('a href="https://example.org/page"', "[", "](https://example.org/page)"),
)
_BOILERPLATE_BEFORE = (
    "",
    '<nav><ul><li><a href="/">Home</a></li><li><a href="/news">News</a></li><li><a href="/about">About us</a></li></ul></nav>',
    '<div class="cookie-banner"><p>This site uses cookies.</p><button>Accept</button></div>',
)
_BOILERPLATE_AFTER = (
    "",
    '<footer><p>Copyright Example Press.</p><a href="/privacy">Privacy</a></footer>',
    '<aside class="sidebar"><h3>Most read</h3><ul><li><a href="/a">Ten tips for spring</a></li></ul></aside>',
)


@dataclass(frozen=True)
class Fragment:
    """A piece of content, written as HTML and as Markdown."""

    html: str
    markdown: str


@dataclass(frozen=True)
class Page:
    """A generated page: `html` is the whole page, and `markdown` the right extraction of it."""

    html: str
    markdown: str


def _plain(text: str) -> Fragment:
    return Fragment(text, text)


def _joined(parts: Sequence[Fragment], html_gap: str, markdown_gap: str) -> Fragment:
    html = html_gap.join(part.html for part in parts)
    markdown = markdown_gap.join(part.markdown for part in parts)
    return Fragment(html, markdown)


def _wrapped(inner: Fragment, tag: str, before: str = "", after: str = "") -> Fragment:
    """Wrap `inner` in `tag`, which may have attributes, and in Markdown put it between `before` and `after`."""
    name = tag.split()[0]
    return Fragment(f"<{tag}>{inner.html}</{name}>", before + inner.markdown + after)


def _phrases(script: str, fewest: int = 1, most: int = 3) -> st.SearchStrategy[Fragment]:
    """Generate from `fewest` to `most` words, without markup."""
    gap = "" if script == "chinese" else " "
    words = st.lists(st.sampled_from(_WORDS[script].split()), min_size=fewest, max_size=most)
    return words.map(gap.join).map(_plain)


def _numbers() -> st.SearchStrategy[Fragment]:
    return st.integers(-9999, 99999).map(lambda tenths: f"{tenths / 10:,.1f}").map(_plain)


@st.composite
def _sentences(draw: st.DrawFn, script: str) -> Fragment:
    """Generate sentences with plain words on both sides of a middle that may be a number or have a style."""
    styled = st.builds(lambda phrase, style: _wrapped(phrase, *style), _phrases(script), st.sampled_from(_STYLES))
    start = draw(_phrases(script, 4, 8))
    middle = draw(_phrases(script) | _numbers() | styled)
    end = draw(_phrases(script, 3, 6))
    sentence = _joined([start, middle, end], " ", " ")
    stop = "。" if script == "chinese" else "."
    return Fragment(sentence.html + stop, sentence.markdown + stop)


def paragraphs(script: str = "latin") -> st.SearchStrategy[Fragment]:
    """Generate paragraphs with bold, italic and struck-out text, inline code, links and numbers."""

    def paragraph(sentences: list[Fragment]) -> Fragment:
        return _wrapped(_joined(sentences, " ", " "), "p")

    return st.lists(_sentences(script), min_size=2, max_size=4).map(paragraph)


def headings(script: str = "latin") -> st.SearchStrategy[Fragment]:
    """Generate headings of levels 2 to 4, since level 1 is the page's title."""

    def heading(text: Fragment, level: int) -> Fragment:
        return _wrapped(text, f"h{level}", "#" * level + " ")

    return st.builds(heading, _phrases(script), st.integers(2, 4))


def quotes(script: str = "latin") -> st.SearchStrategy[Fragment]:
    """Generate block quotes of one paragraph."""
    return paragraphs(script).map(lambda paragraph: _wrapped(paragraph, "blockquote", "> "))


@st.composite
def lists(draw: st.DrawFn, script: str = "latin", depth: int = 2) -> Fragment:
    """Generate bulleted or numbered lists, nested to at most `depth` levels."""
    is_numbered = draw(st.booleans())
    length = draw(st.integers(2, 4))
    items = []
    for number in range(1, length + 1):
        item = draw(_phrases(script, 2, 6))
        if depth > 1 and draw(st.booleans()):
            sublist = draw(lists(script, depth - 1))
            item = _joined([item, sublist], "", "\n")
        marker = f"{number}. " if is_numbered else "- "
        indented = item.markdown.replace("\n", "\n" + " " * len(marker))
        items.append(_wrapped(Fragment(item.html, indented), "li", marker))
    tag = "ol" if is_numbered else "ul"
    return _wrapped(_joined(items, "", "\n"), tag)


@st.composite
def tables(draw: st.DrawFn, script: str = "latin", merged: bool = True) -> Fragment:
    """Generate tables. With `merged`, some have cells that span, and their Markdown is then an HTML table."""
    width = draw(st.integers(2, 4))
    height = draw(st.integers(2, 4))
    header = [draw(_phrases(script)).html for _ in range(width)]
    body = []
    for _ in range(height):
        label = draw(_phrases(script)).html
        figures = [draw(_numbers()).html for _ in range(width - 1)]
        body.append([label, *figures])
    span = ""
    if merged:
        span = draw(st.sampled_from(("", "rowspan", "colspan")))

    html = _html_table(header, body, span)
    if span:
        return Fragment(html, html)
    rows = [header, ["---"] * width, *body]
    return Fragment(html, "\n".join(f"| {' | '.join(row)} |" for row in rows))


def _html_table(header: list[str], body: list[list[str]], span: str) -> str:
    """Return a table's HTML. With a `span`, the first body cell takes the place of the one below or beside it."""
    rows = [[f"<th>{text}</th>" for text in header]]
    for texts in body:
        rows.append([f"<td>{text}</td>" for text in texts])
    if span:
        rows[1][0] = f'<td {span}="2">{body[0][0]}</td>'
    if span == "rowspan":
        del rows[2][0]
    elif span == "colspan":
        del rows[1][1]
    html = "".join(f"<tr>{''.join(cells)}</tr>" for cells in rows)
    return f"<table>{html}</table>"


def code_blocks() -> st.SearchStrategy[Fragment]:
    """Generate code blocks that have indented lines, with and without a language."""

    def block(language: str, code: str) -> Fragment:
        label = f' class="language-{language}"' if language else ""
        return Fragment(f"<pre><code{label}>{escape(code, quote=False)}</code></pre>", f"```{language}\n{code}\n```")

    return st.sampled_from([block(*sample) for sample in _CODE])


def formulas() -> st.SearchStrategy[Fragment]:
    """Generate displayed TeX, as MathJax pages write it."""
    return st.sampled_from([Fragment(f"<p>\\[{escape(tex)}\\]</p>", f"$${tex}$$") for tex in _TEX])


def blocks(script: str = "latin") -> st.SearchStrategy[Fragment]:
    """Generate blocks of every kind: paragraphs, headings, lists, quotes, tables, code and formulas."""
    return (
        paragraphs(script)
        | headings(script)
        | lists(script)
        | quotes(script)
        | tables(script)
        | code_blocks()
        | formulas()
    )


@st.composite
def pages(
    draw: st.DrawFn,
    content: st.SearchStrategy[Fragment] | None = None,
    *,
    scripts: Sequence[str] = SCRIPTS,
    boilerplate: bool = True,
) -> Page:
    """Generate pages that hold an article: a title, and paragraphs between blocks drawn from `content`.

    With `boilerplate`, navigation, banners and footers may stand around the article.
    """
    script = draw(st.sampled_from(scripts))
    title = draw(_phrases(script, 2, 5))
    if content is None:
        content = blocks(script)
    parts = [_wrapped(title, "h1", "# "), draw(paragraphs(script))]
    for block in draw(st.lists(content, max_size=4)):
        parts += [block, draw(paragraphs(script))]
    article = _joined(parts, "\n", "\n\n")
    before = after = ""
    if boilerplate:
        before = draw(st.sampled_from(_BOILERPLATE_BEFORE))
        after = draw(st.sampled_from(_BOILERPLATE_AFTER))
    head = f'<head><meta charset="utf-8"><title>{title.html}</title></head>'
    body = f"<body>{before}<main><article>\n{article.html}\n</article></main>{after}</body>"
    return Page(f"<!doctype html>\n<html>{head}{body}</html>", article.markdown + "\n")
