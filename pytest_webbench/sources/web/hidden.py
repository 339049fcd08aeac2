"""The lines that a page's styles keep from view, though its flat text has them."""

import re
from collections import Counter
from collections.abc import Sequence

from turbohtml import Element
from turbohtml.cssom import StyleSheet

from ...document.tags import is_hidden
from ..model import Role
from .lines import Inherited, PageLine

HIDDEN_TEXT = "hidden text"

_OUT_OF_SIGHT = re.compile(
    r"(?:^|;)\s*(?:(?:(?:margin-)?(?:left|top)|text-indent)\s*:\s*-(?:\d{4,}|999)"
    r"|clip\s*:\s*rect\((?:[\s,]*[01](?:px)?){4}\s*\))",
    re.IGNORECASE,
)
_ZERO = re.compile(r"(?:^|;)\s*(font-size|opacity|(?:max-)?height)\s*:\s*0(?:\.0+)?[a-z%]*\s*(?=[;!]|$)")
_CLIPS = re.compile(r"overflow(?:-y)?\s*:\s*hidden")
_SHOWS = re.compile(r"display\s*:\s*(?!none)\w|visibility\s*:\s*visible", re.IGNORECASE)
_SIMPLE_SELECTOR = re.compile(r"\w*[#.][\w-]+")
_NAME = re.compile(r"[#.][\w-]+")
_FOR_SCREENS = ("", "all", "screen")

Hiders = tuple[tuple[Element, Role], ...]


class HiddenElements:
    """Tells which elements of a page are hidden. The surer that is, the stronger is the role of their text."""

    def __init__(self, root: Element) -> None:
        self._by_selector = _hiding_selectors(root)
        self._hiders = Inherited[Hiders]((), self._with_own_role)

    def role_of(self, element: Element) -> Role | None:
        """Return the role of an element's text if the element itself is hidden, or may be."""
        css = element.attr("style")
        if css and (role := _role_by_style(element, css.lower())):
            return role
        if self._by_selector and not (css and _SHOWS.search(css)):
            names = [f"#{element.attr('id') or ''}", *(f".{name}" for name in (element.attr("class") or "").split())]
            for name in names:
                if role := self._by_selector.get(name) or self._by_selector.get(element.tag + name):
                    return role
        return Role.OPTIONAL if element.attr("aria-hidden") == "true" else None

    def _with_own_role(self, outer: Hiders, element: Element) -> Hiders:
        role = self.role_of(element)
        return (*outer, (element, role)) if role else outer

    def roles_around(self, line: PageLine, shown: set[Element]) -> list[Role]:
        """Return the roles of the hidden elements around a line, but for those that are `shown` after all."""
        return [role for element, role in self._hiders.of(line.holder) if element not in shown]

    def shown_with(self, content: Sequence[PageLine]) -> set[Element]:
        """Return the elements that would hide most of the content, which a script must therefore reveal.

        They are its wrappers, as behind a pop-up, or else many paragraphs that fade in one by one.
        """
        counts = Counter(element for line in content for element, _ in self._hiders.of(line.holder))
        wrappers = {element for element, count in counts.items() if 2 * count > len(content)}
        still_hidden = sum(bool(self.roles_around(line, wrappers)) for line in content)
        return set(counts) if 2 * still_hidden > len(content) else wrappers


def _role_by_style(element: Element, css: str) -> Role | None:
    if _OUT_OF_SIGHT.search(css):
        return Role.FURNITURE
    zeros = set(_ZERO.findall(css))
    if "font-size" in zeros:  # a wrapper may have it only to close the gaps between children with sizes of their own
        return Role.FURNITURE if element.select_one("[class], [style]") is None else Role.OPTIONAL
    if "opacity" in zeros or (zeros and _CLIPS.search(css)):  # it may fade in or unfold
        return Role.OPTIONAL
    return None


def _hiding_selectors(root: Element) -> dict[str, Role]:
    """Return each plain id or class that a <style> hides on every screen. It is in doubt if another rule shows it."""
    sheets = [style for style in root.select("style") if style.closest("noscript, template") is None]
    hiding: set[str] = set()
    for sheet in sheets:
        if (sheet.attr("media") or "").lower() in _FOR_SCREENS:
            for rule in StyleSheet(sheet.text).rules:
                selectors = list(filter(_SIMPLE_SELECTOR.fullmatch, map(str.strip, rule.selector_text.split(","))))
                if selectors and (is_hidden({"style": rule.style.text}) or _OUT_OF_SIGHT.search(rule.style.text)):
                    hiding.update(selectors)
    shown = {name for sheet in sheets for name in _names_shown_by(sheet.text)} if hiding else set()
    return {css: Role.LIKELY_FURNITURE if shown.isdisjoint(_NAME.findall(css)) else Role.OPTIONAL for css in hiding}


def _names_shown_by(sheet: str) -> list[str]:
    """Return the ids and classes in the rules that show something, also inside `@media`, which `StyleSheet` skips."""
    rules = (rule.rpartition("{") for rule in sheet.split("}"))
    return [name for selector, _, css in rules if _SHOWS.search(css) for name in _NAME.findall(selector)]
