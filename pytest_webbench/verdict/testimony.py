"""What a source says of a change of text."""

import re
from functools import cached_property
from itertools import groupby
from operator import itemgetter

from msgspec.structs import replace
from rapidfuzz.distance import Postfix, Prefix

from ..diff import Comparison
from ..diff.causes import REPEATS, SPELLED_IMAGES
from ..diff.characters import MOJIBAKE, has_words, word_count
from ..diff.flat import Marks
from ..diff.model import Difference
from ..diff.ranges import Match, at, extent
from ..sources.model import SourceText, Survey
from .answers import UNJUDGED, Answer
from .cell_values import CellValues
from .examining import Examiner
from .faults import Faults
from .notes import Weight
from .signs import IF_GAINED, IF_LOST, IF_LOST_FROM_A_CELL, Piece, Sign
from .stock import SourceWords, Stock, words_of_output

_WRONG = (Sign.FOREIGN, Sign.DEBRIS)
_CLEAR_MAJORITY = 3  # times the rest
_CHAFF = (Sign.DEBRIS, Sign.FURNITURE)
_GARBAGE_GROWTH = 12  # garbage may be so many times as long as the text that it stands for
_SCRIPT_SIGNS = re.compile(r"[\^{}()]")
_DIGIT = re.compile(r"\d")
_BY_URGENCY: tuple[Weight, ...] = ("damage", "unjudged", "repair")


class Testimony:
    """`before` and `after` lead from the source to the snapshot and to the output; `change` from the one to the other."""

    def __init__(self, witness: SourceText, before: Faults, after: Faults, change: Comparison) -> None:
        self._witness, self._before, self._after, self._change = witness, before, after, change

    @cached_property
    def _kept(self) -> Marks:
        """What both outputs have of the source."""
        stretches = []
        for match in self._before.alignment.matches:
            stretches += [
                (part.old.start, part.old.stop, True) for part in self._after.alignment.forward.within(match.old)
            ]
        return Marks.of(stretches)

    @cached_property
    def survey(self) -> Survey:
        return self._witness.survey(self._kept)

    @cached_property
    def _examiners(self) -> tuple[Examiner, Examiner]:
        """Of the snapshot's text, and of the output's."""
        before, after, alignment = self._before, self._after, self._change.alignment
        lost = gained = None
        if self._witness.is_all_content:
            source = SourceWords(self._witness, self.survey)
            old, new = words_of_output(before.output), words_of_output(after.output)
            lost = Stock(source, old, new, has_formulas=bool(after.output.formulas))
            gained = Stock(source, new, old, has_formulas=bool(before.output.formulas))
        setting = self._witness, self.survey, self._kept
        return (
            Examiner(*setting, (before, after), alignment.forward, lost),
            Examiner(*setting, (after, before), alignment.backward, gained),
        )

    @cached_property
    def _cell_values(self) -> CellValues:
        return CellValues(self._witness, self._before, self._after)

    def answers(self, change: Difference) -> dict[Difference, Answer]:
        """Weigh a change. What it does to the values of a spreadsheet's cells is settled first."""
        if not self._witness.cell_values:
            return self._on_text(change)
        values = self._cell_values
        rest = [hole for hole in change.holes if not values.may_both_be_right(hole)]
        if not rest or values.only_rewrites_rows(change):
            words = sum(word_count(self._change.old.key_of(stretch)) for stretch in change.lost)
            return {change: Answer("unjudged", chaff=words)}
        for hole in rest:
            if cell := values.falsified(hole):
                return {change: Answer("damage", source=cell)}
        # Some digits of a value may be matched with the source by chance.
        ruled_out: set[Weight] = set()
        if all(map(values.is_corrected, rest)):
            ruled_out.add("damage")
        if any(map(values.was_right, rest)):
            ruled_out.add("repair")
        answers = self._on_text(change if rest == change.holes else replace(change, holes=rest))
        return {part: UNJUDGED if answer.weight in ruled_out else answer for part, answer in answers.items()}

    def _on_text(self, change: Difference) -> dict[Difference, Answer]:
        """A passage that was lost or gained is cut into parts, if those differ in weight."""
        if answer := self._on_digits(change):
            return {change: answer}
        if self._is_beyond_the_source(change):
            return {change: UNJUDGED}
        core = replace(change, holes=list(map(self._without_equal_ends, change.holes)))
        lost, gained = self._pieces(0, core.lost, change), self._pieces(1, core.added, change)
        if not change.cell and _is_lopsided(lost, gained):
            loss = self._part(replace(change, holes=[Match(change.old, change.new[:0])], cause="text lost"), lost)
            gain = self._part(replace(change, holes=[Match(change.old[:0], change.new)], cause="text added"), gained)
            return self._on_text(loss) | self._on_text(gain)
        if_lost = IF_LOST_FROM_A_CELL if change.cell and not change.added else IF_LOST
        is_clutter_gone = gained and _size(lost, Sign.OPTIONAL) and not self._witness.is_all_content
        if is_clutter_gone or _is_wrong_for_wrong(lost, gained) or (not lost and _is_a_flawed_return(gained)):
            lost, gained = _with_wrongs_open(lost), _with_wrongs_open(gained)
        elif lost and all(piece.sign is Sign.FOREIGN for piece in lost):
            gained = list(map(_as_what_was_stood_for, gained))
        weighed = [*_weighed(lost, if_lost), *self._weighed_gains(gained)]
        if not weighed:
            return {change: UNJUDGED}
        runs = [(weight, [piece for _, piece in run]) for weight, run in groupby(weighed, itemgetter(0))]
        if len(runs) > 1 and not change.cell and not (change.lost and change.added):
            return {
                self._part(change, pieces): _answer(weight, pieces, self._chaff(pieces if lost else []))
                for weight, pieces in runs
            }
        gravest = min((weight for weight, _ in runs), key=_BY_URGENCY.index)
        return {change: _answer(gravest, [piece for weight, piece in weighed if weight == gravest], self._chaff(lost))}

    def _without_equal_ends(self, hole: Match) -> Match:
        """A few words that have moved with a changed sentence are left on both sides of its hole."""
        old, new = self._change.old, self._change.new
        old_words, new_words = old.key_of(hole.old).split(" "), new.key_of(hole.new).split(" ")
        if not hole.old or not hole.new or old_words == new_words:
            return hole
        same_start = Prefix.similarity(old_words, new_words)
        same_end = Postfix.similarity(old_words[same_start:], new_words[same_start:])
        head, tail = len(" ".join(old_words[:same_start])), len(" ".join(old_words[len(old_words) - same_end :]))
        return Match(
            old.trimmed(hole.old[head : len(hole.old) - tail]), new.trimmed(hole.new[head : len(hole.new) - tail])
        )

    def _weighed_gains(self, gained: list[Piece]) -> list[tuple[Weight, Piece]]:
        """Words that the source does not vouch for never pass with the passage around them."""
        for index, piece in enumerate(gained):
            if piece.sign is Sign.UNKNOWN and not piece.source and has_words(self._change.new.key_of(piece.stretch)):
                gained[index] = piece._replace(sign=Sign.OPTIONAL)
        return _weighed(gained, IF_GAINED)

    def _chaff(self, lost: list[Piece]) -> int:
        chaff = [piece for piece in lost if piece.sign in _CHAFF or (not piece.source and self._has_traded_up)]
        return sum(word_count(self._change.old.key_of(piece.stretch)) for piece in chaff)

    def _is_beyond_the_source(self, change: Difference) -> bool:
        """A raised sign may be typed as `^6`. And a source may be garbled itself, which an extractor may mend."""
        if not change.lost or not change.added:
            return False
        old, new = self._change.old.key_of(change.old), self._change.new.key_of(change.new)
        if ("^" in old) != ("^" in new) and _SCRIPT_SIGNS.sub("", old) == _SCRIPT_SIGNS.sub("", new):
            return True
        garbled = [text for text in (old, new) if MOJIBAKE.search(text) or "\ufffd" in text]
        return len(garbled) == 1 and garbled[0] in self._witness.flat.key

    @cached_property
    def _has_traded_up(self) -> bool:
        """Whether text of the source has taken the place of text that it does not have, such as a font's glyph numbers."""
        before, after = (
            sum(len(match.new) for match in faults.alignment.matches) for faults in (self._before, self._after)
        )
        foreign_gone = (len(self._change.old.text) - before) - (len(self._change.new.text) - after)
        return _GARBAGE_GROWTH * (after - before) >= foreign_gone > 0

    def _on_digits(self, change: Difference) -> Answer | None:
        """A date or a formula may be written in many ways, but not in the same way with other digits."""
        old, new = self._change.old, self._change.new
        weights: dict[Weight, range] = {}
        for hole in change.holes:
            if _DIGIT.sub("0", old.key_of(hole.old)) != _DIGIT.sub("0", new.key_of(hole.new)):
                return None
            was, now = (
                faults.alignment.backward.position(side.start)
                for faults, side in zip((self._before, self._after), hole, strict=True)
            )
            if was is not None and now is None and self._witness.knows_digits(was):
                weights["damage"] = range(was, was + len(hole.old))
            elif was is None and now is not None and self._witness.knows_digits(now):
                weights["repair"] = range(now, now + len(hole.new))
            else:
                return None
        weight = min(weights, key=_BY_URGENCY.index)
        return Answer(weight, source=weights[weight])

    def _pieces(self, side: int, stretches: list[range], change: Difference) -> list[Piece]:
        if change.cause in SPELLED_IMAGES:
            return [Piece(stretch, Sign.DEBRIS, self._examiners[side].place_of(stretch)) for stretch in stretches]
        examiner, is_a_repeat = self._examiners[side], change.cause in REPEATS
        if is_a_repeat and change.cell and stretches:  # rows count as wholes
            stretches = [extent(stretches)]
        return [piece for stretch in stretches for piece in examiner.pieces(stretch, is_a_repeat=is_a_repeat)]

    def _part(self, change: Difference, pieces: list[Piece]) -> Difference:
        stretch = extent(piece.stretch for piece in pieces)
        if change.lost:
            hole, text = Match(stretch, at(change.new.start)), self._change.old.key_of(stretch)
        else:
            hole, text = Match(at(change.old.start), stretch), self._change.new.key_of(stretch)
        return replace(change, old=hole.old, new=hole.new, holes=[hole], words=word_count(text))


def _answer(weight: Weight, pieces: list[Piece], chaff: int) -> Answer:
    """Its place is that of the longest run of pieces in the source."""
    runs: list[range] = []
    for piece in pieces:
        if runs and piece.source and 0 <= piece.source.start - runs[-1].stop <= 1:
            runs[-1] = extent([runs[-1], piece.source])
        else:
            runs.append(piece.source)
    return Answer(weight, source=max(runs, key=len), chaff=chaff)


def _weighed(pieces: list[Piece], weights: dict[Sign, Weight]) -> list[tuple[Weight, Piece]]:
    """In a passage that is mostly a document's body, what nothing is known of goes with the rest."""
    rest = (Sign.UNKNOWN, Sign.STAND_IN) if weights[Sign.BODY] == "damage" else (Sign.UNKNOWN,)
    if _size(pieces, Sign.BODY) and _size(pieces, Sign.BODY, Sign.WITHIN) > _CLEAR_MAJORITY * _size(pieces, *rest):
        weights = weights | dict.fromkeys(rest, weights[Sign.BODY])
    return [(weights.get(piece.sign, "unjudged"), piece) for piece in pieces]


def _size(pieces: list[Piece], *signs: Sign) -> int:
    return sum(len(piece.stretch) for piece in pieces if piece.sign in signs)


def _is_lopsided(lost: list[Piece], gained: list[Piece]) -> bool:
    """Whether a long script is gone and a stray sign has come in its place, which are two things."""
    return bool(gained) and _size(lost, Sign.DEBRIS) > _GARBAGE_GROWTH * _size(gained, *Sign)


def _is_wrong_for_wrong(lost: list[Piece], gained: list[Piece]) -> bool:
    """Whether wrong text gave way to other wrong text, that is not twice as long."""
    return 0 < _size(gained, *_WRONG) < 2 * _size(lost, *_WRONG)


def _is_a_flawed_return(gained: list[Piece]) -> bool:
    """A passage with a flaw is no worse than none."""
    return _size(gained, Sign.WITHIN, Sign.BODY) > _CLEAR_MAJORITY * _size(gained, *_WRONG)


def _with_wrongs_open(pieces: list[Piece]) -> list[Piece]:
    return [piece._replace(sign=Sign.OPTIONAL) if piece.sign in _WRONG else piece for piece in pieces]


def _as_what_was_stood_for(piece: Piece) -> Piece:
    """A count of letters does not tell `1.5` from the `15` that it replaces."""
    if piece.sign is Sign.UNKNOWN and piece.source:
        return piece._replace(sign=Sign.WITHIN)
    return piece
