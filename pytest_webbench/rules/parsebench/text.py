"""Rules on single pieces of text: presence, absence, order and sanity."""

import re
from collections import Counter
from itertools import groupby
from operator import eq

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from ...document import loose
from ...document.scripts import STAND_INS
from ...inputs.quoting import quote
from .. import search
from ..base import PASS, Outcome, Output, Rule, RuleError, fail

_SOURCE_NOISE = re.compile(r"(<br\s*/?>)|</?span\b[^>]*>", re.I)
_EMOJI = "\U0001f1e0-\U0001f1ff\U0001f300-\U0001f64f\U0001f680-\U0001f6ff"
_COMMON_HAN_KANA = "\u4e00-\u9fff\u3040-\u30ff"


def _as_source(text: str, keep_case: bool) -> str:
    text = _SOURCE_NOISE.sub(lambda tag: " " if tag[1] else "", text)
    return loose.normalize(text, keep_case=keep_case, is_source=True)


def _haystack(output: Output, is_source: bool, keep_case: bool) -> str:
    if is_source:
        return _as_source(output.extraction.content, keep_case)
    return loose.normalize(output.visible, keep_case=True) if keep_case else output.normalized


def _needle(text: str, is_source: bool, keep_case: bool) -> str:
    needle = _as_source(text, keep_case) if is_source else loose.normalize(loose.read(text), keep_case=keep_case)
    if not needle:
        raise RuleError(f"nothing is left of {quote(text)} once it is normalised")
    return needle


def ends_of(text: str, first: int | None, last: int | None) -> str:
    if not first and not last:
        return text
    return text[: first or 0] + (text[-last:] if last else "")


class Present(Rule):
    required = ("text",)
    text: str
    max_diffs: int = 0
    case_sensitive: bool = False
    first_n: int | None = None
    last_n: int | None = None
    count: int = 0
    keep_formatting_text_normalisation: bool = False

    def search(self, output: Output) -> tuple[str, str, int]:
        mode = (self.keep_formatting_text_normalisation, self.case_sensitive)
        needle = _needle(self.text, *mode)
        edits = max(0, min(self.max_diffs, len(needle) * 3 // 10))
        return needle, ends_of(output.view(_haystack, *mode), self.first_n, self.last_n), edits

    def judge(self, output: Output) -> Outcome:
        needle, text, edits = self.search(output)
        if self.count > 0:
            found = len(list(search.find_all(needle, text, edits)))
            return PASS if found == self.count else fail(f"{quote(self.text)} occurs {found} times, not {self.count}")
        if search.contains(needle, text, edits):
            return PASS
        return fail(f"{quote(self.text)} is missing{search.closest(needle, text)}")


class Absent(Present):
    judges_blank_output = True

    def judge(self, output: Output) -> Outcome:
        needle, text, edits = self.search(output)
        start = next(search.find_all(needle, text, edits), None)
        if start is None:
            return PASS
        context = text[max(start - 20, 0) : start + len(needle) + 20]
        return fail(f"{quote(self.text)} should be absent, but the output has {quote(context)}")


def _locate(output: Output, anchor: str, max_diffs: int, is_source: bool) -> tuple[int, int] | None:
    """The first and the last place where an anchor starts."""
    needle = loose.without_dot_runs(_needle(anchor, is_source, False))
    if max_diffs > len(needle) // 2:
        raise RuleError(f"max_diffs {max_diffs} is over half the length of {quote(anchor)}")
    text = loose.without_dot_runs(output.view(_haystack, True, False)) if is_source else output.undotted
    if (first := text.find(needle)) >= 0:
        return first, text.rfind(needle)
    allowance = len(needle) // 20 if set(needle).isdisjoint(STAND_INS) else 0  # an edit could change the script
    edits = min(15, max(max_diffs, allowance))
    starts = list(search.find_all(needle, text, edits)) if edits else []
    return (starts[0], starts[-1]) if starts else None


def judge_order(before: str, after: str, earliest: int | None, latest: int | None) -> Outcome:
    if earliest is None or latest is None:
        return fail(f"{quote(before if earliest is None else after)} is missing, so the order cannot hold")
    return PASS if earliest < latest else fail(f"{quote(before)} should come before {quote(after)}, but follows it")


class Order(Rule):
    required = ("before", "after")
    before: str
    after: str
    max_diffs: int = 0
    keep_formatting_text_normalisation: bool = False

    def judge(self, output: Output) -> Outcome:
        before = output.view(_locate, self.before, self.max_diffs, self.keep_formatting_text_normalisation)
        after = output.view(_locate, self.after, self.max_diffs, self.keep_formatting_text_normalisation)
        return judge_order(self.before, self.after, before[0] if before else None, after[1] if after else None)


class Baseline(Rule):
    judges_blank_output = True
    max_length: int | None = None
    max_length_skips_image_alt_tags: bool = False
    max_repeats: int = 30
    check_disallowed_characters: bool | None = None

    def counted_text(self, output: Output) -> str:
        images = [span for text in output.document.texts for span in text.spans if span.style == "image"]
        return " ".join([output.visible, *(it.label for it in images if not self.max_length_skips_image_alt_tags)])

    def repetition(self, output: Output) -> str | None:
        text = output.visible
        if len(text) > 50 and sum(number for _, number in Counter(text).most_common(2)) > 0.8 * len(text):
            return f"the output is mostly one or two characters: {quote(text)}"
        run = _repeated_run(loose.visible_text(output.document, tables=False).split(), self.max_repeats)
        return run and f"{quote(run)} is repeated more than {self.max_repeats} times in a row"

    def judge(self, output: Output) -> Outcome:
        if self.max_length is not None:
            text = self.counted_text(output)
            length = sum(map(str.isalnum, text))
            if length > self.max_length:
                return fail(f"{length} letters and digits where at most {self.max_length} belong: {quote(text)}")
            return PASS
        if not any(map(str.isalnum, output.visible)):
            return fail("the output has no letter or digit")
        if repetition := self.repetition(output):
            return fail(repetition)
        banned = _EMOJI + (_COMMON_HAN_KANA if self.check_disallowed_characters else "")
        if self.check_disallowed_characters is not False and (found := re.search(f"[{banned}]+", output.visible)):
            return fail(f"the output has the disallowed characters {quote(found[0])}")
        return PASS


def _repeated_run(words: list[str], most: int) -> str | None:
    for size in range(1, 6):
        position = 0
        for is_repeat, run in groupby(map(eq, words, words[size:])):
            length = len(list(run))
            if is_repeat and length // size + 1 > most:
                return " ".join(words[position : position + size])
            position += length
    return None


def _piece_sequence(output: Output, apostrophe: str) -> str:
    return f" {' '.join(loose.pieces(output.normalized.replace(chr(39), apostrophe)))} "


class MissingSpecificWord(Rule):
    required = ("word",)
    word: str

    def judge(self, output: Output) -> Outcome:
        if self.word.lower() in output.pieces:
            return PASS
        word = loose.normalize(loose.read(self.word))
        if not (pieces := loose.pieces(word)):
            found = bool(word) and word in output.normalized
        elif any(map(loose.is_cjk, pieces)):
            found = word in output.normalized
        else:
            found = any(
                f" {' '.join(loose.pieces(word.replace(chr(39), mark)))} " in output.view(_piece_sequence, mark)
                for mark in ("'", "")
            )
        if found:
            return PASS
        near = process.extractOne(
            word, output.view(_vocabulary), scorer=Levenshtein.distance, score_cutoff=len(word) // 4
        )
        return fail(f"the word {quote(self.word)} is missing" + (f"; the closest is {quote(near[0])}" if near else ""))


def _vocabulary(output: Output) -> list[str]:
    return list(output.pieces)


def key_of(output: Output, sentence: str) -> str:
    return loose.sentence_key(loose.read(sentence))


class MissingSpecificSentence(Rule):
    required = ("sentence",)
    sentence: str

    def judge(self, output: Output) -> Outcome:
        key = output.view(key_of, self.sentence) or _needle(self.sentence, False, False)
        if key in output.undotted:
            return PASS
        return fail(f"the sentence {quote(self.sentence)} is missing{search.closest(key, output.undotted)}")


RULES: dict[str, type[Rule]] = {
    "present": Present,
    "absent": Absent,
    "order": Order,
    "baseline": Baseline,
    "missing_specific_word": MissingSpecificWord,
    "missing_specific_sentence": MissingSpecificSentence,
}
