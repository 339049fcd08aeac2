"""The suite's self-test: would its checks notice a fault in this output?"""

import re
from collections.abc import Callable, Hashable, Iterator
from itertools import islice, pairwise
from random import Random
from typing import NamedTuple

from ..diff import Comparison
from ..document import Document

Inject = Callable[[Document], Iterator[str]]  # each way of putting the fault into this document

_PLACES = 20  # for each fault, from the start of the output; the audit draws from these
_BLOCKS_READ = 200
_SENTENCE = re.compile(r"[^.!?。\n]{12,}[.!?。]?")
_PLAIN_WORD = r"(?<![^\s>])[^\W\d_]{4,}(?=[\s,.])"
_TRIES = 6  # places for one fault; if none of them is a real one, the fault does not apply


class Fault(NamedTuple):
    inject: Inject
    advice: str


def _replacing(*swaps: tuple[str, str | Callable[[re.Match[str]], str]]) -> Inject:
    """Each way replaces one match of one pattern."""

    def inject(document: Document) -> Iterator[str]:
        text = document.content
        for pattern, new in swaps:
            for found in islice(re.finditer(pattern, text, re.MULTILINE), _PLACES):
                replacement = new(found) if callable(new) else found.expand(new)
                yield text[: found.start()] + replacement + text[found.end() :]

    return inject


def _passages(document: Document) -> list[str]:
    """The first sentences that stand in the output once, and just as they read."""
    sentences: list[str] = []
    for block in document.blocks[:_BLOCKS_READ]:
        if block.kind == "paragraph":
            sentences += map(str.strip, _SENTENCE.findall(block.text))
    unique = [sentence for sentence in sentences[: 2 * _PLACES] if sentence and document.content.count(sentence) == 1]
    return unique[:_PLACES]


def _each_passage(change: Callable[[str, str], str]) -> Inject:
    return lambda document: (change(document.content, passage) for passage in _passages(document))


def _swap_passages(document: Document) -> Iterator[str]:
    for first, second in pairwise(_passages(document)):
        yield document.content.replace(first, "\0").replace(second, first).replace("\0", second)


def _appending(text: str) -> Inject:
    return lambda it: iter([it.content + (f"<p>{text}</p>" if it.format == "html" else f"\n\n{text}\n")])


_WORDS = "a reference, a snapshot, or missing_word_percent"
_ANY_MARKUP = "a Markdown reference or a snapshot"
FAULTS: dict[str, Fault] = {
    "sentence lost": Fault(
        _each_passage(lambda text, it: text.replace(it, "")), "a reference, a snapshot, or missing_sentence_percent"
    ),
    "word lost": Fault(_replacing((_PLAIN_WORD, ""), ("[\u4e00-\u9fff]", "")), _WORDS),
    "output cut short": Fault(
        lambda it: iter([it.content[: len(it.content) * 2 // 3]]), "a `present` rule for the last sentence"
    ),
    "boilerplate added": Fault(
        _appending("Subscribe to our newsletter and never miss a story."),
        "a reference, a snapshot, or unexpected_word_percent",
    ),
    "sentence repeated": Fault(
        _each_passage(lambda text, it: text.replace(it, f"{it} {it}")),
        "a reference, or too_many_sentence_occurence_percent",
    ),
    "sentences swapped": Fault(_swap_passages, "a reference, a snapshot, or `order` rules"),
    "word misspelt": Fault(_replacing((_PLAIN_WORD, lambda it: f"{it[0][:2]}q{it[0][2:]}")), _WORDS),
    "words glued": Fault(_replacing((rf"({_PLAIN_WORD}) (?=[^\W\d_])", r"\1")), _WORDS),
    "digit changed": Fault(
        _replacing((r"\d(?![.)] )", lambda it: str((int(it[0]) + 3) % 10))),
        "a reference, a snapshot, or bag_of_digit_percent",
    ),
    "sign lost": Fault(
        _replacing((r"(?<![\w-])[-−](?=\d)", ""), (r"(?<=\d)\.(?=\d)", "")),
        "a reference, or a `present` rule with the number",
    ),
    "heading lost": Fault(
        _replacing((r"^#{1,6} ", ""), (r"(?s)<h([1-6])[^>]*>(.*?)</h\1>", r"<p>\2</p>")), f"{_ANY_MARKUP}, or is_title"
    ),
    "emphasis lost": Fault(
        _replacing((r"(\*\*?)([^*\n]+)\1", r"\2"), (r"(?s)<(b|strong|i|em)>(.*?)</\1>", r"\2")),
        f"{_ANY_MARKUP}, or is_bold",
    ),
    "strikeout lost": Fault(
        _replacing((r"~~([^~\n]+)~~", r"\1"), (r"(?s)<(s|del)>(.*?)</\1>", r"\2")), f"{_ANY_MARKUP}, or is_strikeout"
    ),
    "list item lost": Fault(
        _replacing((r"^(?:[-*+]|\d+\.) ", "\n"), (r"(?s)<li>(.*?)</li>\s*(</[uo]l>)", r"\2<p>\1</p>")),
        f"{_ANY_MARKUP}, or list_level",
    ),
    "link changed": Fault(_replacing((r'(\]\(|href="|src=")', r"\1moved/")), f"{_ANY_MARKUP}, or a `link` rule"),
    "table row lost": Fault(
        _replacing((r"^\|.*\w.*\|\n(?![|: ]*-)", ""), (r"(?s)<tr>.*?</tr>", "")),
        f"{_ANY_MARKUP}, or a table_TEDS threshold",
    ),
    "table cells swapped": Fault(
        _replacing((r"\|([^|\n]+)\|([^|\n]+)\|$", r"|\2|\1|"), (r"(<td>[^<]+</td>)\s*(<td>[^<]+</td>)", r"\2\1")),
        f"{_ANY_MARKUP}, or `table` rules",
    ),
    "code indentation lost": Fault(
        _replacing((r"(?<=[:{]\n) {2,}(?=\S)", "")), f"{_ANY_MARKUP}, or a code_edit threshold"
    ),
    "formula changed": Fault(_replacing((r"(\$[^$\n]*?)[\^_=]([^$\n]*\$)", r"\1+\2")), f"{_ANY_MARKUP}, or is_latex"),
}


class Reaction(NamedTuple):
    """What a case's checks make of an output."""

    complaints: set[Hashable]
    damage: int  # the size of its differences from the reference
    is_better: bool


def inject_faults(
    output: Document, usual: Reaction, react: Callable[[str], Reaction], random: Random
) -> dict[str, bool]:
    """For each fault that applies, whether some check complains of more than it does already."""
    caught: dict[str, bool] = {}
    if not output.content.strip():
        return caught
    for name, fault in FAULTS.items():
        ways = list(fault.inject(output))
        for content in random.sample(ways, min(len(ways), _TRIES)):
            if not Comparison(output, Document(content, output.format)).differences:
                continue  # it fell on an address, or on markup that shows nothing
            reaction = react(content)
            if (reaction.is_better and not usual.is_better) or reaction.damage < usual.damage:
                continue  # it removed something that was wrong
            caught[name] = not reaction.complaints <= usual.complaints
            break
    return caught
