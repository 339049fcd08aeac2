"""The zip archive of an Office file: its XML parts, and the relationships that lead from one to another."""

import io
import posixpath
import zipfile
import zlib
from dataclasses import dataclass
from urllib.parse import unquote

from lxml import etree

from ...errors import LimitError, WebbenchError
from ...inputs import limits
from . import compatibility
from .elements import Element, simplify

_OLE_SIGNATURE = bytes.fromhex("d0cf11e0a1b11ae1")
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")
_ENCRYPTED_FLAG = 1
_COMPRESSIONS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # Office allows no other
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OverflowError, ValueError)
_ROOT = ""  # the name under which the archive's own relationships are found


@dataclass(frozen=True, slots=True)
class Relationship:
    kind: str  # the last word of its type, which the Strict and Transitional formats share
    target: str


@dataclass(frozen=True, slots=True)
class Part:
    root: Element
    relationships: dict[str, Relationship]

    def targets(self, kind: str) -> list[str]:
        """The names of the related parts of one kind."""
        return [related.target for related in self.relationships.values() if related.kind == kind]

    def target_of(self, element: Element) -> str:
        """The name of the part that an element's `r:id` points to."""
        for name, value in element.items():
            if name.endswith("}id") and value in self.relationships:
                return self.relationships[value].target
        raise WebbenchError("it refers to a part that is missing")


class Package:
    def __init__(self, data: bytes) -> None:
        if data.startswith(_OLE_SIGNATURE):
            if _ENCRYPTED_STREAM in data:
                raise WebbenchError("it is encrypted")
            raise WebbenchError("it is encrypted or in the old binary format")
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(data))
        except _ZIP_ERRORS:
            raise WebbenchError("it is not a zip archive") from None
        self._entries = {_key(entry.filename): entry for entry in self._archive.infolist()}
        self._unpacked_bytes = 0
        self.passed_over: list[str] = []  # paragraphs of the parts read so far that only some programs show

    @property
    def has_pictures(self) -> bool:
        return any("/media/" in name for name in self._entries)

    def main_part(self, tag: str) -> Part:
        """The part that holds the `document`, `presentation` or `workbook`."""
        for relationship in self._relationships(_ROOT).values():
            if relationship.kind == "officeDocument":
                part = self.part(relationship.target)
                if part.root.tag == tag:
                    return part
        raise WebbenchError(f"it holds no {tag}")

    def part(self, name: str) -> Part:
        return Part(self._parse(name), self._relationships(name))

    def related(self, part: Part, kind: str) -> list[Part]:
        return [self.part(name) for name in part.targets(kind)]

    def title(self) -> str:
        for relationship in self._relationships(_ROOT).values():
            if relationship.kind == "core-properties":
                return self._parse(relationship.target).findtext("title", "")
        return ""

    def _relationships(self, name: str) -> dict[str, Relationship]:
        folder, file = posixpath.split(name)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        if _key(listing) not in self._entries:
            return {}
        relationships = {}
        for element in self._parse(listing):
            if element.get("TargetMode") == "External":
                continue
            kind = element.get("Type", "").rpartition("/")[2]
            target = posixpath.normpath(posixpath.join("/", folder, element.get("Target", "")))
            relationships[element.get("Id", "")] = Relationship(kind, target.lstrip("/"))
        return relationships

    def _parse(self, name: str) -> Element:
        content = self._unpack(name)
        parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
        try:
            root = etree.fromstring(content, parser)
        except etree.XMLSyntaxError:
            raise WebbenchError(f"its part {name!r} is not readable XML") from None
        if root.getroottree().docinfo.doctype:
            raise WebbenchError(f"its part {name!r} has a DOCTYPE, which Office forbids")
        self.passed_over += compatibility.resolve(root)
        simplify(root)
        return root

    def _unpack(self, name: str) -> bytes:
        entry = self._entries.get(_key(name))
        if entry is None:
            raise WebbenchError(f"its part {name!r} is missing")
        if entry.flag_bits & _ENCRYPTED_FLAG:
            raise WebbenchError("it is encrypted")
        if entry.compress_type not in _COMPRESSIONS:
            raise WebbenchError(f"its part {name!r} is compressed in a way that Office forbids")
        # Each reading counts, so that many references to one part cannot multiply the work.
        self._unpacked_bytes += entry.file_size
        if self._unpacked_bytes > limits.FILE_BYTES:
            raise LimitError(f"it unpacks to more than {limits.FILE_BYTES:,} bytes")
        try:
            with self._archive.open(entry) as stream:
                return stream.read(entry.file_size)  # the stated size may be false
        except _ZIP_ERRORS:
            raise WebbenchError(f"its part {name!r} is damaged") from None


def _key(name: str) -> str:
    """Part names ignore case, and writers differ on escapes and slashes."""
    return unquote(name).replace("\\", "/").lstrip("/").lower()
