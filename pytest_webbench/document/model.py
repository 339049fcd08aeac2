"""The parts of a parsed document."""

from functools import cached_property
from typing import Literal, NamedTuple

from msgspec import Struct

from ..errors import LimitError
from ..inputs import limits

BREAK = "\v"  # a <br>, or the gap between blocks in a cell: white space that is not a source line


class Span(NamedTuple):
    """A styled stretch of text. An image is a span of no width.

    `value` is a link's target, an image's address, a formula's opening delimiter or a colour; `label` is alt text.
    """

    start: int
    end: int
    style: str
    value: str = ""
    label: str = ""
    title: str = ""
    link: str = ""  # around an image


class Text(Struct, eq=False, gc=False):
    text: str = ""
    spans: tuple[Span, ...] = ()

    @property
    def plain(self) -> str:
        return " ".join(self.text.split())


class Cell(Text, eq=False, gc=False):
    header: bool = False  # a <th>
    in_head: bool = False  # inside <thead>
    scope: str = ""
    rowspan: int = 1
    colspan: int = 1
    row: int = 0
    column: int = 0


class Table:
    def __init__(self) -> None:
        self.rows: list[list[Cell]] = []
        self.caption: Text | None = None

    @cached_property
    def grid(self) -> list[list[Cell]]:
        """A rectangle in which a cell fills every position that it spans; gaps hold empty cells."""
        lines: list[list[Cell | None]] = [[] for _ in self.rows]
        for top, (row, line) in enumerate(zip(self.rows, lines, strict=True)):
            left = 0
            for cell in row:
                while left < len(line) and line[left] is not None:
                    left += 1
                cell.row, cell.column = top, left
                right = left + cell.colspan
                if right * len(lines) > limits.TABLE_POSITIONS:
                    raise LimitError(f"a table has more than the limit of {limits.TABLE_POSITIONS:,} positions")
                if cell.rowspan == 1 and right == len(line) + 1 == left + 1:
                    line.append(cell)
                else:
                    for covered in lines[top : top + cell.rowspan]:
                        covered.extend([None] * (right - len(covered)))
                        covered[left:right] = [other or cell for other in covered[left:right]]
                left = right
        width = max(map(len, lines), default=0)
        return [
            [cell or Cell(row=top, column=left) for left, cell in enumerate(line + [None] * (width - len(line)))]
            for top, line in enumerate(lines)
        ]

    @property
    def width(self) -> int:
        return len(self.grid[0]) if self.rows else 0

    @property
    def texts(self) -> list[Text]:
        return [*([self.caption] if self.caption else []), *(cell for row in self.rows for cell in row)]


class Item(NamedTuple):
    """How a list item opens."""

    number: int | None  # None for a bullet
    first: bool


class Block(Text, eq=False, gc=False):
    kind: Literal["paragraph", "heading", "code", "table"] = "paragraph"
    level: int = 0  # of a heading
    lists: tuple[bool, ...] = ()  # for each enclosing list, whether it is numbered
    item: Item | None = None  # set on the first block of a list item
    quote: int = 0  # depth
    language: str = ""
    table: Table | None = None

    @property
    def prefix(self) -> str:
        """The number that a reader sees before a list item."""
        return f"{self.item.number}. " if self.item and self.item.number is not None else ""
