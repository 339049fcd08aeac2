"""Small EPUB files for tests."""

import io
import zipfile
from collections.abc import Mapping

CONTAINER = """<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container" version="1.0"><rootfiles>
<rootfile full-path="print.pdf" media-type="application/pdf"/>
<rootfile full-path="book/package.opf" media-type="application/oebps-package+xml"/>
</rootfiles></container>"""
METADATA = """<dc:title>The Salt Road</dc:title><dc:creator>Mara Quill</dc:creator><dc:language>en</dc:language>
<dc:description>An account of the carriers. It is told from their own ledgers.</dc:description>"""
XHTML_TYPE = "application/xhtml+xml"


def xhtml(body: str, head: str = "<title/>") -> str:
    """Return a chapter whose body starts on line 4."""
    namespaces = 'xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops"'
    return f'<?xml version="1.0"?>\n<html {namespaces}>\n<head>{head}</head><body>\n{body}\n</body></html>'


def item(identity: str, href: str, media_type: str = XHTML_TYPE, more: str = "") -> str:
    return f'<item id="{identity}" href="{href}" media-type="{media_type}" {more}/>'


def package_of(files: Mapping[str, str | bytes], manifest: str, spine: str, guide: str = "") -> bytes:
    """Return an EPUB of files, by their names in the archive. Its package document is in the folder `book`."""
    package = f"""<package xmlns="http://www.idpf.org/2007/opf" xmlns:dc="http://purl.org/dc/elements/1.1/">
    <metadata>{METADATA}</metadata><manifest>{manifest}</manifest><spine>{spine}</spine><guide>{guide}</guide>
    </package>"""
    parts = {"mimetype": "application/epub+zip", "META-INF/container.xml": CONTAINER, "book/package.opf": package}
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in {**parts, **files}.items():
            archive.writestr(name, content)
    return stream.getvalue()


def epub_of(*bodies: str, non_linear: int | None = None, unlisted: int | None = None, guide: str = "") -> bytes:
    """Return an EPUB of chapters from `1.xhtml` on, which the archive and the manifest have in reverse order.

    `non_linear` is the number of a chapter outside the reading order, and `unlisted` of one that is not in the spine.
    """
    chapters = dict(enumerate(bodies, 1))
    files = {f"book/{number}.xhtml": xhtml(chapters[number]) for number in reversed(chapters)}
    manifest = "".join(item(f"c{number}", f"{number}.xhtml") for number in reversed(chapters))
    spine = ""
    for number in chapters:
        if number != unlisted:
            spine += f'<itemref idref="c{number}" linear="{"no" if number == non_linear else "yes"}"/>'
    return package_of(files, manifest, spine, guide)
