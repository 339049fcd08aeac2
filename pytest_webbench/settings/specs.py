"""Which extractors run, by the settings and the flags, and with which options."""

import json
import re
from typing import Any

import msgspec

from ..errors import WebbenchError, nearest
from ..inputs import masking
from ..inputs.records import Unquoted, truth_of
from .layers import SettingOrigin
from .schema import DEFAULT, NAME, Spec

NamedSpecs = dict[str, tuple[Spec, SettingOrigin]]  # by each extractor's name: its spec, and where that was given

_FORMATS = ("markdown", "html", "text", "json")
_MISSPELT_FORMAT = 0.7  # a `format` that is less like one of ours than this is the extractor's own option
_NAMES_A_PLACE = re.compile("lang|locale|country|region", re.IGNORECASE)  # where `no` is Norway's code


def configured_specs(given: str | dict[str, Any] | None, origin: SettingOrigin) -> NamedSpecs:
    """The `extractor` setting: one spec, as text or as a mapping, or a mapping from names to such specs."""
    if not given or not origin.file:
        return {}
    if isinstance(given, str) or "spec" in given:
        given = {DEFAULT: given}
    specs = {}
    for name, value in given.items():
        if not NAME.fullmatch(name):
            raise origin.error(f"the extractor name {name!r} may hold only letters, digits, - and _", "extractor")
        if isinstance(value, str):
            value = {"spec": value}
        spec = origin.file.convert(value, Spec, *origin.table, "extractor")
        spec.options = _typed(spec.options, is_command=spec.spec.startswith("cmd:"))
        masking.learn(spec.spec)
        specs[name] = (spec, origin)
    return specs


def chosen_specs(flags: list[str], flag_origin: SettingOrigin, configured: NamedSpecs) -> NamedSpecs:
    """What the `--webbench-extractor` flags ask for; without any, the configured extractors.

    A flag is the name of a configured extractor, `NAME=SPEC`, or a bare spec. A bare spec is the default extractor if
    it is the only one, and otherwise has to serve as its own name.
    """
    bare_specs = [flag for flag in flags if flag not in configured and not _split_name(flag)[0]]
    chosen: NamedSpecs = {}
    for flag in flags:
        name, text = _split_name(flag)
        if bare_specs == [flag]:
            name = DEFAULT
        elif NAME.fullmatch(flag):
            name = flag
        if not name or name in chosen:
            raise WebbenchError(f"--webbench-extractor {flag}: give each extractor a name of its own, as in NAME=SPEC")
        chosen[name] = configured.get(flag) or (Spec(text), flag_origin)
    return chosen or configured


def _split_name(flag: str) -> tuple[str, str]:
    """The name and the spec in `NAME=SPEC`. The name is empty if there is none, as in `cmd:tool --mode=fast`."""
    name, equals, spec = flag.partition("=")
    if equals and NAME.fullmatch(name):
        return name, spec
    return "", flag


def with_options(specs: NamedSpecs, options: list[str]) -> NamedSpecs:
    """The specs with the `--webbench-option` flags applied: `KEY=VALUE` to each, and `NAME.KEY=VALUE` to one."""
    specs = dict(specs)
    for option in options:
        target, equals, text = option.partition("=")
        only_for, _, key = target.rpartition(".")
        names_a_stranger = only_for and specs and only_for not in specs
        if not equals or not key or names_a_stranger:
            advice = "write KEY=VALUE, or NAME.KEY=VALUE with an extractor's name"
            raise WebbenchError(f"--webbench-option {option}: {advice}")
        if key == "format" and text not in _FORMATS and (meant := nearest(text, _FORMATS, _MISSPELT_FORMAT)):
            raise WebbenchError(f"--webbench-option {option}: did you mean {meant!r}?")
        for name, (spec, origin) in specs.items():
            if not only_for or name == only_for:
                specs[name] = (_with_option(spec, key, text), origin)
    return specs


def _with_option(spec: Spec, key: str, text: str) -> Spec:
    if key == "format" and text in _FORMATS:
        return msgspec.structs.replace(spec, format=text)
    return msgspec.structs.replace(spec, options={**spec.options, key: _option_value(text)})


def _option_value(text: str) -> Any:
    """`true`, `3` and `[1, 2]` mean what they do in JSON, and so do Python's truth values; anything else is text."""
    if text in ("True", "False"):
        return text == "True"
    try:
        return json.loads(text)
    except ValueError:
        return text


def _typed(value: Any, key: str = "", *, is_command: bool) -> Any:
    """Options from YAML, whose unquoted values mean what they do in a flag. `yes` and `no` are truth values too."""
    if isinstance(value, dict):
        return {name: _typed(item, name, is_command=is_command) for name, item in value.items()}
    if isinstance(value, list):
        return [_typed(item, key, is_command=is_command) for item in value]
    if not isinstance(value, Unquoted):
        return value
    wants_text = is_command or _NAMES_A_PLACE.search(key)
    if value.lower() in ("yes", "no") and not wants_text:
        return truth_of(value)
    return _option_value(str(value))
