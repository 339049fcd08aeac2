"""`Extraction`, the record of what an extractor returns, and its parts."""

from typing import Any, Literal

from msgspec import Struct

Format = Literal["markdown", "html", "text"]
PAGE_BREAK = "\f"
SUFFIXES: dict[Format, str] = {"markdown": ".md", "html": ".html", "text": ".txt"}
FORMATS: dict[str, Format] = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".html": "html",
    ".htm": "html",
    ".txt": "text",
}


class Element(Struct, forbid_unknown_fields=True):
    """A region of a page. `bbox` is x, y, width and height as fractions of the page, from its top left corner."""

    label: str
    bbox: tuple[float, float, float, float]
    text: str = ""
    page: int = 1


class Hit(Struct, omit_defaults=True):
    """One result of a search or a retrieval."""

    id: str | None = None
    url: str | None = None
    title: str | None = None
    snippet: str | None = None
    score: float | None = None
    extra: dict[str, Any] = {}  # every other key that it came with


class Chunk(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """A piece of a document's text. `page` counts from 1, and is one of the pages that the text is on."""

    text: str
    page: int | None = None
    label: str | None = None  # a page as it was cited, where it is not known how the pages are counted


class Healing(Struct):
    """A field that was found only by repairing its selector."""

    name: str
    original: str
    healed: str


class Margins(Struct, forbid_unknown_fields=True):
    """The running header and footer of a page, from a parser that reports them apart from the content."""

    page: int = 1
    header: str = ""
    footer: str = ""


class Extraction(Struct, omit_defaults=True):
    """An extractor's whole output for one case.

    It gives its text as one of `content`, `pages` and `chunks`. Once that is checked, `content` always has the whole
    text, with a form feed between any pages.
    """

    content: str = ""
    format: Format = "markdown"
    fields: dict[str, Any] = {}
    elements: list[Element] = []
    hits: list[Hit] = []
    cost: float | None = None
    healed: list[Healing] = []
    margins: list[Margins] = []
    latency_ms: float | None = None  # of the run that made a saved output
    repeats: list[str] = []  # further outputs for the same page; olmOCR rules go by the majority
    pages: list[str] = []
    chunks: list[Chunk] = []
