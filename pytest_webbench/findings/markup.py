"""Differences in the markup and the spacing of text that both sides have."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any
from urllib.parse import unquote

from ..document.model import Item
from ..document.scripts import HAN_KANA
from ..inputs.html_trees import resolve
from ..inputs.quoting import quote
from .model import Difference, Fact, Finding, Kind
from .sequences import Match
from .stream import UNSPACED, Stream, is_word

SPACING = "spacing"
# Markup that means something only inside other markup.
PARENTS = {"item": "list", "heading start": "heading", "code start": "code block", "code layout": "code block"}
_STARTS = {"item": "list items", "heading start": "headings", "code start": "code blocks"}
_KINDS: dict[str, Kind] = {
    "link": "links",
    "table": "tables",
    "code block": "code",
    "inline code": "code",
    "code layout": "code",
    "code start": "code",
    "formula": "formulas",
    SPACING: "alteration",
}
_NAMES = {"sup": "superscript", "sub": "subscript", "mark": "highlight"}
_SPAN_BLOCKS = ("list", "quote", "table", "code block", "code layout", "item")
_UNSPACED = re.compile(f"[{UNSPACED}\u3001-\u303f\uff01-\uff60]")
_HAN_PAIR = re.compile(f"[{HAN_KANA}]{{2}}")


def whole_address(address: str, base: str) -> str:
    """Encoded, `&` and its like mean something else than bare."""
    address = unquote(re.sub(r"(?i)%(?=2[36bf]|3[df])", "%25", resolve(base, address)))
    return unicodedata.normalize("NFC", re.sub(r"^(https?://[^/?#]+)/$", r"\1", address))


def same_address(a: str | None, b: str | None, base: str) -> bool:
    return a == b or (a is not None and b is not None and whole_address(a, base) == whole_address(b, base))


@cache
def _language_named(alias: str) -> str:
    from pygments.lexers import get_all_lexers

    return next((name for name, aliases, *_ in get_all_lexers(plugins=False) if alias in aliases), alias)


class MarkupChanges:
    def __init__(self, a: Stream, b: Stream, base_url: str) -> None:
        self.a, self.b, self._base_url = a, b, base_url

    def facts(self, runs: list[Match], altered: list[Match]) -> Iterator[Fact]:
        """`altered` pairs words that are no longer spelled alike, so only whole styles can be compared there."""
        a, b = self.a, self.b
        for name in sorted(a.properties.keys() | b.properties.keys()):
            left, right = a.properties.get(name) or [None] * len(a), b.properties.get(name) or [None] * len(b)
            for run, is_altered in [*((run, False) for run in runs), *((run, True) for run in altered)]:
                if left[run.a.start : run.a.stop] != right[run.b.start : run.b.stop]:
                    for x, y in zip(*run, strict=True):
                        if left[x] != right[y] and not (is_altered and _is_fragile(name, left[x], right[y])):
                            fact = Fact(name, x, y, left[x], right[y])
                            if self._matters(fact, opens_run=x == run.a.start and (x, y) != (0, 0)):
                                yield fact
        for name in {"code block", "inline code"}.intersection(a.properties, b.properties):
            yield from self._code_layout(runs, name)

    def _matters(self, fact: Fact, *, opens_run: bool) -> bool:
        a, b, (name, x, y, old, new, _) = self.a, self.b, fact

        def differs(other: str) -> bool:
            return bool(a.get(other, x) != b.get(other, y))

        if name in _STARTS:
            if bool(a.get(PARENTS[name], x)) != bool(b.get(PARENTS[name], y)):
                return False
            if not (old and new):
                return not opens_run
            # Where what went before is missing, the numbers shift.
            is_first = (old.first and new.first) if opens_run else (old.first or new.first)
            return bool(is_first and old.number != new.number and not differs("list"))
        if name == "code block" and old and new:
            return _language_named(*old) != _language_named(*new)
        if name in ("heading", "list", "quote", "table", "code block"):
            return name == "table" or not differs("table")
        if differs("code block"):
            return False
        if name == "link":
            return not same_address(old, new, self._base_url)
        if name == "bold" and (_is_bold_anyway(a, x) or _is_bold_anyway(b, y)):
            return False
        # `**Note:**` and `**Note**:` are the same, but a lone sign may be all that is styled.
        return (
            name not in ("bold", "italic") or is_word(a.tokens[x]) or not (_borders(a, name, x) or _borders(b, name, y))
        )

    def _code_layout(self, runs: list[Match], name: str) -> Iterator[Fact]:
        a, b = self.a, self.b
        left, right = a.properties[name], b.properties[name]
        for run in runs:
            if any(left[run.a.start : run.a.stop]):
                for x, y in zip(*run, strict=True):
                    old, new = (as_typed(a, x), as_typed(b, y)) if left[x] and right[y] else ("", "")
                    old, new = (old, new) if name == "code block" else (old.strip(), new.strip())
                    if old != new and (x > run.a.start or old[0] == new[0] == "\n"):
                        yield Fact("code layout", x, y, old, new)

    def spacing(self, runs: list[Match], *, with_markup: bool) -> Iterator[Fact]:
        """Tokens that were glued together or pulled apart."""
        a, b = self.a, self.b
        for run in runs:
            if a.spaced[run.a.start + 1 : run.a.stop] != b.spaced[run.b.start + 1 : run.b.stop]:
                for x, y in zip(run.a[1:], run.b[1:], strict=True):
                    if a.spaced[x] != b.spaced[y] and self._is_visible_gap(x, y, with_markup):
                        yield Fact(SPACING, x, y, a.spaced[x], b.spaced[y])

    def _is_visible_gap(self, x: int, y: int, with_markup: bool) -> bool:
        a, b = self.a, self.b
        if with_markup and a.get("code block", x) and b.get("code block", y):  # judged as the layout of code
            return False
        if "display" in (a.get("formula", x), a.get("formula", x - 1), b.get("formula", y), b.get("formula", y - 1)):
            return False
        if any(image.position == index for stream, index in ((a, x), (b, y)) for image in stream.images[:200]):
            return False
        pair = a.text[a.ends[x - 1] - 1] + a.text[a.starts[x]]
        both = pair + b.text[b.ends[y - 1] - 1] + b.text[b.starts[y]]
        if not set("«‹").isdisjoint(both[::2]) or not set("»›").isdisjoint(both[1::2]):  # French spaces its quotes
            return False
        is_wrapped = "\n" in a.gaps[x] + b.gaps[y] and not any(map(str.isalnum, pair))
        if not _UNSPACED.search(both + (a.key(range(max(x - 2, 0), x + 2)) if is_wrapped else "")):
            return True
        # A line may wrap anywhere in these scripts, but a space between two ideographs shows.
        return bool(_HAN_PAIR.match(pair)) and not (a.gaps[x] + b.gaps[y]).strip(" ")

    def name(self, facts: Iterable[Fact]) -> Iterator[Difference]:
        """Neighbouring facts with one cause are one finding."""
        group: list[Fact] = []
        for fact in sorted(facts, key=lambda fact: (fact.name, fact.a)):
            if group and not self._continues(group[-1], fact):
                yield self._difference(group)
                group = []
            group.append(fact)
        if group:
            yield self._difference(group)

    def _continues(self, last: Fact, fact: Fact) -> bool:
        if last.name != fact.name or _cause(last) != _cause(fact):
            return False
        between = range(last.a + 1, fact.a + 1)
        if fact.name == "code layout":
            return len(between) < 2000 and all(
                self.a.get("code block", at) or self.a.get("inline code", at) for at in between
            )
        if fact.name == "item":
            return all(self.a.properties["list"][last.a : fact.a])
        if fact.name == "link" and (last.expected, last.actual) != (fact.expected, fact.actual):
            return False
        if fact.name not in _SPAN_BLOCKS and not self.a.line_starts.isdisjoint(between[:200]):
            return False
        # Tokens in between may have been altered, or be signs.
        stream, skipped = (self.a, between[:-1]) if fact.expected else (self.b, range(last.b + 1, fact.b))
        if fact.name == SPACING:
            return len(between) <= 3
        return len(between) < 200 and all(stream.get(fact.name, at) or not is_word(stream.tokens[at]) for at in skipped)

    def _difference(self, facts: list[Fact]) -> Difference:
        a, b, first, cause = self.a, self.b, facts[0], _cause(facts[0])
        left, right = range(first.a, facts[-1].a + 1), range(min(it.b for it in facts), max(it.b for it in facts) + 1)
        if first.name == SPACING:
            left, right = range(left.start - 1, left.stop), range(right.start - 1, right.stop)
            detail = f"{quote(a.raw(a.around(left, 1, 1)))} became {quote(b.raw(b.around(right, 1, 1)))}"
        elif first.name == "code layout":
            detail = f"{_code_line(a, first.a)!r} became {_code_line(b, first.b)!r}"
        else:
            shown = a.sentence_at(first.a) if first.name in _STARTS else a.around(left, 0, 0)
            detail = quote(a.raw(shown)) + _values(first)
        finding = Finding(_KINDS.get(first.name, "formatting"), f"{cause}: {detail} ({a.place(first.a)})", cause)
        return Difference(finding=finding, a=left, b=right, facts=facts)


def _is_fragile(name: str, old: object, new: object) -> bool:
    return name in ("sup", "sub", "formula", *_STARTS) or (name != "link" and str in (type(old), type(new)))


def _is_bold_anyway(stream: Stream, index: int) -> bool:
    if not (table := stream.table_at(index)):
        return bool(stream.get("heading", index))
    return any(cell.header and index in table.cells[cell] for cell in table.table.rows[0])


def _borders(stream: Stream, name: str, index: int) -> bool:
    """Whether a sign has the style together with a word beside it."""
    return bool(stream.get(name, index)) and any(stream.get(name, near) for near in (index - 1, index + 1))


def as_typed(stream: Stream, index: int) -> str:
    """A token of code with the space before it. Blank lines and spaces at line ends do not count."""
    gap = stream.gaps[index].replace("\xa0", " ")
    return gap[max(gap.rfind("\n"), 0) :] + unicodedata.normalize(
        "NFC", stream.text[stream.starts[index] : stream.ends[index]]
    )


def _code_line(stream: Stream, index: int) -> str:
    start = stream.text.rfind("\n", 0, stream.starts[index]) + 1
    return stream.text[start : max(start, stream.starts[index] - 40) + 80].partition("\n")[0][-80:]


def _cause(fact: Fact) -> str:
    name, old, new = _NAMES.get(fact.name, fact.name), fact.expected, fact.actual
    match fact.name:
        case "spacing":
            return "words glued together" if old else "words split"
        case "code layout":
            return "code indentation changed" if old[0] == new[0] == "\n" else "code layout changed"
        case start if start in _STARTS and not (old and new):
            return f"{_STARTS[start]} {'merged' if old else 'split'}"
        case "table":
            return "table flattened into text" if old else "text turned into a table"
    if not (old and new):
        return f"{name} {'lost' if old else 'added'}"
    aspect = {"heading": " level", "quote": " depth", "link": " target", "code block": " language", "item": " number"}
    if name == "list":
        return "list type changed" if len(old) == len(new) else "list nesting changed"
    return f"{'list item' if name == 'item' else name}{aspect.get(name, '')} changed"


def _values(fact: Fact) -> str:
    def show(value: Any) -> str:
        if isinstance(value, Item):
            return str(value.number)
        if fact.name == "list":
            return f"{'numbered' if value[-1] else 'bulleted'} at depth {len(value)}"
        return (
            quote(value[0] or "none")
            if fact.name == "code block"
            else quote(value)
            if isinstance(value, str)
            else str(value)
        )

    if fact.expected and fact.actual and True not in (fact.expected is True, fact.actual is True):
        return f" was {show(fact.expected)}, is {show(fact.actual)}"
    return f" to {show(fact.expected or fact.actual)}" if fact.name == "link" else ""
