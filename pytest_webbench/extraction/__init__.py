"""What an extractor returns."""

from .conversion import as_extraction, from_data, is_a_record, parse_json, read_json, with_content
from .model import FORMATS, PAGE_BREAK, SUFFIXES, Chunk, Element, Extraction, Format, Healing, Hit, Margins
from .source_pages import SourcePages

__all__ = [
    "FORMATS",
    "PAGE_BREAK",
    "SUFFIXES",
    "Chunk",
    "Element",
    "Extraction",
    "Format",
    "Healing",
    "Hit",
    "Margins",
    "SourcePages",
    "as_extraction",
    "from_data",
    "is_a_record",
    "parse_json",
    "read_json",
    "with_content",
]
