"""Findings in markup, tables and formulas, which it takes a `passage` of the right document to state."""

import re

from ...diff import Comparison
from ...diff.characters import without_white_space
from ...diff.flat import Flat
from ...diff.flattening import flatten
from ...diff.model import Difference
from ...document import Document
from ...rules.exact.passages import compare, differences_within
from . import passes
from .claims import Claim, PageFinding
from .pages import letters
from .passes import Latitude
from .search import Search

_MOST_TRIES = 300  # past this, the passage stays longer than it need be
_BLANK_LINES = re.compile(r"\n{3,}")


class PassageClaims:
    def __init__(self, fault: PageFinding) -> None:
        self._fault = fault

    def first(self) -> Claim | None:
        """A claim on the shortest part of the right document that shows the finding, if any part does."""
        right = self._fault.right
        if not self._shows_the_finding(right.content):
            return None
        search = Search(right.content, self._shows_the_finding, _MOST_TRIES)
        if right.format == "html":
            search.repeat(*passes.on_markup(Latitude()), passes.close_gaps)
        else:
            search.repeat(passes.drop_lines)
        text = _BLANK_LINES.sub("\n\n", search.text).strip("\n")
        if not self._shows_the_finding(text):
            text = search.text
        return self._claim(Document(text, right.format))

    def _shows_the_finding(self, text: str) -> bool:
        """Whether the right document has this passage as it is, and the output has it with the finding."""
        passage = Document(text, self._fault.right.format)
        if passage.is_empty or not self._targets(passage):
            return False
        return not self._differences(passage, self._fault.right)

    def _differences(self, passage: Document, document: Document) -> list[Difference]:
        return differences_within(compare(passage, document, self._fault.case.url))

    def _targets(self, passage: Document) -> list[Difference]:
        """The differences between a passage and the output that are the finding, or a part of it."""
        fault = self._fault
        comparison = compare(passage, fault.output.document, fault.case.url)
        wanted = _subjects(fault.comparison, fault.difference)
        targets = []
        for difference in differences_within(comparison):
            is_alike = difference.cause == fault.difference.cause
            if is_alike and all(map(_overlap, wanted, _subjects(comparison, difference))):
                targets.append(difference)
        return targets

    def _claim(self, passage: Document) -> Claim:
        fault, cause = self._fault, self._fault.difference.cause
        targets = self._targets(passage)
        in_output = self._differences(passage, fault.output.document)
        on_page = self._differences(passage, fault.page.document)

        claim = Claim({"type": "passage", "text": passage.content})
        if passage.format != "markdown":
            claim.rule["format"] = passage.format
        if other_causes := {difference.cause for difference in in_output} - {cause}:
            claim.rule["skip"] = sorted(other_causes)  # mending this fault need not mend those

        def fails_as_before(document: Document) -> bool:
            differences = self._differences(passage, document)
            has_the_finding = any(_is_among(difference, targets) for difference in differences)
            return has_the_finding and _are_among(differences, in_output)

        claim.output_tests.append(lambda output: fails_as_before(output.document))
        claim.page_tests.append(lambda page: _are_among(self._differences(passage, page.document), on_page))
        if on_page:  # the right output is not simply what the page shows
            claim.needs_all_markup = True
        self._keep_on_page(claim, passage.view(flatten))
        return claim

    def _keep_on_page(self, claim: Claim, passage: Flat) -> None:
        """Also what the page does not show, such as hidden text or the address of an image that a script would load."""
        for sentence in passage.sentences_in(passage.whole):
            claim.keep_on_page(passage.shown(sentence), self._fault.page)
        for image in passage.images:
            claim.keep_on_page(image.address.rpartition("/")[2], self._fault.page)


def _subjects(comparison: Comparison, difference: Difference) -> list[str]:
    """What a difference is about on each side, in a form that does not depend on where it stands."""
    subjects = [
        without_white_space(comparison.old.key_of(difference.old)),
        without_white_space(comparison.new.key_of(difference.new)),
    ]
    for flat, index in zip((comparison.old, comparison.new), difference.images or (None, None), strict=True):
        subjects.append("" if index is None else letters(flat.images[index].address))
    return subjects


def _overlap(first: str, second: str) -> bool:
    return first in second or second in first


def _is_among(difference: Difference, others: list[Difference]) -> bool:
    """Whether one of the others has its cause and covers its place in the passage."""
    for other in others:
        covers_it = other.old.start <= difference.old.start and difference.old.stop <= other.old.stop
        if covers_it and other.cause == difference.cause:
            return True
    return False


def _are_among(differences: list[Difference], others: list[Difference]) -> bool:
    return all(_is_among(difference, others) for difference in differences)
