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
_LOCALE_OPTION = re.compile("lang|locale|country|region", re.IGNORECASE)  # where `no` is Norway's code


def configured_specs(given: str | dict[str, Any] | None, origin: SettingOrigin) -> NamedSpecs:
    """Return the extractors of the `extractor` setting, by name.

    The setting is one spec, as text or as a mapping, or a mapping from names to such specs.
    """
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
        spec.options = _convert_unquoted(spec.options, is_command=spec.spec.startswith("cmd:"))
        masking.learn(spec.spec)
        specs[name] = (spec, origin)
    return specs


def chosen_specs(flags: list[str], flag_origin: SettingOrigin, configured: NamedSpecs) -> NamedSpecs:
    """Return the extractors that the `--webbench-extractor` flags ask for, or without any the configured ones.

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
    """Split `NAME=SPEC` into its two parts. The name is empty if there is none, as in `cmd:tool --mode=fast`."""
    name, equals, spec = flag.partition("=")
    if equals and NAME.fullmatch(name):
        return name, spec
    return "", flag


def with_options(specs: NamedSpecs, options: list[str]) -> NamedSpecs:
    """Return the specs with the `--webbench-option` flags applied: `KEY=VALUE` to each, `NAME.KEY=VALUE` to one."""
    specs = dict(specs)
    for option in options:
        target, equals, text = option.partition("=")
        only_for, _, key = target.rpartition(".")
        is_unknown_extractor = only_for and specs and only_for not in specs
        if not equals or not key or is_unknown_extractor:
            advice = "write KEY=VALUE, or NAME.KEY=VALUE with an extractor's name"
            raise WebbenchError(f"--webbench-option {option}: {advice}")
        if key == "format" and text not in _FORMATS and (meant := nearest(text, _FORMATS, _MISSPELT_FORMAT)):
            raise WebbenchError(f"--webbench-option {option}: did you mean {meant!r}?")
        for name, (spec, origin) in specs.items():
            if not only_for or name == only_for:
                specs[name] = (_with_option(spec, key, text), origin)
    return specs


def _with_option(spec: Spec, key: str, text: str) -> Spec:
    """Return a copy of the spec with one option set. `format` with one of our formats sets the spec's format."""
    if key == "format" and text in _FORMATS:
        return msgspec.structs.replace(spec, format=text)
    return msgspec.structs.replace(spec, options={**spec.options, key: _option_value(text)})


def _option_value(text: str) -> Any:
    """Parse an option's value as JSON, or as `True` or `False`. Anything else stays text."""
    if text in ("True", "False"):
        return text == "True"
    try:
        return json.loads(text)
    except ValueError:
        return text


def _convert_unquoted(value: Any, key: str = "", *, is_command: bool) -> Any:
    """Return options from YAML with each unquoted value parsed as in a flag.

    `yes` and `no` are truth values too, except for a command and in an option that names a language or country.
    """
    if isinstance(value, dict):
        return {name: _convert_unquoted(item, name, is_command=is_command) for name, item in value.items()}
    if isinstance(value, list):
        return [_convert_unquoted(item, key, is_command=is_command) for item in value]
    if not isinstance(value, Unquoted):
        return value
    wants_text = is_command or _LOCALE_OPTION.search(key)
    if value.lower() in ("yes", "no") and not wants_text:
        return truth_of(value)
    return _option_value(str(value))
