"""Changes that a site makes to a page without touching its content.

They rewrite the page's text, not a parsed tree, so that everything else stays byte for byte as it was.
"""

import re
from collections.abc import Callable
from functools import partial

from ..document.tags import BLOCK_TAGS
from ..errors import unknown
from ..settings.effective import Effective

VARIANTS = 3
Perturbation = Callable[[str, int], str]

_TAG = r"""</?[a-zA-Z](?:[^<>"'=]++|=\s*+"[^"]*+"|=\s*+'[^']*+'|["'=])*+>"""
_TOKEN = re.compile(
    rf"(?P<kept><!--.*?-->|<[!?][^>]*>|<(script|style|textarea|title|pre|code|svg|math)\b.*?</\2\s*>)|(?P<tag>{_TAG})|(?P<text>[^<]+)",
    re.DOTALL | re.I,
)
_ATTRIBUTE = re.compile(r"""([^\s"'=<>/]+)(?:\s*=\s*("[^"]*"|'[^']*'|[^\s>]+))?""")
_NAME = re.compile(r"<(/?)([^\s/>]+)")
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
    return _TOKEN.sub(lambda token: change(token) if token[kind] else token[0], html)


def _name(tag: str) -> tuple[bool, str]:
    found = _NAME.match(tag)
    return (bool(found[1]), found[2].lower()) if found else (False, "")


def _minify(html: str, variant: int) -> str:
    html = _rewritten(html, "text", lambda text: re.sub(r"[ \t\r\n]+", " ", text[0]))

    def beside_a_block(space: re.Match[str]) -> str:
        return "" if space[0] == " " and _name(html[space.end() : space.end() + 20])[1] in BLOCK_TAGS else space[0]

    return _rewritten(html, "text", beside_a_block)


def _before_blocks(html: str, addition: str) -> str:
    return _rewritten(
        html, "tag", lambda tag: addition + tag[0] if _name(tag[0])[1] in BLOCK_TAGS - {"html"} else tag[0]
    )


def _with_attributes(html: str, change: Callable[[list[tuple[str, str]]], list[tuple[str, str]]]) -> str:
    def rewrite(tag: re.Match[str]) -> str:
        opening = _NAME.match(tag[0])
        attributes = _ATTRIBUTE.findall(tag[0], opening.end()) if opening else []
        if (
            not opening
            or len({name.lower() for name, _ in attributes}) < len(attributes)
            or (changed := change(attributes)) == attributes
        ):
            return tag[0]
        written = "".join(f" {name}={value}" if value else f" {name}" for name, value in changed)
        return f"{opening[0]}{written}{' /' * tag[0].endswith('/>')}>"

    return _rewritten(html, "tag", rewrite)


def _requoted(value: str, variant: int) -> str:
    bare = value[1:-1] if value[:1] in ("'", '"') else value
    if variant == 1 and re.fullmatch(r"[\w-]+", bare, re.ASCII):
        return bare
    return value if not value or "'" in bare or '"' in bare else f'"{bare}"' if value[0] == "'" else f"'{bare}'"


def _suffixed(name: str, value: str, variant: int) -> str:
    if name.lower() != "class" or not (names := value.strip("\"'").split()) or '"' in value[1:-1]:
        return value
    suffix = ("-x7f3a", "_k29qd", "__3Hq1z")[variant]
    return '"' + " ".join(it if it.startswith(_MEANINGFUL_CLASS) else it + suffix for it in names) + '"'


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
    return (starts[0].end(), ends[0].start()) if len(starts) == len(ends) == 1 else None


def _body(html: str) -> tuple[int, int]:
    preamble = re.match(r"(?is).*?</head\s*>|\ufeff?\s*<!doctype[^>]*>|\ufeff?", html)
    return _inside(html, "body") or (preamble.end() if preamble else 0, len(html))


def _wrappers(html: str, variant: int) -> str:
    start, end = _inside(html, ("body", "article", "main")[variant]) or _body(html)
    return f"{html[:start]}<div><div>{html[start:end]}</div></div>{html[end:]}"


def _added(html: str, variant: int, addition: str) -> str:
    position = _body(html)[variant == 2]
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
    "attribute-order": lambda html, variant: _with_attributes(html, sorted if variant else lambda them: them[::-1]),
    "attribute-quotes": lambda html, variant: _with_attributes(
        html, lambda them: [(key, _requoted(it, variant)) for key, it in them]
    ),
    "entities": _entities,
    "comments": _comments,
    "wrappers": _wrappers,
    "class-suffixes": lambda html, variant: _with_attributes(
        html, lambda them: [(key, _suffixed(key, it, variant)) for key, it in them]
    ),
    "scripts": partial(_between_paragraphs, addition=_SCRIPT),
}
ADDITIONS: dict[str, Perturbation] = {
    "navigation": lambda html, variant: _added(html, variant, _NAVIGATION[variant]),
    "cookie-banner": partial(_added, addition=_COOKIE_BANNER),
    "ads": partial(_between_paragraphs, addition=_ADVERT),
}
PERTURBATIONS = RESPELLINGS | ADDITIONS


def validate(settings: Effective) -> None:
    for index, name in enumerate(settings.perturbations):
        if name not in PERTURBATIONS:
            raise settings.origin("perturbations").error(
                unknown("perturbation", name, PERTURBATIONS), "perturbations", index
            )
