"""A source that can testify: what it shows, where, and what it cannot be sure of. `verdict` does the weighing."""

from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from ..diff.flat import Flat, Marks
from ..diff.flattening import flatten
from ..diff.model import BREAKS, SPACING, MarkupChange
from ..diff.places import Places
from ..document import Document
from .place import Place
from .searching import Haystack


class Standing(Enum):
    """What a block is to its source."""

    BODY = auto()  # of a document, all of which a parser is to give
    SIBLING = auto()  # of a web page: like a neighbour that is extracted
    FURNITURE = auto()  # of a web page: navigation, comments and the like
    OPTIONAL = auto()  # the extractor's choice


class CellValue(NamedTuple):
    """A cell of a spreadsheet whose value may rightly be written in several ways."""

    stretch: range
    writings: frozenset[str]  # its own text among them; an empty one if the sheet shows nothing
    is_stale: bool  # a formula's result that is not known, so that any text may be right


class SourceText:
    """As it stands, a Markdown or text file. Positions are those of its flat text."""

    has_all_text = True  # if not, an output may rightly have more
    has_markup = True
    is_all_content = True

    def __init__(self, document: Document) -> None:
        self.document = document
        self.flat: Flat = document.view(flatten)
        self._places = Places(self.flat)
        # By identity: on a page that is all one line, many stretches have equal places.
        self._placed: dict[int, tuple[Place, range]] = {}

    @cached_property
    def shown(self) -> Haystack:
        return Haystack(self.flat.key)

    @cached_property
    def unseen(self) -> Haystack:
        """All that an extractor can have taken words from."""
        return Haystack(self.document.content)

    @cached_property
    def prose(self) -> Haystack:
        """All that is meant to be read, whether it is shown or not."""
        return self.shown

    @cached_property
    def _paragraphs(self) -> set[int]:
        return {part.start for part in self.flat.text_blocks}

    @cached_property
    def cell_values(self) -> list[CellValue]:
        """In the order of the text."""
        return []

    def block_at(self, position: int) -> range:
        """The line, table row or code block at a position."""
        if self.flat.mark("code block", position):
            return self.flat.marks["code block"].around(position)
        return self.flat.line_at(position)

    def is_doubtful(self, stretch: range) -> bool:
        """Whether an extractor may rightly write some of this otherwise, or leave it out."""
        return False

    def hides(self, text: str) -> bool:
        """Return whether it has these words only where no reader can see them."""
        return False

    def knows_digits(self, position: int) -> bool:
        """Whether a number here has these digits, however else it may be written."""
        return False

    def speaks_of(self, fact: MarkupChange, position: int | None) -> bool:
        """Whether it knows a kind of fact at all. `position` is that of the fact, where the source has its text."""
        if self.flat.is_plain:  # a line end may be mere wrapping
            is_wrap = position is not None and self.flat.opens_line(position) and position not in self._paragraphs
            return fact.name == SPACING or (fact.name == BREAKS and not is_wrap)
        return True

    def is_framed(self, index: int) -> bool:
        """Whether an image stands in a table that is there only to hold it."""
        return False

    def fixes_order(self, first: int, second: int) -> bool:
        """Whether the texts at two positions must come in the order in which it has them."""
        return True

    def survey(self, kept: Marks) -> "Survey":
        return Survey(self, kept)

    def place(self, stretch: range) -> Place:
        origin = self._places.origin(stretch.start)
        return Place(line=origin.line if origin else None)

    def remember(self, place: Place, stretch: range) -> None:
        self._placed[id(place)] = place, stretch

    def stretch_at(self, place: Place) -> range | None:
        """The text that a survey gave this very place for."""
        _, stretch = self._placed.get(id(place), (None, None))
        return stretch


class Survey:
    """A source, with the stretches of it that both outputs have `kept`."""

    def __init__(self, witness: SourceText, kept: Marks) -> None:
        self._witness, self._kept = witness, kept

    def standing(self, block: range) -> Standing:
        """Of a block that only one of the outputs has."""
        return Standing.BODY

    def is_in_doubt(self, stretch: range, block: range) -> bool:
        """Whether a part of a kept block is a thing of its own, which an extractor may take or leave."""
        return False

    def needs_image(self, index: int) -> bool:
        """Whether an image of the source is content, given that one output has it."""
        return True

    def place(self, stretch: range) -> Place:
        place = self._place(stretch)
        self._witness.remember(place, stretch)
        return place

    def _place(self, stretch: range) -> Place:
        return self._witness.place(stretch)
