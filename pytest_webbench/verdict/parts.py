"""Notes on an output's pages and chunks: on their faults, and on what has changed since the snapshot."""

from collections.abc import Iterator
from functools import cached_property
from itertools import groupby

from ..diff import Comparison
from ..diff.causes import BOUNDARIES_MOVED, CITED_PAGE_CHANGED, PAGE_BREAKS_MOVED, WRONG_PAGE
from ..diff.characters import has_words, word_count
from ..diff.flat import Flat, Marks
from ..diff.model import Difference
from ..diff.parts import PlacedParts
from ..diff.places import Places
from ..diff.ranges import Match, PositionMap, at, extent, uncovered_parts
from ..faults.cuts import BadCut, bad_cuts
from ..faults.model import Faults, marked_parts, marks_of, marks_on, unmarked_parts
from ..faults.pages import PageCheck, WrongPage
from ..inputs.quoting import count, quote
from ..sources.model import KeptText
from .notes import Note, Weight
from .standard import SourceSpot, Standard, note_on

_QUOTED_WORDS = 3  # to either side of a cut
_QUOTED_CHARACTERS = 60


class _Output:
    """One output's parts, with its faults against the judge that knows the pages, if there is one."""

    def __init__(self, flat: Flat, standard: Standard | None) -> None:
        self.flat, self._standard = flat, standard
        self.placed = flat.view(PlacedParts)
        self.parts = self.placed.parts.items if self.placed.parts else []
        self.noun = self.placed.parts.noun if self.placed.parts else None
        self.cites_pages = any(part.cited is not None for part in self.parts)

    @cached_property
    def faults(self) -> Faults | None:
        """Its faults against the source, or against a reference if only that has pages."""
        standard, document = self._standard, self.flat.document
        if not standard:
            return None
        source = standard.source.witness
        if standard.reference and standard.reference.parts and not (source and source.page_count):
            return standard.reference_faults(document)
        return standard.source_faults(document)

    @cached_property
    def _page_check(self) -> PageCheck | None:
        return PageCheck(self.faults) if self.cites_pages and self.faults else None

    @property
    def wrong_pages(self) -> list[WrongPage]:
        return self._page_check.wrong if self._page_check else []

    @cached_property
    def checked_text(self) -> Marks:
        """The text of the parts whose page could be judged."""
        return marks_on(self.placed.stretches[index] for index in (self._page_check.cited if self._page_check else ()))

    @cached_property
    def misplaced_in_judge(self) -> Marks:
        return marks_on(match.new for wrong in self.wrong_pages for match in wrong.matches)

    @cached_property
    def cited_pages(self) -> Marks:
        """The page that is cited for each stretch. Where chunks overlap, it is the later one's."""
        stretches = zip(self.placed.stretches, self.parts, strict=False)
        return marks_of((stretch, part.cited) for stretch, part in stretches)

    def spot(self, stretch: range) -> SourceSpot | None:
        """Return the place in the source of a stretch of the output."""
        faults = self.faults
        if not faults or not self._standard or faults.judge is not self._standard.source.witness:
            return None
        matched = [match.new for match in faults.to_judge.within(stretch)]
        if not matched:
            return None
        return SourceSpot.of(KeptText(faults.judge, marks_on(())), max(matched, key=len), matched)

    def about_cut(self, position: int) -> tuple[range, str]:
        """Return the words around a cut, and their quote with a mark for it."""
        flat, places = self.flat, Places(self.flat)
        end = flat.previous_character(position) + 1
        before, after = places.around(at(end), _QUOTED_WORDS, 0), places.around(at(position), 0, _QUOTED_WORDS)
        before, after = range(before.start, end), range(position, after.stop)
        text = f"{flat.shown(before)}{' ' * (end < position)}✂{' ' * (end < position)}{flat.shown(after)}"
        return extent([before, after]), f"{quote(text)} ({places.name(position)})"

    def about_pages(self, run: list[WrongPage]) -> str:
        """Say what the first of some parts cites, and where its text is."""
        first = run[0]
        text = quote(self.flat.shown(first.in_output), _QUOTED_CHARACTERS)
        message = f"{text} is on page {first.page} of the source, but on page {first.cited} of the output"
        if self.noun == "chunk":
            message = f"chunk {first.part + 1} cites page {first.cited}, but {text} is on page {first.page}"
        if len(run) > 1:
            message += f"; so it goes on for {count(len(run) - 1, f'more {self.noun}')}"
        return message


def _runs(wrong_pages: list[WrongPage]) -> list[list[WrongPage]]:
    """Group the faults of parts that follow each other and are off by as many pages."""
    keyed = groupby(enumerate(wrong_pages), lambda pair: (pair[1].part - pair[0], pair[1].page - pair[1].cited))
    return [[wrong for _, wrong in run] for _, run in keyed]


def _words(output: _Output, run: list[WrongPage]) -> int:
    return sum(word_count(output.flat.key_of(wrong.in_output)) for wrong in run)


def faults_of_parts(standard: Standard, comparison: Comparison) -> Iterator[Note]:
    """Yield a note on each wrong page and bad cut. `comparison` leads from the judge to the output."""
    if not comparison.new.document.parts:
        return
    output = _Output(comparison.new, standard)
    found = [
        (WRONG_PAGE, run[0].in_output, output.about_pages(run), _words(output, run))
        for run in _runs(output.wrong_pages)
    ]
    found += ((cut.cause, *output.about_cut(cut.position), 1) for cut in bad_cuts(output.flat))
    for cause, stretch, detail, words in found:
        in_judge = _counterpart(comparison.alignment.backward, stretch, comparison.old)
        difference = Difference(cause=cause, old=in_judge, new=stretch, words=words, detail=detail)
        if standard.counts(difference):
            yield note_on(comparison, difference, Weight.DAMAGE, output.spot(stretch))


def changes_of_parts(change: Comparison, standard: Standard | None = None) -> list[Note]:
    """Return a note on each change of the pages or chunks. Without a `standard`, no page is known to be wrong."""
    if not change.old_document.parts and not change.new_document.parts:
        return []
    if not change.old.text or not change.new.text:
        return []
    notes = _PartChanges(change, standard).notes()
    return [note for note in notes if not standard or not {note.kind, note.cause} & set(standard.skip)]


def _counterpart(to_other: PositionMap, stretch: range, other: Flat) -> range:
    """Return the other text's longest match for a stretch, or else the place where it would stand."""
    matched = (match.new for match in to_other.within(stretch))
    return max(matched, key=len, default=at(to_other.neighbours(stretch.start, len(other.text))[0]))


class _PartChanges:
    def __init__(self, change: Comparison, standard: Standard | None) -> None:
        self._change = change
        self._old, self._new = _Output(change.old, standard), _Output(change.new, standard)
        self._forward, self._backward = change.alignment.forward, change.alignment.backward
        self._judged: list[range] = []  # the output's text whose page has become wrong or right

    def notes(self) -> Iterator[Note]:
        yield from self._pages_made_wrong()
        yield from self._pages_mended()
        yield from self._cuts()
        if "chunk" in (self._old.noun, self._new.noun):
            yield from self._other_changes_of_chunks()
        else:
            yield from self._other_changes_of_pages()

    def _note(self, cause: str, stretch: range, detail: str, status: Weight, words: int = 0) -> Note:
        """Return a note on a stretch of the output."""
        in_snapshot = _counterpart(self._backward, stretch, self._old.flat)
        difference = Difference(cause=cause, old=in_snapshot, new=stretch, words=words, detail=detail)
        return note_on(self._change, difference, status, self._new.spot(stretch) if status == Weight.DAMAGE else None)

    # Pages that the judge knows.

    def _pages_made_wrong(self) -> Iterator[Note]:
        new = self._new
        fresh = [wrong for wrong in new.wrong_pages if self._differs(wrong, new, self._old, self._backward)]
        self._judged += (wrong.in_output for wrong in fresh)
        for run in _runs(fresh):
            yield self._note(WRONG_PAGE, run[0].in_output, new.about_pages(run), Weight.DAMAGE, _words(new, run))

    def _pages_mended(self) -> Iterator[Note]:
        old, new = self._old, self._new
        mended = []
        for wrong in old.wrong_pages:
            kept = [match.new for match in self._forward.within(wrong.in_output)]
            is_checked = any(map(new.checked_text.within, kept))
            if is_checked and self._differs(wrong, old, new, self._forward):
                mended.append(wrong)
                self._judged += (part for match in wrong.matches for part in self._where_right(match))
        for run in _runs(mended):
            stretch = _counterpart(self._forward, run[0].in_output, new.flat)
            detail = f"{quote(new.flat.shown(stretch), _QUOTED_CHARACTERS)} is now on page {run[0].page}"
            yield self._note(WRONG_PAGE, stretch, detail, Weight.REPAIR, _words(old, run))

    def _where_right(self, match: Match) -> Iterator[range]:
        """Yield the output's text for a misplaced text of the snapshot, as far as it is no longer misplaced."""
        shift = match.old.start - match.new.start
        for part in unmarked_parts(self._new.misplaced_in_judge, match.new):
            yield from (kept.new for kept in self._forward.within(range(part.start + shift, part.stop + shift)))

    def _differs(self, wrong: WrongPage, one: _Output, other: _Output, to_other: PositionMap) -> bool:
        """Whether only one output has a fault, and not by the noise of two alignments to the judge alone."""
        assert one.faults
        in_judge = (part for match in wrong.matches for part in unmarked_parts(other.misplaced_in_judge, match.new))
        if not any(has_words(one.faults.judge.flat.key_of(part)) for part in in_judge):
            return False
        cited = one.parts[wrong.part].cited
        kept = list(to_other.within(wrong.in_output))
        cited_there = {page for match in kept for _, page in marked_parts(other.cited_pages, match.new)}
        is_all_kept = not any(map(one.flat.trimmed, uncovered_parts(wrong.in_output, (match.old for match in kept))))
        is_cut_alike = one.noun == "page" or not self._moved_edges
        return not (is_all_kept and cited_there == {cited} and is_cut_alike)

    # Cuts.

    def _cuts(self) -> Iterator[Note]:
        old_cuts, new_cuts = set(bad_cuts(self._old.flat)), set(bad_cuts(self._new.flat))
        for cause, position in sorted(new_cuts, key=lambda cut: cut.position):
            if BadCut(cause, self._backward.neighbours(position, len(self._old.flat.text))[1]) not in old_cuts:
                yield self._note(cause, *self._new.about_cut(position), Weight.DAMAGE, 1)
        for cause, position in sorted(old_cuts, key=lambda cut: cut.position):
            kept = self._forward.position(position)
            if kept is not None and BadCut(cause, kept) not in new_cuts:
                _, detail = self._old.about_cut(position)
                yield self._note(cause, Places(self._new.flat).around(at(kept), 0, 0), detail, Weight.REPAIR, 1)

    @cached_property
    def _moved_edges(self) -> list[int]:
        """The output's positions at which only one of the two has a chunk start or end, in text that both have."""
        lost = (pair.new for pair in _unshared_edges(self._old, self._new, self._forward))
        added = (pair.old for pair in _unshared_edges(self._new, self._old, self._backward))
        return sorted(stretch.start for stretch in (*lost, *added))

    # What nothing can judge.

    def _other_changes_of_chunks(self) -> Iterator[Note]:
        old, new = self._old, self._new
        sizes = [max(1, len(output.parts)) for output in (old, new)]
        detail = f"{count(sizes[0], 'chunk')} became {sizes[1]:,}"
        if sizes[0] == sizes[1]:
            detail = f"still {count(sizes[0], 'chunk')}"
        if self._moved_edges:
            stretch, where = new.about_cut(self._moved_edges[0])
            yield self._note(BOUNDARIES_MOVED, stretch, f"{detail}; the first at {where}", Weight.UNJUDGED)
        elif self._are_cut_otherwise_in_markup(sizes):
            yield self._note(BOUNDARIES_MOVED, at(0), detail, Weight.UNJUDGED)
        if old.cites_pages != new.cites_pages:
            cause = f"cited pages {'lost' if old.cites_pages else 'added'}"
            detail = f"only the {'snapshot' if old.cites_pages else 'output'} says on which pages its chunks are"
            yield self._note(cause, at(0), detail, Weight.UNJUDGED)
        else:
            yield from self._other_citations(CITED_PAGE_CHANGED)

    def _are_cut_otherwise_in_markup(self, sizes: list[int]) -> bool:
        """Whether the chunks of one content differ in a way that its text does not show, as by an empty one."""
        old, new = self._old, self._new
        if self._change.differences:
            return False
        is_one_content = old.flat.document.content == new.flat.document.content and old.noun == new.noun
        have_other_spans = [part.span for part in old.parts] != [part.span for part in new.parts]
        return sizes[0] != sizes[1] or (is_one_content and have_other_spans)

    def _other_changes_of_pages(self) -> Iterator[Note]:
        old_count, new_count = len(self._old.parts), len(self._new.parts)
        if old_count and new_count:
            yield from self._other_citations(PAGE_BREAKS_MOVED)
        elif max(old_count, new_count) > 1:
            cause = f"page breaks {'lost' if old_count else 'added'}"
            detail = (
                f"{count(old_count, 'page')} became one text" if old_count else f"one text became {new_count:,} pages"
            )
            yield self._note(cause, at(0), detail, Weight.UNJUDGED)

    def _other_citations(self, cause: str) -> Iterator[Note]:
        """Yield one note for all the text that has gone to another page, with no judge to say which is right."""
        judged, flat = marks_on(self._judged), self._new.flat
        changed = []
        for stretch, before, after in self._citations():
            if before != after and not judged.within(stretch):
                changed.append((stretch, before, after))
        if changed:
            stretch, before, after = changed[0]
            detail = f"{quote(flat.shown(stretch), _QUOTED_CHARACTERS)} went from page {before} to page {after}"
            if len(changed) > 1:
                detail += f", and {len(changed) - 1:,} more"
            words = sum(word_count(flat.key_of(stretch)) for stretch, _, _ in changed)
            yield self._note(cause, stretch, detail.replace("page None", "no page"), Weight.UNJUDGED, words)

    def _citations(self) -> Iterator[tuple[range, str | None, str | None]]:
        """Yield stretches of the output with the page that each output cites. Of chunks, only those that both have."""
        old, new = self._old, self._new
        if new.noun == "page":
            for stretch, part in zip(new.placed.stretches, new.parts, strict=True):
                for match in self._backward.within(stretch):
                    for in_snapshot, before in marked_parts(old.cited_pages, match.new):
                        start = match.old.start + in_snapshot.start - match.new.start
                        if has_words(old.flat.key_of(in_snapshot)):
                            yield range(start, start + len(in_snapshot)), before, part.cited
            return
        by_start = {
            stretch.start: part for stretch, part in zip(old.placed.stretches, old.parts, strict=False) if stretch
        }
        for stretch, part in zip(new.placed.stretches, new.parts, strict=False):
            earlier = self._backward.position(stretch.start)
            if stretch and earlier in by_start and not self._moved_edges:
                yield stretch, by_start[earlier].cited, part.cited


def _unshared_edges(one: _Output, other: _Output, to_other: PositionMap) -> Iterator[Match]:
    """Yield the starts and ends of one output's chunks that the other lacks, each with its place in the other.

    Only those count that lie inside text which both have in one piece, and are of a chunk that has not come or gone.
    """
    stretches = [stretch for stretch in one.placed.stretches if stretch]
    starts = {stretch.start for stretch in other.placed.stretches}
    ends = {other.flat.next_character(stretch.stop) for stretch in other.placed.stretches}
    for index, stretch in enumerate(stretches):
        own_start = stretches[index - 1].stop if index else 0
        own_stop = stretches[index + 1].start if index + 1 < len(stretches) else len(one.flat.text)
        own = one.flat.trimmed(range(max(own_start, stretch.start), min(own_stop, stretch.stop)))
        if own and 2 * sum(len(match.old) for match in to_other.within(own)) < len(own):
            continue
        for edge, others in ((stretch.start, starts), (one.flat.next_character(stretch.stop), ends)):
            before, after = to_other.position(one.flat.previous_character(edge)), to_other.position(edge)
            if before is not None and after == other.flat.next_character(before + 1) and after not in others:
                yield Match.of(edge, after)
