"""Every cause that a difference can have. docs/findings.md lists them for users."""

from typing import Literal, get_args

Kind = Literal[
    "omission",
    "hallucination",
    "duplication",
    "alteration",
    "order",
    "formatting",
    "links",
    "tables",
    "code",
    "formulas",
    "margins",
    "pages",
    "chunks",
]
# Those that a reference can judge. Only a source knows its margins, and a reference is not cut into parts.
KINDS: tuple[Kind, ...] = get_args(Kind)[:-3]
TEXT_KINDS = KINDS[:5]  # the kinds that can be judged against plain text


# What a document has on its pages besides its text. Only its source can tell these.
MARGINS = ("running header", "running footer", "page number", "line number", "watermark")


def inside_a_sentence(noun: str) -> str:
    """Return the cause for a text that interrupts the sentence of another block."""
    return f"{noun} inside a sentence"


def _lost_or_added(*nouns: str) -> list[str]:
    return [f"{noun} {verb}" for noun in nouns for verb in ("lost", "added")]


HEADING_NUMBER_LOST, HEADING_NUMBER_CHANGED = "heading number lost", "heading number changed"
WRONG_PAGE, PAGE_BREAKS_MOVED, CITED_PAGE_CHANGED = "text on the wrong page", "page breaks moved", "cited page changed"
CUT_IN_A_WORD, CUT_IN_A_ROW = "chunk cut inside a word", "chunk cut inside a table row"
BOUNDARIES_MOVED = "chunk boundaries moved"

_BY_KIND: dict[Kind, list[str]] = {
    "omission": ["text lost", "repeat removed", "front matter lost"],
    "hallucination": ["text leaked", "text invented", "text added", "front matter added"],
    "duplication": ["text repeated"],
    "alteration": [
        *("text changed", "text garbled", "words glued together", "words split", "script changed"),
        *("text collapsed into a table row", "front matter changed", "text reversed"),
    ],
    "order": ["text out of order", "words out of order", "text rearranged", inside_a_sentence("text")],
    "formatting": [
        *_lost_or_added("bold", "italic", "strikeout", "underline", "highlight", "superscript", "subscript"),
        *_lost_or_added("break", "heading", "list", "quote", "alert", "details", "footnote"),
        *("heading level changed", "headings merged", "headings split", "quote depth changed", "alert type changed"),
        *(
            "list type changed",
            "list nesting changed",
            "list item number changed",
            "list items merged",
            "list items split",
        ),
        *("footnote mark changed", "front matter broken", "front matter mended"),
        *(HEADING_NUMBER_LOST, HEADING_NUMBER_CHANGED),
    ],
    "links": [
        *_lost_or_added("link", "image", "embed"),
        *("link target changed", "link made absolute", "link made relative"),
        *("image address changed", "embed address changed", "alt text changed", "image link changed", "image moved"),
        *("markup became an image", "image broken into text"),
    ],
    "tables": [
        *_lost_or_added("table text", "table row", "table column", "header row"),
        *("table text changed", "table row moved", "table row repeated", "table column moved", "table transposed"),
        *(
            "table rows merged",
            "table row split",
            "table columns merged",
            "table column split",
            "repeated table row removed",
        ),
        *(
            "table cell changed",
            "table cell emptied",
            "table cell filled",
            "table cells changed",
            "table cells out of place",
        ),
        *("merged cell split", "cells merged", "cell boundaries changed", "table split", "tables merged"),
        *(
            "table flattened into text",
            "text turned into a table",
            "table reflowed into text",
            "text reflowed into a table",
        ),
    ],
    "code": [
        *_lost_or_added("code", "code block", "inline code"),
        *("code changed", "code out of order", "code indentation changed", "code layout changed"),
        *("code block language changed", "code blocks merged", "code blocks split"),
    ],
    "formulas": [*_lost_or_added("formula"), "formula changed", "formula turned into text", "formula display changed"],
    "margins": [*_lost_or_added(*MARGINS), *(f"{noun} changed" for noun in MARGINS), *map(inside_a_sentence, MARGINS)],
    "pages": [WRONG_PAGE, PAGE_BREAKS_MOVED, CITED_PAGE_CHANGED, *_lost_or_added("page breaks", "cited pages")],
    "chunks": [CUT_IN_A_WORD, CUT_IN_A_ROW, BOUNDARIES_MOVED],
}
INTRUSIONS = frozenset(map(inside_a_sentence, ("text", *MARGINS)))

MARKUP_MOVED, WRITTEN_NUMBER = "unrendered markup moved", "written list number changed"
LINE_END_LOST, LINE_END_ADDED = "line end lost", "line end added"
PROSE_INTO_CODE, CODE_INTO_PROSE = "prose indented into a code block", "indented code block turned into prose"


def _lost_added_or_changed(*nouns: str) -> list[str]:
    return [*_lost_or_added(*nouns), *(f"{noun} changed" for noun in nouns)]


# A plain comparison does not find these. They concern how a text is written, which a renderer hides or smooths over.
_UNRENDERED_BY_KIND: dict[Kind, list[str]] = {
    "alteration": [*_lost_added_or_changed("tag", "unused link definition"), WRITTEN_NUMBER],
    "formatting": [
        *_lost_added_or_changed("comment", "style block", "hidden element", "empty list item", "list number style"),
        *_lost_or_added("empty heading", "empty code block", "empty quote", "broken emphasis", "line end"),
        MARKUP_MOVED,
    ],
    "links": _lost_added_or_changed("empty link"),
    "tables": _lost_or_added("over-wide table row"),
    "code": [*_lost_or_added("no-break indentation"), PROSE_INTO_CODE, CODE_INTO_PROSE],
}
UNRENDERED_CAUSES = frozenset(cause for causes in _UNRENDERED_BY_KIND.values() for cause in causes)
CAUSES: dict[str, Kind] = {
    cause: kind for table in (_BY_KIND, _UNRENDERED_BY_KIND) for kind, causes in table.items() for cause in causes
}

# Without the page's address, nothing can say whether these lead to the same place.
DOUBTFUL_CAUSES = frozenset(("link made absolute", "link made relative"))

# These leave every word, number and cell as it was.
MARKUP_CAUSES = frozenset(
    (
        *_BY_KIND["formatting"],
        *_BY_KIND["links"],
        *(cause for kind in ("formatting", "links", "code") for cause in UNRENDERED_CAUSES if CAUSES[cause] == kind),
        *_lost_or_added("header row", "code block", "inline code"),
        *("table split", "tables merged", "formula display changed"),
        *("code block language changed", "code blocks merged", "code blocks split"),
    )
)
# These leave all of a table's text in it, but some in other cells.
MISPLACEMENTS = frozenset(
    ("table cells out of place", "table rows merged", "table row split", "table columns merged", "table column split")
)
# These take words away, but nothing that the document said.
NO_LOSS = frozenset(("text rearranged", "repeat removed", "repeated table row removed", "markup became an image"))
# These add or remove a further copy of some text.
REPEATS = frozenset(("text repeated", "repeat removed", "table row repeated", "repeated table row removed"))
# In these, one side has an image where the other has that image's markup as text.
SPELLED_IMAGES = frozenset(("markup became an image", "image broken into text"))
# These keep every character, but in another order or with other gaps.
REARRANGEMENTS = frozenset(
    (
        *_BY_KIND["order"],
        *("words glued together", "words split", "table reflowed into text", "text reflowed into a table"),
        *("table row moved", "table column moved", "table flattened into text", "cell boundaries changed"),
        *("text turned into a table", "text collapsed into a table row"),
        *("code out of order", "code indentation changed", "code layout changed"),
    )
)
# These lose and falsify nothing.
MILD_CAUSES = REARRANGEMENTS | REPEATS | {"text leaked", "text added", "front matter added"}

_REPAIRS = {
    WRONG_PAGE: "text put on its page",
    CUT_IN_A_WORD: "word no longer cut",
    CUT_IN_A_ROW: "table row no longer cut",
    PROSE_INTO_CODE: "code block restored",
    CODE_INTO_PROSE: "stray indentation removed",
    "broken emphasis lost": "emphasis mended",
    "over-wide table row lost": "over-wide table row mended",
    "words glued together": "stray space removed",
    "words split": "space restored",
    "text garbled": "text mended",
    "text turned into a table": "table restored",
    "text reflowed into a table": "table restored",
    "table flattened into text": "unwanted table removed",
    "table reflowed into text": "unwanted table removed",
    "table cells out of place": "table cells put in place",
    "table cell emptied": "unwanted text of a cell removed",
    "table cell filled": "table cell restored",
    "formula turned into text": "unwanted formula removed",
    "text collapsed into a table row": "text mended",
    "front matter broken": "unwanted front matter removed",
    "image broken into text": "unwanted image removed",
}
_REPAIR_VERBS = {
    "lost": "unwanted {} removed",
    **dict.fromkeys(("added", "leaked", "invented", "repeated"), "{} restored"),
    "changed": "{} mended",
    "moved": "{} put in place",
    **{verb: f"{{}} rightly {verb}" for verb in ("merged", "split", "transposed")},
}


def as_a_repair(cause: str) -> str:
    """Return what a cause is called when the change is for the better: `list added` gives `list restored`."""
    if cause in _REPAIRS:
        return _REPAIRS[cause]
    if cause.endswith(" out of order"):
        return "order mended"
    if cause in INTRUSIONS:
        return cause.replace(" inside ", " taken out of ")
    noun, _, verb = cause.rpartition(" ")
    if verb in _REPAIR_VERBS:
        return _REPAIR_VERBS[verb].format(noun)
    return cause
