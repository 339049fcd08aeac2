"""The block of keys and values that may open a Markdown file."""

import json
import re
import tomllib
from typing import Any

from .model import Block

FRONT_MATTER = re.compile(
    r"""\s*?(?:
        ---[ \t]*\n (?P<yaml> (?:\#.*\n)* ["']?\w[\w .-]{0,60}["']?:(?=\s) (?s:.*?) ) \n(?:---|\.\.\.)
      | \+\+\+[ \t]*\n (?P<toml> (?s:.*?) ) \n\+\+\+
    ) [ \t]*(?=\n|\Z)""",
    re.VERBOSE,
)


def blocks_of(front_matter: re.Match[str]) -> list[Block]:
    """Return a block for each key, in the order of the alphabet, since neither order nor quoting counts.

    If the front matter is not valid, there is a block for each line, and none has a `language`.
    """
    language = front_matter.lastgroup or ""
    source, start = front_matter[language], front_matter.start(language)
    values = _parse(source, language)
    if values is None:
        lines, language = [_unquoted(line) for line in source.split("\n") if line.strip()], ""
    else:
        lines = [f"{key}: {_as_text(value)}".rstrip() for key, value in values.items()]
    blocks = []
    for line in sorted(lines):
        offset = start + max(0, source.find(line.partition(":")[0]))
        blocks.append(Block(line, (), ((0, range(offset, offset)),), "front matter", language=language))
    return blocks


def _parse(source: str, language: str) -> dict[str, Any] | None:
    """Return the keys and values of YAML or TOML, or None if it is not a valid mapping."""
    import yaml

    try:
        if language == "toml":
            return tomllib.loads(source)
        if any(isinstance(event, yaml.AliasEvent) for event in yaml.parse(source, yaml.BaseLoader)):
            return None  # aliases can expand without bound, so such a block is compared as typed
        values = yaml.load(source, yaml.BaseLoader)
    except (yaml.YAMLError, ValueError, RecursionError):
        return None
    if isinstance(values, dict):
        return values
    return None


def _as_text(value: object) -> str:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, sort_keys=True, default=str)
    return str(value)


def _unquoted(line: str) -> str:
    """Return a line without the quotes around its value."""
    return re.sub(r"""(: +)(["'])(.*)\2\s*$""", r"\1\3", line.strip())
