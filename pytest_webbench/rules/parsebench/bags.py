"""Rules that count an output's words, sentences or digits against a bag of the right ones."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Annotated

from msgspec import Meta

from ...document import parsebench_text
from ...inputs.quoting import quote_some
from ..base import PASS, Outcome, Output, Rule, fail, graded
from .text import sentence_key_of

Bag = dict[str, Annotated[int, Meta(ge=0)]]
Counts = dict[str, int]

_WHOLE_WORDS_BELOW = 20  # characters; a sentence of this length or more also counts where it starts or ends in a word


def _count_sentence(key: str, text: str) -> int:
    """Return how often a sentence's key occurs in the text. A short one counts only as whole words."""
    if len(key) >= _WHOLE_WORDS_BELOW:
        return text.count(key)
    occurrences = 0
    start = text.find(key)
    while start >= 0:
        end = start + len(key)
        is_within_word = text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()
        if is_within_word:
            start = text.find(key, start + 1)
        else:
            occurrences += 1
            start = text.find(key, end)
    return occurrences


def _count_in_output(output: Output, key: str) -> int:
    return _count_sentence(key, output.undotted)


def _outcome_of_share(wrong: Mapping[str, int], total: int, what: str) -> Outcome:
    """Score the share of `total` that is not wrong. `what` goes on from "3 of 40" in the message."""
    number = sum(wrong.values())
    return graded(1 - number / (total or 1), lambda: f"{number} of {total} {what}: {quote_some(list(wrong))}")


def _judge_missing(bag: Counts, count: Callable[[str], int], unit: str) -> Outcome:
    """Score the share of the bag that the output has. `count` says how often it has an entry."""
    lacking = {}
    for key, wanted in bag.items():
        occurrences = count(key)
        if occurrences < wanted:
            lacking[key] = wanted - occurrences
    return _outcome_of_share(lacking, sum(bag.values()), f"{unit} are missing")


def _judge_too_many(allowed: Counts, count: Callable[[str], int], unit: str) -> Outcome:
    """Score the allowed occurrences against those and the surplus ones together."""
    surplus = {}
    for key, most in allowed.items():
        occurrences = count(key)
        if occurrences > most:
            surplus[key] = occurrences - most
    total = sum(allowed.values()) + sum(surplus.values())
    return _outcome_of_share(surplus, total, f"{unit} occur too often")


def _with_inner_occurrences(bag: Counts, keys: list[str], count: Callable[[str, str], int]) -> Counts:
    """Return the bag with each of `keys` also allowed as often as `count(key, entry)` finds it in other entries.

    Otherwise a perfect output would have too many of it.
    """
    all_entries = "\n".join(bag)
    allowed = dict(bag)
    for key in keys:
        if all_entries.count(key) < 2:
            continue
        for entry, number in bag.items():
            if entry != key:
                allowed[key] += count(key, entry) * number
    return allowed


def _split_word_bag(output: Output, entries: tuple[str, ...], numbers: tuple[int, ...]) -> tuple[Counts, Counts]:
    """Normalise a bag of words, and return the entries that are words and those that are too short to be."""
    bag = dict(zip(entries, numbers, strict=True))
    letters = "".join(bag)
    if letters.isascii() and letters.isalpha() and letters.islower() and min(map(len, bag)) > 1:  # as most bags come
        return bag, {}
    words: Counts = {}
    short: Counts = {}
    for entry, number in bag.items():
        if len(entry) > 1 and entry.isascii() and entry.isalnum():
            word = entry.lower()
            words[word] = words.get(word, 0) + number
            continue
        pieces = parsebench_text.pieces(parsebench_text.normalize(parsebench_text.read(entry)))
        if word := next(filter(parsebench_text.is_word, pieces), ""):
            words[word] = words.get(word, 0) + number
        elif pieces:
            short[pieces[0]] = short.get(pieces[0], 0) + number
    return words, short


class _WordRule(Rule):
    """A rule with a bag of words."""

    required = ("bag_of_word",)
    bag_of_word: Bag

    def bags(self, output: Output) -> tuple[Counts, Counts]:
        """Return the words and the single letters. A case's rules mostly have the same bag, so they share the work."""
        return output.view(_split_word_bag, tuple(self.bag_of_word), tuple(self.bag_of_word.values()))


class MissingWords(_WordRule):
    """Each word occurs that often. Single letters count only in a bag that has nothing else."""

    def judge(self, output: Output) -> Outcome:
        words, short = self.bags(output)
        return _judge_missing(words or short, output.count_word, "words")


class UnexpectedWords(_WordRule):
    """Every word of the output is in the bag."""

    def judge(self, output: Output) -> Outcome:
        bag, _ = self.bags(output)
        unexpected = {}
        single_letters = 0
        for piece, number in output.pieces.items():
            if piece in bag:
                continue
            if parsebench_text.is_word(piece):
                unexpected[piece] = number
            else:
                single_letters += number
        return _outcome_of_share(unexpected, output.pieces.total() - single_letters, "words are unexpected")


class TooManyWords(_WordRule):
    """No word of the bag occurs more often than the bag says."""

    def judge(self, output: Output) -> Outcome:
        bag, _ = self.bags(output)
        cjk_words = [word for word in bag if not word.isascii() and parsebench_text.is_cjk(word)]
        allowed = _with_inner_occurrences(bag, cjk_words, lambda word, entry: entry.count(word))
        return _judge_too_many(allowed, output.count_word, "words")


def _keyed_bag(output: Output, entries: tuple[tuple[str, int], ...], shortest: int) -> Counts:
    bag: Counts = {}
    for sentence, number in entries:
        key = output.view(sentence_key_of, sentence)
        if len(key) >= shortest:
            bag[key] = bag.get(key, 0) + number
    return bag


class _SentenceRule(Rule):
    """A rule with a bag of sentences."""

    required = ("bag_of_sentence",)
    bag_of_sentence: Bag

    def bag(self, output: Output, shortest: int = parsebench_text.SHORTEST_SENTENCE) -> Counts:
        """Return the bag by the keys of its sentences, without those under `shortest` characters."""
        return output.view(_keyed_bag, tuple(self.bag_of_sentence.items()), shortest)


def _count_either_way(output: Output) -> Callable[[str], int]:
    """Return a counter of a sentence in the running text, or among the output's sentences if that gives more."""
    return lambda key: max(output.view(_count_in_output, key), output.sentences.get(key, 0))


class MissingSentences(_SentenceRule):
    """Each sentence occurs that often. Short ones count only in a bag that has nothing else."""

    def counter(self, output: Output) -> Callable[[str], int]:
        return partial(output.view, _count_in_output)

    def judge(self, output: Output) -> Outcome:
        bag = self.bag(output) or self.bag(output, shortest=1)
        return _judge_missing(bag, self.counter(output), "sentences")


class MissingWholeSentences(MissingSentences):
    """As `MissingSentences`, but a sentence also counts where it is one of the output's own sentences."""

    def counter(self, output: Output) -> Callable[[str], int]:
        return _count_either_way(output)


class UnexpectedSentences(_SentenceRule):
    """Every sentence of the output lies within the known text."""

    def known_text(self, output: Output) -> str:
        return " ".join(self.bag(output))

    def judge(self, output: Output) -> Outcome:
        known = self.known_text(output)
        unexpected = {key: number for key, number in output.sentences.items() if key not in known}
        return _outcome_of_share(unexpected, output.sentences.total(), "sentences are unexpected")


class UnexpectedSentencesPercent(UnexpectedSentences):
    """As `UnexpectedSentences`, but the text of `original_md` is known too."""

    original_md: str = ""  # the whole reference, whose text is known too

    def known_text(self, output: Output) -> str:
        original = parsebench_text.without_dot_runs(parsebench_text.normalize(parsebench_text.read(self.original_md)))
        return f"{super().known_text(output)}\n{original}"


class TooManySentences(_SentenceRule):
    """No sentence of the bag occurs more often than the bag says."""

    def judge(self, output: Output) -> Outcome:
        bag = self.bag(output)
        allowed = _with_inner_occurrences(bag, list(bag), _count_sentence)
        return _judge_too_many(allowed, _count_either_way(output), "sentences")


class ExtraContent(_SentenceRule):
    """No sentence is unexpected or too frequent. One that is only a part of the bag's text may occur once."""

    def judge(self, output: Output) -> Outcome:
        bag = self.bag(output)
        known = " ".join(bag)
        extra = []
        for key, number in output.sentences.items():
            allowed = bag.get(key, int(key in known))
            if number > allowed:
                extra.append(key)
        if extra:
            return fail(f"extra sentences: {quote_some(extra)}")
        return PASS


class BagOfDigits(Rule):
    """Each digit occurs that often, superscripts and subscripts included."""

    required = ("bag_of_digit",)
    bag_of_digit: Bag

    def judge(self, output: Output) -> Outcome:
        text = parsebench_text.visible_text(output.document, scripts=True)

        def count(digit: str) -> int:
            is_a_digit = len(digit) == 1 and digit.isdecimal()
            return text.count(digit) if is_a_digit else 0

        return _judge_missing(self.bag_of_digit, count, "digits")


def _all_or_nothing(graded_type: type[Rule]) -> type[Rule]:
    """Derive a rule type that passes when `graded_type` does, but gives no partial credit."""

    def judge(self: Rule, output: Output) -> Outcome:
        outcome = graded_type.judge(self, output)
        if outcome and not outcome.passed:
            return fail(outcome.message)
        return PASS

    return type(graded_type.__name__, (graded_type,), {"judge": judge})


RULES: dict[str, type[Rule]] = {
    "missing_word_percent": MissingWords,
    "unexpected_word_percent": UnexpectedWords,
    "too_many_word_occurence_percent": TooManyWords,
    "missing_sentence_percent": MissingSentences,
    "unexpected_sentence_percent": UnexpectedSentencesPercent,
    "too_many_sentence_occurence_percent": TooManySentences,
    "bag_of_digit_percent": BagOfDigits,
    "extra_content": ExtraContent,
    "missing_word": _all_or_nothing(MissingWords),
    "unexpected_word": _all_or_nothing(UnexpectedWords),
    "too_many_word_occurence": _all_or_nothing(TooManyWords),
    "missing_sentence": _all_or_nothing(MissingWholeSentences),
    "unexpected_sentence": _all_or_nothing(UnexpectedSentences),
    "too_many_sentence_occurence": _all_or_nothing(TooManySentences),
}
