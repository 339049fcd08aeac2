"""ParseBench's loose reading of text: what its rules see, and their words and sentences."""

import re
import unicodedata
from collections.abc import Sequence

from . import Document
from .model import Span, Text
from .scripts import CJK, INDIC, MARKS, SCRIPT_DIGITS, SOUTHEAST_ASIAN


def _folding(groups: dict[str, str]) -> dict[int, str]:
    return {ord(char): plain for plain, chars in groups.items() for char in chars}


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
_ACCENTS = re.compile(f"(?<![{CJK}{INDIC}{SOUTHEAST_ASIAN}{MARKS}])[{MARKS}]+")
_HYPHENS = re.compile("--+")
_DOT_RUN = re.compile(r"\.(?:[^\S\n]*\.)+")
_WORD = re.compile(rf"[{CJK}]+|[^\W_{CJK}]+(?:[{MARKS}]+[^\W_{CJK}]*)*")
_ASCII_WORD = re.compile(r"[a-zA-Z0-9]+")
_IS_CJK = re.compile(f"[{CJK}]")
_SENTENCE_END = re.compile(r"[\n!?。、，！？；…‥⋯]|\.(?<!\d\.)(?!\d)")
_LIST_NUMBER = re.compile(r"\d+[.)] ")
_CORE = re.compile(rf"\w(?:.*[\w{MARKS}])?", re.DOTALL)
_INLINE_MARKUP = re.compile(r"[*_`<\[\\&$~|\n]")
_BLOCK_MARKUP = re.compile(r"\s*(?:[-+>#]|\d+\))")
_FORMULA_NOISE = re.compile(r"\\[A-Za-z]+|[^A-Za-z0-9+\-*/=<>().,]")
_TOUCHING_STYLES = frozenset(("bold", "italic", "underline", "strikeout", "mark"))
SHORTEST_SENTENCE = 7


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", text)))


def normalize(text: str, *, keep_case: bool = False, is_source: bool = False) -> str:
    if "_" in text or "`" in text or not text.isascii():
        folding = PUNCTUATION if is_source else _VISIBLE
        text = without_accents(_FOLDABLE.sub(lambda char: char[0].translate(folding), text))
    if "--" in text:
        text = _HYPHENS.sub("-", text)
    text = " ".join(text.split())
    if text.endswith(".."):
        text = text.rstrip(".").rstrip()
    return text if keep_case else text.lower()


def without_dot_runs(text: str) -> str:
    """Normalised text as the order and sentence rules see it."""
    return " ".join(_DOT_RUN.sub(" ", text).split()) if ".." in text or ". ." in text else text


def visible(text: Text, *, scripts: bool = False, formulas: bool = True) -> str:
    """One block or cell. Superscripts and subscripts are left out unless `scripts`: most are footnote marks."""
    if not text.spans:
        return text.text
    edits = [(start, start, " ") for start in _touching(text.spans)]
    for span in text.spans:
        if span.style == "formula":
            body = text.text[span.start : span.end]
            edits.append((span.start, span.end, _FORMULA_NOISE.sub("", body) if formulas else " "))
        elif span.style in ("sup", "sub") and not scripts:
            edits.append((span.start, span.end, ""))
    parts, position = list[str](), 0
    for start, end, replacement in sorted(edits):
        if start >= position:
            parts += text.text[position:start], replacement
        position = max(position, end)
    return "".join(parts) + text.text[position:]


def _touching(spans: tuple[Span, ...]) -> set[int]:
    styled = [span for span in spans if span.style in _TOUCHING_STYLES]
    return {span.start for span in styled} & {span.end for span in styled}


def visible_text(document: Document, *, scripts: bool = False, formulas: bool = True, tables: bool = True) -> str:
    lines = []
    for block in document.blocks:
        if block.table is None:
            if block.language.lower() not in ("mermaid", "description"):
                lines.append(block.prefix + visible(block, scripts=scripts, formulas=formulas))
        elif tables:
            rows: list[Sequence[Text]] = [[block.table.caption or Text()], *block.table.rows]
            for row in rows:
                cells = (visible(cell, scripts=scripts, formulas=formulas) for cell in row)
                lines.append(" ".join(cells).replace("\n", " "))
    return "\n".join(lines)


def read(rule_text: str, *, scripts: bool = False, formulas: bool = True) -> str:
    """A string from a rule is read as the output is, so markup in it is harmless."""
    if not _INLINE_MARKUP.search(rule_text) and not _BLOCK_MARKUP.match(rule_text):
        return rule_text
    return visible_text(Document(rule_text.strip()), scripts=scripts, formulas=formulas) or rule_text


def is_cjk(text: str) -> bool:
    return not text.isascii() and bool(_IS_CJK.match(text))


def pieces(normalized: str) -> list[str]:
    """Runs of letters and digits, cut where CJK meets other scripts."""
    return (_ASCII_WORD if normalized.isascii() else _WORD).findall(normalized)


def is_word(piece: str) -> bool:
    return len(piece) > 1 or is_cjk(piece)


def sentence_key(piece: str) -> str:
    key = without_dot_runs(normalize(piece))
    if number := _LIST_NUMBER.match(key):
        key = key[number.end() :]
    if key[:1].isalnum() and key[-1].isalnum():
        return key
    core = _CORE.search(key)
    return core[0] if core else ""


def sentences(text: str) -> list[str]:
    """The keys of the sentences of visible text. A piece that is too short joins a neighbour."""
    done: list[tuple[str, str]] = []
    short = ""
    for piece in _SENTENCE_END.split(_DOT_RUN.sub(" ", text)):
        if piece := piece.strip():
            piece = f"{short} {piece}" if short else piece
            key = sentence_key(piece)
            short = piece[-200:] if len(key) < SHORTEST_SENTENCE else ""
            if not short:
                done.append((piece, key))
    keys = [key for _, key in done]
    if short and done:
        keys[-1] = sentence_key(f"{done[-1][0]} {short}")
    return keys
