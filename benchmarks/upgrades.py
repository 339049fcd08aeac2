"""Seeded upgrades of several shapes. Each writes `cases`, and the outputs of two versions to `old` and `new`."""

import io
import json
import zipfile
from collections.abc import Callable
from pathlib import Path
from random import Random

import inputs


def _write(folder: Path, name: str, source_name: str, source: bytes, old: list[str], new: list[str]) -> None:
    files = {
        f"cases/{name}/{source_name}": source,
        f"old/{name}.md": "\n\n".join(old).encode(),
        f"new/{name}.md": "\n\n".join(new).encode(),
    }
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)


def _paragraphs(number: int, seed: int = 0) -> list[str]:
    return inputs.prose(400 * number, seed).split("\n\n")[:number]


def _page(paragraphs: list[str]) -> str:
    menu = "".join(f'<li><a href="/{index}">Section {index}</a></li>\n' for index in range(60))
    body = "".join(f'<p class="body">{paragraph}</p>\n' for paragraph in paragraphs)
    return f"<html><body><nav><ul>{menu}</ul></nav><article>{body}</article></body></html>"


def _without_a_word(paragraph: str) -> str:
    words = paragraph.split(" ")
    return " ".join(words[:3] + words[4:])


def _with_losses(paragraphs: list[str], every: int) -> list[str]:
    return [text if index % every else _without_a_word(text) for index, text in enumerate(paragraphs)]


def pdf(folder: Path, pages: int) -> None:
    import pymupdf

    paragraphs = _paragraphs(8 * pages)
    with pymupdf.open() as document:
        for first in range(0, len(paragraphs), 8):
            text = "\n\n".join(paragraphs[first : first + 8])
            document.new_page().insert_textbox((60, 70, 540, 780), text, fontsize=10)
        _write(folder, "big", "source.pdf", document.tobytes(), paragraphs, _with_losses(paragraphs, 8))


def pdf_table(folder: Path, cells: int) -> None:
    """One ruled table of ten columns, on a page as tall as it needs."""
    import pymupdf

    grids = inputs.grids(cells // 10, 10, 0.02)
    with pymupdf.open() as document:
        page = document.new_page(width=1100, height=100 + 16 * len(grids[0]))
        shape = page.new_shape()
        for row, texts in enumerate(grids[0]):
            for column, text in enumerate(texts):
                left, top = 50 + 100 * column, 50 + 16 * row
                shape.draw_rect((left, top, left + 100, top + 16))
                shape.insert_text((left + 4, top + 11), text, fontsize=8)
        shape.finish()
        shape.commit()
        _write(folder, "big", "source.pdf", document.tobytes(), *([inputs.as_html(grid)] for grid in grids))


def web_table(folder: Path, cells: int) -> None:
    paragraphs = _paragraphs(3)
    old, new = ([*paragraphs, inputs.as_html(grid)] for grid in inputs.grids(cells // 10, 10, 0.02))
    page = _page(paragraphs).replace("</article>", f"{old[-1]}</article>")
    _write(folder, "big", "source.html", page.encode(), old, new)


def word_file(folder: Path, number: int) -> None:
    import docx

    document, blocks = docx.Document(), []
    for index, paragraph in enumerate(_paragraphs(number)):
        style, marker = {0: ("Heading 2", "## "), 5: ("List Bullet", "- ")}.get(index % 10, (None, ""))
        text = paragraph.partition(".")[0] if style else paragraph
        document.add_paragraph(text, style)
        blocks.append(marker + text)
    document.save(stream := io.BytesIO())
    _write(folder, "big", "source.docx", stream.getvalue(), blocks, _with_losses(blocks, 8))


def book(folder: Path, chapters: int) -> None:
    paragraphs = _paragraphs(30 * chapters)
    root = '<rootfile full-path="book.opf" media-type="application/oebps-package+xml"/>'
    manifest = spine = ""
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("META-INF/container.xml", f"<container><rootfiles>{root}</rootfiles></container>")
        for number in range(chapters):
            body = "".join(f"<p>{text}</p>" for text in paragraphs[30 * number : 30 * number + 30])
            archive.writestr(f"{number}.xhtml", f"<html><body>{body}</body></html>")
            manifest += f'<item id="c{number}" href="{number}.xhtml" media-type="application/xhtml+xml"/>'
            spine += f'<itemref idref="c{number}"/>'
        archive.writestr("book.opf", f"<package><manifest>{manifest}</manifest><spine>{spine}</spine></package>")
    _write(folder, "big", "source.epub", stream.getvalue(), paragraphs, _with_losses(paragraphs, 8))


def record(folder: Path, items: int) -> None:
    """An invoice whose table of line items is extracted as a list."""
    grids = inputs.grids(items, 5, 0.02)
    (folder / "cases/big").mkdir(parents=True)
    (folder / "cases/big/source.html").write_text(inputs.as_html(grids[0]))
    for name, (header, *rows) in zip(("old", "new"), grids, strict=True):
        (folder / name).mkdir()
        lines = [dict(zip(header, row, strict=True)) for row in rows]
        (folder / name / "big.json").write_text(json.dumps({"lines": lines}))


def workbook(folder: Path, rows: int) -> None:
    import openpyxl

    grids = inputs.grids(rows, 10, 0.02)
    book = openpyxl.Workbook()
    for row in grids[0]:
        book.active.append(row)
    book.save(folder / "book.xlsx")
    old, new = ([inputs.as_html(grid)] for grid in grids)
    _write(folder, "big", "source.xlsx", (folder / "book.xlsx").read_bytes(), old, new)


def shuffled(folder: Path, number: int) -> None:
    paragraphs = _paragraphs(number)
    _write(folder, "big", "source.html", _page(paragraphs).encode(), paragraphs, Random(0).sample(paragraphs, number))


def findings(folder: Path, number: int) -> None:
    paragraphs = _paragraphs(number)
    _write(folder, "big", "source.html", _page(paragraphs).encode(), paragraphs, _with_losses(paragraphs, 1))


def fixtures(folder: Path, number: int) -> None:
    pool = _paragraphs(500)
    for index in range(number):
        paragraphs = Random(index).sample(pool, 15)
        name = f"page-{index}" if index else "big"
        _write(folder, name, "source.html", _page(paragraphs).encode(), paragraphs, _with_losses(paragraphs, 10))


SHAPES: dict[str, tuple[int, Callable[[Path, int], None]]] = {
    "A PDF of {:,} pages": (100, pdf),
    "A PDF's page with {:,} cells": (500, pdf_table),
    "A web page with {:,} cells": (500, web_table),
    "A DOCX of {:,} paragraphs": (500, word_file),
    "An EPUB of {:,} chapters": (20, book),
    "A record of {:,} line items": (500, record),
    "A sheet of {:,} rows": (300, workbook),
    "{:,} shuffled paragraphs": (300, shuffled),
    "{:,} findings on a page": (1000, findings),
    "{:,} web pages": (200, fixtures),
}
