"""What all three formats hang on their content: alt texts, charts, SmartArt and comments. All of it is aside."""

from . import markup, numbers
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


def read(package: Package, owner: Part) -> str:
    """The text of the charts, SmartArt and comments of a part."""
    paragraphs = []
    for kind, place in _PLACES.items():
        for part in package.related(owner, kind):
            paragraphs.append(_paragraphs(part.root, place))
    return markup.aside("".join(paragraphs))


def alt_text(properties: Element | None, place: str) -> str:
    return "".join(markup.note(attribute(properties, name), place) for name in _ALT_TEXTS)


def _paragraphs(parent: Element, place: str) -> str:
    paragraphs = []
    for element in outermost(parent, _TEXTS):
        if element.tag in _VALUES and len(element):
            paragraphs.append(_paragraphs(element, place))
        else:
            paragraphs.append(markup.paragraph(_content(element), place))
    return "".join(paragraphs)


def _content(element: Element) -> str:
    if not len(element):
        text = element.text or ""
        if element.tag in _VALUES and (number := numbers.parse(text)) is not None:
            return markup.doubtful(numbers.shortest(number))
        return markup.escaped(text)
    pieces = []
    for piece in outermost(element, ("t", "br", "tab")):
        if piece.tag == "t":
            pieces.append(piece.text or "")
        else:
            pieces.append(" ")
    return markup.escaped("".join(pieces))
