"""Rules on inline styles, formulas, code and page margins."""

import re
from typing import ClassVar

from ...document import formulas, loose
from ...document.model import Block, Text
from ...document.scripts import SUBSCRIPTS, SUPERSCRIPTS
from ...document.tex import canonical_tex
from ...inputs.quoting import quote, quote_some
from ..base import PASS, Outcome, Output, Rule, fail, squeeze

_WORDING = {
    "strikeout": "struck out",
    "underline": "underlined",
    "mark": "marked",
    "sup": "a superscript",
    "sub": "a subscript",
}
_UNICODE_SCRIPTS = {"sup": SUPERSCRIPTS, "sub": SUBSCRIPTS}
_TEXT_WRAPPER = re.compile(r"\\text\s*(?=\{)")


def fold(text: str) -> str:
    return " ".join(text.translate(loose.QUOTES).lower().split())


def runs(text: Text, style: str) -> list[tuple[int, int]]:
    """The longest stretches that carry a style; white space between two spans does not end one."""
    merged: list[tuple[int, int]] = []
    for span in text.spans:
        if span.style == style:
            if merged and not text.text[merged[-1][1] : span.start].strip():
                merged[-1] = (merged[-1][0], max(merged[-1][1], span.end))
            else:
                merged.append((span.start, span.end))
    return merged


def _styled(output: Output, style: str) -> list[str]:
    document = output.document
    found = [text.text[start:end] for text in document.texts for start, end in runs(text, style)]
    return [*found, *(heading.text for heading in document.headings if style == "bold")]


def _folded_runs(output: Output, style: str) -> str:
    return "\n".join(map(fold, output.view(_styled, style)))


def _has_style(output: Output, style: str, text: str) -> bool:
    if style not in _UNICODE_SCRIPTS:
        return text in output.view(_folded_runs, style)
    plain = str.maketrans(_UNICODE_SCRIPTS[style])
    text = text.translate(plain)
    tagged = (part.text[it.start : it.end] for part in output.document.texts for it in part.spans if it.style == style)
    written = re.findall(f"[{''.join(_UNICODE_SCRIPTS[style])}]+", output.document.text)
    return text in map(fold, tagged) or any(text in run.translate(plain) for run in written)


class TextRule(Rule):
    required: ClassVar[tuple[str, ...]] = ("text",)
    text: str

    def judge(self, output: Output) -> Outcome | None:
        return self.judge_text(output) if self.text.strip("*_~ ") else None

    def judge_text(self, output: Output) -> Outcome:
        raise NotImplementedError

    @property
    def folded(self) -> str:
        return fold(loose.read(self.text, scripts=True))

    @property
    def normalized(self) -> str:
        return loose.normalize(loose.read(self.text))


class HasStyle(TextRule):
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


class PresentAsStrikeout(TextRule):
    def judge_text(self, output: Output) -> Outcome:
        struck = any(self.normalized in loose.normalize(run) for run in output.view(_styled, "strikeout"))
        return PASS if struck else fail(f"{quote(self.text)} is not in struck-out text")


def _unstruck(output: Output) -> str:
    parts = []
    for text in output.document.texts:
        edges = [0, *(edge for run in runs(text, "strikeout") for edge in run), len(text.text)]
        parts += [text.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    return loose.normalize(" ".join(parts))


class AbsentUnlessStrikeout(TextRule):
    judges_blank_output = True

    def judge_text(self, output: Output) -> Outcome:
        if self.normalized in output.view(_unstruck):
            return fail(f"{quote(self.text)} occurs without being struck out")
        return PASS


def _is_same_formula(wanted: str, written: str) -> bool:
    r"""Whether they render alike. ParseBench also overlooks equation numbers and a `\text` wrapper."""
    if canonical_tex(wanted, keep_tags=False) == canonical_tex(written, keep_tags=False):
        return True
    wanted, written = _TEXT_WRAPPER.sub(r"\\mathnormal", wanted), _TEXT_WRAPPER.sub(r"\\mathnormal", written)
    return canonical_tex(wanted, keep_tags=False) == canonical_tex(written, keep_tags=False)


class IsLatex(Rule):
    required = ("formula",)
    ignores_scripts = False
    formula: str

    def judge(self, output: Output) -> Outcome:
        tex = self.formula.strip()
        opener, body = formulas.split(tex)
        if tex.startswith(opener) and tex.endswith(formulas.CLOSERS[opener]):
            tex = body
        found = output.document.formulas
        if any(_is_same_formula(tex, written) for written in found):
            return PASS
        return fail(f"the formula {quote(tex)} is missing; the output has {quote_some(found, 3) or 'no formula'}")


class IsNotLatex(TextRule):
    def judge_text(self, output: Output) -> Outcome:
        for tex in [*output.document.formulas, *re.findall(r"(?<!\\)\$([^$\n]+)(?<!\\)\$", output.extraction.content)]:
            if self.normalized in loose.normalize(re.sub(r"\\[a-zA-Z]+|[{}]", "", tex)):
                return fail(f"{quote(self.text)} is inside the formula {quote(tex)}")
        return PASS


class IsCodeBlock(Rule):
    required = ("language", "code")
    ignores_scripts = False
    language: str
    code: str

    def judge(self, output: Output) -> Outcome:
        holders: list[Block] = [block for block in output.document.code if " ".join(self.code.split()) in block.plain]
        if self.language.strip().lower() in (block.language.lower() for block in holders):
            return PASS
        if holders:
            return fail(f"{quote(self.code)} is fenced as {quote(holders[0].language)}, not as {quote(self.language)}")
        return fail(f"{quote(self.code)} is in no code block")


class IsHeader(Rule):
    margin: ClassVar[str] = "header"
    required = ("text",)
    text: str
    page: int | None = None

    def judge(self, output: Output) -> Outcome:
        if margins := output.extraction.margins:
            found = [loose.read(getattr(it, self.margin)) for it in margins if self.page in (None, it.page)]
        else:
            found = output.view(_styled, f"page_{self.margin}")
        if squeeze(loose.normalize(loose.read(self.text))) in squeeze(loose.normalize(" ".join(found))):
            return PASS
        has = quote_some(list(filter(None, found))) or "nothing"
        return fail(f"{quote(self.text)} is not in the page {self.margin}, which has {has}")


class IsFooter(IsHeader):
    margin = "footer"


RULES: dict[str, type[Rule]] = {
    **{
        f"is_{negation}{style}": type(
            "HasStyle",
            (HasStyle,),
            {"style": style, "wanted": not negation, "ignores_scripts": style not in _UNICODE_SCRIPTS},
        )
        for style in ("bold", "italic", "underline", "strikeout", "mark", "sup", "sub")
        for negation in ("", "not_")
    },
    "present_as_strikeout": PresentAsStrikeout,
    "absent_unless_strikeout": AbsentUnlessStrikeout,
    "is_latex": IsLatex,
    "is_not_latex": IsNotLatex,
    "is_code_block": IsCodeBlock,
    "is_header": IsHeader,
    "is_footer": IsFooter,
}
