"""Markup Compatibility (ECMA-376, part 3): which of a part's alternatives and extensions are shown."""

import re
from collections.abc import Iterator

from lxml import etree

from .elements import UNKNOWN, Element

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
    """The namespaces whose prefixes an attribute lists. That of an undeclared prefix is empty."""
    return [element.nsmap.get(prefix, "") for prefix in element.get(attribute, "").split()]


def _is_understood(namespace: str) -> bool:
    if namespace.startswith(_MICROSOFT):
        return bool(_EXTENSIONS.fullmatch(namespace.removeprefix(_MICROSOFT)))
    return namespace.startswith(_STANDARD)


def _may_be_understood(namespace: str) -> bool:
    return namespace.startswith((_MICROSOFT, *_STANDARD))


def _paragraphs(element: Element) -> Iterator[str]:
    """The texts of an element's paragraphs, or its own if it is a part of one."""
    for paragraph in list(element.iter("{*}p")) or [element]:
        if text := "".join(piece.text or "" for piece in paragraph.iter("{*}t")):
            yield text
