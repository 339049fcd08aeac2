"""Which of Word's paragraphs are surely headings, list items or plain prose, and how its lists nest."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from ..records import LINE_BREAK, Paragraph
from .docx_numbering import Marker
from .docx_runs import WordStyles
from .package import Element, attribute, integer, is_on, setting

# Word stores the English name of a built-in style, whatever its id. Other programs may store the translated one.
_HEADING_NAME = re.compile(
    r"(?:heading|überschrift|titre|t[íi]tulo|titolo|kop|rubrik|overskrift|otsikko|nagłówek|nadpis|címsor|başlık"
    r"|заголовок|标题|標題|見出し|제목) ?([1-9])"
)
_TITLE_NAMES = ("title", "subtitle")  # parsers rightly differ on these
_DEEPEST_HEADING = 6  # that Markdown and HTML have
_BODY_OUTLINE_LEVEL = 9  # those of headings are 0 to 8
_FEWEST_PROSE_WORDS = 15  # a shorter paragraph may be meant as a heading
_SENTENCE_END = re.compile(r"""[.!?]["'”’»)]*\s*\Z""")
_TYPED_MARKER = re.compile(r"\s*(?:[^\w\s\"'“‘„«]|\d|\w{1,4}[.)]\s)")
# Formatting that sets no paragraph apart from the others.
_PLAIN_PROPERTIES = ("pStyle", "rPr", "lang", "noProof")
_LEAST_NESTING = 280  # twentieths of a point; an item that is indented by less more may be a sibling
_MOST_OPEN_ITEMS = 9  # as many as Word has depths; those further out are forgotten


class _OpenItem(NamedTuple):
    """An item that later ones may be nested in."""

    marker: Marker
    indent: int
    may_hold_items: bool = True  # if not, an output may rightly have ended it, or have set the next beside it


class WordStructure:
    """Tells the kinds of the body's paragraphs from their styles and markers. They must be given in order."""

    def __init__(self, styles: WordStyles) -> None:
        self._styles = styles
        self._open: list[_OpenItem] = []  # the outermost first

    def described(self, record: Paragraph, paragraph: Element, marker: Marker | None) -> Paragraph:
        """Return a paragraph's record with what it surely is."""
        styles = self._styles.ancestry(self._styles.style_of(paragraph))
        record = replace(record, knows_emphasis=self._styles.shows_all_emphasis(paragraph))
        level = _heading_level(styles)
        is_a_title = any(setting(style, "name").lower() in _TITLE_NAMES for style in styles)
        if is_a_title or _outline_level(paragraph, level) != level:  # one of its own often comes with pasted text
            self.interrupt_lists()
            return record
        if level:
            self._open.clear()
            return replace(record, kind="heading", level=level) if level <= _DEEPEST_HEADING else record
        if marker:
            return self._as_item(record, marker, _indent(paragraph, styles, marker.level))
        if _indent(paragraph, styles):  # it may go on with an item
            self.interrupt_lists()
        else:
            self._open.clear()
        is_plain = self._styles.has_default_style(paragraph) and _is_unformatted(paragraph, styles)
        return replace(record, kind="prose") if is_plain and _reads_as_prose(record.text) else record

    def interrupt_lists(self) -> None:
        """Note a block that an output may rightly put inside the open items, or after them."""
        self._open = [item._replace(may_hold_items=False) for item in self._open]

    def _as_item(self, record: Paragraph, marker: Marker, indent: int) -> Paragraph:
        own = _OpenItem(marker, indent)
        while self._open and not _may_nest(self._open[-1], own):
            self._open.pop()
        if self._open and not _surely_nests(self._open[-1], own):
            self._open[-1] = self._open[-1]._replace(may_hold_items=False)
        around = [item for item in self._open if item.may_hold_items]
        deepest = max(len(self._open), marker.depth)
        self._open = [*self._open[-_MOST_OPEN_ITEMS:], own]
        lists = tuple(item.marker.number is not None for item in (*around, own))
        number = marker.number.value if marker.number and marker.number.is_plain else None
        return replace(record, kind="item", lists=lists, number=number, spare_depth=deepest - len(around))


def _may_nest(outer: _OpenItem, inner: _OpenItem) -> bool:
    return inner.marker.depth > outer.marker.depth or inner.indent > outer.indent


def _surely_nests(outer: _OpenItem, inner: _OpenItem) -> bool:
    """Return whether an item is inside another: by its depth in one list, and by its indent across two."""
    if outer.marker.list_id == inner.marker.list_id:
        return inner.marker.depth > outer.marker.depth
    return inner.marker.depth >= outer.marker.depth and inner.indent - outer.indent >= _LEAST_NESTING


def _indent(paragraph: Element, styles: list[Element], level: Element | None = None) -> int:
    """Return a paragraph's left indent. That of its list's `level` ranks just below whatever names the list."""
    owners = [paragraph, *styles]
    if level is not None:
        naming = next(index for index, owner in enumerate(owners) if setting(owner, "pPr/numPr/numId"))
        owners.insert(naming + 1, level)
    indents = (attribute(owner.find("pPr/ind"), side) for owner in owners for side in ("left", "start"))
    return integer(next(filter(None, indents), ""), 0)


def _heading_level(styles: list[Element]) -> int | None:
    """Return the level, from 1, that the nearest style gives by its name or its outline level."""
    for style in styles:
        if name := _HEADING_NAME.fullmatch(setting(style, "name").lower()):
            return int(name[1])
        if setting(style, "pPr/outlineLvl"):
            return _outline_level(style, None)
    return None


def _outline_level(owner: Element, default: int | None) -> int | None:
    """Return the level, from 1, that a paragraph or a style sets itself. It is None for body text."""
    if not (written := setting(owner, "pPr/outlineLvl")):
        return default
    level = integer(written, _BODY_OUTLINE_LEVEL)
    return level + 1 if 0 <= level < _BODY_OUTLINE_LEVEL else None


def _is_unformatted(paragraph: Element, styles: list[Element]) -> bool:
    """Return whether a paragraph has no formatting of its own, and no emphasis from its styles."""
    if any(is_on(style.find(path)) for style in styles for path in ("rPr/b", "rPr/i")):
        return False
    properties = [*paragraph.iterfind("pPr/*"), *paragraph.iterfind(".//r/rPr/*")]
    return all(element.tag in _PLAIN_PROPERTIES for element in properties)


def _reads_as_prose(text: str) -> bool:
    """Return whether a text is one long line that ends a sentence, and opens with no typed marker."""
    is_long_line = len(text.split()) >= _FEWEST_PROSE_WORDS and LINE_BREAK not in text
    return is_long_line and bool(_SENTENCE_END.search(text)) and not _TYPED_MARKER.match(text)
