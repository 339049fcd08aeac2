"""`Extraction`, the record of what an extractor returns, and its parts."""

from typing import Any, Literal

from msgspec import Struct

Format = Literal["markdown", "html", "text"]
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
    """An extractor's whole output for one case. An extractor that returns a string gives only `content`."""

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
