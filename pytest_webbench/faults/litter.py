"""Markup that is of no use to any reader, such as a style block or an empty heading, as faults of an output."""

import re
from collections.abc import Iterator, Sequence

from ..diff.flat import Flat
from ..diff.model import Difference, MarkupChange
from ..diff.ranges import Match, PositionMap
from ..diff.unrendered import LITTER, PlacedMarkup, WrittenText, places_opposite, quote_of, runs_of, shows_opposite
from ..document import Document
from ..document.unrendered import Construct, Unrendered
from ..sources.model import ReferenceText, SourceText
from ..sources.searching import letters_of
from .model import Fault

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)


def litter_faults(source: SourceText, output: Flat, matches: Sequence[Match]) -> Iterator[Fault]:
    """Yield a fault for each run of litter that the output has made, or has taken from behind the scenes of a page."""
    written = output.view(WrittenText)
    suspects = [written.placed(markup) for markup in written.markup.unrendered if _may_be_litter(markup, source)]
    if not suspects:
        return
    to_source = PositionMap(map(Match.swapped, matches))
    for run in runs_of(output, [placed for placed in suspects if is_litter(placed, output, to_source, source)]):
        cause, position = f"{run[0].markup.construct} added", run[0].position
        place = Match.of(places_opposite(output, position, to_source, source.flat)[0].start, position, 0)
        change = MarkupChange(cause, *place, None, run[0])
        values = "", quote_of(output, run)
        yield Fault(Difference(cause=cause, old=place.old, new=place.new, markup_changes=[change], values=values))


def is_litter(placed: PlacedMarkup, output: Flat, to_judge: PositionMap, judge: SourceText) -> bool:
    """Whether an output is wrong to have some markup. It is not if its judge shows the same, or is written the same."""
    construct = placed.markup.construct
    if not _may_be_litter(placed.markup, judge):
        return False
    if construct is Construct.COMMENT:
        return shows_opposite(placed, output, to_judge, judge.flat) is None
    if construct is Construct.BROKEN_EMPHASIS and placed.markup.written in judge.document.content:
        return False
    if construct is Construct.NO_BREAK_INDENT:
        return not is_written_in(placed, output, to_judge, judge)
    if shows_opposite(placed, output, to_judge, judge.flat) is not None:
        return False
    # The markup of a page is no model for an output.
    is_a_model = isinstance(judge, ReferenceText) or judge.document.format == "markdown"
    return not (is_a_model and is_written_in(placed, output, to_judge, judge))


def _may_be_litter(markup: Unrendered, judge: SourceText) -> bool:
    """Whether some markup may be wrong, as far as that can be told without its place."""
    if markup.construct is Construct.COMMENT:  # one that the page lacks is a marker of the extractor's own
        return letters_of(markup.written) in judge.document.view(_comments_of_page)
    return markup.construct in LITTER


def _comments_of_page(document: Document) -> set[str]:
    """Return the letters of each comment that has any, if a document is a web page."""
    comments = _COMMENT.findall(document.content) if document.is_page else []
    return set(filter(None, map(letters_of, comments)))


def is_written_in(placed: PlacedMarkup, output: Flat, to_judge: PositionMap, judge: SourceText) -> bool:
    """Whether a judge has the same unrendered markup at the same place."""
    places = places_opposite(output, placed.position, to_judge, judge.flat)
    return any(
        (other.markup.construct, other.markup.key) == (placed.markup.construct, placed.markup.key)
        and any(place.start <= other.position <= place.stop + 1 for place in places)
        for other in judge.flat.view(WrittenText).unrendered
    )
