"""Judging a rule that spells out a superscript or subscript.

Rules drop these, since most are footnote marks, so `10²` would equal `10³`. Here their digits are swapped, in the rule and
the output alike, for stand-ins that no step drops. In the output that is done only after the words that have a script in the
rule, so that a footnote mark elsewhere still does no harm.
"""

import re
from copy import deepcopy
from typing import Any

import msgspec

from ...document.model import Text
from ...document.scripts import DIGIT_STAND_INS, SCRIPT_DIGITS, SUBSCRIPTS, SUPERSCRIPTS
from ..base import Outcome, Output, Rule

_HIDE = str.maketrans(SCRIPT_DIGITS, DIGIT_STAND_INS)
_SHOW = str.maketrans(DIGIT_STAND_INS, SCRIPT_DIGITS)
_AS_SCRIPT = {
    "sup": str.maketrans({plain: script for script, plain in SUPERSCRIPTS.items()} | {"−": "⁻"}),
    "sub": str.maketrans({plain: script for script, plain in SUBSCRIPTS.items()} | {"−": "₋"}),
}
_SCRIPTS = "".join([*SUPERSCRIPTS, *SUBSCRIPTS])
_RUN = re.compile(f"[{_SCRIPTS}]+")
_TAGGED = re.compile(r"<(su[pb])>([^<>]*)</\1>", re.IGNORECASE)
_LONGEST_BASE = 20
_BASE = re.compile(rf"(?:\d+|[^\W\d_{_SCRIPTS}]+|\S)?(?= ?\Z)")


def judge_with_scripts(rule: Rule, output: Output) -> Outcome | None:
    bases: set[str] = set()
    fields = _hidden_in_rule(msgspec.to_builtins(rule), bases)
    if not bases or fields.get("keep_formatting_text_normalisation"):
        return rule.judge(output)
    outcome = msgspec.convert(fields, type(rule)).judge(output.view(_with_hidden_scripts, frozenset(bases)))
    return outcome and msgspec.structs.replace(outcome, message=outcome.message.translate(_SHOW))


def _base(text: str, start: int) -> str:
    """The word, number or sign that the script at this position belongs to."""
    base = _BASE.search(text[max(0, start - _LONGEST_BASE) : start].rstrip())
    return base[0].lower() if base else ""


def _hidden_in_rule(value: Any, bases: set[str]) -> Any:
    """A rule's fields with stand-ins. What each script belongs to is added to `bases`."""
    if isinstance(value, list):
        return [_hidden_in_rule(item, bases) for item in value]
    if isinstance(value, dict):
        return {_hidden_in_rule(key, bases): _hidden_in_rule(item, bases) for key, item in value.items()}
    if not isinstance(value, str):
        return value
    text = _TAGGED.sub(lambda tag: tag[2].translate(_AS_SCRIPT[tag[1].lower()]), value)
    bases.update(_base(text, run.start()) for run in _RUN.finditer(text))
    return text.translate(_HIDE)


def _with_hidden_scripts(output: Output, bases: frozenset[str]) -> Output:
    copy = Output(output.extraction, output.case)
    copy.document.blocks = deepcopy(output.document.blocks)
    for text in copy.document.texts:
        _hide_in_text(text, bases)
    return copy


def _hide_in_text(text: Text, bases: frozenset[str]) -> None:
    """Each character is swapped for one other, so that the other spans stay in place."""
    original, characters = text.text, list(text.text)
    other_spans = []
    for span in text.spans:
        if span.style in _AS_SCRIPT and _base(original, span.start) in bases:
            script = original[span.start : span.end].translate(_AS_SCRIPT[span.style])
            characters[span.start : span.end] = script.translate(_HIDE)
        else:
            other_spans.append(span)
    for run in _RUN.finditer(original):
        if _base(original, run.start()) in bases:
            characters[run.start() : run.end()] = run[0].translate(_HIDE)
    text.text, text.spans = "".join(characters), tuple(other_spans)
