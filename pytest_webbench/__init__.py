"""Regression tests for web content extractors and document parsers."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .api import check, compare, judge, score, verify
    from .cases.model import Case, CaseInput, Reader, Reference, RuleSpec, Source
    from .diff import Finding
    from .document import Document
    from .errors import InputError, WebbenchError
    from .extraction import Chunk, Element, Extraction, Hit
    from .metrics import Metric
    from .rules.base import Outcome, Output, Rule

__all__ = [
    "Case",
    "CaseInput",
    "Chunk",
    "Document",
    "Element",
    "Extraction",
    "Finding",
    "Hit",
    "InputError",
    "Metric",
    "Outcome",
    "Output",
    "Reader",
    "Reference",
    "Rule",
    "RuleSpec",
    "Source",
    "WebbenchError",
    "check",
    "compare",
    "judge",
    "score",
    "verify",
]

# pytest imports this package in every run of every project, so nothing loads until it is used.
_HOMES = {
    "api": ("check", "compare", "judge", "score", "verify"),
    "cases.model": ("Case", "CaseInput", "Reader", "Reference", "RuleSpec", "Source"),
    "document": ("Document",),
    "errors": ("InputError", "WebbenchError"),
    "extraction": ("Chunk", "Element", "Extraction", "Hit"),
    "diff": ("Finding",),
    "metrics": ("Metric",),
    "rules.base": ("Outcome", "Output", "Rule"),
}


def __getattr__(name: str) -> object:
    for home, names in _HOMES.items():
        if name in names:
            value = globals()[name] = getattr(import_module(f".{home}", __name__), name)
            return value
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
