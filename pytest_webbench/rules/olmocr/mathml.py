"""A formula's structure, such that spellings which render alike come out equal."""

import re
from functools import lru_cache
from html import unescape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

_ALIKE = str.maketrans({"−": "-", "∣": "|", "⋅": "·", "∗": "*", "'": "′", "⋯": "…", "\u2061": None, "\u2062": None})
_SCRIPTS = {"msub": "_", "munder": "_", "msup": "^", "mover": "^", "msubsup": "_^", "munderover": "_^"}
_SHAPES = ("mfrac", "msqrt", "mroot")
_INVISIBLE = re.compile(
    r"\\(?:left|right|[bB]igg?[lrm]?)(?![a-zA-Z])\.?|\\(?:(?:no)?limits|displaystyle)(?![a-zA-Z])|\\tag\{[^}]*\}"
)


@lru_cache(maxsize=4096)
def structure(tex: str) -> str | None:
    """Symbols and grouping marks, each between spaces. None if the TeX is invalid."""
    braces = re.sub(r"\\.", "", tex)
    if braces.count("{") != braces.count("}"):
        return None
    tex = re.sub(r"\\operatorname\*?|\\text(?:rm)?(?![a-z])|\\mathrm", "", _INVISIBLE.sub(" ", tex))
    tex = re.sub(r"'+", lambda primes: "^{" + r"\prime " * len(primes[0]) + "}", re.sub(r"\\[dt]frac", r"\\frac", tex))
    try:
        tokens = _tokens(convert_to_element(tex))
    except Exception:  # the library's errors share no base class
        return None
    return f" {' '.join(tokens)} " if tokens else None


def _tokens(node: Element) -> list[str]:
    parts = [_tokens(child) for child in node]
    if node.tag in _SCRIPTS and parts:
        scripts = zip(_SCRIPTS[node.tag], parts[1:], strict=False)
        return [*parts[0], *(token for mark, part in scripts for token in (f"{mark}⟦", *part, "⟧"))]
    if node.tag in _SHAPES:
        return [node.tag, *(token for part in parts for token in ("⟦", *part, "⟧"))]
    symbols = re.findall(r"\\\w+|\d+(?:\.\d+)?|[^\s&]", unescape(node.text or "").translate(_ALIKE))
    return [*symbols, *(token for part in parts for token in part)]
