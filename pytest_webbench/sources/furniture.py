"""Which elements of a web page say of themselves that they are not its content."""

import re

from turbohtml import Element

from ..document.tags import HEADINGS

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
_LABEL_WORDS = 3
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def is_furniture(element: Element) -> bool:
    if element.tag in _TAGS or element.attr("role") in _ROLES:
        return True
    names = f"{element.attr('class') or ''} {element.attr('id') or ''}"
    return any(map(_names_furniture, names.split()))


def _names_furniture(name: str) -> bool:
    words = {word.lower() for word in _WORD.findall(name)}
    return bool(words & _NAMES) and not words & _STATES and not words & _EMBEDDED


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
