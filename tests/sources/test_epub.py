import pytest
from epub_files import epub_of, item, package_of, xhtml

from pytest_webbench.document import Document
from pytest_webbench.errors import WebbenchError
from pytest_webbench.inputs import limits
from pytest_webbench.sources.epub import read

ONE = '<itemref idref="a"/>'
TEXT = xhtml("<p>Café</p>")
FRONT = item("a", "a.xhtml")


def texts_of(data):
    return [Document(chapter.html, "html", is_page=True).text for chapter in read(data, None).chapters]


def book_of(content, **more_files):
    return package_of({"book/a.xhtml": content, **more_files}, FRONT, ONE)


def encrypted(name):
    listing = f"""<encryption xmlns:e="http://www.w3.org/2001/04/xmlenc#"><e:EncryptedData><e:CipherData>
    <e:CipherReference URI="{name}"/></e:CipherData></e:EncryptedData></encryption>"""
    return book_of(TEXT, **{"META-INF/encryption.xml": listing})


def test_chapters_come_in_the_order_of_the_spine():
    assert texts_of(epub_of("<p>First</p>", "<p>Second</p>", "<p>Third</p>")) == ["First", "Second", "Third"]


@pytest.mark.parametrize(
    ("href", "name"),
    [
        ("text/a%20b.xhtml", "book/text/a b.xhtml"),
        ("../text/./a.xhtml", "text/a.xhtml"),
        ("caf%C3%A9.xhtml", "book/cafe\u0301.xhtml"),
        ("a%2520b.xhtml", "book/a%20b.xhtml"),
        ("a.xhtml#start", "book/a.xhtml"),
    ],
)
def test_an_address_leads_from_the_package_to_its_file(href, name):
    assert texts_of(package_of({name: TEXT}, item("a", href), ONE * 2)) == ["Café"]


def test_a_name_in_utf8_needs_no_flag():
    data = package_of({"book/cafXX.xhtml": TEXT}, item("a", "café.xhtml"), ONE)
    assert texts_of(data.replace(b"cafXX", "café".encode())) == ["Café"]


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(xhtml("<p>Café</p>", '<title/><script src="a>b.js"/><style />'), id="empty head elements"),
        pytest.param(xhtml('<p><span hidden=""/>Café</p>'), id="empty element"),
        pytest.param(xhtml("<p>Caf&eacute;</p>"), id="named entity"),
        pytest.param(xhtml("<p><![CDATA[Café]]></p>"), id="CDATA"),
        pytest.param(xhtml('<p>Ca<?page n=">"?>fé</p>'), id="instruction"),
        pytest.param(xhtml("<h:script/><h:p>Café</h:p>"), id="prefix"),
        pytest.param('<!DOCTYPE html [<!ENTITY c "Caf">]><html><p>&c;&eacute;</p></html>', id="own entity"),
        pytest.param(TEXT.encode("utf-16"), id="UTF-16"),
        pytest.param(TEXT.encode("utf-8-sig"), id="BOM"),
        pytest.param(TEXT.replace("?>", ' encoding="iso-8859-1"?>').encode("latin-1"), id="Latin-1"),
        pytest.param("<p>Café<br>", id="not well-formed"),
    ],
)
def test_a_chapter_is_read_as_xml(content):
    assert texts_of(book_of(content)) == ["Café"]


def test_a_foreign_item_gives_way_to_its_fallback():
    manifest = item("a", "a.dtb", "application/x-dtbook+xml", 'fallback="b"') + item("b", "b.xhtml")
    assert texts_of(package_of({"book/b.xhtml": TEXT}, manifest, ONE)) == ["Café"]


@pytest.mark.parametrize(
    ("media_type", "content"), [("image/png", b"\x89PNG"), ("image/svg+xml", "<svg><text>Map</text></svg>")]
)
def test_a_picture_is_optional(media_type, content):
    (chapter,) = read(package_of({"book/a": content}, item("a", "a", media_type), ONE), None).chapters
    assert chapter.is_optional


def test_an_obfuscated_font_is_no_hindrance():
    assert texts_of(encrypted("book/font.otf")) == ["Café"]


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (book_of(TEXT)[:-40], "it is not a zip archive"),
        (encrypted("book/a%2Exhtml"), "it is encrypted"),
        (book_of(bytes(range(256))), "'book/a.xhtml' is encrypted or is no XHTML"),
        (package_of({}, FRONT, ONE), "'book/a.xhtml' is missing"),
        (package_of({}, item("a", "a.png", "image/png"), ONE), "'book/a.png' is missing"),
        (package_of({}, "", ONE), "its spine lists 'a', which its manifest lacks"),
        (package_of({}, FRONT, ""), "its spine is empty"),
        (package_of({}, "<", ONE), "'book/package.opf' is not readable XML"),
        (package_of({}, item("a", "a.pdf", "application/pdf", 'fallback="a"'), ONE), "no XHTML in its place"),
        (book_of(TEXT, **{"META-INF/container.xml": "<container/>"}), "it holds no package document"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_book_that_cannot_be_read_whole_is_refused(data, reason):
    with pytest.raises(WebbenchError, match=reason):
        read(data, None)


def test_the_limit_holds_for_all_chapters_together(monkeypatch):
    monkeypatch.setattr(limits, "BOOK_BYTES", 10_000)
    read(epub_of("a" * 6000), None)
    with pytest.raises(WebbenchError, match="it unpacks to more than 10,000 bytes"):
        read(epub_of("a" * 6000, "b" * 6000), None)


def test_a_page_cannot_be_selected():
    with pytest.raises(WebbenchError, match="a page of an EPUB cannot be selected"):
        read(book_of(TEXT), 2)
