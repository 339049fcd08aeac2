"""Where the columns of a table part, by its vertical rules and by the gaps that its lines share."""

from bisect import bisect_left, bisect_right
from itertools import pairwise

import numpy as np

from .phrases import Line, Phrase, with_overlapping
from .rules import Rules, middle_x

_OVERHANG = 1.0  # points by which a phrase may reach past a boundary and not span it
_SAME_EDGE = 0.25  # points
_LEAST_FLUSH = 3  # phrases that end or begin at one place, to make it the edge of a column
_NARROWEST_GAP = 0.4  # between the words of two cells, in sizes of the type; a space is narrower
_NARROWEST_SPACE = 0.25  # in sizes of the type
_WIDER_SPACE = 1.25  # times the narrowest in its phrase; that too parts two cells
_LEAST_SHARED_GAPS = 3  # lines that must show a boundary within a ruled column
_LEAST_SHARED_SHARE = 0.5  # of the lines with text in that column


def ruled_boundaries(lines: list[Line], rules: Rules) -> list[float]:
    """Return where vertical rules have text on both sides. Of those with no text between them, one is kept."""
    middles = sorted(phrase.x for line in lines for phrase in line)
    heights = [line[0].y for line in lines]
    boundaries = {}
    for rule in sorted(rules.vertical, key=lambda rule: rule.height):
        on_the_left = bisect_left(middles, middle_x(rule))
        if 0 < on_the_left < len(middles) and bisect_left(heights, rule.top) < bisect_left(heights, rule.bottom):
            boundaries[on_the_left] = middle_x(rule)
    return sorted(boundaries.values())


def boundaries_of(lines: list[Line], ruled: list[float]) -> list[float]:
    """Return the boundaries between columns, the ruled ones among them.

    A boundary is added where it lies in more gaps that no other boundary explains than there are phrases across it.
    """
    pairs = {pair for line in with_overlapping(lines) for pair in pairwise(line)}
    gaps = np.array([(left.right, right.left) for left, right in pairs if left.right < right.left]).reshape(-1, 2)
    lefts = np.sort([phrase.left for line in lines for phrase in line])
    rights = np.sort([phrase.right for line in lines for phrase in line])
    edges = np.unique(np.concatenate([lefts, rights]))
    places = (edges[:-1] + edges[1:]) / 2
    crossings = np.searchsorted(lefts, places) - np.searchsorted(rights, places)
    gaps = gaps[np.searchsorted(ruled, gaps[:, 0] - _OVERHANG) == np.searchsorted(ruled, gaps[:, 1] + _OVERHANG)]
    boundaries = list(ruled)
    while len(gaps):
        votes = np.searchsorted(np.sort(gaps[:, 0]), places) - np.searchsorted(np.sort(gaps[:, 1]), places)
        best = int(np.argmax(votes - crossings))
        if votes[best] <= crossings[best]:
            break
        place = float(places[best])
        if not ruled or _parts_ruled_column(place, lines, ruled):
            boundaries.append(place)
        gaps = gaps[(gaps[:, 0] > place) | (gaps[:, 1] < place)]
    return sorted(boundaries)


def _parts_ruled_column(place: float, lines: list[Line], ruled: list[float]) -> bool:
    """Return whether a gap between two rules parts columns, and is not one in justified text or after a bullet."""
    column = bisect_left(ruled, place)
    left = ruled[column - 1] if column else float("-inf")
    right = ruled[column] if column < len(ruled) else float("inf")
    filled = shared = 0
    for line in lines:
        inside = [phrase for phrase in line if left < phrase.x < right]
        filled += bool(inside)
        shared += any(a.right < place < b.left and (b.is_value or not a.is_marker) for a, b in pairwise(inside))
    return shared >= max(_LEAST_SHARED_GAPS, _LEAST_SHARED_SHARE * filled)


def columns_of(phrase: Phrase, boundaries: list[float]) -> range:
    first = bisect_right(boundaries, min(phrase.left + _OVERHANG, phrase.x))
    last = bisect_right(boundaries, max(phrase.right - _OVERHANG, phrase.x))
    return range(first, last + 1)


class CloseCells:
    """Cuts a phrase that spans columns where it is the text of several cells, set close together."""

    def __init__(self, lines: list[Line], boundaries: list[float], ruled: list[float]) -> None:
        self._boundaries, self._ruled = boundaries, ruled
        self._lefts = sorted(phrase.left for line in lines for phrase in line)
        self._rights = sorted(phrase.right for line in lines for phrase in line)

    def cut(self, phrase: Phrase) -> list[Phrase]:
        if len(phrase.words) == 1 or len(columns_of(phrase, self._boundaries)) == 1:
            return [phrase]
        if len(columns_of(phrase, self._ruled)) > 1 and not phrase.is_value:
            return [phrase]  # a rule that other lines have is left out for it
        words = [Phrase([word]) for word in phrase.words]
        narrowest = min(following.left - word.right for word, following in pairwise(words))
        runs = [[phrase.words[0]]]
        for word, following in pairwise(words):
            if self._are_in_two_cells(word, following, narrowest, phrase):
                runs.append([])
            runs[-1] += following.words
        is_justified = len(runs) < len(words) and narrowest > _NARROWEST_GAP * phrase.size
        return [phrase] if is_justified and not all(word.is_value for word in words) else list(map(Phrase, runs))

    def _are_in_two_cells(self, word: Phrase, following: Phrase, narrowest_space: float, phrase: Phrase) -> bool:
        """Return whether two words in different columns are values, far apart, or flush with their columns."""
        space = following.left - word.right
        if space <= 0 or bisect_right(self._boundaries, word.x) == bisect_right(self._boundaries, following.x):
            return False
        if word.is_value and following.is_value:
            return True
        if word.words[0].font.is_fixed_pitch:
            return False  # its spaces are wide, and all its words are flush with others
        usual_space = max(narrowest_space, _NARROWEST_SPACE * phrase.size)
        if space > min(_NARROWEST_GAP * phrase.size, _WIDER_SPACE * usual_space):
            return True
        if _is_flush(following.left, self._lefts):
            return _is_flush(word.right, self._rights) or _is_flush(phrase.left, self._lefts)
        return _is_flush(word.right, self._rights) and _is_flush(phrase.right, self._rights)


def _is_flush(edge: float, edges: list[float]) -> bool:
    return bisect_right(edges, edge + _SAME_EDGE) - bisect_left(edges, edge - _SAME_EDGE) >= _LEAST_FLUSH
