"""Reading a rendered formula once, although a page often holds it two or three times over."""

import turbohtml
from turbohtml import Element

_SHAPES = {
    "mfrac": r"\frac{%s}{%s}",
    "msqrt": r"\sqrt{%s}",
    "mroot": r"\sqrt[%s]{%s}",
    "msub": "%s_{%s}",
    "msup": "%s^{%s}",
    "msubsup": "%s_{%s}^{%s}",
    "munder": "%s_{%s}",
    "mover": "%s^{%s}",
    "munderover": "%s_{%s}^{%s}",
}
_ACCENTS = {
    "^": "hat",
    "ˆ": "hat",
    "¯": "bar",
    "ˉ": "bar",
    "~": "tilde",
    "˜": "tilde",
    "→": "vec",
    "⃗": "vec",
    "˙": "dot",
}
_FUNCTIONS = frozenset(
    ("sin", "cos", "tan", "cot", "sinh", "cosh", "tanh", "exp", "log", "ln", "lim", "min", "max", "det")
)
_UNSEEN_OPERATORS = dict.fromkeys(range(0x2061, 0x2065))
CLASS_STEMS = ("katex", "MathJax", "mwe-math")  # each class that is named here has one of these
_WRAPPERS = frozenset(("katex", "katex-display", "mwe-math-element", "MathJax", "MathJax_Display", "MathJax_SVG"))
_RENDERINGS = ("MathJax", "katex-html")


def formula_in(element: Element) -> tuple[str, bool] | None:
    """Return the TeX of a MathML element or a MathJax script and whether it is displayed, or None for other scripts."""
    if element.tag == "script":
        kind = element.attr("type") or ""
        if not kind.startswith("math/tex"):
            return None
        return element.text, "display" in kind
    is_displayed = element.attr("display") == "block"
    for note in element.find_all("annotation"):
        if "tex" in (note.attr("encoding") or "").lower():
            return note.text, is_displayed
    return element.attr("alttext") or _as_tex(element), is_displayed


def formula_in_markup(html: str) -> tuple[str, bool] | None:
    """Return `formula_in` for the first formula of this HTML, for callers that use another parser."""
    element = turbohtml.parse_fragment(html).select_one("math, script")
    if element is None:
        return None
    return formula_in(element)


def wrapped_formula(element: Element, classes: list[str]) -> Element | None:
    """Return the MathML inside a renderer's wrapper, which stands for all else in it, hidden or not."""
    if element.tag == "mjx-container" or not _WRAPPERS.isdisjoint(classes):
        return element.select_one("math")
    return None


def is_rendered_copy(element: Element, classes: list[str]) -> bool:
    """Whether an element is the rendering of a formula whose source stands right beside it."""
    if not any(name.startswith(_RENDERINGS) for name in classes):
        return False
    previous = element.previous_sibling
    if "katex-html" in classes:
        return isinstance(previous, Element) and (previous.tag == "math" or bool(previous.select_one("math")))
    for sibling in element.next_siblings:
        if not isinstance(sibling, Element):
            if sibling.text.strip():
                return False
        elif sibling.tag == "script":
            return bool(formula_in(sibling))
        elif not (sibling.attr("class") or "").startswith("MathJax"):
            return False
    return False


def _as_tex(element: Element) -> str:
    """Translate MathML to TeX, well enough to keep apart formulas that differ only in shape."""
    children = [child for child in element.children if isinstance(child, Element)]
    if not children:
        text = " ".join(element.text.translate(_UNSEEN_OPERATORS).split())
        return rf"\{text} " if text in _FUNCTIONS else text
    parts = []
    for child in children:
        if not child.tag.startswith("annotation"):
            parts.append(_as_tex(child))
    if element.tag == "mover" and len(parts) == 2 and parts[1] in _ACCENTS:
        return rf"\{_ACCENTS[parts[1]]}{{{parts[0]}}}"
    if element.tag == "msqrt":
        parts = ["".join(parts)]
    if element.tag == "mroot":
        parts.reverse()
    shape = _SHAPES.get(element.tag, "")
    if shape and shape.count("%s") == len(parts):
        return shape % tuple(parts)
    return "".join(parts)
