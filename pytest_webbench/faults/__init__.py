"""What is wrong with one output, by position in its judge: a reference or a source. No snapshot has a part here."""

from ..diff import Comparison
from ..diff.addresses import Addresses
from ..diff.causes import DOUBTFUL_CAUSES
from ..diff.comparison import Context
from ..document import Document
from ..sources.model import ReferenceText, SourceText
from .markup import markup_faults, order_faults
from .model import Fault, Faults
from .text import TextCheck


def faults_against_source(source: SourceText, output: Document, addresses: Addresses) -> Faults:
    """Find the faults that a source is sure of, or has signs of."""
    # Most of a web page is absent from its output, and nothing asks whether that is a repeat.
    comparison = Comparison(source.document, output, Context(addresses, detects_repeats=False))
    text = TextCheck(source, comparison)
    faults = [
        *text.faults,
        *order_faults(source, comparison, text.to_source),
        *markup_faults(source, comparison, text.matches),
    ]
    return Faults(source, comparison, faults, text.matches, text.unchecked, text.lacking_words)


def faults_against_reference(reference: ReferenceText, comparison: Comparison) -> Faults:
    """Take the differences from a reference as faults. `comparison` leads from it to the output."""
    faults = [
        Fault(difference)
        for difference in comparison.differences
        if difference.kind in reference.kinds and difference.cause not in DOUBTFUL_CAUSES
    ]
    return Faults(reference, comparison, faults, Faults.aligned_text(comparison))
