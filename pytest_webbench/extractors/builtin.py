"""A small extractor for HTML, CSV, Markdown and text, so that a first run needs nothing else."""

import csv
import io
import re
import sys
from collections.abc import Callable

from ..cases.model import HTML_SUFFIXES, CaseInput
from ..errors import WebbenchError
from ..extraction import FORMATS, Extraction
from ..inputs.addresses import resolve
from ..inputs.html_trees import Node, collapsed_text, parse_html
from ..inputs.quoting import one_line
from .markdown_writer import MarkdownWriter, escape_text, pipe_table

_FURNITURE_TAGS = frozenset("head nav aside footer style noscript template iframe svg button select dialog".split())  # noqa: SIM905
_FURNITURE_ROLES = ("navigation", "banner", "contentinfo", "complementary", "dialog", "search")
_FURNITURE_NAMES = re.compile(
    r"(?<![a-z0-9])(?:ads?|advert\w*|banner|breadcrumbs?|comments|consent|cookies?|katex-html|menu|nav|navbar|newsletter"
    r"|promo|related|share|sidebar|sponsored)(?![a-z0-9])"
)
_METADATA = {
    "description": "//meta[@name='description' or @property='og:description']/@content",
    "author": "//meta[@name='author']/@content",
    "publishedAt": "//meta[@property='article:published_time']/@content",
    "canonicalUrl": "//link[@rel='canonical']/@href",
    "lang": "/html/@lang",
}
_LANDMARKS_OF_FURNITURE = "//aside | //nav | //footer | //header[not(ancestor::article or ancestor::main)]"
_SITE_NAME = re.compile(r" [-|–—] (?!.* [-|–—] ).*")  # in a title, the last dash or bar and what follows it
_LEAST_ARTICLE_SHARE = 0.5  # of the text of `main`; with no more, all of `main` is the content
# The writer recurses, and pages nest to 2,048 levels. A deeper one is refused as it is parsed.
_RECURSION_LIMIT = 10_000


def extractor() -> Callable[[str, CaseInput], Extraction]:
    """Return `extract`, with the recursion limit raised for deeply nested pages."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
    return extract


def extract(text: str, case: CaseInput) -> Extraction:
    """Return a page's main content as Markdown, or a CSV file as a table. Markdown and text pass unchanged."""
    if case.suffix in (".csv", ".tsv"):
        return Extraction(_csv_as_table(text, case.suffix))
    if case.suffix in (".md", ".markdown", ".txt"):
        return Extraction(text, FORMATS[case.suffix])
    if case.suffix not in HTML_SUFFIXES:
        raise WebbenchError(f"builtin reads HTML, CSV, Markdown and text, not {case.suffix}")
    root = parse_html(text)
    url = case.url or ""
    fields = {name: _metadata_field(root, name, url) for name in case.fields}
    _remove_furniture(root)
    content = "\n\n".join(MarkdownWriter(url).blocks(_main_content(root)))
    if content:
        content += "\n"
    return Extraction(content, fields=fields)


def _csv_as_table(text: str, suffix: str) -> str:
    """Return a CSV or TSV file as a pipe table, without its blank rows."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\n")
    first_line, _, rest = text.partition("\n")
    if re.fullmatch("sep=.", first_line):  # Excel's way of naming the delimiter
        text = rest
    delimiter = "\t" if suffix == ".tsv" else _likeliest_delimiter(first_line)
    rows = []
    for row in csv.reader(io.StringIO(text, newline=""), delimiter=delimiter):
        cells = [escape_text(cell).strip() for cell in row]
        if any(cells):
            rows.append(cells)
    if not rows:
        return ""
    return pipe_table(rows) + "\n"


def _likeliest_delimiter(line: str) -> str:
    """Return the delimiter that cuts this line into the most cells."""

    def cell_count(delimiter: str) -> int:
        rows = csv.reader([line], delimiter=delimiter)
        return len(next(rows, ()))

    return max(",;\t", key=cell_count)


def _metadata_field(root: Node, name: str, url: str) -> str | None:
    """Return a piece of the page's metadata; None if the page lacks it, or if we know no such field."""
    if name == "title":
        title = one_line(root.findtext(".//title", ""))
        return _SITE_NAME.sub("", title) or None
    if name not in _METADATA:
        return None
    values = root.xpath(_METADATA[name])
    if not values:
        return None
    if name == "canonicalUrl":
        return resolve(url, values[0])
    return str(values[0])


def _is_furniture(node: Node) -> bool:
    """Whether an element is hidden, or by its tag, name or role belongs to the site more than to the page."""
    if node.tag in _FURNITURE_TAGS or node.get("hidden") is not None:
        return True
    if node.tag == "script" and not node.get("type", "").startswith("math/tex"):
        return True
    if node.tag == "header":
        return not node.xpath("ancestor::article | ancestor::main")
    is_named = _FURNITURE_NAMES.search(f"{node.get('class', '')} {node.get('id', '')}".lower())
    is_hidden = re.search(r"display\s*:\s*none", node.get("style", ""))
    return bool(is_named or is_hidden or node.get("role") in _FURNITURE_ROLES)


def _remove_furniture(root: Node) -> None:
    """Empty each piece of furniture. What holds the content is spared, though its class may be `has-sidebar`."""
    content_ancestors = set()
    for node in root.iter("main", "article", "h1", "body"):
        content_ancestors.add(node)
        content_ancestors.update(node.iterancestors())
    content_ancestors -= set(root.xpath(_LANDMARKS_OF_FURNITURE))
    furniture = [node for node in root.iter() if node not in content_ancestors and _is_furniture(node)]
    for node in furniture:
        node.clear(keep_tail=True)
        node.tag = "span"


def _main_content(root: Node) -> Node:
    """Return the element that holds the content: `main`, or else the whole page.

    A lone article in it is taken instead; inside `main`, only if it has most of the text.
    """
    mains = root.xpath("//main | //*[@role='main']")
    main: Node = mains[0] if mains else root
    articles: list[Node] = main.xpath(".//article[not(ancestor::article)]")
    if len(articles) != 1:
        return main
    (article,) = articles
    if main is root or len(collapsed_text(article)) > len(collapsed_text(main)) * _LEAST_ARTICLE_SHARE:
        return article
    return main
