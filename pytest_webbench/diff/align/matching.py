"""The steps that pair the tokens which equal lines have left: sentences, then words in the gaps, then moved phrases.

Sentences are matched wherever they stand, so a moved passage is not mistaken for a lost and an invented one.
"""

from array import array
from bisect import bisect_left
from functools import cache
from itertools import pairwise

from .. import budgets
from ..characters import has_words
from ..ranges import Match, by_old, gaps_between
from .sequences import common_runs, equal_pairs, heaviest_chain, similar_pairs
from .tokens import Pairing, Tokens

_PHRASE = 4  # tokens: fewer may be equal by chance
_LONG_RUN = 12  # tokens: so many are not
_SIMILAR_SENTENCES = 75  # per cent
# A short run counts by the matched shares of its two sentences: if both reach the first value, if the higher passes the
# second and the lower reaches the third, or if the higher reaches the last.
_BOTH_SHARES, _HIGHER_SHARE, _LOWER_SHARE, _ONE_SHARE = 0.5, 0.6, 0.25, 0.9


def match_tokens(pairing: Pairing, settled: list[Match], budget: budgets.BudgetStatus) -> None:
    """Link the tokens of two sides: equal sentences, then the words between them, then moved phrases.

    `settled` has the stretches that were matched before, between which the rest must fit.
    """
    if not pairing.old or not pairing.new:
        return
    if pairing.is_equal(pairing.whole):
        pairing.link(pairing.whole)
        return
    _match_sentences(pairing)
    gaps = _gaps(pairing, settled)
    if any(len(gap.old) * len(gap.new) > budgets.EXACT_PAIRS for gap in gaps):
        _match_phrases(pairing)
        gaps = _gaps(pairing, settled)
    for gap in gaps:
        _match_gap(pairing, gap, budget)
    _match_phrases(pairing)


def match_words(pairing: Pairing, gap: Match, budget: budgets.BudgetStatus) -> None:
    """Link as many of a gap's free tokens as can be kept in order."""
    old, new = pairing.old, pairing.new
    old_free, new_free = old.free_indexes(gap.old), new.free_indexes(gap.new)
    if not old_free or not new_free:
        return
    old_texts, new_texts = list(map(old.texts.__getitem__, old_free)), list(map(new.texts.__getitem__, new_free))
    for run in common_runs(old_texts, new_texts, budget):
        old_indexes, new_indexes = old_free[run.old.start : run.old.stop], new_free[run.new.start : run.new.stop]
        for old_index, new_index in zip(old_indexes, new_indexes, strict=True):
            old.partner[old_index], new.partner[new_index] = new_index, old_index
            old.free[old_index] = new.free[new_index] = 0


def _gaps(pairing: Pairing, settled: list[Match]) -> list[Match]:
    """Return the tokens between each two matches that are in order, where both sides have some."""
    old, new = pairing.old, pairing.new
    matches = sorted([*settled, *map(pairing.in_characters, pairing.runs(pairing.whole.old))], key=by_old)
    gaps = []
    for stretch in gaps_between(heaviest_chain(matches), Match(old.flat.whole, new.flat.whole)):
        gap = Match(old.tokens_in(stretch.old), new.tokens_in(stretch.new))
        if gap.old and gap.new:
            gaps.append(gap)
    return gaps


def _is_distinctive(pairing: Pairing, match: Match) -> bool:
    """Whether equal tokens are too many to be so by chance, or are whole lines on both sides."""
    return len(match.old) >= _PHRASE or (pairing.old.is_line(match.old) and pairing.new.is_line(match.new))


def _match_sentences(pairing: Pairing) -> None:
    """Link equal sentences: first those that are in order, then distinctive ones wherever they stand."""
    old, new = pairing.old, pairing.new
    old_keys, new_keys = list(map(old.key, old.sentences)), list(map(new.key, new.sentences))
    for run in common_runs(old_keys, new_keys, budgets.BudgetStatus(), keep_in_step=True):
        pairs = list(
            map(Match, old.sentences[run.old.start : run.old.stop], new.sentences[run.new.start : run.new.stop])
        )
        for pair in pairs:
            if _is_distinctive(pairing, pair) or _has_equal_neighbour(pairing, pair, pairs):
                pairing.link(pair)
    for old_index, new_index in equal_pairs(_unmatched(old, old_keys), _unmatched(new, new_keys)):
        pair = Match(old.sentences[old_index], new.sentences[new_index])
        if _is_distinctive(pairing, pair) and has_words(old_keys[old_index]):
            pairing.link(pair)
    _match_line_openings(pairing)
    _prefer_headings(pairing)
    _prefer_headings(Pairing(new, old))


def _has_equal_neighbour(pairing: Pairing, pair: Match, run: list[Match]) -> bool:
    """Whether a short sentence has an equal neighbour, and not only across lines that were matched before."""
    follows = pair != run[0] and pair.old.start not in pairing.old.openings
    precedes = pair != run[-1] and pair.old.stop not in pairing.old.openings
    return follows or precedes


def _unmatched(tokens: Tokens, keys: list[str]) -> dict[int, str]:
    """Return the keys of the free sentences, by their index."""
    return {index: key for index, key in enumerate(keys) if tokens.free[tokens.sentences[index].start]}


def _match_line_openings(pairing: Pairing) -> None:
    """Link a short sentence, such as the "b." of a list, if the rest of its line is linked."""
    old, new = pairing.old, pairing.new
    for run in pairing.runs(pairing.whole.old):
        if not old.opens_line(run.old.start) and not new.opens_line(run.new.start):
            before = Match(old.sentence_at(run.old.start - 1), new.sentence_at(run.new.start - 1))
            if pairing.is_free(before) and pairing.is_equal(before):
                pairing.link(before)


def _prefer_headings(pairing: Pairing) -> None:
    """Among equal old lines, relink so that a new heading is paired with the old heading.

    A title also stands in menus and captions. In a whole page it is the heading that counts in any case, since a title
    that is plain in the output has lost its markup.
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
        equal_headings = headings.get(old.key(sentence))
        if partner < 0 or not equal_headings or _is_heading(old, sentence):
            continue
        match = Match(sentence, range(partner, partner + len(sentence)))
        if old.flat.document.is_page or _is_heading(new, match.new):
            index = min(
                bisect_left(equal_headings, sentence.start, key=lambda heading: heading.start), len(equal_headings) - 1
            )
            pairing.unlink(match)
            pairing.link(Match(equal_headings.pop(index), match.new))


def _is_heading(tokens: Tokens, sentence: range) -> bool:
    return bool(tokens.flat.mark("heading", tokens.starts[sentence.start]))


def _match_gap(pairing: Pairing, gap: Match, budget: budgets.BudgetStatus) -> None:
    """Link the words of one gap, with its similar sentences as anchors."""
    old, new = pairing.old, pairing.new
    if pairing.is_free(gap) and pairing.is_equal(gap):
        pairing.link(gap)
        return
    earlier = set(pairing.runs(gap.old))
    edges = [Match.of(gap.old.start, gap.new.start, 0)]
    old_sentences, new_sentences = old.free_sentences(gap.old), new.free_sentences(gap.new)
    if len(old_sentences) > 1 or len(new_sentences) > 1:
        old_keys, new_keys = list(map(old.key, old_sentences)), list(map(new.key, new_sentences))
        for old_index, new_index in similar_pairs(old_keys, new_keys, _SIMILAR_SENTENCES):
            edges.append(Match(old_sentences[old_index], new_sentences[new_index]))
    edges.append(Match.of(gap.old.stop, gap.new.stop, 0))
    # Each similar pair takes in the unpaired text after it, since a sentence may have been split or joined.
    for first, second in pairwise(edges):
        match_words(
            pairing, Match(range(first.old.start, second.old.start), range(first.new.start, second.new.start)), budget
        )
    runs = [run for run in pairing.runs(gap.old) if run not in earlier]
    _drop_coincidences(pairing, _join_short_runs(pairing, runs, gap))


def _join_short_runs(pairing: Pairing, runs: list[Match], gap: Match) -> list[Match]:
    """Relink each short run next to a neighbour if the same tokens stand there too, and return the runs.

    That keeps one hole from being cut into several.
    """
    forwards = [Match.of(gap.old.start, gap.new.start, 0)]
    for run in runs:
        last = forwards[-1]
        beside = Match.of(last.old.stop, last.new.stop, len(run.old))
        if _relink(pairing, run, beside, last):
            forwards[-1] = last.through(beside)
        else:
            forwards.append(run)
    backwards = [Match.of(gap.old.stop, gap.new.stop, 0)]
    for run in reversed(forwards):
        last, size = backwards[-1], len(run.old)
        beside = Match.of(last.old.start - size, last.new.start - size, size)
        if size and _relink(pairing, run, beside, last):
            backwards[-1] = beside.through(last)
        else:
            backwards.append(run)
    return [run for run in reversed(backwards) if run.old]


def _relink(pairing: Pairing, run: Match, beside: Match, neighbour: Match) -> bool:
    """Relink a run as `beside`, and return whether that was done.

    It is done if it moves the run on just one side, onto equal free tokens, towards a neighbour that is no smaller.
    """
    moves_one_side = (beside.old == run.old) != (beside.new == run.new)
    if not moves_one_side or 0 < len(neighbour.old) < len(run.old):
        return False
    pairing.unlink(run)
    fits = pairing.is_free(beside) and pairing.is_equal(beside)
    pairing.link(beside if fits else run)
    return fits


def _drop_coincidences(pairing: Pairing, runs: list[Match]) -> None:
    """Unlink each short run whose sentences have little else in common.

    Unrelated sentences share small words and punctuation.
    """
    matched_share = cache(Tokens.matched_share)

    def share(tokens: Tokens, run: range) -> float:
        return max(
            matched_share(tokens, tokens.sentence_at(run[0])), matched_share(tokens, tokens.sentence_at(run[-1]))
        )

    coincidences = []
    for run in runs:
        if len(run.old) < _LONG_RUN:
            lower, higher = sorted((share(pairing.old, run.old), share(pairing.new, run.new)))
            is_real = (
                lower >= _BOTH_SHARES or (higher > _HIGHER_SHARE and lower >= _LOWER_SHARE) or higher >= _ONE_SHARE
            )
            if not is_real:
                coincidences.append(run)
    for run in coincidences:
        pairing.unlink(run)


class _PhraseIndex:
    """Where each phrase stands among a side's free tokens. Hashes in arrays keep it small."""

    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        self._first: dict[int, int] = {}
        self._next = array("i", [-1]) * len(tokens)
        for hole in reversed(tokens.free_ranges(range(len(tokens)))):
            for index in reversed(hole[: 1 - _PHRASE]):
                phrase = hash(tuple(tokens.texts[index : index + _PHRASE]))
                self._next[index] = self._first.get(phrase, -1)
                self._first[phrase] = index

    def first_free(self, words: list[str]) -> int:
        """Return the start of the first copy of a phrase that is still free, or -1."""
        phrase = hash(tuple(words))
        index = self._first.get(phrase, -1)
        while index >= 0 and not self._tokens.is_free(range(index, index + _PHRASE)):
            index = self._first[phrase] = self._next[index]
        return index


def _match_phrases(pairing: Pairing) -> None:
    """Link the passages that have moved and are not whole sentences."""
    holes = [hole for hole in pairing.old.free_ranges(pairing.whole.old) if len(hole) >= _PHRASE]
    if not holes:
        return
    phrases = _PhraseIndex(pairing.new)
    for hole in holes:
        index = hole.start
        while index <= hole.stop - _PHRASE:
            start = phrases.first_free(pairing.old.texts[index : index + _PHRASE])
            run = _longest_run(pairing, range(index, hole.stop), start) if start >= 0 else None
            if run and _is_a_passage(pairing, run, hole):
                pairing.link(run)
                index = run.old.stop
            else:
                index += 1


def _longest_run(pairing: Pairing, free: range, new_start: int) -> Match:
    """Return the equal free tokens from the start of `free` on the old side and from `new_start` on the new."""
    old, new, size = pairing.old, pairing.new, 0
    most = min(len(free), len(new) - new_start)
    while size < most and new.free[new_start + size] and old.texts[free.start + size] == new.texts[new_start + size]:
        size += 1
    return Match.of(free.start, new_start, size)


def _is_a_passage(pairing: Pairing, run: Match, hole: range) -> bool:
    """Whether a run is long, half of its sentence, or all that was unmatched there on both sides."""
    old, new, size = pairing.old, pairing.new, len(run.old)
    if size < _PHRASE:
        return False
    if size >= _LONG_RUN or 2 * size >= max(len(old.sentence_at(run.old.start)), len(new.sentence_at(run.new.start))):
        return True
    has_free_neighbour = new.is_free(range(run.new.start - 1, run.new.start)) or new.is_free(
        range(run.new.stop, run.new.stop + 1)
    )
    return run.old == hole and not has_free_neighbour
