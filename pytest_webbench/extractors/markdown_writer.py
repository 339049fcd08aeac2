"""HTML as Markdown, for the built-in extractor."""

import re
from html import escape
from itertools import chain
from urllib.parse import quote

from ..document import formulas
from ..document.html import is_layout_markup
from ..document.mathml import formula_in_markup
from ..document.tags import BLOCK_TAGS, HEADINGS, code_language
from ..inputs.addresses import resolve
from ..inputs.html_trees import Node, markup_of, text_of

_MARKS = {"b": "**", "strong": "**", "i": "*", "em": "*", "s": "~~", "del": "~~", "strike": "~~"}
_KEPT_TAGS = ("u", "ins", "mark", "sup", "sub")  # Markdown has no marks for these
_CODE_TAGS = ("code", "tt")
_SPECIAL = re.compile(r"[\\`*\[\]]|<(?=[A-Za-z/!])|&(?=#?\w+;)|~(?=~)|(?<![^\W_])_|_(?![^\W_])")
# Where a backslash must go, for a paragraph not to be read as a heading, a quote, a list or a rule.
_OPENS_A_BLOCK = re.compile(r"^(?=#{1,6}(?: |$)|>|[-+](?: |$)|[-=]+$)|^\d+(?=[.)](?: |$))")
_SPACES = re.compile(r"[ \t\n\r\f]+")


def escape_text(text: str) -> str:
    """Return text on one line, with a backslash before whatever would be read as markup. Formulas are left alone."""
    pieces = []
    for plain, formula in formulas.split_at_formulas(_SPACES.sub(" ", text)):
        pieces += [_SPECIAL.sub(r"\\\g<0>", plain), formula]
    return "".join(pieces)


def pipe_table(rows: list[list[str]]) -> str:
    """Return the rows as a pipe table, with the first for its header. Short rows are filled with empty cells."""
    width = max(map(len, rows))
    lines = []
    for row in rows:
        cells = [cell.replace("|", "\\|") for cell in row]
        lines.append(cells + [""] * (width - len(row)))
    lines.insert(1, ["---"] * width)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


class MarkdownWriter:
    """Writes the elements of one page, whose links and images are resolved against `base_url`."""

    def __init__(self, base_url: str) -> None:
        self._base_url = base_url

    def blocks(self, parent: Node) -> list[str]:
        """Return the Markdown of each block inside an element. Text between its blocks makes paragraphs."""
        blocks = []
        line = escape_text(parent.text or "")
        for node in parent:
            if _is_block(node):
                blocks.append(_paragraph(line))
                blocks += self._block(node)
                line = ""
            else:
                line += self._inline(node)
            line += escape_text(node.tail or "")
        blocks.append(_paragraph(line))
        return list(filter(None, blocks))

    def _block(self, node: Node) -> list[str]:
        """Return the blocks that an element makes: none, one, or those of a container."""
        tag = str(node.tag)
        if tag in HEADINGS:
            return self._heading(node, HEADINGS[tag])
        if tag == "pre":
            return _code_block(node)
        if tag in ("ul", "ol"):
            return [self._list(node)]
        if tag == "table" and not is_layout_markup(markup_of(node)):
            return [self._table(node)]
        blocks = self.blocks(node)
        if tag == "blockquote" and blocks:
            return ["> " + "\n\n".join(blocks).replace("\n", "\n> ")]
        return blocks

    def _heading(self, node: Node, level: int) -> list[str]:
        text = self._line(node)
        if not text:
            return []
        return [f"{'#' * level} {text}"]

    def _list(self, node: Node) -> str:
        """Return a `ul` or `ol` element as a Markdown list."""
        start = node.get("start", "1")
        number = int(start) if start.isdecimal() else 1
        items = []
        for child in node:
            if blocks := self._block(child):
                marker = f"{number}. " if node.tag == "ol" else "- "
                items.append(_list_item(marker, blocks))
                number += 1
        return "\n".join(items)

    def _table(self, node: Node) -> str:
        """Return a pipe table, or HTML where there is a caption or a merged cell, which a pipe table cannot have."""
        rows = _rows(node)
        caption = ""
        if (caption_node := node.find(".//caption")) is not None:
            caption = self._line(caption_node)
        if caption or any(map(_span_attributes, chain.from_iterable(rows))):
            return self._html_table(rows, caption)
        return pipe_table([list(map(self._line, row)) for row in rows])

    def _html_table(self, rows: list[list[Node]], caption: str) -> str:
        lines = ["<table>"]
        if caption:
            lines.append(f"<caption>{caption}</caption>")
        for row in rows:
            cells = [f"<{cell.tag!s}{_span_attributes(cell)}>{self._line(cell)}</{cell.tag!s}>" for cell in row]
            lines.append(f"<tr>{''.join(cells)}</tr>")
        lines.append("</table>")
        return "\n".join(lines)

    def _line(self, node: Node) -> str:
        """Return all that is inside an element, on one line."""
        return _tidy(self._content(node))

    def _content(self, node: Node) -> str:
        pieces = [escape_text(node.text or "")]
        for child in node:
            pieces += [self._inline(child), escape_text(child.tail or "")]
        return "".join(pieces)

    def _inline(self, node: Node) -> str:
        """Return an element as part of a line. Spaces at its ends stay outside its marks."""
        tag = str(node.tag)
        if tag in ("math", "script"):
            return _formula(node)
        if tag == "img" or (tag == "source" and not node.xpath("../img")):
            return self._image(node)
        if tag == "br":
            return "<br>"
        if tag in _CODE_TAGS:
            content = _SPACES.sub(" ", text_of(node))
        else:
            content = self._content(node)
        text = content.strip()
        if tag in BLOCK_TAGS:
            return f" {text} "
        if not text:
            return content
        return content.replace(text, self._marked_up(node, text), 1)

    def _image(self, node: Node) -> str:
        first_candidate = node.get("srcset", "").strip().partition(" ")[0].rstrip(",")
        target = self._address(node.get("src") or first_candidate)
        if not target:
            return ""
        if title := node.get("title"):
            target += f' "{escape(title)}"'
        description = escape_text(node.get("alt", "")).strip()
        return f"![{description}]({target})"

    def _marked_up(self, node: Node, text: str) -> str:
        """Return an inline element's text, inside the marks or the tags that stand for the element."""
        tag = str(node.tag)
        if tag in _CODE_TAGS:
            fence = _fence(text, min_length=1)
            padding = " " if "`" in text else ""
            return f"{fence}{padding}{text}{padding}{fence}"
        if tag == "a" and (address := self._address(node.get("href", ""))):
            return f"[{text}]({address})"
        if tag in _MARKS and _marks_would_hold(node, text, _MARKS[tag]):
            return f"{_MARKS[tag]}{text}{_MARKS[tag]}"
        if tag in _MARKS or tag in _KEPT_TAGS:
            return f"<{tag}>{text}</{tag}>"
        return text

    def _address(self, address: str) -> str:
        """Return the address made absolute and safe between brackets. Empty for a script or for inline data."""
        address = address.strip()
        if not address:
            return ""
        address = resolve(self._base_url, address)
        if address.lower().startswith(("javascript:", "data:")):
            return ""
        return re.sub(r"[\s()<>\\]", lambda character: quote(character[0]), address)


def _is_block(node: Node) -> bool:
    """Whether an element is a block, or an inline one around blocks. A link is not, since it would be lost."""
    if node.tag in BLOCK_TAGS:
        return True
    return node.tag != "a" and any(inner.tag in BLOCK_TAGS for inner in node.iterdescendants())


def _paragraph(line: str) -> str:
    """Return a line as a paragraph, escaped so that it opens no other kind of block."""
    return _OPENS_A_BLOCK.sub(r"\g<0>\\", _tidy(line))


def _tidy(line: str) -> str:
    """Return the line with single spaces, without spaces or breaks at its start, and without one break at its end."""
    line = _SPACES.sub(" ", line)
    line = re.sub(r"^(?:\s|<br>)+", "", line)
    return line.rstrip().removesuffix("<br>").rstrip()


def _code_block(pre: Node) -> list[str]:
    for line_break in pre.iter("br"):
        line_break.text = "\n"
    code = text_of(pre).strip("\n").rstrip()
    if not code:
        return []
    fence = _fence(code, min_length=3)
    classes = [element.get("class", "") for element in (*pre.findall("code")[:1], pre)]
    return [f"{fence}{code_language(*classes)}\n{code}\n{fence}"]


def _fence(code: str, min_length: int) -> str:
    """Return a row of backticks that is longer than any in the code."""
    longest_run = max(map(len, re.findall("`+", code)), default=0)
    return "`" * max(min_length, longest_run + 1)


def _list_item(marker: str, blocks: list[str]) -> str:
    """Return the blocks after the marker, and indented to stay under it. A sublist follows without a blank line."""
    text = blocks[0]
    for block in blocks[1:]:
        is_sublist = block.startswith(("- ", "1. "))
        text += "\n" if is_sublist else "\n\n"
        text += block
    indent = " " * len(marker)
    return marker + re.sub(r"\n(?=.)", f"\n{indent}", text.lstrip("\n"))


def _rows(table: Node) -> list[list[Node]]:
    """Return the cells of each row that has any. If none has, all of the table's cells make one row."""
    rows = []
    for row in table.iter("tr"):
        if cells := list(row.iter("td", "th")):
            rows.append(cells)
    return rows or [list(table.iter("td", "th"))]


def _span_attributes(cell: Node) -> str:
    """Return a merged cell's attributes, such as ` rowspan="2"`. Empty for any other cell."""
    attributes = ""
    for name in ("rowspan", "colspan"):
        span = cell.get(name, "1")
        if span != "1":
            attributes += f' {name}="{escape(span)}"'
    return attributes


def _formula(node: Node) -> str:
    """Return a formula's element as TeX between dollar signs."""
    tex, is_displayed = formula_in_markup(markup_of(node)) or ("", False)
    if not tex.strip():
        return ""
    mark = "$$" if is_displayed else "$"
    return f"{mark}{_tidy(tex)}{mark}"


def _marks_would_hold(node: Node, text: str, mark: str) -> bool:
    """Whether Markdown's marks around this text would be read as emphasis.

    Markdown's marks fail where they touch punctuation or each other, and the tags never do.
    """
    if text[0] in "*~<[(\"'":
        return False
    if mark == "*" and not text[0].isalnum():
        return False
    if not node.tail:
        return node.getnext() is None  # the next element may open with a mark of its own
    return text[-1].isalnum() or not node.tail[0].isalnum()
