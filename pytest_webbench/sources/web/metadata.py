"""What a page says outside its shown text: its title, the values of its attributes, and its embedded JSON."""

import json
from collections.abc import Iterator
from html import unescape

import turbohtml

from ...diff.records.values import leaves
from ..place import Place

# Others, such as `class` and `width`, are about its looks.
_TELLING_ATTRIBUTES = frozenset(
    ("content", "datetime", "href", "src", "alt", "title", "value", "lang", "cite", "poster", "aria-label")
)
_NAMING_ATTRIBUTES = ("name", "property", "itemprop")


def metadata_of(html: str) -> Iterator[tuple[str, Place]]:
    """Yield each such text of a page, with the element that has it."""
    for element in turbohtml.parse(html).select("*"):
        texts = [element.attr(name) for name in element.attrs if name in _TELLING_ATTRIBUTES or name[:5] == "data-"]
        if element.tag == "title":
            texts.append(element.text)
        elif element.tag == "script" and "json" in (element.attr("type") or ""):
            texts += _json_values(element.text)
        for text in filter(None, texts):
            yield text, Place(_name(element), element.source_line)


def _json_values(text: str) -> list[str]:
    """Return the texts and numbers of some JSON as they are written, or all of it if it is broken."""
    try:
        data = json.loads(text, strict=False, parse_int=str, parse_float=str)
        return [unescape(value) for _, value in leaves(data) if isinstance(value, str)]
    except (ValueError, RecursionError):
        return [text]


def _name(element: turbohtml.Element) -> str:
    for attribute in _NAMING_ATTRIBUTES:
        if value := element.attr(attribute):
            return f"{element.tag}[{attribute}={value}]"
    return element.tag
