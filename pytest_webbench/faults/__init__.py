"""What is wrong with one output, by position in its judge: a reference or a source. No snapshot has a part here."""

from ..diff import Comparison
from ..diff.addresses import Addresses
from ..diff.causes import DOUBTFUL_CAUSES, SPELLED_IMAGES
from ..diff.comparison import Context
from ..diff.parts import is_context_of_chunks
from ..document import Document
from ..sources.model import ReferenceText, SourceText
from ..sources.pdf_text import PdfText
from .added import AddedText
from .cell_values import with_cell_values_checked
from .cells import CellCheck
from .direction import reversed_text
from .flows import FlowOrder
from .headings import level_faults
from .holes import Holes
from .litter import litter_faults
from .lost import LostText
from .markup import markup_faults, unnamed_gaps, wrong_numbers
from .model import Fault, Faults, aligned_text
from .numbers import with_numbers_checked
from .order import order_faults


def faults_against_source(source: SourceText, output: Document, addresses: Addresses) -> Faults:
    """Find the faults that a source is sure of, or has signs of."""
    comparison = Comparison(source.document, output, Context(addresses, is_from_a_source=True, align=source.align))
    holes = Holes(source, comparison)
    faults = []
    if source.has_boxes and (backwards := reversed_text(holes)):
        holes.settle(backwards.difference)
        faults.append(backwards)
    added = AddedText(holes)
    faults += added.surplus
    for difference in comparison.differences:
        if difference.cell and difference.holes and not (difference.moved or difference.markup_changes):
            faults += filter(None, [added.cell_fault(difference)])
        elif difference.cause in SPELLED_IMAGES and difference.added and source.has_markup:
            faults.append(Fault(difference))
    lost = LostText(holes, added)
    faults += lost.faults
    cell_pairs = {}
    if isinstance(source, PdfText):
        cells = CellCheck(source, comparison.new, holes.to_output)
        faults += [*cells.faults, *FlowOrder(source, comparison.new, holes.matches).faults()]
        cell_pairs = cells.pairs
    else:
        faults += [*added.leaks(), *order_faults(comparison, holes)]
    if not source.has_markup:
        faults += level_faults(source, comparison.new, holes.to_output)
    faults += markup_faults(source, comparison, holes.matches)
    faults += litter_faults(source, comparison.new, holes.matches)
    if output.chunked:
        faults = [fault for fault in faults if not is_context_of_chunks(fault.difference, source.flat, comparison.new)]
    found = Faults(
        source, comparison, faults, holes.matches, added.unchecked, lost.lacking_words, added.was_cut_short, cell_pairs
    )
    return with_numbers_checked(with_cell_values_checked(found))


def faults_against_reference(reference: ReferenceText, comparison: Comparison) -> Faults:
    """Take the differences from a reference as faults. `comparison` leads from it to the output."""
    faults = [
        Fault(difference)
        for difference in comparison.differences
        if difference.kind in reference.kinds and difference.cause not in DOUBTFUL_CAUSES
    ]
    matches = aligned_text(comparison)
    faults += unnamed_gaps(reference, comparison, matches)
    faults += wrong_numbers(reference, comparison, matches)
    return Faults(reference, comparison, faults, matches)
