"""The areas of a page's charts, diagrams and pictures, with their labels."""

from collections import defaultdict
from statistics import median

from .drawing import Drawing, are_near
from .tables.phrases import Phrase, RuledText
from .words import PdfBox, box_around

# In points:
_NEAR = 8.0  # shapes so near each other are of one figure
_SEAM = 0.5  # between two strips of one picture
_SMALLEST_FIGURE = 30.0  # in width and in height; icons and the outlines of a line's letters are smaller
_SMALLEST_PAGE = 400.0  # in width; a shape so wide that has all the text on it is the page's background

# In sizes of the type:
_LABEL_REACH = 1.5
_LONGEST_LABEL = 14
_PROSE_WIDTH = 20
_LINE_GAP = 0.5  # a short phrase so near a long one is a line of the same paragraph

_LEAST_BARS = 3  # of different lengths on one axis
_MOST_GROWTH = 4  # times the area of its shapes, by which axes or a frame may widen a figure
_MOST_TEXT_SHARE = 0.15  # of a figure's area; with more, the shapes are a ground for text
_MOST_PROSE_LINES = 3  # with more, likewise
_MOST_PLOT_TEXT_SHARE = 0.05  # of the area between the axes of a chart
_LARGEST_LABEL = 1.1  # times the page's usual size of type; larger text is a heading
_LABEL_ROUNDS = 2  # the numbers on an axis, then its title or the legend


def figures_of(text: RuledText) -> list[PdfBox]:
    """Return the areas of figures. A scan, or any other ground for text, is none."""
    drawing, phrases = text.drawing, text.phrases
    shapes = [*drawing.curves, *_whole_pictures(drawing.pictures), *_bar_charts(drawing.fills)]
    if not shapes and not drawing.dots:
        return []
    grids = [grid.box for grid in text.grids]
    shapes = [shape for shape in shapes if not _is_large(shape) or not _is_ground_or_background(shape, phrases)]
    shapes += [grid for grid in grids if _is_plot(grid, drawing, phrases)]
    labels = _labels_among(phrases)
    figures = []
    for area in _clusters(shapes):
        if _is_large(area) and not _is_ground(area, phrases):
            figures.append(_with_labels(_with_axes(area, grids, phrases), phrases, labels))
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


def _is_ground_or_background(shape: PdfBox, phrases: list[Phrase]) -> bool:
    is_background = shape.width >= _SMALLEST_PAGE and bool(phrases) and all(phrase.is_in(shape) for phrase in phrases)
    return is_background or _is_ground(shape, phrases)


def _is_ground(area: PdfBox, phrases: list[Phrase]) -> bool:
    """Return whether an area has more text on it than the labels of a figure."""
    prose = sum(phrase.width > _PROSE_WIDTH * phrase.size and phrase.is_in(area) for phrase in phrases)
    return prose > _MOST_PROSE_LINES or _text_share(area, phrases) > _MOST_TEXT_SHARE


def _clusters(shapes: list[PdfBox], reach: float = _NEAR) -> list[PdfBox]:
    """Return the boxes around shapes that are near each other."""
    closed: list[PdfBox] = []
    growing: list[PdfBox] = []
    for shape in sorted(shapes, key=lambda shape: shape.top):
        apart: list[PdfBox] = []
        cluster = shape
        for other in growing:
            if are_near(cluster, other, reach):
                cluster = cluster.joined(other)
            else:
                (closed if other.bottom + reach < shape.top else apart).append(other)
        growing = [*apart, cluster]
    clusters = closed + growing
    return clusters if len(clusters) == len(shapes) else _clusters(clusters, reach)


def _whole_pictures(pictures: list[PdfBox]) -> list[PdfBox]:
    """Join the strips in which some producers draw one picture."""
    by_sides = defaultdict(list)
    for picture in pictures:
        by_sides[round(picture.left), round(picture.right)].append(picture)
    return [whole for strips in by_sides.values() for whole in _clusters(strips, _SEAM)]


def _bar_charts(fills: list[PdfBox]) -> list[PdfBox]:
    """Return the boxes around bars: fills of one thickness and several lengths that stand on one axis."""
    charts = []
    for turns in (0, 3):  # so that bars which stand upright start on the left too
        on_axis = defaultdict(list)
        for fill in fills:
            bar = fill.turned(turns)
            on_axis[round(bar.left), round(bar.height)].append(fill)
        for bars in on_axis.values():
            lengths = {round(bar.turned(turns).width) for bar in bars}
            if len(lengths) >= max(_LEAST_BARS, len(bars) / 2):
                charts.append(box_around(bars))
    return charts


def _with_axes(area: PdfBox, grids: list[PdfBox], phrases: list[Phrase]) -> PdfBox:
    """Widen an area to the axes and the frame that it lies in."""
    for grid in grids:
        is_around = area.within(grid).area and grid.area <= _MOST_GROWTH * area.area
        if is_around and not _is_ground(area.joined(grid), phrases):
            area = area.joined(grid)
    return area


def _labels_among(phrases: list[Phrase]) -> set[Phrase]:
    """Return the phrases that are short and small enough to label a figure."""
    largest = _LARGEST_LABEL * median([phrase.size for phrase in phrases for _ in phrase.words] or [0])
    return {
        phrase
        for phrase in phrases
        if phrase.width <= _LONGEST_LABEL * phrase.size and phrase.size <= largest and not phrase.opens_caption
    }


def _with_labels(area: PdfBox, phrases: list[Phrase], labels: set[Phrase]) -> PdfBox:
    """Widen an area by the labels around it, as far as that takes in no other text."""
    outside = [phrase for phrase in phrases if not phrase.is_in(area)]
    others = [phrase.box for phrase in outside if phrase not in labels]
    for _ in range(_LABEL_ROUNDS):
        near = [label for label in outside if label in labels and are_near(area, label.box, _LABEL_REACH * label.size)]
        for label in near:
            wider = area.joined(label.box)
            is_in_paragraph = any(are_near(label.box, other, _LINE_GAP * label.size) for other in others)
            if not is_in_paragraph and not any(wider.within(other).area for other in others):
                area = wider
    return area
