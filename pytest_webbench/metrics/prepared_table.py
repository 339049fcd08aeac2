"""A table as ParseBench's metrics see it: titles removed, the header found, cell text folded."""

import re
from itertools import takewhile

from ..document.headers import count_header_rows, is_marked
from ..document.loose import PUNCTUATION
from ..document.model import Cell, Table
from ..document.scripts import SUBSCRIPTS, SUPERSCRIPTS

Row = list[Cell]

_FOLDING = PUNCTUATION | {ord(char): plain for char, plain in (SUPERSCRIPTS | SUBSCRIPTS).items()}
_LEADER = re.compile(r"\.(?: ?\.)+")
_TICKS = dict.fromkeys([*"☑▣✓✔◉●•⦿x", "yes"], "yes") | dict.fromkeys([*"☐□○◯✗✘✕✖×", "no"], "no")


def cell_text(text: str) -> str:
    text = " ".join(text.split())
    if len(text) <= 7:
        boxed = text.startswith("[") and text.endswith("]")
        mark = (text[1:-1].strip() or "no") if boxed else text
        if answer := _TICKS.get(mark.lower()):
            return answer
    if not text.isascii():
        text = text.translate(_FOLDING)
    if ".." in text or ". ." in text:
        text = " ".join(_LEADER.sub(" ", text).split())
    return re.sub("--+", "-", text) if "--" in text else text


def _filled(row: Row) -> list[Cell]:
    return [cell for cell in dict.fromkeys(row) if cell.text]


def is_full_width(row: Row) -> bool:
    return len(row) > 1 and len({cell.plain for cell in row}) == 1


class PreparedTable:
    def __init__(self, rows: list[Row], caption: str, most_titles: int) -> None:
        self.caption = caption
        self.titles: list[str] = []
        self.rows = rows[len(list(takewhile(lambda row: not _filled(row), rows))) :]
        if most_titles:
            titles = list(takewhile(lambda row: is_full_width(row) and not any(map(is_marked, row)), self.rows))
            if len(titles) < len(self.rows):
                self._drop_titles(len(titles))
        self.header_rows = count_header_rows(self.rows)
        while most_titles and self.header_rows > 1 and self._is_band(0):
            self._drop_titles(1)
            self.header_rows -= 1
            most_titles -= 1
        while self.header_rows > 1 and self._is_band(self.header_rows - 1):
            self.header_rows -= 1
        self.texts = [[cell_text(cell.text) for cell in row] for row in self.rows]

    @classmethod
    def of(cls, table: Table, most_titles: int) -> "PreparedTable":
        return cls(table.grid, cell_text(table.caption.text) if table.caption else "", most_titles)

    def _drop_titles(self, number: int) -> None:
        self.titles += [cell_text(cell.text) for row in self.rows[:number] for cell in _filled(row)[:1]]
        self.rows = self.rows[number:]

    def _is_band(self, index: int) -> bool:
        filled = _filled(self.rows[index])
        covered = {column for column, cell in enumerate(self.rows[index]) if cell.text}
        if len(filled) != 1 or len(covered) < 2:
            return False
        others = [row for number, row in enumerate(self.rows[: self.header_rows]) if number != index]
        labelled = sorted({column for row in others for column, cell in enumerate(row) if cell.text})
        return set(labelled[1:-1]) <= covered
