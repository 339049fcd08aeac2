"""The `selectors` extractor: a case's own CSS and pattern fields."""

import json
import re
from collections.abc import Callable
from itertools import islice

from ..cases.model import CaseInput, Selector
from ..errors import WebbenchError
from ..extraction import Extraction, Healing
from ..inputs.html_trees import parse_html
from .css import select, values_of
from .healing import heal

_NAME = re.compile(r"[A-Za-z]\w{0,63}", re.ASCII)
_FLAGS = {"i": re.IGNORECASE, "m": re.MULTILINE, "s": re.DOTALL, "u": re.NOFLAG}
_REFUSED = re.compile(r"\\[1-9]|\(\?<?[=!]|\([^()]*[+*}][^()]*\)[+*{]")
_PATTERN_INPUT = 1_000_000


def extractor(healing: bool = True) -> Callable[[str, CaseInput], Extraction]:
    def extract(html: str, case: CaseInput) -> Extraction:
        _validate(case)
        root, found, most = parse_html(html), Extraction(), case.selector_limits.max_values_per_field
        for field in case.selectors:
            if field.engine == "pattern":
                values = _matches(html, field, most if field.many else 1)
            else:
                nodes = select(root, field.selector)
                if not nodes and healing and (repair := heal(root, field.selector)):
                    found.healed.append(Healing(field.name, field.selector, repair[0]))
                    nodes = repair[1]
                values = values_of(nodes, field, most)
            found.fields[field.name] = values if field.many else next(iter(values), None)
        size = len(json.dumps(found.fields, ensure_ascii=False, separators=(",", ":")))
        if size > case.selector_limits.max_output_chars:
            raise WebbenchError(f"the fields take {size:,} characters, over maxOutputChars")
        return found

    return extract


def _validate(case: CaseInput) -> None:
    names = [field.name for field in case.selectors]
    if not 0 < len(names) <= case.selector_limits.max_fields:
        raise WebbenchError(
            f"the case must give from 1 to {case.selector_limits.max_fields} selectors, not {len(names)}"
        )
    for field in case.selectors:
        if not _NAME.fullmatch(field.name) or names.count(field.name) > 1:
            raise WebbenchError(f"the field name {field.name!r} is invalid or given twice")
        if field.value == "attribute" and not field.attribute:
            raise WebbenchError(f"the field {field.name} must name its `attribute`")


def _matches(html: str, field: Selector, most: int) -> list[str]:
    bare = re.sub(r"\[(?:\\.|[^\]\\])*\]|\\[^1-9]", "x", field.pattern)
    if not 0 < len(field.pattern) <= 500 or _REFUSED.search(bare) or set(field.flags) - set(_FLAGS):
        allowed = "1 to 500 characters, the flags i, m, s and u, and no backreference, lookaround or nested repeat"
        raise WebbenchError(f"the pattern of {field.name} must have {allowed}")
    if len(html) > _PATTERN_INPUT:
        raise WebbenchError(f"patterns are limited to pages of {_PATTERN_INPUT:,} characters")
    try:
        pattern = re.compile(_from_javascript(field.pattern), sum({_FLAGS[flag] for flag in field.flags}))
        group = min(1, pattern.groups) if field.group is None else field.group
        group = int(group) if str(group).isdigit() else group
        values = (" ".join((found[group] or "").split()) for found in pattern.finditer(html))
        return list(islice(filter(None, values), most))
    except (re.error, IndexError) as error:
        raise WebbenchError(f"the pattern of {field.name} is invalid: {error}") from None


def _from_javascript(pattern: str) -> str:
    """There, digit and word classes are ASCII while the rest is Unicode, and named groups have no P."""

    def translate(found: re.Match[str]) -> str:
        token = found[0]
        if token.startswith("["):
            return (
                "(?s:.)"
                if token == "[^]"
                else re.sub(r"\\.", lambda it: {r"\d": "0-9", r"\w": "A-Za-z0-9_"}.get(it[0], it[0]), token)
            )
        return "(?P<" if token == "(?<" else f"(?a:{token})" if token[1] in "dDwWbB" else token

    return re.sub(r"\[(?:\\.|[^\]\\])*\]|\\.|\(\?<", translate, pattern)
