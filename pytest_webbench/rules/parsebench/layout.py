"""Visual grounding: is an element in the right place, with the right label and the right text?"""

import re
import unicodedata
from collections import Counter
from functools import lru_cache
from typing import Any, Literal

from msgspec import Struct

from ...document import loose
from ...extraction import Element
from ...inputs.quoting import quote
from ..base import EPSILON, PASS, Outcome, Output, Rule, fail

Box = tuple[float, float, float, float]

_BASIC = {"title": "section", "section-header": "section"} | dict.fromkeys(
    """list-item caption footnote formula code document-index form key-value-region checkbox-selected
    checkbox-unselected""".split(),  # noqa: SIM905
    "text",
)


def _area(box: Box) -> float:
    return box[2] * box[3]


def _clip(box: Box, frame: Box) -> Box:
    left, top = max(box[0], frame[0]), max(box[1], frame[1])
    right, bottom = min(box[0] + box[2], frame[0] + frame[2]), min(box[1] + box[3], frame[1] + frame[3])
    return left, top, max(0.0, right - left), max(0.0, bottom - top)


def _covers(box: Box, other: Box, share: float) -> bool:
    return _area(other) > 0 and _area(_clip(box, other)) / _area(other) >= share - EPSILON


def _iou(box: Box, other: Box) -> float:
    shared = _area(_clip(box, other))
    return shared / (_area(box) + _area(other) - shared)


def _label(name: str) -> str:
    return re.sub(r"[\s_]+", "-", name.strip().lower())


@lru_cache(maxsize=4096)
def _tokens(markup: str) -> Counter[str]:
    text = re.sub(r"(?<=\w)-\s*\n\s*", "", loose.read(markup, scripts=True, formulas=False))
    pieces = loose.pieces(loose.without_accents(unicodedata.normalize("NFKC", text)).casefold())
    return Counter(token for piece in pieces for token in (piece if loose.is_cjk(piece) else [piece]))


class _Content(Struct):
    text: str | None = None
    html: str | None = None


class Grounding(Struct):
    localization: bool
    classification: bool
    attribution: bool | None
    message: str


class Layout(Rule):
    required = ("canonical_class",)
    judges_blank_output = True
    page: int
    bbox: Box
    canonical_class: str
    content: _Content | None = None
    attributes: dict[str, Any] = {}
    ontology: Literal["basic", "core", "canonical"] = "basic"

    def _flag(self, *names: str) -> bool:
        return any(str(self.attributes.get(name)).lower() in ("true", "1", "yes") for name in names)

    def _class(self, name: str) -> str:
        return _BASIC.get(_label(name), _label(name)) if self.ontology == "basic" else _label(name)

    @property
    def _text(self) -> str:
        text = (self.content.html or self.content.text or "") if self.content else ""
        return re.sub(r"(?is)<thead\b.*?</thead>", "", text) if self._flag("ignore_thead", "ignore_head") else text

    def judge(self, output: Output) -> Outcome | None:
        if self._flag("ignore"):
            return None
        message = self.ground(output).message
        return fail(message) if message else PASS

    def ground(self, output: Output) -> Grounding:
        elements = [element for element in output.extraction.elements if element.page == self.page]
        if _label(self.canonical_class) in ("page-header", "page-footer"):
            placed = [element for element in elements if _covers(self.bbox, element.bbox, 0.2)]
            found = self._fill_margin(placed)
            groups = [placed[start:end] for start in range(len(placed)) for end in range(start + 1, len(placed) + 1)]
        else:
            placed = [it for it in elements if _covers(it.bbox, self.bbox, 0.5) and _covers(self.bbox, it.bbox, 0.2)]
            found = bool(placed)
            groups = [[element] for element in elements if _covers(element.bbox, self.bbox, 0.3)]
        label = max(placed, key=lambda element: _iou(element.bbox, self.bbox)).label if found else ""
        labelled = found and self._class(label) == self._class(self.canonical_class)
        agreement, text = self._attribution(groups, output)
        attributed = None if agreement is None else agreement >= 0.8 - EPSILON

        faults = []
        if not found:
            faults.append(
                "localisation failed: " + ("no element fits its box" if elements else "the page has no elements")
            )
        elif not labelled:
            faults.append(f"classification failed: it is labelled {quote(label)}")
        if attributed is False:
            faults.append(f"attribution failed: expected {quote(self._text, 60)}, got {quote(text, 60)}")
        where = f"the {self.canonical_class} at {list(self.bbox)} on page {self.page}"
        return Grounding(found, labelled, attributed, f"{'; '.join(faults)} ({where})" if faults else "")

    def _fill_margin(self, elements: list[Element]) -> bool:
        boxes = [_clip(element.bbox, self.bbox) for element in elements]
        if not boxes:
            return False
        width = max(box[0] + box[2] for box in boxes) - min(box[0] for box in boxes)
        height = reached = 0.0
        for _, top, _, size in sorted(boxes, key=lambda box: box[1]):
            height += max(0.0, top + size - max(top, reached))
            reached = max(reached, top + size)
        return width >= 0.8 * self.bbox[2] - EPSILON and height >= 0.5 * self.bbox[3] - EPSILON

    def _attribution(self, groups: list[list[Element]], output: Output) -> tuple[float | None, str]:
        wanted = _tokens(self._text)
        is_formula = "formula" in (_label(self.canonical_class), self.attributes.get("text_role"))
        if not wanted or is_formula or self._flag("caption"):
            return None, ""
        by_recall = self._flag("explicit") or self.attributes.get("content") == "explicit"
        others = [it for it in output.rules if isinstance(it, Layout) and it is not self and it.page == self.page]
        scores = [(0.0, "")]
        for group in groups:
            found = sum((_tokens(element.text) for element in group), Counter[str]())
            for other in others:
                if any(_covers(element.bbox, other.bbox, 0.3) for element in group):
                    found -= _tokens(other._text) - wanted
            shared = (wanted & found).total()
            score = shared / wanted.total() if by_recall else 2 * shared / (wanted.total() + found.total())
            scores.append((score, " ".join(element.text for element in group)))
        return max(scores)


RULES: dict[str, type[Rule]] = {"layout": Layout}
