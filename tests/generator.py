"""Seeded documents, faults that damage them, and spellings that must not matter.

A document is a list of blocks that is rendered to Markdown or HTML, so a fault and a respelling never interfere.
"""

import copy
import html
import re
import textwrap
import unicodedata
from random import Random

WORDS = {
    "en": "the of and a to harbour council report bridge garden market winter library measured carried opened slowly "
    "across beneath during ferry pier budget engineer timetable passenger review annual northern signal cargo tunnel",
    "ru": "и в на река город совет отчёт осень мост сад рынок зима библиотека открыл медленно через около после порт",
    "hi": "और में नदी बंदरगाह परिषद रिपोर्ट पुल बगीचा सर्दी पुस्तकालय खुला धीरे शहर यात्री समय",
    "zh": "河流 港口 议会 报告 秋天 桥梁 花园 市场 冬季 图书馆 开放 缓慢 穿过 期间 旅客 预算",
}
CODE = [
    "def total(rows):",
    "    result = 0",
    "    for row in rows:",
    "        result += row['n'] * 2",
    "    return result",
]


class Span:
    def __init__(self, text, style="", target=""):
        self.text, self.style, self.target = text, style, target


class Doc:
    def __init__(self, seed, extra=0):
        self.random = random = Random(seed)
        self.language = ("en", "en", "ru", "hi", "zh")[seed % 5]
        new = self.sentence
        self.title = {"kind": "heading", "level": 1, "spans": [Span(self.words(4))]}
        self.heading = {"kind": "heading", "level": 2, "spans": [Span(self.words(3))]}
        self.plain = [{"kind": "p", "spans": [new(), new(), new()]} for _ in range(4 + extra)]
        self.two = {"kind": "p", "spans": [new(), new()], "cut": 1}
        self.negation = Span("Fares will not rise at the café, said the “board” & it's final.")
        self.figures = Span("Sales moved by -4.25 to 1,250 units, or $30 and $45 (see note [1]) for max_rows * 2.")
        self.cjk = Span("图书馆每天开放至晚上十点。")
        self.styled = {style: Span(self.words(2), style) for style in ("bold", "italic", "strike", "code")}
        self.link = Span(self.words(2), "link", "https://example.org/docs/a_b?x=1&y=2")
        self.sup, self.math = Span("2", "sup"), Span(r"a_1 + b_2 \le c^{2}", "math")
        inline = [
            part for span in (*self.styled.values(), self.link, self.math) for part in (Span(self.words(3)), span)
        ]
        self.items = {
            "kind": "list",
            "ordered": False,
            "items": [[0, self.words(5)], [0, self.words(4)], [1, self.words(5)], [0, self.words(6)]],
        }
        self.steps = {"kind": "list", "ordered": True, "items": [[0, self.words(5)] for _ in range(3)]}
        self.quote = {"kind": "quote", "spans": [new(), new()]}
        self.code = {"kind": "code", "language": "python", "lines": list(CODE)}
        numbers = iter(random.sample(range(100, 999), 12))
        rows = [[f"{self.words(1)} {name}", *(f"{next(numbers) / 10}" for _ in range(3))] for name in "ABCD"]
        self.table = {"kind": "table", "rows": [["Unit", "2024", "2025", "2026"], *rows], "header": True, "span": 1}
        self.merged = {
            "kind": "table",
            "rows": [["Region", "Q1", "Q2"], ["North", "7", "9"], ["Total", "16"]],
            "header": True,
            "span": 2,
        }
        self.image = {"kind": "image", "alt": self.words(2), "src": "/img/pier.png"}
        self.display = {"kind": "math", "tex": r"\sum_{i=1}^{n} x_i^2 = 1"}
        special = [
            self.heading,
            self.items,
            self.steps,
            self.quote,
            self.code,
            self.table,
            self.merged,
            self.image,
            self.display,
            self.two,
        ]
        special += [
            {"kind": "p", "spans": spans}
            for spans in (
                [new(), self.negation, new()],
                [self.figures, new()],
                [self.cjk],
                [*inline, new()],
                [Span("Area 40 m"), self.sup, new()],
            )
        ]
        random.shuffle(special)
        self.blocks = [self.title]
        for block in special:
            self.blocks += [block, {"kind": "p", "spans": [new()]}]
        for block in self.plain:
            self.blocks.insert(random.randrange(1, len(self.blocks)), block)

    def words(self, count):
        return ("" if self.language == "zh" else " ").join(self.random.sample(WORDS[self.language].split(), count))

    def sentence(self):
        return Span(self.words(self.random.randint(6, 12)) + ("。" if self.language == "zh" else "."))

    def at(self, block):
        return next(index for index, other in enumerate(self.blocks) if other is block)

    def swap(self, first, second):
        x, y = self.at(first), self.at(second)
        self.blocks[x], self.blocks[y] = second, first

    def put(self, block, *others):
        self.blocks[self.at(block) : self.at(block) + 1] = others


def paragraph(text):
    return {"kind": "p", "spans": [Span(text)]}


def _edit(name, old, new):
    return lambda d: setattr(getattr(d, name), "text", getattr(d, name).text.replace(old, new))


def _unstyle(style):
    return lambda d: setattr(d.styled[style], "style", "")


def _set(items, index, value):
    items[index] = value


def _swap(items, x, y):
    items[x], items[y] = items[y], items[x]


# Each fault: the kind of its one finding, the part of the document that it touches, and how it is made.
FAULTS = {
    "paragraph lost": ("omission", "plain0", lambda d: d.put(d.plain[0])),
    "sentence lost": ("omission", "plain1", lambda d: d.plain[1]["spans"].pop(1)),
    "not lost": ("omission", "negation", _edit("negation", "not ", "")),
    "ideograph lost": ("omission", "cjk", _edit("cjk", "晚", "")),
    "item lost": ("omission", "steps", lambda d: d.steps["items"].pop(1)),
    "first item lost": ("omission", "steps", lambda d: d.steps["items"].pop(0)),
    "title lost": ("omission", "title", lambda d: d.put(d.title)),
    "ending lost": ("omission", "end", lambda d: d.blocks.pop()),
    "boilerplate": ("hallucination", "end", lambda d: d.blocks.append(paragraph("Subscribe to the newsletter."))),
    "word invented": ("hallucination", "negation", _edit("negation", "final", "never final")),
    "paragraph repeated": ("duplication", "plain2", lambda d: d.put(d.plain[2], d.plain[2], copy.deepcopy(d.plain[2]))),
    "word repeated": ("duplication", "negation", _edit("negation", "said", "said said")),
    "minus lost": ("alteration", "figures", _edit("figures", "-4", "4")),
    "decimal point lost": ("alteration", "figures", _edit("figures", "4.25", "425")),
    "separator changed": ("alteration", "figures", _edit("figures", "1,250", "1.250")),
    "digit changed": ("alteration", "figures", _edit("figures", "$45", "$46")),
    "currency lost": ("alteration", "figures", _edit("figures", "$30", "30")),
    "accent lost": ("alteration", "negation", _edit("negation", "café", "cafe")),
    "case changed": ("alteration", "negation", _edit("negation", "Fares", "fares")),
    "words glued": ("alteration", "negation", _edit("negation", "will not", "willnot")),
    "word split": ("alteration", "negation", _edit("negation", "Fares", "Fa res")),
    "space lost": ("alteration", "figures", _edit("figures", "units, or", "units,or")),
    "mojibake": ("alteration", "negation", _edit("negation", "café", "cafÃ©")),
    "ideograph changed": ("alteration", "cjk", _edit("cjk", "十", "九")),
    "sentences swapped": ("order", "plain3", lambda d: _swap(d.plain[3]["spans"], 0, 1)),
    "paragraph moved": ("order", "end", lambda d: d.blocks.insert(1, d.blocks.pop())),
    "items swapped": ("order", "steps", lambda d: _swap(d.steps["items"], 0, 1)),
    "words swapped": ("order", "figures", _edit("figures", "Sales moved", "moved Sales")),
    "paragraph split": ("formatting", "plain3", lambda d: d.plain[3].update(cut=2)),
    "paragraphs run together": ("formatting", "two", lambda d: d.two.update(cut=None)),
    "bold lost": ("formatting", "bold", _unstyle("bold")),
    "italic lost": ("formatting", "italic", _unstyle("italic")),
    "strikeout lost": ("formatting", "strike", _unstyle("strike")),
    "bold added": ("formatting", "plain1", lambda d: setattr(d.plain[1]["spans"][0], "style", "bold")),
    "superscript lost": ("formatting", "sup", lambda d: setattr(d.sup, "style", "glued")),
    "heading lost": ("formatting", "heading", lambda d: d.heading.update(kind="p")),
    "heading level": ("formatting", "heading", lambda d: d.heading.update(level=3)),
    "quote lost": ("formatting", "quote", lambda d: d.quote.update(kind="p")),
    "nesting lost": ("formatting", "items", lambda d: _set(d.items["items"][2], 0, 0)),
    "list type": ("formatting", "steps", lambda d: d.steps.update(ordered=False)),
    "list lost": ("formatting", "steps", lambda d: d.put(d.steps, *(paragraph(text) for _, text in d.steps["items"]))),
    "link lost": ("links", "link", lambda d: setattr(d.link, "style", "")),
    "link target": ("links", "link", lambda d: setattr(d.link, "target", "https://example.org/docs/other")),
    "image lost": ("links", "image", lambda d: d.put(d.image)),
    "image address": ("links", "image", lambda d: d.image.update(src="/img/other.png")),
    "alt text": ("links", "image", lambda d: d.image.update(alt="photo")),
    "cell changed": ("tables", "table", lambda d: _set(d.table["rows"][2], 2, "7.77")),
    "cell emptied": ("tables", "table", lambda d: _set(d.table["rows"][3], 1, "")),
    "cells swapped": ("tables", "table", lambda d: _swap(d.table["rows"][1], 1, 2)),
    "row lost": ("tables", "table", lambda d: d.table["rows"].pop(2)),
    "rows swapped": ("tables", "table", lambda d: _swap(d.table["rows"], 1, 2)),
    "column lost": ("tables", "table", lambda d: [row.pop(2) for row in d.table["rows"]]),
    "columns swapped": ("tables", "table", lambda d: [_swap(row, 1, 2) for row in d.table["rows"]]),
    "transposed": (
        "tables",
        "table",
        lambda d: d.table.update(rows=[list(it) for it in zip(*d.table["rows"], strict=True)]),
    ),
    "header lost": ("tables", "table", lambda d: d.table.update(header=False)),
    "table flattened": (
        "tables",
        "table",
        lambda d: d.put(d.table, *(paragraph(" ".join(row)) for row in d.table["rows"])),
    ),
    "table lost": ("tables", "table", lambda d: d.put(d.table)),
    "span lost": ("tables", "merged", lambda d: (d.merged.update(span=1), d.merged["rows"][2].insert(1, ""))),
    "indentation lost": ("code", "code", lambda d: _set(d.code["lines"], 3, CODE[3][4:])),
    "code changed": ("code", "code", lambda d: _set(d.code["lines"], 3, CODE[3].replace("+=", "-="))),
    "code line lost": ("code", "code", lambda d: d.code["lines"].pop(1)),
    "code quotes": ("code", "code", lambda d: _set(d.code["lines"], 3, CODE[3].replace("'", "’"))),
    "fence lost": ("code", "code", lambda d: d.put(d.code, paragraph(" ".join(map(str.strip, CODE))))),
    "language lost": ("code", "code", lambda d: d.code.update(language="")),
    "inline code lost": ("code", "inline code", _unstyle("code")),
    "formula changed": ("formulas", "math", _edit("math", "+", "-")),
    "formula lost": ("formulas", "display", lambda d: d.put(d.display)),
    "exponent lost": ("formulas", "display", lambda d: d.display.update(tex=d.display["tex"].replace("^2", ""))),
}
SPELLINGS = [
    *("wrap", "blank lines", "crlf", "trailing spaces", "escapes", "entities", "nfd", "nbsp", "straight quotes"),
    *(
        "underscores",
        "inline html",
        "setext",
        "closed headings",
        "html headings",
        "star bullets",
        "all ones",
        "loose lists",
    ),
    *("tilde fence", "html table", "padded table", "bare table", "reference links", "paren math", "spaced math"),
    *("hard breaks", "comments", "html"),
]


def damaged(seed, faults, extra=0):
    doc = Doc(seed, extra)
    for name in sorted(faults, key=lambda name: FAULTS[name][1] == "end"):
        FAULTS[name][2](doc)
    return doc


def compatible_faults(random, count):
    """Faults that touch different parts, and so cannot undo or hide each other."""
    names = random.sample([name for name, fault in FAULTS.items() if fault[1] != "end"], len(FAULTS) // 2)
    return list({FAULTS[name][1]: name for name in names}.values())[:count]


def render(doc, spellings=()):
    """The text and its format."""
    return Renderer(set(spellings)).document(doc), "html" if "html" in spellings else "markdown"


class Renderer:
    def __init__(self, on):
        self.on, self.definitions = on, []

    def document(self, doc):
        blocks = [getattr(self, block["kind"])(block) for block in doc.blocks]
        gap = "\n\n<!-- note -->\n\n" if "comments" in self.on else "\n\n\n\n" if "blank lines" in self.on else "\n\n"
        text = gap.join([*blocks, *self.definitions]) + "\n"
        text = text.replace("\n", " \n") if "trailing spaces" in self.on else text
        text = unicodedata.normalize("NFD", text) if "nfd" in self.on else text
        return text.replace("\n", "\r\n") if "crlf" in self.on else text

    def text(self, text, raw=False):
        text = text.replace("“", '"').replace("”", '"').replace("'", "’") if "straight quotes" in self.on else text
        if raw or "html" in self.on:
            text = html.escape(text, quote=False)
        elif "escapes" in self.on:
            text = re.sub(r"[-*_.$\[\]!#+]", r"\\\g<0>", text)
        text = (
            text.replace("é", "&eacute;").replace(" & ", " &amp; ").replace(",", "&#44;")
            if "entities" in self.on
            else text
        )
        return text.replace(" ", "\xa0", 1) if "nbsp" in self.on else text

    def span(self, span, raw):
        as_html = raw or bool({"html", "inline html"} & self.on)
        text = self.text(span.text, raw)
        if span.style == "math":
            tex = span.text.replace(" + ", "+").replace("^{2}", "^2") if "spaced math" in self.on else span.text
            return rf"\({tex}\)" if "paren math" in self.on else f"${tex}$"
        if span.style == "link" and as_html:
            return f'<a href="{html.escape(span.target)}">{text}</a>'
        if span.style == "link" and "reference links" in self.on:
            self.definitions.append(f"[ref]: <{span.target}>")
            return f"[{text}][ref]"
        if span.style == "link":
            return f"[{text}]({span.target})"
        under = "underscores" in self.on
        styles = {
            "bold": ("strong", "__" if under else "**"),
            "italic": ("i", "_" if under else "*"),
            "strike": ("s", "~~"),
            "code": ("code", "`"),
            "sup": ("sup", ""),
        }
        tag, mark = styles.get(span.style, ("", ""))
        return f"{mark}{text}{mark}" if not tag or (mark and not as_html) else f"<{tag}>{text}</{tag}>"

    def inline(self, spans, raw=False):
        return "".join(("" if span.style in ("sup", "glued") else " ") + self.span(span, raw) for span in spans).strip()

    def p(self, block):
        cut = block.get("cut")
        parts = [
            self.inline(spans) for spans in ([block["spans"][:cut], block["spans"][cut:]] if cut else [block["spans"]])
        ]
        if "wrap" in self.on:  # but never before a sign that would open a block
            parts = [
                re.sub(r"(.{25,}?[\w,.]) (?=[^\W\d])(?!href)", "\\1\n", part).replace("每天", "每\n天")
                for part in parts
            ]
        if "hard breaks" in self.on:
            parts = ["<br>".join(parts)]
        return "\n\n".join(f"<p>{part}</p>" if "html" in self.on else part for part in parts)

    def heading(self, block):
        level = block["level"]
        if {"html", "html headings"} & self.on:
            return f"<h{level}>{self.inline(block['spans'], raw=True)}</h{level}>"
        text = self.inline(block["spans"])
        if "setext" in self.on and level < 3:
            return f"{text}\n{'=-'[level - 1] * 5}"
        return f"{'#' * level} {text}" + " ##" * ("closed headings" in self.on)

    def quote(self, block):
        return (
            f"<blockquote>{self.p(block)}</blockquote>"
            if "html" in self.on
            else textwrap.indent(self.p(block), "> ", lambda _: True)
        )

    def list(self, block):
        if "html" in self.on:
            tag = "ol" if block["ordered"] else "ul"
            items = "".join(
                f"<ul><li>{self.text(text)}</li></ul>" if depth else f"</li><li>{self.text(text)}"
                for depth, text in block["items"]
            )
            return f"<{tag}>{items.removeprefix('</li>')}</li></{tag}>"
        bullet, lines = "*" if "star bullets" in self.on else "-", []
        for number, (depth, text) in enumerate(block["items"], 1):
            marker = ("1)" if "all ones" in self.on else f"{number}.") if block["ordered"] else bullet
            lines.append(f"{'    ' * depth}{marker} {self.text(text)}")
        return ("\n\n" if "loose lists" in self.on else "\n").join(lines)

    def code(self, block):
        code, fence = "\n".join(block["lines"]), "~~~~" if "tilde fence" in self.on else "```"
        if "html" in self.on:
            return f'<pre><code class="language-{block["language"]}">{html.escape(code)}</code></pre>'
        return f"{fence}{block['language']}\n{code}\n{fence}"

    def table(self, block):
        rows = block["rows"]
        if {"html", "html table"} & self.on or block["span"] > 1 or not block["header"]:
            tags = ["th" if block["header"] else "td", *["td"] * len(rows)]
            lines = [
                "".join(f"<{tag}>{self.text(cell, raw=True)}</{tag}>" for cell in row)
                for tag, row in zip(tags, rows, strict=False)
            ]
            lines[-1] = lines[-1].replace("<td>", f'<td colspan="{block["span"]}">', 1)
            return "<table>\n" + "".join(f"  <tr>{line}</tr>\n" for line in lines) + "</table>"
        width = 14 * ("padded table" in self.on)
        lines = [" | ".join(self.text(cell).ljust(width) for cell in row) for row in rows]
        lines.insert(1, " | ".join([":---:" if width else "-" * 3] * len(rows[0])))
        return "\n".join(line if "bare table" in self.on else f"| {line} |" for line in lines)

    def image(self, block):
        return (
            f'<img alt="{block["alt"]}" src="{block["src"]}">'
            if {"html", "inline html"} & self.on
            else f"![{block['alt']}]({block['src']})"
        )

    def math(self, block):
        tex = f"\n{block['tex']}\n" if "spaced math" in self.on else block["tex"]
        text = rf"\[{tex}\]" if "paren math" in self.on else f"$${tex}$$"
        return f"<p>{text}</p>" if "html" in self.on else text
