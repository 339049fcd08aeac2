"""Which extractors run, by the settings and the flags, and with which options."""

import json
import re
from typing import Any

import msgspec

from ..errors import WebbenchError, nearest
from ..inputs.records import Unquoted, truth_of
from .layers import Origin
from .schema import NAME, Spec

_FORMATS = ("markdown", "html", "text", "json")
_NAMES_A_PLACE = re.compile("lang|locale|country|region", re.IGNORECASE)  # where `no` is Norway's code


def option_value(text: str) -> Any:
    """`true`, `3` and `[1, 2]` mean what they do in JSON; anything else is text."""
    try:
        return json.loads(text.lower() if text in ("True", "False") else text)
    except ValueError:
        return text


def split_name(flag: str) -> tuple[str, str]:
    name, equals, spec = flag.partition("=")
    return (name, spec) if equals and NAME.fullmatch(name) else ("", flag)


def typed(value: Any, key: str = "", *, is_command: bool) -> Any:
    """Options from YAML, whose unquoted values mean what they do in a flag. `yes` and `no` are truth values too."""
    if isinstance(value, dict):
        return {name: typed(item, name, is_command=is_command) for name, item in value.items()}
    if isinstance(value, list):
        return [typed(item, key, is_command=is_command) for item in value]
    if not isinstance(value, Unquoted):
        return value
    wants_text = is_command or _NAMES_A_PLACE.search(key)
    if value.lower() in ("yes", "no") and not wants_text:
        return truth_of(value)
    return option_value(str(value))


def with_options(extractors: dict[str, tuple[Spec, Origin]], options: list[str]) -> dict[str, tuple[Spec, Origin]]:
    """`KEY=VALUE` goes to every extractor, and `NAME.KEY=VALUE` to one."""
    for option in options:
        key, equals, text = option.partition("=")
        only, _, key = key.rpartition(".")
        if not equals or not key or (only and extractors and only not in extractors):
            raise WebbenchError(
                f"--webbench-option {option}: write KEY=VALUE, or NAME.KEY=VALUE with an extractor's name"
            )
        if key == "format" and text not in _FORMATS and (close := nearest(text, _FORMATS, cutoff=0.7)):
            raise WebbenchError(f"--webbench-option {option}: did you mean {close!r}?")
        for name, (spec, origin) in extractors.items():
            if only in ("", name):
                changed = (
                    {"format": text}
                    if key == "format" and text in _FORMATS
                    else {"options": {**spec.options, key: option_value(text)}}
                )
                extractors[name] = (msgspec.structs.replace(spec, **changed), origin)
    return extractors
