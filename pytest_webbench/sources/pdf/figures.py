"""The areas of a page's charts, diagrams and pictures, with their labels."""

from collections import defaultdict
from statistics import median

from .drawing import Drawing, are_near, box_around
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
_MOST_PLOT_TEXT_SHARE = 0.05  # of the area between the axes of a chart
_MOST_PROSE_LINES = 3  # with more, likewise
_LARGEST_LABEL = 1.2  # times the page's usual size of type; larger text is a heading
_LABEL_ROUNDS = 2  # the numbers on an axis, then its title or the legend


def figures_of(words: list[Word], drawing: Drawing) -> list[PdfBox]:
    """Return the areas of figures. A scan, or any other ground for text, is none."""
    shapes = [*drawing.curves, *drawing.pictures, *_bar_charts(drawing.fills)]
    if not shapes and not drawing.dots:
        return []
    rules = Rules(drawing.rules)
    phrases = phrases_of(words, rules)
    grids = [grid.box for grid in rules.grids()]
    shapes = [shape for shape in shapes if not (_is_large(shape) and _is_ground(shape, phrases))]
    shapes += [grid for grid in grids if _is_plot(grid, drawing, phrases)]
    figures = []
    for area in _clusters(shapes):
        if _is_large(area) and not _is_ground(area, phrases):
            figures.append(_with_labels(_with_axes(area, grids, phrases), phrases))
    return _clusters(figures)


def _is_plot(grid: PdfBox, drawing: Drawing, phrases: list[Phrase]) -> bool:
    """Return whether rules are the axes of a chart: they hold curves or dots, and hardly any text."""
    if not _is_large(grid) or _text_share(grid, phrases) > _MOST_PLOT_TEXT_SHARE:
        return False
    return any(are_near(grid, mark, 0) for mark in (*drawing.curves, *drawing.dots))


def _text_share(area: PdfBox, phrases: list[Phrase]) -> float:
    return sum(phrase.box.area for phrase in phrases if phrase.is_in(area)) / area.area


def _is_large(area: PdfBox) -> bool:
    return min(area.width, area.height) >= _SMALLEST_FIGURE


def _is_ground(area: PdfBox, phrases: list[Phrase]) -> bool:
    prose = sum(phrase.width > _PROSE_WIDTH * phrase.size and phrase.is_in(area) for phrase in phrases)
    return prose > _MOST_PROSE_LINES or _text_share(area, phrases) > _MOST_TEXT_SHARE


def _clusters(shapes: list[PdfBox]) -> list[PdfBox]:
    """Return the boxes around shapes that are near each other."""
    closed: list[PdfBox] = []
    growing: list[PdfBox] = []
    for shape in sorted(shapes, key=lambda shape: shape.top):
        apart: list[PdfBox] = []
        cluster = shape
        for other in growing:
            if are_near(cluster, other, _NEAR):
                cluster = cluster.joined(other)
            else:
                (closed if other.bottom + _NEAR < shape.top else apart).append(other)
        growing = [*apart, cluster]
    clusters = closed + growing
    return clusters if len(clusters) == len(shapes) else _clusters(clusters)


def _bar_charts(fills: list[PdfBox]) -> list[PdfBox]:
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
                charts.append(box_around(bars).turned(-turns % 4))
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
    largest = _LARGEST_LABEL * median([p.size for p in phrases for _ in p.words] or [0])
    labels = [p for p in phrases if p.width <= _LONGEST_LABEL * p.size and p.size <= largest and not p.opens_caption]
    known = set(labels)
    others = [p.box for p in phrases if p not in known and not p.is_in(area)]
    for _ in range(_LABEL_ROUNDS):
        for label in [p for p in labels if not p.is_in(area) and are_near(area, p.box, _LABEL_REACH * p.size)]:
            wider = area.joined(label.box)
            if not any(
                are_near(wider, other, 0) or are_near(label.box, other, _LINE_GAP * label.size) for other in others
            ):
                area = wider
    return area
