"""What an element says of itself by its tag, its ARIA role, its classes and its id."""

import re
from functools import lru_cache
from typing import NamedTuple

from turbohtml import Element

from ...document.tags import HEADINGS
from ..model import NAVIGATION, Role

COMMENTS, CONSENT, FOOTER, CAPTIONS = "comments", "consent notice", "footer", "captions"
ADVERTS, SHARING, SIGN_UP, RELATED = "adverts", "sharing", "sign-up", "related links"
NAMES_CACHED = 4096

Look = tuple[str, tuple[str, ...]]  # a tag and its lasting classes


class Sign(NamedTuple):
    """The name of a region, and the role of its blocks if it lies outside the page's body."""

    region: str
    role: Role
    is_declared: bool = False  # by a tag or an ARIA role. A class may only describe a layout, as `sidebar-left` does.


CONSENT_SIGN = Sign(CONSENT, Role.FURNITURE)
# The names and prefixes that consent managers give their elements.
_CONSENT_MANAGERS = (
    "onetrust optanon cookiebot cookieyes cky cookieconsent cookielaw cookiefirst cookiescript cookiehub didomi cmplz"
    " cmpbox cmpwrapper usercentrics iubenda osano truste trustarc klaro borlabs termly tarteaucitron axeptio orejime"
    " evidon sourcepoint"
)
_BY_TAG = {
    "nav": Sign(NAVIGATION, Role.FURNITURE, True),
    "footer": Sign(FOOTER, Role.FURNITURE, True),
    "figcaption": Sign(CAPTIONS, Role.OPTIONAL, True),
    "aside": Sign("sidebar", Role.OPTIONAL, True),
    "noscript": Sign("text without scripts", Role.OPTIONAL, True),
    "dialog": Sign("pop-up", Role.LIKELY_FURNITURE, True),
    **dict.fromkeys(("button", "select", "menu"), Sign("controls", Role.LIKELY_FURNITURE, True)),
}
_BY_ARIA_ROLE = {
    **dict.fromkeys(("navigation", "menu", "menubar"), _BY_TAG["nav"]),
    **dict.fromkeys(("dialog", "alertdialog"), _BY_TAG["dialog"]),
    **dict.fromkeys(("search", "toolbar"), _BY_TAG["button"]),
    "contentinfo": _BY_TAG["footer"],
    "complementary": _BY_TAG["aside"],
    "banner": Sign("site header", Role.LIKELY_FURNITURE, True),
}
# The words of classes and ids. Where an element has several, the earliest entry holds.
_WORDS_BY_SIGN = {
    Sign(COMMENTS, Role.LIKELY_FURNITURE): "comment comments commentlist disqus respond kommentare commentaires",
    CONSENT_SIGN: f"cookie cookies consent gdpr ccpa cookiebar cookiebanner cookienotice {_CONSENT_MANAGERS}",
    Sign(SHARING, Role.FURNITURE): "share shares sharing sharedaddy sharebar sharethis addthis addtoany shariff",
    Sign(ADVERTS, Role.FURNITURE): "ad ads advert adverts advertisement advertising adsense outbrain taboola",
    Sign(SIGN_UP, Role.FURNITURE): "newsletter subscribe signup",
    Sign(RELATED, Role.FURNITURE): "related relatedposts recirc yarpp",
    Sign(NAVIGATION, Role.FURNITURE): "nav navbar navigation menu submenu breadcrumb breadcrumbs pagination pager",
    Sign(FOOTER, Role.FURNITURE): "footer",
    Sign(SHARING, Role.LIKELY_FURNITURE): "social",
    Sign(ADVERTS, Role.LIKELY_FURNITURE): "promo sponsored",
    Sign(SIGN_UP, Role.LIKELY_FURNITURE): "subscription login",
    Sign(RELATED, Role.LIKELY_FURNITURE): "recommended recommendations trending popular",
    Sign("pop-up", Role.LIKELY_FURNITURE): "modal popup",
    Sign("site header", Role.LIKELY_FURNITURE): "masthead",
    Sign("controls", Role.LIKELY_FURNITURE): "toolbar",
    Sign("sidebar", Role.LIKELY_FURNITURE): "sidebar",
    Sign(CAPTIONS, Role.OPTIONAL): "caption credit credits",
    Sign("pull quotes", Role.OPTIONAL): "pullquote",
    Sign("byline", Role.OPTIONAL): "byline author bio dateline",
}
_WORDS_OF_SIGNS = [(sign, frozenset(words.split())) for sign, words in _WORDS_BY_SIGN.items()]
# A name with one of these is no sign: it tells a state, as `has-sidebar` does, or wraps a quoted post.
_NO_SIGN_WORDS = frozenset("has with no not without tag category embed tweet enabled free".split())  # noqa: SIM905


class _Support(NamedTuple):
    """What shows that an ambiguous word names furniture: its element's names, its text, or something in it."""

    names: re.Pattern[str]
    text: re.Pattern[str]
    selector: str


_CONSENT_SUPPORT = _Support(
    re.compile(r"banner|bar\b|notic|notif|law|policy|pop|modal|overlay|dialog|message|warn|alert|accept|hinweis", re.I),
    re.compile(r"\buses? (?:\w+ )?cookies|consent|accept|privacy|policy|\b(?:web)?site\b|akzept|datenschutz", re.I),
    "button",
)
_SHARING_SUPPORT = _Support(
    re.compile(r"(?:^|\s)share(?:\s|$)|social|post|article|entry|story|button|btn|bar\b|tool|icon|link|count", re.I),
    re.compile(r"^[\W\d]*(?:shares?\W*)?$|share (?:this|on|via)|sharing|tweet|facebook|twitter", re.I),
    "a, button",
)
_MENU_SUPPORT = _Support(
    re.compile(r"nav|site|header|footer|mobile|toggle|drop", re.I),
    re.compile(r"^\W*(?:menu\W*)?$", re.I),
    "a, button, select",
)
# A page may also be about baking, stocks or dinner.
_AMBIGUOUS_WORDS = {
    **dict.fromkeys(("cookie", "cookies"), _CONSENT_SUPPORT),
    **dict.fromkeys(("share", "shares"), _SHARING_SUPPORT),
    "menu": _MENU_SUPPORT,
}
_WORD_OF_A_NAME = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_HASH = re.compile(r"[A-Za-z]*\d[A-Za-z\d]*[A-Za-z][A-Za-z\d]*")  # its letters may spell `ad` by chance
_GENERATED = re.compile(r"\d{2}|\d[A-Za-z]")  # in a name that differs from page to page
_NEVER_SIGNED = frozenset(("html", "body", "main"))
_HAS_ITS_OWN_FOOTER = "article, blockquote, figure, table"
_CLUTTER = re.compile(
    r"sr-only|visually-?hidden|screen-?reader|tool-?tip|popover|rollover|line-?n(?:o|umber)|headerlink"
    r"|editsection|\b(?:ln|hidden)\b|cf_email",
    re.IGNORECASE,
)
_ICON = re.compile(r"\bicons?\b", re.IGNORECASE)
_MOST_ICON_WORDS = 3  # with more, it is the text beside an icon
_LABEL_WORDS = 3  # so many may stand between a heading and the region that it introduces
_LAZY_ADDRESSES = ("data-src", "data-lazy-src", "data-original", "data-srcset", "data-lazy-srcset")
_BLANK_IMAGE = re.compile(r"(?:^|/)(?:blank|spacer|pixel|transparent|1x1|[\w-]*placeholder[\w-]*)\.(?:gif|png|svg)\b")


def sign_of(element: Element) -> Sign | None:
    """Return the region that an element says it is, if any."""
    tag = element.tag
    if tag in _NEVER_SIGNED:
        return None
    declared = _BY_TAG.get(tag) or _BY_ARIA_ROLE.get(element.attr("role") or "")
    sign = _sign_by_names(element, element.attr("class") or "")
    if not sign and (identity := element.attr("id")) and not _is_named_by_its_heading(element, identity):
        sign = _sign_by_names(element, identity)
    if declared and sign and sign.role is not Role.OPTIONAL and declared.role is not Role.FURNITURE:
        sign = sign._replace(is_declared=True)
    elif declared:
        sign = declared
    if sign and sign.region == FOOTER and element.closest(_HAS_ITS_OWN_FOOTER) is not None:
        return Sign("notes", Role.OPTIONAL, sign.is_declared)
    return sign


def _sign_by_names(element: Element, names: str) -> Sign | None:
    for sign, word in _telling_words(names):
        support = _AMBIGUOUS_WORDS.get(word)
        if not support or support.names.search(names):
            return sign
        if element.tag in ("a", "button") or element.select_one(support.selector) is not None:
            return sign
        if support.text.search(element.text):
            return sign
    return None


@lru_cache(maxsize=NAMES_CACHED)
def _telling_words(names: str) -> tuple[tuple[Sign, str], ...]:
    """Return the words of some classes or an id that name a region, each with its sign."""
    words: set[str] = set()
    for name in names.split():
        own_words = {word.lower() for word in _WORD_OF_A_NAME.findall(_HASH.sub("", name))}
        if own_words.isdisjoint(_NO_SIGN_WORDS):
            words |= own_words
    return tuple((sign, word) for sign, telling in _WORDS_OF_SIGNS for word in words & telling)


def _is_named_by_its_heading(element: Element, identity: str) -> bool:
    """Whether an id only spells out a heading, as `related-work` does in a manual or a paper."""
    if element.tag in HEADINGS:
        return True
    is_section = element.tag == "section" or element.has_class("section")
    return is_section and COMMENTS not in identity


def is_plain_section(element: Element) -> bool:
    """Whether an element is a section with no look of its own, nor an id like `newsletter` that its heading lacks."""
    if (element.tag, element.attr("class") or "") not in (("section", ""), ("div", "section")):
        return False
    words = [word for _, word in _telling_words(element.attr("id") or "")]
    heading = element.select_one(", ".join(HEADINGS)) if words else None
    return all(heading is not None and word in heading.text.lower() for word in words)


def lasting_classes(element: Element) -> tuple[str, ...]:
    """Return an element's classes, without those that were generated for this page or this build of the site."""
    return _lasting_names(element.attr("class") or "")


def look_of(element: Element) -> Look:
    return element.tag, lasting_classes(element)


@lru_cache(maxsize=NAMES_CACHED)
def _lasting_names(names: str) -> tuple[str, ...]:
    return tuple(name for name in names.split() if not _GENERATED.search(name))


def is_clutter(element: Element) -> bool:
    """Whether an inline element is no part of its line's sentences, as with an icon, a tooltip or a line's number."""
    if element.tag == "rt" or element.attr("aria-hidden") == "true" or element.attr("role") == "tooltip":
        return True
    if _CLUTTER.search(element.attr("class") or "") or (element.tag == "sup" and element.has_class("reference")):
        return True
    if _ICON.search(element.attr("class") or "") and len(element.text.split()) <= _MOST_ICON_WORDS:
        return True
    sign = sign_of(element)
    if not sign or (sign.role is Role.OPTIONAL and sign.region != CAPTIONS):
        return False
    return element.closest("pre, code") is None  # highlighters have a class `comment`


def sign_under_heading(heading: Element) -> Sign | None:
    """Return the sign of the element that follows a heading, with hardly any words between them."""
    words = 0
    for sibling in heading.next_siblings:
        if isinstance(sibling, Element):
            if sibling.tag in HEADINGS:
                break
            if sign := sign_of(sibling):
                return sign
        if not isinstance(sibling, Element) or sibling.tag not in ("script", "style"):
            words += len(sibling.text.split())
        if words > _LABEL_WORDS:
            break
    return None


def is_stand_in_image(image: Element) -> bool:
    """Whether an image shows nothing: it counts visits, or holds the place of one that a script loads."""
    address = image.attr("src") or ""
    if {image.attr("width"), image.attr("height")} & {"0", "1", "0px", "1px"} or _BLANK_IMAGE.search(address):
        return True
    lazy_addresses = " ".join(filter(None, map(image.attr, _LAZY_ADDRESSES)))
    if lazy_addresses:
        return not address or address not in lazy_addresses
    return address.startswith("data:") and "lazy" in (image.attr("class") or "")
