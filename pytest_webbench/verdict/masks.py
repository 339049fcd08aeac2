"""Blanking volatile values, such as times and temporary paths, before outputs are compared."""

import re
from collections.abc import Sequence
from typing import Any

from msgspec import Struct, structs

from ..extraction import Extraction

Masks = Sequence[re.Pattern[str]]


def blanked(extraction: Extraction, masks: Masks) -> Extraction:
    """A copy without the matches, in its content and in every text of its data."""
    if not masks:
        return extraction
    return structs.replace(_blanked(extraction, masks), format=extraction.format)  # type: ignore[no-any-return]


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
