"""What all three formats hang on their content: alt texts, charts, SmartArt and comments. All of it is optional."""

from ..records import (
    COMMENTS,
    Run,
    SourceBlock,
)
from . import blocks, numbers
from .elements import Element, attribute, outermost
from .package import Package, Part

_PLACES = {  # by the kind of relationship
    "chart": "chart",
    "chartEx": "chart",
    "diagramData": "SmartArt",
    "comments": "comment",
    "threadedComment": "comment",
}
_VALUES = ("v", "pt")  # of a chart
_TEXTS = ("p", "text", "author", *_VALUES)
_ALT_TEXTS = ("title", "descr", "alt")


def read(package: Package, owner: Part) -> list[SourceBlock]:
    """Return the text of the charts, SmartArt and comments of a part."""
    content = []
    for kind, place in _PLACES.items():
        for part in package.related(owner, kind):
            content += blocks.optional(_text_elements(part.root, place), COMMENTS if place == "comment" else None)
    return content


def alt_text(properties: Element | None, place: str) -> list[SourceBlock]:
    return [block for name in _ALT_TEXTS for block in blocks.optional_text(attribute(properties, name), place)]


def _text_elements(parent: Element, place: str) -> list[SourceBlock]:
    """Return a paragraph for each text and each value below an element."""
    paragraphs = []
    for element in outermost(parent, _TEXTS):
        if element.tag in _VALUES and len(element):
            paragraphs += _text_elements(element, place)
        else:
            paragraphs += blocks.paragraph(_runs_of_element(element), place)
    return paragraphs


def _runs_of_element(element: Element) -> list[Run]:
    if not len(element):
        text = element.text or ""
        if element.tag in _VALUES and (number := numbers.parse(text)) is not None:
            return [Run(numbers.shortest(number), is_doubtful=True)]
        return blocks.runs_of(text)
    pieces = []
    for piece in outermost(element, ("t", "br", "tab")):
        if piece.tag == "t":
            pieces.append(piece.text or "")
        else:
            pieces.append(" ")
    return blocks.runs_of("".join(pieces))
