"""The role and the region of each line of a web page, from the page alone."""

from collections.abc import Sequence
from typing import NamedTuple

from ..model import Role
from .body import Body, Outline, body_of
from .lines import PageLine
from .signs import COMMENTS

_STRENGTH = {Role.OPTIONAL: 0, Role.LIKELY_FURNITURE: 1, Role.FURNITURE: 2}


class LineRole(NamedTuple):
    role: Role
    region: str | None = None


def roles_by_signs(lines: Sequence[PageLine]) -> list[LineRole]:
    """Return the role of each line."""
    if not lines:
        return []
    outline = Outline(lines)
    body = body_of(outline)
    return [_role_of(line, outline, body) for line in lines]


def _role_of(line: PageLine, outline: Outline, body: Body | None) -> LineRole:
    if body and line in body.content:
        return LineRole(Role.CONTENT)
    signs = [sign for element, sign in outline.signs.of(line.holder) if not body or element not in body.wrappers]
    if not signs or line.block.tag == "h1":
        return LineRole(Role.OPTIONAL)
    # A reply button or a footer in a comment goes with the comment.
    sign = next((sign for sign in signs if sign.region == COMMENTS), None)
    sign = sign or max(signs, key=lambda sign: _STRENGTH[sign.role])
    if sign.role is Role.FURNITURE and body and line.stretch.start in body.extent:
        return LineRole(Role.LIKELY_FURNITURE, sign.region)
    return LineRole(sign.role, sign.region)
