"""Naming a position of a flat text for a reader, and tracing it back to the content."""

from bisect import bisect_right
from collections import Counter
from functools import cached_property
from typing import Any

from ..document.model import Block, Table, Text
from ..document.origins import Origin
from ..inputs.quoting import quote
from .characters import BREAK, CELL, IS_WIDE, TOKEN
from .flat import Flat
from .model import CellPlace

_COLUMNS_NAMED = 3
_LONGEST_WORD = 40  # characters of context for each word
_WIDE_WORD = 4  # characters, in a script without spaces
_HEADING_WIDTH = 40  # characters that are quoted
_LABEL_WIDTH = 30  # of a row or a column
_SEARCH_SLACK = 10 * _LONGEST_WORD  # characters; a word that lies further on is placed approximately


class Places:
    """Describes positions of one flat text."""

    def __init__(self, flat: Flat) -> None:
        self._flat = flat

    @cached_property
    def _blocks(self) -> tuple[list[int], list[str]]:
        """The start and the name of each block that has text."""
        starts, names, under = [], [], ""
        counts: Counter[str] = Counter()
        for block, stretch in self._flat.blocks:
            noun = _noun(block)
            counts[noun] += 1
            if stretch:
                starts.append(stretch.start)
                names.append(noun if noun == "front matter" else f"{noun} {counts[noun]}{'' if block.level else under}")
            if block.level:
                under = f", under {quote(block.text, _HEADING_WIDTH)}"
        return starts, names

    def name(self, position: int) -> str:
        """Return the name of the block or cell at a position, such as `paragraph 2, under 'Terms'` or `list item 1`."""
        flat = self._flat
        starts, names = self._blocks
        if not starts:
            return "in a document without text"
        position = min(position, len(flat.text) - 1)
        if table_and_cell := flat.cell_at(position):
            table, cell = table_and_cell
            return cell_name(CellPlace(table, cell.row, [cell.column]))
        return names[max(0, bisect_right(starts, position) - 1)]

    def around(self, stretch: range, before: int, after: int) -> range:
        """Return a stretch widened to whole words, and by `before` and `after` more, within its line or cell."""
        text = self._flat.text
        left = text[max(0, stretch.start - (before + 1) * _LONGEST_WORD) : stretch.start][::-1]
        right = text[stretch.stop : stretch.stop + (after + 1) * _LONGEST_WORD]
        return range(stretch.start - _reach(left, before), stretch.stop + _reach(right, after))

    def origin(self, position: int) -> Origin | None:
        """Return where a character stands in the content, or None if it is not written there."""
        if not self._flat.text_blocks:
            return None
        return self._flat.document.origin(*self._in_block(position))

    def node(self, position: int) -> Any:
        """Return the HTML node that a character was read from, or None."""
        if not self._flat.text_blocks:
            return None
        text, inside = self._in_block(position)
        return text.piece_at(inside)[1] if text.pieces else None

    def _in_block(self, position: int) -> tuple[Text, int]:
        """Return the block or cell at a position, and the position in its own text."""
        flat = self._flat
        part = flat.text_blocks[max(0, bisect_right(flat.text_blocks, position, key=lambda part: part.start) - 1)]
        # A flat text is never longer than its block but for ligatures, so the word is here or a little later.
        inside = min(max(0, position - part.start), len(part.text.text))
        if word := TOKEN.match(flat.text, position):
            inside = max(inside, part.text.text.find(word[0], inside, 2 * inside + _SEARCH_SLACK))
        return part.text, inside


def cell_name(place: CellPlace) -> str:
    """Return a name such as `table 1, row 2 'Retail', column 3` for a place in a table."""
    table, parts = place.table.table, [f"table {place.table.number}"]
    if place.row is not None:
        parts.append(_labelled(f"row {place.row + 1}", table, place.row, 0))
    columns = [column for column in place.columns if column >= 0][:_COLUMNS_NAMED]
    if columns:
        parts.append(" and ".join(_labelled(f"column {column + 1}", table, 0, column) for column in columns))
    elif place.columns:
        parts.append("past the last column")
    return ", ".join(parts)


def _reach(text: str, words: int) -> int:
    """Return how many characters at the start of a text finish a word and hold `words` more."""
    text = text.partition(BREAK)[0].partition(CELL)[0]
    chunks = text.split(" ", words + 1)[: words + 1]
    reach = len(" ".join(chunks).rstrip())
    if IS_WIDE.search(text, 0, reach):
        return min(reach, words * _WIDE_WORD)
    return reach


def _noun(block: Block) -> str:
    if block.kind == "code":
        return "code block"
    if block.kind == "paragraph" and block.item:
        return "list item"
    return block.kind


def _labelled(name: str, table: Table, row: int, column: int) -> str:
    """Return the name of a row or a column, followed by the text of its first cell if that has any."""
    if column < table.width and (label := table.grid[row][column].plain):
        return f"{name} {quote(label, _LABEL_WIDTH)}"
    return name
