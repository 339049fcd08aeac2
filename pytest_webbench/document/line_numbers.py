"""The line numbers that highlighters set beside a page's code. They are no part of the code."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import turbohtml
from turbohtml import Element

_NAME = re.compile(
    r"line[-_]?(?:nos?|nrs?|num|numbers?|nums)(?![a-z])|gutter|(?:blob|crayon|code)-num|select-none|no-?select"
    r"|unselectable|(?<![a-z])(?:ln|lnt|lnum|gl)(?![a-z])",
    re.IGNORECASE,
)
_UNSELECTABLE = re.compile(r"user-select\s*:\s*none", re.IGNORECASE)
_NUMBERS = re.compile(r"\s*+\d[\d\s.:|│]*")
_NUMBER = re.compile(r"\d+")
_WORD = re.compile(r"[^\W\d]{3}")  # longer than a unit or the ending of an ordinal
_CODE = "pre, code"
_LISTINGS = "pre, code, [class*=code i], [class*=highlight i], [class*=crayon], [class*=hljs], [class*=language-]"
_MAY_BE_NAMED = "[class], [style], [aria-hidden]"
_ROW_PARTS = ("div", "td")
_WRAPPERS = 3  # so many elements may stand between a column of numbers and its code
_FEWEST_UNNAMED = 2  # a lone number is no count of lines
_LONGEST_NUMBER = 7  # digits


def line_numbers_in(root: Element | turbohtml.Document) -> dict[Element, Element]:
    """Return the elements that hold nothing but line numbers, each with the element that has them and their code."""
    gutters: dict[Element, Element] = {}
    for listing in _outermost(root.select(_LISTINGS)):
        gutters |= dict.fromkeys(_named_numbers(listing), listing)
    for listing in _outermost(root.select(_CODE)):
        gutters |= dict.fromkeys(_counted_rows(listing), listing)
    for listing in root.select("pre"):
        gutters |= _column_beside(listing)
    return gutters


def _outermost(elements: list[Element]) -> Iterator[Element]:
    known = set(elements)
    return (element for element in elements if known.isdisjoint(element.ancestors))


def _is_named(element: Element) -> bool:
    if element.attr("aria-hidden") == "true" or _UNSELECTABLE.search(element.attr("style") or ""):
        return True
    return bool(_NAME.search(element.attr("class") or ""))


def _named_numbers(listing: Element) -> Iterator[Element]:
    """Yield the numbers that a class or a style sets apart. A wrapper's class may only say that its code has some."""
    for element in listing.select(_MAY_BE_NAMED):
        if not _is_named(element) or not _NUMBERS.fullmatch(element.text):
            continue
        is_a_wrapper = element.tag != "td" and _is_or_has_code(element)
        if not is_a_wrapper and _is_beside_code(element):
            yield element


def _is_beside_code(element: Element) -> bool:
    """Return whether an element is in code, in the row of some, or in a small wrapper with some."""
    if element.closest(_CODE) is not None:
        return True
    cell = element.closest("td")
    around = [it for it in element.ancestors if isinstance(it, Element)][:_WRAPPERS]
    if cell is not None and isinstance(cell.parent, Element):
        return cell.parent.select_one(_LISTINGS) is not None
    return any(it.matches(_LISTINGS) and it.select_one(_CODE) is not None and not it.select_one("p") for it in around)


def _counted_rows(listing: Element) -> Iterator[Element]:
    """Yield the numbers that count a listing's rows. The code is in a box of its own, or would run into them."""
    by_look = defaultdict(list)
    for element in listing.select("*"):
        if _NUMBERS.fullmatch(element.text) and _opens_a_line(element):
            by_look[element.tag, element.attr("class"), element.attr("style")].append(element)
    for numbers in by_look.values():
        if any(map(_is_set_apart, numbers)) and _counts_lines(" ".join(number.text for number in numbers)):
            yield from numbers


def _opens_a_line(element: Element) -> bool:
    """Return whether an element has no text before it in its parent, or in its line."""
    for node in element.previous_siblings:
        if node.text or (isinstance(node, Element) and node.tag == "br"):
            return not node.text or node.text.endswith("\n")
    return True


def _is_set_apart(number: Element) -> bool:
    """Return whether only styles can keep a number from the code after it."""
    following = number.next_sibling
    if following is None:
        return False
    if isinstance(following, Element) and following.tag in _ROW_PARTS:
        return _previous_element(number) is None and not _NUMBERS.fullmatch(following.text)
    return number.text[-1].isdigit() and bool(_WORD.match(following.text))


def _column_beside(code: Element) -> dict[Element, Element]:
    """Return the column just before some code that has a number for each of its lines, with their holder."""
    element = code
    for _ in range(_WRAPPERS):
        parent, column = element.parent, _previous_element(element)
        if not isinstance(parent, Element):
            break
        if column is not None:
            return {column: parent} if _is_column_of(column, code) else {}
        element = parent
    return {}


def _is_column_of(column: Element, code: Element) -> bool:
    """Return whether an element numbers the lines of some code. A bare `pre` before it may be a program's output."""
    may_be_code = column.tag != "td" and _is_or_has_code(column) and not _is_named(column)
    if may_be_code or not _NUMBERS.fullmatch(column.text):
        return False
    text = " ".join(node.data for node in column.descendants if isinstance(node, turbohtml.Text))
    lines = max(len(code.text.strip("\n").splitlines()), len(code.select("br")), len(code.select(".line")))
    return _counts_lines(text) and abs(len(_NUMBER.findall(text)) - lines) <= 1


def _is_or_has_code(element: Element) -> bool:
    return element.matches(_CODE) or element.select_one(_CODE) is not None


def _previous_element(element: Element) -> Element | None:
    return next((node for node in element.previous_siblings if isinstance(node, Element)), None)


def _counts_lines(text: str) -> bool:
    """Return whether a text's numbers go up by one."""
    numbers = _NUMBER.findall(text)
    if len(numbers) < _FEWEST_UNNAMED or max(map(len, numbers)) > _LONGEST_NUMBER:
        return False
    return all(int(second) == int(first) + 1 for first, second in pairwise(numbers))
