"""Judging a rule that spells out a superscript or subscript.

Rules drop these, since most are footnote marks, so `10²` would equal `10³`. Here they are swapped, in the rule and
the output alike, for stand-ins that no step drops. In the output that is done only after the words that have a
script in the rule, so that a footnote mark elsewhere still does no harm.
"""

import html
import re
from typing import Any

import msgspec

from ...document.character_classes import STAND_INS, SUBSCRIPTS, SUPERSCRIPTS
from ...document.model import Text
from ..base import Outcome, Output, Rule

_AS_SCRIPT = {
    "sup": str.maketrans({plain: script for script, plain in SUPERSCRIPTS.items()} | {"−": "⁻"}),
    "sub": str.maketrans({plain: script for script, plain in SUBSCRIPTS.items()} | {"−": "₋"}),
}
_SCRIPTS = "".join([*SUPERSCRIPTS, *SUBSCRIPTS])
_RUN = re.compile(f"[{_SCRIPTS}]+")
_ENTITY = re.compile(r"&#?\w+;")
_TAGGED = re.compile(r"<(su[pb])>([^<>]*)</\1>", re.IGNORECASE)
_LONGEST_BASE = 20  # characters; longer words or numbers are told apart by their ends alone
_BASE = re.compile(rf"(?:\d+|[^\W\d_{_SCRIPTS}]+|\S)?(?= ?\Z)")


def judge_with_scripts(rule: Rule, output: Output) -> Outcome | None:
    """Judge a rule so that the superscripts and subscripts which it spells out count.

    The output that other rules share stays as it is.
    """
    stand_ins = _StandIns()
    fields = stand_ins.replace_in_rule(msgspec.to_builtins(rule))
    if not stand_ins.bases or fields.get("keep_formatting_text_normalisation"):
        return rule.judge(output)
    copy = Output(output.extraction, output.case)
    for text in copy.document.texts:
        stand_ins.replace_in_output(text)
    outcome = msgspec.convert(fields, type(rule)).judge(copy)
    if outcome is None:
        return None
    return msgspec.structs.replace(outcome, message=stand_ins.restore_in(outcome.message))


def _base_of(text: str, start: int) -> str:
    """Return the word, number or sign that the superscript or subscript at this position belongs to."""
    before = text[max(0, start - _LONGEST_BASE) : start].rstrip()
    if base := _BASE.search(before):
        return base[0].lower()
    return ""


class _StandIns:
    """The characters that stand in for superscripts and subscripts while one rule is judged.

    Each script has its own stand-in, so `²` is no part of `²³`. A stand-in is as long as its script, so spans stay put.
    """

    def __init__(self) -> None:
        self.bases: set[str] = set()
        self._stand_ins: dict[str, str] = {}

    def _stand_in_for(self, script: str) -> str:
        if script not in self._stand_ins:
            # Those of the rule come first. Past the last one, the output's others need not be told apart.
            index = min(len(self._stand_ins), len(STAND_INS) - 1)
            self._stand_ins[script] = STAND_INS[index] * len(script)
        return self._stand_ins[script]

    def restore_in(self, message: str) -> str:
        """Return the message with the scripts back in place of their stand-ins."""
        for script, stand_in in self._stand_ins.items():
            message = message.replace(stand_in, script)
        return message

    def replace_in_rule(self, value: Any) -> Any:
        """Return a rule's fields with stand-ins for their scripts, and add the bases of those to `bases`."""
        if isinstance(value, list):
            return [self.replace_in_rule(item) for item in value]
        if isinstance(value, dict):
            return {self.replace_in_rule(key): self.replace_in_rule(item) for key, item in value.items()}
        if not isinstance(value, str):
            return value
        text = _ENTITY.sub(_as_character, value)
        text = _TAGGED.sub(lambda tag: tag[2].translate(_AS_SCRIPT[tag[1].lower()]), text)
        self.bases.update(_base_of(text, run.start()) for run in _RUN.finditer(text))
        return _RUN.sub(lambda run: self._stand_in_for(run[0]), text)

    def replace_in_output(self, text: Text) -> None:
        """Put stand-ins, in place, for the scripts whose base has one in the rule."""
        characters = list(text.text)
        other_spans = []
        for span in text.spans:
            if span.style in _AS_SCRIPT and _base_of(text.text, span.start) in self.bases:
                tagged = text.text[span.start : span.end]
                characters[span.start : span.end] = tagged.translate(_AS_SCRIPT[span.style])
            else:
                other_spans.append(span)
        typed = "".join(characters)
        for run in _RUN.finditer(typed):
            if _base_of(typed, run.start()) in self.bases:
                characters[run.start() : run.end()] = self._stand_in_for(run[0])
        text.text = "".join(characters)
        text.spans = tuple(other_spans)


def _as_character(entity: re.Match[str]) -> str:
    """Return the character of an entity such as `&sup2;`. An entity that is no script stays as it is."""
    character = html.unescape(entity[0])
    if _RUN.fullmatch(character):
        return character
    return entity[0]
