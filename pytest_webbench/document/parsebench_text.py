"""ParseBench's loose reading of text: what its rules see, and their words and sentences."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from ..inputs.quoting import one_line
from . import Document
from .character_classes import CJK, INDIC, MARKS, SCRIPT_DIGITS, SOUTHEAST_ASIAN, lazy_pattern, non_ascii_matches
from .model import Span, Table, Text


def _folding(groups: dict[str, str]) -> dict[int, str]:
    """Return a table for `str.translate`, given the characters that each plain text stands for."""
    table = {}
    for plain, characters in groups.items():
        table.update(dict.fromkeys(map(ord, characters), plain))
    return table


QUOTES = _folding({"'": "‘’‚‛′‵＇`´ʼʹ", '"': "“”„‟″‶＂〝〞ʺ"})
PUNCTUATION = QUOTES | _folding(
    {
        ",": "，、",
        ".": "．。",
        ":": "：",
        ";": "；",
        "!": "！",
        "?": "？",
        "(": "（",
        ")": "）",
        "-": "–—‒‑‐−",
        "...": "…",
        "μ": "µ",
        "•": "●○◦∙⦁·",
        "⊗": "⮾ⓧ⨂",
    }
)
_VISIBLE = PUNCTUATION | _folding({" ": "_", "": SCRIPT_DIGITS})
_FOLDABLE = re.compile("[" + re.escape("".join(map(chr, _VISIBLE))) + "]")
_ACCENTS = lazy_pattern(f"(?<![{CJK}{INDIC}{SOUTHEAST_ASIAN}{MARKS}])[{MARKS}]+")
_HYPHENS = re.compile("--+")
_DOT_RUN = re.compile(r"\.(?:[^\S\n]*\.)+")
_WORD = lazy_pattern(rf"[{CJK}]+|[^\W_{CJK}]+(?:[{MARKS}]+[^\W_{CJK}]*)*")
_ASCII_SIGNS = bytes(code for code in range(128) if not chr(code).isalnum())
_SIGNS_AS_SPACES = bytes.maketrans(_ASCII_SIGNS, b" " * len(_ASCII_SIGNS))
_IS_CJK = lazy_pattern(f"[{CJK}]")
_SENTENCE_END = re.compile(r"[\n!?。、，！？；…‥⋯]|\.(?<!\d\.)(?!\d)")
_LIST_NUMBER = re.compile(r"\d+[.)] ")
_USUAL_ENDS = " .,:;!?\"'()-"  # without these, most keys need no search for their core
_CORE = lazy_pattern(rf"\w(?:.*[\w{MARKS}])?", re.DOTALL)
_INLINE_MARKUP = re.compile(r"[*_`<\[\\&$~|\n]")
_BLOCK_MARKUP = re.compile(r"\s*(?:[-+>#]|\d+\))")
_FORMULA_NOISE = re.compile(r"\\[A-Za-z]+|[^A-Za-z0-9+\-*/=<>().,]")
_TOUCHING_STYLES = frozenset(("bold", "italic", "underline", "strikeout", "mark"))
_UNSEEN_LANGUAGES = ("mermaid", "description")  # a fence of these describes a picture
SHORTEST_SENTENCE = 7  # characters in its key; a shorter piece joins a neighbour
_CARRIED_CHARS = 200  # of a run of such pieces, which can be long only by its punctuation; the start is dropped


def without_accents(text: str) -> str:
    """Return a text without combining marks, but for the scripts in which those tell letters apart."""
    if text.isascii():
        return text
    decomposed = unicodedata.normalize("NFD", text)
    return unicodedata.normalize("NFC", _ACCENTS().sub("", decomposed))


def normalize(text: str, *, keep_case: bool = False, is_source: bool = False) -> str:
    """Fold case, accents, punctuation and white space, and drop a run of dots at the end.

    Unless the text `is_source`, with its markup, an underscore is a space and a digit such as `²` is dropped.
    """
    if "_" in text or "`" in text or not text.isascii():
        folding = PUNCTUATION if is_source else _VISIBLE
        for character in ("_", "`", *non_ascii_matches(_FOLDABLE, text)):
            text = text.replace(character, character.translate(folding))
        text = without_accents(text)
    if "--" in text:
        text = _HYPHENS.sub("-", text)
    text = one_line(text)
    if text.endswith(".."):
        text = text.rstrip(".").rstrip()
    if keep_case:
        return text
    return text.lower()


def without_dot_runs(text: str) -> str:
    """Return a text without leaders such as `. . . .`, which the order and sentence rules do not see."""
    if ".." in text or ". ." in text:
        return " ".join(_DOT_RUN.sub(" ", text).split())
    return text


def visible(text: Text, *, scripts: bool = False, formulas: bool = True) -> str:
    """Return the text that rules see of one block or cell.

    Superscripts and subscripts are left out unless `scripts`, since most are footnote marks. A formula keeps only its
    letters, digits and plain signs, or without `formulas` is a space.
    """
    if not text.spans:
        return text.text
    parts: list[str] = []
    position = 0
    for start, end, replacement in sorted(_edits(text, scripts, formulas)):
        if start >= position:
            parts += text.text[position:start], replacement
        position = max(position, end)
    return "".join(parts) + text.text[position:]


def _edits(text: Text, scripts: bool, formulas: bool) -> Iterator[tuple[int, int, str]]:
    """Yield the start, the end and the replacement of each stretch that `visible` changes."""
    for position in _touching(text.spans):
        yield position, position, " "
    for span in text.spans:
        if span.style == "formula" and formulas:
            yield span.start, span.end, _FORMULA_NOISE.sub("", text.text[span.start : span.end])
        elif span.style == "formula":
            yield span.start, span.end, " "
        elif span.style in ("sup", "sub") and not scripts:
            yield span.start, span.end, ""


def _touching(spans: tuple[Span, ...]) -> set[int]:
    """Return where one styled span ends and another starts, as in `<b>Name</b><i>Ada</i>`. That parts two words."""
    starts, ends = set(), set()
    for span in spans:
        if span.style in _TOUCHING_STYLES:
            starts.add(span.start)
            ends.add(span.end)
    return starts & ends


def visible_text(document: Document, *, scripts: bool = False, formulas: bool = True, tables: bool = True) -> str:
    """Return the text that rules see of a document: a line for each block, caption and table row."""
    lines: list[str] = []
    for block in document.blocks:
        if block.table is not None:
            if tables:
                lines += _table_lines(block.table, scripts, formulas)
        elif block.language.lower() not in _UNSEEN_LANGUAGES:
            lines.append(block.prefix + visible(block, scripts=scripts, formulas=formulas))
    return "\n".join(lines)


def _table_lines(table: Table, scripts: bool, formulas: bool) -> Iterator[str]:
    rows: list[Sequence[Text]] = [[table.caption or Text()], *table.rows]
    for row in rows:
        cells = [visible(cell, scripts=scripts, formulas=formulas) for cell in row]
        yield " ".join(cells).replace("\n", " ")


def read(rule_text: str, *, scripts: bool = False, formulas: bool = True) -> str:
    """Return the visible text of a string from a rule. It is read as the output is, so markup in it is harmless."""
    if not _INLINE_MARKUP.search(rule_text) and not _BLOCK_MARKUP.match(rule_text):
        return rule_text
    return visible_text(Document(rule_text.strip()), scripts=scripts, formulas=formulas) or rule_text


def is_cjk(text: str) -> bool:
    """Whether the text starts with a Chinese, Japanese or Korean character."""
    return not text.isascii() and bool(_IS_CJK().match(text))


def pieces(normalized: str) -> list[str]:
    """Return the runs of letters and digits, cut where CJK meets other scripts."""
    # Bytes are cut at ASCII's signs several times as fast as a pattern can do it, and that leaves few runs in doubt.
    runs = normalized.encode(errors="replace").translate(_SIGNS_AS_SPACES).decode().split()
    if normalized.isascii():
        return runs
    found = []
    for run in runs:
        if run.isascii():
            found.append(run)
        else:
            found += _WORD().findall(run)
    return found


def units(piece: str) -> list[str]:
    """Return the piece itself, or each character of a CJK one, in which nothing marks the ends of words."""
    if is_cjk(piece):
        return list(piece)
    return [piece]


def is_word(piece: str) -> bool:
    """Whether a piece counts in a bag of words. A single letter or digit does not, unless it is CJK."""
    return len(piece) > 1 or is_cjk(piece)


def sentence_key(piece: str) -> str:
    """Return what a sentence is compared by: its normalised text, without a list number or punctuation at its ends."""
    return key_of_normalized(normalize(piece))


def key_of_normalized(normalized: str) -> str:
    """Return the `sentence_key` of a text that is normalised already."""
    key = without_dot_runs(normalized)
    if number := _LIST_NUMBER.match(key):
        key = key[number.end() :]
    key = key.strip(_USUAL_ENDS)
    if key[:1].isalnum() and key[-1].isalnum():
        return key
    if core := _CORE().search(key):
        return core[0]
    return ""


def sentences(text: str) -> list[str]:
    """Return the keys of the sentences of visible text. Too short a piece joins the next, or at the end the last."""
    keys = []
    last_sentence = carried = ""
    for piece in _SENTENCE_END.split(_DOT_RUN.sub(" ", text)):
        piece = piece.strip()
        if not piece:
            continue
        if carried:
            piece = f"{carried} {piece}"
        key = sentence_key(piece)
        if len(key) < SHORTEST_SENTENCE:
            carried = piece[-_CARRIED_CHARS:]
        else:
            keys.append(key)
            last_sentence, carried = piece, ""
    if carried and keys:
        keys[-1] = sentence_key(f"{last_sentence} {carried}")
    return keys
