"""Claims that `present`, `absent` or `order` can state: for text that was lost, added, repeated, changed or moved."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from ...diff.causes import NO_LOSS
from ...diff.characters import DISTINCTIVE_WORDS, word_count
from ...diff.flat import Flat
from ...diff.places import Places
from ...sources.searching import letters_of
from .claims import Claim, Fields, PageFinding, as_output, rule_passes
from .pages import shown_letters

_LONGEST_SAMPLE = 200  # characters; a rule quotes only the start of a longer text
_MOST_SAMPLES = 40  # of one stretch of text; later ones are not tried
_CONTEXT_WORDS = 4  # on each side of a change
_REPEATS = ("text repeated", "table row repeated", *NO_LOSS)
_LINE = re.compile(r"[^\n\t]+")  # or a cell
_READ_AS_MARKUP = re.compile(r"[\\`*_~$\[\]|]|<(?=\S)|&(?=#?\w+;)|^[#>+-]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)] )")


def rule_on(rule_type: str, text: str) -> Fields:
    """Return the fields of a rule of this type about a plain text."""
    return {"type": rule_type, "text": _escape_markdown(text)}


def _escape_markdown(text: str) -> str:
    """Escape a page's text for a rule, whose text is read as Markdown."""
    escaped = _READ_AS_MARKUP.sub(r"\\\g<0>", text)
    return _LIST_NUMBER.sub(r"\1\\\2", escaped)


class TextClaims:
    """Finds a rule on text that states a finding, and the sentences next to the finding."""

    def __init__(self, finding: PageFinding) -> None:
        self._finding, self._difference, self._page = finding, finding.difference, finding.page
        self._old, self._new = finding.comparison.old, finding.comparison.new
        self._expected = as_output(finding.expected, finding.case)
        self._old_letters, self._new_letters = shown_letters(self._old), shown_letters(self._new)

    def first(self, least_words: int) -> Claim | None:
        """Return the best claim that quotes `least_words` words or more, or None."""
        output = self._finding.output
        for claim in self._candidates(least_words):
            tells_them_apart = rule_passes(claim.rule, self._expected) and rule_passes(claim.rule, output) is False
            if tells_them_apart and all(test(output) for test in claim.output_tests):
                return claim
        return None

    def _candidates(self, least_words: int) -> Iterator[Claim]:
        """Yield claims that may state the finding, the best first. They are not yet tried on the output."""
        difference = self._difference
        lost = _samples(self._old, difference.lost, least_words)
        added = _samples(self._new, difference.added, least_words)
        if difference.cause in _REPEATS:
            yield from self._repeat_claims([*lost, *added])
            yield from self._loss_claims(lost)  # if no copy is left
        elif difference.moved:
            yield from self._move_claims(_samples(self._old, difference.moved, least_words))
        elif difference.cause.endswith("lost"):
            yield from self._loss_claims(lost)
        elif difference.cause.endswith(("added", "leaked", "invented")):
            yield from self._addition_claims(added)
        yield from self._change_claims(least_words)
        yield from self._added_image_claims()

    def _loss_claims(self, samples: list[str]) -> Iterator[Claim]:
        """Yield a `present` claim for each sample that the page has and the output lacks."""
        for text in samples:
            claim = Claim(rule_on("present", text))
            if letters_of(text) not in self._new_letters and claim.keep_on_page(text, self._page):
                yield claim

    def _addition_claims(self, samples: list[str]) -> Iterator[Claim]:
        """Yield an `absent` claim for each sample."""
        for text in samples:
            claim = Claim(rule_on("absent", text))
            claim.keep_on_page(text, self._page)  # invented text is not there
            yield claim

    def _repeat_claims(self, samples: list[str]) -> Iterator[Claim]:
        for text in samples:
            if claim := self._repeat_claim(text):
                yield claim

    def _repeat_claim(self, text: str) -> Claim | None:
        """Return a claim on how often a text occurs, or None if the page or the expected document lacks it.

        That number stays right only while the page keeps all of its own copies.
        """
        right_count, wrong_count = self._old_letters.count(letters_of(text)), self._new_letters.count(letters_of(text))
        layer = self._page.layer_of(text)
        if not layer or not right_count:
            return None
        claim = Claim({**rule_on("present", text), "count": right_count})
        claim.keep_on_page(text, self._page, copies=self._page.count(text, layer))
        faulty_rule = {**claim.rule, "count": wrong_count}
        claim.output_tests.append(lambda output: bool(rule_passes(faulty_rule, output)))
        return claim

    def _move_claims(self, samples: list[str]) -> Iterator[Claim]:
        """Yield `order` claims, since text that has moved is on the wrong side of one of its neighbours."""
        before, after = self._neighbour_before(), self._neighbour_after()
        for text in samples:
            if before:
                yield self._order_claim(before, text)
            if after:
                yield self._order_claim(text, after)

    def _order_claim(self, first: str, second: str) -> Claim:
        """Return the claim that `first` comes before `second`, where the output has them the other way round."""
        claim = Claim({"type": "order", "before": _escape_markdown(first), "after": _escape_markdown(second)})
        for text in (first, second):
            claim.keep_on_page(text, self._page)
        faulty_rule = {"type": "order", "before": _escape_markdown(second), "after": _escape_markdown(first)}
        claim.output_tests.append(lambda output: bool(rule_passes(faulty_rule, output)))
        return claim

    def _change_claims(self, least_words: int) -> Iterator[Claim]:
        """Yield a claim for each changed place, which quotes the right words with a few on each side."""
        places = [(hole.old, hole.new) for hole in self._difference.holes]
        places += [(fact.old, fact.new) for fact in self._difference.markup_changes]
        for old, new in places[:_MOST_SAMPLES]:
            right_texts = _samples(self._old, [_in_context(self._old, old)], least_words)
            wrong_texts = _samples(self._new, [_in_context(self._new, new)], 1)
            if right_texts and wrong_texts:
                yield self._change_claim(right_texts[0], wrong_texts[0])

    def _change_claim(self, right: str, wrong: str) -> Claim:
        """Return the claim that `right` is present, where the output has `wrong`."""
        claim = Claim(rule_on("present", right))
        claim.needs_all_markup = not claim.keep_on_page(right, self._page)
        claim.output_tests.append(lambda output: bool(rule_passes(rule_on("present", wrong), output)))
        if right.strip() in self._page.document.text:  # letters alone do not tell if cutting a tag has glued two words
            claim.page_tests.append(lambda smaller: right.strip() in smaller.document.text)
        return claim

    def _added_image_claims(self) -> Iterator[Claim]:
        """Yield the claim that an image's address is absent, if the finding is an added image."""
        images = self._difference.images
        if images and images[0] is None and images[1] is not None:
            address = self._new.images[images[1]].address[:_LONGEST_SAMPLE]
            yield Claim({"type": "absent", "text": address, "keep_formatting_text_normalisation": True})

    def neighbours(self) -> list[str]:
        """Return the nearest sentence on each side of the finding that the page shows and the output has kept."""
        return list(dict.fromkeys(filter(None, (self._neighbour_before(), self._neighbour_after()))))

    def _neighbour_before(self) -> str | None:
        sentences = list(self._old.sentences_in(range(self._difference.old.start)))
        return self._first_kept(reversed(sentences))

    def _neighbour_after(self) -> str | None:
        return self._first_kept(self._old.sentences_in(range(self._difference.old.stop, len(self._old.text))))

    def _first_kept(self, sentences: Iterable[range]) -> str | None:
        for sentence in sentences:
            for text in _samples(self._old, [sentence], DISTINCTIVE_WORDS):
                if self._is_kept(text):
                    return text
        return None

    def _is_kept(self, text: str) -> bool:
        """Whether the page shows a text, and both the expected document and the output have it."""
        if letters_of(text) not in self._new_letters or not self._page.count(text, "shown"):
            return False
        rule = rule_on("present", text)
        return bool(rule_passes(rule, self._expected) and rule_passes(rule, self._finding.output))


def _in_context(flat: Flat, stretch: range) -> range:
    """Return a stretch widened by a few words on each side."""
    return Places(flat).around(stretch, _CONTEXT_WORDS, _CONTEXT_WORDS)


def _samples(flat: Flat, stretches: Iterable[range], least_words: int) -> list[str]:
    """Return texts to quote from these stretches: their lines from the longest down, and then their sentences."""
    lines = []
    for stretch in stretches:
        lines += [range(*line.span()) for line in _LINE.finditer(flat.text, stretch.start, stretch.stop)]
    lines = sorted(lines, key=len, reverse=True)[:_MOST_SAMPLES]
    sentences: list[range] = []
    for line in lines:
        sentences += flat.sentences_in(line)
    texts = dict.fromkeys(_quotable_start(flat.shown(part)) for part in (*lines, *sentences))
    long_enough = (text for text in texts if word_count(text) >= least_words)
    return list(islice(long_enough, _MOST_SAMPLES))


def _quotable_start(text: str) -> str:
    """Return as much of a text as a rule quotes, on one line, and in whole words if its script has spaces."""
    text = " ".join(text.replace("\r", "").split())
    if len(text) <= _LONGEST_SAMPLE:
        return text
    start = text[:_LONGEST_SAMPLE]
    return start.rpartition(" ")[0] or start
