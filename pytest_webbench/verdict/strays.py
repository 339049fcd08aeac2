"""What a source says of text in an output that is not aligned with it."""

import re
from functools import cached_property

from ..diff.characters import MOJIBAKE, has_words, squeezed, words_in
from ..diff.gaps import has_image
from ..diff.ranges import at, overlap
from ..sources.witness import Witness
from .faults import Faults
from .signs import Sign

_CODE_SIGN = re.compile(
    r"""\]\(|!\[|</?[a-zA-Z][^<>]*>|[{}]|[a-z]:[^;\n]{1,60};|\w\(["')\w]|\);|=\s*["'\[]|&&|\|\||["']\s*:|&#?\w+;"""
)
_CODE_SPACING = 120  # characters: scripts, styles and markup have such a sign at least this often
_TELLING_SIGNS = 20  # or so many in all, since they may hold long data
_MARKUP_SIGNS = re.compile(r"[-*_|#`~:+>\[\]()!\\\s]+")
_MARKER = re.compile(r"\W{1,3}|\W?(?:[\d.]+|[a-zA-Z]|[ivxlIVXL]+)[.)]|[\d.]+")
_SMALL_MARKS = ("link", "sup", "footnote mark")
_TELLING_WORDS = 4  # a shorter line may be a label that the extractor adds


class Strays:
    """`own` leads from the source to the output that has the text, and `other` to the one that lacks it."""

    def __init__(self, witness: Witness, own: Faults, other: Faults) -> None:
        self._witness, self._own, self._other = witness, own, other
        self._source, self._output = own.judge, own.output

    def is_debris(self, stretch: range) -> bool:
        """Whether it is a script, a style sheet or broken markup, that the source does not offer for reading."""
        text = self._output.text_of(stretch)
        if (
            len(_CODE_SIGN.findall(text)) < min(len(text) / _CODE_SPACING, _TELLING_SIGNS)
            or not self._witness.has_markup
        ):
            return False
        return has_words(text) and self._witness.prose.has_most_of(text) is False

    def within_a_block(self, stretch: range, left: int | None, right: int | None) -> Sign:
        """`left` and `right` are where the source has its neighbours in the line, if in a block that is kept."""
        witness, output = self._witness, self._output
        gaps = self._gaps(left, right)
        stood_for = [part for gap in gaps if (part := self._source.trimmed(gap))]
        if output.marked("formula", stretch) or any(has_image(self._source, gap) for gap in gaps):
            return Sign.UNKNOWN
        if MOJIBAKE.search(output.text[stretch.start : stretch.stop + 1]) and not self._is_garbled_itself:
            return Sign.FOREIGN
        if any(witness.is_doubtful(range(gap.start - 1, gap.stop + 1)) for gap in gaps):
            return Sign.UNKNOWN
        if stood_for:  # wrong text is no worse than none, and no better
            is_right_in_other = any(any(self._other.alignment.forward.within(part)) for part in stood_for)
            return Sign.FOREIGN if is_right_in_other else Sign.UNKNOWN
        if self._may_be_generated(stretch) or (not witness.has_all_text and (len(gaps) > 1 or None in (left, right))):
            return Sign.UNKNOWN
        if not has_words(output.text_of(stretch)):
            return Sign.FOREIGN
        return Sign.FOREIGN if witness.unseen.has_passage(output, stretch) is False else Sign.UNKNOWN

    @cached_property
    def _is_garbled_itself(self) -> bool:
        return bool(MOJIBAKE.search(self._source.text))

    def _gaps(self, left: int | None, right: int | None) -> list[range]:
        """The source's unmatched text beside each neighbour, inside that one's block."""
        forward, gaps = self._own.alignment.forward, []
        if left is not None:
            gaps.append(overlap(forward.gap_at(left + 1, len(self._source.text)), self._witness.block_at(left)))
        if right is not None:
            gaps.append(overlap(forward.gap_at(right, len(self._source.text)), self._witness.block_at(right)))
        return list({(gap.start, gap.stop): gap for gap in gaps}.values())

    def _may_be_generated(self, stretch: range) -> bool:
        """A list's marker or a footnote's number is shown to readers without being in the text."""
        output = self._output
        if output.opens_line(stretch.start) and _MARKER.fullmatch(output.text_of(stretch)):
            return (
                output.is_plain or not self._witness.has_markup or not _MARKUP_SIGNS.fullmatch(output.text_of(stretch))
            )
        return not self._witness.has_markup and any(output.marked(name, stretch) for name in _SMALL_MARKS)

    def on_its_own(self, stretch: range) -> Sign:
        """For text with no kept neighbour."""
        text = self._output.text_of(stretch)
        if not self._witness.has_all_text or self._output.marked("formula", stretch):
            return Sign.UNKNOWN
        if _MARKUP_SIGNS.fullmatch(text):
            is_typed = self._output.is_line(stretch) and not self._output.is_plain
            return Sign.DEBRIS if is_typed and not self._has_nearby(stretch) else Sign.UNKNOWN
        is_telling = len(words_in(text)) >= _TELLING_WORDS and self._is_from_this_source
        return Sign.FOREIGN if is_telling and self._witness.unseen.has_most_of(text) is False else Sign.UNKNOWN

    def _has_nearby(self, stretch: range) -> bool:
        """Whether the source has these signs between the matches around them."""
        first, second = sorted(self._own.alignment.backward.neighbours(stretch.start, len(self._source.text)))
        return squeezed(self._output.text_of(stretch)) in squeezed(self._source.text[first:second])

    @cached_property
    def _is_from_this_source(self) -> bool:
        """It is not if scripts have filled the page, or the extractor has fetched another."""
        return 2 * sum(len(match.new) for match in self._own.alignment.matches) > len(self._output.text)

    def place_of(self, stretch: range) -> range:
        """Where in the source it stands: at the last text before it that the source has."""
        before, after = self._own.alignment.backward.neighbours(stretch.start, len(self._source.text))
        if self._output.opens_line(stretch.start) and not self._output.is_line(stretch):
            return at(after)
        return at(max(0, before - 1))
