"""Tools' own names and units for page regions, as ParseBench's."""

from collections.abc import Sequence

from ..extraction import Element

_LABELS = {
    "Section-header": "heading section_header paragraph_title",
    "Title": "doc_title",
    "Text": "paragraph plain_text reference link handwritten_text",
    "List-item": "list list_item",
    "Picture": "image figure chart",
    "Page-header": "header page_header",
    "Page-footer": "footer page_footer page_number",
    "Formula": "equation",
}
_CANONICAL = {name: label for label, names in _LABELS.items() for name in names.split()}


def canonical_label(name: str) -> str:
    return _CANONICAL.get(name.lower().replace("-", "_").replace(" ", "_"), name.capitalize())


def from_corners(label: str, corners: Sequence[float], size: Sequence[float], text: str, page: int) -> Element:
    (left, top, right, bottom), (width, height) = corners, size
    return Element(
        canonical_label(label),
        (left / width, top / height, (right - left) / width, (bottom - top) / height),
        text,
        page,
    )
