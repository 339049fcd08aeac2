"""The text that outputs are held to: what it shows, which of that is content, and what it is sure of."""

from collections.abc import Callable, Collection, Iterator
from enum import Enum, auto
from functools import cache, cached_property
from typing import Any, NamedTuple, TypeVar

from ..diff.align.text import Alignment
from ..diff.causes import KINDS, TEXT_KINDS, Kind
from ..diff.flat import NO_MARKS, UNKNOWN_STYLE, Flat, Marks
from ..diff.flattening import flatten
from ..diff.model import BREAKS, GAP_PROPERTIES, SPACING, MarkupChange
from ..diff.parts import PlacedParts
from ..diff.places import Places
from ..diff.ranges import uncovered_parts
from ..document import Document
from .place import Place
from .searching import Haystack

T = TypeVar("T")

NAVIGATION = "navigation"  # the region that tells an extractor of whole pages from one of their content

_NO_TAG_FOR = ("alert", "footnote", "front matter")  # each site has a way of its own to write these


class Role(Enum):
    """What a block is to its source. It depends on the source alone, so all outputs are held to one standard."""

    CONTENT = auto()  # its absence is a fault
    OPTIONAL = auto()  # it may be kept or dropped
    LIKELY_FURNITURE = auto()  # optional, but an output that newly has it is damaged, as with readers' comments
    FURNITURE = auto()  # its presence is a fault


class CellValue(NamedTuple):
    """A cell of a spreadsheet whose value may rightly be written in several ways."""

    stretch: range
    writings: frozenset[str]  # its own text among them; an empty one if the sheet shows nothing
    is_stale: bool  # a formula's result that is not known, so that any text may be right


class SourceText:
    """A Markdown or text file, and the base of every other judge. Positions are those of its flat text."""

    has_markup = True  # if not, an extractor makes up list markers, links and the like
    has_free_layout = False  # whether parsers may lay out its words in orders of their own, as with columns
    has_boxes = False  # whether it knows where each line is on its page, and by that its order and its cells
    holds_its_images = False  # if so, a parser unpacks them to addresses of its own
    may_reveal_hidden_text = False  # whether a reader's click may show what `hides` tells of

    def __init__(self, document: Document) -> None:
        self.document = document
        self.flat: Flat = flatten(document)
        self._places = Places(self.flat)
        self._views: dict[object, Any] = {}

    def view(self, build: Callable[["SourceText"], T]) -> T:
        """Return `build(source)`, which is computed once for all outputs, and must not keep the source."""
        if build not in self._views:
            self._views[build] = build(self)
        return self._views[build]  # type: ignore[no-any-return]

    def align(self, old: Flat, new: Flat) -> Alignment:
        """Align its own text with an output's."""
        return Alignment(old, new)

    @cached_property
    def roles(self) -> Marks:
        """The `Role` of each stretch of whole blocks that is not content."""
        return NO_MARKS

    def role_at(self, position: int) -> Role:
        return self.roles.at(position) or Role.CONTENT

    def is_role_settled(self, position: int) -> bool:
        """Whether a user's setting gives the role at a position, so that no sign may overrule it."""
        return False

    @cached_property
    def content(self) -> list[range]:
        """The stretches that an output must have."""
        others = (range(start, stop) for start, stop, _ in self.roles.stretches)
        return list(filter(None, map(self.flat.trimmed, uncovered_parts(self.flat.whole, others))))

    @cached_property
    def regions(self) -> Marks:
        """The name of each stretch that has one, such as `navigation` or `comments`."""
        return NO_MARKS

    @cached_property
    def pages(self) -> Marks:
        """The number of the page that each stretch is on. A text has pages if it has form feeds."""
        if not self.document.parts:
            return NO_MARKS
        stretches = enumerate(self.flat.view(PlacedParts).stretches, 1)
        return Marks([(stretch.start, stretch.stop, page) for page, stretch in stretches if stretch])

    @cached_property
    def page_count(self) -> int:
        """How many pages it has. It is 0 if it has none, or if only a later one was read."""
        numbers = self._page_numbers()
        return max(numbers) if 1 in numbers or len(numbers) > 1 else 0

    def _page_numbers(self) -> Collection[int]:
        return {page for _, _, page in self.pages.stretches}

    @cached_property
    def shown(self) -> Haystack:
        """The text that a reader sees."""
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
    def cell_values(self) -> list[CellValue]:
        """A spreadsheet's values, in the order of the text."""
        return []

    def unshown_texts(self) -> Iterator[tuple[str, Place]]:
        """Yield what it says that its flat text does not spell out, such as the addresses of links, with the places."""
        flat = self.flat
        for start, stop, address in flat.marked("link", flat.whole):
            yield str(address), self.place(range(start, stop))
        for position, formula in flat.formulas.items():  # two prices with `$` may have been read as one
            yield formula.tex, self.place(range(position, position + 1))
        for image in flat.images:
            yield from ((text, Place()) for text in (image.address, image.alt))

    def markers(self) -> list[range]:
        """Return the stretches that stand in a text without being part of it, such as the raised mark of a note."""
        return [range(start, stop) for start, stop, _ in self.flat.marked("sup", self.flat.whole)]

    def block_at(self, position: int) -> range:
        """Return the line, table row or code block at a position."""
        if self.flat.mark("code block", position):
            return self.flat.marks["code block"].around(position)
        return self.flat.line_at(position)

    def hides(self, text: str) -> bool:
        """Whether it has these words only where no reader can see them."""
        return False

    def is_unread_furniture(self, text: str, between: range) -> bool:
        """Whether an output's text, which it has between two positions, is furniture that the flat text leaves out."""
        return False

    def may_picture(self, text: str, between: range) -> bool:
        """Whether a parser may have read a text from a picture that stands within a stretch, or on its pages."""
        return False

    def may_picture_beside(self, text: str, position: int, *, is_after: bool) -> bool:
        """Whether a parser may have read a text from a picture that is right after a position, or right before it."""
        return self.may_picture(text, range(position, position))

    def breaks_a_word_at(self, position: int) -> bool:
        """Whether a line ends with a hyphen before a position, inside a word."""
        return False

    def touches_a_raised_mark(self, position: int) -> bool:
        """Whether a raised mark starts or ends before a position, with no space on the page."""
        return False

    def may_span_cells(self, position: int) -> bool:
        """Whether the text at a position may stand over several rows or columns, in each of which an output may repeat it."""
        return False

    def is_clutter(self, stretch: range) -> bool:
        """Whether a part of a block is a thing of its own, such as a tooltip, which an output may take or leave."""
        return False

    def is_doubtful(self, stretch: range) -> bool:
        """Whether an extractor may rightly write some of this otherwise."""
        return False

    def knows_digits(self, position: int) -> bool:
        """Whether a doubtful number here has these digits, however else it may be written."""
        return False

    def is_sure_of(self, change: MarkupChange) -> bool:
        """Whether an output is wrong to differ from it in this markup or gap. The old side is its own."""
        flat, position = self.flat, change.old.start
        if flat.is_plain:  # a line end may be mere wrapping
            is_wrap = flat.opens_line(position) and position not in self._paragraph_starts
            return change.name == SPACING or (change.name == BREAKS and not is_wrap)
        if change.name in GAP_PROPERTIES:  # a page's styles may set any two elements apart
            return bool(change.old_value) or not flat.are_in_different_elements(position - 1, position)
        if change.name == "code block" and change.old_value == ("",) and change.new_value:  # an unnamed language
            return False
        if change.old_value:
            return True
        # It may have the markup in another form: by a style, a role or a typed sign.
        return change.name not in _NO_TAG_FOR and not flat.marked(UNKNOWN_STYLE, change.old)

    @cached_property
    def _paragraph_starts(self) -> set[int]:
        return {block.start for block in self.flat.text_blocks}

    def is_sure_of_order(self, first: int, second: int) -> bool:
        """Whether the texts at two positions must come in the order in which it has them."""
        return True

    @cached_property
    def title(self) -> range:
        """The text that stands above all other, and so comes before every flow. It is empty if that is not known."""
        return range(0)

    def flow_at(self, position: int) -> int:
        """Return the number of the flow at a position: text that has one order, such as a sidebar. The main text has 0."""
        return 0

    def parts_by_flow(self, stretch: range) -> list[range]:
        """Return a stretch cut where one flow ends and another starts."""
        return [stretch]

    def is_framed(self, index: int) -> bool:
        """Whether an image stands in a table that is there only to hold it."""
        return False

    def kept_text(self, kept: Marks) -> "KeptText":
        """Return what it can add to its roles and places, given the stretches of it that outputs have kept."""
        return KeptText(self, kept)

    def place(self, stretch: range) -> Place:
        origin = self._places.origin(stretch.start)
        return Place(line=origin.line if origin else None)


class KeptText:
    """A source, with the stretches of it that an extractor has kept. Those are a weak sign of what it is after."""

    def __init__(self, source: SourceText, kept: Marks) -> None:
        self.source, self._kept = source, kept

    def is_like_kept(self, block: range) -> bool:
        """Whether an optional block is so like its kept neighbours that losing it is damage."""
        return False

    def needs_image(self, index: int) -> bool:
        """Whether losing an image of the source is damage."""
        return self.source.has_markup

    def place(self, stretch: range) -> Place:
        """Return a stretch's place, named by what sets it apart from the kept text."""
        return self.source.place(stretch)


@cache
def kinds_judged(format: str, covers: str) -> tuple[Kind, ...]:
    """Return the kinds of difference that a reference can judge."""
    if covers == "tables":
        return ("tables",)
    if format == "text":
        return TEXT_KINDS
    if covers == "all but links":
        return tuple(kind for kind in KINDS if kind != "links")
    return KINDS


class ReferenceText(SourceText):
    """A right output. Every difference from it is a fault, within the `kinds` that it can judge."""

    def __init__(self, document: Document, kinds: Collection[Kind]) -> None:
        super().__init__(document)
        self.kinds = kinds

    @cached_property
    def content(self) -> list[range]:
        if "omission" not in self.kinds:
            return [table.extent for table in self.flat.tables if table.extent]
        return list(filter(None, [self.flat.whole]))

    def is_sure_of(self, change: MarkupChange) -> bool:
        if self.flat.is_plain:
            return change.name == SPACING
        if change.name == "table":
            return "tables" in self.kinds
        return ("links" if change.name == "link" else "formatting") in self.kinds
