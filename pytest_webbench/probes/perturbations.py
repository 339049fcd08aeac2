"""Changes that a site makes to a page without touching its content.

They rewrite the page's text, not a parsed tree, so that everything else stays byte for byte as it was.
"""

import re
from collections.abc import Callable
from functools import partial

from ..document.tags import BLOCK_TAGS
from ..errors import unknown
from ..settings.effective import EffectiveSettings

VARIANTS = 3
Perturbation = Callable[[str, int], str]
Attributes = list[tuple[str, str]]  # each name, and its value as it is written

_TAG = r"""</?[a-zA-Z](?:[^<>"'=]++|=\s*+"[^"]*+"|=\s*+'[^']*+'|["'=])*+>"""
_TOKEN = re.compile(
    rf"(?P<kept><!--.*?-->|<[!?][^>]*>|<(script|style|textarea|title|pre|code|svg|math)\b.*?</\2\s*>)|(?P<tag>{_TAG})|(?P<text>[^<]+)",
    re.DOTALL | re.I,
)
_ATTRIBUTE = re.compile(r"""([^\s"'=<>/]+)(?:\s*=\s*("[^"]*"|'[^']*'|[^\s>]+))?""")
_NAME = re.compile(r"<(/?)([^\s/>]+)")
_LONGEST_TAG_NAME = 20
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


def _rewritten(html: str, kind: str, change: Callable[[re.Match[str]], str]) -> str:
    """The page with each token of one kind, `tag` or `text`, changed."""

    def rewrite(token: re.Match[str]) -> str:
        if token[kind]:
            return change(token)
        return token[0]

    return _TOKEN.sub(rewrite, html)


def _name(tag: str) -> tuple[bool, str]:
    """Whether a tag closes, and its name."""
    if found := _NAME.match(tag):
        return bool(found[1]), found[2].lower()
    return False, ""


def _minify(html: str, variant: int) -> str:
    html = _rewritten(html, "text", lambda text: re.sub(r"[ \t\r\n]+", " ", text[0]))

    def without_space_before_a_block(text: re.Match[str]) -> str:
        _, next_tag = _name(html[text.end() : text.end() + _LONGEST_TAG_NAME])
        if text[0] == " " and next_tag in BLOCK_TAGS:
            return ""
        return text[0]

    return _rewritten(html, "text", without_space_before_a_block)


def _before_blocks(html: str, addition: str) -> str:
    def add(tag: re.Match[str]) -> str:
        _, name = _name(tag[0])
        if name in BLOCK_TAGS and name != "html":
            return addition + tag[0]
        return tag[0]

    return _rewritten(html, "tag", add)


def _with_attributes(html: str, variant: int, change: Callable[[Attributes, int], Attributes]) -> str:
    """A tag that has one attribute twice is left alone, since their order then counts."""

    def rewrite(tag: re.Match[str]) -> str:
        opening = _NAME.match(tag[0])
        assert opening
        attributes = _ATTRIBUTE.findall(tag[0], opening.end())
        changed = change(attributes, variant)
        if changed == attributes or len({name.lower() for name, _ in attributes}) < len(attributes):
            return tag[0]
        parts = [opening[0], *("=".join(filter(None, attribute)) for attribute in changed)]
        if tag[0].endswith("/>"):
            parts.append("/")
        return " ".join(parts) + ">"

    return _rewritten(html, "tag", rewrite)


def _reordered(attributes: Attributes, variant: int) -> Attributes:
    if variant:
        return sorted(attributes)
    return attributes[::-1]


def _requoted(attributes: Attributes, variant: int) -> Attributes:
    return [(name, _in_other_quotes(value, variant)) for name, value in attributes]


def _in_other_quotes(value: str, variant: int) -> str:
    bare = value[1:-1] if value[:1] in ("'", '"') else value
    if variant == 1 and re.fullmatch(r"[\w-]+", bare, re.ASCII):
        return bare
    if not value or "'" in bare or '"' in bare:
        return value
    if value[0] == "'":
        return f'"{bare}"'
    return f"'{bare}'"


def _suffixed(attributes: Attributes, variant: int) -> Attributes:
    """Class names as a build tool writes them."""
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


def _entities(html: str, variant: int) -> str:
    def spell(char: re.Match[str]) -> str:
        code = {"&amp;": 38, "&quot;": 34, "&nbsp;": 160}.get(char[0]) or ord(char[0])
        return f"&#x{code:X};" if variant else f"&#{code};"

    return _rewritten(html, "text", lambda text: re.sub("&amp;|&quot;|&nbsp;|[',\xa0-\ud7ff]", spell, text[0]))


def _comments(html: str, variant: int) -> str:
    if variant == 2:  # as frameworks mark the seams between pieces of text
        return _rewritten(html, "text", lambda text: re.sub(r"(?<=\w) (?=\w)", " <!-- -->", text[0], count=1))
    return _before_blocks(html, "<!-- block -->")


def _tags(html: str, name: str, *, closing: bool) -> list[re.Match[str]]:
    return [token for token in _TOKEN.finditer(html) if token["tag"] and _name(token[0]) == (closing, name)]


def _inside(html: str, name: str) -> tuple[int, int] | None:
    """Where the content of the only such element starts and ends."""
    starts, ends = _tags(html, name, closing=False), _tags(html, name, closing=True)
    if len(starts) == len(ends) == 1:
        return starts[0].end(), ends[0].start()
    return None


def _body(html: str) -> tuple[int, int]:
    preamble = re.match(r"(?is).*?</head\s*>|\ufeff?\s*<!doctype[^>]*>|\ufeff?", html)
    return _inside(html, "body") or (preamble.end() if preamble else 0, len(html))


def _wrappers(html: str, variant: int) -> str:
    start, end = _inside(html, ("body", "article", "main")[variant]) or _body(html)
    return f"{html[:start]}<div><div>{html[start:end]}</div></div>{html[end:]}"


def _added(html: str, variant: int, addition: str) -> str:
    start, end = _body(html)
    position = end if variant == 2 else start
    return html[:position] + addition + html[position:]


def _between_paragraphs(html: str, variant: int, addition: str) -> str:
    seams = [
        end.end() for end in _tags(html, "p", closing=True) if re.match(r"\s*<p[\s>]", html[end.end() : end.end() + 80])
    ]
    if variant != 1 or not seams:
        return _added(html, variant, addition)
    return html[: seams[len(seams) // 2]] + addition + html[seams[len(seams) // 2] :]


RESPELLINGS: dict[str, Perturbation] = {
    "minify": _minify,
    "reindent": lambda html, variant: _before_blocks(html, ("\n  ", "\n\t\t", "\r\n\r\n      ")[variant]),
    "attribute-order": partial(_with_attributes, change=_reordered),
    "attribute-quotes": partial(_with_attributes, change=_requoted),
    "entities": _entities,
    "comments": _comments,
    "wrappers": _wrappers,
    "class-suffixes": partial(_with_attributes, change=_suffixed),
    "scripts": partial(_between_paragraphs, addition=_SCRIPT),
}
ADDITIONS: dict[str, Perturbation] = {
    "navigation": lambda html, variant: _added(html, variant, _NAVIGATION[variant]),
    "cookie-banner": partial(_added, addition=_COOKIE_BANNER),
    "ads": partial(_between_paragraphs, addition=_ADVERT),
}
PERTURBATIONS = RESPELLINGS | ADDITIONS


def check_perturbation_names(settings: EffectiveSettings) -> None:
    for index, name in enumerate(settings.perturbations):
        if name not in PERTURBATIONS:
            raise settings.origin("perturbations").error(
                unknown("perturbation", name, PERTURBATIONS), "perturbations", index
            )
