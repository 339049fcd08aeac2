"""A page as a witness: which texts it still has, once parts of it are cut out."""

import re
from collections.abc import Iterator
from functools import cached_property
from html import unescape
from typing import Literal, get_args

from ...diff.flat import Flat
from ...diff.flattening import flatten
from ...document import Document

# An extractor may also take text from hidden elements and scripts, and even from attributes.
Layer = Literal["shown", "between tags", "anywhere"]

_TAG = re.compile(r"<[^<>]*>")
_NO_LETTERS = re.compile(r"[\W_]+")


def letters(text: str) -> str:
    """What is left of a text whoever spells it: its letters and digits, in one case."""
    return _NO_LETTERS.sub("", text).casefold()


def letters_of(flat: Flat) -> str:
    return letters(flat.shown(flat.whole))


def sentences_of(flat: Flat) -> Iterator[str]:
    """The letters of each sentence, line or table row."""
    for sentence in flat.sentences_in(flat.whole):
        yield letters(flat.shown(sentence))


class SearchablePage:
    def __init__(self, html: str) -> None:
        self.document = Document(html, "html", is_page=True)
        self._letters: dict[Layer, str] = {}

    @cached_property
    def sentences(self) -> list[str]:
        return list(sentences_of(self.document.view(flatten)))

    def letters_in(self, layer: Layer) -> str:
        if layer not in self._letters:
            self._letters[layer] = self._read(layer)
        return self._letters[layer]

    def _read(self, layer: Layer) -> str:
        if layer == "shown":
            return letters_of(self.document.view(flatten))
        html = self.document.content
        if layer == "between tags":
            html = _TAG.sub("", html)
        return letters(unescape(html))

    def count(self, text: str, layer: Layer) -> int:
        return self.letters_in(layer).count(letters(text))

    def layer_of(self, text: str) -> Layer | None:
        """The plainest form in which the page has a text. None if it does not have it."""
        layers: tuple[Layer, ...] = get_args(Layer)
        for layer in layers:
            if letters(text) in self.letters_in(layer):
                return layer
        return None
