"""Claims for findings in markup, tables and formulas, which only a `passage` rule can state."""

import re

from ...diff import Comparison
from ...diff.characters import without_white_space
from ...diff.flat import Flat
from ...diff.flattening import flatten
from ...diff.model import Difference
from ...document import Document
from ...rules.exact.passages import compare, differences_within
from ...sources.searching import letters_of
from . import passes
from .claims import Claim, PageFinding
from .passes import MarkupPolicy
from .search import CutSearch

_MOST_TRIES = 300  # past this, the passage stays longer than it need be
_BLANK_LINES = re.compile(r"\n{3,}")


class PassageClaims:
    """Finds a `passage` rule that states a finding."""

    def __init__(self, finding: PageFinding) -> None:
        self._finding = finding

    def first(self) -> Claim | None:
        """Return a claim on the shortest part of the expected document that shows the finding, or None."""
        expected = self._finding.expected
        if not self._shows_the_finding(expected.content):
            return None
        search = CutSearch(expected.content, self._shows_the_finding, _MOST_TRIES)
        if expected.format == "html":
            search.repeat(*passes.on_markup(MarkupPolicy()), passes.close_gaps)
        else:
            search.repeat(passes.drop_lines)
        text = _BLANK_LINES.sub("\n\n", search.text).strip("\n")
        if not self._shows_the_finding(text):
            text = search.text
        return self._claim(Document(text, expected.format))

    def _shows_the_finding(self, text: str) -> bool:
        """Whether the expected document has this passage as it is, and the output has it with the finding."""
        passage = Document(text, self._finding.expected.format)
        if passage.is_empty or not self._matching_differences(passage):
            return False
        return not self._differences(passage, self._finding.expected)

    def _differences(self, passage: Document, document: Document) -> list[Difference]:
        """Return how a document differs from a passage, at the place where it has that passage."""
        return differences_within(compare(passage, document, self._finding.case.url))

    def _matching_differences(self, passage: Document) -> list[Difference]:
        """Return the differences between a passage and the output that are the finding, or a part of it."""
        finding = self._finding
        comparison = compare(passage, finding.output.document, finding.case.url)
        wanted = _subjects(finding.comparison, finding.difference)
        matching = []
        for difference in differences_within(comparison):
            is_alike = difference.cause == finding.difference.cause
            if is_alike and all(map(_overlap, wanted, _subjects(comparison, difference))):
                matching.append(difference)
        return matching

    def _claim(self, passage: Document) -> Claim:
        """Return the claim that the output must have this passage."""
        finding, cause = self._finding, self._finding.difference.cause
        matching = self._matching_differences(passage)
        in_output = self._differences(passage, finding.output.document)
        on_page = self._differences(passage, finding.page.document)

        claim = Claim({"type": "passage", "text": passage.content})
        if passage.format != "markdown":
            claim.rule["format"] = passage.format
        if other_causes := {difference.cause for difference in in_output} - {cause}:
            claim.rule["skip"] = sorted(other_causes)  # mending this fault need not mend those

        def fails_as_before(document: Document) -> bool:
            differences = self._differences(passage, document)
            has_the_finding = any(_is_covered(difference, matching) for difference in differences)
            return has_the_finding and _are_covered(differences, in_output)

        claim.output_tests.append(lambda output: fails_as_before(output.document))
        claim.page_tests.append(lambda page: _are_covered(self._differences(passage, page.document), on_page))
        if on_page:  # the right output is not simply what the page shows
            claim.needs_all_markup = True
        self._keep_on_page(claim, flatten(passage))
        return claim

    def _keep_on_page(self, claim: Claim, passage: Flat) -> None:
        """Require that smaller pages keep the passage's sentences and images.

        That includes what the page does not show, such as hidden text or the address of an image that a script would
        load.
        """
        for sentence in passage.sentences_in(passage.whole):
            claim.keep_on_page(passage.shown(sentence), self._finding.page)
        for image in passage.images:
            claim.keep_on_page(image.address.rpartition("/")[2], self._finding.page)


def _subjects(comparison: Comparison, difference: Difference) -> list[str]:
    """Return the text and the image of a difference on each side, in a form that does not depend on its place."""
    subjects = [
        without_white_space(comparison.old.key_of(difference.old)),
        without_white_space(comparison.new.key_of(difference.new)),
    ]
    for flat, index in zip((comparison.old, comparison.new), difference.images or (None, None), strict=True):
        subjects.append("" if index is None else letters_of(flat.images[index].address))
    return subjects


def _overlap(first: str, second: str) -> bool:
    return first in second or second in first


def _is_covered(difference: Difference, others: list[Difference]) -> bool:
    """Whether one of the others has this difference's cause and covers its place in the passage."""
    for other in others:
        covers_place = other.old.start <= difference.old.start and difference.old.stop <= other.old.stop
        if covers_place and other.cause == difference.cause:
            return True
    return False


def _are_covered(differences: list[Difference], others: list[Difference]) -> bool:
    return all(_is_covered(difference, others) for difference in differences)
