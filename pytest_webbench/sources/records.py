"""What the readers of PDF, Office and EPUB files give: blocks of text, with what is known of each.

The records are msgspec data, since they are read in a worker process. `converted.py` makes a `SourceText` of them.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from typing import Literal

from msgspec import Struct

from ..diff.causes import MARGINS

LINE_BREAK = "\n"  # in a run's text

# The regions of a document.
RUNNING_HEADER, RUNNING_FOOTER, PAGE_NUMBER, LINE_NUMBER, WATERMARK = MARGINS
NOTES, COMMENTS, CONTENTS = "notes", "comments", "table of contents"

DECORATIONS = "strikeout", "underline", "mark"

_STYLE = attrgetter("is_doubtful", "emphasis", "link")  # of a run

Edges = tuple[float, float, float, float]  # of a box: left, top, right and bottom, as shares of its page
ParagraphKind = Literal["heading", "item", "prose"]  # prose is no heading, item or quote, nor bold or italic


class _Record(Struct, array_like=True, omit_defaults=True, gc=False):
    """The base of all records. They are encoded as arrays, since a sheet may have millions."""


class TextRun(_Record, tag=1):
    """A stretch of text in one style."""

    text: str
    is_doubtful: bool = False  # a parser may rightly write it otherwise, as with a date or a formula
    emphasis: tuple[str, ...] = ()  # of bold, italic, underline, strikeout, sup and sub; or unknown, if it may have any
    link: str = ""  # the address that it leads to


class BoxedLine(_Record, tag=2):
    """A line of a PDF's page."""

    runs: list[TextRun]
    box: Edges
    page: int = 1
    is_gap_sure: bool = False  # whether the page makes sure that its paragraph goes on in it, or starts with it
    breaks_a_word: bool = False  # with a hyphen at its end
    may_be_code: bool = False  # its font has a fixed pitch, unlike that of the body
    decorations: tuple[str, ...] = ()  # those of `DECORATIONS` that a rule, a ground or an annotation may give it


class AutomaticNumber(_Record):
    """The number that Word shows before a paragraph's text. All of it is empty if it cannot be worked out."""

    text: str = ""  # such as "Article II.3"
    numerals: tuple[str, ...] = ()  # such as "II" and "3"
    value: int | None = None  # the paragraph's own count
    is_plain: bool = False  # it is such a number as Markdown's lists have


class Paragraph(_Record, tag=3):
    """A paragraph, or the value of a sheet's cell."""

    parts: list[TextRun | BoxedLine]
    place: str = ""  # such as "paragraph 3" or "Prices!B2"
    writings: tuple[str, ...] = ()  # the other ways in which a cell's value may rightly be written
    is_stale: bool = False  # it stands for a formula's result that is not known
    knows_digits: bool = True  # if not, even the digits of its doubtful numbers may be wrong
    kind: ParagraphKind | None = None  # if the reader is sure of it
    may_have_links: bool = True
    level: int = 1  # of a heading: one with a smaller number stands higher
    lists: tuple[bool, ...] = (False,)  # of an item: for each list around it, whether that is numbered
    number: int | None = None  # of a numbered item
    spare_depth: int = 0  # of an item: an output may rightly put so many more lists around it
    automatic_number: AutomaticNumber | None = None
    knows_emphasis: bool = False  # its runs name all that is bold or italic
    is_title: bool = False  # it stands above all other text of the document
    may_be_a_cell: bool = False  # it stands beside text of another width, as in a table without rules
    knows_lists: bool = True  # if not, it may stand in more lists or fewer

    @property
    def runs(self) -> list[TextRun]:
        return [run for part in self.parts for run in (part.runs if isinstance(part, BoxedLine) else [part])]

    @property
    def text(self) -> str:
        return "".join([run.text for run in self.runs])


class SourceCell(_Record):
    """A cell of a table."""

    blocks: "list[SourceBlock]" = []
    rowspan: int = 1
    colspan: int = 1
    may_continue: bool = False  # it may be the wrapped rest of the cell above it
    may_join_left: bool = False  # it may be one cell with its left neighbour


class SourceTable(_Record, tag=4):
    """A table. A row does not list the positions that another cell spans."""

    rows: list[list[SourceCell]]


class Section(_Record, tag=5):
    """Blocks of which the same is known. It also holds for the sections inside."""

    blocks: "list[SourceBlock]"
    is_optional: bool = False  # a parser may rightly keep or drop them
    region: str | None = None
    floats: bool = False  # they have no fixed place among the other blocks of their page
    page: int | None = None  # also a slide or a sheet, from 1


SourceBlock = Paragraph | SourceTable | Section


class Picture(_Record):
    """A part of a PDF's page that may show text which its text layer lacks: a picture, a drawing or a scan."""

    box: Edges
    letters: int  # so many would fit into it, in the smallest type


class Chapter(_Record):
    """An item of an EPUB's spine."""

    file: str  # its name in the archive
    html: str
    is_optional: bool = False  # it is outside the reading order, or is a picture
    is_front_page: bool = False  # the package calls it a cover, a title page or the contents


class Reading(_Record):
    """All that a reader has found in a file."""

    blocks: list[SourceBlock]
    has_all_text: bool = True  # if not, a parser may read more from pictures
    hidden_text: str = ""  # that no reader of a PDF can see
    other_text: str = ""  # that a parser may take from a PDF's notes, links and fields, or from outside a spine
    pictures: dict[int, list[Picture]] = {}  # by the page of a PDF
    chapters: list[Chapter] = []  # of an EPUB, which has no blocks


def merge_runs(runs: Iterable[TextRun]) -> list[TextRun]:
    """Return runs with neighbours of the same style joined."""
    groups = groupby(runs, _STYLE)
    return [TextRun("".join([run.text for run in group]), *style) for style, group in groups]


def walk(blocks: Iterable[SourceBlock]) -> Iterator[SourceBlock]:
    """Yield some blocks and all those inside them, in reading order."""
    for block in blocks:
        yield block
        if isinstance(block, Section):
            yield from walk(block.blocks)
        elif isinstance(block, SourceTable):
            yield from walk(inner for row in block.rows for cell in row for inner in cell.blocks)
