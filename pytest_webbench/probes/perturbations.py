"""Changes that a site makes to a page without touching its content.

They rewrite the page's text, not a parsed tree, so that everything else stays byte for byte as it was.
"""

import re
from collections.abc import Callable
from functools import partial

from ..document.tags import BLOCK_TAGS
from ..errors import unknown
from ..settings.effective import EffectiveSettings

VARIANTS = 3  # of each perturbation, numbered from 0
Perturbation = Callable[[str, int], str]  # takes a page and a variant, and returns the changed page
Attributes = list[tuple[str, str]]  # each name, and its value as it is written

_TAG = r"""</?[a-zA-Z](?:[^<>"'=]++|=\s*+"[^"]*+"|=\s*+'[^']*+'|["'=])*+>"""
_TOKEN = re.compile(
    rf"(?P<kept><!--.*?-->|<[!?][^>]*>|<(script|style|textarea|title|pre|code|svg|math)\b.*?</\2\s*>)|(?P<tag>{_TAG})|(?P<text>[^<]+)",
    re.DOTALL | re.I,
)
_ATTRIBUTE = re.compile(r"""([^\s"'=<>/]+)(?:\s*=\s*("[^"]*"|'[^']*'|[^\s>]+))?""")
_TAG_NAME = re.compile(r"<(/?)([^\s/>]+)")
_LONGEST_TAG_NAME = 20
_PARAGRAPH_START = re.compile(r"\s*<p[\s>]")
_WIDEST_PARAGRAPH_GAP = 80  # characters; paragraphs that are further apart get nothing between them
_CLASS_SUFFIXES = ("-x7f3a", "_k29qd", "__3Hq1z")
_MEANINGFUL_CLASS = ("language-", "lang-", "katex")

_NAVIGATION = (
    '<nav class="site-nav"><ul><li><a href="/">Front page</a></li><li><a href="/topics">All topics</a></li></ul></nav>',
    '<div class="menu" role="navigation"><a href="/login">Sign in</a> <a href="/help">Help centre</a></div>',
    '<footer><p>All rights reserved.</p><a href="/privacy">Privacy policy</a> <a href="/terms">Terms of use</a></footer>',
)
_COOKIE_BANNER = (
    '<div id="cookie-banner" class="cookie-consent" role="dialog"><p>We use cookies to remember your choices and to '
    "measure how this site is used. You can change your settings at any time.</p><button>Accept all</button></div>"
)
_ADVERT = '<aside class="ad advertisement"><a href="https://ads.example/offer">Sponsored: save on your next holiday</a></aside>'
_SCRIPT = '<script>window.dataLayer = window.dataLayer || []; dataLayer.push({event: "page view"});</script>'


def _rewrite_tokens(html: str, kind: str, change: Callable[[re.Match[str]], str]) -> str:
    """Return the page with `change` applied to each token of one kind, `tag` or `text`."""

    def rewrite(token: re.Match[str]) -> str:
        if token[kind]:
            return change(token)
        return token[0]

    return _TOKEN.sub(rewrite, html)


def _parse_tag(tag: str) -> tuple[bool, str]:
    """Return whether a tag is an end tag, and its name in lower case."""
    if match := _TAG_NAME.match(tag):
        return bool(match[1]), match[2].lower()
    return False, ""


def _minify(html: str, variant: int) -> str:
    """Collapse the white space in text, and drop it before block tags."""
    html = _rewrite_tokens(html, "text", lambda text: re.sub(r"[ \t\r\n]+", " ", text[0]))

    def without_space_before_a_block(text: re.Match[str]) -> str:
        _, next_tag = _parse_tag(html[text.end() : text.end() + _LONGEST_TAG_NAME])
        if text[0] == " " and next_tag in BLOCK_TAGS:
            return ""
        return text[0]

    return _rewrite_tokens(html, "text", without_space_before_a_block)


def _add_before_blocks(html: str, addition: str) -> str:
    """Insert `addition` before each start and end tag of a block."""

    def add(tag: re.Match[str]) -> str:
        _, name = _parse_tag(tag[0])
        if name in BLOCK_TAGS and name != "html":
            return addition + tag[0]
        return tag[0]

    return _rewrite_tokens(html, "tag", add)


def _rewrite_attributes(html: str, variant: int, change: Callable[[Attributes, int], Attributes]) -> str:
    """Return the page with `change` applied to each tag's attributes.

    A tag that has one attribute twice is left alone, since their order then counts.
    """

    def rewrite(tag: re.Match[str]) -> str:
        """Return a start tag with its attributes changed. One that repeats an attribute stays as it is."""
        opening = _TAG_NAME.match(tag[0])
        assert opening
        attributes = _ATTRIBUTE.findall(tag[0], opening.end())
        changed = change(attributes, variant)
        if changed == attributes or len({name.lower() for name, _ in attributes}) < len(attributes):
            return tag[0]
        parts = [opening[0], *("=".join(filter(None, attribute)) for attribute in changed)]
        if tag[0].endswith("/>"):
            parts.append("/")
        return " ".join(parts) + ">"

    return _rewrite_tokens(html, "tag", rewrite)


def _reorder_attributes(attributes: Attributes, variant: int) -> Attributes:
    if variant:
        return sorted(attributes)
    return attributes[::-1]


def _requote_attributes(attributes: Attributes, variant: int) -> Attributes:
    return [(name, _in_other_quotes(value, variant)) for name, value in attributes]


def _in_other_quotes(value: str, variant: int) -> str:
    """Return an attribute's value in the other kind of quotes, or for variant 1 in none, where that is safe."""
    bare = value[1:-1] if value[:1] in ("'", '"') else value
    if variant == 1 and re.fullmatch(r"[\w-]+", bare, re.ASCII):
        return bare
    if not value or "'" in bare or '"' in bare:
        return value
    if value[0] == "'":
        return f'"{bare}"'
    return f"'{bare}'"


def _suffix_classes(attributes: Attributes, variant: int) -> Attributes:
    """Add a suffix to class names, as a build tool does, but not to those that mark code or formulas."""
    changed = []
    for name, value in attributes:
        classes = value.strip("\"'").split()
        if name.lower() == "class" and classes and '"' not in value[1:-1]:
            for index, class_name in enumerate(classes):
                if not class_name.startswith(_MEANINGFUL_CLASS):
                    classes[index] += _CLASS_SUFFIXES[variant]
            value = f'"{" ".join(classes)}"'
        changed.append((name, value))
    return changed


def _encode_entities(html: str, variant: int) -> str:
    """Write some characters of the text as numeric references: decimal for variant 0, or else hexadecimal."""

    def spell(char: re.Match[str]) -> str:
        code = {"&amp;": 38, "&quot;": 34, "&nbsp;": 160}.get(char[0]) or ord(char[0])
        return f"&#x{code:X};" if variant else f"&#{code};"

    return _rewrite_tokens(html, "text", lambda text: re.sub("&amp;|&quot;|&nbsp;|[',\xa0-\ud7ff]", spell, text[0]))


def _add_comments(html: str, variant: int) -> str:
    """Insert comments before block tags, or for variant 2 between words."""
    if variant == 2:  # as frameworks mark the seams between pieces of text
        return _rewrite_tokens(html, "text", lambda text: re.sub(r"(?<=\w) (?=\w)", " <!-- -->", text[0], count=1))
    return _add_before_blocks(html, "<!-- block -->")


def _find_tags(html: str, name: str, *, closing: bool) -> list[re.Match[str]]:
    return [token for token in _TOKEN.finditer(html) if token["tag"] and _parse_tag(token[0]) == (closing, name)]


def _content_span(html: str, name: str) -> tuple[int, int] | None:
    """Return where the content of the element with this name starts and ends; None unless there is just one."""
    starts, ends = _find_tags(html, name, closing=False), _find_tags(html, name, closing=True)
    if len(starts) == len(ends) == 1:
        return starts[0].end(), ends[0].start()
    return None


def _body_span(html: str) -> tuple[int, int]:
    """Return where the body starts and ends, also on a page without body tags."""
    preamble = re.match(r"(?is).*?</head\s*>|\ufeff?\s*<!doctype[^>]*>|\ufeff?", html)
    return _content_span(html, "body") or (preamble.end() if preamble else 0, len(html))


def _add_wrappers(html: str, variant: int) -> str:
    """Wrap the content of the body, `article` or `main` in two `div`s."""
    start, end = _content_span(html, ("body", "article", "main")[variant]) or _body_span(html)
    return f"{html[:start]}<div><div>{html[start:end]}</div></div>{html[end:]}"


def _add_to_body(html: str, variant: int, addition: str) -> str:
    """Insert `addition` at the start of the body, or for variant 2 at its end."""
    start, end = _body_span(html)
    position = end if variant == 2 else start
    return html[:position] + addition + html[position:]


def _add_between_paragraphs(html: str, variant: int, addition: str) -> str:
    """Insert `addition` between the middle two paragraphs for variant 1, and otherwise at an end of the body."""
    ends = [tag.end() for tag in _find_tags(html, "p", closing=True)]
    gaps = [end for end in ends if _PARAGRAPH_START.match(html, end, end + _WIDEST_PARAGRAPH_GAP)]
    if variant != 1 or not gaps:
        return _add_to_body(html, variant, addition)
    middle = gaps[len(gaps) // 2]
    return html[:middle] + addition + html[middle:]


# These leave what the page shows as it is.
RESPELLINGS: dict[str, Perturbation] = {
    "minify": _minify,
    "reindent": lambda html, variant: _add_before_blocks(html, ("\n  ", "\n\t\t", "\r\n\r\n      ")[variant]),
    "attribute-order": partial(_rewrite_attributes, change=_reorder_attributes),
    "attribute-quotes": partial(_rewrite_attributes, change=_requote_attributes),
    "entities": _encode_entities,
    "comments": _add_comments,
    "wrappers": _add_wrappers,
    "class-suffixes": partial(_rewrite_attributes, change=_suffix_classes),
    "scripts": partial(_add_between_paragraphs, addition=_SCRIPT),
}
# These add boilerplate, which an extractor should leave out.
ADDITIONS: dict[str, Perturbation] = {
    "navigation": lambda html, variant: _add_to_body(html, variant, _NAVIGATION[variant]),
    "cookie-banner": partial(_add_to_body, addition=_COOKIE_BANNER),
    "ads": partial(_add_between_paragraphs, addition=_ADVERT),
}
PERTURBATIONS = RESPELLINGS | ADDITIONS


def check_perturbation_names(settings: EffectiveSettings) -> None:
    """Refuse an unknown name in the `perturbations` setting."""
    for index, name in enumerate(settings.perturbations):
        if name not in PERTURBATIONS:
            raise settings.origin("perturbations").error(
                unknown("perturbation", name, PERTURBATIONS), "perturbations", index
            )
