"""Which of Word's paragraphs are surely headings, list items or plain prose."""

import re

from ..records import LINE_BREAK, ParagraphKind
from .docx_runs import WordStyles
from .package import Element, attribute, integer, is_on, setting

_HEADING_NAME = re.compile(r"heading ([1-9])")  # Word stores the English name, whatever the style's id
_TITLE_NAMES = ("title", "subtitle")  # parsers rightly differ on these
_DEEPEST_HEADING = 6  # that Markdown and HTML have
_BODY_OUTLINE_LEVEL = 9  # those of headings are 0 to 8
_FEWEST_PROSE_WORDS = 15  # a shorter paragraph may be meant as a heading
_SENTENCE_END = re.compile(r"""[.!?]["'”’»)]*\s*\Z""")
_TYPED_MARKER = re.compile(r"\s*(?:[^\w\s\"'“‘„«]|\d|\w{1,4}[.)]\s)")
# Formatting that sets no paragraph apart from the others.
_PLAIN_PROPERTIES = ("pStyle", "rPr", "lang", "noProof")


class WordStructure:
    """Tells a paragraph's kind from its styles and from the document's `numbering` parts."""

    def __init__(self, styles: WordStyles, numbering: list[Element]) -> None:
        self._styles = styles
        self._marked_levels: dict[str, set[int]] = {}  # by a list's id: the levels that show a bullet or a number
        for part in numbering:
            definitions = {attribute(it, "abstractNumId"): it for it in part.iterfind("abstractNum")}
            for instance in part.iterfind("num"):
                definition = definitions.get(setting(instance, "abstractNumId"))
                if definition is not None:
                    levels = [*definition.iterfind("lvl"), *instance.iterfind("lvlOverride/lvl")]
                    self._marked_levels[attribute(instance, "numId")] = _marked_levels(levels)

    def kind_of(self, paragraph: Element, text: str) -> ParagraphKind | None:
        """Return what a paragraph that shows this text surely is, or None."""
        styles = self._styles.ancestry(self._styles.style_of(paragraph))
        if any(setting(style, "name").lower() in _TITLE_NAMES for style in styles):
            return None
        if paragraph.find("pPr/outlineLvl") is not None:  # it often comes with pasted text, and changes no look
            return None
        if level := _heading_level(styles):
            return "heading" if level <= _DEEPEST_HEADING else None
        list_id = _inherited([paragraph, *styles], "pPr/numPr/numId")
        if integer(list_id, 0):
            depth = integer(_inherited([paragraph, *styles], "pPr/numPr/ilvl"), 0)
            return "item" if depth in self._marked_levels.get(list_id, ()) else None
        if self._styles.has_default_style(paragraph) and _is_unformatted(paragraph, styles) and _reads_as_prose(text):
            return "prose"
        return None


def _marked_levels(levels: list[Element]) -> set[int]:
    """Return the depths that show a marker. A later definition of a depth overrides an earlier one."""
    by_depth = {integer(attribute(level, "ilvl"), 0): level for level in levels}
    return {
        depth
        for depth, level in by_depth.items()
        if setting(level, "numFmt") != "none" and setting(level, "lvlText").strip()
    }


def _inherited(owners: list[Element], path: str) -> str:
    """Return a property from the first of a paragraph and its styles that sets it."""
    return next(filter(None, (setting(owner, path) for owner in owners)), "")


def _heading_level(styles: list[Element]) -> int | None:
    """Return the level, from 1, that the nearest style gives by its name or its outline level."""
    for style in styles:
        if name := _HEADING_NAME.fullmatch(setting(style, "name").lower()):
            return int(name[1])
        if outline_level := setting(style, "pPr/outlineLvl"):
            level = integer(outline_level, _BODY_OUTLINE_LEVEL)
            return level + 1 if 0 <= level < _BODY_OUTLINE_LEVEL else None
    return None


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
