"""Rules on titles, headings and lists."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ...document import parsebench_text
from ...document.model import Block, Text
from ...inputs.quoting import quote, quote_some
from ..base import EPSILON, PASS, Outcome, Output, Rule, RuleError, collapse, fail, graded, squeeze
from .styles import TextRule, style_ranges

_BOLD_LINE = 7  # the level of a line that is wholly bold: below every heading
_TRIMMED_LINE = re.compile(r"\S(?:[^\n\v]*\S)?")
_TYPED_BULLET = re.compile(r"^([ \t]*)[•◦▪▸‣∙·–—] (.*)", re.MULTILINE)
_TAB_WIDTH = 4
_PASSING_HIERARCHY = 0.999  # a lower share of relations that hold is a failure
_SAME_HEADING = 0.82  # two headings that are less alike earn nothing as a pair
_QUOTED_RELATIONS = 4  # a message leaves out further ones


class _Title(NamedTuple):
    text: str  # normalised
    level: int


def _titles(output: Output) -> list[_Title]:
    """Return each heading, and each wholly bold line that opens no list item."""
    titles = []
    for block in output.document.blocks:
        if block.kind == "heading":
            titles.append(_Title(parsebench_text.normalize(parsebench_text.visible(block)), block.level))
        elif not block.item:
            for line in _bold_lines(block):
                titles.append(_Title(parsebench_text.normalize(parsebench_text.visible(line)), _BOLD_LINE))
    return titles


def _bold_lines(block: Block) -> Iterator[Text]:
    bold = style_ranges(block, "bold")
    if not bold:
        return
    for line in _TRIMMED_LINE.finditer(block.text):
        start, end = line.span()
        if any(bold_start <= start and end <= bold_end for bold_start, bold_end in bold):
            yield _excerpt(block, start, end)


def _excerpt(text: Text, start: int, end: int) -> Text:
    """Return a stretch of a text, with the spans that lie wholly inside it."""
    spans = []
    for span in text.spans:
        if start <= span.start and span.end <= end:
            spans.append(replace(span, start=span.start - start, end=span.end - start))
    return Text(text.text[start:end], tuple(spans))


class IsTitle(TextRule):
    """A heading starts with the text, or a wholly bold line equals it."""

    def judge_text(self, output: Output) -> Outcome:
        wanted = self.normalized
        for title in output.view(_titles):
            if title.text == wanted or (title.level < _BOLD_LINE and _opens_with(title.text, wanted)):
                return PASS
        if wanted in output.normalized:
            return fail(f"{quote(self.text)} is not a title")
        return fail(f"{quote(self.text)} is missing")


def _opens_with(text: str, words: str) -> bool:
    next_character = text[len(words) : len(words) + 1]
    return text.startswith(words) and not next_character.isalnum()


class _TitlePosition(NamedTuple):
    position: int  # among the output's titles
    level: int


class _Relation(NamedTuple):
    """One thing that a hierarchy demands of a title. `fault` has the words for its failure."""

    title: str
    fault: Literal["is missing", "is not under", "does not follow"]
    other: str = ""

    def holds(self, positions: dict[str, _TitlePosition]) -> bool:
        """Whether the title is present, follows `other`, or follows it at a deeper level, as `fault` demands."""
        if self.fault == "is missing":
            return self.title in positions
        if self.title not in positions or self.other not in positions:
            return False
        title_position, other_position = positions[self.title], positions[self.other]
        is_later = title_position.position > other_position.position
        if self.fault == "does not follow":
            return is_later
        return is_later and title_position.level > other_position.level

    def message(self) -> str:
        if self.other:
            return f"{quote(self.title)} {self.fault} {quote(self.other)}"
        return f"{quote(self.title)} {self.fault}"


def _children(node: object) -> list[tuple[str, object]]:
    """Return the titles at the top of a hierarchy, each with what is below it.

    `node` is a title, a mapping from titles to what is below them, or a list of those.
    """
    if node is None:
        return []
    if isinstance(node, str):
        node = {node: None}
    children = []
    if isinstance(node, list):
        for entry in node:
            children += _children(entry)
    elif isinstance(node, dict):
        for title, below in node.items():
            if normalized := parsebench_text.normalize(parsebench_text.read(title)):
                children.append((normalized, below))
    else:
        raise RuleError(f"a title must be text, not {node!r}")
    return children


def _relations(node: object, parent: str | None = None) -> Iterator[_Relation]:
    """Yield every relation that a hierarchy demands. The titles at its top may come in any order."""
    children = _children(node)
    for title, below in children:
        yield _Relation(title, "is missing")
        if parent:
            yield _Relation(title, "is not under", parent)
        yield from _relations(below, title)
    if parent:
        for (first, _), (second, _) in pairwise(children):
            yield _Relation(second, "does not follow", first)


class TitleHierarchy(Rule):
    """Titles exist, nest and follow each other as given. The score is the share of those relations that hold."""

    title_hierarchy: Any

    def judge(self, output: Output) -> Outcome | None:
        relations = list(dict.fromkeys(_relations(self.title_hierarchy)))
        if not relations:
            return None
        positions: dict[str, _TitlePosition] = {}
        for position, title in enumerate(output.view(_titles)):
            positions.setdefault(title.text, _TitlePosition(position, title.level))
        messages = [relation.message() for relation in relations if not relation.holds(positions)]
        score = 1 - len(messages) / len(relations)
        quoted = "; ".join(messages[:_QUOTED_RELATIONS])
        return graded(score, lambda: f"among the titles, {quoted}", _PASSING_HIERARCHY)


class _HeadingEntry(Struct):
    text: str
    level: int


def _heading_key(text: str) -> str:
    """Return a heading's words, without case or punctuation."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    return collapse(re.sub(r"[^\w\s]|_", " ", folded))


class HeadingStructure(Rule):
    """These are the headings, in this order. The score is an F1 in which a pair earns less for a typo or a level."""

    headings: list[_HeadingEntry]

    def judge(self, output: Output) -> Outcome:
        written = [_HeadingEntry(block.plain, block.level) for block in output.document.headings]
        if not self.headings and not written:
            return PASS
        earned = _pair_headings(self.headings, written)
        score = 2 * sum(earned.values()) / (len(self.headings) + len(written))
        perfect = {left: right for (left, right), gain in earned.items() if gain >= 1 - EPSILON}
        lacking = _quote_headings(self.headings, matched=set(perfect)) or "no more"
        extra = _quote_headings(written, matched=set(perfect.values())) or "none"
        return graded(score, lambda: f"the headings differ: expected {lacking}, got {extra}")


def _pair_headings(wanted: list[_HeadingEntry], written: list[_HeadingEntry]) -> dict[tuple[int, int], float]:
    """Align two lists of headings, and give what each pair of indexes earns."""
    import numpy as np  # slow to import, and most runs have no such rule

    from ...metrics.assignment import align, similarities

    wanted_keys = [_heading_key(parsebench_text.read(heading.text, scripts=True)) for heading in wanted]
    written_keys = [_heading_key(heading.text) for heading in written]
    gains = similarities(wanted_keys, written_keys)
    gains[gains < _SAME_HEADING - EPSILON] = 0
    levels_apart = np.subtract.outer([heading.level for heading in wanted], [heading.level for heading in written])
    gains /= 1 + abs(levels_apart)
    return {pair: float(gains[pair]) for pair in align(gains)}


def _quote_headings(headings: list[_HeadingEntry], matched: set[int]) -> str:
    """Quote the headings whose indexes are not in `matched`."""
    lines = []
    for index, heading in enumerate(headings):
        if index not in matched:
            lines.append(f"{'#' * heading.level} {heading.text}")
    return quote_some(lines)


def _list_key(text: str) -> str:
    return squeeze(parsebench_text.normalize(text))


def _list_items(output: Output) -> list[tuple[str, int]]:
    """Return the text and depth of each block in a list, and of each line that starts with a bullet such as `•`."""
    items = []
    for block in output.document.blocks:
        if block.lists:
            items.append((_list_key(block.prefix + parsebench_text.visible(block)), len(block.lists)))
    open_indents: list[int] = []
    for bullet in _TYPED_BULLET.finditer(output.extraction.content):
        indent = len(bullet[1].expandtabs(_TAB_WIDTH))
        while open_indents and open_indents[-1] >= indent:
            open_indents.pop()
        open_indents.append(indent)
        items.append((_list_key(parsebench_text.read(bullet[2])), len(open_indents)))
    return items


class ListLevel(TextRule):
    """The text is in a list item at this depth, counted from 1."""

    level: int

    def judge_text(self, output: Output) -> Outcome:
        wanted = squeeze(self.normalized)
        depths = [depth for text, depth in output.view(_list_items) if wanted in text]
        if self.level in depths:
            return PASS
        expectation = f"{quote(self.text)} should be a list item at level {self.level}"
        if depths:
            return fail(f"{expectation}, but is at level {depths[0]}")
        return fail(f"{expectation}, but is in no list")


RULES: dict[str, type[Rule]] = {
    "is_title": IsTitle,
    "title_hierarchy_percent": TitleHierarchy,
    "heading_structure": HeadingStructure,
    "list_level": ListLevel,
}
