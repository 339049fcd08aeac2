"""The audit: injecting faults into an output, to see whether a case's checks would catch them."""

import re
from collections.abc import Callable, Hashable, Iterator
from itertools import islice, pairwise
from random import Random
from typing import NamedTuple

from ..diff import Comparison
from ..diff.flattening import flatten
from ..document import Document

Inject = Callable[[Document], Iterator[str]]  # yields the document's content with the fault, once for each place

_MOST_PLACES = 20  # for each fault, from the start of the output; the audit draws from these
_BLOCKS_READ = 200  # sentences are taken only from so many blocks at the start
_SENTENCES_READ = 2 * _MOST_PLACES  # and only so many are checked for being unique
_SENTENCE = re.compile(r"[^.!?。\n]{12,}[.!?。]?")
_PLAIN_WORD = r"(?<![^\s>])[^\W\d_]{4,}(?=[\s,.])"
_PLACES_TRIED = 6  # places for one fault; if none of them is a real one, the fault does not apply


class InjectedFault(NamedTuple):
    """A kind of fault: how to inject it, and what a suite needs in order to catch it."""

    inject: Inject
    advice: str


def _replacing(*swaps: tuple[str, str | Callable[[re.Match[str]], str]]) -> Inject:
    """Return an injector that replaces one match of one of these patterns at a time."""

    def inject(document: Document) -> Iterator[str]:
        text = document.content
        for pattern, template in swaps:
            for match in islice(re.finditer(pattern, text, re.MULTILINE), _MOST_PLACES):
                replacement = template(match) if callable(template) else match.expand(template)
                yield text[: match.start()] + replacement + text[match.end() :]

    return inject


def _unique_sentences(document: Document) -> list[str]:
    """Return the first sentences that occur in the output once, and with no markup inside them."""
    sentences: list[str] = []
    for block in document.blocks[:_BLOCKS_READ]:
        if block.kind == "paragraph":
            sentences += map(str.strip, _SENTENCE.findall(block.text))
    unique = [
        sentence for sentence in sentences[:_SENTENCES_READ] if sentence and document.content.count(sentence) == 1
    ]
    return unique[:_MOST_PLACES]


def _changing_sentences(change: Callable[[str, str], str]) -> Inject:
    """Return an injector that calls `change` with the content and one sentence at a time."""
    return lambda document: (change(document.content, sentence) for sentence in _unique_sentences(document))


def _swap_sentences(document: Document) -> Iterator[str]:
    """Yield the content with one pair of neighbouring sentences swapped at a time."""
    for first, second in pairwise(_unique_sentences(document)):
        yield document.content.replace(first, "\0").replace(second, first).replace("\0", second)


def _appending(text: str) -> Inject:
    """Return an injector that adds this text as a last paragraph."""

    def inject(document: Document) -> Iterator[str]:
        if document.format == "html":
            yield f"{document.content}<p>{text}</p>"
        else:
            yield f"{document.content}\n\n{text}\n"

    return inject


def _cut_last_third(document: Document) -> Iterator[str]:
    yield document.content[: len(document.content) * 2 // 3]


_WORD_ADVICE = "a reference, a snapshot, or missing_word_percent"
_MARKUP_ADVICE = "a Markdown reference or a snapshot"
FAULTS: dict[str, InjectedFault] = {
    "sentence lost": InjectedFault(
        _changing_sentences(lambda text, sentence: text.replace(sentence, "")),
        "a reference, a snapshot, or missing_sentence_percent",
    ),
    "word lost": InjectedFault(_replacing((_PLAIN_WORD, ""), ("[\u4e00-\u9fff]", "")), _WORD_ADVICE),
    "output cut short": InjectedFault(_cut_last_third, "a `present` rule for the last sentence"),
    "boilerplate added": InjectedFault(
        _appending("Subscribe to our newsletter and never miss a story."),
        "a reference, a snapshot, or unexpected_word_percent",
    ),
    "sentence repeated": InjectedFault(
        _changing_sentences(lambda text, sentence: text.replace(sentence, f"{sentence} {sentence}")),
        "a reference, or too_many_sentence_occurence_percent",
    ),
    "sentences swapped": InjectedFault(_swap_sentences, "a reference, a snapshot, or `order` rules"),
    "word misspelt": InjectedFault(
        _replacing((_PLAIN_WORD, lambda word: f"{word[0][:2]}q{word[0][2:]}")), _WORD_ADVICE
    ),
    "words glued": InjectedFault(_replacing((rf"({_PLAIN_WORD}) (?=[^\W\d_])", r"\1")), _WORD_ADVICE),
    "digit changed": InjectedFault(
        _replacing((r"\d(?![.)] )", lambda digit: str((int(digit[0]) + 3) % 10))),
        "a reference, a snapshot, or bag_of_digit_percent",
    ),
    "sign lost": InjectedFault(
        _replacing((r"(?<![\w-])[-−](?=\d)", ""), (r"(?<=\d)\.(?=\d)", "")),
        "a reference, or a `present` rule with the number",
    ),
    "heading lost": InjectedFault(
        _replacing((r"^#{1,6} ", ""), (r"(?s)<h([1-6])[^>]*>(.*?)</h\1>", r"<p>\2</p>")),
        f"{_MARKUP_ADVICE}, or is_title",
    ),
    "emphasis lost": InjectedFault(
        _replacing((r"(\*\*?)([^*\n]+)\1", r"\2"), (r"(?s)<(b|strong|i|em)>(.*?)</\1>", r"\2")),
        f"{_MARKUP_ADVICE}, or is_bold",
    ),
    "strikeout lost": InjectedFault(
        _replacing((r"~~([^~\n]+)~~", r"\1"), (r"(?s)<(s|del)>(.*?)</\1>", r"\2")), f"{_MARKUP_ADVICE}, or is_strikeout"
    ),
    "list item lost": InjectedFault(
        _replacing((r"^(?:[-*+]|\d+\.) ", "\n"), (r"(?s)<li>(.*?)</li>\s*(</[uo]l>)", r"\2<p>\1</p>")),
        f"{_MARKUP_ADVICE}, or list_level",
    ),
    "link changed": InjectedFault(
        _replacing((r'(\]\(|href="|src=")', r"\1moved/")), f"{_MARKUP_ADVICE}, or a `link` rule"
    ),
    "table row lost": InjectedFault(
        _replacing((r"^\|.*\w.*\|\n(?![|: ]*-)", ""), (r"(?s)<tr>.*?</tr>", "")),
        f"{_MARKUP_ADVICE}, or a table_TEDS threshold",
    ),
    "table cells swapped": InjectedFault(
        _replacing((r"\|([^|\n]+)\|([^|\n]+)\|$", r"|\2|\1|"), (r"(<td>[^<]+</td>)\s*(<td>[^<]+</td>)", r"\2\1")),
        f"{_MARKUP_ADVICE}, or `table` rules",
    ),
    "code indentation lost": InjectedFault(
        _replacing((r"(?<=[:{]\n) {2,}(?=\S)", "")), f"{_MARKUP_ADVICE}, or a code_edit threshold"
    ),
    "formula changed": InjectedFault(
        _replacing((r"(\$[^$\n]*?)[\^_=]([^$\n]*\$)", r"\1+\2")), f"{_MARKUP_ADVICE}, or is_latex"
    ),
}


class Reaction(NamedTuple):
    """How a case's checks judge one output."""

    complaints: set[Hashable]
    damage: int  # the size of its differences from the reference
    is_better: bool


def inject_faults(
    output: Document, usual: Reaction, react: Callable[[str], Reaction], random: Random
) -> dict[str, bool]:
    """Inject each fault that applies to the output, and return by name whether it was caught.

    `react` judges a damaged content, and `usual` is its answer for the real one. A fault is caught if it brings a
    complaint that `usual` lacks.
    """
    caught: dict[str, bool] = {}
    if not output.content.strip():
        return caught
    flat = flatten(output)  # so that it is made once
    for name, fault in FAULTS.items():
        variants = list(fault.inject(output))
        for content in random.sample(variants, min(len(variants), _PLACES_TRIED)):
            if not Comparison(flat.document, Document(content, output.format)).differences:
                continue  # it fell on an address, or on markup that shows nothing
            reaction = react(content)
            if (reaction.is_better and not usual.is_better) or reaction.damage < usual.damage:
                continue  # it removed something that was wrong
            caught[name] = not reaction.complaints <= usual.complaints
            break
    return caught
