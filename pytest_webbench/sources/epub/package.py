"""An EPUB's container and package document: which files are its chapters, and in which order."""

import posixpath
from collections.abc import Iterator
from html import escape
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree

from ...errors import WebbenchError
from ...inputs import limits
from ...inputs.charsets import as_text
from ..archive import Archive, part_key
from ..records import Chapter, Reading
from .xhtml import as_html, parse_xml

_CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"
_PACKAGE_TYPE = "application/oebps-package+xml"
_NCX_TYPE = "application/x-dtbncx+xml"
_SVG_TYPE = "image/svg+xml"
_HTML_TYPES = ("application/xhtml+xml", "text/html", "text/x-oeb1-document")
_FRONT_PAGES = ("cover", "title-page", "toc")  # as EPUB 2's guide names them


class _Item(NamedTuple):
    """A file that the manifest lists."""

    file: str
    media_type: str
    fallback: str  # the id of an item to show in its place
    is_navigation: bool


def read(data: bytes, page: int | None) -> Reading:
    """Return a book's chapters. The message of a `WebbenchError` completes "the source is no witness: ..."."""
    if page is not None:
        raise WebbenchError("a page of an EPUB cannot be selected")
    package = _Package(Archive(data, "EPUB", limits.BOOK_BYTES))
    chapters = list(package.chapters())
    if not chapters:
        raise WebbenchError("its spine is empty")
    other_texts = [*package.metadata(), *package.markup_outside(chapters)]
    return Reading([], chapters=chapters, other_text="\n".join(other_texts))


class _Package:
    """The default rendition of a book, which is the first that its container lists."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        name = self._package_name()
        self._folder = posixpath.dirname(name)
        self._root = self._parse(name)
        self._manifest = {item.get("id"): self._item(item) for item in self._root.iterfind("{*}manifest/{*}item")}
        self._encrypted = self._encrypted_files()

    def _parse(self, name: str) -> etree._Element:
        return parse_xml(self._archive.unpack(name), name)

    def _package_name(self) -> str:
        for rootfile in self._parse(_CONTAINER).iter("{*}rootfile"):
            if rootfile.get("media-type", _PACKAGE_TYPE) == _PACKAGE_TYPE:
                return _resolved("", rootfile.get("full-path", ""))
        raise WebbenchError("it holds no package document")

    def _item(self, element: etree._Element) -> _Item:
        file = _resolved(self._folder, element.get("href", ""))
        media_type = element.get("media-type", "").partition(";")[0].strip().lower()
        is_navigation = "nav" in element.get("properties", "").split()
        return _Item(file, media_type, element.get("fallback", ""), is_navigation)

    def _encrypted_files(self) -> set[str]:
        """Return the keys of the encrypted files. Obfuscated fonts are among them, but are never read."""
        if _ENCRYPTION not in self._archive:
            return set()
        references = self._parse(_ENCRYPTION).iter("{*}CipherReference")
        return {part_key(_resolved("", reference.get("URI", ""))) for reference in references}

    def chapters(self) -> Iterator[Chapter]:
        """Yield the items of the spine in its order. One that it lists again is read once."""
        front_pages = self._front_pages()
        files = set()
        for reference in self._root.iterfind("{*}spine/{*}itemref"):
            item = self._shown_item(reference.get("idref", ""))
            if item.file in files:
                continue
            files.add(item.file)
            yield Chapter(
                item.file,
                self._html_of(item),
                is_optional=reference.get("linear") == "no" or item.media_type not in _HTML_TYPES,
                is_front_page=item.is_navigation or item.file in front_pages,
            )

    def _front_pages(self) -> set[str]:
        """Return the files that the guide calls a cover, a title page or contents. A fragment names only a part of one."""
        references = self._root.iterfind("{*}guide/{*}reference")
        addresses = [reference.get("href", "") for reference in references if reference.get("type") in _FRONT_PAGES]
        return {_resolved(self._folder, address) for address in addresses if "#" not in address}

    def _shown_item(self, identity: str) -> _Item:
        """Return the first XHTML or SVG item among an item and its fallbacks, or else the item itself."""
        if identity not in self._manifest:
            raise WebbenchError(f"its spine lists {identity!r}, which its manifest lacks")
        untried = identity
        tried = set()
        while untried in self._manifest and untried not in tried:
            tried.add(untried)
            item = self._manifest[untried]
            if item.media_type in (*_HTML_TYPES, _SVG_TYPE):
                return item
            untried = item.fallback
        return self._manifest[identity]

    def _html_of(self, item: _Item) -> str:
        if part_key(item.file) in self._encrypted:
            raise WebbenchError("it is encrypted")
        if item.media_type in (*_HTML_TYPES, _SVG_TYPE):
            return as_html(self._archive.unpack(item.file), item.file)
        if not item.media_type.startswith("image/"):
            raise WebbenchError(f"its part {item.file!r} has the type {item.media_type!r}, and no XHTML in its place")
        if item.file not in self._archive:
            raise WebbenchError(f"its part {item.file!r} is missing")
        return f'<img src="{escape(item.file)}">'

    def metadata(self) -> Iterator[str]:
        """Yield the title, the authors and each other value of the metadata. A description often holds HTML."""
        for element in self._root.iterfind("{*}metadata//{*}*"):
            yield element.text or element.get("content", "")

    def markup_outside(self, chapters: list[Chapter]) -> Iterator[str]:
        """Yield the markup of the files with text that the spine leaves out, such as the navigation document."""
        in_spine = {chapter.file for chapter in chapters}
        for item in self._manifest.values():
            has_text = item.media_type in (*_HTML_TYPES, _NCX_TYPE)
            is_readable = item.file in self._archive and part_key(item.file) not in self._encrypted
            if has_text and is_readable and item.file not in in_spine:
                yield as_text(self._archive.unpack(item.file))


def _resolved(folder: str, address: str) -> str:
    """Return the name in the archive of the file that an address leads to from a folder."""
    path = unquote(address.partition("#")[0])
    return posixpath.normpath(posixpath.join("/", folder, path)).lstrip("/")
