"""Pages in the encodings that the web really uses."""

import pytest

import pytest_webbench as wb
from pytest_webbench.inputs.charsets import encoding_of


def read(tmp_path, data):
    (path := tmp_path / "source.html").write_bytes(data)
    return wb.Source.of(path).text()


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("iso-8859-1", "cp1252", "The café’s “fare” is 5 €"),
        ("us-ascii", "cp1252", "naïve – yes"),
        ("iso-8859-9", "cp1254", "İstanbul’da"),
        ("gb2312", "gb18030", "朱镕基的渡轮"),
        ("Shift_JIS", "cp932", "①髙橋の船"),
        ("euc-kr", "cp949", "똠방각하"),
        ("big5", "cp950", "渡輪時間"),
        ("iso-2022-jp", "iso-2022-jp", "夜の船"),
        ("x-cp1251", "cp1251", "Ночной паром"),
        ("utf-16", "utf-8", "Größe"),
        ("windows-1252", "utf-8", "saved again: Größe"),
        ("gb2312", "utf-8", "夜间渡轮"),
        ("gb2312", "utf-16", "夜间渡轮"),
    ],
)
@pytest.mark.parametrize(
    "meta", ['<meta charset="{}">', "<META HTTP-EQUIV=Content-Type CONTENT='text/html; charset={}'>"]
)
@pytest.mark.floors
def test_a_labelled_page(tmp_path, meta, label, codec, text):
    page = f"{meta.format(label)}<p>{text}</p>"
    assert read(tmp_path, page.encode(codec)) == page


@pytest.mark.parametrize("label", ['<meta charset="utf-8">', '<meta charset="latin1">', ""])
def test_a_stray_byte_costs_one_character(tmp_path, label):
    page = f"{label}<p>Größe’s"
    assert read(tmp_path, page.encode() + b"\xa9") == page + "\ufffd"


def test_the_bytes_of_a_row_are_in_the_encoding_that_they_declare(project):
    labels = [
        '<meta charset="gb2312">',
        '<meta http-equiv="Content-Type" content="text/html; CHARSET = ISO-8859-1">',
        '<?xml version="1.0" encoding="Shift_JIS"?>',
    ]
    text = "夜间渡轮 charset=gbk"
    project.write(
        {
            "d.jsonl": [{"id": n, "html": f"{label}<p>{text}</p>", "content": text} for n, label in enumerate(labels)],
            "ext.py": """
                from w3lib.encoding import html_to_unicode
                def run(data, path):
                    assert path.read_bytes() == data
                    return html_to_unicode(None, data)[1].partition("<p>")[2].removesuffix("</p>")
            """,
        }
    )
    assert project.run(extractor="ext:run").metrics["text_edit"] == 1


@pytest.mark.parametrize(
    ("good_characters", "encoding"), [(2, "cp1252"), (3, "utf-8")], ids=["two for a stray byte", "three for one"]
)
def test_utf8_outranks_the_label_only_with_enough_good_characters(good_characters, encoding):
    page = b"<meta charset=windows-1252>" + "é".encode() * good_characters + b" \xe9 "
    assert encoding_of(page) == encoding
