"""How the markup that a renderer hides or smooths over differs between two outputs."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator
from functools import cached_property
from typing import NamedTuple

from ..document import Document
from ..document.unrendered import Construct, Unrendered, WrittenMarkup
from .addresses import Addresses
from .align.text import Alignment
from .causes import MARKUP_MOVED, WRITTEN_NUMBER
from .characters import BREAK, without_white_space
from .flat import Flat
from .model import Difference, MarkupChange
from .places import Places
from .ranges import Match, PositionMap, at

# These lie on text that is shown, and come and go with it. The others stand between characters.
ON_TEXT = (Construct.BROKEN_EMPHASIS, Construct.WIDE_ROW, Construct.NO_BREAK_INDENT)
# These are of no use to any reader, so an output is wrong to have them.
LITTER = (
    *ON_TEXT,
    *(Construct.STYLE_BLOCK, Construct.HIDDEN_ELEMENT),
    *(Construct.EMPTY_HEADING, Construct.EMPTY_ITEM, Construct.EMPTY_LINK, Construct.EMPTY_CODE, Construct.EMPTY_QUOTE),
)
_ONLY_IN_HTML = (Construct.STYLE_BLOCK, Construct.HIDDEN_ELEMENT)  # Markdown writes these by leaving them out
_SURROUNDINGS = 24  # characters to either side, by which markup is recognised and quoted
_ITEM_WORDS = 3  # that are quoted after an item's first
_LONGEST_SIGN = 3  # characters; such a text, as `-` or `12.`, counts as shown only if it is a whole line
_DRIFT = 3  # characters, by which the two positions of one place may differ
_NUMBER_AND_STOP = re.compile(r"\d+[.)](?!\S)")
_MORE_ON_THE_LINE = re.compile(r"(?:[^\S\n]|<[^<>\n]*>)*+[^\s<]")
_LINE_ENDS = re.compile(r"[^\S\n]*\n\s*?(?=[^\S\n]*(?:\S|\Z))")


class PlacedMarkup(NamedTuple):
    """Unrendered markup, with its position in the flat text."""

    markup: Unrendered
    position: int


class WrittenText:
    """Leads between a document's content and its flat text. `flat.view(WrittenText)` caches it."""

    def __init__(self, flat: Flat) -> None:
        self._document, self._flat = flat.document, flat

    @cached_property
    def markup(self) -> WrittenMarkup:
        return WrittenMarkup(self._document)

    @cached_property
    def unrendered(self) -> list[PlacedMarkup]:
        return list(map(self.placed, self.markup.unrendered))

    def placed(self, markup: Unrendered) -> PlacedMarkup:
        return PlacedMarkup(markup, self._position_of_markup(markup))

    def _position_of_markup(self, markup: Unrendered) -> int:
        """Return the position of the text after some markup or, if it ends a line of text, the end of that."""
        position = self.position_of(markup.offset)
        if markup.construct not in ON_TEXT and _follows_text(self._document, markup):
            gap = self._flat.gap_before(position)
            return position - len(gap) if BREAK in gap else position
        return position

    @cached_property
    def list_numbers(self) -> dict[int, int]:
        """The number of each numbered item as it is written, by the position of the item's text."""
        flat = self._flat
        numbers = {start: item.number for start, _, item in flat.marked("item", flat.whole) if item.number is not None}
        for offset, number in sorted(self.markup.list_numbers.items()):
            if (position := self.start_of_block_after(offset)) in numbers:
                numbers[position] = number
        return numbers

    def start_of_block_after(self, offset: int) -> int:
        """Return the position of the first block whose text starts at or after an offset."""
        index = bisect_left(self._flat.block_offsets, (offset, 0))
        if index == len(self._flat.block_offsets):
            return len(self._flat.text)
        return self._flat.text_blocks[self._flat.block_offsets[index][1]].start

    def position_of(self, offset: int) -> int:
        """Return the position of the first character that is written at or after an offset."""
        flat, index = self._flat, bisect_left(self._flat.block_offsets, (offset, 0))
        if not index:
            return self.start_of_block_after(offset)
        block_index = self._flat.block_offsets[index - 1][1]
        following = flat.text_blocks[block_index + 1 : block_index + 2]
        stretch = range(flat.text_blocks[block_index].start, following[0].start if following else len(flat.text))
        words = [stretch.start + word.start() for word in re.finditer(r"\S+", flat.text_of(stretch))]
        after = bisect_left(words, offset, key=self.offset_of)
        return words[after] if after < len(words) else self.start_of_block_after(offset)

    def offset_of(self, position: int) -> int:
        """Return the offset in the content of the character at a position."""
        origin = Places(self._flat).origin(position)
        return min(origin.offset if origin else 0, len(self._document.content))

    def quote(self, offset: int, size: int, *, is_inline: bool) -> str:
        """Return a stretch of the content with the whole words around it, and with its line ends made visible.

        If `is_inline`, only the words of its own line are added.
        """
        content = self._document.content
        start, stop = max(0, offset - _SURROUNDINGS), offset + size + _SURROUNDINGS
        before, after = content[start:offset], content[offset + size : stop]
        if start:
            before = re.sub(r"^\S*\s", "", before)
        if stop < len(content):
            after = re.sub(r"\s\S*$", "", after)
        if is_inline:
            before, after = before.rpartition("\n")[2], after.partition("\n")[0]
        text = (before + content[offset : offset + size] + after).strip("\n ")
        return _LINE_ENDS.sub(" ¶ ", text).replace("\xa0", "\\xa0")


def unrendered_changes(alignment: Alignment, addresses: Addresses) -> Iterator[Difference]:
    """Yield a difference for the unrendered markup that is lost, gained, changed or moved."""
    old, new = alignment.old, alignment.new
    lost, gained = (list(flat.view(WrittenText).unrendered) for flat in (old, new))
    _drop_by_surroundings(old, lost, new, gained, lambda before, after: (before, after))
    _take_neighbours(alignment, lost, gained, lambda first, second: _are_same(first, second, addresses))
    _drop_by_surroundings(old, lost, new, gained, lambda before, _: before)
    _drop_by_surroundings(old, lost, new, gained, lambda _, after: after)
    lost = [placed for placed in lost if _counts(placed, old, new, alignment.forward, is_lost=True)]
    gained = [placed for placed in gained if _counts(placed, new, old, alignment.backward, is_lost=False)]
    for first, second in _take_equal(lost, gained, _identity_unless_litter, _identity_unless_litter):
        if first.markup.construct is not Construct.DEFINITION:  # it means the same wherever it stands
            yield _difference(alignment, MARKUP_MOVED, [first], [second])
    for first, second in _take_neighbours(alignment, lost, gained, lambda first, second: True):
        yield _difference(alignment, f"{first.markup.construct} changed", [first], [second])
    for run in runs_of(old, lost):
        yield _difference(alignment, f"{run[0].markup.construct} lost", run, [])
    for run in runs_of(new, gained):
        yield _difference(alignment, f"{run[0].markup.construct} added", [], run)


def _are_same(first: Unrendered, second: Unrendered, addresses: Addresses) -> bool:
    if first.construct is Construct.EMPTY_LINK:
        return addresses.are_same(first.key, second.key)
    return first.key == second.key


def _identity_unless_litter(placed: PlacedMarkup) -> Hashable:
    """Return what moved markup is known by. Litter that goes in one place does not excuse litter in another."""
    if placed.markup.construct in LITTER:
        return object()
    return placed.markup.construct, placed.markup.key


def _take_equal(
    lost: list[PlacedMarkup],
    gained: list[PlacedMarkup],
    old_key: Callable[[PlacedMarkup], Hashable],
    new_key: Callable[[PlacedMarkup], Hashable],
) -> list[tuple[PlacedMarkup, PlacedMarkup]]:
    """Remove the pairs with equal keys from both lists, and return them."""
    waiting: dict[Hashable, deque[PlacedMarkup]] = defaultdict(deque)
    for placed in gained:
        waiting[new_key(placed)].append(placed)
    pairs = [(placed, twins.popleft()) for placed in lost if (twins := waiting.get(old_key(placed)))]
    _remove_pairs(lost, gained, pairs)
    return pairs


def _remove_pairs(
    lost: list[PlacedMarkup], gained: list[PlacedMarkup], pairs: list[tuple[PlacedMarkup, PlacedMarkup]]
) -> None:
    for side, remaining in enumerate((lost, gained)):
        taken = {id(pair[side]) for pair in pairs}
        remaining[:] = [placed for placed in remaining if id(placed) not in taken]


def _drop_by_surroundings(
    old: Flat, lost: list[PlacedMarkup], new: Flat, gained: list[PlacedMarkup], pick: Callable[[str, str], Hashable]
) -> None:
    """Remove the markup that both sides have beside the same text, whichever copy of that the alignment has taken."""

    def key(flat: Flat, placed: PlacedMarkup) -> Hashable:
        before = flat.spaced_key_of(range(max(0, placed.position - _SURROUNDINGS), placed.position))
        after = flat.spaced_key_of(range(placed.position, placed.position + _SURROUNDINGS))
        return placed.markup.construct, placed.markup.key, pick(before, after)

    _take_equal(lost, gained, lambda placed: key(old, placed), lambda placed: key(new, placed))


def _take_neighbours(
    alignment: Alignment,
    lost: list[PlacedMarkup],
    gained: list[PlacedMarkup],
    belong_together: Callable[[Unrendered, Unrendered], bool],
) -> list[tuple[PlacedMarkup, PlacedMarkup]]:
    """Remove the pairs of one construct that stand at the same place from both lists, and return them."""
    waiting: dict[Construct, list[PlacedMarkup]] = defaultdict(list)
    for placed in sorted(gained, key=_position):
        waiting[placed.markup.construct].append(placed)
    pairs = []
    for placed in lost:
        others = waiting[placed.markup.construct]
        candidates = (
            index
            for stretch in places_opposite(alignment.old, placed.position, alignment.forward, alignment.new)
            for index in range(
                bisect_left(others, stretch.start - _DRIFT, key=_position),
                bisect_right(others, stretch.stop + _DRIFT, key=_position),
            )
        )
        twin = next((index for index in candidates if belong_together(placed.markup, others[index].markup)), None)
        if twin is not None:
            pairs.append((placed, others.pop(twin)))
    _remove_pairs(lost, gained, pairs)
    return pairs


def _position(placed: PlacedMarkup) -> int:
    return placed.position


def places_opposite(own: Flat, position: int, to_other: PositionMap, other: Flat) -> list[range]:
    """Return what another text has between the counterparts of the text before and after a position.

    If those are out of order there, return the place beside each.
    """
    before, _ = to_other.neighbours(position - len(own.gap_before(position)), len(other.text))
    _, after = to_other.neighbours(position, len(other.text))
    if before <= after:
        return [range(before, after)]
    return [at(after), at(before)]


def shows_opposite(placed: PlacedMarkup, own: Flat, to_other: PositionMap, other: Flat) -> int | None:
    """Return where another text shows some markup as text, at the same place. None if it does not."""
    wanted = placed.markup.written.split()
    pattern = re.compile(r"\s*".join(map(re.escape, wanted)))
    reach = len(placed.markup.written) + _DRIFT
    for stretch in places_opposite(own, placed.position, to_other, other):
        for match in pattern.finditer(other.text, max(0, stretch.start - reach), stretch.stop + reach):
            is_a_lone_sign = len(without_white_space(match[0])) <= _LONGEST_SIGN and not match[0].startswith("<")
            if not is_a_lone_sign or other.is_line(range(*match.span())):
                return match.start()
    return None


def after_empty_item(typed: Flat, stretch: range, other: Flat, position: int) -> range:
    """Return a stretch without a first number that ends a sentence, if another text has it as an empty item at a position."""
    number = _NUMBER_AND_STOP.match(typed.text, stretch.start, stretch.stop)
    if not number or typed.opens_line(stretch.start) or other.document.format != "markdown":
        return stretch
    for placed in other.view(WrittenText).unrendered:
        is_there = position <= placed.position <= other.next_character(position)
        if is_there and (placed.markup.construct, placed.markup.written) == (Construct.EMPTY_ITEM, number[0]):
            return typed.trimmed(stretch[len(number[0]) :])
    return stretch


def _counts(placed: PlacedMarkup, own: Flat, other: Flat, to_other: PositionMap, *, is_lost: bool) -> bool:
    """Whether markup that one side lacks is a difference of its own, and no respelling or part of a change of text."""
    construct = placed.markup.construct
    if construct in _ONLY_IN_HTML and own.view(WrittenText).markup.is_html:
        return other.view(WrittenText).markup.is_html
    if construct in ON_TEXT and is_lost and to_other.position(placed.position) is None:
        return False
    if construct in (Construct.WIDE_ROW, Construct.NO_BREAK_INDENT):
        return True
    if is_lost and construct not in LITTER and _is_in_a_lost_line(placed, own, to_other):
        return False
    shown_at = shows_opposite(placed, own, to_other, other)
    if shown_at is None:
        return True
    # If only the other side shows it as text, the change of text is the finding.
    return any(shown_at in match.new for match in to_other.matches)


def _follows_text(document: Document, markup: Unrendered) -> bool:
    """Whether the line of some markup has more than tags before it."""
    line_start = document.content.rfind("\n", 0, markup.offset) + 1
    return bool(_MORE_ON_THE_LINE.match(document.content, line_start, markup.offset))


def _precedes_text(document: Document, markup: Unrendered) -> bool:
    return bool(_MORE_ON_THE_LINE.match(document.content, markup.offset + len(markup.written)))


def _is_inline(document: Document, markup: Unrendered) -> bool:
    return markup.construct in ON_TEXT or _follows_text(document, markup) or _precedes_text(document, markup)


def _is_in_a_lost_line(placed: PlacedMarkup, own: Flat, to_other: PositionMap) -> bool:
    """Whether markup shares its line with text that the other side mostly lacks, as in a leaked script that is gone."""
    if _follows_text(own.document, placed.markup):
        line = own.line_at(max(0, own.previous_character(placed.position)))
    elif _precedes_text(own.document, placed.markup):
        line = own.line_at(placed.position)
    else:
        return False
    return 2 * sum(len(match.old) for match in to_other.within(line)) < len(line)


def runs_of(flat: Flat, markup: list[PlacedMarkup]) -> list[list[PlacedMarkup]]:
    """Group the litter of one construct that stands at one place, in one table or in one block of code."""
    runs: dict[Hashable, list[PlacedMarkup]] = defaultdict(list)
    for placed in markup:
        construct = placed.markup.construct
        place: Hashable = placed.position if construct in LITTER else placed
        if construct is Construct.WIDE_ROW:
            place = flat.table_at(placed.position)
        elif construct is Construct.NO_BREAK_INDENT and flat.mark("code block", placed.position):
            place = flat.marks["code block"].around(placed.position)
        runs[construct, place].append(placed)
    return list(runs.values())


def quote_of(flat: Flat, run: list[PlacedMarkup]) -> str:
    """Return the content around the first of some markup."""
    markup = run[0].markup
    is_inline = _is_inline(flat.document, markup)
    return flat.view(WrittenText).quote(markup.offset, len(markup.written), is_inline=is_inline)


def _difference(alignment: Alignment, cause: str, lost: list[PlacedMarkup], gained: list[PlacedMarkup]) -> Difference:
    """Return a difference whose one change of markup has the first `PlacedMarkup` of each side as its values."""
    old, new = alignment.old, alignment.new
    old_position, old_quote = _side(old, lost, new, gained, alignment.backward)
    new_position, new_quote = _side(new, gained, old, lost, alignment.forward)
    place = Match.of(old_position, new_position, 0)
    change = MarkupChange(cause, *place, lost[0] if lost else None, gained[0] if gained else None)
    return Difference(cause=cause, old=place.old, new=place.new, markup_changes=[change], values=(old_quote, new_quote))


def _side(
    flat: Flat, run: list[PlacedMarkup], other: Flat, other_run: list[PlacedMarkup], from_other: PositionMap
) -> tuple[int, str]:
    """Return the position and the quote for one side of a difference, also if only the other has the markup."""
    if run:
        return run[0].position, quote_of(flat, run)
    position = places_opposite(other, other_run[0].position, from_other, flat)[0].stop
    written = flat.view(WrittenText)
    markup = other_run[0].markup
    size = len(markup.written) if markup.construct in ON_TEXT else 0
    is_inline = _is_inline(other.document, markup)
    return position, written.quote(written.offset_of(position), size, is_inline=is_inline)


def number_changes(alignment: Alignment) -> Iterator[Difference]:
    """Yield a difference for each item whose written number has changed, other than with its place in the list."""
    old, new = alignment.old, alignment.new
    if "item" not in old.marks or "item" not in new.marks:
        return
    old_text, new_text = old.view(WrittenText), new.view(WrittenText)
    for start, old_number in old_text.list_numbers.items():
        new_start = alignment.forward.position(start)
        if new_start is None or (new_number := new_text.list_numbers.get(new_start, old_number)) == old_number:
            continue
        if new_number - old_number == new.mark("item", new_start).number - old.mark("item", start).number:
            continue
        place = Match.of(start, new_start)
        yield Difference(
            cause=WRITTEN_NUMBER,
            old=place.old,
            new=place.new,
            markup_changes=[MarkupChange(WRITTEN_NUMBER, *place, old_number, new_number)],
            values=(_numbered(old, start, old_number), _numbered(new, new_start, new_number)),
        )


def _numbered(flat: Flat, start: int, number: int) -> str:
    return f"{number}. {flat.shown(range(start, Places(flat).around(at(start), 0, _ITEM_WORDS).stop))}"
