"""Rules on single pieces of text: presence, absence, order and sanity."""

import re
from collections import Counter
from itertools import groupby
from operator import eq

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from ...document import parsebench_text
from ...document.character_classes import STAND_INS
from ...inputs.quoting import quote
from .. import search
from ..base import PASS, Outcome, Output, Rule, RuleError, fail

_SOURCE_NOISE = re.compile(r"(<br\s*/?>)|</?span\b[^>]*>", re.I)
_EMOJI = "\U0001f1e0-\U0001f1ff\U0001f300-\U0001f64f\U0001f680-\U0001f6ff"
_COMMON_HAN_KANA = "\u4e00-\u9fff\u3040-\u30ff"

_MOST_EDITS_PERCENT = 30  # of the text of `present` or `absent`; a larger `max_diffs` counts as this
_CHARS_PER_FREE_EDIT = 20  # an anchor of `order` may have one edit in so many characters without asking
_MOST_ANCHOR_EDITS = 15  # a larger allowance, by length or by `max_diffs`, counts as this
_LONGEST_REPEATED_RUN = 5  # words; `baseline` does not notice copies of a longer run
_MONOTONOUS_SHARE = 0.8  # `baseline` fails if two characters make up more of the text than this
_LONGEST_MONOTONOUS_TEXT = 50  # characters; up to here, a text may be that monotonous
_CONTEXT_CHARS = 20  # quoted on each side of text that should be absent
_CHARS_PER_HINT_EDIT = 4  # a word that needs more than one edit in so many characters is not quoted as the closest


def _normalize_source(text: str, keep_case: bool) -> str:
    """Normalise text that keeps its markup, but for `<br>` and `<span>`."""
    text = _SOURCE_NOISE.sub(lambda tag: " " if tag[1] else "", text)
    return parsebench_text.normalize(text, keep_case=keep_case, is_source=True)


def _haystack(output: Output, is_source: bool, keep_case: bool) -> str:
    """Return the output as a rule searches it: with its markup if `is_source`, and otherwise as it is seen."""
    if is_source:
        return _normalize_source(output.extraction.content, keep_case)
    if keep_case:
        return parsebench_text.normalize(output.visible, keep_case=True)
    return output.normalized


def _normalized_rule_text(output: Output, text: str, keep_case: bool) -> str:
    """Return a rule's text as it is seen, normalised. It takes the output so that `Output.view` can share it."""
    return parsebench_text.normalize(parsebench_text.read(text), keep_case=keep_case)


def _needle(output: Output, text: str, is_source: bool, keep_case: bool) -> str:
    """Return a rule's text, normalised the way that `_haystack` normalises the output."""
    if is_source:
        needle = _normalize_source(text, keep_case)
    else:
        needle = output.view(_normalized_rule_text, text, keep_case)
    if not needle:
        raise RuleError(f"nothing is left of {quote(text)} once it is normalised")
    return needle


def ends_of(text: str, first: int | None, last: int | None) -> str:
    """Return the `first` and the `last` so many characters of a text, joined; or all of it if neither is given."""
    if not first and not last:
        return text
    ends = ""
    if first:
        ends += text[:first]
    if last:
        ends += text[-last:]
    return ends


class Present(Rule):
    """The text occurs, within `max_diffs` edits; with `count`, exactly that often."""

    required = ("text",)
    text: str
    max_diffs: int = 0
    case_sensitive: bool = False
    first_n: int | None = None
    last_n: int | None = None
    count: int = 0
    keep_formatting_text_normalisation: bool = False

    def search_arguments(self, output: Output) -> tuple[str, str, int]:
        """Return what to look for, the text to look in, and how many edits to allow."""
        is_source = self.keep_formatting_text_normalisation
        needle = _needle(output, self.text, is_source, self.case_sensitive)
        text = output.view(_haystack, is_source, self.case_sensitive)
        edits = min(self.max_diffs, len(needle) * _MOST_EDITS_PERCENT // 100)
        return needle, ends_of(text, self.first_n, self.last_n), max(edits, 0)

    def judge(self, output: Output) -> Outcome:
        needle, text, edits = self.search_arguments(output)
        if self.count > 0:
            occurrences = len(list(search.find_all(needle, text, edits)))
            if occurrences != self.count:
                return fail(f"{quote(self.text)} occurs {occurrences} times, not {self.count}")
        elif not search.contains(needle, text, edits):
            return fail(f"{quote(self.text)} is missing{search.closest_hint(needle, text)}")
        return PASS


class Absent(Present):
    """The text does not occur, by the same search as `Present`."""

    judges_blank_output = True

    def judge(self, output: Output) -> Outcome:
        needle, text, edits = self.search_arguments(output)
        start = next(search.find_all(needle, text, edits), None)
        if start is None:
            return PASS
        context = _with_context(text, start, start + len(needle))
        return fail(f"{quote(self.text)} should be absent, but the output has {quote(context)}")


def _with_context(text: str, start: int, stop: int) -> str:
    """Return a stretch with some of the text around it, cut at spaces where there are any."""
    left, right = max(start - _CONTEXT_CHARS, 0), stop + _CONTEXT_CHARS
    if left and (space := text.find(" ", left - 1, start)) >= 0:
        left = space + 1
    if right < len(text) and (space := text.rfind(" ", stop, right + 1)) >= 0:
        right = space
    return text[left:right]


def _locate(output: Output, anchor: str, max_diffs: int, is_source: bool) -> tuple[int | None, int | None]:
    """Return the first and the last position where an anchor starts. Near matches count only without an exact one."""
    needle = parsebench_text.without_dot_runs(_needle(output, anchor, is_source, keep_case=False))
    if max_diffs > len(needle) // 2:
        raise RuleError(f"max_diffs {max_diffs} is over half the length of {quote(anchor)}")
    if is_source:
        text = parsebench_text.without_dot_runs(output.view(_haystack, True, False))
    else:
        text = output.undotted
    first = text.find(needle)
    if first >= 0:
        return first, text.rfind(needle)
    edits = _anchor_edits(needle, max_diffs)
    if edits and (starts := list(search.find_all(needle, text, edits))):
        return starts[0], starts[-1]
    return None, None


def _anchor_edits(needle: str, max_diffs: int) -> int:
    """Return how many edits an anchor may have. One with a superscript gets none unasked, since one could change it."""
    free_edits = 0
    if needle.isascii() or set(needle).isdisjoint(STAND_INS):
        free_edits = len(needle) // _CHARS_PER_FREE_EDIT
    return min(max(max_diffs, free_edits), _MOST_ANCHOR_EDITS)


def judge_order(before: str, after: str, earliest: int | None, latest: int | None) -> Outcome:
    """Return the outcome of an `order` rule: a pass if the first `before` starts ahead of the last `after`.

    `earliest` and `latest` are those two positions, or None for an anchor that is missing.
    """
    if earliest is None:
        return fail(f"{quote(before)} is missing, so the order cannot hold")
    if latest is None:
        return fail(f"{quote(after)} is missing, so the order cannot hold")
    if earliest < latest:
        return PASS
    return fail(f"{quote(before)} should come before {quote(after)}, but follows it")


class Order(Rule):
    """The first `before` precedes the last `after`."""

    required = ("before", "after")
    before: str
    after: str
    max_diffs: int = 0
    keep_formatting_text_normalisation: bool = False

    def judge(self, output: Output) -> Outcome:
        is_source = self.keep_formatting_text_normalisation
        earliest, _ = output.view(_locate, self.before, self.max_diffs, is_source)
        _, latest = output.view(_locate, self.after, self.max_diffs, is_source)
        return judge_order(self.before, self.after, earliest, latest)


class BaselineRule(Rule):
    """The output is sane: it has text, is no endless loop and has no emoji. With `max_length`: it is that short."""

    judges_blank_output = True
    max_length: int | None = None
    max_length_skips_image_alt_tags: bool = False
    max_repeats: int = 30
    check_disallowed_characters: bool | None = None  # true bans Chinese and Japanese as well; false bans nothing

    def judge(self, output: Output) -> Outcome:
        if self.max_length is not None:
            return _judge_length(self.counted_text(output), self.max_length)
        if not any(map(str.isalnum, output.visible)):
            return fail("the output has no letter or digit")
        if repetition := self.repetition(output):
            return fail(repetition)
        if disallowed := self._disallowed_characters(output.visible):
            return fail(f"the output has the disallowed characters {quote(disallowed[0])}")
        return PASS

    def counted_text(self, output: Output) -> str:
        """Return the text that `max_length` limits."""
        parts = [output.visible]
        if not self.max_length_skips_image_alt_tags:
            for text in output.document.texts:
                parts += [span.label for span in text.spans if span.style == "image"]
        return " ".join(parts)

    def repetition(self, output: Output) -> str | None:
        """Return a message if the output repeats itself. Words in tables, which may well repeat, do not count."""
        if _is_monotonous(output.visible):
            return f"the output is mostly one or two characters: {quote(output.visible)}"
        words = parsebench_text.visible_text(output.document, tables=False).split()
        if run := _repeated_run(words, self.max_repeats):
            return f"{quote(run)} is repeated more than {self.max_repeats} times in a row"
        return None

    def _disallowed_characters(self, text: str) -> re.Match[str] | None:
        if self.check_disallowed_characters is False:
            return None
        banned = _EMOJI
        if self.check_disallowed_characters:
            banned += _COMMON_HAN_KANA
        return re.search(f"[{banned}]+", text)


def _judge_length(text: str, most: int) -> Outcome:
    length = sum(map(str.isalnum, text))
    if length > most:
        return fail(f"{length} letters and digits where at most {most} belong: {quote(text)}")
    return PASS


def _is_monotonous(text: str) -> bool:
    """Whether a text of some length consists mostly of one or two characters."""
    if len(text) <= _LONGEST_MONOTONOUS_TEXT:
        return False
    commonest = sum(count for _, count in Counter(text).most_common(2))
    return commonest > _MONOTONOUS_SHARE * len(text)


def _repeated_run(words: list[str], most: int) -> str | None:
    """Return a run of words that occurs more than `most` times in a row, or None.

    Copies of a run of `size` words lie where each word equals the one `size` further on.
    """
    for size in range(1, _LONGEST_REPEATED_RUN + 1):
        position = 0
        for is_repeat, run in groupby(map(eq, words, words[size:])):
            length = len(list(run))
            copies = length // size + 1
            if is_repeat and copies > most:
                return " ".join(words[position : position + size])
            position += length
    return None


class MissingSpecificWord(Rule):
    """The word occurs whole. Like the other `missing_*` rules, it is named for its failure."""

    required = ("word",)
    word: str

    def judge(self, output: Output) -> Outcome:
        if self.word.lower() in output.pieces:
            return PASS
        word = parsebench_text.normalize(parsebench_text.read(self.word))
        if _has_word(output, word):
            return PASS
        message = f"the word {quote(self.word)} is missing"
        most_edits = len(word) // _CHARS_PER_HINT_EDIT
        nearest = process.extractOne(
            word, output.view(_vocabulary), scorer=Levenshtein.distance, score_cutoff=most_edits
        )
        if nearest:
            message += f"; the closest is {quote(nearest[0])}"
        return fail(message)


def _has_word(output: Output, word: str) -> bool:
    """Whether a normalised word occurs. One such as `don't` may have lost its apostrophe."""
    pieces = parsebench_text.pieces(word)
    if not pieces or any(map(parsebench_text.is_cjk, pieces)):
        return bool(word) and word in output.normalized
    if _spaced(pieces) in output.view(_spaced_output):
        return True
    return _spaced_without_apostrophes(word) in output.view(_spaced_output_without_apostrophes)


def _spaced(pieces: list[str]) -> str:
    """Return the pieces in one text, each between spaces."""
    return f" {' '.join(pieces)} "


def _spaced_without_apostrophes(normalized: str) -> str:
    return _spaced(parsebench_text.pieces(normalized.replace("'", "")))


def _spaced_output(output: Output) -> str:
    return _spaced(output.pieces_in_order)


def _spaced_output_without_apostrophes(output: Output) -> str:
    return _spaced_without_apostrophes(output.normalized)


def _vocabulary(output: Output) -> list[str]:
    return list(output.pieces)


def sentence_key_of(output: Output, sentence: str) -> str:
    """Return the key of a rule's sentence. It takes the output so that `Output.view` can share it between rules."""
    return parsebench_text.key_of_normalized(output.view(_normalized_rule_text, sentence, False))


class MissingSpecificSentence(Rule):
    """The sentence occurs. Like the other `missing_*` rules, it is named for its failure."""

    required = ("sentence",)
    sentence: str

    def judge(self, output: Output) -> Outcome:
        key = output.view(sentence_key_of, self.sentence)
        if not key:
            key = _needle(output, self.sentence, is_source=False, keep_case=False)
        if key in output.undotted:
            return PASS
        return fail(f"the sentence {quote(self.sentence)} is missing{search.closest_hint(key, output.undotted)}")


RULES: dict[str, type[Rule]] = {
    "present": Present,
    "absent": Absent,
    "order": Order,
    "baseline": BaselineRule,
    "missing_specific_word": MissingSpecificWord,
    "missing_specific_sentence": MissingSpecificSentence,
}
