"""A PDF's text with the line, the paragraph and the flow at each position."""

from collections import Counter
from functools import cached_property
from itertools import groupby

from ...diff.characters import words_in
from ...diff.flat import Marks
from ..converted import ConvertedText
from ..place import Place
from ..records import BoxedLine, Paragraph, SourceCell


class BoxedText(ConvertedText):
    """The paragraphs of each flow stand in their order."""

    has_boxes = True

    def line_at(self, position: int) -> BoxedLine | None:
        return self._line_records.get(self._lines.at(position))

    def lines_in(self, stretch: range) -> list[BoxedLine]:
        return [self._line_records[number] for _, _, number in self._lines.within(stretch)]

    def record_at(self, position: int) -> Paragraph:
        return self._paragraph_at(position).paragraph

    def cell_record_at(self, position: int) -> SourceCell:
        found = self.flat.cell_at(position)
        return self._cell_records[found[1]] if found else SourceCell()

    def breaks_a_word_at(self, position: int) -> bool:
        line = self.line_at(position - 1)
        return bool(line and line.breaks_a_word) and self._lines.around(position - 1).stop == position

    def touches_a_raised_mark(self, position: int) -> bool:
        flat = self.flat
        if flat.gap_before(position) or not self.knows_digits(position):
            return False
        follows_a_mark = flat.mark("sup", position - 1) and not flat.text[position].isalnum()
        return bool(flat.mark("sup", position) or follows_a_mark)

    @cached_property
    def copies_of_words(self) -> Counter[str]:
        """How often it has each word, in lower case."""
        return Counter(words_in(self.flat.text.lower()))

    @cached_property
    def pages(self) -> Marks:
        stretches = []
        for page, group in groupby(self._lines.stretches, lambda stretch: self._line_records[stretch[2]].page):
            lines = list(group)
            stretches.append((lines[0][0], lines[-1][1], page))
        return Marks(stretches)

    @cached_property
    def _flows(self) -> Marks:
        numbers = {id(None): 0}
        stretches = []
        for key, group in groupby(self._paragraphs.stretches, lambda stretch: id(stretch[2].setting.floating)):
            paragraphs = list(group)
            stretches.append((paragraphs[0][0], paragraphs[-1][1], numbers.setdefault(key, len(numbers))))
        return Marks(stretches)

    def flow_at(self, position: int) -> int:
        return self._flows.at(position) or 0

    def parts_by_flow(self, stretch: range) -> list[range]:
        parts = (self.flat.trimmed(stretch[start:stop]) for start, stop, _ in self._flows.within(stretch))
        return list(filter(None, parts))

    @cached_property
    def title(self) -> range:
        titles = (range(start, stop) for start, stop, (record, _) in self._paragraphs.stretches if record.is_title)
        return self.flat.trimmed(next(titles, range(0)))

    def place(self, stretch: range) -> Place:
        """Return the box around a stretch's lines on its first page. An empty stretch is near the line before it."""
        lines = self.lines_in(stretch or range(stretch.start, stretch.start + 1))
        places = [Place.of_line(line.page, line.box, is_near=not stretch) for line in lines]
        return places[0].with_others(places[1:]) if places else Place()
