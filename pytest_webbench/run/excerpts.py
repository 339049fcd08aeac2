"""The parts of a case's documents that a report shows: the findings, with a little around them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import groupby, pairwise

from ..document import Document
from ..document.model import Cell, Text
from ..findings.model import Difference
from ..findings.stream import Stream
from ..inputs.quoting import printable
from ..rules.parsebench.layout import Layout
from .judge import Assessment, Judge
from .results import Box, Excerpts, Line, Part, Piece

Mark = tuple[range, str]  # tokens, and the kind of finding

_BUDGET = 3000  # characters a side
_CONTEXT = 160
_MOST_MARKED = 30
_MOST_CELLS = 30


def excerpts(judge: Judge, found: Assessment) -> Excerpts:
    faults = sorted(found.differences, key=lambda it: it in found.known)[:_MOST_MARKED]
    changes = found.review.change.differences[:_MOST_MARKED] if found.review else []
    boxes = [Box(it.label, it.bbox, it.page, "output") for it in found.output.extraction.elements[:300]]
    layout = [
        (rule, outcome)
        for rule, outcome in zip(judge.rules, found.outcomes, strict=True)
        if isinstance(rule, Layout) and outcome
    ]
    boxes += [
        Box(rule.canonical_class, rule.bbox, rule.page, "passed" if it.passed else "failed")
        for rule, it in layout[:300]
    ]
    return Excerpts(
        reference=_lines(judge.reference, _marks(faults, "a")) if judge.reference else None,
        snapshot=_lines(judge.snapshot.document, _marks(changes, "a")) if judge.snapshot and found.review else None,
        output=_lines(found.output.document, _marks([*changes, *faults], "b")),
        boxes=boxes,
    )


def _marks(differences: list[Difference], side: str) -> list[Mark]:
    marks: list[Mark] = []
    for difference in differences:
        tokens = (difference.lost or difference.moved) if side == "a" else difference.added
        if tokens and not isinstance(tokens, range):  # scattered, as the cells of a column are
            runs = (list(run) for _, run in groupby(enumerate(tokens[:500]), lambda pair: pair[1] - pair[0]))
            marks += [(range(run[0][1], run[-1][1] + 1), difference.finding.kind) for run in runs]
        else:
            marks.append((getattr(difference, side), difference.finding.kind))
    return marks


def _rows(document: Document) -> Iterator[tuple[str, range]]:
    """Each line's tag, and its parts as positions in `document.texts`."""
    start = 0
    for block in document.blocks:
        if block.table:
            sizes = [("p", 1)] * bool(block.table.caption) + [("tr", len(row)) for row in block.table.rows]
        else:
            tag = (
                f"h{block.level}"
                if block.level
                else "pre"
                if block.kind == "code"
                else "li"
                if block.item
                else "quote"
                if block.quote
                else "p"
            )
            sizes = [(tag, 1)]
        for tag, size in sizes:
            if size:
                yield tag, range(start, start + size)
            start += size


def _lines(document: Document, marks: list[Mark]) -> list[Line]:
    rows = list(_rows(document))
    stream = document.view(Stream) if marks else None
    texts = stream.parts if stream else document.texts
    marked: dict[int, list[tuple[int, int, str]]] = {}
    wanted: list[int] = []
    for tokens, kind in marks if stream and len(stream) else ():
        assert stream
        first = min(tokens.start, len(stream) - 1)
        start = stream.starts[first] if tokens.start < len(stream) else stream.ends[-1]
        end = stream.ends[tokens.stop - 1] if tokens else start
        parts = range(
            bisect_right(stream.offsets, start) - 1,
            max(bisect_left(stream.offsets, end), bisect_right(stream.offsets, start)),
        )
        for part in parts[:200]:
            marked.setdefault(part, []).append((start - stream.offsets[part], end - stream.offsets[part], kind))
        top, bottom = (bisect_right(rows, part, key=lambda row: row[1].start) - 1 for part in (parts[0], parts[-1]))
        wanted += [*range(top, min(bottom, top + 3) + 1), bottom]
    wanted += [near for row in wanted for near in (row - 1, row + 1) if 0 <= near < len(rows)]
    if len(document.content) <= 2 * _BUDGET or not wanted:
        wanted += range(min(len(rows), 100))

    shown, room = {}, _BUDGET if marks else _BUDGET // 2
    for index in dict.fromkeys(wanted):
        tag, positions = rows[index]
        parts_shown = [_part(texts[at], document.texts[at], marked.get(at, [])) for at in positions[:_MOST_CELLS]]
        shown[index] = Line(tag, parts_shown)
        if (room := room - sum(len(piece.text) + 5 for part in parts_shown for piece in part.pieces)) < 0:
            break
    lines = []
    for previous, index in pairwise([-1, *sorted(shown), len(rows)]):
        lines += [Line("gap")] * (index > previous + 1) + ([shown[index]] if index in shown else [])
    return lines


def _part(text: Text, original: Text, marks: list[tuple[int, int, str]]) -> Part:
    size, spans = len(text.text), text.spans[:100]
    stretches = [*(mark[:2] for mark in marks), *((span.start, span.end) for span in spans)]
    edges = sorted({0, size, *(min(max(edge, 0), size) for stretch in stretches for edge in stretch)})
    pieces = []
    for start, end in pairwise([*edges, size + 1]):
        pieces += [
            Piece(f"[image: {it.label or it.value[:60]}]", "image")
            for it in spans
            if it.style == "image" and it.start == start
        ]
        pieces += [Piece("", "", kind) for left, right, kind in marks if left == right == start][:1]
        if content := text.text[start:end]:
            kind = next((kind for left, right, kind in marks if left <= start < right), "")
            styles = " ".join(it.style for it in spans if it.start <= start < it.end)
            content = content if len(content) <= 3 * _CONTEXT else f"{content[:_CONTEXT]} […] {content[-_CONTEXT:]}"
            pieces.append(Piece(printable(content.replace("\v", " ")), styles, kind))
    return Part(pieces, original.rowspan, original.colspan) if isinstance(original, Cell) else Part(pieces)
