"""WebMainBench's annotated pages without their marks."""

import re

_MARKS = re.compile(
    r"""\s(?:cc-select|data-anno-uid|magic_main_html)\s*=\s*(?:"[^"]*"|'[^']*'|[^\s>]+)
      | \sstyle=(?:"\s*"|'\s*')
      | </?marked-(?:text|tail|inline)\b[^>]*>
      | <style\b[^>]*\bid=["']?cc-extraStyle.*?</style>""",
    re.VERBOSE | re.DOTALL,
)
_MARKED_CLASS = re.compile(
    r"""\sclass=(?:(["'])([^"'<>]*(?:mark-selected|cc-unloaded)[^"'<>]*|\s*)\1|mark-selected\b)"""
)
_MARKING_CLASSES = ("mark-selected", "cc-unloaded")


def without_marks(html: str) -> str:
    """The page without what the annotation tool added, which would give the answer away to an extractor."""
    html = _MARKS.sub("", html)
    return _MARKED_CLASS.sub(_own_classes, html)


def _own_classes(attribute: re.Match[str]) -> str:
    """A `class` attribute with only the page's own classes in it, or nothing if it has none."""
    names = (attribute[2] or "").split()
    own = [name for name in names if name not in _MARKING_CLASSES]
    if not own:
        return ""
    return f' class="{" ".join(own)}"'
