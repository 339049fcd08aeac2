"""Blanking volatile values, such as times and temporary paths, before outputs are compared."""

import re
from collections.abc import Sequence
from typing import Any

from msgspec import Struct, structs

from ..document.placeholders import BLANKED
from ..extraction import Extraction

Masks = Sequence[re.Pattern[str]]


def blanked_content(content: str, masks: Masks) -> str:
    """Put an unseen character in the place of each match, so that the markup around it is read as before."""
    for mask in masks:
        content = mask.sub(_stand_in, content)
    return content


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
