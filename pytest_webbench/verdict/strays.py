"""What a source says of text in an output that is not aligned with it."""

import re
from functools import cached_property

from rapidfuzz import fuzz

from ..diff import budgets
from ..diff.characters import DISTINCTIVE_WORDS, MOJIBAKE, has_words, without_white_space, word_count
from ..diff.classify.gaps import has_image
from ..diff.ranges import at, overlap
from ..sources.model import SourceText
from .faults import Faults
from .signs import Sign

_CODE_SIGN = re.compile(
    r"""\]\(|!\[|</?[a-zA-Z][^<>]*>|[{}]|[a-z]:[^;\n]{1,60};|\w\(["')\w]|\);|=\s*["'\[]|&&|\|\||["']\s*:|&#?\w+;"""
)
_CODE_SPACING = 120  # characters: scripts, styles and markup have such a sign at least this often
_TELLING_SIGNS = 20  # or so many in all, since they may hold long data
_EMBEDDED_DATA = re.compile(r"\]\(data:\S+$")
_LABEL = re.compile(r"[^\W\d][\w ]{0,40}:(?!\S)")  # as in `Slide 1:`
_GLOSS = re.compile(r"\(.+\)")
_LIKENESS = 60  # per cent
_LIKENESS_CHARS = 300
_MARKUP_SIGNS = re.compile(r"[-*_|#`~:+>\[\]()!\\\s]+")
MARKER = re.compile(r"\W{1,3}|o|\[[ x]\]|\W?(?:[\d.]+|[a-zA-Z]|[ivxlIVXL]+)[.)]|[\d.]+")
_SMALL_MARKS = ("link", "sup", "footnote mark")


class Strays:
    """`own` leads from the source to the output that has the text, and `other` to the one that lacks it."""

    def __init__(self, witness: SourceText, own: Faults, other: Faults) -> None:
        self._witness, self._own, self._other = witness, own, other
        self._source, self._output = own.judge, own.output

    def is_debris(self, stretch: range) -> bool:
        """Whether it is a script, a style sheet or broken markup, that the source does not offer for reading."""
        text = self._output.text_of(stretch)
        if not self._witness.has_markup:  # a document may show code in a picture
            return bool(_EMBEDDED_DATA.search(text))
        if len(_CODE_SIGN.findall(text)) < min(len(text) / _CODE_SPACING, _TELLING_SIGNS):
            return False
        return has_words(text) and self._witness.prose.has_most_of(text) is False

    def within_a_block(self, stretch: range, left: int | None, right: int | None) -> Sign:
        """`left` and `right` are where the source has its neighbours in the line, if in a block that is kept."""
        witness, output = self._witness, self._output
        gaps = self._gaps(left, right)
        stood_for = [part for gap in gaps if (part := self._source.trimmed(gap))]
        if output.marked("formula", stretch) or any(has_image(self._source, gap) for gap in gaps):
            return Sign.UNKNOWN
        if stood_for and not any(any(self._other.alignment.forward.within(part)) for part in stood_for):
            return Sign.STAND_IN
        is_garbled = MOJIBAKE.search(output.text, stretch.start, stretch.stop + 1)
        if not is_garbled and any(witness.is_doubtful(range(gap.start - 1, gap.stop + 1)) for gap in gaps):
            return Sign.UNKNOWN
        if stood_for:
            return Sign.FOREIGN
        if self._may_be_generated(stretch) or (not witness.has_all_text and (len(gaps) > 1 or None in (left, right))):
            return Sign.UNKNOWN
        if not has_words(output.text_of(stretch)):
            return Sign.FOREIGN
        return Sign.FOREIGN if witness.unseen.has_passage(output, stretch) is False else Sign.UNKNOWN

    def _gaps(self, left: int | None, right: int | None) -> list[range]:
        """The source's unmatched text beside each neighbour, inside that one's block."""
        forward, gaps = self._own.alignment.forward, []
        if left is not None:
            gaps.append(
                overlap(forward.unmatched_around(left + 1, len(self._source.text)), self._witness.block_at(left))
            )
        if right is not None:
            gaps.append(overlap(forward.unmatched_around(right, len(self._source.text)), self._witness.block_at(right)))
        return list({(gap.start, gap.stop): gap for gap in gaps}.values())

    def _may_be_generated(self, stretch: range) -> bool:
        """A list's marker, a footnote's number, a label or a title in brackets, which the extractor makes."""
        output, has_markup = self._output, self._witness.has_markup
        text = output.text_of(stretch)
        if output.opens_line(stretch.start) and MARKER.fullmatch(text):
            return output.is_plain or not has_markup or not _MARKUP_SIGNS.fullmatch(text)
        if (output.opens_line(stretch.start) and _LABEL.fullmatch(text)) or _GLOSS.fullmatch(text):
            return bool(_LABEL.match(text) or self._witness.unseen.has(text))
        return not has_markup and any(output.marked(name, stretch) for name in _SMALL_MARKS)

    def on_its_own(self, stretch: range) -> Sign:
        """For text with no kept neighbour."""
        text = self._output.text_of(stretch)
        if not self._witness.has_all_text or self._output.marked("formula", stretch):
            return Sign.UNKNOWN
        if _MARKUP_SIGNS.fullmatch(text):
            is_typed = self._output.is_line(stretch) and not self._output.is_plain
            return Sign.DEBRIS if is_typed and not self._has_nearby(stretch) else Sign.UNKNOWN
        # A short line may be a label that the extractor adds.
        if word_count(text) < DISTINCTIVE_WORDS or _LABEL.match(text) or not self._is_from_this_source:
            return Sign.UNKNOWN
        if self._witness.unseen.has_most_of(text) is False and not self._stands_for_missing_text(stretch):
            return Sign.FOREIGN
        return Sign.UNKNOWN

    def _between_matches(self, stretch: range) -> range:
        """The part of the source between the matches around a stretch."""
        return range(*sorted(self._own.alignment.backward.neighbours(stretch.start, len(self._source.text))))

    def _has_nearby(self, stretch: range) -> bool:
        return without_white_space(self._output.text_of(stretch)) in without_white_space(
            self._source.text_of(self._between_matches(stretch))
        )

    def _stands_for_missing_text(self, stretch: range) -> bool:
        """Whether it is a garbled form of a passage that the other output lacks as well."""
        gap, text = self._source.trimmed(self._between_matches(stretch)), self._output.key_of(stretch)
        if not gap or any(self._other.alignment.forward.within(gap)):
            return False
        likeness = fuzz.partial_ratio(text[:_LIKENESS_CHARS], self._source.key_of(gap[: budgets.REPEAT_REACH]))
        return self._witness.is_all_content or likeness >= _LIKENESS or bool(MOJIBAKE.search(text))

    @cached_property
    def _is_from_this_source(self) -> bool:
        """It is not if scripts have filled the page, or the extractor has fetched another."""
        return 2 * sum(len(match.new) for match in self._own.alignment.matches) > len(self._output.text)

    def place_of(self, stretch: range) -> range:
        """Where in the source it stands: at the last text before it that the source has."""
        before, after = self._own.alignment.backward.neighbours(stretch.start, len(self._source.text))
        opens_a_kept_line = self._output.opens_line(stretch.start) and not self._output.is_line(stretch)
        if (opens_a_kept_line or not before) and after < len(self._source.text):
            return at(after)
        return at(max(0, before - 1))
