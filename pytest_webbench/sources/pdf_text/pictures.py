"""Whether a PDF's pictures and drawings have room for text that its text layer lacks."""

from collections import defaultdict
from collections.abc import Iterable

from ..records import BoxedLine, Edges, Picture


class Pictures:
    def __init__(self, by_page: dict[int, list[Picture]], lines: Iterable[BoxedLine]) -> None:
        self._by_page = by_page
        self._line_boxes: dict[int, list[Edges]] = defaultdict(list)
        for line in lines:
            self._line_boxes[line.page].append(line.box)

    def room_between(self, first: BoxedLine | None, last: BoxedLine | None) -> int:
        """Return how many letters fit on the pages from one line to another. Without one, from or to the document's end."""
        start = first.page if first else 0
        stop = last.page if last else max(self._by_page, default=0)
        pages = range(min(start, stop), max(start, stop) + 1)
        return sum(picture.letters for page in pages for picture in self._by_page.get(page, ()))

    def room_beside(self, line: BoxedLine, *, is_after: bool) -> float:
        """Return how many letters of a line's type fit beside it, and before the next line below or above it."""
        left, top, right, bottom = line.box
        boxes = self._line_boxes[line.page]
        in_column = [box for box in boxes if box[0] < right and left < box[2]]
        middle = (top + bottom) / 2
        if is_after:
            zone = 0, top, 1, min((box[1] for box in in_column if box[1] > middle), default=1)
        else:
            zone = 0, max((box[3] for box in in_column if box[3] < middle), default=0), 1, bottom
        letter_area = _area(line.box) / max(1, sum(len(run.text) for run in line.runs))
        room = 0.0
        for picture in self._by_page.get(line.page, ()):
            if _area(part := _overlap(picture.box, zone)):
                free = _area(part) - sum(_area(_overlap(box, part)) for box in boxes)
                room += min(picture.letters, free / (letter_area or 1))
        return room


def _area(box: Edges) -> float:
    left, top, right, bottom = box
    return max(0, right - left) * max(0, bottom - top)


def _overlap(first: Edges, second: Edges) -> Edges:
    return max(first[0], second[0]), max(first[1], second[1]), min(first[2], second[2]), min(first[3], second[3])
