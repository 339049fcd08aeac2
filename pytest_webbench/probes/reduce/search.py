"""Delta debugging on a text, from which stretches are cut out."""

from collections.abc import Callable, Iterable
from itertools import chain

Cut = tuple[range, ...]  # stretches that go together, such as a start tag and its end tag


class SearchLimitReached(Exception):
    """A limit on the work is reached. The search keeps the shortest text that it has found."""


class CutSearch:
    """Shortens `text` by cuts, keeping only those after which `holds` is true. It tries at most `most_tries` texts."""

    def __init__(self, text: str, holds: Callable[[str], bool], most_tries: int) -> None:
        self.text = text
        self.was_cut_short = False
        self._holds = holds
        self._tries_left = most_tries
        self._refused: set[int] = set()  # by hash, since the texts are large

    def repeat(self, *passes: "Callable[[CutSearch], None]") -> None:
        """Run these passes until they shorten nothing, since one cut may allow another that was refused before it."""
        try:
            before = None
            while self.text != before:
                before = self.text
                for make_pass in passes:
                    make_pass(self)
        except SearchLimitReached:
            self.was_cut_short = True

    def cut(self, cuts: list[Cut]) -> None:
        """Make as many of these cuts in `text` as can be made: all at once, then by halves, and at last one by one."""
        whole = self.text
        made: list[Cut] = []
        size = len(cuts)
        while cuts:
            refused: list[Cut] = []
            for start in range(0, len(cuts), size):
                batch = cuts[start : start + size]
                if self._accepts(_without(whole, chain(made, batch))):
                    made += batch
                else:
                    refused += batch
            if size == 1:
                return
            cuts = refused
            size = (min(size, len(cuts)) + 1) // 2

    def _accepts(self, text: str) -> bool:
        """Take this text as the new shortest if `holds` is true of it, and return whether it was taken."""
        if text == self.text:
            return True
        if hash(text) in self._refused:
            return False
        if not self._tries_left:
            raise SearchLimitReached
        self._tries_left -= 1
        if self._holds(text):
            self.text = text
            return True
        self._refused.add(hash(text))
        return False


def _without(text: str, cuts: Iterable[Cut]) -> str:
    """Return the text without the stretches of these cuts. They may overlap, as the elements of broken markup do."""
    kept = []
    position = 0
    for stretch in sorted(chain.from_iterable(cuts), key=lambda stretch: stretch.start):
        kept.append(text[position : stretch.start])
        position = max(position, stretch.stop)
    kept.append(text[position:])
    return "".join(kept)
