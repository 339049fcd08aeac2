"""Words that a reference breaks at a line's end, which an output may join, with or without the hyphen."""

import re
from collections.abc import Iterator

from ..characters import BREAK, HYPHENS, WRAP
from ..flat import Flat
from ..ranges import Match, at
from .tokens import Pairing, Tokens

_BREAK = re.compile(rf"(?<=[^\W_])[{HYPHENS}][{WRAP}{BREAK}](?=[^\W_])")
_SOFT_BREAK = re.compile(r"\xad[ \t]*\r?\n\s*(\w+)")  # in the content, since a flat text has no soft hyphens
_LINE_END = re.compile(rf"(?<=\w)[{WRAP}{BREAK}](?=(\w+))")
_HYPHENATED = re.compile(rf"[{HYPHENS}][ {WRAP}{BREAK}]?")
_OTHER_BLOCKS = ("heading", "table", "code block")  # no word runs into or out of one of these
_MOST_PARTS = 4  # of a word that a narrow column breaks several times


class WordBreaks:
    """The places where a text breaks a word at a line's end. Without a text there are none.

    A *joint* is what stands between two parts of a word: here a hyphen and a line end.
    """

    def __init__(self, flat: Flat | None = None) -> None:
        self._joints = set(_joints_of(flat)) if flat else set()
        self._joint_starts = {joint.start for joint in self._joints}

    def pairing(self, old: Tokens, new: Tokens) -> Pairing:
        """Return the pairing of two sides' tokens, with one token for each broken word that the new side has whole."""
        if self._joints:
            old_words = list(_hyphenated_words(old, self._joints))
            broken = {word for word, parts in old_words if self._is_broken(old, parts)}
            joined = broken.intersection(new.texts)
            old.join([(word, parts) for word, parts in old_words if word in joined])
            new.join([(word, parts) for word, parts in _hyphenated_words(new, set()) if word in joined])
        return Pairing(old, new)

    def _is_broken(self, tokens: Tokens, parts: range) -> bool:
        """Whether a line ends before the last part of a word."""
        return _joint_around(tokens.flat, at(tokens.starts[parts[-1]])) in self._joints

    def match_ignoring_joints(self, old: Flat, new: Flat, hole: Match) -> list[Match]:
        """Return the identical pieces of a hole whose sides differ only in white space and in respelled joints."""
        if not self._joints:
            return []
        pieces = []
        old_at, new_at = hole.old.start, hole.new.start
        while old_at < hole.old.stop and new_at < hole.new.stop:
            size = 0
            for old_position, new_position in zip(
                range(old_at, hole.old.stop), range(new_at, hole.new.stop), strict=False
            ):
                character = old.key[old_position]
                if character != new.key[new_position] or character.isspace() or old_position in self._joint_starts:
                    break
                size += 1
            if not size:
                return []
            pieces.append(Match.of(old_at, new_at, size))
            edge = Match.of(old_at + size, new_at + size, 0)
            if edge.old.start in self._joint_starts:
                if not self.is_respelled(old, new, edge):
                    return []
                old_at, new_at = _joint_around(old, edge.old).stop, _joint_around(new, edge.new).stop
            else:
                old_at, new_at = old.next_character(edge.old.start), new.next_character(edge.new.start)
        return pieces if old_at >= hole.old.stop and new_at >= hole.new.stop else []

    def is_respelled(self, old: Flat, new: Flat, gap: Match) -> bool:
        """Whether a hole or a gap is in a joint that the new side has closed, or has kept in another form."""
        if not self._joints or (joint := _joint_around(old, gap.old)) not in self._joints:
            return False
        written = _joint_around(new, gap.new)
        if not written:  # without its hyphen, `10-12` is another number
            return old.text[joint.start - 1].isalpha() and old.text[joint.stop].isalpha()
        if new.starts_a_block(written.stop) and not old.starts_a_block(joint.stop):
            return False
        return bool(_HYPHENATED.fullmatch(new.text_of(written)))


def _joints_of(flat: Flat) -> Iterator[range]:
    """Yield the joint of each word that a line's end breaks."""
    joints = [range(*joint.span()) for joint in _BREAK.finditer(flat.wrapped_text)]
    if "\xad" in flat.document.content:
        joints += _soft_joints(flat)
    for joint in joints:
        if flat.mark("code block", joint.start):
            continue
        if not flat.starts_a_block(joint.stop) or _continues_a_paragraph(flat, joint):
            yield joint


def _soft_joints(flat: Flat) -> Iterator[range]:
    """Yield the line ends that follow a soft hyphen, which are known by the words around them."""
    content = flat.document.content
    soft = {(content[found.start() - 1], found[1]) for found in _SOFT_BREAK.finditer(content)}
    for line_end in _LINE_END.finditer(flat.wrapped_text):
        if (flat.text[line_end.start() - 1], line_end[1]) in soft:
            yield range(*line_end.span())


def _continues_a_paragraph(flat: Flat, joint: range) -> bool:
    """Whether the block after a joint goes on with the paragraph before it, as at the top of a column."""
    is_other_block = any(flat.mark(name, edge) for name in _OTHER_BLOCKS for edge in (joint.start - 1, joint.stop))
    return flat.text[joint.stop].islower() and not is_other_block and not flat.mark("item", joint.stop)


def _joint_around(flat: Flat, stretch: range) -> range:
    """Return a stretch with the hyphens and the white space on both sides of it."""
    text, start, stop = flat.text, stretch.start, stretch.stop
    while start and (text[start - 1] in HYPHENS or text[start - 1].isspace()):
        start -= 1
    while stop < len(text) and (text[stop] in HYPHENS or text[stop].isspace()):
        stop += 1
    return range(start, stop)


def _hyphenated_words(tokens: Tokens, joints: set[range]) -> Iterator[tuple[str, range]]:
    """Yield each word that parts with hyphens or `joints` between them would make, with its tokens."""
    words = [index for index, text in enumerate(tokens.texts) if text[0].isalpha()]
    for rank, first in enumerate(words):
        word, last = tokens.texts[first], first
        for following in words[rank + 1 : rank + _MOST_PARTS]:
            between = range(tokens.ends[last], tokens.starts[following])
            if between not in joints and not _HYPHENATED.fullmatch(tokens.flat.key_of(between)):
                break
            if not tokens.openings.isdisjoint(range(last + 1, following + 1)):
                break
            word, last = word + tokens.texts[following], following
            yield word, range(first, last + 1)
