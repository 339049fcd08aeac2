"""Rules that count an output's words, sentences or digits against a bag of the right ones."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Annotated

from msgspec import Meta

from ...document import loose
from ...inputs.quoting import quote_some
from ..base import PASS, Outcome, Output, Rule, fail, graded
from .text import key_of

Bag = dict[str, Annotated[int, Meta(ge=0)]]
Counts = dict[str, int]

_WHOLE_WORDS_BELOW = 20


def _count_sentence(key: str, text: str) -> int:
    if len(key) >= _WHOLE_WORDS_BELOW or key not in text:
        return text.count(key)
    found, start = 0, text.find(key)
    while start >= 0:
        end = start + len(key)
        stands_alone = not text[start - 1 : start].isalnum() and not text[end : end + 1].isalnum()
        found += stands_alone
        start = text.find(key, end if stands_alone else start + 1)
    return found


def _share(wrong: Mapping[str, int], total: int, what: str) -> Outcome:
    number = sum(wrong.values())
    return graded(1 - number / (total or 1), lambda: f"{number} of {total} {what}: {quote_some(list(wrong))}")


def _missing(bag: Counts, count: Callable[[str], int], unit: str) -> Outcome:
    lacking = {key: wanted - found for key, wanted in bag.items() if (found := count(key)) < wanted}
    return _share(lacking, sum(bag.values()), f"{unit} are missing")


def _too_many(allowed: Counts, count: Callable[[str], int], unit: str) -> Outcome:
    surplus = {key: found - most for key, most in allowed.items() if (found := count(key)) > most}
    return _share(surplus, sum(allowed.values()) + sum(surplus.values()), f"{unit} occur too often")


def _with_inner_occurrences(bag: Counts, keys: list[str], count: Callable[[str, str], int]) -> Counts:
    everything = "\n".join(bag)
    allowed = dict(bag)
    for key in keys:
        if everything.count(key) > 1:
            allowed[key] += sum(count(key, other) * number for other, number in bag.items() if other != key)
    return allowed


def _word_keys(output: Output, entries: tuple[tuple[str, int], ...]) -> tuple[Counts, Counts]:
    """The entries that are words, and those that are too short."""
    plain = "".join(bag := dict(entries))
    if plain.isascii() and plain.isalpha() and plain.islower() and min(map(len, bag)) > 1:  # as most bags come
        return bag, {}
    words: Counts = {}
    short: Counts = {}
    for entry, number in entries:
        if len(entry) > 1 and entry.isascii() and entry.isalnum():
            word = entry.lower()
            words[word] = words.get(word, 0) + number
        elif pieces := loose.pieces(loose.normalize(loose.read(entry))):
            word = next(filter(loose.is_word, pieces), pieces[0])
            bag = words if loose.is_word(word) else short
            bag[word] = bag.get(word, 0) + number
    return words, short


class _WordRule(Rule):
    required = ("bag_of_word",)
    bag_of_word: Bag

    def bags(self, output: Output) -> tuple[Counts, Counts]:
        return output.view(_word_keys, tuple(self.bag_of_word.items()))


class MissingWords(_WordRule):
    def judge(self, output: Output) -> Outcome:
        words, short = self.bags(output)
        return _missing(words or short, output.count_word, "words")


class UnexpectedWords(_WordRule):
    def judge(self, output: Output) -> Outcome:
        bag = self.bags(output)[0]
        strays = {word: number for word, number in output.pieces.items() if word not in bag and loose.is_word(word)}
        letters = sum(number for word, number in output.pieces.items() if len(word) == 1 and not loose.is_word(word))
        return _share(strays, output.pieces.total() - letters, "words are unexpected")


class TooManyWords(_WordRule):
    def judge(self, output: Output) -> Outcome:
        bag = self.bags(output)[0]
        cjk = [word for word in bag if not word.isascii() and loose.is_cjk(word)]
        allowed = _with_inner_occurrences(bag, cjk, lambda word, other: other.count(word))
        return _too_many(allowed, output.count_word, "words")


class _SentenceRule(Rule):
    required = ("bag_of_sentence",)
    bag_of_sentence: Bag

    def bag(self, output: Output, shortest: int = loose.SHORTEST_SENTENCE) -> Counts:
        bag: Counts = {}
        for entry, number in self.bag_of_sentence.items():
            if len(key := output.view(key_of, entry)) >= shortest:
                bag[key] = bag.get(key, 0) + number
        return bag


def _count_either_way(output: Output) -> Callable[[str], int]:
    return lambda key: max(_count_sentence(key, output.undotted), output.sentences.get(key, 0))


class MissingSentences(_SentenceRule):
    def counter(self, output: Output) -> Callable[[str], int]:
        return lambda key: _count_sentence(key, output.undotted)

    def judge(self, output: Output) -> Outcome:
        return _missing(self.bag(output) or self.bag(output, 1), self.counter(output), "sentences")


class MissingWholeSentences(MissingSentences):
    def counter(self, output: Output) -> Callable[[str], int]:
        return _count_either_way(output)


class UnexpectedSentences(_SentenceRule):
    def known_text(self, output: Output) -> str:
        return " ".join(self.bag(output))

    def judge(self, output: Output) -> Outcome:
        known = self.known_text(output)
        strays = {key: number for key, number in output.sentences.items() if key not in known}
        return _share(strays, output.sentences.total(), "sentences are unexpected")


class UnexpectedSentencesPercent(UnexpectedSentences):
    original_md: str = ""

    def known_text(self, output: Output) -> str:
        original = loose.without_dot_runs(loose.normalize(loose.read(self.original_md)))
        return f"{super().known_text(output)}\n{original}"


class TooManySentences(_SentenceRule):
    def judge(self, output: Output) -> Outcome:
        bag = self.bag(output)
        return _too_many(
            _with_inner_occurrences(bag, list(bag), _count_sentence), _count_either_way(output), "sentences"
        )


class ExtraContent(_SentenceRule):
    def judge(self, output: Output) -> Outcome:
        bag = self.bag(output)
        known = " ".join(bag)
        extra = [key for key, number in output.sentences.items() if number > bag.get(key, key in known)]
        return fail(f"extra sentences: {quote_some(extra)}") if extra else PASS


class BagOfDigits(Rule):
    required = ("bag_of_digit",)
    bag_of_digit: Bag

    def judge(self, output: Output) -> Outcome:
        text = loose.visible_text(output.document, scripts=True)
        return _missing(self.bag_of_digit, Counter(filter(str.isdecimal, text)).__getitem__, "digits")


def _all_or_nothing(twin: type[Rule]) -> type[Rule]:
    def judge(self: Rule, output: Output) -> Outcome:
        outcome = twin.judge(self, output)
        return fail(outcome.message) if outcome and not outcome.passed else PASS

    return type(twin.__name__, (twin,), {"judge": judge})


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
