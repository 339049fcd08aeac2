"""The `selectors` extractor: a case's own CSS and pattern fields."""

import json
import re
from collections.abc import Callable
from itertools import islice

from ..cases.model import CaseInput, Selector
from ..errors import WebbenchError
from ..extraction import Extraction, Healing
from ..inputs.html_trees import parse_html
from ..inputs.quoting import one_line
from .healing import heal, select, values_of

_FIELD_NAME = re.compile(r"[A-Za-z]\w{0,63}", re.ASCII)
_FLAGS = {"i": re.IGNORECASE, "m": re.MULTILINE, "s": re.DOTALL, "u": re.NOFLAG}
# A backreference, a lookaround or a repeat of a repeat, with which matching can take exponential time.
_UNSAFE_SYNTAX = re.compile(r"\\[1-9]|\(\?<?[=!]|\([^()]*[+*}][^()]*\)[+*{]")
_CHARACTER_CLASS = r"\[(?:\\.|[^\]\\])*\]"
_ASCII_RANGES = {r"\d": "0-9", r"\w": "A-Za-z0-9_"}
_PATTERN_CHARS = 500  # a longer pattern fails its case
_PAGE_CHARS = 1_000_000  # and so does a pattern on a longer page


def extractor(healing: bool = True) -> Callable[[str, CaseInput], Extraction]:
    """Return an extractor that reads the fields which each case's selectors describe.

    With `healing`, a selector that matches nothing is repaired if it can be, and the output says so.
    """

    def extract(html: str, case: CaseInput) -> Extraction:
        _validate_fields(case)
        root = parse_html(html)
        limit = case.selector_limits.max_values_per_field
        extraction = Extraction()
        for field in case.selectors:
            if field.engine == "pattern":
                values = _pattern_values(html, field, limit)
            else:
                nodes = select(root, field.selector)
                if not nodes and healing and (repair := heal(root, field.selector)):
                    healed, nodes = repair
                    extraction.healed.append(Healing(field.name, field.selector, healed))
                values = values_of(nodes, field, limit)
            if field.many:
                extraction.fields[field.name] = values
            else:
                extraction.fields[field.name] = next(iter(values), None)
        size = len(json.dumps(extraction.fields, ensure_ascii=False, separators=(",", ":")))
        if size > case.selector_limits.max_output_chars:
            raise WebbenchError(f"the fields take {size:,} characters, over maxOutputChars")
        return extraction

    return extract


def _validate_fields(case: CaseInput) -> None:
    names = [field.name for field in case.selectors]
    limit = case.selector_limits.max_fields
    if not 0 < len(names) <= limit:
        raise WebbenchError(f"the case must give from 1 to {limit} selectors, not {len(names)}")
    for field in case.selectors:
        if not _FIELD_NAME.fullmatch(field.name) or names.count(field.name) > 1:
            raise WebbenchError(f"the field name {field.name!r} is invalid or given twice")
        if field.value == "attribute" and not field.attribute:
            raise WebbenchError(f"the field {field.name} must name its `attribute`")


def _pattern_values(html: str, field: Selector, limit: int) -> list[str]:
    """Return a pattern's first value in the page's markup, or the first `limit` if the field takes many."""
    _validate_pattern(field)
    if len(html) > _PAGE_CHARS:
        raise WebbenchError(f"patterns are limited to pages of {_PAGE_CHARS:,} characters")
    if not field.many:
        limit = 1
    flags = re.NOFLAG
    for letter in field.flags:
        flags |= _FLAGS[letter]
    try:
        pattern = re.compile(_from_javascript(field.pattern), flags)
        group = _group(field, pattern)
        values = (one_line(match[group] or "") for match in pattern.finditer(html))
        return list(islice(filter(None, values), limit))
    except (re.error, IndexError) as error:
        raise WebbenchError(f"the pattern of {field.name} is invalid: {error}") from None


def _validate_pattern(field: Selector) -> None:
    syntax = re.sub(rf"{_CHARACTER_CLASS}|\\[^1-9]", "x", field.pattern)  # signs in a class or escaped are just text
    has_right_length = 0 < len(field.pattern) <= _PATTERN_CHARS
    has_known_flags = set(field.flags) <= set(_FLAGS)
    if not has_right_length or not has_known_flags or _UNSAFE_SYNTAX.search(syntax):
        raise WebbenchError(
            f"the pattern of {field.name} must have 1 to {_PATTERN_CHARS} characters, the flags i, m, s and u, "
            "and no backreference, lookaround or nested repeat"
        )


def _group(field: Selector, pattern: re.Pattern[str]) -> int | str:
    """Return the group that holds the value: the one that the field names, else the first, else the whole match."""
    if field.group is None:
        return min(1, pattern.groups)
    if str(field.group).isdigit():
        return int(field.group)
    return field.group


def _from_javascript(pattern: str) -> str:
    """Translate a JavaScript pattern to Python's syntax.

    In JavaScript, digit and word classes are ASCII while the rest is Unicode, and named groups have no P.
    """

    def translate(match: re.Match[str]) -> str:
        """Return Python's spelling of one token of a JavaScript pattern."""
        token = match[0]
        if token == "(?<":
            return "(?P<"
        if token == "[^]":
            return "(?s:.)"
        if token.startswith("["):
            return re.sub(r"\\.", lambda escape: _ASCII_RANGES.get(escape[0], escape[0]), token)
        if token[1] in "dDwWbB":
            return f"(?a:{token})"
        return token

    return re.sub(rf"{_CHARACTER_CLASS}|\\.|\(\?<", translate, pattern)
