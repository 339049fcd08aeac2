"""The role and the region of each line of a web page, from the page alone or from a user's selectors."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from turbohtml import Element

from ...settings.page_selectors import PageSelectors
from ..model import NAVIGATION, Role
from .body import body_of
from .hidden import HIDDEN_TEXT, HiddenElements
from .lines import Inherited, PageLine, block_around, elements_around
from .outline import Outline, SignedElements
from .signs import ADVERTS, COMMENTS, CONSENT, RELATED, SHARING, SIGN_UP, Sign, sign_under_heading

_STRENGTH = {Role.CONTENT: -1, Role.OPTIONAL: 0, Role.LIKELY_FURNITURE: 1, Role.FURNITURE: 2}
_TERSE_REGIONS = (NAVIGATION, SHARING, ADVERTS, SIGN_UP)
_MOST_TERSE_TEXT = 500  # letters outside links; with more, such a region may be a restaurant's menu or a paid article
_HEADED_REGIONS = (COMMENTS, RELATED, SHARING, SIGN_UP)
_FEWEST_MENU_LINKS = 4  # so many short links in a row, before the body, are navigation even with no sign
_LONGEST_MENU_LINK = 30  # letters


class LineRole(NamedTuple):
    role: Role
    region: str | None = None
    is_settled: bool = False  # by a selector


class RolesBySigns:
    """The roles that a page's own markup gives to its lines, of which there must be some."""

    def __init__(self, lines: Sequence[PageLine]) -> None:
        self._lines = lines
        self._outline = Outline(lines)
        self._body = body_of(self._outline)

    def roles(self) -> dict[PageLine, LineRole]:
        roles = {line: self._role_of(line) for line in self._lines}
        for line in self._unsigned_menus():
            if roles[line] == LineRole(Role.OPTIONAL):
                role = Role.LIKELY_FURNITURE if self._is_of_the_sites_menu(line) else Role.OPTIONAL
                roles[line] = LineRole(role, NAVIGATION)
        return roles

    def signs_around(self, element: Element) -> SignedElements:
        """Return the elements with a sign that hold an element but not the body, outermost first."""
        signed = self._outline.signs_around(element)
        if not self._body or not self._body.wrappers:
            return signed
        return tuple(pair for pair in signed if pair[0] not in self._body.wrappers)

    def _role_of(self, line: PageLine) -> LineRole:
        body = self._body
        if body and line in body.content:
            return LineRole(Role.CONTENT)
        sign = self._sign_of(line)
        if not sign:
            return self._role_without_a_sign(line)
        if sign.role is Role.FURNITURE and body and line.stretch.start in body.extent:
            return LineRole(Role.LIKELY_FURNITURE, sign.region)
        return LineRole(sign.role, sign.region)

    def _sign_of(self, line: PageLine) -> Sign | None:
        """Return the strongest sign around a line. All that a comment holds goes with it, and a title with none."""
        signs = [sign for element, sign in self.signs_around(line.holder) if self._is_credible(element, sign)]
        if not signs or line.block.tag == "h1":
            return None
        return max(signs, key=lambda sign: (sign.region == COMMENTS, _STRENGTH[sign.role]))

    def _is_credible(self, element: Element, sign: Sign) -> bool:
        if sign.region not in _TERSE_REGIONS:
            return True
        unlinked, linked = self._sizes[element, False], self._sizes[element, True]
        return unlinked <= max(_MOST_TERSE_TEXT, linked)

    @cached_property
    def _sizes(self) -> Counter[tuple[Element, bool]]:
        """For each element of a terse region, the size of its lines that are links and of those that are not."""
        sizes: Counter[tuple[Element, bool]] = Counter()
        for line in self._lines:
            for element, sign in self._outline.signs_around(line.holder):
                if sign.region in _TERSE_REGIONS:
                    sizes[element, line.is_link] += line.size
        return sizes

    def _role_without_a_sign(self, line: PageLine) -> LineRole:
        """A label tells its own region. After the body, a heading goes with the comments or box that it introduces."""
        if label := self._outline.label_of(line):
            return LineRole(label.role, label.region)
        if line.kind == "heading" and self._body and line.stretch.start >= self._body.extent.stop:
            sign = sign_under_heading(line.block)
            if sign and sign.region in _HEADED_REGIONS:
                return LineRole(Role.LIKELY_FURNITURE, sign.region)
        return LineRole(Role.OPTIONAL)

    def _is_of_the_sites_menu(self, line: PageLine) -> bool:
        """Whether a menu's link leads off the page from above its title. Others may be an index or its contents."""
        title = self._outline.title
        if not self._body or not self._body.content or (title and title.stretch.start < line.stretch.start):
            return False
        return line.block.select_one("a[href^='#']:not([href='#'])") is None

    def _unsigned_menus(self) -> list[PageLine]:
        start = self._body.extent.start if self._body else 0
        before_body = (line for line in self._lines if line.stretch.start < start)
        runs = groupby(before_body, lambda line: line.is_link and line.size <= _LONGEST_MENU_LINK)
        menus = (list(run) for is_menu, run in runs if is_menu)
        return [line for menu in menus if len(menu) >= _FEWEST_MENU_LINKS for line in menu]


class Selection:
    """What the settings `content` and `furniture` match on one page, which must have some lines."""

    def __init__(self, lines: Sequence[PageLine], selectors: PageSelectors) -> None:
        self._lines = lines
        root = elements_around(lines[0].block)[-1]
        self._content = {element for css in selectors.content for element in _matches(root, css)}
        self.furniture = {element for css in selectors.furniture for element in _matches(root, css)}
        self._innermost = Inherited[Element | None](None, self._innermost_match)

    def match_around(self, element: Element) -> Element | None:
        """Return the matched element that settles an element's role."""
        return self._innermost.of(element)

    def _innermost_match(self, outer: Element | None, element: Element) -> Element | None:
        """Furniture keeps all that it holds, whatever else matches there."""
        if outer not in self.furniture and (element in self.furniture or element in self._content):
            return element
        return outer

    def roles(self) -> dict[PageLine, Role]:
        """Return the roles of the lines that are settled: all, if `content` matches some text."""
        if not self._content and not self.furniture:
            return {}
        matches = {line: self.match_around(line.holder) for line in self._lines}
        holders = self._holders_of_parts(self._content - set(matches.values()))
        roles = {}
        for line, match in matches.items():
            if match in self.furniture:
                roles[line] = Role.FURNITURE
            elif match is not None or line.holder in holders:
                roles[line] = Role.CONTENT
        if Role.CONTENT in roles.values():
            return dict.fromkeys(self._lines, Role.FURNITURE) | roles
        return roles

    @staticmethod
    def _holders_of_parts(matches: set[Element]) -> set[Element]:
        """Return what may hold the lines of which these matches are only a part, such as a word or a cell."""
        holders = set()
        for match in matches:
            if match.text.strip():
                around = elements_around(match)
                block = block_around(match)
                holders.update(around[: around.index(block) + 1 + (block.tag in ("td", "th"))])
        return holders


def _matches(root: Element, css: str) -> list[Element]:
    return [root, *root.select(css)] if root.matches(css) else root.select(css)


class PageRoles:
    """The role of each line of a page, which must have some: by the selectors, and else by the signs."""

    def __init__(self, lines: Sequence[PageLine], selectors: PageSelectors) -> None:
        self._selection = Selection(lines, selectors)
        self.selected_furniture = self._selection.furniture
        settled = self._selection.roles()
        # Text that is known to be furniture must not be taken for the body.
        self._signs = RolesBySigns([line for line in lines if line not in settled] or lines)
        self.by_line = self._signs.roles()
        for line, role in settled.items():
            regions = (sign.region for _, sign in self._signs.signs_around(line.holder))
            region = self.by_line[line].region if line in self.by_line else next(regions, None)
            self.by_line[line] = LineRole(role, region, is_settled=True)
        content = [line for line in lines if self.by_line[line].role is Role.CONTENT]
        self._hidden = HiddenElements(elements_around(lines[0].block)[-1])
        self._shown = self._hidden.shown_with(content)
        if content:  # without any, there is no telling a hidden note from a page that a script reveals
            self._mark_hidden_lines()

    def _mark_hidden_lines(self) -> None:
        """Give each hidden line the role of hidden text, unless it has a stronger one or is a title."""
        for line, own in self.by_line.items():
            role = max(self._hidden.roles_around(line, self._shown), key=_STRENGTH.__getitem__, default=own.role)
            if _STRENGTH[role] > _STRENGTH[own.role] and line.block.tag != "h1":
                self.by_line[line] = LineRole(role, own.region or HIDDEN_TEXT)

    def is_hidden(self, element: Element) -> bool:
        """Whether an element's own style or attributes may keep it from view."""
        return element not in self._shown and self._hidden.role_of(element) is not None

    def is_consent(self, element: Element) -> bool:
        """Whether an element is in a consent panel, and no selector says otherwise."""
        match = self._selection.match_around(element)
        if match is not None and match not in self.selected_furniture:
            return False
        return any(sign.region == CONSENT for _, sign in self._signs.signs_around(element))

    def furniture_around(self, element: Element) -> Element | None:
        """Return the outermost element that holds an element and is furniture, by a selector or else by a sign."""
        if (match := self._selection.match_around(element)) is not None:
            return match if match in self.selected_furniture else None
        signs = self._signs.signs_around(element)
        return next((outer for outer, sign in signs if sign.role is not Role.OPTIONAL), None)
