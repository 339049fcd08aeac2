"""Seeded upgrades of several shapes. Each writes `cases`, and the outputs of two versions to `old` and `new`."""

import json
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


def dataset_files(folder: Path, number: int) -> None:
    fixtures(folder, number)
    for source in sorted(folder.glob("cases/*/source.html")):
        name = source.parent.name
        row = {"id": name, "html": source.read_text(), "groundtruth_content": (folder / f"old/{name}.md").read_text()}
        (folder / f"cases/{name}.jsonl").write_text(json.dumps(row) + "\n")
        source.unlink()
        source.parent.rmdir()


SHAPES: dict[str, tuple[int, Callable[[Path, int], None]]] = {
    "A PDF of {:,} pages": (30, pdf),
    "A sheet of {:,} rows": (300, workbook),
    "{:,} shuffled paragraphs": (300, shuffled),
    "{:,} findings on a page": (1000, findings),
    "{:,} fixture folders": (200, fixtures),
    "{:,} dataset files": (200, dataset_files),
}
