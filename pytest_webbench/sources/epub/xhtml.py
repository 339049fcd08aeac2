"""Reading a book's XML: as a tree, or as HTML that has the same elements on the same lines."""

import re
from html import escape
from html.entities import html5

from lxml import etree

from ...errors import WebbenchError
from ...inputs.charsets import as_text

_VOID_TAGS = frozenset("area base br col embed hr img input link meta param source track wbr".split())  # noqa: SIM905
_NAMED_ENTITY = re.compile(r"&(\w+;)")
_OWN_ENTITIES = re.compile(r"<!DOCTYPE[^<>\[]*+\[")
_MARKUP = re.compile(
    r"""
    <!--.*?(?:-->|\Z)
    | <!\[CDATA\[(?P<verbatim>.*?)(?:\]\]>|\Z)
    | (?P<instruction><\?[^<]*?\?>)
    | <(?P<end>/?)(?P<prefix>[\w.-]++:)?(?P<tag>[\w.-]++)(?P<rest>(?:[^<>"']++|"[^<"]*+"|'[^<']*+')*+)>
    """,
    re.DOTALL | re.VERBOSE,
)


def parse_xml(data: bytes, name: str) -> etree._Element:
    """Return the root of the part `name`. It may use HTML's named entities, which EPUB 2's DTDs define."""
    text = _NAMED_ENTITY.sub(_as_numeric_entity, as_text(data))
    parser = etree.XMLParser(encoding="utf-8", resolve_entities="internal", no_network=True)
    try:
        return etree.fromstring(text.lstrip().encode(), parser)
    except etree.XMLSyntaxError:
        raise WebbenchError(f"its part {name!r} is not readable XML") from None


def _as_numeric_entity(entity: re.Match[str]) -> str:
    characters = html5.get(entity[1], "")
    return "".join(f"&#{ord(character)};" for character in characters) or entity[0]


def as_html(data: bytes, name: str) -> str:
    """Return the XHTML or SVG part `name`, spelt so that an HTML parser reads what an XML parser would.

    An HTML parser would take all that follows `<title/>` or `<script/>` for their content. No XML parser is used, since
    many real books are not well-formed, and since writing a tree out again would move its lines.
    """
    text = as_text(data).replace("\r\n", "\n").replace("\r", "\n")
    if not text.lstrip().startswith("<") or "\0" in text:
        raise WebbenchError(f"its part {name!r} is encrypted or is no XHTML")
    if _OWN_ENTITIES.search(text):
        root = parse_xml(data, name)
        lines_before = (root.sourceline or 1) - 1
        text = "\n" * lines_before + etree.tostring(root, encoding="unicode")
    return _MARKUP.sub(_in_html_spelling, text)


def _in_html_spelling(markup: re.Match[str]) -> str:
    line_ends = "\n" * markup[0].count("\n")
    if markup["verbatim"] is not None:
        return escape(markup["verbatim"], quote=False)
    if markup["instruction"]:
        return line_ends
    tag, rest = markup["tag"], markup["rest"]
    if not tag:  # a comment
        return markup[0]
    if markup["prefix"] == "epub:":  # HTML knows MathML and SVG only without a prefix, and these not at all
        tag = f"epub:{tag}"
    if markup["end"]:
        return line_ends if tag in _VOID_TAGS else f"</{tag}{rest}>"  # `</br>` would be a second break
    if rest.endswith("/") and tag not in _VOID_TAGS:
        return f"<{tag}{rest[:-1]}></{tag}>"
    return f"<{tag}{rest}>"
