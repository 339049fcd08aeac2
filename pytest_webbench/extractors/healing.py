"""Reading values from a page by CSS selector, and repairing a selector that no longer matches."""

import re
from collections.abc import Iterator
from html import escape
from itertools import islice, product
from typing import Any, NamedTuple

import cssselect
from cssselect import HTMLTranslator, SelectorError, parser
from lxml import etree

from ..cases.model import Selector
from ..errors import WebbenchError
from ..inputs.html_trees import Node, collapsed_text, parse_html
from ..inputs.quoting import one_line

_PLAIN_NAME = re.compile(r"[A-Za-z_][\w-]*", re.ASCII)
_CLASS_SPELLINGS = {"exact": ".{}", "partial": '[class*="{}"]'}
_LABELLING_ATTRIBUTES = ("data-", "itemprop", "name", "property")  # the starts of their names
_MOST_CANDIDATES = 10  # of the elements that have the expected value, later ones are not tried
_MOST_ANCESTORS = 3  # one that is further out is not tried as a context


def select(root: Node, css: str) -> list[Node]:
    """Return the elements that match a CSS selector, in the page's order."""
    try:
        return root.xpath(HTMLTranslator().css_to_xpath(css))  # type: ignore[no-any-return]
    except (SelectorError, etree.XPathError, ValueError, RuntimeError) as error:
        raise WebbenchError(f"the selector {css!r} is invalid: {error}") from None


def value_of(node: Node, field: Selector) -> str:
    """Return what a field takes from an element: its inner HTML, an attribute or its text."""
    if field.value == "html":
        children = (etree.tostring(child, method="html", encoding="unicode") for child in node)
        return escape(node.text or "", quote=False) + "".join(children)
    if field.value == "attribute":
        return node.get(field.attribute, "")
    return collapsed_text(node)


def values_of(nodes: list[Node], field: Selector, limit: int) -> list[str]:
    """Return the values that are not empty, of the first node, or of the first `limit` if the field takes many."""
    if not field.many:
        limit = 1
    values = [value_of(node, field) for node in nodes[:limit]]
    return list(filter(None, values))


def heal(root: Node, css: str) -> tuple[str, list[Node]] | None:
    """Return the narrowest repair of a selector that matches anything, with the elements that it matches."""
    repairs: list[str] = []
    for alternative in cssselect.parse(css):
        repairs += _repairs(alternative.parsed_tree)
    for repair in dict.fromkeys(repairs):
        if nodes := select(root, repair):
            return repair, nodes
    return None


def propose(html: str, field: Selector, wanted: object) -> str | None:
    """Return a selector that gives the expected value, or list of values, if that is still on the page."""
    wanted_values = wanted if isinstance(wanted, list) else [wanted]
    values = [one_line(str(value)) for value in wanted_values if value]
    root = parse_html(html)
    if not values:
        return None
    candidates = (node for node in root.iter() if one_line(value_of(node, field)) == values[0])
    first_candidates = list(islice(candidates, _MOST_CANDIDATES))
    for node in reversed(first_candidates):  # an element comes before the wrappers that have the same text
        for css in _selectors_for(node):
            selected = values_of(select(root, css), field, len(values) + 1)  # one more shows that it takes too many
            if [one_line(value) for value in selected] == values:
                return css
    return None


class _Step(NamedTuple):
    """One compound of a selector, such as `span.price[lang="en"]`."""

    tag: str
    classes: list[str]
    attributes: list[Any]
    rest: str  # ids and pseudo-classes, which are never loosened

    def css(self, *, with_tag: bool = True, classes: str = "exact", with_values: bool = True) -> str:
        """Return the step as CSS, if asked without its tag, with `partial` classes, or with bare attributes."""
        css = self.tag if with_tag else ""
        for name in self.classes:
            css += _CLASS_SPELLINGS[classes].format(name)
        for attribute in self.attributes:
            if with_values:
                css += _own_css(attribute)
            else:
                css += f"[{attribute.attrib}]"
        return css + self.rest


def _own_css(node: Any) -> str:
    """Return what one node of cssselect's tree adds to the selector inside it, such as `[lang="en"]`."""
    whole: str = node.canonical().removeprefix("*")
    inner: str = node.selector.canonical().removeprefix("*")
    return whole.removeprefix(inner)


def _parse_step(node: Any) -> _Step:
    """Return the step for a compound of cssselect's tree, in which each part wraps the parts before it."""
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


def _parse_steps(tree: Any) -> tuple[list[tuple[_Step, str]], _Step]:
    """Return the steps that lead up to a selector's last one, each with the combinator after it, and that last step."""
    if not isinstance(tree, parser.CombinedSelector):
        return [], _parse_step(tree)
    path, previous = _parse_steps(tree.selector)
    return [*path, (previous, tree.combinator.strip())], _parse_step(tree.subselector)


def _context(path: list[tuple[_Step, str]], classes: str) -> str:
    """Return the steps before the last one as CSS, such as `div.item > `."""
    context = ""
    for step, combinator in path:
        context += f"{step.css(classes=classes) or '*'} "
        if combinator:
            context += f"{combinator} "
    return context


def _loosened(step: _Step) -> Iterator[str]:
    """Yield the step as it was written, then ever looser. Some of these may be alike, or empty."""
    if not step.classes and not step.attributes:
        yield step.css()
        return
    for with_values, with_tag, classes in product((True, False), (True, False), ("exact", "partial")):
        yield step.css(with_tag=with_tag, classes=classes, with_values=with_values)


def _repairs(tree: Any) -> Iterator[str]:
    """Yield looser forms of a selector, narrowest first: partial class, bare attribute, then the tag alone."""
    path, last = _parse_steps(tree)
    contexts = [_context(path, "exact"), _context(path, "partial")]
    is_under_an_id = any("#" in step.rest for step, _ in path)
    can_stand_alone = last.tag or last.classes or last.attributes
    if can_stand_alone and not is_under_an_id:
        contexts.append("")
    for context, step in product(contexts, _loosened(last)):
        if step:
            yield context + step
    if last.tag:
        for context in contexts:
            yield context + last.tag + last.rest


def _tag(node: Node) -> str:
    """Return the element's tag, or `*` for one such as `o:p` that CSS would need escapes for."""
    tag = str(node.tag)
    return tag if _PLAIN_NAME.fullmatch(tag) else "*"


def _named_selectors(node: Node) -> Iterator[str]:
    """Yield a selector for the element by each of its ids, classes and labelling attributes."""
    tag = _tag(node)
    for sign, attribute in (("#", "id"), (".", "class")):
        for name in node.get(attribute, "").split():
            if _PLAIN_NAME.fullmatch(name):
                yield f"{tag}{sign}{name}"
    for key, value in node.items():
        if key.startswith(_LABELLING_ATTRIBUTES) and _PLAIN_NAME.fullmatch(key) and _PLAIN_NAME.fullmatch(value):
            yield f'{tag}[{key}="{value}"]'


def _position_selector(node: Node) -> str:
    earlier_siblings = list(node.itersiblings(preceding=True))
    return f"{_tag(node)}:nth-child({len(earlier_siblings) + 1})"


def _selectors_for(node: Node) -> Iterator[str]:
    """Yield selectors for an element, the most lasting first: by its names, within a named ancestor, by position."""
    ancestors = list(node.iterancestors())
    contexts = [""]
    for ancestor in ancestors[:_MOST_ANCESTORS]:
        contexts += [f"{selector} " for selector in _named_selectors(ancestor)]
    for context, selector in product(contexts, [*_named_selectors(node), _tag(node)]):
        yield context + selector
    below_the_root = [*reversed(ancestors[:-1]), node]
    yield " > ".join(map(_position_selector, below_the_root))
