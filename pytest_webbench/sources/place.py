"""Where something stands in a source."""

from collections.abc import Iterable

from msgspec import Struct

_BOX_DIGITS = 3


class Place(Struct, frozen=True, omit_defaults=True):
    """An `element` and its `line` in a web page, or a `page` and a `bbox` on it.

    `bbox` is x, y, width and height, as shares of the page from its top left. In an Office file, `element` names a
    paragraph, a shape or a cell, and `page` is a slide or a sheet. In an EPUB, `file` is the chapter with the element.
    """

    element: str | None = None
    line: int | None = None
    page: int | None = None
    bbox: tuple[float, float, float, float] | None = None
    last_page: int | None = None  # if the text goes on past `page`, on which the box is
    is_near: bool = False  # the page does not have the text, so the box is that of the text before it
    file: str | None = None

    @classmethod
    def of_line(cls, page: int, edges: tuple[float, float, float, float], *, is_near: bool = False) -> "Place":
        """Return the place of a box with these left, top, right and bottom edges."""
        left, top, right, bottom = edges
        return cls(
            page=page,
            bbox=(left, top, round(right - left, _BOX_DIGITS), round(bottom - top, _BOX_DIGITS)),
            is_near=is_near,
        )

    def with_others(self, others: Iterable["Place"]) -> "Place":
        """Return one place for several boxes: around those of the first page, and with the last page if that is another."""
        places = [place for place in (self, *others) if place.bbox and not place.is_near]
        if not self.bbox or not places:
            return self
        pages = [page for place in places for page in (place.page, place.last_page) if page]
        first, last = min(pages), max(pages)
        boxes = [place.bbox for place in places if place.page == first and place.bbox]
        lefts, tops, rights, bottoms = zip(
            *((x, y, x + width, y + height) for x, y, width, height in boxes), strict=True
        )
        bbox = Place.of_line(first, (min(lefts), min(tops), max(rights), max(bottoms))).bbox
        return Place(page=first, bbox=bbox, last_page=last if last > first else None)

    def __str__(self) -> str:
        parts = []
        if self.file:
            parts.append(self.file)
        if self.page:
            parts.append(f"{'near ' * self.is_near}page {self.page}")
        if self.bbox:
            parts.append(f"{self.bbox[1]:.0%} down, {self.bbox[0]:.0%} across")
        if self.last_page:
            parts.append(f"and on to page {self.last_page}")
        if self.element:
            parts.append(self.element)
        if self.line:
            parts.append(f"line {self.line}")
        return ", ".join(parts)
