"""HTML as Markdown, for the built-in extractor."""

import re
from html import escape

from ..document import formulas
from ..inputs.html_trees import BLOCK_TAGS, HEADINGS, Node, code_language, is_layout_table, resolve, tex_of, text_of

_MARKS = {"b": "**", "strong": "**", "i": "*", "em": "*", "s": "~~", "del": "~~", "strike": "~~"}
_KEPT_TAGS = ("u", "ins", "mark", "sup", "sub")
_SPECIAL = re.compile(r"[\\`*\[\]]|<(?=[A-Za-z/!])|&(?=#?\w+;)|~(?=~)|(?<![^\W_])_|_(?![^\W_])")
_OPENS_A_BLOCK = re.compile(r"^(?=#{1,6}(?: |$)|>|[-+](?: |$)|[-=]+$)|^\d+(?=[.)](?: |$))")
_SPACES = re.compile(r"[ \t\n\r\f]+")


def escaped(text: str) -> str:
    return "".join(
        _SPECIAL.sub(r"\\\g<0>", plain) + formula for plain, formula in formulas.cut_out(_SPACES.sub(" ", text))
    )


def pipe_table(rows: list[list[str]]) -> str:
    width = max(map(len, rows))
    lines = [[cell.replace("|", "\\|") for cell in row] + [""] * (width - len(row)) for row in rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (lines[0], ["---"] * width, *lines[1:]))


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _indented(text: str, first: str, rest: str) -> str:
    return first + re.sub(r"\n(?=.)" if rest.isspace() else r"\n", f"\n{rest}", text)


class Writer:
    def __init__(self, base_url: str) -> None:
        self._base_url = base_url

    def blocks(self, parent: Node) -> list[str]:
        blocks, line = [], escaped(parent.text or "")
        for node in parent:
            if node.tag in BLOCK_TAGS or (
                node.tag != "a" and any(it.tag in BLOCK_TAGS for it in node.iterdescendants())
            ):
                blocks += [self._paragraph(line), *self._block(node)]
                line = ""
            else:
                line += self._inline(node)
            line += escaped(node.tail or "")
        return list(filter(None, [*blocks, self._paragraph(line)]))

    @staticmethod
    def _paragraph(line: str) -> str:
        return _OPENS_A_BLOCK.sub(r"\g<0>\\", _tidy(line))

    def _block(self, node: Node) -> list[str]:
        tag = str(node.tag)
        if tag in HEADINGS:
            return [f"{'#' * HEADINGS[tag]} {text}"] if (text := self._line(node)) else []
        if tag == "pre":
            for line_break in node.iter("br"):
                line_break.text = "\n"
            fence = _fence(code := text_of(node).strip("\n").rstrip(), 3)
            return [f"{fence}{code_language(node)}\n{code}\n{fence}"] if code else []
        if tag in ("ul", "ol"):
            return [self._list(node)]
        if tag == "table" and not is_layout_table(node):
            return [self._table(node)]
        blocks = self.blocks(node)
        return [_indented("\n\n".join(blocks), "> ", "> ")] if tag == "blockquote" and blocks else blocks

    def _list(self, node: Node) -> str:
        start = node.get("start", "1")
        items = filter(None, (self._block(child) for child in node))
        lines = []
        for number, blocks in enumerate(items, int(start) if start.isdecimal() else 1):
            marker = f"{number}. " if node.tag == "ol" else "- "
            text = "".join(("\n" if re.match(r"- |1\. ", block) else "\n\n") + block for block in blocks).lstrip("\n")
            lines.append(_indented(text, marker, " " * len(marker)))
        return "\n".join(lines)

    def _table(self, node: Node) -> str:
        rows = [cells for row in node.iter("tr") if (cells := list(row.iter("td", "th")))] or [
            list(node.iter("td", "th"))
        ]
        caption = self._line(found) if (found := node.find(".//caption")) is not None else ""
        spans = [
            [
                " ".join(
                    f'{name}="{escape(it)}"' for name in ("rowspan", "colspan") if (it := cell.get(name, "1")) != "1"
                )
                for cell in row
            ]
            for row in rows
        ]
        if not caption and not any(map(any, spans)):
            return pipe_table([list(map(self._line, row)) for row in rows])
        lines = [f"<caption>{caption}</caption>"] if caption else []
        for row, attributes in zip(rows, spans, strict=True):
            written = (
                f"<{f'{cell.tag!s} {it}'.strip()}>{self._line(cell)}</{cell.tag!s}>"
                for cell, it in zip(row, attributes, strict=True)
            )
            lines.append(f"<tr>{''.join(written)}</tr>")
        return "\n".join(["<table>", *lines, "</table>"])

    def _line(self, node: Node) -> str:
        return _tidy(self._content(node))

    def _content(self, node: Node) -> str:
        return escaped(node.text or "") + "".join(self._inline(child) + escaped(child.tail or "") for child in node)

    def _inline(self, node: Node) -> str:
        tag = str(node.tag)
        if tag in ("math", "script"):
            tex, mark = (found[0].strip(), "$$" if found[1] else "$") if (found := tex_of(node)) else ("", "")
            return f"{mark}{_tidy(tex)}{mark}" if tex else ""
        if tag == "img" or (tag == "source" and not node.xpath("../img")):
            address = self._address(node.get("src") or node.get("srcset", "").strip().partition(" ")[0].rstrip(","))
            title = f' "{escape(title)}"' if (title := node.get("title")) else ""
            return f"![{escaped(node.get('alt', '')).strip()}]({address}{title})" if address else ""
        if tag == "br":
            return "<br>"
        content = _SPACES.sub(" ", text_of(node)) if tag in ("code", "tt") else self._content(node)
        text = content.strip()
        if tag in BLOCK_TAGS:
            return f" {text} "
        return content.replace(text, self._wrapped(node, tag, text), 1) if text else content

    def _wrapped(self, node: Node, tag: str, text: str) -> str:
        if tag in ("code", "tt"):
            fence, pad = _fence(text, 1), " " if "`" in text else ""
            return f"{fence}{pad}{text}{pad}{fence}"
        if tag == "a" and (address := self._address(node.get("href", ""))):
            return f"[{text}]({address})"
        # Markdown's marks fail where they touch punctuation or each other, and the tags never do.
        tail = node.tail or ("" if node.getnext() is None else "x")
        is_safe = text[0] not in "*~<[(\"'" and (not tail[:1].isalnum() or (text[-1].isalnum() and node.tail))
        if tag in _MARKS and is_safe and (text[0].isalnum() or _MARKS[tag] != "*"):
            return f"{_MARKS[tag]}{text}{_MARKS[tag]}"
        return f"<{tag}>{text}</{tag}>" if tag in _MARKS or tag in _KEPT_TAGS else text

    def _address(self, address: str) -> str:
        address = resolve(self._base_url, address.strip()) if address.strip() else ""
        if address.lower().startswith(("javascript:", "data:")):
            return ""
        return re.sub(r"[\s()<>\\]", lambda char: "".join(f"%{byte:02X}" for byte in char[0].encode()), address)


def _tidy(line: str) -> str:
    return re.sub(r"^(?:\s|<br>)+", "", _SPACES.sub(" ", line)).rstrip().removesuffix("<br>").rstrip()
