"""Right-to-left text in a PDF."""

import pymupdf
import pytest

import pytest_webbench as wb

HEBREW = "הטחנה עומדת ליד הנהר כבר מאתיים שנה והגלגל שלה מסתובב בכל יום"
ARABIC = "تقع الطاحونة قرب النهر منذ مئتي عام وتدور عجلتها في كل يوم"


def pdf_of(words):
    document = pymupdf.open()
    document.new_page().insert_htmlbox((60, 200, 540, 300), f"<p dir=rtl>{words}</p>")
    return wb.Source(".pdf", document.tobytes)


@pytest.mark.parametrize("words", [HEBREW, ARABIC], ids=["hebrew", "arabic"])
def test_text_in_the_order_of_drawing_is_reversed(words):
    source = pdf_of(words)
    assert wb.verify(source, words).faults == []
    assert [fault.cause for fault in wb.verify(source, words[::-1]).faults] == ["text reversed"]
    assert wb.judge(words, words[::-1], source).verdict == "worse"


def test_text_that_is_no_longer_reversed_is_a_repair():
    assert wb.judge(HEBREW[::-1], HEBREW, pdf_of(HEBREW)).verdict == "better"
