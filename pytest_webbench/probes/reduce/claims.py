"""A finding as a rule for a fixture, with all else that must hold for the rule to fail for that reason."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ...cases.model import Case, RuleSpec
from ...diff import Comparison
from ...diff.model import Difference
from ...document import Document
from ...extraction import Extraction
from ...rules import RULES, Broken, Output, build, judge_all
from .pages import SearchablePage, letters

Fields = dict[str, Any]  # of a rule, as they stand in expected.yaml


@dataclass(frozen=True)
class PageFinding:
    """One difference between an output and the document that it was held to, on the whole page."""

    case: Case
    page: SearchablePage
    output: Output
    comparison: Comparison
    difference: Difference

    @property
    def right(self) -> Document:
        return self.comparison.old.document


@dataclass
class Claim:
    """A rule that the right document passes and the output fails."""

    rule: Fields
    page_tests: list[Callable[[SearchablePage], bool]] = field(
        default_factory=list
    )  # that it is still fair to ask this
    output_tests: list[Callable[[Output], bool]] = field(default_factory=list)  # that it still fails in the same way
    texts: list[str] = field(default_factory=list)  # of the page, that it is about
    needs_all_markup: bool = False  # no test can tell which tags and attributes a right output is made from

    def keep_on_page(self, text: str, page: SearchablePage, copies: int = 1) -> bool:
        """Demand that smaller pages have a text as this one has it. False if this one does not."""
        layer = page.layer_of(text)
        if layer and letters(text):
            self.texts.append(text)
            self.page_tests.append(lambda smaller: smaller.count(text, layer) >= copies)
        return bool(layer)


def as_output(document: Document, case: Case) -> Output:
    return Output(Extraction(document.content, document.format), case)


def rule_passes(rule: Fields, output: Output) -> bool | None:
    """None for a rule that cannot be judged, such as one whose text is only signs."""
    spec = RuleSpec.of(rule, is_typed=True)
    (outcome,) = judge_all([spec], [build(spec, RULES)], output)
    if outcome is None or isinstance(outcome, Broken):
        return None
    return outcome.passed
