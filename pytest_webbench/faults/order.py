"""The passages that an output has out of an order which its source is sure of."""

from collections.abc import Iterator

from msgspec.structs import replace

from ..diff import Comparison
from ..diff.characters import word_count
from ..diff.flat import Flat
from ..diff.model import Difference
from ..sources.model import Role, SourceText
from .holes import Holes
from .model import Certainty, Fault


def order_faults(comparison: Comparison, holes: Holes) -> Iterator[Fault]:
    """Yield a fault for each passage that has moved past text which must stand on its other side."""
    source = holes.source
    moves = [difference for difference in comparison.differences if difference.moved]
    for line in holes.moved_lines:
        words = word_count(source.flat.key_of(line.old))
        moves.append(Difference(cause="text out of order", old=line.old, new=line.new, words=words, moved=[line.old]))
    for move in moves:
        if not any(holes.to_output.within(move.old)) or is_a_footnote(source, holes.output, move.new):
            continue
        start = move.moved[0].start
        passed = [other for other in _passed(move, holes) if source.is_sure_of_order(*sorted((start, other)))]
        if passed:
            is_content = all(source.role_at(position) is Role.CONTENT for position in (start, *passed))
            sure_markup = list(filter(source.is_sure_of, move.markup_changes))
            yield Fault(replace(move, markup_changes=sure_markup), Certainty.SURE if is_content else Certainty.MINOR)


def _passed(move: Difference, holes: Holes) -> list[int]:
    """Return where the source has those neighbours of a moved passage in the output that are on its wrong side."""
    start, size = move.moved[0].start, len(holes.source.flat.text)
    if move.cell or move.kind == "tables":
        return [move.moved[-1].stop - 1]
    before, _ = holes.to_source.neighbours(move.new.start, size)
    _, after = holes.to_source.neighbours(move.new.stop, size)
    passed = []
    if before - 1 > start:
        passed.append(before - 1)
    if after < start:
        passed.append(after)
    return passed


def is_a_footnote(judge: SourceText, output: Flat, stretch: range) -> bool:
    """Whether a stretch is a footnote that the extractor has made, and so may put where it likes."""
    return judge.document.format != "markdown" and bool(output.mark("footnote", stretch.start))
