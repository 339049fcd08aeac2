"""The passages that an output has out of the order of a PDF's flows, or inside another block's sentence."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ..diff.align.sequences import heaviest_chain
from ..diff.causes import MARGINS, inside_a_sentence
from ..diff.characters import IS_RIGHT_TO_LEFT, has_words, word_count
from ..diff.flat import Flat
from ..diff.model import Difference
from ..diff.ranges import Match, by_new, by_old, extent
from ..sources.pdf_text import PdfText
from .model import Fault

# In characters:
_LONG_PASSAGE = 40  # so long a text is where it was matched, even among doubtful signs or as one of two copies
_SAME_FAULT = 150  # passages that are out of order with less text between them are one fault


def passages_of(source: PdfText, output: Flat, matches: Sequence[Match]) -> dict[int, list[Match]]:
    """Return, for each flow, the stretches that the output has in one piece. White space may differ within them."""
    flat = source.flat
    flows: dict[int, list[Match]] = defaultdict(list)
    for match in sorted(matches, key=by_old):
        for part in source.parts_by_flow(match.old):
            passages = flows[source.flow_at(part.start)]
            passage = Match.of(part.start, match.new.start + part.start - match.old.start, len(part))
            last = passages[-1] if passages else None
            if (
                last
                and flat.next_character(last.old.stop) == part.start
                and output.next_character(last.new.stop) == passage.new.start
            ):
                passages[-1] = last.through(passage)
            else:
                passages.append(passage)
    return flows


class FlowOrder:
    """Finds the faults of order. The passages of each flow must follow each other; other flows may stand between paragraphs."""

    def __init__(self, source: PdfText, output: Flat, matches: Sequence[Match]) -> None:
        self._source, self._flat, self._output = source, source.flat, output
        self._flows = passages_of(source, output, matches)
        self._in_output = sorted((passage for flow in self._flows.values() for passage in flow), key=by_new)

    def faults(self) -> Iterator[Fault]:
        intruders: list[Match] = []
        moved: list[Match] = []
        for passages in self._flows.values():
            start = passages[0].old.start
            if len(passages) == 1 or self._flat.table_at(start) or self._source.roles.at(start):
                continue
            in_order = heaviest_chain(passages)
            moved += self._moved(passages, in_order)
            intruders += (found for pair in pairwise(in_order) for found in self._intruders(*pair))
        yield from self._as_faults(sorted(moved or self._late_title(), key=by_old), is_intrusion=False)
        yield from self._as_faults(sorted(set(intruders), key=by_old), is_intrusion=True)

    def _moved(self, passages: list[Match], in_order: list[Match]) -> Iterator[Match]:
        """Yield the passages outside the chain that is in order, but for those that may be matched with the wrong copy."""
        in_place = set(in_order)
        for passage in passages:
            if passage not in in_place and (self._is_surely_there(passage) or self._is_shuffled(passage)):
                yield passage

    def _late_title(self) -> list[Match]:
        """Return the title, if a passage of the content comes before it."""
        source, title = self._source, self._source.title
        for index, passage in enumerate(self._in_output):
            if title and title.start == passage.old.start and self._is_surely_there(passage):
                earlier = (other.old for other in self._in_output[:index] if len(other.old) >= _LONG_PASSAGE)
                if any(not source.roles.at(stretch.start) for stretch in earlier):
                    size = min(len(title), len(passage.old), len(passage.new))
                    return [Match(passage.old[:size], passage.new[:size])]
        return []

    def _is_surely_there(self, passage: Match) -> bool:
        """Whether a passage is long, or has plain words that each side has only once."""
        if len(passage.old) >= _LONG_PASSAGE:
            return True
        text = self._flat.key_of(passage.old)
        return self._is_plain(passage) and self._flat.key.count(text) == 1 and self._output.key.count(text) <= 1

    def _is_plain(self, passage: Match) -> bool:
        """Whether a passage has a word or a number that is no part of a formula, nor a mark."""
        words = self._flat.words_in(passage.old)
        if any(len(word) > 2 and IS_RIGHT_TO_LEFT.match(self._flat.text, word.start) for word in words):
            return True  # only the spelling of such a word is doubtful
        is_raised = bool(self._flat.marked("sup", passage.old))
        return any(len(word) > 1 and not self._source.is_doubtful(word[:-1] if is_raised else word) for word in words)

    def _is_shuffled(self, passage: Match) -> bool:
        """Whether a short passage stands, in the output, next to another part of its own paragraph."""
        index = bisect_left(self._in_output, by_new(passage), key=by_new)
        paragraph = self._flat.line_at(passage.old.start)
        neighbours = (other for other in self._in_output[max(0, index - 1) : index + 2] if other != passage)
        return self._is_plain(passage) and any(other.old.start in paragraph for other in neighbours)

    def _intruders(self, first: Match, second: Match) -> Iterator[Match]:
        """Yield the text of other flows that the output has between two parts of one sentence."""
        source, position = self._source, second.old.start
        if self._flat.next_character(first.old.stop) != position or not source.gaps.is_inside_a_sentence(position):
            return
        start, stop = (bisect_left(self._in_output, by_new(passage), key=by_new) for passage in (first, second))
        for passage in self._in_output[start + 1 : stop]:
            flow = source.flow_at(passage.old.start)
            if flow == source.flow_at(position) or source.stands_between(passage.old, position):
                continue
            is_marginal = source.regions.at(passage.old.start) and has_words(self._flat.key_of(passage.old))
            if is_marginal or self._is_surely_there(passage):
                yield second if flow == 0 else passage  # the main text keeps its place

    def _as_faults(self, passages: list[Match], *, is_intrusion: bool) -> Iterator[Fault]:
        groups: list[list[Match]] = []
        for passage in passages:
            if groups and self._are_one_fault(groups[-1][-1], passage):
                groups[-1].append(passage)
            else:
                groups.append([passage])
        for group in groups:
            moved = [passage.old for passage in group]
            region = self._source.regions.at(moved[0].start)
            cause = inside_a_sentence(region if region in MARGINS else "text") if is_intrusion else "text out of order"
            words = word_count(" ".join(map(self._flat.key_of, moved)))
            yield Fault(Difference(cause=cause, old=extent(moved), new=group[0].new, moved=moved, words=words))

    def _are_one_fault(self, first: Match, second: Match) -> bool:
        regions = self._source.regions
        is_near = second.old.start - first.old.stop <= _SAME_FAULT
        return is_near and regions.at(first.old.start) == regions.at(second.old.start)
