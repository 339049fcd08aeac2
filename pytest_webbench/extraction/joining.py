"""Chunks as one text, with their overlaps counted once.

A splitter drops the white space at a cut, and an overlap looks like text that is repeated. So each join is first guessed
from the two chunks. Where another output has the same passage in one piece, that settles it.
"""

import re
from array import array
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cached_property
from itertools import accumulate, islice, pairwise, product
from typing import NamedTuple
from unicodedata import east_asian_width

from msgspec.structs import replace

from .model import Chunk

PARAGRAPH_END = "\n\n"

_LONG_OVERLAP = 20  # characters; so many are alike at a cut only if the chunks overlap
_SHORTEST_CUT_ANYWHERE = 8  # characters; a shorter overlap is taken for one only if it is of whole words
_MOST_READINGS = 8  # of one overlap in a text that repeats itself; a shorter one is not considered
_LEAST_LIKENESS = 70  # percent; two copies of an overlap that are less alike count as two texts
_CONTEXT = 24  # characters to either side of a cut, by which it is found in another text
_NEAR_CONTEXT = 4  # are enough where the cuts before it show that it must be there
_LINE_END = 1000  # characters at each end of a line from which the gap after it is guessed

_SPACE = re.compile(r"(\s+)")
_WORD = re.compile(r"\S+")
_ALPHANUMERIC = re.compile(r"[^\W_]")
_LETTER = re.compile(r"[^\W\d_]")
_TWO_WORDS = re.compile(r"[\w.,:;!?][^\W_]")
_FENCE = re.compile(r"^[ \t]*(?:```|~~~)", re.MULTILINE)
_ITEM = re.compile(r"[ \t]*(?:[-*+]|\d{1,9}[.)]) ")
_NEXT_ITEM = re.compile(rf"\n([ \t]*+){_ITEM.pattern}")
_OWN_LINE = re.compile(r"#{1,6} |```|~~~")
_BLOCK_START = re.compile(rf"{_ITEM.pattern}|{_OWN_LINE.pattern}|[>|]|<(?:table|div|h\d|p|ul|ol)\b")
_TABLE_START = re.compile(r"[^\n]*\n[ \t|:]*-[-|: \t]*(?:\n|\Z)")
_OPEN_LINK = re.compile(r"\[[^\[\]]*\Z")
_CLOSING_SIGN = re.compile(r"[.,;:!?)](?:\s|\Z)|[。，、！？]")


class Join(NamedTuple):
    """How a chunk follows the one before: by so many characters that both have, or else after a gap."""

    overlap: int = 0
    gap: str = ""
    is_guessed: bool = False  # the gap


class _Likelihood(IntEnum):
    """How likely it is that text which ends one chunk and starts the next is an overlap."""

    CHANCE = 0
    IF_OTHERS_OVERLAP = 1
    SURE = 2


class ChunkedText:
    """The one text of some chunks. Without `joins`, those are guessed.

    `spans` has each chunk's place in `text`. `cuts` has the start of each that follows a guessed gap.
    """

    def __init__(self, chunks: Sequence[Chunk], joins: Sequence[Join] | None = None) -> None:
        self.chunks = chunks
        filled = [chunk for chunk in chunks if chunk.text.strip()]
        self._texts = [chunk.text.strip() for chunk in filled]
        self._joins = _guess_joins(filled, self._texts) if joins is None else joins
        self.spans: list[range] = []
        self.cuts: list[int] = []
        pieces: list[str] = []
        size = 0
        following = zip(self._texts, self._joins, strict=True)
        for chunk in chunks:
            start = size
            if chunk.text.strip():
                text, (overlap, gap, is_guessed) = next(following)
                start = size + len(gap) - overlap
                if is_guessed:
                    self.cuts.append(start)
                pieces += gap, text[overlap:]
                size = start + len(text)
            self.spans.append(range(start, size))
        self.text = "".join(pieces)

    @property
    def has_long_overlaps(self) -> bool:
        """Whether most chunks overlap the one before by more than chance would have it."""
        return 2 * sum(join.overlap >= _LONG_OVERLAP for join in self._joins) >= len(self._joins) > 1

    def joined_like(self, other: "OtherText", *, takes_guesses: bool) -> "ChunkedText":
        """Return the same chunks, with each join as another output has that passage.

        Where the other has a guessed gap too, `takes_guesses` says which of the two holds.
        """
        joins, texts = list(self._joins), list(self._texts)
        filled = [chunk for chunk in self.chunks if chunk.text.strip()]
        before, position = "", 0
        for index in range(1, len(texts)):
            previous, text = texts[index - 1 : index + 1]
            added = previous[joins[index - 1].overlap :]
            before = before[-_CONTEXT:] + squeezed(added)
            position += len(squeezed(added))
            overlaps = list(dict.fromkeys([joins[index].overlap, *_possible_overlaps(previous, text), 0]))
            if found := other.find_join(max(before, squeezed(previous), key=len), text, overlaps, position):
                join, position = found
                if takes_guesses or not join.is_guessed or joins[index].overlap:
                    joins[index] = join
                joins[index] = _with_own_indentation(joins[index], join, filled[index - 1], filled[index])
            elif joins[index].overlap < _LONG_OVERLAP and (mismatch := _mismatched_overlap(previous, text, other)):
                in_previous, in_text, odd_copy = mismatch
                if in_previous < len(added):
                    texts[index - 1 : index + 1] = previous[:-in_previous] + odd_copy, odd_copy + text[in_text:]
                    joins[index] = Join(len(odd_copy))
        if joins == list(self._joins):
            return self
        edited = iter(texts)
        chunks = [_with_text(chunk, next(edited)) if chunk.text.strip() else chunk for chunk in self.chunks]
        return ChunkedText(chunks, joins)


def _with_text(chunk: Chunk, text: str) -> Chunk:
    """Return a chunk with another text between the white space at its ends."""
    return replace(chunk, text=chunk.text.replace(chunk.text.strip(), text, 1))


def _with_own_indentation(join: Join, others: Join, first: Chunk, second: Chunk) -> Join:
    """Return a join with the indentation that the splitter has kept, if another output has a different one there."""
    _, kept_line_end, indentation = _space_between(first, second).rpartition("\n")
    if not kept_line_end:
        indentation = _indentation(second.text)
    is_kept = bool(kept_line_end or indentation)
    if not is_kept or "\n" not in join.gap or "\n" not in others.gap or others.gap.endswith(f"\n{indentation}"):
        return join
    return Join(0, join.gap.rpartition("\n")[0] + "\n" + indentation)


def _space_between(first: Chunk, second: Chunk) -> str:
    """Return the white space that a splitter has kept at a cut."""
    return first.text[len(first.text.rstrip()) :] + second.text[: len(second.text) - len(second.text.lstrip())]


class OtherText:
    """An output in which passages are looked up without their white space. The gaps before `cuts` are not known."""

    def __init__(self, text: str, cuts: Sequence[int] = ()) -> None:
        self._parts = _SPACE.split(text)
        self._letters = "".join(self._parts[::2])
        self._word_ends = array("q", accumulate(map(len, self._parts[::2])))
        self._cuts = set(cuts)

    @cached_property
    def _part_ends(self) -> "array[int]":
        return array("q", accumulate(map(len, self._parts)))

    def find(self, ending: str, opening: str, near: int) -> int | None:
        """Return the position between two texts that follow each other, by preference at or after `near`."""
        passage = ending + opening
        start = self._letters.find(passage, max(0, near - len(ending)))
        if start < 0:
            start = self._letters.rfind(passage)
        return start + len(ending) if start >= 0 else None

    def find_join(self, before: str, text: str, overlaps: list[int], near: int) -> tuple[Join, int] | None:
        """Return the join by the first overlap with which a chunk follows `before` here, and its position."""
        for context, overlap in product((_CONTEXT, _NEAR_CONTEXT), overlaps):
            reach = max(overlaps) + context
            position = self.find(before[-reach:], squeezed(text[overlap:reach]), near)
            if position is not None and (context == _CONTEXT or abs(position - near) <= _CONTEXT):
                return Join(overlap) if overlap else self._join_at(position), position
        return None

    def _join_at(self, position: int) -> Join:
        """Return the join for a cut at a position, with no overlap.

        A word stays in two even if this text has it whole, since this may be the one that has glued two together.
        """
        index = bisect_left(self._word_ends, position)
        if self._word_ends[index] == position:
            is_guessed = bool(self._cuts) and self._part_ends[2 * index + 1] in self._cuts
            return Join(0, self._parts[2 * index + 1], is_guessed)
        if may_be_two_words(self._letters[position - 1 : position + 1]):
            return Join(0, " ", is_guessed=True)
        return Join()


def _mismatched_overlap(previous: str, text: str, other: OtherText) -> tuple[int, int, str] | None:
    """Find an overlap whose two copies differ, and of which the other output has one.

    Return its size in each chunk and the copy that the other lacks, which is then judged in place of both.
    """
    from rapidfuzz import fuzz

    first_word, last_word = text.split(maxsplit=1)[0], previous.rsplit(maxsplit=1)[-1]
    starts = [word.start() for word in _WORD.finditer(previous) if word[0] == first_word][-_MOST_READINGS:]
    stops = [word.end() for word in _WORD.finditer(text) if word[0] == last_word][:_MOST_READINGS]
    likeness = {(start, stop): fuzz.ratio(previous[start:], text[:stop]) for start, stop in product(starts, stops)}
    for start, stop in sorted(likeness, key=likeness.__getitem__, reverse=True):
        copies = previous[start:], text[:stop]
        if max(map(len, copies)) < _LONG_OVERLAP or likeness[start, stop] < _LEAST_LIKENESS:
            continue
        ending, opening = squeezed(previous[:start])[-_CONTEXT:], squeezed(text[stop:])[:_CONTEXT]
        odd = [copy for copy in copies if other.find(ending, squeezed(copy) + opening, 0) is None]
        if len(odd) == 1:
            return len(copies[0]), stop, odd[0]
    return None


def squeezed(text: str) -> str:
    """Return a text without its white space."""
    return "".join(text.split())


def may_be_two_words(pair: str) -> bool:
    """Whether a space between two characters decides if they are in one word or in two."""
    return bool(_TWO_WORDS.fullmatch(pair)) and not _is_wide(pair)


def _is_wide(characters: str) -> bool:
    """Whether any of these characters is Chinese or Japanese, between which no space stands."""
    return any(east_asian_width(character) in "WF" and not "가" <= character <= "힣" for character in characters)


def _possible_overlaps(previous: str, text: str) -> Iterator[int]:
    """Yield the sizes of the texts that both end one chunk and start the next, the longest first."""

    def sizes() -> Iterator[int]:
        opening = text[:_SHORTEST_CUT_ANYWHERE]
        start = previous.find(opening, max(0, len(previous) - len(text)))
        while start >= 0:
            if text.startswith(previous[start:]):
                yield len(previous) - start
            start = previous.find(opening, start + 1)
        yield from (size for size in range(len(opening) - 1, 0, -1) if previous.endswith(text[:size]))

    # A chunk that only repeats the one before is no overlap.
    return islice((size for size in sizes() if size < len(previous)), _MOST_READINGS)


def _likelihood(previous: str, text: str, size: int, *, is_on_another_page: bool) -> _Likelihood:
    """Return how likely an overlap of this size is. On another page, a short line is a footer that is like a header."""
    shared, before, after = text[:size], previous[-size - 1], text[size : size + 1] or "\n"
    has_words = bool(_ALPHANUMERIC.search(shared))
    opens_a_line = previous[:-size].rstrip(" \t").endswith("\n")
    closes_a_line = (text[size:] + "\n").lstrip(" \t").startswith("\n")
    may_be_a_heading = opens_a_line and not closes_a_line and "\n" not in shared  # that its paragraph starts with too
    is_of_words = (before + after).isspace()
    is_long = size >= _LONG_OVERLAP or (
        size >= _SHORTEST_CUT_ANYWHERE and is_of_words and " " in shared and not opens_a_line
    )
    if is_long and has_words and not may_be_a_heading:
        return _Likelihood.SURE
    if is_on_another_page and ((opens_a_line and closes_a_line) or not _LETTER.search(shared)):
        return _Likelihood.CHANCE
    if opens_a_line and closes_a_line:
        return _Likelihood.SURE if _LETTER.search(shared) else _Likelihood.IF_OTHERS_OVERLAP
    if has_words and (size >= _SHORTEST_CUT_ANYWHERE or is_of_words):
        return _Likelihood.IF_OTHERS_OVERLAP
    return _Likelihood.CHANCE


def _guess_overlaps(chunks: Sequence[Chunk], texts: Sequence[str]) -> list[int]:
    """Return for each chunk but the first how much of it the one before has too."""
    readings = []
    for (first, second), (previous, text) in zip(pairwise(chunks), pairwise(texts), strict=True):
        is_apart = _are_on_different_pages(first, second)
        sizes = _possible_overlaps(previous, text)
        readings.append({size: _likelihood(previous, text, size, is_on_another_page=is_apart) for size in sizes})
    best = [max(reading.values(), default=_Likelihood.CHANCE) for reading in readings]
    others_overlap = _Likelihood.SURE in best or 2 * best.count(_Likelihood.IF_OTHERS_OVERLAP) > len(best) > 1
    needed = _Likelihood.IF_OTHERS_OVERLAP if others_overlap else _Likelihood.SURE
    return [max((size for size in reading if reading[size] >= needed), default=0) for reading in readings]


def _are_on_different_pages(first: Chunk, second: Chunk) -> bool:
    return (first.page, first.label) != (second.page, second.label)


def _guess_joins(chunks: Sequence[Chunk], texts: Sequence[str]) -> list[Join]:
    """Return a join for each chunk. `texts` are theirs without white space at the ends, and none is empty."""
    joins = [Join(0, _indentation(chunk.text)) for chunk in chunks[:1]]
    line, fences = "", 0
    for index, overlap in enumerate(_guess_overlaps(chunks, texts), 1):
        added = joins[-1].gap + texts[index - 1][joins[-1].overlap :]
        fences += len(_FENCE.findall(added))
        line = (line + added).rpartition("\n")[2]
        line = line[:_LINE_END] + line[_LINE_END:][-_LINE_END:]
        if overlap:
            joins.append(Join(overlap))
            continue
        gap = "\n" if fences % 2 else _guess_gap(chunks[index - 1], chunks[index], line.strip())
        if "\n" in gap:
            gap += _indentation(chunks[index].text) or _stripped_indentation(line, texts[index])
        joins.append(Join(0, gap, is_guessed=True))
    return joins


def _indentation(text: str) -> str:
    """Return the white space before a text's first line. One space is the end of a gap between words."""
    indentation = text[: len(text) - len(text.lstrip())].rpartition("\n")[2]
    return "" if indentation == " " or indentation.strip(" \t") else indentation


def _stripped_indentation(line: str, text: str) -> str:
    """Return what a chunk's first list item has lost, if the items before and after it are indented alike."""
    following = _NEXT_ITEM.search(text)
    if _ITEM.match(line) and _ITEM.match(text) and following and _indentation(line) == following[1]:
        return following[1]
    return ""


def continues_a_table(line: str, text: str, start: int = 0) -> bool:
    """Whether a text, from `start` on, goes on with the rows of the Markdown table that a line is in."""
    return line.startswith("|") and text.startswith("|", start) and not _TABLE_START.match(text, start)


def _guess_gap(first: Chunk, second: Chunk, line: str) -> str:
    """Return the white space that keeps Markdown whole between two chunks. `line` is the last one so far."""
    text = second.text.lstrip()
    opening = text.partition("\n")[0].rstrip()
    kept = _space_between(first, second)
    if line.startswith("|") and (not line.endswith("|") or (opening.endswith("|") and not opening.startswith("|"))):
        return " "  # inside a row
    if continues_a_table(line, text) or (_ITEM.match(line) and _ITEM.match(text)):
        return "\n"
    if kept.count("\n") > 1 or _are_on_different_pages(first, second) or _OWN_LINE.match(line):
        return PARAGRAPH_END
    if _BLOCK_START.match(text) or line.startswith("|"):
        return PARAGRAPH_END
    if not kept and _CLOSING_SIGN.match(text):
        return ""
    has_open_markup = line.count("**") % 2 or line.count("`") % 2 or _OPEN_LINK.search(line)
    if kept == " " or has_open_markup or text[0].islower():
        return " "
    return PARAGRAPH_END
