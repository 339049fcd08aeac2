"""Repairs for a selector that no longer matches."""

import re
from collections.abc import Iterator
from itertools import islice, product
from typing import Any, NamedTuple

import cssselect
from cssselect import parser

from ..cases.model import Selector
from ..inputs.html_trees import Node, parse_html
from .css import select, value_of, values_of

_PLAIN_NAME = re.compile(r"[A-Za-z_][\w-]*", re.ASCII)


class _Step(NamedTuple):
    """One compound of a selector, such as `span.price[lang="en"]`."""

    tag: str
    classes: list[str]
    attributes: list[Any]
    rest: str  # ids and pseudo-classes, which are never loosened

    def css(self, *, tag: bool = True, classes: str = "exact", values: bool = True) -> str:
        spelled = {"exact": ".{}", "partial": '[class*="{}"]', "none": ""}[classes]
        attributes = [] if classes == "none" else self.attributes
        parts = [spelled.format(name) for name in self.classes]
        parts += [_own_css(it) if values else f"[{it.attrib}]" for it in attributes]
        return (self.tag if tag else "") + "".join(parts) + self.rest


def _own_css(node: Any) -> str:
    inner = node.selector.canonical()
    return str(node.canonical().removeprefix("*").removeprefix(inner.removeprefix("*")))


def _step(node: Any) -> _Step:
    classes: list[str] = []
    attributes: list[Any] = []
    rest = ""
    while not isinstance(node, parser.Element):
        if isinstance(node, parser.Class) and _PLAIN_NAME.fullmatch(node.class_name):
            classes.insert(0, node.class_name)
        elif isinstance(node, parser.Attrib):
            attributes.insert(0, node)
        else:
            rest = _own_css(node) + rest
        node = node.selector
    return _Step(node.element or "", classes, attributes, rest)


def _repairs(tree: Any) -> Iterator[str]:
    """From the narrowest to the widest: partial class, attribute without its value, then the tag alone."""
    path: list[tuple[_Step, str]] = []
    last = _step(tree.subselector if isinstance(tree, parser.CombinedSelector) else tree)
    while isinstance(tree, parser.CombinedSelector):
        combinator, tree = tree.combinator.strip(), tree.selector
        path.insert(0, (_step(tree.subselector if isinstance(tree, parser.CombinedSelector) else tree), combinator))
    contexts = [
        "".join(f"{step.css(classes=classes) or '*'} {combinator}".rstrip() + " " for step, combinator in path)
        for classes in ("exact", "partial")
    ]
    if not any("#" in step.rest for step, _ in path):
        contexts.append("")
    loosened = [
        last.css(tag=tag, classes=classes, values=values)
        for values, tag, classes in product((True, False), (True, False), ("exact", "partial"))
    ]
    if not last.classes and not last.attributes:
        loosened, contexts = [last.css()], contexts if last.tag else contexts[:2]
    yield from (context + step for context in contexts for step in loosened if step)
    if last.tag:
        yield from (context + last.css(classes="none") for context in contexts)


def heal(root: Node, css: str) -> tuple[str, list[Node]] | None:
    for repair in dict.fromkeys(repair for group in cssselect.parse(css) for repair in _repairs(group.parsed_tree)):
        if nodes := select(root, repair):
            return repair, nodes
    return None


def _descriptions(node: Node) -> list[str]:
    tag = str(node.tag) if _PLAIN_NAME.fullmatch(str(node.tag)) else "*"
    names = [f"#{name}" for name in node.get("id", "").split()] + [f".{name}" for name in node.get("class", "").split()]
    labels = [
        f'[{key}="{value}"]'
        for key, value in node.items()
        if key.startswith(("data-", "itemprop", "name", "property"))
        and _PLAIN_NAME.fullmatch(key)
        and _PLAIN_NAME.fullmatch(value)
    ]
    return [f"{tag}{it}" for it in (*(name for name in names if _PLAIN_NAME.fullmatch(name[1:])), *labels, "")]


def _position(node: Node) -> str:
    return f"*:nth-child({len(list(node.itersiblings(preceding=True))) + 1})".replace("*", _descriptions(node)[-1])


def propose(html: str, field: Selector, wanted: object) -> str | None:
    """A selector that gives the expected value, if that is still on the page."""
    values = [" ".join(str(value).split()) for value in (wanted if isinstance(wanted, list) else [wanted]) if value]
    root = parse_html(html)
    holders = (node for node in root.iter() if values and " ".join(value_of(node, field).split()) == values[0])
    for node in reversed(list(islice(holders, 10))):
        ancestors = list(node.iterancestors())
        outer = [f"{it} " for ancestor in ancestors[:3] for it in _descriptions(ancestor)[:-1]]
        path = " > ".join(map(_position, [*ancestors[-2::-1], node]))
        for css in (*(context + it for context in ("", *outer) for it in _descriptions(node)), path):
            if [" ".join(it.split()) for it in values_of(select(root, css), field, len(values) + 1)] == values:
                return css
    return None
