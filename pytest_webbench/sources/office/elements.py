"""Office XML without its namespaces, so that the Strict and Transitional formats read alike."""

import re
from collections.abc import Container, Iterator
from typing import TypeAlias

from lxml import etree

Element: TypeAlias = etree._Element

UNKNOWN = "\ufffd"  # stands for text that only Office can work out

_WHOLE_NUMBER = re.compile(r"-?[0-9]{1,18}")
_TRUE = ("1", "true", "on")


def simplify(root: Element) -> None:
    """Leave each tag its local name."""
    for element in root.iter():
        element.tag = str(element.tag).rpartition("}")[2]


def attribute(element: Element | None, name: str) -> str:
    """An attribute by its local name. It is empty if it or the element is absent."""
    if element is None:
        return ""
    for full_name, value in element.items():
        if full_name.rpartition("}")[2] == name:
            return value
    return ""


def setting(element: Element, path: str) -> str:
    """The `val` of the element at this path, which is how Word stores a property."""
    return attribute(element.find(path), "val")


def is_true(value: str | None) -> bool:
    return value in _TRUE


def is_on(switch: Element | None) -> bool:
    """Whether a property of Word such as `<vanish/>` is present and not turned off."""
    return switch is not None and is_true(attribute(switch, "val") or "on")


def integer(value: str | None, default: int) -> int:
    if value and _WHOLE_NUMBER.fullmatch(value):
        return int(value)
    return default


def outermost(parent: Element, tags: Container[str]) -> Iterator[Element]:
    """The descendants with these tags, through any wrappers, but not those inside one another."""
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
    """The text of all the runs in an element."""
    return "".join(piece.text or "" for piece in element.iter("t"))
