"""Judging leaves no reference cycles, so memory stays flat whatever the cycle collector does."""

import gc

import pytest
from invoices import INVOICE, PAGE, edited
from paged_files import TEXT, split, timetable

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


def our_garbage(work):
    """Return the names of our types among the objects that only the cycle collector frees after some work."""
    work()  # imports make cycles of their own
    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        work()
        gc.collect()
        return {type(it).__name__ for it in gc.garbage if type(it).__module__.startswith("pytest_webbench")}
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

    assert our_garbage(work) == set()
