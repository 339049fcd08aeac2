"""The text that an output's pages or chunks put on another page than the judge has it on."""

from collections.abc import Iterator
from functools import cached_property
from itertools import groupby, pairwise
from typing import NamedTuple

from ..diff.causes import MARGINS
from ..diff.characters import DISTINCTIVE_WORDS, has_words, word_count
from ..diff.parts import PlacedParts
from ..diff.ranges import Match, extent
from ..document.parts import Part, Parts
from ..extraction import PAGE_BREAK
from ..sources.searching import letters_of
from .model import Faults, marked_parts


class WrongPage(NamedTuple):
    """Text of one of an output's parts that is on another page. `matches` lead from the output to the judge."""

    part: int  # its index
    cited: int
    page: int
    matches: list[Match]

    @property
    def in_output(self) -> range:
        return extent(match.old for match in self.matches)


class _Piece(NamedTuple):
    """A line of the output, or a part of one, that the judge has on one page."""

    match: Match  # from the output to the judge
    page: int


class PageCheck:
    """Holds the pages that an output cites to those of its judge. `cited` has those that can be judged, by part."""

    def __init__(self, faults: Faults) -> None:
        self._faults, self._judge, self._output = faults, faults.judge, faults.output
        self._placed = faults.output.view(PlacedParts)
        self._letters_by_page: dict[int, str] = {}

    @cached_property
    def _pieces(self) -> list[list[_Piece]]:
        return [list(self._pieces_in(stretch)) for stretch in self._placed.stretches]

    def _pieces_in(self, stretch: range) -> Iterator[_Piece]:
        for match in self._faults.to_judge.within(stretch):
            shift = match.old.start - match.new.start
            for on_page, page in marked_parts(self._judge.pages, match.new):
                for line in self._judge.flat.lines_in(on_page):
                    yield _Piece(Match.of(line.start + shift, line.start, len(line)), page)

    @cached_property
    def cited(self) -> dict[int, int]:
        parts = self._placed.parts
        if not parts or not self._judge.page_count or not self._faults.is_related:
            return {}
        if parts.noun == "page" and not self._has_as_many_pages(parts) and not self._breaks_with_the_judge():
            return {}
        numbered = {index: part.page for index, part in enumerate(parts.items) if part.page is not None}
        return self._labels_as_numbers(parts.items) | numbered

    def _has_as_many_pages(self, parts: Parts) -> bool:
        """Whether the output has the judge's number of pages. A form feed at its end may also open an empty one."""
        return self._judge.page_count in (len(parts.items), self._output.document.content.count(PAGE_BREAK) + 1)

    def _breaks_with_the_judge(self) -> bool:
        """Whether most form feeds stand where the judge starts a page. If not, they are stray characters."""
        turns = [before[-1].page != after[0].page for before, after in pairwise(filter(None, self._pieces))]
        return 2 * sum(turns) > len(turns)

    def _labels_as_numbers(self, parts: list[Part]) -> dict[int, int]:
        """Return the pages of the chunks whose labels count from 0 or from 1, if most of them show which it is."""
        labels = {index: int(part.label) for index, part in enumerate(parts) if part.label and part.label.isdecimal()}
        pages = {index: {piece.page for piece in self._pieces[index]} for index in labels}
        fits = [sum(labels[index] + shift in pages[index] for index in labels) for shift in (0, 1)]
        if 2 * max(fits) <= len(labels) or max(fits) <= 2 * min(fits):
            return {}
        shift = fits.index(max(fits))
        return {index: label + shift for index, label in labels.items()}

    @cached_property
    def wrong(self) -> list[WrongPage]:
        is_paged = self._placed.parts is not None and self._placed.parts.noun == "page"
        check = self._in_page if is_paged else self._in_chunk
        return [wrong for index, cited in self.cited.items() for wrong in check(index, cited)]

    def _in_page(self, index: int, cited: int) -> Iterator[WrongPage]:
        """Yield each passage of a page that belongs on another. A few words count only beside a page break."""
        pieces = self._pieces[index]
        for page, group in groupby(pieces, lambda piece: piece.page):
            passage = list(group)
            if page == cited or not any(self._is_only_elsewhere(piece, cited) for piece in passage):
                continue
            wrong = WrongPage(index, cited, page, [piece.match for piece in passage])
            is_at_an_end = passage[0] is pieces[0] or passage[-1] is pieces[-1]
            if is_at_an_end or word_count(self._output.key_of(wrong.in_output)) >= DISTINCTIVE_WORDS:
                yield wrong

    def _in_chunk(self, index: int, cited: int) -> Iterator[WrongPage]:
        """Yield a chunk that has no text of the page that it cites. One that runs over several may cite any."""
        pieces = self._pieces[index]
        if any(piece.page == cited and not self._is_in_a_margin(piece) for piece in pieces):
            return
        telling = next((piece for piece in pieces if self._is_only_elsewhere(piece, cited)), None)
        if not telling:
            return
        unmatched = self._output.text[self._placed.stretches[index].start : pieces[0].match.old.start]
        opens_elsewhere = pieces[0].page == cited or word_count(unmatched) >= DISTINCTIVE_WORDS
        if not (opens_elsewhere and telling.page == cited + 1):  # as with a footer, or the text of a picture
            yield WrongPage(index, cited, telling.page, [piece.match for piece in pieces if piece.page == telling.page])

    def _is_in_a_margin(self, piece: _Piece) -> bool:
        return self._judge.regions.at(piece.match.new.start) in MARGINS

    def _is_only_elsewhere(self, piece: _Piece, page: int) -> bool:
        """Whether a piece has whole words that a page lacks. Text that recurs may have been matched to any copy."""
        in_output, in_judge = piece.match
        text, output = self._judge.flat.key_of(in_judge), self._output.text
        if self._is_in_a_margin(piece) or not has_words(text):
            return False
        is_in_a_word = (
            output[in_output.start - 1 : in_output.start] + output[in_output.stop : in_output.stop + 1]
        ).strip()
        if word_count(text) == 1 and any(map(str.isalpha, is_in_a_word)):  # the rest of a word that a page breaks
            return False
        return letters_of(text) not in self._letters_of(page)

    def _letters_of(self, page: int) -> str:
        if page not in self._letters_by_page:
            self._letters_by_page[page] = letters_of(" ".join(self._texts_by_page.get(page, ())))
        return self._letters_by_page[page]

    @cached_property
    def _texts_by_page(self) -> dict[int, list[str]]:
        texts: dict[int, list[str]] = {}
        for start, stop, page in self._judge.pages.stretches:
            texts.setdefault(page, []).append(self._judge.flat.key[start:stop])
        return texts
