"""Where something stands in a source."""

from msgspec import Struct


class Place(Struct, frozen=True, omit_defaults=True):
    """An `element` and its `line` in a web page, or a `page` and a `bbox` on it.

    `bbox` is x, y, width and height, as shares of the page from its top left. In an Office file, `element` names a
    paragraph, a shape or a cell, and `page` is a slide or a sheet.
    """

    element: str | None = None
    line: int | None = None
    page: int | None = None
    bbox: tuple[float, float, float, float] | None = None

    def __str__(self) -> str:
        parts = []
        if self.page:
            parts.append(f"page {self.page}")
        if self.bbox:
            parts.append(f"{self.bbox[1]:.0%} down, {self.bbox[0]:.0%} across")
        if self.element:
            parts.append(self.element)
        if self.line:
            parts.append(f"line {self.line}")
        return ", ".join(parts)
