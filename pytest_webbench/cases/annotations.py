"""WebMainBench's annotated pages without their marks."""

import re
from collections.abc import Callable

_VALUE = r"""\s*=\s*(?:"[^"]*"|'[^']*'|[^\s>]+)"""
_MARKING_CLASSES = ("mark-selected", "cc-unloaded")


def _attribute(name: str, rest: str) -> re.Pattern[str]:
    """The white space before it is only looked at, since a pattern that opens with a fixed text is found ten times as fast."""
    return re.compile(rf"{name}(?<=\s{name}){rest}")


_MARKING_ATTRIBUTES = [
    *(_attribute(name, _VALUE) for name in ("cc-select", "data-anno-uid", "magic_main_html")),
    _attribute("style", r"""=(?:"\s*"|'\s*')"""),
]
_MARKING_TAGS = re.compile(
    r"""<(?:/?marked-(?:text|tail|inline)\b[^>]*>|style\b[^>]*\bid=["']?cc-extraStyle.*?</style>)""", re.DOTALL
)
_MARKED_CLASS = _attribute(
    "class", r"""=(?:(["'])([^"'<>]*(?:mark-selected|cc-unloaded)[^"'<>]*|\s*)\1|mark-selected\b)"""
)


def without_marks(html: str) -> str:
    """The page without what the annotation tool added, which would give the answer away to an extractor."""
    html = _MARKING_TAGS.sub("", html)
    for attribute in _MARKING_ATTRIBUTES:
        html = _replaced(attribute, lambda _: "", html)
    return _replaced(_MARKED_CLASS, _own_classes, html)


def _replaced(attribute: re.Pattern[str], replacement: Callable[[re.Match[str]], str], html: str) -> str:
    """Each such attribute goes with the white space before it."""
    parts: list[str] = []
    done = 0
    for found in attribute.finditer(html):
        parts += html[done : found.start() - 1], replacement(found)
        done = found.end()
    parts.append(html[done:])
    return "".join(parts)


def _own_classes(attribute: re.Match[str]) -> str:
    """A `class` attribute with only the page's own classes in it, or nothing if it has none."""
    names = (attribute[2] or "").split()
    own = [name for name in names if name not in _MARKING_CLASSES]
    if not own:
        return ""
    return f' class="{" ".join(own)}"'
