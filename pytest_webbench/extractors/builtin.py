"""A small extractor for HTML, CSV, Markdown and text, so that a first run needs nothing else."""

import csv
import io
import re
import sys
from collections.abc import Callable

from ..cases.model import HTML_SUFFIXES, CaseInput
from ..errors import WebbenchError
from ..extraction import FORMATS, Extraction
from ..inputs.html_trees import Node, collapsed_text, parse_html, resolve, tex_of
from .markdown_writer import Writer, escaped, pipe_table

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


def extractor() -> Callable[[str, CaseInput], Extraction]:
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 10_000))  # the writer recurses, and pages nest to 2,048 levels
    return extract


def extract(text: str, case: CaseInput) -> Extraction:
    if case.suffix in (".csv", ".tsv"):
        return Extraction(_table(text, case.suffix))
    if case.suffix in (".md", ".markdown", ".txt"):
        return Extraction(text, FORMATS[case.suffix])
    if case.suffix not in HTML_SUFFIXES:
        raise WebbenchError(f"builtin reads HTML, CSV, Markdown and text, not {case.suffix}")
    root = parse_html(text)
    fields = {name: _field(root, name, case.url or "") for name in case.fields}
    blocks = Writer(case.url or "").blocks(_main_content(root))
    return Extraction("\n\n".join(blocks) + "\n" if blocks else "", fields=fields)


def _table(text: str, suffix: str) -> str:
    text = io.StringIO(text, newline=None).read().lstrip("\n")
    header = text.partition("\n")[0]
    text = text.partition("\n")[2] if re.fullmatch("sep=.", header) else text  # Excel's way of naming the delimiter
    delimiter = (
        "\t" if suffix == ".tsv" else max(",;\t", key=lambda sign: len(next(csv.reader([header], delimiter=sign), ())))
    )
    rows = [
        [escaped(cell).strip() for cell in row]
        for row in csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
    ]
    return pipe_table(rows) + "\n" if (rows := list(filter(any, rows))) else ""


def _field(root: Node, name: str, url: str) -> str | None:
    if name == "title":
        title = " ".join(root.findtext(".//title", "").split())
        return re.sub(r" [-|–—] (?!.* [-|–—] ).*", "", title) or None
    values = root.xpath(_METADATA[name]) if name in _METADATA else []
    return (resolve(url, values[0]) if name == "canonicalUrl" else str(values[0])) if values else None


def _is_furniture(node: Node) -> bool:
    if node.tag in _FURNITURE_TAGS or (node.tag == "script" and not tex_of(node)) or node.get("hidden") is not None:
        return True
    if node.tag == "header":
        return not node.xpath("ancestor::article | ancestor::main")
    is_named = _FURNITURE_NAMES.search(f"{node.get('class', '')} {node.get('id', '')}".lower())
    is_hidden = re.search(r"display\s*:\s*none", node.get("style", ""))
    return bool(is_named or is_hidden or node.get("role") in _FURNITURE_ROLES)


def _main_content(root: Node) -> Node:
    holders = {
        ancestor for node in root.iter("main", "article", "h1", "body") for ancestor in (node, *node.iterancestors())
    }
    holders -= set(root.xpath("//aside | //nav | //footer | //header[not(ancestor::article or ancestor::main)]"))
    for node in [node for node in root.iter() if node not in holders and _is_furniture(node)]:
        node.clear(keep_tail=True)
        node.tag = "span"
    main: Node = next(iter(root.xpath("//main | //*[@role='main']")), root)
    articles = main.xpath(".//article[not(ancestor::article)]")
    is_dominant = len(articles) == 1 and (
        main is root or 2 * len(collapsed_text(articles[0])) > len(collapsed_text(main))
    )
    return articles[0] if is_dominant else main
