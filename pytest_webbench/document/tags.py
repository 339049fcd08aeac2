"""What HTML's tags and inline styles mean."""

import re
from collections.abc import Iterator, Mapping

Attributes = Mapping[str, str]
NO_ATTRIBUTES: Attributes = {}

BLOCK_TAGS = frozenset(
    """address article aside blockquote body caption center dd details dialog dir div dl dt fieldset figcaption figure
    footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li main menu nav ol option p pre search section summary
    table tbody td tfoot th thead tr ul""".split()  # noqa: SIM905
)
PAGE_TAGS = frozenset(f"page{joint}{part}" for joint in "_-" for part in ("header", "footer", "number"))
HEADINGS = {f"h{level}": level for level in range(1, 7)}
STYLES = {
    **dict.fromkeys(("b", "strong"), "bold"),
    **dict.fromkeys(("i", "em"), "italic"),
    **dict.fromkeys(("s", "del", "strike"), "strikeout"),
    **dict.fromkeys(("u", "ins"), "underline"),
    **dict.fromkeys(("code", "tt"), "code"),
    **dict.fromkeys(("page_header", "page-header"), "page_header"),
    **dict.fromkeys(("page_footer", "page-footer"), "page_footer"),
    "mark": "mark",
    "sup": "sup",
    "sub": "sub",
}

_CSS_STYLES = {
    "strikeout": re.compile(r"line-through", re.IGNORECASE),
    "underline": re.compile(r"text-decoration[^;]*underline", re.IGNORECASE),
    "bold": re.compile(r"font-weight\s*:\s*(?:bold|[6-9]00)", re.IGNORECASE),
    "italic": re.compile(r"font-style\s*:\s*italic", re.IGNORECASE),
}
_CSS_COLOUR = re.compile(r"color\s*:\s*([^;]+)", re.IGNORECASE)
_CSS_HIDDEN = re.compile(r"(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
_CSS_DISPLAY = re.compile(r"(?:^|;)\s*display\s*:\s*(block|inline)\s*(?:;|!|$)", re.IGNORECASE)
_CSS_LINE_ENDS = re.compile(r"white-space\s*:\s*(?:pre|break-spaces)", re.IGNORECASE)
_STYLED_BY_CUSTOM = frozenset(("cite", "var", "dfn", "kbd", "samp", "address", "dt", "summary"))
_ROLES = frozenset(("heading", "table", "grid", "list", "blockquote", "code", "strong", "emphasis", "doc-noteref"))
_LANGUAGE = re.compile(r"(?:^|\s)lang(?:uage)?-(\S+)")


def styles_in(attributes: Attributes) -> Iterator[tuple[str, str]]:
    """Yield each style that an element's attributes give, with its value."""
    if css := attributes.get("style"):
        for style, pattern in _CSS_STYLES.items():
            if pattern.search(css):
                yield style, ""
        for colour in _CSS_COLOUR.findall(css):
            yield "colour", colour.strip()
    if colour := attributes.get("color"):
        yield "colour", colour.strip()


def is_hidden(attributes: Attributes) -> bool:
    """Whether an element's attributes hide it. `until-found` does not: it only folds text away, as <details> does."""
    if attributes.get("hidden", "until-found").lower() != "until-found":
        return True
    return "style" in attributes and bool(_CSS_HIDDEN.search(attributes["style"]))


def as_displayed(tag: str, attributes: Attributes) -> str:
    """Return the tag that an element behaves as by its inline style."""
    display = _CSS_DISPLAY.search(attributes.get("style", ""))
    if not display:
        return tag
    if display[1].lower() == "inline":
        return "span" if tag in ("div", "p") else tag
    if tag == "code" and keeps_line_ends(attributes):
        return "pre"
    return "div" if tag == "span" else tag


def keeps_line_ends(attributes: Attributes) -> bool:
    """Whether an element's inline style shows the line ends of its source."""
    return "style" in attributes and bool(_CSS_LINE_ENDS.search(attributes["style"]))


def has_unknown_style(tag: str, attributes: Attributes) -> bool:
    """Whether an element's look lies in a style sheet, a role or a custom, so that extractors may rightly differ on it."""
    return tag in _STYLED_BY_CUSTOM or attributes.get("role") in _ROLES or (tag == "span" and "class" in attributes)


def code_language(*class_names: str) -> str:
    """Return the language named by the first of these `class` attributes that names one."""
    for names in class_names:
        if language := _LANGUAGE.search(names):
            return language[1]
    return ""
