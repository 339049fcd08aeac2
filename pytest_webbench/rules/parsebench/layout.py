"""The `layout` rule: an element is in the right place, with the right label and the right text."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache
from itertools import combinations
from typing import Any, Literal

from msgspec import Struct

from ...document import parsebench_text
from ...extraction import Element
from ...inputs.quoting import quote
from ..base import EPSILON, PASS, Outcome, Output, Rule, fail

BoundingBox = tuple[float, float, float, float]  # left, top, width and height

# The labels that the `basic` ontology merges.
_KINDS_OF_TEXT = """list-item caption footnote formula code document-index form key-value-region checkbox-selected
    checkbox-unselected"""
_BASIC = {"title": "section", "section-header": "section"} | dict.fromkeys(_KINDS_OF_TEXT.split(), "text")
_MARGINS = ("page-header", "page-footer")

# ParseBench's thresholds. Below each, the element does not count for that purpose.
_BOX_COVERED = 0.5  # the share of the rule's box that an element in its place covers
_ELEMENT_INSIDE = 0.2  # the share of that element which lies inside the box
_TEXT_COVERED = 0.3  # the share of a box that an element covers if it may hold the box's text
_MARGIN_WIDTH = 0.8  # the share of a margin's width that its elements span together
_MARGIN_HEIGHT = 0.5  # the share of its height that they cover
_SAME_TEXT = 0.8  # the F1, or the recall, of an element's words

_QUOTED_CHARS = 60  # past this, a message leaves out the middle of a text
_HYPHEN_AT_LINE_END = re.compile(r"(?<=\w)-\s*\n\s*")
_THEAD = re.compile(r"<thead\b.*?</thead>", re.IGNORECASE | re.DOTALL)


def _area(box: BoundingBox) -> float:
    _, _, width, height = box
    return width * height


def _clip(box: BoundingBox, frame: BoundingBox) -> BoundingBox:
    """Return the part of a box that lies inside a frame. It has no area if there is none."""
    box_left, box_top, box_width, box_height = box
    frame_left, frame_top, frame_width, frame_height = frame
    left = max(box_left, frame_left)
    top = max(box_top, frame_top)
    right = min(box_left + box_width, frame_left + frame_width)
    bottom = min(box_top + box_height, frame_top + frame_height)
    return left, top, max(0.0, right - left), max(0.0, bottom - top)


def _covers(box: BoundingBox, other: BoundingBox, share: float) -> bool:
    """Whether the box covers at least this share of the other."""
    return _area(other) > 0 and _area(_clip(box, other)) / _area(other) >= share - EPSILON


def _intersection_over_union(box: BoundingBox, other: BoundingBox) -> float:
    shared = _area(_clip(box, other))
    return shared / (_area(box) + _area(other) - shared)


def _fill_margin(elements: list[Element], margin: BoundingBox) -> bool:
    """Whether elements fill a header or a footer together. Gaps between them count across it, but not down it."""
    if not elements:
        return False
    boxes = [_clip(element.bbox, margin) for element in elements]
    leftmost = min(left for left, _, _, _ in boxes)
    rightmost = max(left + width for left, _, width, _ in boxes)
    covered_height = reached = 0.0
    for _, top, _, height in sorted(boxes, key=lambda box: box[1]):
        covered_height += max(0.0, top + height - max(top, reached))
        reached = max(reached, top + height)
    _, _, margin_width, margin_height = margin
    is_wide_enough = rightmost - leftmost >= _MARGIN_WIDTH * margin_width - EPSILON
    return is_wide_enough and covered_height >= _MARGIN_HEIGHT * margin_height - EPSILON


def _consecutive_runs(elements: list[Element]) -> list[list[Element]]:
    """Return every run of one or more consecutive elements."""
    bounds = combinations(range(len(elements) + 1), 2)
    return [elements[start:end] for start, end in bounds]


def _normalized_label(name: str) -> str:
    """Return one spelling for `Section header`, `section_header` and `Section-header`."""
    return re.sub(r"[\s_]+", "-", name.strip().lower())


@lru_cache(maxsize=4096)
def _tokens(markup: str) -> Counter[str]:
    """Count the words of an element's text, without formulas, case or accents. Callers share the result."""
    text = parsebench_text.read(markup, scripts=True, formulas=False)
    text = _HYPHEN_AT_LINE_END.sub("", text)
    text = parsebench_text.without_accents(unicodedata.normalize("NFKC", text)).casefold()
    tokens: list[str] = []
    for piece in parsebench_text.pieces(text):
        tokens += parsebench_text.units(piece)
    return Counter(tokens)


class _ExpectedContent(Struct):
    text: str | None = None
    html: str | None = None


class Grounding(Struct):
    """Whether each part of a `layout` rule holds. Attribution is None if it does not apply; a pass has no message."""

    localization: bool
    classification: bool
    attribution: bool | None
    message: str


class LayoutRule(Rule):
    """The page has an element in this box, with this class and this content."""

    required = ("canonical_class",)
    judges_blank_output = True
    page: int
    bbox: BoundingBox
    canonical_class: str
    content: _ExpectedContent | None = None
    attributes: dict[str, Any] = {}
    ontology: Literal["basic", "core", "canonical"] = "basic"

    def judge(self, output: Output) -> Outcome | None:
        if self._has_flag("ignore"):
            return None
        if message := self.ground(output).message:
            return fail(message)
        return PASS

    def ground(self, output: Output) -> Grounding:
        """Judge place, label and text separately. The text is judged even if no element is in the right place."""
        elements = [element for element in output.extraction.elements if element.page == self.page]
        placed, text_holders = self._candidates(elements)
        faults = []

        is_labelled = False
        if placed:
            best = max(placed, key=lambda element: _intersection_over_union(element.bbox, self.bbox))
            is_labelled = self._class_of(best.label) == self._class_of(self.canonical_class)
            if not is_labelled:
                faults.append(f"classification failed: it is labelled {quote(best.label)}")
        elif elements:
            faults.append("localisation failed: no element fits its box")
        else:
            faults.append("localisation failed: the page has no elements")

        is_attributed = None
        if self._has_text_to_judge():
            agreement, text = self._best_text(text_holders, output)
            is_attributed = agreement >= _SAME_TEXT - EPSILON
            if not is_attributed:
                expected, got = quote(self._text, _QUOTED_CHARS), quote(text, _QUOTED_CHARS)
                faults.append(f"attribution failed: expected {expected}, got {got}")

        message = "; ".join(faults)
        if message:
            message += f" (the {self.canonical_class} at {list(self.bbox)} on page {self.page})"
        return Grounding(bool(placed), is_labelled, is_attributed, message)

    def _has_flag(self, name: str) -> bool:
        return str(self.attributes.get(name)).lower() in ("true", "1", "yes")

    def _class_of(self, name: str) -> str:
        label = _normalized_label(name)
        if self.ontology == "basic":
            return _BASIC.get(label, label)
        return label

    @property
    def _text(self) -> str:
        if not self.content:
            return ""
        text = self.content.html or self.content.text or ""
        if self._has_flag("ignore_thead") or self._has_flag("ignore_head"):
            return _THEAD.sub("", text)
        return text

    def _candidates(self, elements: list[Element]) -> tuple[list[Element], list[list[Element]]]:
        """Return the elements that are in the right place, and the groups of elements that may hold the text.

        A page's header or footer may come in several pieces. Anything else must be one element.
        """
        inside = [element for element in elements if _covers(self.bbox, element.bbox, _ELEMENT_INSIDE)]
        if _normalized_label(self.canonical_class) in _MARGINS:
            placed = inside if _fill_margin(inside, self.bbox) else []
            return placed, _consecutive_runs(inside)
        placed = [element for element in inside if _covers(element.bbox, self.bbox, _BOX_COVERED)]
        return placed, [[element] for element in elements if _covers(element.bbox, self.bbox, _TEXT_COVERED)]

    def _has_text_to_judge(self) -> bool:
        is_formula = "formula" in (_normalized_label(self.canonical_class), self.attributes.get("text_role"))
        return bool(_tokens(self._text)) and not is_formula and not self._has_flag("caption")

    def _best_text(self, groups: list[list[Element]], output: Output) -> tuple[float, str]:
        """Return the agreement and the text of the group that is most like the content."""
        neighbours = []
        for rule in output.rules:
            if isinstance(rule, LayoutRule) and rule is not self and rule.page == self.page:
                neighbours.append(rule)
        best = (0.0, "")
        for group in groups:
            text = " ".join(element.text for element in group)
            best = max(best, (self._agreement(group, neighbours), text))
        return best

    def _agreement(self, group: list[Element], neighbours: "list[LayoutRule]") -> float:
        """Return the F1 of a group's words against the content, or their recall if the content is `explicit`.

        The words of another rule's box that the group covers cost nothing.
        """
        wanted = _tokens(self._text)
        written: Counter[str] = Counter()
        for element in group:
            written += _tokens(element.text)
        for neighbour in neighbours:
            if any(_covers(element.bbox, neighbour.bbox, _TEXT_COVERED) for element in group):
                written -= _tokens(neighbour._text) - wanted
        shared = (wanted & written).total()
        if self._has_flag("explicit") or self.attributes.get("content") == "explicit":
            return shared / wanted.total()
        return 2 * shared / (wanted.total() + written.total())


RULES: dict[str, type[Rule]] = {"layout": LayoutRule}
