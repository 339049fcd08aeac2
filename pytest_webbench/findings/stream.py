"""A document as one run of tokens, with its markup as properties of those tokens."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, NamedTuple
from urllib.parse import unquote

from ..document import Document
from ..document.edits import edited
from ..document.model import Block, Cell, Span, Table, Text
from ..document.scripts import HAN_KANA, MARKS, SOUTHEAST_ASIAN
from ..inputs.quoting import quote

FORMULA = "\ufdd0"  # a noncharacter: it opens the key of a formula, which is one token
_FILLER = "\ufdd1"
UNSPACED = HAN_KANA + SOUTHEAST_ASIAN  # each character is a token, since nothing marks where words end

_LETTER = rf"[^\W_{UNSPACED}]"
_TOKEN = re.compile(rf"({_LETTER}+(?:(?:[{MARKS}]+|(?<=\d)[.,](?=\d)){_LETTER}*)*|{FORMULA}{_FILLER}*|\S[{MARKS}]*)")
_QUOTES = dict.fromkeys("‘’‚‛‹›『』", "'") | dict.fromkeys("“”„‟«»「」", '"')
_QUOTE = re.compile(f"[{''.join(_QUOTES)}]")
# Joiners count only between letters of the scripts that they shape.
_INVISIBLE = re.compile(
    f"[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufe0e\ufe0f\ufeff{FORMULA}{_FILLER}]|[\u200c\u200d](?:(?<![^\0-\u052f].)|(?![^\0-\u052f]))"
)
_SENTENCE_ENDS = frozenset(".!?。！？")
_TEX_SPACE = re.compile(r"(\\text\w*\{[^{}]*\})|(\\[A-Za-z]+)\s+(?=[A-Za-z])|\s+")
_TEX_BRACES = re.compile(r"(?<=[\^_])\{(\w|\\[A-Za-z]+(?=\}(?![A-Za-z])))\}")
_INLINE_STYLES = {name: name for name in ("bold", "italic", "strikeout", "underline", "mark", "sup", "sub")}
_INLINE_STYLES |= {"code": "inline code", "link": "link"}


class Image(NamedTuple):
    position: int  # the token that follows it
    address: str
    alt: str
    link: str
    column: int | None  # if it is in a table


class PlacedTable(NamedTuple):
    number: int
    table: Table
    tokens: range
    cells: dict[Cell, range]


class Stream:
    def __init__(self, document: Document) -> None:
        self.format, self._texts = document.format, document.texts
        self.parts = [_without_invisibles(text) for text in document.texts]
        self.text = "".join(f"\n{part.text}" for part in self.parts)
        self.offsets = list(accumulate((len(part.text) + 1 for part in self.parts), initial=1))
        self.spans = [
            span._replace(start=span.start + offset, end=span.end + offset)
            for part, offset in zip(self.parts, self.offsets, strict=False)
            for span in part.spans
        ]
        formulas = [span for span in self.spans if span.style == "formula" and span.end > span.start]
        pieces = _TOKEN.split(_straight_quotes(_masked(self.text, formulas)))
        edges = list(accumulate(map(len, pieces)))
        self.tokens: list[str] = pieces[1::2]
        self.gaps: list[str] = pieces[:-1:2]  # the white space before each token
        self.starts, self.ends = edges[:-1:2], edges[1::2]
        if not unicodedata.is_normalized("NFC", self.text):
            self.tokens = [unicodedata.normalize("NFC", token) for token in self.tokens]
        self.formulas: dict[int, str] = {}  # each one's opening delimiter
        for span in formulas:
            index = bisect_left(self.starts, span.start)
            self.formulas[index] = span.value
            self.tokens[index] = FORMULA + canonical_tex(self.text[span.start : span.end])
        self.part_starts = [bisect_left(self.starts, offset) for offset in self.offsets]
        self.blocks: list[tuple[Block, range]] = []
        self.tables: list[PlacedTable] = []
        self._place_blocks(document)

    def __len__(self) -> int:
        return len(self.tokens)

    def _place_blocks(self, document: Document) -> None:
        ranges = (range(start, end) for start, end in pairwise(self.part_starts))
        for block in document.blocks:
            if not (table := block.table):
                self.blocks.append((block, next(ranges)))
                continue
            if table.caption:  # Markdown can only write it as a paragraph
                self.blocks.append((Block(lists=block.lists, quote=block.quote), next(ranges)))
            if cells := {cell: next(ranges) for row in table.rows for cell in row}:
                tokens = range(next(iter(cells.values())).start, next(reversed(cells.values())).stop)
                self.blocks.append((block, tokens))
                self.tables.append(PlacedTable(len(self.tables) + 1, table, tokens, cells))

    @cached_property
    def line_starts(self) -> set[int]:
        """The first token of each block, table row and line of code, and the end."""
        starts = {0, len(self), *(tokens.start for _, tokens in self.blocks)}
        starts.update(it.cells[row[0]].start for it in self.tables for row in it.table.rows if row)
        for block, tokens in self.blocks:
            if block.kind == "code" or self.format == "text":
                starts.update(index for index in tokens if "\n" in self.gaps[index])
        return starts

    @cached_property
    def sentence_starts(self) -> list[int]:
        after_stops = [index for index, token in enumerate(self.tokens, 1) if token in _SENTENCE_ENDS]
        size, gaps, tokens = len(self), self.gaps, self.tokens
        return sorted(
            self.line_starts.union(it for it in after_stops if it < size and (gaps[it] or tokens[it - 1] > "~"))
        )

    @cached_property
    def sentences(self) -> list[range]:
        return [range(start, end) for start, end in pairwise(self.sentence_starts)]

    def is_line(self, tokens: range) -> bool:
        return tokens.start in self.line_starts and tokens.stop in self.line_starts

    def sentence_at(self, index: int) -> range:
        return self.sentences[bisect_right(self.sentence_starts, index) - 1]

    @cached_property
    def spaced(self) -> list[bool]:
        return list(map(bool, self.gaps))

    @cached_property
    def images(self) -> list[Image]:
        return [
            Image(
                bisect_left(self.starts, offset + it.start),
                it.value,
                " ".join(it.label.split()),
                it.link,
                getattr(text, "column", None),
            )
            for text, part, offset in zip(self._texts, self.parts, self.offsets, strict=False)
            for it in part.spans
            if it.style == "image"
        ]

    @cached_property
    def properties(self) -> dict[str, list[Any]]:
        """For each kind of markup that the document has, its value at each token."""
        found: dict[str, list[Any]] = {}

        def mark(name: str, tokens: range, value: object) -> None:
            if name not in found:
                found[name] = [None] * len(self)
            found[name][tokens.start : tokens.stop] = [value] * len(tokens)

        for block, tokens in self.blocks:
            values = {"heading": block.level, "list": block.lists, "quote": block.quote, "table": bool(block.table)}
            if block.kind == "code":
                values["code block"] = (block.language.lower(),)
            for name, value in values.items():
                if value:
                    mark(name, tokens, value)
            if block.item:
                mark("item", tokens[:1], block.item)
            if block.level or block.kind == "code":
                mark("heading start" if block.level else "code start", tokens[:1], True)
        for index, opener in self.formulas.items():
            mark("formula", range(index, index + 1), "display" if opener in ("$$", "\\[") else "inline")
        partial: dict[tuple[str, int], list[int]] = {}
        for span in _joined(self.spans):
            tokens = range(bisect_right(self.ends, span.start), bisect_left(self.starts, span.end))
            if span.style == "link":
                if not _is_autolink(self.text[span.start : span.end], span.value):
                    mark("link", tokens, span.value)
            elif tokens:
                mark(name := _INLINE_STYLES[span.style], tokens, True)
                for index in {tokens[0], tokens[-1]}:  # a style may cover only part of a word
                    start, end = max(span.start, self.starts[index]), min(span.end, self.ends[index])
                    if end - start < self.ends[index] - self.starts[index]:
                        partial.setdefault((name, index), []).extend((start, end))
        for (name, index), edges in partial.items():
            pieces = [self.text[start:end] for start, end in pairwise([self.starts[index], *edges, self.ends[index]])]
            found[name][index] = fold("".join(f"⟦{it}⟧" if at % 2 else it for at, it in enumerate(pieces)))
        return found

    def get(self, name: str, index: int) -> Any:
        values = self.properties.get(name)
        return values[index] if values and 0 <= index < len(values) else None

    def key(self, tokens: range) -> str:
        return " ".join(self.tokens[tokens.start : tokens.stop])

    def raw(self, tokens: range) -> str:
        return self.text[self.starts[tokens.start] : self.ends[tokens.stop - 1]] if tokens else ""

    def around(self, tokens: range, before: int, after: int) -> range:
        """Widened to whole words, then by some more, without leaving the block or cell."""
        start, stop = tokens.start, tokens.stop
        first = self.part_starts[bisect_right(self.part_starts, start) - 1]
        last = self.part_starts[min(bisect_left(self.part_starts, stop), len(self.part_starts) - 1)]
        while (
            start > max(first, tokens.start - 8)
            and (before := before - (start == len(self) or self.spaced[start])) >= 0
        ):
            start -= 1
        while stop < min(last, tokens.stop + 8) and (after := after - self.spaced[stop]) >= 0:
            stop += 1
        return range(start, stop)

    @cached_property
    def _places(self) -> list[str]:
        places, under, counts = [], "", dict[str, int]()
        for block, _ in self.blocks:
            kind: str = "code block" if block.kind == "code" else block.kind
            kind = "list item" if kind == "paragraph" and block.item else kind
            counts[kind] = counts.get(kind, 0) + 1
            places.append(f"{kind} {counts[kind]}{'' if block.level else under}")
            if block.level:
                under = f", under {quote(block.text, 40)}"
        return places

    def place(self, index: int) -> str:
        if not self.tokens:
            return "in an empty document"
        index = min(index, len(self) - 1)
        if table := self.table_at(index):
            cell = self._texts[bisect_right(self.part_starts, index) - 1]
            assert isinstance(cell, Cell)
            return f"table {table.number}, {row_name(table.table, cell.row)}, {column_name(table.table, cell.column)}"
        return self._places[bisect_right(self.blocks, index, key=lambda block: block[1].start) - 1]

    def table_at(self, index: int) -> PlacedTable | None:
        position = bisect_right(self.tables, index, key=lambda table: table.tokens.start) - 1
        return self.tables[position] if position >= 0 and index in self.tables[position].tokens else None


def row_name(table: Table, row: int) -> str:
    label = table.grid[row][0].plain
    return f"row {row + 1}" + (f" {quote(label, 30)}" if label else "")


def column_name(table: Table, column: int) -> str:
    label = table.grid[0][column].plain
    return f"column {column + 1}" + (f" {quote(label, 30)}" if label else "")


def is_word(token: str) -> bool:
    return token[0].isalnum() or token[0] == FORMULA


def _straight_quotes(text: str) -> str:
    return _QUOTE.sub(lambda mark: _QUOTES[mark[0]], text)


def fold(text: str) -> str:
    return unicodedata.normalize("NFC", _straight_quotes(text))


def _without_invisibles(part: Text) -> Text:
    if part.text.isascii() or not _INVISIBLE.search(part.text):
        return part
    cuts = [found.start() for found in _INVISIBLE.finditer(part.text)]
    spans = (
        it._replace(start=it.start - bisect_left(cuts, it.start), end=it.end - bisect_left(cuts, it.end))
        for it in part.spans
    )
    return Text(_INVISIBLE.sub("", part.text), tuple(spans))


def _masked(text: str, formulas: list[Span]) -> str:
    return edited(text, ((it.start, it.end, FORMULA.ljust(it.end - it.start, _FILLER)) for it in formulas))


def canonical_tex(tex: str) -> str:
    tex = _TEX_SPACE.sub(
        lambda gap: f"{gap[2]} " if gap[2] else " ".join((gap[1] or "").split()), unicodedata.normalize("NFC", tex)
    )
    return _TEX_BRACES.sub(r"\1", tex)


def _joined(spans: list[Span]) -> list[Span]:
    """Spans of one style that touch or overlap, as one."""
    joined: list[Span] = []
    for span in sorted((it for it in spans if it.style in _INLINE_STYLES), key=lambda it: (it.style, it.start)):
        last = joined[-1] if joined else None
        if last and last.style == span.style != "link" and span.start <= last.end:
            joined[-1] = last._replace(end=max(last.end, span.end))
        else:
            joined.append(span)
    return joined


def _is_autolink(text: str, target: str) -> bool:
    return unquote(text) in (unquote(target), unquote(target).removeprefix("mailto:"))
