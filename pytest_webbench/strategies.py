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
_BEFORE = (
    "",
    '<nav><ul><li><a href="/">Home</a></li><li><a href="/news">News</a></li><li><a href="/about">About us</a></li></ul></nav>',
    '<div class="cookie-banner"><p>This site uses cookies.</p><button>Accept</button></div>',
)
_AFTER = (
    "",
    '<footer><p>Copyright Example Press.</p><a href="/privacy">Privacy</a></footer>',
    '<aside class="sidebar"><h3>Most read</h3><ul><li><a href="/a">Ten tips for spring</a></li></ul></aside>',
)


@dataclass(frozen=True)
class Fragment:
    """The same content in both spellings."""

    html: str
    markdown: str


@dataclass(frozen=True)
class Page:
    """`html` is a whole page, and `markdown` the right extraction of it."""

    html: str
    markdown: str


def _joined(parts: Sequence[Fragment], html_gap: str, markdown_gap: str) -> Fragment:
    return Fragment(html_gap.join(it.html for it in parts), markdown_gap.join(it.markdown for it in parts))


def _wrapped(inner: Fragment, tag: str, before: str = "", after: str = "") -> Fragment:
    return Fragment(f"<{tag}>{inner.html}</{tag.split()[0]}>", before + inner.markdown + after)


def _phrases(script: str, fewest: int = 1, most: int = 3) -> st.SearchStrategy[Fragment]:
    words = st.lists(st.sampled_from(_WORDS[script].split()), min_size=fewest, max_size=most)
    return words.map(("" if script == "chinese" else " ").join).map(lambda text: Fragment(text, text))


def _numbers() -> st.SearchStrategy[Fragment]:
    return st.integers(-9999, 99999).map(lambda tenths: f"{tenths / 10:,.1f}").map(lambda text: Fragment(text, text))


@st.composite
def _sentences(draw: st.DrawFn, script: str) -> Fragment:
    styles = (("strong", "**", "**"), ("em", "*", "*"), ("del", "~~", "~~"), ("code", "`", "`"))
    link = ('a href="https://example.org/page"', "[", "](https://example.org/page)")
    styled = st.builds(
        lambda phrase, style: _wrapped(phrase, *style), _phrases(script), st.sampled_from((*styles, link))
    )
    parts = [draw(_phrases(script, 4, 8)), draw(_phrases(script) | _numbers() | styled), draw(_phrases(script, 3, 6))]
    sentence, stop = _joined(parts, " ", " "), "。" if script == "chinese" else "."
    return Fragment(sentence.html + stop, sentence.markdown + stop)


def paragraphs(script: str = "latin") -> st.SearchStrategy[Fragment]:
    """With bold, italic, struck-out text, inline code, links and numbers."""
    return st.lists(_sentences(script), min_size=2, max_size=4).map(
        lambda parts: _wrapped(_joined(parts, " ", " "), "p")
    )


def headings(script: str = "latin") -> st.SearchStrategy[Fragment]:
    return st.builds(
        lambda text, level: _wrapped(text, f"h{level}", "#" * level + " "), _phrases(script), st.integers(2, 4)
    )


def quotes(script: str = "latin") -> st.SearchStrategy[Fragment]:
    return paragraphs(script).map(lambda paragraph: _wrapped(paragraph, "blockquote", "> "))


@st.composite
def lists(draw: st.DrawFn, script: str = "latin", depth: int = 2) -> Fragment:
    """Bulleted or numbered, and perhaps nested."""
    is_numbered, items = draw(st.booleans()), []
    for number in range(1, draw(st.integers(2, 4)) + 1):
        item = draw(_phrases(script, 2, 6))
        if depth > 1 and draw(st.booleans()):
            item = _joined([item, draw(lists(script, depth - 1))], "", "\n")
        marker = f"{number}. " if is_numbered else "- "
        items.append(_wrapped(Fragment(item.html, item.markdown.replace("\n", "\n" + " " * len(marker))), "li", marker))
    return _wrapped(_joined(items, "", "\n"), "ol" if is_numbered else "ul")


@st.composite
def tables(draw: st.DrawFn, script: str = "latin", merged: bool = True) -> Fragment:
    """With `merged`, some have cells that span rows or columns; the answer is then an HTML table."""
    width, height = draw(st.integers(2, 4)), draw(st.integers(2, 4))
    texts = [[draw(_phrases(script)).html for _ in range(width)]]
    texts += [[draw(_numbers() if column else _phrases(script)).html for column in range(width)] for _ in range(height)]
    cells = [
        [f"<{tag}>{text}</{tag}>" for text in row] for row, tag in zip(texts, ["th", *["td"] * height], strict=True)
    ]
    span = draw(st.sampled_from(("", "rowspan", "colspan"))) if merged else ""
    if span:
        cells[1][0] = f'<td {span}="2">{texts[1][0]}</td>'
        del cells[1 + (span == "rowspan")][span == "colspan"]
    html = "<table>" + "".join(f"<tr>{''.join(row)}</tr>" for row in cells) + "</table>"
    return Fragment(
        html, html if span else "\n".join(f"| {' | '.join(row)} |" for row in (texts[0], ["---"] * width, *texts[1:]))
    )


def code_blocks() -> st.SearchStrategy[Fragment]:
    def block(language: str, code: str) -> Fragment:
        label = f' class="language-{language}"' if language else ""
        return Fragment(f"<pre><code{label}>{escape(code, quote=False)}</code></pre>", f"```{language}\n{code}\n```")

    return st.sampled_from([block(*sample) for sample in _CODE])


def formulas() -> st.SearchStrategy[Fragment]:
    """Displayed TeX, as MathJax pages write it."""
    return st.sampled_from([Fragment(f"<p>\\[{escape(tex)}\\]</p>", f"$${tex}$$") for tex in _TEX])


def blocks(script: str = "latin") -> st.SearchStrategy[Fragment]:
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
    """An article with a title, and paragraphs between blocks that are drawn from `content`."""
    script = draw(st.sampled_from(scripts))
    title = draw(_phrases(script, 2, 5))
    parts = [_wrapped(title, "h1", "# "), draw(paragraphs(script))]
    for block in draw(st.lists(blocks(script) if content is None else content, max_size=4)):
        parts += [block, draw(paragraphs(script))]
    article = _joined(parts, "\n", "\n\n")
    before, after = (draw(st.sampled_from(choices)) if boilerplate else "" for choices in (_BEFORE, _AFTER))
    head = f'<head><meta charset="utf-8"><title>{title.html}</title></head>'
    html = f"<!doctype html>\n<html>{head}<body>{before}<main><article>\n{article.html}\n</article></main>{after}</body></html>"
    return Page(html, article.markdown + "\n")
