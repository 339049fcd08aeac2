"""The tree of a parsed document: containers that hold blocks, and tables whose cells hold blocks again."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from ..errors import LimitError
from ..inputs import limits
from ..inputs.quoting import one_line
from .headers import count_header_rows

BREAK = "\v"  # a <br>, or the gap between the blocks of a cell: white space that is not a source line

BlockKind = Literal["paragraph", "heading", "code", "table", "front matter"]
ContainerKind = Literal["list", "item", "quote", "alert", "details", "footnote", "term", "definition"]
Piece = tuple[int, Any]
"""A position in a text, and where the parser found what follows it: an offset, or a node. See `Document.origin`."""


class Span(Struct, frozen=True, gc=False):
    """A styled stretch of text. An image or an embed is a span of no width.

    `value` is a link's target, an image's address, a formula's opening delimiter, a footnote's label or a colour.
    """

    start: int
    end: int
    style: str
    value: str = ""
    label: str = ""  # alt text, or the delimiter of emphasis that CommonMark does not render
    title: str = ""
    link: str = ""  # around an image
    node: Any = None  # where the parser found an image


class Text(Struct, eq=False, gc=False):
    """The characters of a block or a cell, with their styles and their origins in the content."""

    text: str = ""
    spans: tuple[Span, ...] = ()
    pieces: Sequence[Piece] = ()

    @property
    def plain(self) -> str:
        """The text on one line, with single spaces."""
        return one_line(self.text)

    def piece_at(self, position: int) -> Piece:
        """Return the piece that holds a position. The text must have pieces."""
        return self.pieces[max(0, bisect_right(self.pieces, position, key=lambda piece: piece[0]) - 1)]


class Cell(Text, eq=False, gc=False):
    """A table cell or a caption.

    Its text is that of all its `children`. If it is just one paragraph, it has no children.
    """

    children: Sequence["Node"] = ()
    header: bool = False  # a <th>
    in_head: bool = False  # inside <thead>
    scope: str = ""
    rowspan: int = 1  # as it is shown
    written_rowspan: int = 1  # which may reach past the end of its section
    colspan: int = 1
    row: int = 0
    column: int = 0


class Table:
    """A table's caption and its rows of cells, as they are written."""

    def __init__(self) -> None:
        self.rows: list[list[Cell]] = []
        self.caption: Cell | None = None

    @cached_property
    def grid(self) -> list[list[Cell]]:
        """The table as a rectangle, in which a cell fills every position that it spans. Gaps hold empty cells."""
        lines: list[list[Cell | None]] = [[] for _ in self.rows]
        for top, row in enumerate(self.rows):
            left = 0
            for cell in row:
                left = _place_cell(cell, lines, top, left)
        width = max(map(len, lines), default=0)
        grid = []
        for top, line in enumerate(lines):
            line.extend([None] * (width - len(line)))
            grid.append([cell or Cell(row=top, column=left) for left, cell in enumerate(line)])
        return grid

    @property
    def width(self) -> int:
        if not self.rows:
            return 0
        return len(self.grid[0])

    @cached_property
    def header_rows(self) -> int:
        """How many of the first rows are the header."""
        return count_header_rows(self.grid)

    @property
    def texts(self) -> list[Cell]:
        """The caption and the cells, in reading order."""
        cells = [cell for row in self.rows for cell in row]
        if self.caption:
            return [self.caption, *cells]
        return cells


class Item(NamedTuple):
    """The marker of a list item: its number, and whether it is the first of its list."""

    number: int | None  # None for a bullet
    first: bool


class Block(Text, eq=False, gc=False):
    """A leaf of the tree: a paragraph, a heading, code, a table or an entry of the front matter.

    It repeats what its containers say of lists and quotes, so that it can be judged alone.
    """

    kind: BlockKind = "paragraph"
    level: int = 0  # of a heading
    lists: tuple[bool, ...] = ()  # for each enclosing list, whether it is numbered
    item: Item | None = None  # set on the first block of a list item
    quote: int = 0  # depth
    language: str = ""  # of code, or of front matter that is valid
    table: Table | None = None

    @property
    def prefix(self) -> str:
        """The number that a reader sees before a list item."""
        if self.item and self.item.number is not None:
            return f"{self.item.number}. "
        return ""


class Container(Struct, eq=False, gc=False):
    """An inner node of the tree, such as a list or a quote."""

    kind: ContainerKind
    value: str  # an alert's type, or a footnote's label
    children: list["Node"]


Node = Block | Container


def leaves(nodes: Sequence[Node]) -> Iterator[Block]:
    """Yield the blocks of a tree in reading order, without those inside cells."""
    pending = list(reversed(nodes))
    while pending:
        node = pending.pop()
        if isinstance(node, Block):
            yield node
        else:
            pending += reversed(node.children)


def texts_of(nodes: Sequence[Node]) -> list[Text]:
    """Return every block, caption and cell of a tree, in reading order."""
    texts: list[Text] = []
    for block in leaves(nodes):
        if block.table:
            texts += block.table.texts
        else:
            texts.append(block)
    return texts


def _place_cell(cell: Cell, lines: list[list[Cell | None]], top: int, left: int) -> int:
    """Put a cell at the first free position from `left` on, and return the position after it."""
    line = lines[top]
    while left < len(line) and line[left] is not None:
        left += 1
    cell.row, cell.column = top, left
    right = left + cell.colspan
    if right * len(lines) > limits.TABLE_POSITIONS:
        raise LimitError(f"a table has more than the limit of {limits.TABLE_POSITIONS:,} positions")
    if cell.rowspan == cell.colspan == 1 and left == len(line):
        line.append(cell)
        return right
    for covered in lines[top : top + cell.rowspan]:
        covered.extend([None] * (right - len(covered)))
        covered[left:right] = [other or cell for other in covered[left:right]]
    return right
