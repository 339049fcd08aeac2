"""A rule that is a small reference: the output has one passage, with its markup."""

from ...diff import CAUSES, KINDS, Comparison
from ...diff.addresses import Addresses
from ...diff.comparison import Context
from ...diff.flat import Flat
from ...diff.flattening import flatten
from ...diff.model import Difference
from ...document import Document
from ...errors import unknown
from ...extraction import Format
from ...inputs.quoting import listing
from ..base import PASS, Outcome, Output, Rule, RuleError, fail

# Where they stand between the lines of a passage, these are the rest of the document.
_ADDED_BLOCKS = frozenset(
    (
        *("text added", "text repeated", "front matter added", "code added", "formula added", "table text added"),
        *("image added", "embed added"),
    )
)
_ADDED_ROWS = frozenset(("table row added", "table row repeated"))


class PassageRule(Rule):
    """The output has this passage, with no finding inside it but those in `skip`.

    Other blocks and table rows may come between the passage's own.
    """

    required = ("text",)
    text: str
    format: Format = "markdown"
    skip: list[str] = []

    def judge(self, output: Output) -> Outcome:
        for name in self.skip:
            if name not in CAUSES and name not in KINDS:
                raise RuleError(unknown("findings kind or cause", name, [*KINDS, *CAUSES]))
        passage = Document(self.text, self.format)
        if passage.is_empty:
            raise RuleError("`text` shows nothing")
        comparison = compare(passage, output.view(_flat_text).document, output.case.url if output.case else None)
        messages = []
        for difference in differences_within(comparison):
            if difference.cause not in self.skip and difference.kind not in self.skip:
                messages.append(comparison.wording.message(difference))
        if messages:
            return fail(listing(messages))
        return PASS


def _flat_text(output: Output) -> Flat:
    """Return an output's flat text. As a view, it is kept for all of the case's rules."""
    return flatten(output.document)


def compare(passage: Document, document: Document, url: str | None) -> Comparison:
    """Compare a passage with the whole document. `url` is the address that links are resolved against."""
    bases = [url] if url else []
    return Comparison(passage, document, Context(Addresses(lambda: bases)))


def differences_within(comparison: Comparison) -> list[Difference]:
    """Return the differences that touch the passage, which is the comparison's old document."""
    return [difference for difference in comparison.differences if not _lies_outside(comparison, difference)]


def _lies_outside(comparison: Comparison, difference: Difference) -> bool:
    """Whether a difference is only a block or a row that the document has between those of the passage."""
    if difference.cause in _ADDED_ROWS:
        return True
    position = difference.old.start
    is_between_lines = comparison.old.opens_line(position) or comparison.old.closes_line(position)
    return difference.cause in _ADDED_BLOCKS and is_between_lines


RULES: dict[str, type[Rule]] = {"passage": PassageRule}
