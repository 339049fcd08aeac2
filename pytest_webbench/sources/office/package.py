"""The zip archive of an Office file: its XML parts, and the relationships that lead from one to another."""

import posixpath
import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import TypeAlias

from lxml import etree

from ...errors import WebbenchError
from ...inputs import limits
from ..archive import Archive

Element: TypeAlias = etree._Element

_OLE_SIGNATURE = bytes.fromhex("d0cf11e0a1b11ae1")
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")
_ROOT = ""  # the name under which the archive's own relationships are found


UNKNOWN = "\ufffd"  # stands for text that only Office can work out

_WHOLE_NUMBER = re.compile(r"-?[0-9]{1,18}")
_TRUE = ("1", "true", "on")


_MC = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
_STANDARD = ("http://schemas.openxmlformats.org/", "http://purl.oclc.org/ooxml/", "urn:schemas-microsoft-com:")
_MICROSOFT = "http://schemas.microsoft.com/office/"
# The extensions of Office 2007 to 2024 that hold text, or that Office requires for an alternative that does.
_EXTENSIONS = re.compile(
    r"""
    word/(2006|2010|2012|2018|2023)/wordml(/.+)?
    | word/(2015/wordml/symex|2016/wordml/cid|2020/wordml/sdtdatahash|2024/wordml/sdtformatlock)
    | word/2010/wordprocessing(Canvas|Drawing|Group|Ink|Shape)
    | (drawing|powerpoint)/(2010|2012|2014)/main
    | drawing/(2007/8/2/chart|(2014|2015/\d+/\d+|2016/\d+/\d+)/chartex)
    | spreadsheetml/(2009/9|2010/11)/(main|ac)
    """,
    re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class Relationship:
    kind: str  # the last word of its type, which the Strict and Transitional formats share
    target: str  # the name of a part or, if it is external, an address
    is_external: bool = False


@dataclass(frozen=True, slots=True)
class PackagePart:
    root: Element
    relationships: dict[str, Relationship]

    def targets(self, kind: str) -> list[str]:
        """Return the names of the related parts of one kind."""
        return [it.target for it in self.relationships.values() if it.kind == kind and not it.is_external]

    @property
    def addresses(self) -> dict[str, str]:
        """The targets outside the file, by their ids."""
        return {key: related.target for key, related in self.relationships.items() if related.is_external}

    def target_of(self, element: Element) -> str:
        """Return the name of the part that an element's `r:id` points to."""
        for name, value in element.items():
            if name.endswith("}id") and value in self.relationships and not self.relationships[value].is_external:
                return self.relationships[value].target
        raise WebbenchError("it refers to a part that is missing")


class Package:
    def __init__(self, data: bytes) -> None:
        if data.startswith(_OLE_SIGNATURE):
            if _ENCRYPTED_STREAM in data:
                raise WebbenchError("it is encrypted")
            raise WebbenchError("it is encrypted or in the old binary format")
        self._archive = Archive(data, "Office", limits.FILE_BYTES)
        self.passed_over: list[str] = []  # paragraphs of the parts read so far that only some programs show

    @property
    def has_pictures(self) -> bool:
        return any("/media/" in name for name in self._archive)

    def main_part(self, tag: str) -> PackagePart:
        """Return the part that holds the `document`, `presentation` or `workbook`."""
        for relationship in self._relationships(_ROOT).values():
            if relationship.kind == "officeDocument" and not relationship.is_external:
                part = self.part(relationship.target)
                if part.root.tag == tag:
                    return part
        raise WebbenchError(f"it holds no {tag}")

    def part(self, name: str) -> PackagePart:
        return PackagePart(self._parse(name), self._relationships(name))

    def related(self, part: PackagePart, kind: str) -> list[PackagePart]:
        return [self.part(name) for name in part.targets(kind)]

    def title(self) -> str:
        for relationship in self._relationships(_ROOT).values():
            if relationship.kind == "core-properties" and not relationship.is_external:
                return self._parse(relationship.target).findtext("title", "")
        return ""

    def _relationships(self, name: str) -> dict[str, Relationship]:
        folder, file = posixpath.split(name)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        if listing not in self._archive:
            return {}
        relationships = {}
        for element in self._parse(listing):
            kind = element.get("Type", "").rpartition("/")[2]
            if element.get("TargetMode") == "External":
                relationships[element.get("Id", "")] = Relationship(kind, element.get("Target", ""), is_external=True)
                continue
            target = posixpath.normpath(posixpath.join("/", folder, element.get("Target", "")))
            relationships[element.get("Id", "")] = Relationship(kind, target.lstrip("/"))
        return relationships

    def _parse(self, name: str) -> Element:
        content = self._archive.unpack(name)
        parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
        try:
            root = etree.fromstring(content, parser)
        except etree.XMLSyntaxError:
            raise WebbenchError(f"its part {name!r} is not readable XML") from None
        if root.getroottree().docinfo.doctype:
            raise WebbenchError(f"its part {name!r} has a DOCTYPE, which Office forbids")
        self.passed_over += resolve(root)
        simplify(root)
        return root


# Elements, without their namespaces, so that the Strict and Transitional formats read alike.


def simplify(root: Element) -> None:
    """Leave each tag its local name."""
    for element in root.iter():
        element.tag = str(element.tag).rpartition("}")[2]


def attribute(element: Element | None, name: str) -> str:
    """Return an attribute by its local name. It is empty if it or the element is absent."""
    if element is None:
        return ""
    for full_name, value in element.items():
        if full_name.rpartition("}")[2] == name:
            return value
    return ""


def setting(element: Element, path: str) -> str:
    """Return the `val` of the element at this path, which is how Word stores a property."""
    return attribute(element.find(path), "val")


def is_true(value: str | None) -> bool:
    return value in _TRUE


def is_on(switch: Element | None) -> bool:
    """Return whether a property of Word such as `<vanish/>` is present and not turned off."""
    return switch is not None and is_true(attribute(switch, "val") or "on")


def integer(value: str | None, default: int) -> int:
    if value and _WHOLE_NUMBER.fullmatch(value):
        return int(value)
    return default


def outermost(parent: Element, tags: Container[str]) -> Iterator[Element]:
    """Yield the descendants with these tags, through any wrappers, but not those inside one another."""
    open_elements = [iter(parent)]
    while open_elements:
        child = next(open_elements[-1], None)
        if child is None:
            open_elements.pop()
        elif child.tag in tags:
            yield child
        else:
            open_elements.append(iter(child))


def joined_text(element: Element) -> str:
    """Return the text of all the runs in an element."""
    return "".join(piece.text or "" for piece in element.iter("t"))


# Markup Compatibility (ECMA-376, part 3): which of a part's alternatives and extensions are shown.


def resolve(root: Element) -> list[str]:
    """Remove from a part what is not shown. Return the removed paragraphs that some program may show instead."""
    passed_over = []
    for alternatives in list(root.iter("{*}AlternateContent")):
        passed_over += _choose(alternatives)
    for owner in root.iterfind(f".//*[@{_MC}Ignorable]"):
        passed_over += _drop_ignorable(owner)
    passed_over += _drop_ignorable(root)
    etree.strip_tags(root, "{*}AlternateContent", "{*}Choice", "{*}Fallback")
    return passed_over


def _choose(alternatives: Element) -> list[str]:
    """Keep the first `Choice` whose namespaces are all understood, or else the `Fallback`, which requires none."""
    branches = list(alternatives.iterchildren("{*}Choice", "{*}Fallback"))
    chosen = next((branch for branch in branches if all(map(_is_understood, _namespaces(branch, "Requires")))), None)
    shown = set() if chosen is None else set(_paragraphs(chosen))
    passed_over = []
    for branch in branches:
        if branch is chosen:
            continue
        if all(map(_may_be_understood, _namespaces(branch, "Requires"))):  # by an older or a newer Office
            passed_over += [text for text in _paragraphs(branch) if text not in shown]
            if not shown:
                _keep_place(branch)
        alternatives.remove(branch)
    return passed_over


def _drop_ignorable(owner: Element) -> list[str]:
    """Remove the elements of unknown namespaces that `owner` calls ignorable, unless it asks for their content."""
    processed = set()
    for name in owner.get(f"{_MC}ProcessContent", "").split():
        prefix, _, local_name = name.partition(":")
        processed.add(f"{{{owner.nsmap.get(prefix)}}}{local_name}")
    passed_over: list[str] = []
    for namespace in _namespaces(owner, f"{_MC}Ignorable"):
        if not namespace or _is_understood(namespace) or f"{{{namespace}}}*" in processed:
            continue
        for element in list(owner.iterdescendants(f"{{{namespace}}}*")):
            parent = element.getparent()
            if parent is None or element.tag in processed:
                continue
            if _may_be_understood(namespace):
                passed_over += _paragraphs(element)
                _keep_place(element)
            parent.remove(element)
    return passed_over


def _keep_place(element: Element) -> None:
    """Put a run of unknown text before an element that is to be removed, if it holds a part of a paragraph's text."""
    if element.find(".//{*}p") is None and any(_paragraphs(element)):
        run = etree.Element("r")
        etree.SubElement(run, "t").text = UNKNOWN
        element.addprevious(run)


def _namespaces(element: Element, attribute: str) -> list[str]:
    """Return the namespaces whose prefixes an attribute lists. That of an undeclared prefix is empty."""
    return [element.nsmap.get(prefix, "") for prefix in element.get(attribute, "").split()]


def _is_understood(namespace: str) -> bool:
    if namespace.startswith(_MICROSOFT):
        return bool(_EXTENSIONS.fullmatch(namespace.removeprefix(_MICROSOFT)))
    return namespace.startswith(_STANDARD)


def _may_be_understood(namespace: str) -> bool:
    return namespace.startswith((_MICROSOFT, *_STANDARD))


def _paragraphs(element: Element) -> Iterator[str]:
    """Yield the texts of an element's paragraphs, or its own if it is a part of one."""
    for paragraph in list(element.iter("{*}p")) or [element]:
        if text := "".join(piece.text or "" for piece in paragraph.iter("{*}t")):
            yield text
