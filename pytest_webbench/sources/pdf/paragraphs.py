"""Lines as paragraphs, and whether the page makes sure where each goes on and where it ends."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

from ...diff.characters import IS_WIDE, words_in
from ..records import ParagraphKind
from .lines import BULLETS, CAPTION, MARKER, PdfLine, chains_of, is_apart, is_same_size
from .words import LINE_END_HYPHEN, PdfBox, box_around

# In sizes of the type:
_WIDEST_LEADING = 2.6  # from one baseline to the next; a little more than double spacing
_LEAST_LEADING = 0.6
_USUAL_LEADING = 1.35  # where the page shows no wrapped line
_PARAGRAPH_SPACE = 0.22  # more than between the lines of one paragraph
_TALL_SIGN_SPACE = 0.7  # the same inside a sentence, where a formula may push two lines apart
_SPACE = 0.3
_INDENT = 0.6
_BULLET_REACH = 3  # how far before its text a bullet may be drawn

# Shares of a column's width that a wrapped line leaves free, with the next word added:
MOST_ROOM = 0.25
_MOST_ROOM_IN_A_SENTENCE = 0.4

SAME_TYPE = 0.95  # lines are of one type if their sizes are within this share
_SAME_RECOGNISED_TYPE = 0.6  # a recogniser guesses each line's size
_FULL_LINE_WORDS = 4
_NEAR_LINES = 4  # above and below, which show how wide a line may be
_LEAST_VERSES = 3
_LEAST_FULL_SHARE = 0.75  # of the lines of wrapped prose, without its last
_SENTENCE_END = re.compile(r"[.!?:。！？؟।][\"'”’»)\]」』]*\d{0,2}$")
_PAUSE = re.compile(r"[.!?:;,—。！？，、]\W*$")


@dataclass(eq=False)
class PdfParagraph:
    """Lines that belong together, and what later steps find them to be."""

    lines: list[PdfLine]
    bullet: PdfBox | None = None  # one that is drawn as a shape
    is_set_off: bool = False  # from the line above it, by white space or an indent
    is_wrapped: bool = False  # it is prose over several lines, and no poem or address
    box: PdfBox = field(init=False)
    column: PdfBox = field(init=False)
    flow: object = None  # those with one flow have a sure order; None for the document's main text
    kind: ParagraphKind | None = None
    may_be_a_cell: bool = False
    is_title: bool = False
    level: int = 1
    lists: tuple[bool, ...] = (False,)
    knows_depth: bool = False  # of an item
    may_be_in_a_list: bool = False  # as a further paragraph of an item

    def __post_init__(self) -> None:
        self.box = self.column = box_around(line.box for line in self.lines)

    @property
    def size(self) -> float:
        return self.lines[0].size

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def word_count(self) -> int:
        return sum(line.word_count for line in self.lines)

    @property
    def is_bold(self) -> bool:
        return all(line.is_bold for line in self.lines)

    @property
    def marker(self) -> str:
        """The bullet or number that is typed before its text, if any."""
        return marker_of(self.lines[0])


def marker_of(line: PdfLine) -> str:
    """Return what may be a list's marker at the start of a line."""
    first, _, rest = line.text.partition(" ")
    if first[0] in BULLETS and len(line.text) > 1:
        return first[0]
    return first if rest and (MARKER.fullmatch(first) or line.starts_with_a_symbol) else ""


def prose_words(text: str) -> int:
    """Count the words that are neither numbers nor names, as labels mostly are. In a script without spaces, letters count."""
    return sum(word[0].isalpha() and not word[0].isupper() for word in words_in(text))


def ends_a_sentence(line: PdfLine) -> bool:
    return bool(_SENTENCE_END.search(line.text))


def goes_on(line: PdfLine, following: PdfLine) -> bool:
    """Return whether the words of two lines show that a sentence runs from one into the other."""
    first = following.text[0]
    has_no_case = first.isalpha() and not first.isupper()
    is_hyphenated = line.text.endswith(LINE_END_HYPHEN)
    return (has_no_case or is_hyphenated) and not ends_a_sentence(line) and not marker_of(following)


def room_after(line: PdfLine, following: PdfLine, column: PdfBox) -> float:
    """Return the share of a column that would be left free if a line also had the first word of the next."""
    if line.text.endswith(LINE_END_HYPHEN):
        return 0
    words = following.words
    width = words[0].upright.width
    for previous, word in pairwise(words):
        if is_apart(previous, word):
            break
        width += word.upright.width
    if IS_WIDE.match(following.text):  # such a line may wrap at any character
        width = following.size
    free = line.box.left - column.left if line.is_right_to_left else column.right - line.box.right
    return (free - width - _SPACE * line.size) / (column.width or 1)


def paragraphs_of(lines: list[PdfLine], dots: list[PdfBox], *, is_recognised: bool) -> list[PdfParagraph]:
    """Return the paragraphs of lines that run in one direction. `dots` are the shapes that may be bullets."""
    stacks = chains_of(lines, _lines_below(lines))
    splitter = _Splitter(stacks, dots, _SAME_RECOGNISED_TYPE if is_recognised else SAME_TYPE)
    return [paragraph for stack in stacks for paragraph in splitter.paragraphs(stack)]


def _lines_below(lines: list[PdfLine]) -> dict[PdfLine, PdfLine]:
    """Return the next line below each, where neither has a second neighbour on that side."""
    rows = sorted(lines, key=lambda line: line.baseline)
    baselines = [line.baseline for line in rows]
    pairs: list[tuple[PdfLine, PdfLine]] = []
    for line in rows:
        first = bisect_right(baselines, line.baseline + _LEAST_LEADING * line.size)
        last = bisect_right(baselines, line.baseline + _WIDEST_LEADING * line.size)
        below = [
            other for other in rows[first:last] if other.box.left < line.box.right and line.box.left < other.box.right
        ]
        pairs += ((line, other) for other in below if other.baseline - below[0].baseline < _LEAST_LEADING * line.size)
    nearest_above: dict[PdfLine, float] = {other: line.baseline for line, other in pairs}
    pairs = [
        (line, other) for line, other in pairs if nearest_above[other] - line.baseline < _LEAST_LEADING * line.size
    ]
    uppers, lowers = Counter(line for line, _ in pairs), Counter(other for _, other in pairs)
    return {line: other for line, other in pairs if uppers[line] == lowers[other] == 1}


def _leading(line: PdfLine, following: PdfLine) -> float:
    return (following.baseline - line.baseline) / (following.size or 1)


def _indent(line: PdfLine, following: PdfLine) -> float:
    """Return how much further in the following line starts, in sizes of its type."""
    shift = line.box.right - following.box.right if line.is_right_to_left else following.box.left - line.box.left
    return shift / (following.size or 1)


class _Splitter:
    """Cuts stacks of lines into paragraphs."""

    def __init__(self, stacks: list[list[PdfLine]], dots: list[PdfBox], same_type: float) -> None:
        self._same_type = same_type
        self._dots = sorted(dots, key=lambda dot: dot.bottom)
        # Where a sentence goes on in the next line, the page shows how it sets the lines of one paragraph.
        wraps = defaultdict(list)
        for stack in stacks:
            for line, following in pairwise(stack):
                if goes_on(line, following) and line.word_count >= _FULL_LINE_WORDS:
                    wraps[round(line.size)].append(_leading(line, following))
        self._usual_leadings = {size: median(leadings) for size, leadings in wraps.items()}

    def paragraphs(self, stack: list[PdfLine]) -> Iterator[PdfParagraph]:
        lines, is_set_off = stack[:1], True
        for index, line in enumerate(stack[1:], 1):
            column = box_around(near.box for near in (*lines[-_NEAR_LINES:], *stack[index : index + _NEAR_LINES]))
            is_next_set_off = self._is_set_off(lines, line, column)
            if is_next_set_off or self._starts_anew(lines, line, column):
                yield PdfParagraph(lines, self._bullet_of(lines[0]), is_set_off)
                lines, is_set_off = [], is_next_set_off
            lines.append(line)
        yield PdfParagraph(lines, self._bullet_of(lines[0]), is_set_off)

    def _bullet_of(self, line: PdfLine) -> PdfBox | None:
        """Return the small shape that is drawn just before a line."""
        first = bisect_right(self._dots, line.baseline - line.size / 2, key=lambda dot: dot.bottom)
        last = bisect_right(self._dots, line.baseline + _SPACE * line.size, key=lambda dot: dot.bottom)
        for dot in self._dots[first:last]:
            distance = dot.left - line.box.right if line.is_right_to_left else line.box.left - dot.right
            if 0 <= distance <= _BULLET_REACH * line.size:
                return dot
        return None

    def _is_set_off(self, lines: list[PdfLine], line: PdfLine, column: PdfBox) -> bool:
        """Return whether white space or an indent parts a line from the paragraph above it."""
        last = lines[-1]
        usual = self._usual_leadings.get(round(last.size), _USUAL_LEADING)
        if len(lines) > 1:
            usual = max(_leading(lines[-2], last), min(usual, _USUAL_LEADING))
        is_full = room_after(last, line, column) <= 0
        is_unfinished = goes_on(last, line) or (
            is_full and last.word_count > 2 * _FULL_LINE_WORDS and not ends_a_sentence(last)
        )
        if _leading(last, line) > usual + (_TALL_SIGN_SPACE if is_unfinished else _PARAGRAPH_SPACE):
            return True
        if line.is_raised(line.words[0]) and ends_a_sentence(last):  # a note's mark
            return True
        may_hang = len(lines) == 1 and is_full
        return _indent(last, line) > _INDENT and ends_a_sentence(last) and not may_hang

    def _starts_anew(self, lines: list[PdfLine], line: PdfLine, column: PdfBox) -> bool:
        """Return whether a line is no wrapped rest of the paragraph above it, by its type, its start or the room there."""
        last = lines[-1]
        room = room_after(last, line, column)
        if not is_same_size(last.size, line.size, self._same_type) or self._bullet_of(line):
            return True
        if CAPTION.match(line.text) and not (
            last.word_count > _FULL_LINE_WORDS and room <= 0 and line.font == last.font and prose_words(last.text)
        ):
            return True
        if marker := marker_of(line):
            is_a_sibling = bool(marker_of(lines[0])) and abs(_indent(lines[0], line)) < 1
            may_wrap = room <= 0 and last.word_count >= _FULL_LINE_WORDS and not _PAUSE.search(last.text)
            return marker in BULLETS or is_a_sibling or not may_wrap
        if len(lines) > 1 and _indent(last, line) < -_INDENT and not goes_on(last, line):
            return not _is_centred(last, line)
        if goes_on(last, line) and not IS_WIDE.match(line.text) and not line.is_right_to_left:
            return len(lines) == 1 and room > _MOST_ROOM_IN_A_SENTENCE and last.font != line.font
        if last.is_bold != line.is_bold and last.words[-1].font.is_bold != line.words[0].font.is_bold:
            return ends_a_sentence(last) or (len(lines) == 1 and last.is_bold) or room > 0
        if last.is_bold and line.is_bold and len(lines) < _LEAST_VERSES and not ends_a_sentence(last):
            return room > _MOST_ROOM_IN_A_SENTENCE and not _is_centred(last, line)
        if ends_a_sentence(last):
            return room > 0
        return room > MOST_ROOM and (len(lines) == 1 or not _PAUSE.search(last.text)) and not goes_on(last, line)


def _is_centred(line: PdfLine, following: PdfLine) -> bool:
    left, right = following.box.left - line.box.left, line.box.right - following.box.right
    return abs(left) > line.size and abs(left - right) < line.size


def settle_wraps(paragraph: PdfParagraph) -> None:
    """Find whether a paragraph is wrapped prose, and mark the lines in which it surely goes on. Its column is known."""
    joints = list(pairwise(paragraph.lines))
    if (
        not joints
        or _is_verse(paragraph)
        or all(line.font.is_fixed_pitch and not goes_on(line, following) for line, following in joints)
    ):
        return
    is_flush = len(joints) >= _LEAST_VERSES and all(room_after(*joint, paragraph.box) <= 0 for joint in joints)
    column = paragraph.box if is_flush else paragraph.column
    full = [(line, following) for line, following in joints if room_after(line, following, column) <= MOST_ROOM]
    is_prose = ends_a_sentence(paragraph.lines[-1]) or any(goes_on(*joint) for joint in joints)
    has_long_lines = median(line.word_count for line, _ in joints) >= _FULL_LINE_WORDS
    paragraph.is_wrapped = is_prose and has_long_lines and len(full) >= _LEAST_FULL_SHARE * len(joints)
    if paragraph.is_wrapped:
        for line, following in full:
            is_unfinished = not _PAUSE.search(line.text) and room_after(line, following, column) <= 0
            following.is_gap_sure = goes_on(line, following) or is_unfinished


def _is_verse(paragraph: PdfParagraph) -> bool:
    """Return whether the lines end where the words pause, or all start with a capital, as wrapped lines seldom do."""
    lines = paragraph.lines
    if len(lines) < _LEAST_VERSES:
        return False
    pauses = sum(bool(_PAUSE.search(line.text)) for line in lines[:-1])
    has_capitals = all(line.text.lstrip("\"'“‘")[:1].isupper() and not line.text.isupper() for line in lines)
    return has_capitals or (pauses >= 2 and 2 * pauses >= len(lines))
