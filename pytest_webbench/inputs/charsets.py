"""The character encodings of pages."""

import re

_NOT_UTF8 = r"""(\s*=\s*["']?\s*)(?!utf-8\b)[\w:.-]+"""
_META_LABEL = re.compile(rf"<(?i:(meta\b[^<>]*?\bcharset){_NOT_UTF8})")
_XML_LABEL = re.compile(rf"(\s*<\?xml\b[^<>]*?\bencoding){_NOT_UTF8}", re.IGNORECASE)
_CHARACTERS_PER_STRAY_BYTE = 2  # with no more good characters than this for each bad byte, a page is not UTF-8


def as_text(data: bytes) -> str:
    """Decode a page as a browser does, except that valid UTF-8 outranks the encoding that the page declares.

    An editor that saves a page as UTF-8 leaves the old declaration in it.
    """
    _encoding, text = _decoded(data)
    return text


def encoding_of(data: bytes) -> str:
    """Return the encoding in which `as_text` reads these bytes."""
    encoding, _text = _decoded(data)
    return encoding


def declared_encoding(data: bytes) -> str | None:
    """Return the encoding that a page names near its start, where browsers and parsers look for it."""
    from w3lib.encoding import html_body_declared_encoding

    return html_body_declared_encoding(data)


def _decoded(data: bytes) -> tuple[str, str]:
    """Return the encoding and the text of a page."""
    from w3lib.encoding import html_to_unicode

    served_as = "charset=utf-8" if _is_utf8_beyond_ascii(data) else None
    return html_to_unicode(served_as, data)


def _is_utf8_beyond_ascii(data: bytes) -> bool:
    """Whether the bytes hold enough non-ASCII characters in valid UTF-8 to be taken for UTF-8.

    ASCII proves nothing, since ISO-2022-JP is written in it, and a stray byte disproves nothing.
    """
    text = data.decode(errors="ignore")
    stray_bytes = len(data) - len(text.encode())
    if not stray_bytes:
        return not text.isascii()
    without_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return without_ascii > _CHARACTERS_PER_STRAY_BYTE * stray_bytes


def labelled_utf8(html: str) -> str:
    """Return the page with UTF-8 in place of the encoding that it declares, so that it can be passed on as UTF-8."""
    if label := _XML_LABEL.match(html):
        html = f"{label[1]}{label[2]}utf-8{html[label.end() :]}"
    return _META_LABEL.sub(r"<\1\2utf-8", html)
