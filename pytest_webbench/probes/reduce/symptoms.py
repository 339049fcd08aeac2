"""Symptoms: what must stay true of a page and of its extraction while the page shrinks."""

import re
from typing import Protocol

from ...diff.causes import MARKUP_CAUSES, TEXT_KINDS
from ...diff.characters import DISTINCTIVE_WORDS
from ...diff.flattening import flatten
from ...document import Document
from ...errors import WebbenchError
from ...extractors.calling import Attempt
from ...rules import Output
from .claims import Claim, Fields, PageFinding, rule_passes
from .pages import SearchablePage, shown_letters
from .passage_claims import PassageClaims
from .passes import KeepAllMarkup, KeepMarkupNear, MarkupPolicy
from .text_claims import TextClaims, rule_on

# Extractors turn to another algorithm when they find less text than this: Readability.js, and trafilatura and
# readability-lxml. The mended extractor would do so too, and then fail the fixture, so a page never shrinks across one.
_LENGTH_THRESHOLDS = (500, 250)
_FEWEST_SENTENCE_LETTERS = 20  # a shorter sentence may be in an output by chance

# The parts of an error that are positions, addresses and temporary folders.
_VARIES_WITH_THE_PAGE = re.compile(r"(?<![\w:])\d+|0x[0-9a-f]+|webbench-\w+")


class Symptom(Protocol):
    """A fault of an extractor, as it can be recognised on smaller pages."""

    rules: list[Fields]  # for the fixture; the first is the one that fails
    markup_policy: MarkupPolicy

    def is_possible_on(self, page: SearchablePage) -> bool:
        """Whether the page could still show the fault, as far as can be told without calling the extractor."""

    def shows_in(self, attempt: Attempt, page: SearchablePage) -> bool:
        """Whether the extraction of this page shows the fault."""


class _MainContent:
    """The sentences of a page that all of these documents have. Enough must stay to be taken for an article."""

    def __init__(self, page: SearchablePage, documents: list[Document]) -> None:
        self._texts = list(map(_letters_in, documents))
        size = self._size_on(page)
        self._least = max((threshold for threshold in _LENGTH_THRESHOLDS if threshold <= size), default=0)

    def suffices_on(self, page: SearchablePage) -> bool:
        """Whether a smaller page has enough of it to stay above the length thresholds that the whole page passes."""
        return self._size_on(page) >= self._least

    def _size_on(self, page: SearchablePage) -> int:
        """Return how many letters of the main content a page has."""
        size = 0
        for sentence in _long_sentences(page):
            if all(sentence in text for text in self._texts):
                size += len(sentence)
        return size


class CrashSymptom:
    """The extractor fails with the same error at the same place. `expected` is the snapshot or reference, if any."""

    def __init__(self, attempt: Attempt, page: SearchablePage, expected: Document | None) -> None:
        self._error = _error_signature(attempt)
        self._content = _MainContent(page, [expected or page.document])  # a run whose outputs are all empty would fail
        self.markup_policy: MarkupPolicy = KeepMarkupNear([])
        # A case needs a rule to pass, and nobody knows what the output should be.
        self.rules = [rule_on("absent", "Traceback (most recent call last)")]

    def is_possible_on(self, page: SearchablePage) -> bool:
        return self._content.suffices_on(page)

    def shows_in(self, attempt: Attempt, page: SearchablePage) -> bool:
        return not attempt.extraction and _error_signature(attempt) == self._error


def _error_signature(attempt: Attempt) -> str:
    """Return an attempt's error without the parts that vary with the page.

    Of a program we know only the exit code, so what it printed last has to tell its errors apart.
    """
    error = (attempt.error or "").partition("\n")[0]
    if not error.startswith("the extractor raised"):
        error += attempt.printed.strip().rpartition("\n")[2]
    return _VARIES_WITH_THE_PAGE.sub("", error)


class FindingSymptom:
    """One rule fails, its neighbours pass, and the extractor treats the rest of the page as it did before."""

    def __init__(self, finding: PageFinding) -> None:
        self._case, self._was_empty = finding.case, finding.output.document.is_empty
        texts = TextClaims(finding)
        self._claim = _claim_for(finding, texts)
        neighbours = texts.neighbours()
        for text in neighbours:
            self._claim.keep_on_page(text, finding.page)
        self._neighbour_rules = [rule_on("present", text) for text in neighbours]
        self.rules = [self._claim.rule, *self._neighbour_rules]
        self.markup_policy: MarkupPolicy = KeepMarkupNear(self._claim.texts)
        if self._claim.needs_all_markup:
            self.markup_policy = KeepAllMarkup()

        self._whole_page = finding.page.letters_in("shown")
        self._extracted = _letters_in(finding.output.document)
        agreeing = [finding.expected] if self._was_empty else [finding.expected, finding.output.document]
        self._content = _MainContent(finding.page, agreeing)

    def is_possible_on(self, page: SearchablePage) -> bool:
        is_fair = all(test(page) for test in self._claim.page_tests)
        return is_fair and self._content.suffices_on(page)

    def shows_in(self, attempt: Attempt, page: SearchablePage) -> bool:
        """Whether the output still fails the claim's rule, while the neighbouring rules and other tests hold."""
        if not attempt.extraction:
            return False
        output = Output(attempt.extraction, self._case)
        if output.document.is_empty != self._was_empty or rule_passes(self._claim.rule, output) is not False:
            return False
        if not all(rule_passes(rule, output) for rule in self._neighbour_rules):
            return False
        return all(test(output) for test in self._claim.output_tests) and self._selects_as_before(page, output)

    def _selects_as_before(self, page: SearchablePage, output: Output) -> bool:
        """Whether no sentence is newly lost or newly extracted, which would be a fault of the small page's own."""
        extracted = _letters_in(output.document)
        for sentence in _long_sentences(page):
            has_changed = (sentence in extracted) != (sentence in self._extracted)
            if has_changed and sentence in self._whole_page:  # and was not made by a cut
                return False
        return True


def _letters_in(document: Document) -> str:
    return shown_letters(flatten(document))


def _long_sentences(page: SearchablePage) -> set[str]:
    """Return the letters of the page's sentences that are too long to be in an output by chance."""
    return {sentence for sentence in page.sentences if len(sentence) >= _FEWEST_SENTENCE_LETTERS}


def _claim_for(finding: PageFinding, texts: TextClaims) -> Claim:
    """Return the claim that states a finding, or refuse the finding if there is none.

    Rules on text come first: they are the easiest to read, and the least likely to fail a mended extractor for
    something else.
    """
    difference = finding.difference
    comes_or_goes = difference.cause.endswith(("lost", "added", "repeated")) and difference.cause not in MARKUP_CAUSES
    claim = None
    if difference.kind in TEXT_KINDS or comes_or_goes:
        claim = texts.first(DISTINCTIVE_WORDS)
    if not claim:
        claim = PassageClaims(finding).first() or texts.first(least_words=1)
    if not claim:
        raise WebbenchError(
            "no rule can state this finding for a smaller page; does the page have the text in question?"
        )
    return claim
