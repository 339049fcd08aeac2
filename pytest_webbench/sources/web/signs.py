"""Which elements of a web page say of themselves that they are not its content."""

import re

from turbohtml import Element

from ...document.tags import HEADINGS

_TAGS = frozenset(("nav", "footer", "menu", "button", "select", "dialog"))
_ROLES = frozenset("navigation contentinfo banner search menu menubar toolbar dialog alertdialog".split())  # noqa: SIM905
_NAMES = frozenset(
    """nav navbar navigation menu breadcrumb breadcrumbs pagination pager sidebar footer masthead toolbar
    comment comments commentlist disqus respond share shares sharing sharedaddy social related relatedposts recommended
    recommendations recirc trending popular newsletter subscribe subscription signup login promo ad ads advert adverts
    advertisement advertising sponsored outbrain taboola cookie cookies consent modal popup""".split()  # noqa: SIM905
)
_EMBEDDED = frozenset(("embed", "tweet"))  # a quoted post is content, though its wrapper is called `social`
_STATES = frozenset(("has", "with", "no", "not", "without", "tag", "category"))  # as in `has-sidebar`
_CITING = ("blockquote", "figure")
_CLUTTER = re.compile(
    r"sr-only|visually-?hidden|screen-?reader|tooltip|\bicons?\b|line-?n(?:o|umber)|\b(?:reference|ln|hidden)\b|cf_email",
    re.IGNORECASE,
)
_LABEL_WORDS = 3
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def is_furniture(element: Element) -> bool:
    if element.tag == "footer" and isinstance(element.parent, Element) and element.parent.tag in _CITING:
        return False
    if element.tag in _TAGS or element.attr("role") in _ROLES:
        return True
    names = (element.attr("class") or "").split()
    if not _is_named_by_its_heading(element):
        names.append(element.attr("id") or "")
    return any(words & _NAMES and not words & _STATES and not words & _EMBEDDED for words in map(_words_of, names))


def _words_of(name: str) -> set[str]:
    return {word.lower() for word in _WORD.findall(name)}


def _is_named_by_its_heading(element: Element) -> bool:
    """As `related-work` is, in a manual or a paper."""
    return element.tag in HEADINGS or (element.tag == "section" and "comments" not in (element.attr("id") or ""))


def is_clutter(element: Element) -> bool:
    """Whether it stands in a line without being a part of it, as an icon, a tooltip or a line's number does."""
    if element.tag == "rt" or element.attr("aria-hidden") == "true" or element.attr("role") == "tooltip":
        return True
    if element.tag == "button" or _CLUTTER.search(element.attr("class") or ""):
        return True
    return is_furniture(element) and element.closest("pre, code") is None  # highlighters have a class `comment`


def heads_furniture(element: Element) -> bool:
    """Whether it is a heading with furniture under it, and hardly any other words."""
    if element.tag not in HEADINGS:
        return False
    words = 0
    for sibling in element.next_siblings:
        if isinstance(sibling, Element) and is_furniture(sibling):
            return True
        if not isinstance(sibling, Element) or sibling.tag not in ("script", "style"):
            words += len(sibling.text.split())
        if words > _LABEL_WORDS:
            break
    return False
