"""A page's words as lines."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import groupby, pairwise
from operator import attrgetter

from msgspec.structs import replace

from ...diff.characters import IS_RIGHT_TO_LEFT, word_count
from .words import SAME_SIZE, PdfBox, Word, box_around

BULLETS = "•◦▪▫●○■□‣⁃∙·♦◆❖➢➤►▶\uf0a7\uf0a8\uf0b7\uf076\uf0d8"  # the last are those of the fonts Symbol and Wingdings
MARKER = re.compile(
    rf"[-–—*o{BULLETS}\ue000-\uf8ff\ufffd]|[(\[]?(?:\d{{1,3}}(?:\.\d+)*|[a-zA-Z]|[ivxIVX]+)[.)\]]|\d+(?:\.\d+)+"
)
_NUMBERED = r" ?(?:[A-Z]{0,3}[-.]?\d|[IVX]+\b)(?![\d.-]*(?<!\.) [a-z])"  # and no sentence, as in `Table 2 shows`
TABLE_CAPTION = re.compile(r"(?i:tab(?:le|elle|leau|la|ela|ella|el|\.)|cuadro|таблица|表|표)" + _NUMBERED)
_FIGURE = (
    r"(?i:fig(?:ure|ura|\.)|abb(?:ildung|\.)|exhibit|chart|graph|box|map|plate|scheme|listing|algorithm|рис\.|[图圖図])"
)
CAPTION = re.compile(
    rf"{TABLE_CAPTION.pattern}|{_FIGURE}{_NUMBERED}|(?i:sources?|notes?|quelle|fuente) ?:"
)  # or a note

# In sizes of the type:
_WIDEST_KERNING = 0.14  # a wider gap parts two words
_WIDEST_SPACE = 0.9  # a wider one may part two cells or columns
_WIDEST_SPACE_AT_A_MARK = 0.6  # beside smaller type; a wider one may part a line from its number
_WIDEST_JUSTIFIED_SPACE = 4  # also that after a list's marker
_LEAST_RISE = 0.2  # of a mark above the baseline
_SAME_EDGE = 0.15
_SAME_BASELINE = 0.2
_NEIGHBOURING_LINES = 3  # so far above or below, a line that starts at the same edge shows a gutter


class PdfLine:
    """Words that stand side by side, with no gutter between them."""

    def __init__(self, words: list[Word]) -> None:
        self.words = words
        self.text = _text_of(words)
        if not self.text.isascii():
            self.words = _in_reading_order(words)
            self.text = _text_of(self.words)
        self.box = box_around([word.upright for word in words]) if len(words) > 1 else words[0].upright
        usual = _usual_word(words)
        self.size, self.baseline, self.font = usual.size, usual.baseline, usual.font
        first = self.words[0]
        self.page, self.turns, self.visibility = first.page, first.turns, first.visibility
        self.on_page = self.box.turned(-self.turns % 4)
        self.is_gap_sure = False  # whether the page makes sure that its paragraph goes on in it, or starts with it

    @cached_property
    def word_count(self) -> int:
        return word_count(self.text)

    @cached_property
    def is_bold(self) -> bool:
        """Whether it has letters, and all of them are bold."""
        has_plain_letters = any(any(map(str.isalpha, word.text)) for word in self.words if not word.font.is_bold)
        return not has_plain_letters and any(map(str.isalpha, self.text))

    def is_raised(self, word: Word) -> bool:
        return word.size < SAME_SIZE * self.size and self.baseline - word.baseline > _LEAST_RISE * self.size

    @property
    def starts_with_a_symbol(self) -> bool:
        """Whether its first word is one glyph of another font, such as a bullet that is mapped to any letter."""
        word = self.words[0]
        is_a_letter = word.text.isascii() and not word.font.is_for_symbols
        return len(word.text) == 1 and word.font.name != self.font.name and not is_a_letter and not word.text.isdigit()

    @property
    def is_right_to_left(self) -> bool:
        return not self.text.isascii() and _is_right_to_left(self.text)


def _text_of(words: list[Word]) -> str:
    text = words[0].text
    for previous, word in pairwise(words):
        text += f" {word.text}" if is_apart(previous, word) else word.text
    return text


def _in_reading_order(words: list[Word]) -> list[Word]:
    """Return the words of a mostly right-to-left line from the right, with its runs of other words from the left."""
    if not _is_right_to_left(" ".join(word.text for word in words)):
        return words
    from_the_right = sorted(words, key=lambda word: -word.upright.right)
    runs = groupby(from_the_right, lambda word: word.text.isascii() and any(map(str.isalpha, word.text)))
    ordered = [word for is_latin, run in runs for word in (list(run)[::-1] if is_latin else run)]
    spaced = {frozenset((id(previous), id(word))) for previous, word in pairwise(words) if word.is_spaced}
    pairs = pairwise(ordered)
    return [
        ordered[0],
        *(replace(word, is_spaced=frozenset((id(previous), id(word))) in spaced) for previous, word in pairs),
    ]


def _is_right_to_left(text: str) -> bool:
    letters = IS_RIGHT_TO_LEFT.findall(text)
    return bool(letters) and 2 * len(letters) > sum(map(str.isalpha, text))


def _usual_word(words: list[Word]) -> Word:
    """Return the word that has the middle one of the characters, when they are sorted by size."""
    if len(words) == 1:
        return words[0]
    remaining = sum([len(word.text) for word in words]) / 2
    for word in sorted(words, key=attrgetter("size")):
        remaining -= len(word.text)
        if remaining < 0:
            return word
    return words[0]


def is_same_size(first: float, second: float, least_share: float = SAME_SIZE) -> bool:
    return first >= least_share * second and second >= least_share * first


def is_apart(previous: Word, word: Word) -> bool:
    """Return whether a space parts two words. pdfium starts a new line at a raised sign, also one that touches its word."""
    return word.is_spaced or _distance(previous.upright, word.upright) > _WIDEST_KERNING * max(previous.size, word.size)


def _distance(first: PdfBox, second: PdfBox) -> float:
    """Return the white space between two boxes in a row. Either may be on the left, as scripts run in both directions."""
    to_the_right, to_the_left = second.left - first.right, first.left - second.right
    return to_the_left if to_the_left > to_the_right else to_the_right


def phrases_of(words: Iterable[Word]) -> list[PdfLine]:
    """Return the runs of words that are drawn one after another, in a row and with no wide gap."""
    runs: list[list[Word]] = []
    for word in words:
        if runs and _is_beside(runs[-1][-1], word):
            runs[-1].append(word)
        else:
            runs.append([word])
    return list(map(PdfLine, runs))


def _is_beside(previous: Word, word: Word) -> bool:
    if previous.turns != word.turns or previous.visibility is not word.visibility:
        return False
    if previous.is_overlay != word.is_overlay:
        return False
    widest = _WIDEST_SPACE * word.size
    if previous.size != word.size:
        share = _WIDEST_SPACE if is_same_size(previous.size, word.size) else _WIDEST_SPACE_AT_A_MARK
        widest = share * max(previous.size, word.size)
    return _distance(previous.upright, word.upright) <= widest and _is_level(previous.upright, word.upright)


def _is_level(first: PdfBox, second: PdfBox) -> bool:
    """Return whether two boxes share more than half the height of either."""
    top = first.top if first.top > second.top else second.top
    bottom = first.bottom if first.bottom < second.bottom else second.bottom
    twice_shared = 2 * (bottom - top)
    return twice_shared > first.bottom - first.top or twice_shared > second.bottom - second.top


def lines_of(phrases: list[PdfLine]) -> list[PdfLine]:
    """Join the phrases of one direction that a justified space, a list's marker or the order of drawing has parted."""
    rows = sorted(phrases, key=lambda phrase: phrase.baseline)
    baselines = [phrase.baseline for phrase in rows]

    def near(phrase: PdfLine, sizes: float) -> list[PdfLine]:
        reach = sizes * phrase.size
        return rows[bisect_left(baselines, phrase.baseline - reach) : bisect_right(baselines, phrase.baseline + reach)]

    drawn_in_turn = {frozenset(pair) for pair in pairwise(phrases)}
    following: dict[PdfLine, PdfLine] = {}
    for phrase in phrases:
        to_the_right = [other for other in near(phrase, _SAME_BASELINE) if other.box.left > phrase.box.left]
        if other := min(to_the_right, key=lambda other: other.box.left, default=None):
            neighbours = near(other, _NEIGHBOURING_LINES)
            if _are_one_line(phrase, other, neighbours, frozenset((phrase, other)) in drawn_in_turn):
                following[phrase] = other
    return [_joined(chain) for chain in chains_of(phrases, following)]


def chains_of(lines: list[PdfLine], following: dict[PdfLine, PdfLine]) -> list[list[PdfLine]]:
    """Return the lines as chains in which each is followed by its successor. A line is in one chain only."""
    successors = {successor: line for line, successor in following.items()}
    chains = []
    for line in lines:
        if line not in successors:
            chain = [line]
            while successors.get(following.get(chain[-1], line)) is chain[-1]:
                chain.append(following[chain[-1]])
            chains.append(chain)
    return chains


def _are_one_line(left: PdfLine, right: PdfLine, neighbours: list[PdfLine], is_drawn_in_turn: bool) -> bool:
    gap = (right.box.left - left.box.right) / max(left.size, right.size, 1)
    if not -_SAME_EDGE * 2 <= gap <= _WIDEST_JUSTIFIED_SPACE or left.visibility is not right.visibility:
        return False
    if MARKER.fullmatch(right.text if left.is_right_to_left else left.text):
        return True
    is_gutter = any(
        other is not right and abs(other.box.left - right.box.left) <= _SAME_EDGE * right.size for other in neighbours
    )
    if is_gutter:
        return gap <= _WIDEST_KERNING
    is_justified = is_drawn_in_turn and is_same_size(left.size, right.size) and not left.is_right_to_left
    return gap <= _WIDEST_SPACE or is_justified


def _joined(phrases: list[PdfLine]) -> PdfLine:
    if len(phrases) == 1:
        return phrases[0]
    return PdfLine([word for phrase in phrases for word in phrase.words])
