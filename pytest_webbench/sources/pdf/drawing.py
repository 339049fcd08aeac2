"""What a page draws besides text, sorted into rules, rectangles, dots, curves and pictures."""

import ctypes
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from msgspec.structs import astuple
from pypdfium2 import raw

from . import calls
from .objects import Colour, PageObject, Paints, clipped_box, is_clipped, matrix_of
from .words import PdfBox

# In points:
_THICKEST_RULE = 3.0
_SHORTEST_RULE = 4.0  # once its pieces are joined
_WIDEST_BREAK = 2.5  # between two pieces of one rule, such as dashes
_MOST_OFFSET = 0.75  # between the middles of two pieces of one rule
_MOST_SLOPE = 0.5  # between the ends of a line that is horizontal or vertical
_WIDEST_SEAM = 0.2  # between two fills that look like one
_SMALLEST_DOT, _LARGEST_DOT = 1.5, 8.0
_LARGEST_CORNER = 24.0  # the radius of a rounded rectangle's

_MOST_DOT_RATIO = 1.4  # of a dot's longer side to its shorter
_LEAST_STRAIGHT = 0.5  # the share of a rounded rectangle's outline that is not its corners
_LEAST_WHITE = 252  # of 255, in each of red, green and blue
_GROUND_SHARE = 0.9  # of the page; a larger fill is its ground
_POINTS_PER_BEZIER = 3

_Colour = tuple[int, ...]  # red, green and blue; empty for a pattern


class Drawing(NamedTuple):
    """The boxes of a page's shapes, in points, as `Word.on_page`."""

    rules: list[PdfBox]  # thin horizontal or vertical lines, also the edges of frames; collinear pieces are joined
    fills: list[PdfBox]  # filled rectangles, except white ones and the page's ground
    frames: list[PdfBox]  # stroked rectangles, rounded ones too
    dots: list[PdfBox]  # small and roughly square shapes, such as the bullets of a list
    curves: list[PdfBox]  # any other path or shading, which may be the outline of a letter
    pictures: list[PdfBox]

    def turned(self, turns: int) -> "Drawing":
        """Return this drawing as `Word.upright` has the words with these quarter turns."""
        if not turns:
            return self
        return Drawing(*([box.turned(turns) for box in boxes] for boxes in self))


def drawing_of(parts: list[PageObject]) -> Drawing:
    """Return the shapes among a page's objects. Of the white ones, only dots and the rules on a fill are kept."""
    reader = _ShapeReader(page_area=max((part.frame.area for part in parts), default=0))
    for part in parts:
        if part.kind == raw.FPDF_PAGEOBJ_PATH:
            reader.add_path(part)
        elif part.kind == raw.FPDF_PAGEOBJ_IMAGE:
            reader.add_picture(part)
        elif part.kind == raw.FPDF_PAGEOBJ_SHADING and (box := clipped_box(part)).area:
            reader.drawing.curves.append(box)
    drawing = reader.drawing
    return drawing._replace(rules=joined_rules(drawing.rules + _on_fills(reader.white_rules, drawing.fills)))


def _on_fills(rules: list[PdfBox], fills: list[PdfBox]) -> list[PdfBox]:
    """Return the rules that touch a fill."""
    if not fills or not rules:
        return []
    lefts, tops, rights, bottoms = np.array(list(map(astuple, fills))).T
    return [
        rule
        for rule in joined_rules(rules)
        if np.any(
            (lefts <= rule.right + _MOST_OFFSET)
            & (tops <= rule.bottom + _MOST_OFFSET)
            & (rights >= rule.left - _MOST_OFFSET)
            & (bottoms >= rule.top - _MOST_OFFSET)
        )
    ]


def is_horizontal(rule: PdfBox) -> bool:
    return rule.right - rule.left >= rule.bottom - rule.top


def are_near(first: PdfBox, second: PdfBox, reach: float) -> bool:
    """Return whether two boxes are at most so far apart, both across and down."""
    return (
        first.left - reach <= second.right
        and second.left - reach <= first.right
        and first.top - reach <= second.bottom
        and second.top - reach <= first.bottom
    )


def edges_of(box: PdfBox) -> list[PdfBox]:
    """Return the four sides of a rectangle, as rules."""
    left, top, right, bottom = astuple(box)
    return [
        PdfBox(left, top, right, top),
        PdfBox(left, bottom, right, bottom),
        PdfBox(left, top, left, bottom),
        PdfBox(right, top, right, bottom),
    ]


def joined_rules(pieces: list[PdfBox]) -> list[PdfBox]:
    """Return the rules that pieces make. A square piece, such as a dot of a dotted line, may serve either direction."""
    horizontal = _joined_across([piece for piece in pieces if _MOST_DOT_RATIO * piece.width >= piece.height])
    vertical = _joined_across([piece.turned(1) for piece in pieces if _MOST_DOT_RATIO * piece.height >= piece.width])
    return horizontal + [rule.turned(3) for rule in vertical]


def _joined_across(pieces: list[PdfBox]) -> list[PdfBox]:
    levels: list[list[PdfBox]] = []
    level = float("-inf")
    for piece in sorted(pieces, key=lambda piece: piece.top + piece.bottom):
        middle = (piece.top + piece.bottom) / 2
        if middle - level > _MOST_OFFSET:
            levels.append([])
            level = middle
        levels[-1].append(piece)
    rules = []
    for collinear in levels:
        rule, *rest = sorted(collinear)
        for piece in rest:
            if piece.left - rule.right > _WIDEST_BREAK:
                rules.append(rule)
                rule = piece
            else:
                rule = rule.joined(piece)
        rules.append(rule)
    return [rule for rule in rules if rule.width >= _SHORTEST_RULE]


class _Outline(NamedTuple):
    """A subpath that has only horizontal lines, vertical lines and round corners."""

    box: PdfBox
    sides: list[PdfBox]

    @property
    def is_rectangle(self) -> bool:
        """Whether it has a side on each edge of its box, and none inside."""
        return set(map(self._edge_of, self.sides)) == {"left", "top", "right", "bottom"}

    def _edge_of(self, side: PdfBox) -> str | None:
        box = self.box
        if is_horizontal(side):
            if side.top - box.top <= _MOST_SLOPE:
                return "top"
            return "bottom" if box.bottom - side.bottom <= _MOST_SLOPE else None
        if side.left - box.left <= _MOST_SLOPE:
            return "left"
        return "right" if box.right - side.right <= _MOST_SLOPE else None


class _Subpath:
    """The points of a subpath so far, and its horizontal and vertical lines."""

    def __init__(self, x: float, y: float) -> None:
        self.xs, self.ys = [x], [y]
        self.sides: list[PdfBox] = []
        self.length = self.straight_length = 0.0

    def add_step(self, x: float, y: float, *, is_curved: bool) -> bool:
        """Go on to a point. Return False if that takes a slope or a wide curve, which no outline has."""
        last_x, last_y = self.xs[-1], self.ys[-1]
        left, right = (x, last_x) if x < last_x else (last_x, x)
        top, bottom = (y, last_y) if y < last_y else (last_y, y)
        width, height = right - left, bottom - top
        shorter, longer = (height, width) if height < width else (width, height)
        self.xs.append(x)
        self.ys.append(y)
        self.length += width + height
        if is_curved:
            return longer <= _LARGEST_CORNER
        if shorter <= _MOST_SLOPE < longer:
            self.sides.append(PdfBox(left, top, right, bottom))
            self.straight_length += width + height
        return shorter <= _THICKEST_RULE

    def as_outline(self) -> _Outline:
        return _Outline(PdfBox(min(self.xs), min(self.ys), max(self.xs), max(self.ys)), self.sides)


class _ShapeReader:
    """Sorts objects into a drawing. It reads the points of a path only if its box does not tell what it is."""

    def __init__(self, page_area: float) -> None:
        self._page_area = page_area
        self.drawing = Drawing([], [], [], [], [], [])
        self.white_rules: list[PdfBox] = []
        self._fill_colours: list[_Colour] = []
        self._paints = Paints()
        self._point = calls.Numbers(ctypes.c_float, 2)

    def add_picture(self, part: PageObject) -> None:
        """Some producers draw a rule as a stretched picture."""
        box = clipped_box(part)
        if box.area:
            (self.drawing.rules if _is_thin(box) else self.drawing.pictures).append(box)

    def add_path(self, part: PageObject) -> None:
        is_filled, is_stroked = self._paints.draw_mode(part)
        fill = _opaque(self._paints.fill(part)) if is_filled else None
        stroke = _opaque(self._paints.stroke(part)) if is_stroked else None
        if fill is None and stroke is None:
            return
        box = clipped_box(part) if is_clipped(part) else part.box.within(part.frame)
        if (box.left == box.right and part.box.width) or (box.top == box.bottom and part.box.height):
            return
        is_filled, is_stroked = _has_ink(fill), _has_ink(stroke)
        if is_filled or is_stroked or _is_dot(box):
            self._add_shape(part, box, fill if is_filled else None, is_stroked=is_stroked)
        elif _is_thin(box):
            self.white_rules.append(box)

    def _add_shape(self, part: PageObject, box: PdfBox, fill: _Colour | None, *, is_stroked: bool) -> None:
        if _is_dot(box):
            self.drawing.dots.append(box)
        elif _is_thin(box):
            self.drawing.rules.append(box)
        elif (outlines := self._outlines(part)) is None:
            self.drawing.curves.append(box)
        elif fill is not None and _is_border(outlines):
            self._add_frame(outlines[0].box.joined(outlines[1].box).within(box))
        else:
            for outline in outlines:
                self._add_outline(outline, box, fill, is_stroked=is_stroked)

    def _add_outline(self, outline: _Outline, clip: PdfBox, fill: _Colour | None, *, is_stroked: bool) -> None:
        box = outline.box.within(clip)
        if _is_thin(box):
            self.drawing.rules.append(box)
        elif outline.is_rectangle:
            if is_stroked:
                self._add_frame(box)
            if fill is not None and box.area < _GROUND_SHARE * self._page_area:
                self._add_fill(box, fill)
        elif fill is not None:
            self.drawing.curves.append(box)
        else:
            self.drawing.rules.extend(side.within(clip) for side in outline.sides)

    def _add_frame(self, box: PdfBox) -> None:
        self.drawing.frames.append(box)
        self.drawing.rules.extend(edges_of(box))

    def _add_fill(self, box: PdfBox, colour: _Colour) -> None:
        """Join a fill to those just before it that it continues. Word shades a cell line by line."""
        fills, colours = self.drawing.fills, self._fill_colours
        while fills and colours[-1] == colour and _make_rectangle(fills[-1], box):
            box = box.joined(fills.pop())
            colours.pop()
        fills.append(box)
        colours.append(colour)

    def _outlines(self, part: PageObject) -> list[_Outline] | None:
        """Return the subpaths of a path, or None as soon as one shows a slope or a wide curve."""
        subpaths: list[_Subpath] = []
        for kind, x, y in self._steps(part):
            if kind == raw.FPDF_SEGMENT_MOVETO or not subpaths:
                subpaths.append(_Subpath(x, y))
            elif not subpaths[-1].add_step(x, y, is_curved=kind == raw.FPDF_SEGMENT_BEZIERTO):
                return None
        if any(subpath.straight_length < _LEAST_STRAIGHT * subpath.length for subpath in subpaths):
            return None
        return [subpath.as_outline() for subpath in subpaths if len(subpath.xs) > 1]

    def _steps(self, part: PageObject) -> Iterator[tuple[int, float, float]]:
        """Yield the kind of each step of a path and where it ends on the page. pdfium adds the step that closes one."""
        a, b, c, d, e, f = matrix_of(part).get()
        controls = 0
        for index in range(calls.count_segments(part.handle)):
            segment = calls.get_segment(part.handle, index)
            kind = calls.get_segment_type(segment)
            if kind == raw.FPDF_SEGMENT_BEZIERTO:
                controls += 1
                if controls % _POINTS_PER_BEZIER:
                    continue
            calls.get_point(segment, *self._point.addresses)
            x, y = self._point.read()
            yield kind, a * x + c * y + e, -(b * x + d * y + f)


def _opaque(colour: Colour | None) -> _Colour | None:
    """Return the colour of a path's fill or stroke without its alpha, or None if it is transparent."""
    if colour is None:
        return ()
    red, green, blue, alpha = colour
    return (red, green, blue) if alpha else None


def _has_ink(colour: _Colour | None) -> bool:
    return colour is not None and (not colour or min(colour) < _LEAST_WHITE)


def _make_rectangle(first: PdfBox, second: PdfBox) -> bool:
    """Return whether two boxes together cover the box around them."""
    if not are_near(first, second, _WIDEST_SEAM):
        return False
    uncovered = first.joined(second).area - (first.area + second.area - first.within(second).area)
    return uncovered <= _WIDEST_SEAM * max(second.width, second.height)


def _is_thin(box: PdfBox) -> bool:
    return box.right - box.left <= _THICKEST_RULE or box.bottom - box.top <= _THICKEST_RULE


def _is_dot(box: PdfBox) -> bool:
    width, height = box.right - box.left, box.bottom - box.top
    shorter, longer = (height, width) if height < width else (width, height)
    return shorter >= _SMALLEST_DOT and longer <= _LARGEST_DOT and longer <= _MOST_DOT_RATIO * shorter


def _is_border(outlines: list[_Outline]) -> bool:
    """Return whether a filled path is the thin space between two rectangles, as browsers draw a border."""
    if len(outlines) != 2 or not all(outline.is_rectangle and not _is_thin(outline.box) for outline in outlines):
        return False
    edges = zip(astuple(outlines[0].box), astuple(outlines[1].box), strict=True)
    return all(abs(outer - inner) <= _THICKEST_RULE for outer, inner in edges)
