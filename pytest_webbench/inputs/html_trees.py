"""HTML parsing that either keeps all of the text or refuses."""

import re
from urllib.parse import urljoin

from lxml import etree

from ..errors import LimitError

Node = etree._Element

BLOCK_TAGS = frozenset(
    """address article aside blockquote body caption center dd details dialog dir div dl dt fieldset figcaption figure
    footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li main menu nav ol option p pre section summary table
    tbody td tfoot th thead tr ul""".split()  # noqa: SIM905
)
HEADINGS = {f"h{level}": level for level in range(1, 7)}

_MATHML_SHAPES = {"mfrac": r"\frac{%s}{%s}", "msqrt": r"\sqrt{%s}", "mroot": "%s^{1/%s}", "msubsup": "%s_{%s}^{%s}"}
_MATHML_SHAPES |= {
    "msub": "%s_{%s}",
    "msup": "%s^{%s}",
    "munder": "%s_{%s}",
    "mover": "%s^{%s}",
    "munderover": "%s_{%s}^{%s}",
}

# lxml leaves whatever follows these out of the tree, where a browser shows it.
_DOCUMENT_END = re.compile(r"</(?:body|html)\s*>", re.I)


def parse_html(html: str) -> Node:
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    root: Node | None = etree.fromstring(_DOCUMENT_END.sub("", html).encode(errors="replace"), parser)
    if any(error.level == etree.ErrorLevels.FATAL and "EMPTY" not in error.type_name for error in parser.error_log):
        raise LimitError("the HTML is nested past the limit of 2,048 levels, so its text cannot be read whole")
    return etree.Element("html") if root is None else root


def resolve(base: str, address: str) -> str:
    try:
        return urljoin(base, address)
    except ValueError:  # such as an unclosed bracket in the host
        return address


def text_of(node: Node) -> str:
    return etree.tostring(node, method="text", encoding="unicode", with_tail=False)


def collapsed_text(node: Node) -> str:
    return " ".join(text_of(node).split())


def tex_of(node: Node) -> tuple[str, bool] | None:
    """The TeX that a MathML or MathJax element carries, and whether it is displayed."""
    if node.tag == "script":
        kind = node.get("type", "")
        return (text_of(node), "display" in kind) if kind.startswith("math/tex") else None
    notes = [text_of(note) for note in node.iter("annotation") if "tex" in note.get("encoding", "").lower()]
    return notes[0] if notes else node.get("alttext") or _mathml_as_tex(node), node.get("display") == "block"


def _mathml_as_tex(node: Node, depth: int = 0) -> str:
    """Enough of a translation to keep apart formulas that differ only in shape."""
    if not len(node) or depth > 100:
        return collapsed_text(node)
    parts = [_mathml_as_tex(child, depth + 1) for child in node if not str(child.tag).startswith("annotation")]
    parts = ["".join(parts)] if node.tag == "msqrt" else parts
    shape = _MATHML_SHAPES.get(str(node.tag), "")
    return shape % tuple(parts) if shape and shape.count("%s") == len(parts) else "".join(parts)


def code_language(pre: Node) -> str:
    for node in (*pre.findall("code")[:1], pre):
        if found := re.search(r"(?:^|\s)lang(?:uage)?-(\S+)", node.get("class", "")):
            return found[1]
    return ""


def is_layout_table(table: Node) -> bool:
    """Whether a page uses this table to place its content, not to hold data."""
    if table.get("role") == "presentation" or next(table.iterdescendants("table", *HEADINGS), None) is not None:
        return True
    cells = list(table.iter("td", "th"))
    return len(cells) < 2 or any(len(cell.findall(".//p")) > 2 or len(text_of(cell)) > 2000 for cell in cells)
