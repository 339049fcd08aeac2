"""Words joined into phrases, which no gap between columns interrupts, and phrases into lines."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from operator import attrgetter

from ..drawing import Drawing, are_near
from ..lines import CAPTION, TABLE_CAPTION
from ..words import PdfBox, Word, box_around
from .rules import Rules

# In sizes of the type:
_ASCENT, _DESCENT = 0.75, 0.2  # of the ink, since the boxes of some fonts are far higher
_WIDEST_SPACE = 0.75
_WIDEST_FIXED_SPACE = 1.0  # in a font of fixed pitch, whose space is 0.6
_WIDEST_SPACE_IN_NUMBER = 0.45
_WIDEST_LEADER_SPACE = 1.2  # between two of its dots
_LEVEL = 0.3  # between the baselines of one line
_OVERLAP = 0.85  # between the baselines of lines that overlap in height
_RAISED = 0.55  # between the baselines of a word and its raised or lowered mark

_BAND = 8.0  # points; phrases are looked up by bands of this height
_SMALLEST_SIZE = 1.0  # points
_LEADER = re.compile(r"[.·…_]{3,}|…+|[-=–—─]{4,}")
_VALUE = re.compile(r"[^\w]*(?:[A-Z]{0,2}[$€£¥] ?)?\d[\d\W]*(?:[a-zA-Z]{1,2}\W*)?|[-–—−†‡#*]{1,3}|[nN][./]?[aA]\.?")
_MARKER = re.compile(r"[^\w\s]|o|[(\[]?(?:\d{1,3}|[a-zA-Z]|[ivxIVX]{1,5})[.)\]]|\d{1,2}(?:\.\d{1,2})+\.|\[\w+\+?\d*\]")


class Phrase:
    """Words side by side, from left to right."""

    def __init__(self, words: list[Word]) -> None:
        self.words = words
        largest = words[0]
        self.left, self.right = largest.upright.left, largest.upright.right
        for word in words[1:]:
            if word.size > largest.size:
                largest = word
            if word.upright.right > self.right:
                self.right = word.upright.right
        self.size = largest.size if largest.size > _SMALLEST_SIZE else _SMALLEST_SIZE
        self.baseline = largest.baseline
        self.top = self.baseline - _ASCENT * self.size
        self.bottom = self.baseline + _DESCENT * self.size
        self.x = (self.left + self.right) / 2
        self.y = (self.top + self.bottom) / 2
        self.width = self.right - self.left
        self.text = " ".join([word.text for word in words]) if len(words) > 1 else largest.text

    @cached_property
    def is_value(self) -> bool:
        """Whether it is a number with its signs and a short unit, or a sign that stands for a missing one."""
        return bool(_VALUE.fullmatch(self.text))

    @property
    def is_marker(self) -> bool:
        """Whether it may be the bullet or the number of a list's item."""
        return bool(_MARKER.fullmatch(self.text))

    @property
    def opens_caption(self) -> bool:
        """Whether it begins as a caption or a note does."""
        return bool(CAPTION.match(self.text))

    @property
    def names_table(self) -> bool:
        return bool(TABLE_CAPTION.match(self.text))

    @property
    def is_bold(self) -> bool:
        return self.words[0].font.is_bold

    @property
    def box(self) -> PdfBox:
        return PdfBox(self.left, self.top, self.right, self.bottom)

    def is_in(self, box: PdfBox) -> bool:
        return box.left <= self.x <= box.right and box.top <= self.y <= box.bottom


Line = list[Phrase]  # on one baseline, from left to right
Span = tuple[float, float]  # left and right


class RuledText:
    """The phrases of one direction on a page, and the rules among them. Figures and tables are found from these."""

    def __init__(self, words: list[Word], drawing: Drawing) -> None:
        """The drawing is turned as the words are."""
        self.drawing = drawing
        self.rules = Rules(drawing.rules)
        self.grids = self.rules.grids()
        self.phrases = _phrases_of(words, self.rules)


def _phrases_of(words: list[Word], rules: Rules) -> list[Phrase]:
    """Return the phrases of a page, without leaders and typed rules. A vertical rule ends a phrase."""
    runs: list[list[Word]] = []
    by_band: dict[int, list[list[Word]]] = defaultdict(list)  # the last two runs of each
    for word in sorted(_without_leaders(words), key=attrgetter("upright.left")):
        band = int(word.baseline // _BAND)
        for run in by_band[band] + by_band[band - 1] + by_band[band + 1]:
            if _goes_on(run[-1], word, rules):
                run.append(word)
                break
        else:
            runs.append([word])
            by_band[band] = [*by_band[band][-1:], runs[-1]]
    return [Phrase(run) for run in runs]


def _goes_on(previous: Word, word: Word, rules: Rules) -> bool:
    size = previous.size if previous.size > word.size else word.size
    gap = word.upright.left - previous.upright.right
    if gap > _WIDEST_FIXED_SPACE * size or previous.text.endswith("...."):
        return False
    if abs(previous.baseline - word.baseline) > (_LEVEL if previous.size == word.size else _RAISED) * size:
        return False
    if gap > _WIDEST_SPACE_IN_NUMBER * size:
        if gap > _WIDEST_SPACE * size and not word.font.is_fixed_pitch:
            return False
        if _VALUE.fullmatch(previous.text) and _VALUE.fullmatch(word.text):
            return False
    return gap <= 0 or not rules.is_between(previous.upright.right, word.upright.left, word.baseline - _LEVEL * size)


def _without_leaders(words: list[Word]) -> list[Word]:
    dots = sorted((word for word in words if word.text == "."), key=lambda dot: (round(dot.baseline), dot.upright.left))
    in_leaders: set[Word] = set()
    for dot, following in pairwise(dots):
        if are_near(dot.upright, following.upright, _WIDEST_LEADER_SPACE * dot.size):
            in_leaders.update((dot, following))
    kept = [word for word in words if not _LEADER.fullmatch(word.text)]
    return [word for word in kept if word.text != "." or word not in in_leaders]


def lines_of(phrases: Iterable[Phrase]) -> list[Line]:
    """Return phrases as lines, from top to bottom."""
    lines: list[Line] = []
    for phrase in sorted(phrases, key=lambda phrase: phrase.baseline):
        if lines and phrase.baseline - lines[-1][0].baseline <= _LEVEL * min(phrase.size, lines[-1][0].size):
            lines[-1].append(phrase)
        else:
            lines.append([phrase])
    return [sorted(line, key=lambda phrase: phrase.left) for line in lines]


def with_overlapping(lines: list[Line]) -> list[Line]:
    """Add to each line what stands beside it half a line higher or lower, as in cells whose text is centred in height."""
    widened = []
    for index, line in enumerate(lines):
        phrases = line
        for other in lines[max(index - 1, 0) : index + 2]:
            if other is not line and abs(other[0].baseline - line[0].baseline) < _OVERLAP * line[0].size:
                beside = [phrase for phrase in other if _fits_in(phrases, phrase)]
                phrases = sorted(phrases + beside, key=lambda phrase: phrase.left)
        widened.append(phrases)
    return widened


def _fits_in(line: Line, phrase: Phrase) -> bool:
    following = bisect_left(line, phrase.right, key=lambda other: other.left)
    return not following or line[following - 1].right < phrase.left


def merged_spans(spans: list[Span], more: Sequence[Phrase | PdfBox]) -> list[Span]:
    """Return the stretches from left to right that spans and further things cover together."""
    merged: list[Span] = []
    for left, right in sorted(spans + [(thing.left, thing.right) for thing in more]):
        if not merged or left > merged[-1][1]:
            merged.append((left, right))
        elif right > merged[-1][1]:
            merged[-1] = (merged[-1][0], right)
    return merged


def box_of(phrases: Iterable[Phrase]) -> PdfBox:
    return box_around([phrase.box for phrase in phrases])
