"""Where equal tokens allow several alignments of the same size, choosing the one that a reader would."""

from bisect import bisect_left

from .ranges import Match
from .tokens import Pairing, Tokens


def gather(pairing: Pairing, runs: list[Match], gap: Match) -> list[Match]:
    """Move a short run next to a neighbour where the same tokens stand there too, so that one hole stays one."""
    gathered = [Match.of(gap.old.start, gap.new.start, 0)]
    for run in runs:
        last = gathered[-1]
        beside = Match.of(last.old.stop, last.new.stop, len(run.old))
        if _move(pairing, run, beside, last):
            gathered[-1] = last.through(beside)
        else:
            gathered.append(run)
    backwards = [Match.of(gap.old.stop, gap.new.stop, 0)]
    for run in reversed(gathered):
        last, size = backwards[-1], len(run.old)
        beside = Match.of(last.old.start - size, last.new.start - size, size)
        if size and _move(pairing, run, beside, last):
            backwards[-1] = beside.through(last)
        else:
            backwards.append(run)
    return [run for run in reversed(backwards) if run.old]


def _move(pairing: Pairing, run: Match, beside: Match, neighbour: Match) -> bool:
    """Relink a run as `beside`, if that moves it on just one side and towards a neighbour that is no smaller."""
    moves_one_side = (beside.old == run.old) != (beside.new == run.new)
    if not moves_one_side or 0 < len(neighbour.old) < len(run.old):
        return False
    pairing.unlink(run)
    fits = pairing.is_free(beside) and pairing.is_equal(beside)
    pairing.link(beside if fits else run)
    return fits


def prefer_headings(pairing: Pairing) -> None:
    """A title also stands in menus and captions. Of equal old lines, a heading pairs with a heading.

    In a whole page it is the heading that counts in any case, since a title that is plain in the output has lost its markup.
    """
    old, new = pairing.old, pairing.new
    if "heading" not in old.flat.marks:
        return
    headings: dict[str, list[range]] = {}
    for sentence in old.sentences:
        if old.is_free(sentence) and _is_heading(old, sentence):
            headings.setdefault(old.key(sentence), []).append(sentence)
    for sentence in old.sentences if headings else ():
        partner = old.partner[sentence.start]
        twins = headings.get(old.key(sentence))
        if partner < 0 or not twins or _is_heading(old, sentence):
            continue
        match = Match(sentence, range(partner, partner + len(sentence)))
        if old.flat.document.is_page or _is_heading(new, match.new):
            index = min(bisect_left(twins, sentence.start, key=lambda twin: twin.start), len(twins) - 1)
            pairing.unlink(match)
            pairing.link(Match(twins.pop(index), match.new))


def _is_heading(tokens: Tokens, sentence: range) -> bool:
    return bool(tokens.flat.mark("heading", tokens.starts[sentence.start]))
