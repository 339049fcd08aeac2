"""The areas of a page's charts, diagrams and pictures, with their labels."""

from collections import defaultdict
from functools import reduce

from .drawing import Drawing
from .tables.phrases import Phrase, phrases_of
from .tables.rules import Rules
from .words import PdfBox, Word

# In points:
_NEAR = 8.0  # shapes so near each other are of one figure
_SMALLEST_FIGURE = 30.0  # in width and in height; icons and the outlines of a line's letters are smaller
_SAME_EDGE = 1.0

# In sizes of the type:
_LABEL_REACH = 1.5
_LONGEST_LABEL = 14
_PROSE_WIDTH = 20
_LINE_GAP = 0.5  # a short phrase so near a long one is a line of the same paragraph

_LEAST_BARS = 3  # of different lengths on one axis
_MOST_GROWTH = 4  # times the area of its shapes, by which axes or a frame may widen a figure
_MOST_TEXT_SHARE = 0.15  # of a figure's area; with more, the shapes are a ground for text
_MOST_PROSE_LINES = 3  # with more, likewise
_LABEL_ROUNDS = 2  # the numbers on an axis, then its title or the legend


def figures_of(words: list[Word], drawing: Drawing) -> list[PdfBox]:
    """Return the areas of figures. A scan, or any other ground for text, is none."""
    shapes = [*drawing.curves, *drawing.pictures, *_bar_charts(drawing.fills, words)]
    if not any(min(area.width, area.height) >= _SMALLEST_FIGURE for area in _clusters(shapes)):
        return []
    rules = Rules(drawing.rules)
    phrases = phrases_of(words, rules)
    shapes = [shape for shape in shapes if not (_is_large(shape) and _is_ground(shape, phrases))]
    grids = [reduce(PdfBox.joined, grid) for grid in rules.grids()]
    figures = []
    for area in _clusters(shapes):
        if _is_large(area) and not _is_ground(area, phrases):
            figures.append(_with_labels(_with_axes(area, grids, phrases), phrases))
    return figures


def _is_large(area: PdfBox) -> bool:
    return min(area.width, area.height) >= _SMALLEST_FIGURE


def _is_ground(area: PdfBox, phrases: list[Phrase]) -> bool:
    inside = [phrase for phrase in phrases if phrase.is_in(area)]
    prose = sum(phrase.width > _PROSE_WIDTH * phrase.size for phrase in inside)
    return prose > _MOST_PROSE_LINES or sum(phrase.box.area for phrase in inside) > _MOST_TEXT_SHARE * area.area


def _are_near(first: PdfBox, second: PdfBox, reach: float) -> bool:
    return (
        first.left - reach <= second.right
        and second.left - reach <= first.right
        and first.top - reach <= second.bottom
        and second.top - reach <= first.bottom
    )


def _clusters(shapes: list[PdfBox]) -> list[PdfBox]:
    """Return the boxes around shapes that are near each other."""
    closed: list[PdfBox] = []
    growing: list[PdfBox] = []
    for shape in sorted(shapes, key=lambda shape: shape.top):
        apart: list[PdfBox] = []
        cluster = shape
        for other in growing:
            if _are_near(cluster, other, _NEAR):
                cluster = cluster.joined(other)
            else:
                (closed if other.bottom + _NEAR < shape.top else apart).append(other)
        growing = [*apart, cluster]
    clusters = closed + growing
    return clusters if len(clusters) == len(shapes) else _clusters(clusters)


def _bar_charts(fills: list[PdfBox], words: list[Word]) -> list[PdfBox]:
    """Return the boxes around bars: fills of one thickness and several lengths that stand apart on one axis."""
    charts = []
    for turns in (0, 1):
        on_axis = defaultdict(list)
        for fill in fills:
            bar = fill.turned(turns)
            on_axis[
                round(bar.left / _SAME_EDGE) if not turns else round(bar.right / _SAME_EDGE),
                round(bar.height / _SAME_EDGE),
            ].append(bar)
        for bars in on_axis.values():
            lengths = {round(bar.width / _SAME_EDGE) for bar in bars}
            if len(lengths) >= max(_LEAST_BARS, len(bars) / 2):
                charts.append(reduce(PdfBox.joined, bars).turned(-turns % 4))
    return charts


def _with_axes(area: PdfBox, grids: list[PdfBox], phrases: list[Phrase]) -> PdfBox:
    """Widen an area to the axes and the frame that it lies in."""
    for grid in grids:
        if (
            area.within(grid).area
            and grid.area <= _MOST_GROWTH * area.area
            and not _is_ground(area.joined(grid), phrases)
        ):
            area = area.joined(grid)
    return area


def _with_labels(area: PdfBox, phrases: list[Phrase]) -> PdfBox:
    """Widen an area by the short phrases around it, as far as that takes in no other text."""
    labels = [p for p in phrases if p.width <= _LONGEST_LABEL * p.size and not p.opens_caption]
    known = set(labels)
    others = [p.box for p in phrases if p not in known and not p.is_in(area)]
    for _ in range(_LABEL_ROUNDS):
        for label in [p for p in labels if not p.is_in(area) and _are_near(area, p.box, _LABEL_REACH * p.size)]:
            wider = area.joined(label.box)
            if not any(
                _are_near(wider, other, 0) or _are_near(label.box, other, _LINE_GAP * label.size) for other in others
            ):
                area = wider
    return area
