"""Claims: a finding as a rule for a fixture, with the conditions under which the rule fails for that finding."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ...cases.model import Case, RuleSpec
from ...diff import Comparison
from ...diff.model import Difference
from ...document import Document
from ...extraction import Extraction
from ...rules import RULES, Broken, Output, build, judge_all
from ...sources.searching import letters_of
from .pages import SearchablePage

Fields = dict[str, Any]  # of a rule, as they stand in expected.yaml


@dataclass(frozen=True)
class PageFinding:
    """The finding to reduce: one difference between the whole page's output and its snapshot or reference."""

    case: Case
    page: SearchablePage
    output: Output
    comparison: Comparison
    difference: Difference

    @property
    def expected(self) -> Document:
        """The snapshot or reference that the output differs from."""
        return self.comparison.old.document


@dataclass
class Claim:
    """A rule that the expected document passes and the output fails, and what a smaller page must keep for it."""

    rule: Fields
    page_tests: list[Callable[[SearchablePage], bool]] = field(default_factory=list)  # that the rule is still fair
    output_tests: list[Callable[[Output], bool]] = field(default_factory=list)  # that it still fails in the same way
    texts: list[str] = field(default_factory=list)  # the texts of the page that the rule is about
    needs_all_markup: bool = False  # no test can tell which tags and attributes a right output is made from

    def keep_on_page(self, text: str, page: SearchablePage, copies: int = 1) -> bool:
        """Require that smaller pages have so many copies of a text, and return whether `page` has it at all."""
        layer = page.layer_of(text)
        if layer and letters_of(text):
            self.texts.append(text)
            self.page_tests.append(lambda smaller: smaller.count(text, layer) >= copies)
        return bool(layer)


def as_output(document: Document, case: Case) -> Output:
    """Return a document as an output that rules can judge."""
    return Output(Extraction(document.content, document.format), case)


def rule_passes(rule: Fields, output: Output) -> bool | None:
    """Whether an output passes a rule; None if the rule cannot be judged, as when its text is only signs."""
    spec = RuleSpec.of(rule, is_typed=True)
    (outcome,) = judge_all([spec], [build(spec, RULES)], output)
    if outcome is None or isinstance(outcome, Broken):
        return None
    return outcome.passed
