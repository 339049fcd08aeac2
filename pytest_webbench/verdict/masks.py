"""Blanking volatile values, such as times and temporary paths, before outputs are compared."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any

from msgspec import Struct, structs

from ..document import Document
from ..document.placeholders import BLANKED
from ..extraction import Extraction

Masks = Sequence[re.Pattern[str]]


def blanked_content(content: str, masks: Masks) -> str:
    """Put an unseen character in the place of each match, so that the markup around it is read as before."""
    for mask in masks:
        content = mask.sub(_stand_in, content)
    return content


def blanked_document(document: Document, masks: Masks) -> Document:
    """Return a document without the matches, with its chunks where they were. It is the same one if there are none."""
    content, chunks = document.content, document.parts if document.chunked else None
    for mask in masks:
        if chunks:
            chunks = chunks.moved(_offsets_once_blanked(content, mask))
        content = blanked_content(content, [mask])
    if content == document.content:
        return document
    blanked = Document(content, document.format)
    if chunks:
        blanked.parts = chunks
    return blanked


def _offsets_once_blanked(content: str, mask: re.Pattern[str]) -> Callable[[int], int]:
    """Return a function from an offset to that in the blanked content. One inside a match goes to its start."""
    matches = list(mask.finditer(content))
    ends = [match.end() for match in matches]
    saved = list(accumulate((len(match[0]) - len(_stand_in(match)) for match in matches), initial=0))

    def new_offset(offset: int) -> int:
        index = bisect_right(ends, offset)
        if index < len(matches):
            offset = min(offset, matches[index].start())
        return offset - saved[index]

    return new_offset


def _stand_in(match: re.Match[str]) -> str:
    """Return what replaces a match. Line ends and other white space around the value stay."""
    text = match[0]
    return text.replace(text.strip(), BLANKED, 1) if text.strip() else text


def blanked_data(extraction: Extraction, masks: Masks) -> Extraction:
    """Return a copy without the matches in any of its texts."""
    if not masks:
        return extraction
    return _blanked(extraction, masks)  # type: ignore[no-any-return]


def _blanked(value: Any, masks: Masks) -> Any:
    if isinstance(value, str):
        for mask in masks:
            value = mask.sub("", value)
        return value
    if isinstance(value, list):
        return [_blanked(item, masks) for item in value]
    if isinstance(value, dict):
        return {key: _blanked(item, masks) for key, item in value.items()}
    if isinstance(value, Struct):
        return structs.replace(value, **_blanked(structs.asdict(value), masks))
    return value
