"""Where an output's faults and rules stand: in the output, in its reference and in its source."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from rapidfuzz import fuzz

from ...diff.characters import folded
from ...diff.flat import Flat
from ...errors import WebbenchError
from ...inputs.quoting import printable
from ...rules import Outcome
from ...sources.model import SourceText
from ...sources.place import Place
from ...verdict.notes import Note, TracedNote
from ..assessment import Assessment, Assessor
from ..results import Quotation, Run, Spot, Stretch
from .budgets import UNMARKED_END
from .highlights import shortened

MOST_QUOTED = 100  # of an output's faults; the rest have their place in the source, but not its text
# The fields of rules that hold a text of the document, and those that hold a formula.
_TEXT_FIELDS = (
    *("text", "before", "after", "sentence", "word", "fragment", "code"),
    *("cell", "cell_a", "cell_b", "anchor_cell", "expected_neighbor", "data_cell", "expected_header"),
)
_FORMULA_FIELDS = ("math", "formula")
# These shape only what is marked, never an outcome.
_MOST_OCCURRENCES = 10  # of a rule's text
_LEAST_LIKENESS = 75  # percent, of a stretch that is marked in place of a text which is not there
_FEWEST_CHARS = 12  # a shorter text is like too many others, so it is neither matched loosely nor looked for alone
_PROBE_CHARS = 64  # a longer text is looked for by its start
_CONTEXT_CHARS = 20  # on each side of a fault, to tell its place in the source from others with the same words
_CARET = "‸"  # in a quotation, for a place between two characters
_WHITE_SPACE = re.compile(r"\s")


class JudgedRule(NamedTuple):
    name: str
    type: str
    rule: object
    outcome: Outcome


class _Searchable:
    """A document in which texts are found whatever their case, quotes and white space."""

    def __init__(self, flat: Flat) -> None:
        self.flat = flat
        self._key = _search_key(flat.text)

    def occurrences(self, text: str) -> list[range]:
        """Return the first few places of a text."""
        pattern = re.escape(_search_key(text)).replace("\\ ", " +")
        matches = re.finditer(pattern, self._key) if text.strip() else ()
        return [range(*match.span()) for match in islice(matches, _MOST_OCCURRENCES)]

    def places_of(self, text: str) -> list[range]:
        """Return the places of a text, or else the stretch that is most like it, if any is."""
        text = " ".join(text.split())
        if exact := self.occurrences(text):
            return exact
        if not _FEWEST_CHARS <= len(text) <= len(self._key):
            return []
        probe = _search_key(text[:_PROBE_CHARS])
        nearest = fuzz.partial_ratio_alignment(probe, self._key, score_cutoff=_LEAST_LIKENESS)
        if not nearest:
            return []
        return [self.flat.whole[nearest.dest_start : nearest.dest_start + len(text)]]

    def places_of_formula(self, tex: str) -> list[range]:
        """Return the place of the formula that is most like this one, if any is."""
        likeness = {position: fuzz.ratio(tex, formula.tex) for position, formula in self.flat.formulas.items()}
        nearest = max(likeness, key=likeness.__getitem__, default=None)
        if nearest is None or likeness[nearest] < _LEAST_LIKENESS:
            return []
        return [range(nearest, nearest + 1)]

    def places_of_rule(self, rule: object) -> list[range]:
        """Return the places of the texts and formulas that a rule is about."""
        places = []
        for name in (*_TEXT_FIELDS, *_FORMULA_FIELDS):
            value = getattr(rule, name, None)
            if isinstance(value, str):
                places += self.places_of_formula(value) if name in _FORMULA_FIELDS else self.places_of(value)
        return places

    def place_of_stretch(self, other: Flat, stretch: range) -> range | None:
        """Return where this document has a stretch of another: with the text around it, or else by its start."""
        line = other.line_at(stretch.start)
        before = min(_CONTEXT_CHARS, stretch.start - line.start)
        stop = min(stretch.stop + _CONTEXT_CHARS, stretch.start + _PROBE_CHARS, line.stop)
        for margin in (before, 0):
            probe = other.text_of(range(stretch.start - margin, stop))
            places = self.occurrences(probe)
            if len(places) == 1 or (places and len(probe) >= _FEWEST_CHARS):
                start = places[0].start + margin
                return self.flat.whole[start : start + min(len(stretch), line.stop - stretch.start)]
        return None


def _search_key(text: str) -> str:
    """Return a text as it is searched, with its positions unchanged."""
    key = _WHITE_SPACE.sub(" ", folded(text))
    return key.replace("İ", "I").lower()  # the only letter whose lower case is longer


class SpotFinder:
    """Makes the spots of one output. Pass it the worst first, since only so many quote the source."""

    def __init__(self, assessor: Assessor, output: Flat) -> None:
        self._assessor, self._output = assessor, _Searchable(output)
        self._quoted = 0

    @cached_property
    def _witness(self) -> SourceText | None:
        try:
            return self._assessor.standard.source.witness
        except WebbenchError:  # asking for a report must not change a result
            return None

    @cached_property
    def _source(self) -> _Searchable | None:
        return _Searchable(self._witness.flat) if self._witness else None

    @cached_property
    def _reference(self) -> SourceText | None:
        reference = self._assessor.standard.reference
        return SourceText(reference) if reference else None

    def judged_rules(self, assessment: Assessment) -> list[JudgedRule]:
        """Return the rules that apply to the output, the lowest score first."""
        assessor = self._assessor
        rules = []
        for index, outcome in enumerate(assessment.scores.outcomes):
            if outcome:
                name, spec = assessor.checklist.rule_names[index], assessor.case.rules[index]
                rules.append(JudgedRule(name, spec.type, assessor.scorer.rules[index], outcome))
        return sorted(rules, key=lambda rule: rule.outcome.score)

    def of_rule(self, judged: JudgedRule) -> Spot:
        """Return a rule's spot. One that is met in full has no message, and only marks its text."""
        outcome = judged.outcome
        marks = _stretches(self._output.places_of_rule(judged.rule))
        spot = Spot(cause=printable(judged.type), rule=printable(judged.name), score=outcome.score, marks=marks)
        if outcome.passed and outcome.score == 1:
            return spot
        spot.message = printable(outcome.message or f"it scores {outcome.score:.2f}")
        if self._source and (places := self._source.places_of_rule(judged.rule)):
            self._add_source(spot, places[0])
        return spot

    def of_fault(self, note: Note) -> Spot:
        spot = Spot(cause=note.cause, message=note.message, words=note.words)
        if not isinstance(note, TracedNote):
            return spot
        difference, judge = note.difference, note.comparison.old
        judged = difference.lost or list(difference.moved) or [difference.old]
        marks = difference.added or [difference.new[:0] if difference.lost else difference.new]
        spot.judged, spot.marks = _stretches(judged), _stretches(marks)
        if not self._reference:
            self._add_source(spot, judged[0] if note.in_source is None else note.in_source, note.source)
            return spot
        if self._quoted < MOST_QUOTED and (quotation := _quotation(self._reference, judged[0], Place())):
            spot.reference = quotation.runs
        self._add_source(spot, self._place_in_source(judge, judged[0], marks[0]))
        return spot

    def _place_in_source(self, reference: Flat, judged: range, mark: range) -> range | None:
        """Return where the source has the reference's text at a fault, or the output's, or else the text before it."""
        if not self._source:
            return None
        for document, stretch in ((reference, judged), (self._output.flat, mark)):
            if stretch and (place := self._source.place_of_stretch(document, stretch)):
                return place
        stop = reference.previous_character(judged.start) + 1
        before = range(max(reference.line_at(stop).start, stop - _CONTEXT_CHARS), stop)
        place = self._source.place_of_stretch(reference, before)
        return range(place.stop, place.stop) if place else None

    def _add_source(self, spot: Spot, stretch: range | None, place: Place | None = None) -> None:
        self._quoted += 1
        if stretch is None or not self._witness:
            return
        spot.place = place or self._witness.place(stretch)
        if self._quoted <= MOST_QUOTED:
            spot.source = _quotation(self._witness, stretch, spot.place)


def _quotation(document: SourceText, stretch: range, place: Place) -> Quotation | None:
    """Return a web page's markup at a stretch, or any other document's text with some more on each side."""
    from ...sources.quoting import passage_at  # it needs the HTML parser, which a run may do without
    from ...sources.web import WebPage

    flat, path = document.flat, ""
    if not flat.text:
        return None
    if not isinstance(document, WebPage):
        start = max(0, stretch.start - UNMARKED_END)
        parts = range(start, stretch.start), stretch, flat.whole[stretch.stop : stretch.stop + UNMARKED_END]
        before, inside, after = map(flat.shown, parts)
        inside = inside or _CARET
    elif passage := passage_at(document, stretch, place):
        path, text, focus = passage.path, passage.text, passage.focus
        before, inside, after = text[: focus.start], text[focus.start : focus.stop], text[focus.stop :]
    else:
        return None
    runs = []
    for text, style in ((before, ""), (inside, "focus"), (after, "")):
        if text:
            runs += shortened([Run(printable(text), style)])
    return Quotation([], printable(path), runs, is_near=not stretch and isinstance(document, WebPage))


def _stretches(ranges: Iterable[range]) -> list[Stretch]:
    return [(stretch.start, stretch.stop) for stretch in ranges]
