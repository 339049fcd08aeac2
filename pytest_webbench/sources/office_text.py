"""A Word document, a presentation or a workbook as a judge."""

from collections.abc import Iterator
from functools import cached_property

from ..diff.causes import WRITTEN_NUMBER
from ..diff.model import BREAKS, CELLS, COLUMN, SPACING, MarkupChange
from .converted import ConvertedText, may_be_linked
from .model import CellValue
from .place import Place
from .records import AutomaticNumber, Paragraph

_EMPHASIS = ("bold", "italic", "underline", "strikeout", "sup", "sub")
_STRUCTURE = ("heading", "heading start", "list", "item", "quote")
_KNOWN_EMPHASIS = ("bold", "italic")


class OfficeText(ConvertedText):
    """A Word document, a presentation or a workbook."""

    @cached_property
    def cell_values(self) -> list[CellValue]:
        values = []
        for start, stop, (paragraph, _) in self._paragraphs.stretches:
            if paragraph.writings or paragraph.is_stale:
                stretch = self.flat.trimmed(range(start, stop))
                writings = frozenset([self.flat.text_of(stretch), *paragraph.writings])
                values.append(CellValue(stretch, writings, paragraph.is_stale))
        return values

    def unshown_texts(self) -> Iterator[tuple[str, Place]]:
        yield from super().unshown_texts()
        for value in self.cell_values:
            place = self.place(value.stretch)
            others = value.writings - {self.flat.text_of(value.stretch)}
            yield from ((writing, place) for writing in sorted(others))

    @cached_property
    def automatic_numbers(self) -> dict[int, AutomaticNumber]:
        """The numbers that Word shows before paragraphs, by the paragraphs' starts."""
        paragraphs = ((start, paragraph) for start, _, (paragraph, _) in self._paragraphs.stretches)
        return {start: paragraph.automatic_number for start, paragraph in paragraphs if paragraph.automatic_number}

    def is_sure_of(self, change: MarkupChange) -> bool:
        """Return whether the change is to known emphasis, or to the content's known structure, links or gaps."""
        position = change.old.start
        paragraph = self._paragraph_at(position).paragraph
        kind = paragraph.kind
        if change.name in _EMPHASIS:
            lacks_it = paragraph.knows_emphasis and change.name in _KNOWN_EMPHASIS and not self.is_doubtful(change.old)
            return bool(self.flat.mark(change.name, position)) or lacks_it
        if self.roles.at(position):
            return False
        if change.name == WRITTEN_NUMBER:
            return True
        if change.name == "list" and change.old_value and change.new_value:
            return _is_wrong_list(paragraph, change.new_value)
        if change.name == "item" and change.old_value and change.new_value:
            return None not in (change.old_value.number, change.new_value.number)
        if change.name in _STRUCTURE:
            if change.old_value:
                return kind is not None and not change.new_value
            return kind == "prose"
        if change.name == "link":
            return bool(change.old_value) or self._has_no_link(change)
        if change.name == "table":  # an output may rightly add one, for a table that only lays out its text
            return bool(change.old_value) and not change.new_value
        if change.name not in (SPACING, BREAKS, CELLS, COLUMN):
            return False
        return not self.is_doubtful(range(self._previous_character(position), position + 1))

    def _has_no_link(self, change: MarkupChange) -> bool:
        """Return whether an output's link is made up."""
        if self._paragraph_at(change.old.start).paragraph.may_have_links:
            return False
        return not may_be_linked(self.flat.text_of(change.old), change.new_value)

    def is_sure_of_order(self, first: int, second: int) -> bool:
        """Return whether both positions are content, and on two pages or in one flow of text."""
        one, other = self._paragraph_at(first).setting, self._paragraph_at(second).setting
        if one.is_optional or other.is_optional:
            return False
        return one.page != other.page or one.floating is other.floating

    def place(self, stretch: range) -> Place:
        paragraph, setting = self._paragraph_at(stretch.start)
        return Place(paragraph.place or None, page=setting.page)


def _is_wrong_list(item: Paragraph, lists: tuple[bool, ...]) -> bool:
    """Return whether an output is wrong to put an item in these lists, each of which is numbered or not."""
    if not item.spare_depth:
        return lists != item.lists
    return lists[-1] != item.lists[-1] or not 0 <= len(lists) - len(item.lists) <= item.spare_depth
