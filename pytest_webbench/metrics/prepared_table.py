"""A table as ParseBench's metrics see it: titles removed, the header found, cell text folded."""

import re
from itertools import dropwhile, takewhile

from ..document.character_classes import SUBSCRIPTS, SUPERSCRIPTS
from ..document.headers import count_header_rows, is_marked
from ..document.model import Cell, Table
from ..document.parsebench_text import PUNCTUATION

Row = list[Cell]

_FOLDING = PUNCTUATION | {ord(char): plain for char, plain in (SUPERSCRIPTS | SUBSCRIPTS).items()}
_LEADER = re.compile(r"\.(?: ?\.)+")
_TICKS = dict.fromkeys([*"☑▣✓✔◉●•⦿x", "yes"], "yes") | dict.fromkeys([*"☐□○◯✗✘✕✖×", "no"], "no")
_LONGEST_TICK = len("[ yes ]")


def cell_text(text: str) -> str:
    """Fold ticks and crosses to `yes` and `no`, and punctuation and scripts to plain characters. Drop dot leaders."""
    text = " ".join(text.split())
    if len(text) <= _LONGEST_TICK:
        mark = text
        if text.startswith("[") and text.endswith("]"):
            mark = text[1:-1].strip() or "no"
        if answer := _TICKS.get(mark.lower()):
            return answer
    if not text.isascii():
        text = text.translate(_FOLDING)
    if ".." in text or ". ." in text:
        text = " ".join(_LEADER.sub(" ", text).split())
    if "--" in text:
        text = re.sub("--+", "-", text)
    return text


def _filled_cells(row: Row) -> list[Cell]:
    """Return the row's cells that have text. One that spans comes once."""
    return [cell for cell in dict.fromkeys(row) if cell.text]


def _filled_columns(row: Row) -> set[int]:
    return {column for column, cell in enumerate(row) if cell.text}


def is_full_width(row: Row) -> bool:
    """Whether a row has the same text in each of several columns, by a span or by repeating it."""
    return len(row) > 1 and len({cell.plain for cell in row}) == 1


def _is_unmarked_title(row: Row) -> bool:
    return is_full_width(row) and not any(map(is_marked, row))


class PreparedTable:
    """A table with its titles removed, its header found and its cell text folded.

    `rows` holds the cells and `texts` their folded texts. The first `header_rows` of each are the header. `titles` are
    the texts of the rows that were removed from above it.
    """

    def __init__(self, rows: list[Row], caption: str, most_titles: int) -> None:
        self.caption = caption
        self.titles: list[str] = []
        self.rows = list(dropwhile(lambda row: not _filled_cells(row), rows))
        if most_titles:
            self._drop_unmarked_titles()
        self.header_rows = count_header_rows(self.rows)
        self._trim_header(most_titles)
        self.texts = []
        for row in self.rows:
            self.texts.append([cell_text(cell.text) for cell in row])

    @classmethod
    def of(cls, table: Table, most_titles: int) -> "PreparedTable":
        caption = cell_text(table.caption.text) if table.caption else ""
        return cls(table.grid, caption, most_titles)

    def _drop_unmarked_titles(self) -> None:
        """Remove the leading full-width rows that are not marked as headers, unless no other row would remain."""
        titles = list(takewhile(_is_unmarked_title, self.rows))
        if len(titles) < len(self.rows):
            self._drop_titles(len(titles))

    def _trim_header(self, most_titles: int) -> None:
        """Take rows that span the header out of it: at its top they are titles, and at its bottom data.

        One header row always stays.
        """
        while most_titles and self.header_rows > 1 and self._spans_header(0):
            self._drop_titles(1)
            self.header_rows -= 1
            most_titles -= 1
        while self.header_rows > 1 and self._spans_header(self.header_rows - 1):
            self.header_rows -= 1

    def _drop_titles(self, number: int) -> None:
        """Move the first `number` rows out of the table, keeping their texts in `titles`."""
        for row in self.rows[:number]:
            if filled := _filled_cells(row):
                self.titles.append(cell_text(filled[0].text))
        self.rows = self.rows[number:]

    def _spans_header(self, index: int) -> bool:
        """Whether a header row is one text over all the columns that the others label, but perhaps the outer two."""
        covered = _filled_columns(self.rows[index])
        if len(_filled_cells(self.rows[index])) != 1 or len(covered) < 2:
            return False
        labelled = set()
        for other in range(self.header_rows):
            if other != index:
                labelled |= _filled_columns(self.rows[other])
        return covered.issuperset(sorted(labelled)[1:-1])
