"""What an extractor returns."""

from .conversion import as_extraction, from_data, parse_json, read_json
from .model import FORMATS, SUFFIXES, Element, Extraction, Format, Healing, Hit, Margins

__all__ = [
    "FORMATS",
    "SUFFIXES",
    "Element",
    "Extraction",
    "Format",
    "Healing",
    "Hit",
    "Margins",
    "as_extraction",
    "from_data",
    "parse_json",
    "read_json",
]
