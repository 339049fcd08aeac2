"""Findings that `present`, `absent` or `order` can state: text that was lost, added, repeated, changed or moved."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from ...diff.causes import NO_LOSS
from ...diff.characters import word_count
from ...diff.flat import Flat
from ...diff.places import Places
from .claims import Claim, Fields, PageFinding, as_output, rule_passes
from .pages import letters, letters_of

TELLING_WORDS = 4  # fewer may well stand elsewhere on the page
_LONGEST_SAMPLE = 200  # characters; a rule quotes only the start of a longer text
_MOST_SAMPLES = 40  # of one stretch of text; later ones are not tried
_CONTEXT_WORDS = 4  # on each side of a change
_REPEATS = ("text repeated", "table row repeated", *NO_LOSS)
_LINE = re.compile(r"[^\n\t]+")  # or a cell
_READ_AS_MARKUP = re.compile(r"[\\`*_~$\[\]|]|<(?=\S)|&(?=#?\w+;)|^[#>+-]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)] )")


def rule_on(rule_type: str, text: str) -> Fields:
    return {"type": rule_type, "text": _literal(text)}


def _literal(text: str) -> str:
    """A rule's text is read as Markdown, and a page's must stay text."""
    escaped = _READ_AS_MARKUP.sub(r"\\\g<0>", text)
    return _LIST_NUMBER.sub(r"\1\\\2", escaped)


class TextClaims:
    def __init__(self, fault: PageFinding) -> None:
        self._fault, self._difference, self._page = fault, fault.difference, fault.page
        self._old, self._new = fault.comparison.old, fault.comparison.new
        self._right = as_output(fault.right, fault.case)
        self._old_letters, self._new_letters = letters_of(self._old), letters_of(self._new)

    def first(self, least_words: int) -> Claim | None:
        """The best claim that quotes so many words or more, if there is one."""
        output = self._fault.output
        for claim in self._drafts(least_words):
            tells_them_apart = rule_passes(claim.rule, self._right) and rule_passes(claim.rule, output) is False
            if tells_them_apart and all(test(output) for test in claim.output_tests):
                return claim
        return None

    def _drafts(self, least_words: int) -> Iterator[Claim]:
        difference = self._difference
        lost, added = (
            _samples(self._old, difference.lost, least_words),
            _samples(self._new, difference.added, least_words),
        )
        if difference.cause in _REPEATS:
            yield from self._repeats([*lost, *added])
            yield from self._losses(lost)  # if no copy is left
        elif difference.moved:
            yield from self._moves(_samples(self._old, difference.moved, least_words))
        elif difference.cause.endswith("lost"):
            yield from self._losses(lost)
        elif difference.cause.endswith(("added", "leaked", "invented")):
            yield from self._additions(added)
        yield from self._changes(least_words)
        yield from self._added_image()

    def _losses(self, samples: list[str]) -> Iterator[Claim]:
        for text in samples:
            claim = Claim(rule_on("present", text))
            if letters(text) not in self._new_letters and claim.keep_on_page(text, self._page):
                yield claim

    def _additions(self, samples: list[str]) -> Iterator[Claim]:
        for text in samples:
            claim = Claim(rule_on("absent", text))
            claim.keep_on_page(text, self._page)  # invented text is not there
            yield claim

    def _repeats(self, samples: list[str]) -> Iterator[Claim]:
        for text in samples:
            if claim := self._repeat(text):
                yield claim

    def _repeat(self, text: str) -> Claim | None:
        """The right number of copies stays right only while the page has all of its own."""
        right_count, wrong_count = self._old_letters.count(letters(text)), self._new_letters.count(letters(text))
        layer = self._page.layer_of(text)
        if not layer or not right_count:
            return None
        claim = Claim({**rule_on("present", text), "count": right_count})
        claim.keep_on_page(text, self._page, copies=self._page.count(text, layer))
        as_it_is = {**claim.rule, "count": wrong_count}
        claim.output_tests.append(lambda output: bool(rule_passes(as_it_is, output)))
        return claim

    def _moves(self, samples: list[str]) -> Iterator[Claim]:
        """Text that has moved is on the wrong side of one of its neighbours."""
        before, after = self._neighbour_before(), self._neighbour_after()
        for text in samples:
            if before:
                yield self._order(before, text)
            if after:
                yield self._order(text, after)

    def _order(self, first: str, second: str) -> Claim:
        claim = Claim({"type": "order", "before": _literal(first), "after": _literal(second)})
        for text in (first, second):
            claim.keep_on_page(text, self._page)
        as_it_is = {"type": "order", "before": _literal(second), "after": _literal(first)}
        claim.output_tests.append(lambda output: bool(rule_passes(as_it_is, output)))
        return claim

    def _changes(self, least_words: int) -> Iterator[Claim]:
        """The right words with some on each side, while the output has the wrong ones."""
        places = [(hole.old, hole.new) for hole in self._difference.holes]
        places += [(fact.old, fact.new) for fact in self._difference.markup_changes]
        for old, new in places[:_MOST_SAMPLES]:
            right_texts = _samples(self._old, [_in_context(self._old, old)], least_words)
            wrong_texts = _samples(self._new, [_in_context(self._new, new)], 1)
            if right_texts and wrong_texts:
                yield self._change(right_texts[0], wrong_texts[0])

    def _change(self, right: str, wrong: str) -> Claim:
        claim = Claim(rule_on("present", right))
        claim.needs_all_markup = not claim.keep_on_page(right, self._page)
        claim.output_tests.append(lambda output: bool(rule_passes(rule_on("present", wrong), output)))
        if right.strip() in self._page.document.text:  # letters alone do not tell if cutting a tag has glued two words
            claim.page_tests.append(lambda smaller: right.strip() in smaller.document.text)
        return claim

    def _added_image(self) -> Iterator[Claim]:
        images = self._difference.images
        if images and images[0] is None and images[1] is not None:
            address = self._new.images[images[1]].address[:_LONGEST_SAMPLE]
            yield Claim({"type": "absent", "text": address, "keep_formatting_text_normalisation": True})

    def neighbours(self) -> list[str]:
        """The nearest sentence on each side of the finding that the page shows and the output has kept."""
        return list(dict.fromkeys(filter(None, (self._neighbour_before(), self._neighbour_after()))))

    def _neighbour_before(self) -> str | None:
        sentences = list(self._old.sentences_in(range(self._difference.old.start)))
        return self._first_kept(reversed(sentences))

    def _neighbour_after(self) -> str | None:
        return self._first_kept(self._old.sentences_in(range(self._difference.old.stop, len(self._old.text))))

    def _first_kept(self, sentences: Iterable[range]) -> str | None:
        for sentence in sentences:
            for text in _samples(self._old, [sentence], TELLING_WORDS):
                if self._is_kept(text):
                    return text
        return None

    def _is_kept(self, text: str) -> bool:
        if letters(text) not in self._new_letters or not self._page.count(text, "shown"):
            return False
        rule = rule_on("present", text)
        return bool(rule_passes(rule, self._right) and rule_passes(rule, self._fault.output))


def _in_context(flat: Flat, stretch: range) -> range:
    return Places(flat).around(stretch, _CONTEXT_WORDS, _CONTEXT_WORDS)


def _samples(flat: Flat, stretches: Iterable[range], least_words: int) -> list[str]:
    """Texts to quote from these stretches: their lines from the longest down, and then the sentences of those."""
    lines = []
    for stretch in stretches:
        lines += [range(*line.span()) for line in _LINE.finditer(flat.text, stretch.start, stretch.stop)]
    lines = sorted(lines, key=len, reverse=True)[:_MOST_SAMPLES]
    sentences: list[range] = []
    for line in lines:
        sentences += flat.sentences_in(line)
    texts = dict.fromkeys(_start_of(flat.shown(part)) for part in (*lines, *sentences))
    telling = (text for text in texts if word_count(text) >= least_words)
    return list(islice(telling, _MOST_SAMPLES))


def _start_of(text: str) -> str:
    """In whole words, if the script has spaces."""
    text = " ".join(text.replace("\r", "").split())
    if len(text) <= _LONGEST_SAMPLE:
        return text
    start = text[:_LONGEST_SAMPLE]
    return start.rpartition(" ")[0] or start
