"""The zip archive of an Office file or an EPUB, unpacked part by part and within a limit."""

import io
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import unquote

from ..errors import LimitError, WebbenchError

_ENCRYPTED_FLAG = 1
_UTF8_NAME_FLAG = 0x800
_COMPRESSIONS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # neither standard allows another
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OverflowError, ValueError)


class Archive:
    """The parts of a file. `standard` names its format in messages, and `most_bytes` limits all that is unpacked."""

    def __init__(self, data: bytes, standard: str, most_bytes: int) -> None:
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _ZIP_ERRORS:
            raise WebbenchError("it is not a zip archive") from None
        self._entries = {part_key(_name_of(entry)): entry for entry in self._zip.infolist()}
        self._standard, self._most_bytes = standard, most_bytes
        self._unpacked_bytes = 0

    def __contains__(self, name: str) -> bool:
        return part_key(name) in self._entries

    def __iter__(self) -> Iterator[str]:
        """Yield the name of each part, as it is compared."""
        return iter(self._entries)

    def unpack(self, name: str) -> bytes:
        """Return a part's bytes. Refuse one that is missing, encrypted, damaged or past the limit."""
        entry = self._entries.get(part_key(name))
        if entry is None:
            raise WebbenchError(f"its part {name!r} is missing")
        if entry.flag_bits & _ENCRYPTED_FLAG:
            raise WebbenchError("it is encrypted")
        if entry.compress_type not in _COMPRESSIONS:
            raise WebbenchError(f"its part {name!r} is compressed in a way that {self._standard} forbids")
        # Each reading counts, so that many references to one part cannot multiply the work.
        self._unpacked_bytes += entry.file_size
        if self._unpacked_bytes > self._most_bytes:
            raise LimitError(f"it unpacks to more than {self._most_bytes:,} bytes")
        try:
            with self._zip.open(entry) as stream:
                return stream.read(entry.file_size)  # the stated size may be false
        except _ZIP_ERRORS:
            raise WebbenchError(f"its part {name!r} is damaged") from None


def part_key(name: str) -> str:
    """Return a part's name as it is compared. Case is ignored, and writers differ on escapes, accents and slashes."""
    path = unquote(name).replace("\\", "/").lstrip("/")
    return unicodedata.normalize("NFC", path).lower()


def _name_of(entry: zipfile.ZipInfo) -> str:
    """Return an entry's name. Many writers store it in UTF-8 without the flag that says so."""
    if not entry.flag_bits & _UTF8_NAME_FLAG:
        with suppress(UnicodeError):
            return entry.filename.encode("cp437").decode()
    return entry.filename
