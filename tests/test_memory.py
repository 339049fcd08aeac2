"""Judging leaves no reference cycles, so memory stays flat whatever the cycle collector does."""

import gc

import pypdfium2
import pytest
from epub_files import epub_of
from invoices import INVOICE, PAGE, edited
from office_files import docx_of, pptx_of, xlsx_of
from paged_files import ROWS, TABLE, TEXT, split, timetable
from pdf_files import drawn_pdf, grid, picture, show

import pytest_webbench as wb

HTML = """<nav><a href="/">Home</a></nav><article><h1>Ferries</h1><p>The <b>night</b> ferry returns in May, and it is not free.
<img src="a.png"></p><ol><li>Board</li><li>Sail</li></ol><table><tr><th>Day<th>Fare<tr><td>Monday<td>4.20</table></article>"""
OLD = "# Ferries\n\nThe **night** ferry returns in May, and it is not free. ![](a.png)\n\n1. Board\n2. Sail\n\n|Day|Fare|\n|-|-|\n|Monday|4.20|"
NEW = "Home\n\nFerries\n\nThe night ferry returns in May, and it is free. ![](b.png) <!-- x -->\n\n1. Sail\n3. Board\n\nDay Fare Monday 4.30"
CHANGES = {
    "a page": ("a.html", HTML.encode, OLD, NEW, None),
    "a page and a reference": ("a.html", HTML.encode, OLD, NEW, OLD),
    "a PDF": ("a.pdf", timetable, TEXT, TEXT.replace("12.50", "13").replace("|", ""), None),
    "chunks": ("a.pdf", timetable, split(TEXT, 9, 2), [wb.Chunk(text, 1) for text in split(TEXT, 7)[1:]], None),
    "a record": ("a.html", PAGE.encode, INVOICE, edited({"lines[1].total": 36.5}), None),
}
LINE = "The night ferry returns in May."
LINK = "/Annots[<</Subtype/Link/Rect[60 295 90 310]/A<</S/URI/URI(https://example.org)>>>><</Subtype/Text/Contents(Note)>>]"
HIDDEN = f"/OC /Off BDC {show('Draft', y=100)} EMC "
FILES = {
    "a.pdf": lambda: drawn_pdf(show(LINE) + grid(ROWS) + HIDDEN + picture(300, 600, 50, 50), page=LINK),
    "a.docx": lambda: docx_of([LINE, ROWS]),
    "a.pptx": lambda: pptx_of([[LINE, ROWS]]),
    "a.xlsx": lambda: xlsx_of({"Fares": [[LINE], *ROWS]}),
    "a.epub": lambda: epub_of(f"<p>{LINE}</p>", HTML.replace('png">', 'png"/>').partition("<table>")[0] + "</article>"),
    "blank.pdf": lambda: drawn_pdf(""),
}


def garbage_of(work):
    """Return the types of the objects that only the cycle collector frees after some work."""
    work()  # imports make cycles of their own
    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        work()
        gc.collect()
        return set(map(type, gc.garbage))
    finally:
        gc.set_debug(0)
        gc.garbage.clear()


@pytest.mark.parametrize(("name", "source", "old", "new", "reference"), CHANGES.values(), ids=CHANGES)
def test_the_api_leaves_no_cycles(tmp_path, name, source, old, new, reference):
    (path := tmp_path / name).write_bytes(source())

    def work():
        assert wb.judge(old, new, path, reference).verdict == "worse"
        wb.verify(path, new, reference=reference)
        wb.compare(old, new)
        wb.score(old, new)
        wb.check([{"type": "present", "text": "ferry"}, {"type": "passage", "text": "The ferry"}], new)

    assert {kind for kind in garbage_of(work) if kind.__module__.startswith("pytest_webbench")} == set()


@pytest.mark.parametrize("name", FILES)
def test_a_file_leaves_no_cycles_of_any_library(tmp_path, name):
    (path := tmp_path / name).write_bytes(FILES[name]())
    assert garbage_of(lambda: wb.judge(f"{LINE}\n\n{TABLE}", "The ferry returns.", path)) == set()


@pytest.mark.parametrize(("name", "page"), [("a.pdf", None), ("blank.pdf", None), ("a.pdf", 2)])
def test_a_pdf_is_closed_once_it_is_read_or_refused(tmp_path, monkeypatch, name, page):
    (path := tmp_path / name).write_bytes(FILES[name]())
    opened = []  # keeps them from being closed as they are freed

    def kept(make):
        def make_and_keep(*arguments):
            opened.append(make(*arguments))
            return opened[-1]

        return make_and_keep

    monkeypatch.setattr(pypdfium2.PdfPage, "get_textpage", kept(pypdfium2.PdfPage.get_textpage))
    monkeypatch.setattr(pypdfium2.PdfDocument, "get_page", kept(pypdfium2.PdfDocument.get_page))
    monkeypatch.setattr(pypdfium2, "PdfDocument", kept(pypdfium2.PdfDocument))
    wb.verify(path, LINE, page=page)
    assert opened
    assert [handle for handle in opened if handle.raw] == []
