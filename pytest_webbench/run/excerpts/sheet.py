"""One document of a rendered diff, with its findings on it."""

from itertools import compress

from ...diff.characters import WRAP, squeezed
from ...diff.flat import Flat
from ...inputs.quoting import count, printable, shorten
from ..excerpt_records import Row, RowCell, Run, Side
from . import budgets
from .highlights import Marked
from .painting import CUT, Painter, shortened
from .strips import Slot, Strip, strips_of

_STYLES = {name: name for name in ("bold", "italic", "strikeout", "underline", "mark", "sup", "sub", "link", "formula")}
_STYLES["inline code"] = "code"


class Sheet:
    def __init__(self, flat: Flat, marked: Marked, side: Side) -> None:
        self.flat, self.side, self._images = flat, side, marked.images
        self.strips = strips_of(flat)
        styles = {style: flat.marks[name] for name, style in _STYLES.items() if name in flat.marks}
        self.painter = Painter(self._text_of, marked.text, side, styles)

    def _text_of(self, stretch: range) -> str:
        return self.flat.shown(stretch).replace(WRAP, "")

    def findings_in(self, strip: Strip) -> set[int]:
        findings = self.painter.findings_in(strip.stretch) if strip.stretch else set()
        for slot in strip.slots:
            for index in slot.images:
                findings.update(self._images.get(index, ()))
        return findings

    def shared_text(self, slot: Slot) -> str:
        """What the other document should have too, without its white space."""
        parts = map(self.flat.key_of, self.painter.shared_parts(slot.stretch))
        return squeezed("".join(parts))

    def shared_positions(self, slot: Slot) -> list[int]:
        """Of each character of `shared_text`."""
        positions: list[int] = []
        for part in self.painter.shared_parts(slot.stretch):
            positions += compress(part, map(str.strip, self.flat.key_of(part)))
        return positions

    def image_runs(self, slot: Slot) -> list[Run]:
        runs = []
        for index in slot.images:
            image = self.flat.images[index]
            address = shorten(image.address, budgets.ADDRESS_CHARS)
            text = " ".join(filter(None, (f"{image.noun}:", image.alt, address)))
            run = Run(printable(text), "image", findings=self._images.get(index, []))
            if run.findings:
                run.side = self.side
            runs.append(run)
        return runs

    def row(self, strip: Strip, side: Side) -> Row:
        contents = []
        for slot in strip.slots[: budgets.MOST_CELLS]:
            runs = self.painter.runs(slot.stretch) if slot.stretch else []
            contents.append(runs + self.image_runs(slot))
        return row_of(strip, contents, side)


def row_of(strip: Strip, contents: list[list[Run]], side: Side) -> Row:
    """`contents` has the runs of the first slots."""
    cells = []
    for slot, runs in zip(strip.slots, contents, strict=False):
        cells.append(RowCell(shortened(runs), slot.role, slot.colspan))
    if left_out := len(strip.slots) - len(cells):
        cells.append(RowCell([Run(count(left_out, "cell"), CUT)]))
    return Row(strip.tag, cells, side, strip.depth, strip.marker)
