"""Searching a page for a text, to tell whether the page still has it once parts are cut out."""

from collections.abc import Iterator
from functools import cached_property
from html import unescape
from typing import Literal, get_args

from ...diff.flat import Flat
from ...diff.flattening import flatten
from ...document import Document
from ...sources.searching import TAG, letters_of

# An extractor may also take text from hidden elements and scripts, and even from attributes.
Layer = Literal["shown", "between tags", "anywhere"]


def shown_letters(flat: Flat) -> str:
    """Return the letters of all the text that a document shows."""
    return letters_of(flat.shown(flat.whole))


def _sentence_letters(flat: Flat) -> Iterator[str]:
    """Yield the letters of each sentence, line or table row."""
    for sentence in flat.sentences_in(flat.whole):
        yield letters_of(flat.shown(sentence))


class SearchablePage:
    """An HTML page in which texts are found by their letters alone, whatever their spaces, signs and case."""

    def __init__(self, html: str) -> None:
        self.document = Document(html, "html", is_page=True)
        self._letters: dict[Layer, str] = {}

    @cached_property
    def sentences(self) -> list[str]:
        """The letters of each sentence that the page shows."""
        return list(_sentence_letters(flatten(self.document)))

    def letters_in(self, layer: Layer) -> str:
        """Return all the letters of one layer of the page."""
        if layer not in self._letters:
            self._letters[layer] = self._read(layer)
        return self._letters[layer]

    def _read(self, layer: Layer) -> str:
        if layer == "shown":
            return shown_letters(flatten(self.document))
        html = self.document.content
        if layer == "between tags":
            html = TAG.sub("", html)
        return letters_of(unescape(html))

    def count(self, text: str, layer: Layer) -> int:
        """Return how often a layer of the page has a text."""
        return self.letters_in(layer).count(letters_of(text))

    def layer_of(self, text: str) -> Layer | None:
        """Return the first layer that has a text, the shown one first; None if the page does not have it."""
        layers: tuple[Layer, ...] = get_args(Layer)
        for layer in layers:
            if letters_of(text) in self.letters_in(layer):
                return layer
        return None
