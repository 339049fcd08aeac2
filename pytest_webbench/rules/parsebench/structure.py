"""Rules on titles, headings and lists."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from msgspec import Struct

from ...document import loose
from ...document.model import Text
from ...inputs.quoting import quote, quote_some
from ..base import EPSILON, PASS, Outcome, Output, Rule, RuleError, fail, graded, squeeze
from .styles import TextRule, runs

_BOLD_LINE = 7  # the level of a line that is wholly bold
_TYPED_BULLET = re.compile(r"^([ \t]*)[•◦▪▸‣∙·–—] (.*)", re.MULTILINE)


def _titles(output: Output) -> list[tuple[str, int]]:
    """Each heading and wholly bold line, with its level."""
    titles = []
    for block in output.document.blocks:
        if block.kind == "heading":
            titles.append((loose.normalize(loose.visible(block)), block.level))
        elif not block.item and (bold := runs(block, "bold")):
            for line in re.finditer(r"\S(?:[^\n\v]*\S)?", block.text):
                start, end = line.span()
                if any(left <= start and end <= right for left, right in bold):
                    inner = [it for it in block.spans if start <= it.start and it.end <= end]
                    spans = tuple(it._replace(start=it.start - start, end=it.end - start) for it in inner)
                    titles.append((loose.normalize(loose.visible(Text(line[0], spans))), _BOLD_LINE))
    return titles


class IsTitle(TextRule):
    def judge_text(self, output: Output) -> Outcome:
        wanted = self.normalized
        for title, level in output.view(_titles):
            opens_with = level < _BOLD_LINE and title.startswith(wanted) and not title[len(wanted) :][:1].isalnum()
            if title == wanted or opens_with:
                return PASS
        return fail(f"{quote(self.text)} " + ("is not a title" if wanted in output.normalized else "is missing"))


def _children(node: object) -> list[tuple[str, object]]:
    if isinstance(node, list):
        return [child for entry in node for child in _children(entry)]
    if isinstance(node, dict | str):
        entries = node.items() if isinstance(node, dict) else [(node, None)]
        return [(name, below) for title, below in entries if (name := loose.normalize(loose.read(title)))]
    if node is not None:
        raise RuleError(f"a title must be text, not {node!r}")
    return []


def _relations(node: object, parent: str | None = None) -> Iterator[tuple[str, str, str]]:
    children = _children(node)
    for title, below in children:
        yield title, "is missing", title
        if parent:
            yield title, "is not under", parent
        yield from _relations(below, title)
    if parent:
        yield from ((second, "does not follow", first) for (first, _), (second, _) in pairwise(children))


class TitleHierarchy(Rule):
    title_hierarchy: Any

    def judge(self, output: Output) -> Outcome | None:
        relations = list(dict.fromkeys(_relations(self.title_hierarchy)))
        if not relations:
            return None
        found: dict[str, tuple[int, int]] = {}
        for position, (title, level) in enumerate(output.view(_titles)):
            found.setdefault(title, (position, level))

        def holds(title: str, fault: str, other: str) -> bool:
            if title not in found or other not in found:
                return False
            later, deeper = (mine > theirs for mine, theirs in zip(found[title], found[other], strict=True))
            return fault == "is missing" or (later and (deeper or fault == "does not follow"))

        broken = [
            f"{quote(title)} {fault}" + ("" if fault == "is missing" else f" {quote(other)}")
            for title, fault, other in relations
            if not holds(title, fault, other)
        ]
        return graded(1 - len(broken) / len(relations), lambda: f"among the titles, {'; '.join(broken[:4])}", 0.999)


class _Heading(Struct):
    text: str
    level: int


def _heading_key(text: str) -> str:
    return " ".join(re.sub(r"[^\w\s]|_", " ", unicodedata.normalize("NFKC", text).casefold()).split())


class HeadingStructure(Rule):
    headings: list[_Heading]

    def judge(self, output: Output) -> Outcome:
        import numpy as np

        from ...metrics.alignment import align, similarities

        wanted, found = self.headings, output.document.headings
        if not wanted and not found:
            return PASS
        keys = [_heading_key(loose.read(heading.text, scripts=True)) for heading in wanted]
        gains = similarities(keys, [_heading_key(heading.text) for heading in found])
        gains[gains < 0.82 - EPSILON] = 0
        gains /= 1 + abs(np.subtract.outer([it.level for it in wanted], [it.level for it in found]))
        pairs = align(gains)
        right = [pair for pair in pairs if gains[pair] >= 1 - EPSILON]

        def explain() -> str:
            lacking = [f"{'#' * it.level} {it.text}" for at, it in enumerate(wanted) if at not in dict(right)]
            extra = [f"{'#' * it.level} {it.plain}" for at, it in enumerate(found) if at not in dict(right).values()]
            return (
                f"the headings differ: expected {quote_some(lacking) or 'no more'}, got {quote_some(extra) or 'none'}"
            )

        return graded(2 * sum(float(gains[pair]) for pair in pairs) / (len(wanted) + len(found)), explain)


def _list_items(output: Output) -> list[tuple[str, int]]:
    items = [(block.prefix + loose.visible(block), len(block.lists)) for block in output.document.blocks if block.lists]
    indents: list[int] = []
    for bullet in _TYPED_BULLET.finditer(output.extraction.content):
        indent = len(bullet[1].expandtabs(4))
        indents = [*(outer for outer in indents if outer < indent), indent]
        items.append((loose.read(bullet[2]), len(indents)))
    return [(squeeze(loose.normalize(text)), depth) for text, depth in items]


class ListLevel(TextRule):
    level: int

    def judge_text(self, output: Output) -> Outcome:
        depths = [depth for text, depth in output.view(_list_items) if squeeze(self.normalized) in text]
        if self.level in depths:
            return PASS
        found = f"is at level {depths[0]}" if depths else "is in no list"
        return fail(f"{quote(self.text)} should be a list item at level {self.level}, but {found}")


RULES: dict[str, type[Rule]] = {
    "is_title": IsTitle,
    "title_hierarchy_percent": TitleHierarchy,
    "heading_structure": HeadingStructure,
    "list_level": ListLevel,
}
