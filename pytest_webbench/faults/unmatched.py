"""Why an output has text that is not aligned with its source."""

import re
from collections import Counter
from enum import Enum, auto
from functools import cached_property

from ..diff.characters import DISTINCTIVE_WORDS, MOJIBAKE, has_words, without_white_space, word_count, words_in
from ..diff.classify.markup import is_covered
from ..diff.flat import Flat
from ..diff.places import Places
from ..diff.ranges import PositionMap
from ..diff.repeats import has_extra_copies
from ..sources.model import SourceText
from ..sources.searching import Haystack, letters_of
from .words import word_counts

_CODE_SIGN = re.compile(
    r"""\]\(|!\[|</?[a-zA-Z][^<>]*>|[{}]|[a-z]:[^;\n]{1,60};|\w\(["')\w]|\);|=\s*["'\[]|&&|\|\||["']\s*:|&#?\w+;"""
)
_CODE_SPACING = 120  # characters: scripts, styles and markup have such a sign at least this often
_ENOUGH_CODE_SIGNS = 20  # or so many in all, since they may hold long data
_EMBEDDED_DATA = re.compile(r"\]\(data:\S+$")
_LABEL = re.compile(r"[^\W\d][\w ]{0,40}:(?!\S)")  # as in `Slide 1:`
_LEADER = re.compile(r"[._… ]{4,}")
_GLYPH_FORM = re.compile("[\ufb1d-\ufdcf\ufe70-\ufefc]")
_GLOSS = re.compile(r"\(.+\)")
_MARKUP_SIGNS = re.compile(r"[-*_|#`~:+>\[\]()!\\\s]+")
LIST_MARKER = re.compile(r"\W{1,3}|o|\[[ x]\]|\W?(?:[\d.]+|[a-zA-Z]|[ivxlIVXL]+)[.)]|[\d.]+")
_SMALL_MARKS = ("link", "sup", "footnote mark")
_MADE_BY_THE_EXTRACTOR = ("front matter", "footnote mark", "formula")


class Reason(Enum):
    INVENTED = auto()  # the source does not have it
    REPEATED = auto()  # the source has it less often
    DEBRIS = auto()  # a script, a style sheet, broken markup, or furniture that is no part of the source's text
    HIDDEN = auto()  # no reader can see it
    UNKNOWN = auto()  # it may be right: a label that extractors add, or text from an attribute or a picture


def looks_like_code(text: str) -> bool:
    """Whether a text has the signs of a script, a style sheet or markup throughout."""
    return len(_CODE_SIGN.findall(text)) >= min(len(text) / _CODE_SPACING, _ENOUGH_CODE_SIGNS)


class UnmatchedText:
    """Classifies stretches of one output. `to_source` leads from its matched text to the source."""

    def __init__(self, source: SourceText, output: Flat, to_source: PositionMap) -> None:
        self._source, self._output, self._to_source = source, output, to_source
        self._own_text = Haystack(output.key)

    @property
    def was_cut_short(self) -> bool:
        """Whether the budget for searching is spent, so that some text could not be classified."""
        return any(text.is_spent for text in (self._own_text, self._source.shown, self._source.unseen))

    def is_debris(self, stretch: range) -> bool:
        """Whether it is a script, a style sheet or broken markup, that the source does not offer for reading."""
        text = self._output.text_of(stretch)
        if not self._source.has_markup:  # a document may show code in a picture
            return bool(_EMBEDDED_DATA.search(text))
        return looks_like_code(text) and has_words(text) and self._source.prose.has_most_of(text) is False

    def is_unread_furniture(self, stretch: range) -> bool:
        """Whether it is a page's hidden consent panel, or the line numbers beside its code."""
        between = range(*self._to_source.neighbours(stretch.start, len(self._source.flat.text)))
        return self._source.is_unread_furniture(self._output.key_of(stretch), between)

    def is_extractors_own(self, stretch: range) -> bool:
        """Whether it is front matter, a footnote's mark or a formula, which each extractor writes in its own way."""
        if self._source.document.format == "markdown":
            return False
        output = self._output
        return any(
            output.marked(name, stretch) and is_covered(output, (name,), stretch) for name in _MADE_BY_THE_EXTRACTOR
        )

    def reason_inside_a_block(self, stretch: range) -> Reason:
        """Classify text that stands in a line of the source's, and in the place of none of it."""
        source, output = self._source, self._output
        text = output.key_of(stretch)
        if self.is_unread_furniture(stretch):
            return Reason.DEBRIS
        if source.hides(text):
            return Reason.HIDDEN
        if self.is_repeated(stretch):
            return Reason.REPEATED
        if self._may_be_in_another_form(text) or self._may_be_generated(stretch) or letters_of(text) in self._alt_texts:
            return Reason.UNKNOWN
        if (
            source.has_boxes
            and (word_count(text) > 1 or output.table_at(stretch.start))
            and has_words(text)
            and source.shown.has(text)
        ):
            return Reason.REPEATED
        if not has_words(text) or source.unseen.has_passage(output, stretch) is False:
            return Reason.INVENTED
        return Reason.UNKNOWN

    def reason_on_its_own(self, sentence: range) -> Reason:
        """Classify a sentence in a line that has no text of the source."""
        source, text = self._source, self._output.key_of(sentence)
        if self.is_unread_furniture(sentence):
            return Reason.DEBRIS
        if source.hides(text):
            return Reason.HIDDEN
        if self.is_repeated(sentence):
            return Reason.REPEATED
        if self.may_be_pictured(sentence) or self._may_be_in_another_form(text):
            return Reason.UNKNOWN
        if _MARKUP_SIGNS.fullmatch(text):
            is_typed = self._output.is_line(sentence) and not self._output.is_plain and not source.has_boxes
            return Reason.DEBRIS if is_typed and not self._source_has_nearby(sentence) else Reason.UNKNOWN
        is_in_a_cell = self._output.table_at(sentence.start) and source.flat.tables
        is_a_label = word_count(text) < DISTINCTIVE_WORDS or _LABEL.match(text)
        if (is_a_label and not is_in_a_cell) or not self.is_from_this_source:
            return Reason.UNKNOWN
        if source.unseen.has_most_of(text) is False:
            return Reason.INVENTED
        return Reason.UNKNOWN

    def _may_be_in_another_form(self, text: str) -> bool:
        """Whether a PDF may have a text in a form that no search finds: as a leader, as glyphs, or as scattered labels."""
        if not self._source.has_boxes:
            return False
        words = word_counts(text)
        is_scattered = words.total() >= DISTINCTIVE_WORDS and words.keys() <= self._source_words
        return is_scattered or bool(_LEADER.fullmatch(text) or _GLYPH_FORM.search(text))

    @cached_property
    def _source_words(self) -> set[str]:
        return set(word_counts(self._source.flat.key))

    def may_be_pictured(self, stretch: range) -> bool:
        """Whether a picture in the source could hold a text, between or near the neighbours that it has in the output."""
        between = range(*self._to_source.neighbours(stretch.start, len(self._source.flat.text)))
        return self._source.may_picture(self._output.key_of(stretch), between)

    def is_repeated(self, stretch: range) -> bool:
        """Whether the output has a text more often than the source. A short one counts as a line, or doubled."""
        output, shown = self._output, self._source.shown
        text = output.key_of(stretch)
        if not has_words(text):
            return False
        if not self._source.has_markup and output.marked("link", stretch):  # a table of contents repeats the headings
            return False
        if word_count(text) >= DISTINCTIVE_WORDS:
            copies, in_source = self._own_text.count(text), shown.count(text)
            if in_source == 0 and copies and copies > 1:  # the output may have each copy with a flaw
                in_source = shown.count("".join(words_in(text)[:DISTINCTIVE_WORDS]))
            return has_extra_copies(copies or 0, in_source or 0)
        if output.is_line(stretch):
            line = letters_of(text)
            return has_extra_copies(self._own_lines[line], shown.count(text) or 0)
        words = word_count(text)
        phrase = output.key_of(Places(output).around(stretch, words + 1, words + 1))
        return letters_of(text) * 2 in letters_of(phrase) and shown.count(phrase) == 0

    @cached_property
    def _alt_texts(self) -> set[str]:
        return {letters_of(image.alt) for image in self._source.flat.images} - {""}

    @cached_property
    def _own_lines(self) -> Counter[str]:
        return Counter(map(letters_of, self._output.key.splitlines()))

    def _may_be_generated(self, stretch: range) -> bool:
        """Whether it may be a list's marker, a footnote's number, a label or a title in brackets."""
        output, has_markup = self._output, self._source.has_markup
        text = output.text_of(stretch)
        if LIST_MARKER.fullmatch(text) and (output.opens_line(stretch.start) or self._precedes_an_item(stretch)):
            return output.is_plain or not has_markup or not _MARKUP_SIGNS.fullmatch(text)
        if len(text) == 1 and not has_markup and self._precedes_an_item(stretch):  # a bullet may be mapped to a letter
            return True
        if (output.opens_line(stretch.start) and _LABEL.fullmatch(text)) or _GLOSS.fullmatch(text):
            return bool(_LABEL.match(text) or self._source.unseen.has(text))
        return not has_markup and any(output.marked(name, stretch) for name in _SMALL_MARKS)

    def _precedes_an_item(self, stretch: range) -> bool:
        """Whether the text after a stretch opens one of the source's list items."""
        following = self._to_source.position(self._output.next_character(stretch.stop))
        return following is not None and bool(self._source.flat.mark("item", following))

    def _source_has_nearby(self, stretch: range) -> bool:
        flat = self._source.flat
        between = range(*sorted(self._to_source.neighbours(stretch.start, len(flat.text))))
        return without_white_space(self._output.text_of(stretch)) in without_white_space(flat.text_of(between))

    def is_garbled(self, stretch: range) -> bool:
        return bool(MOJIBAKE.search(self._output.text, stretch.start, stretch.stop + 1))

    @cached_property
    def is_from_this_source(self) -> bool:
        """Whether the source has most of the output. It does not if scripts fill the page, or another was fetched."""
        return 2 * sum(len(match.old) for match in self._to_source.matches) > len(self._output.text)
