"""Rules on inline styles, formulas, code and page margins."""

import re
from typing import ClassVar

from ...document import Document, formulas, parsebench_text
from ...document.character_classes import SUBSCRIPTS, SUPERSCRIPTS
from ...document.model import Text
from ...document.tex import canonical_tex
from ...inputs.quoting import quote, quote_some
from ..base import PASS, Outcome, Output, Rule, collapse, fail, squeeze

_STYLES = ("bold", "italic", "underline", "strikeout", "mark", "sup", "sub")
_WORDING = {
    "strikeout": "struck out",
    "underline": "underlined",
    "mark": "marked",
    "sup": "a superscript",
    "sub": "a subscript",
}
_UNICODE_SCRIPTS = {"sup": SUPERSCRIPTS, "sub": SUBSCRIPTS}
_TEXT_WRAPPER = re.compile(r"\\text\s*(?=\{)")
_TEX_MARKUP = re.compile(r"\\[a-zA-Z]+|[{}]")
_BETWEEN_DOLLARS = re.compile(r"(?<!\\)\$([^$\n]+)(?<!\\)\$")
_QUOTED_FORMULAS = 3  # a message only counts further ones


def fold(text: str) -> str:
    """Return text as the style rules compare it: case, quotes and white space are folded, but not accents."""
    return collapse(text.translate(parsebench_text.QUOTES).lower())


def style_ranges(text: Text, style: str) -> list[tuple[int, int]]:
    """Return the start and end of each stretch that has a style. White space between two spans does not end one."""
    merged: list[tuple[int, int]] = []
    for span in text.spans:
        if span.style != style:
            continue
        if merged:
            start, end = merged[-1]
            if not text.text[end : span.start].strip():
                merged[-1] = (start, max(end, span.end))
                continue
        merged.append((span.start, span.end))
    return merged


def styled_stretches(document: Document, style: str) -> list[str]:
    """Return the text of each stretch of the document that has a style."""
    stretches = []
    for text in document.texts:
        for start, end in style_ranges(text, style):
            stretches.append(text.text[start:end])
    return stretches


def _stretches_with_headings(output: Output, style: str) -> list[str]:
    """Return the output's `styled_stretches`, where a heading counts as bold."""
    stretches = styled_stretches(output.document, style)
    if style == "bold":
        stretches += [heading.text for heading in output.document.headings]
    return stretches


def _folded_stretches(output: Output, style: str) -> str:
    return "\n".join(map(fold, output.view(_stretches_with_headings, style)))


def _has_style(output: Output, style: str, folded: str) -> bool:
    if style in _UNICODE_SCRIPTS:
        return _has_script(output.document, style, folded)
    return folded in output.view(_folded_stretches, style)


def _has_script(document: Document, style: str, folded: str) -> bool:
    """Whether this is all of a `<sup>` or `<sub>`, or a part of a run of characters such as `²³`."""
    characters = _UNICODE_SCRIPTS[style]
    to_plain = str.maketrans(characters)
    wanted = folded.translate(to_plain)
    for text in document.texts:
        for span in text.spans:
            if span.style == style and fold(text.text[span.start : span.end]) == wanted:
                return True
    written = re.findall(f"[{''.join(characters)}]+", document.text)
    return any(wanted in run.translate(to_plain) for run in written)


class TextRule(Rule):
    """A rule about one piece of text. It does not apply if that is only emphasis marks."""

    required: ClassVar[tuple[str, ...]] = ("text",)
    text: str

    def judge(self, output: Output) -> Outcome | None:
        if not self.text.strip("*_~ "):
            return None
        return self.judge_text(output)

    def judge_text(self, output: Output) -> Outcome:
        raise NotImplementedError

    @property
    def folded(self) -> str:
        return fold(parsebench_text.read(self.text, scripts=True))

    @property
    def normalized(self) -> str:
        return parsebench_text.normalize(parsebench_text.read(self.text))


class HasStyle(TextRule):
    """The text has a style, or lacks it. `_style_rules` derives `is_bold`, `is_not_bold` and their like from this."""

    style: ClassVar[str]
    wanted: ClassVar[bool]

    def judge_text(self, output: Output) -> Outcome:
        if _has_style(output, self.style, self.folded) == self.wanted:
            return PASS
        styled = _WORDING.get(self.style, self.style)
        if not self.wanted:
            return fail(f"{quote(self.text)} is {styled}, and should not be")
        if self.folded not in fold(output.document.text):
            return fail(f"{quote(self.text)} should be {styled}, but is missing")
        return fail(f"{quote(self.text)} is not {styled}")


def _style_rules() -> dict[str, type[Rule]]:
    rules: dict[str, type[Rule]] = {}
    for style in _STYLES:
        settings = {"style": style, "ignores_scripts": style not in _UNICODE_SCRIPTS}
        rules[f"is_{style}"] = type("HasStyle", (HasStyle,), {**settings, "wanted": True})
        rules[f"is_not_{style}"] = type("HasStyle", (HasStyle,), {**settings, "wanted": False})
    return rules


class PresentAsStrikeout(TextRule):
    """The text occurs within one struck-out stretch."""

    def judge_text(self, output: Output) -> Outcome:
        for struck in output.view(_stretches_with_headings, "strikeout"):
            if self.normalized in parsebench_text.normalize(struck):
                return PASS
        return fail(f"{quote(self.text)} is not in struck-out text")


def _text_without_strikeout(output: Output) -> str:
    """Return the normalised text without what is struck out."""
    parts = []
    for text in output.document.texts:
        position = 0
        for start, end in style_ranges(text, "strikeout"):
            parts.append(text.text[position:start])
            position = end
        parts.append(text.text[position:])
    return parsebench_text.normalize(" ".join(parts))


class AbsentUnlessStrikeout(TextRule):
    """The text occurs nowhere but in struck-out stretches."""

    judges_blank_output = True

    def judge_text(self, output: Output) -> Outcome:
        if self.normalized in output.view(_text_without_strikeout):
            return fail(f"{quote(self.text)} occurs without being struck out")
        return PASS


def _formula_keys(tex: str) -> tuple[str, str]:
    r"""Return two keys of a formula, without equation numbers: as it renders, and ignoring `\text` like ParseBench."""
    unwrapped = _TEXT_WRAPPER.sub(r"\\mathnormal", tex)
    return canonical_tex(tex, keep_tags=False), canonical_tex(unwrapped, keep_tags=False)


def _without_delimiters(tex: str) -> str:
    opener, body = formulas.split(tex)
    if tex.startswith(opener) and tex.endswith(formulas.CLOSERS[opener]):
        return body
    return tex


class IsLatex(Rule):
    """A whole formula equals this one, in any spelling."""

    required = ("formula",)
    ignores_scripts = False
    formula: str

    def judge(self, output: Output) -> Outcome:
        tex = _without_delimiters(self.formula.strip())
        wanted_key, wanted_unwrapped = _formula_keys(tex)
        for key, unwrapped in map(_formula_keys, output.document.formulas):
            if key == wanted_key or unwrapped == wanted_unwrapped:
                return PASS
        others = quote_some(output.document.formulas, _QUOTED_FORMULAS) or "no formula"
        return fail(f"the formula {quote(tex)} is missing; the output has {others}")


class IsNotLatex(TextRule):
    """No formula contains the text. Any two dollar signs on a line make one, since some renderers take them so."""

    def judge_text(self, output: Output) -> Outcome:
        for tex in [*output.document.formulas, *_BETWEEN_DOLLARS.findall(output.extraction.content)]:
            if self.normalized in parsebench_text.normalize(_TEX_MARKUP.sub("", tex)):
                return fail(f"{quote(self.text)} is inside the formula {quote(tex)}")
        return PASS


class IsCodeBlock(Rule):
    """A fence of this language contains the code, but for white space."""

    required = ("language", "code")
    ignores_scripts = False
    language: str
    code: str

    def judge(self, output: Output) -> Outcome:
        code = collapse(self.code)
        languages = [block.language for block in output.document.code if code in block.plain]
        if not languages:
            return fail(f"{quote(self.code)} is in no code block")
        if self.language.strip().lower() in map(str.lower, languages):
            return PASS
        return fail(f"{quote(self.code)} is fenced as {quote(languages[0])}, not as {quote(self.language)}")


class IsHeader(Rule):
    """The running header contains the text, whatever the spacing."""

    margin: ClassVar[str] = "header"
    required = ("text",)
    text: str
    page: int | None = None

    def judge(self, output: Output) -> Outcome:
        texts = self._margin_texts(output)
        wanted = parsebench_text.normalize(parsebench_text.read(self.text))
        written = parsebench_text.normalize(" ".join(texts))
        if squeeze(wanted) in squeeze(written):
            return PASS
        has = quote_some(list(filter(None, texts))) or "nothing"
        return fail(f"{quote(self.text)} is not in the page {self.margin}, which has {has}")

    def _margin_texts(self, output: Output) -> list[str]:
        """Return the margins that the parser reports apart from the content, or else those it tags within it."""
        if not output.extraction.margins:
            return output.view(_stretches_with_headings, f"page_{self.margin}")
        texts = []
        for margins in output.extraction.margins:
            if self.page in (None, margins.page):
                texts.append(parsebench_text.read(getattr(margins, self.margin)))
        return texts


class IsFooter(IsHeader):
    """The running footer contains the text, whatever the spacing."""

    margin = "footer"


RULES: dict[str, type[Rule]] = {
    **_style_rules(),
    "present_as_strikeout": PresentAsStrikeout,
    "absent_unless_strikeout": AbsentUnlessStrikeout,
    "is_latex": IsLatex,
    "is_not_latex": IsNotLatex,
    "is_code_block": IsCodeBlock,
    "is_header": IsHeader,
    "is_footer": IsFooter,
}
