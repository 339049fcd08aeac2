"""The `Rule` base class, its `Outcome`, and the `Output` that the rules of one case share."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cached_property
from typing import Any, ClassVar, TypeVar

from msgspec import Struct

from ..cases.model import Case
from ..diff.records.values import has_values
from ..document import Document, parsebench_text
from ..document.character_classes import STAND_INS
from ..errors import WebbenchError
from ..extraction import Extraction

T = TypeVar("T")
EPSILON = 1e-9  # thresholds are inclusive, whatever the rounding
_UNBUILT = object()
_DIGIT = re.compile(rf"[\d{STAND_INS}]")


class Outcome(Struct, frozen=True, gc=False):
    """The result of one rule: whether it passed, a score from 0 to 1, and for a failure the reason."""

    passed: bool
    score: float
    message: str = ""


PASS = Outcome(True, 1.0)


def fail(message: str) -> Outcome:
    return Outcome(False, 0.0, message)


def graded(score: float, explain: Callable[[], str], passing: float = 1.0) -> Outcome:
    """Return an outcome with partial credit. It passes from `passing` up; `explain` is called only below that."""
    if score >= passing - EPSILON:
        return Outcome(True, score)
    return Outcome(False, score, explain())


class RuleError(WebbenchError):
    """A fault in the rule itself, not in the output."""


class Output:
    """An extraction that rules judge, with cached views of its text that they share."""

    def __init__(self, extraction: Extraction, case: Case | None = None) -> None:
        self.extraction, self.case = extraction, case
        self.document = Document.of(extraction)
        self.is_blank = not extraction.content.strip()
        self.rules: list[Rule] = []  # all that are being judged; layout rules depend on their neighbours
        self._views: dict[object, Any] = {}

    def view(self, build: Callable[..., T], *arguments: object) -> T:
        """Return `build(output, *arguments)`, computed only once for this output."""
        key = (build, arguments)
        view = self._views.get(key, _UNBUILT)
        if view is _UNBUILT:
            view = self._views[key] = build(self, *arguments)
        return view  # type: ignore[no-any-return]

    @property
    def has_data(self) -> bool:
        """Whether the extraction holds anything beside its content: a field with a value, a hit or an element."""
        extraction = self.extraction
        has_fields = has_values(extraction.fields)
        return has_fields or bool(extraction.hits or extraction.elements)

    @property
    def is_empty(self) -> bool:
        return self.document.is_empty and not self.has_data

    @cached_property
    def visible(self) -> str:
        """The text that ParseBench's rules see, a line for each block or table row."""
        return parsebench_text.visible_text(self.document)

    @cached_property
    def normalized(self) -> str:
        """`visible` on one line, with case, accents and punctuation folded."""
        return parsebench_text.normalize(self.visible)

    @cached_property
    def undotted(self) -> str:
        """`normalized` without the leaders of a table of contents."""
        return parsebench_text.without_dot_runs(self.normalized)

    @cached_property
    def pieces_in_order(self) -> list[str]:
        """The runs of letters and digits in `normalized`."""
        return parsebench_text.pieces(self.normalized)

    @cached_property
    def pieces(self) -> Counter[str]:
        """How often each run of letters and digits occurs in `normalized`."""
        return Counter(self.pieces_in_order)

    @cached_property
    def sentences(self) -> Counter[str]:
        """How often each sentence occurs, by its `parsebench_text.sentence_key`."""
        return Counter(parsebench_text.sentences(self.visible))

    def count_word(self, word: str) -> int:
        """Return how often a normalised word occurs. Nothing marks the ends of a CJK word, so it counts anywhere."""
        if not word.isascii() and parsebench_text.is_cjk(word):
            return self.normalized.count(word)
        return self.pieces.get(word, 0)


class Rule(Struct, kw_only=True):
    """The base class of rule types. A subclass declares the rule's fields and implements `judge`."""

    required: ClassVar[tuple[str, ...]] = ()  # fields that may not be empty
    judges_blank_output: ClassVar[bool] = False  # otherwise blank output fails without being judged
    ignores_scripts: ClassVar[bool] = True  # a built-in rule that reads `10²` as `10`, as ParseBench does

    def judge(self, output: Output) -> Outcome | None:
        """Return the rule's outcome for this output, or None if the rule does not apply."""
        raise NotImplementedError


def subject_of(rule: Rule) -> Any:
    """Return what a rule is about: the value of its first required field."""
    return getattr(rule, rule.required[0])


def collapse(text: str | None) -> str:
    """Return the text, trimmed, with one space for each run of white space."""
    return " ".join((text or "").split())


def squeeze(text: str) -> str:
    """Return the text without any white space."""
    return "".join(text.split())


def digits(text: str) -> list[str]:
    """Return the digits of a text in order, with the stand-ins for superscripts and subscripts."""
    return _DIGIT.findall(text)
