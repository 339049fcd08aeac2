"""YAML, JSON and JSON Lines, read so that every fault has a file and a line."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from ..errors import InputError, line_at, unknown
from . import limits
from .files import read_text
from .git_leftovers import CONFLICT_SIGN, conflict_error, refuse_conflict
from .records import Keys, with_booleans

T = TypeVar("T")
BOM = b"\xef\xbb\xbf"
YAML_SUFFIXES = (".yaml", ".yml")

_UTF16_BOMS = (b"\xff\xfe", b"\xfe\xff")
_BUFFER_BYTES = 2**20
_ROW_BUFFER_BYTES = 2**17
_decode_row = msgspec.json.Decoder(dict[str, Any]).decode
# The group matches in what must stay: an escaped backslash, or a whole pair.
_SURROGATE = re.compile(rb"\\(?:(\\|u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w)|u[dD][89a-fA-F]\w\w)")


def _without_lone_surrogates(data: bytes) -> bytes:
    """Replace each JSON escape for half of a character, which could be neither stored nor printed."""
    return _SURROGATE.sub(lambda escape: escape[0] if escape[1] else rb"\ufffd", data)


def decode_json(data: bytes, decode: Callable[[bytes], T]) -> T:
    """Return `decode(data)`, retrying without a byte order mark and lone surrogates, which msgspec refuses."""
    try:
        return decode(data)
    except msgspec.DecodeError:
        return decode(_without_lone_surrogates(data.removeprefix(BOM)))


class DataFile:
    """A parsed file that can say on which line a value stands."""

    def __init__(self, path: Path, text: str, value: Any, lines: dict[Keys, int] | None = None) -> None:
        self.path = path
        self.text = text
        self.value = value
        self.lines = lines or {}  # where the parser knows them

    @classmethod
    def unparsed(cls, path: Path) -> "DataFile":
        """Read a file and refuse a merge conflict in it. `value` is left for a parser to set."""
        text = read_text(path)
        refuse_conflict(path, text)
        return cls(path, text, None)

    def line(self, *keys: str | int) -> int | None:
        """Return the line of the value at `keys`, or of the nearest value around it whose line is known."""
        if not self.lines:
            return self._search_for_line(keys)
        for depth in range(len(keys), -1, -1):
            if keys[:depth] in self.lines:
                return self.lines[keys[:depth]]
        return 1

    def _search_for_line(self, keys: Keys) -> int:
        """Find a value's line by following its keys through the text, as JSON and TOML parsers keep no positions."""
        position = 0
        for key in keys:
            if not isinstance(key, str):
                continue
            pattern = re.compile(rf"(?<![\w-]){re.escape(key)}[\"']?\s*[:=.\]]")
            if match := pattern.search(self.text, position):
                position = match.start()
        return line_at(self.text, position)

    def error(self, cause: str, *keys: str | int) -> InputError:
        """Return an error that names the line of the value at `keys`."""
        return InputError(self.path, cause, self.line(*keys))

    def convert(self, value: Any, model: type[T], *keys: str | int) -> T:
        """Convert `value`, which stands at `keys`, to a typed record. A mismatch is an error that names its line."""
        if self.path.suffix.lower() in YAML_SUFFIXES:
            value = with_booleans(value, model)
        try:
            return msgspec.convert(value, model, strict=False)
        except msgspec.ValidationError as error:
            raise self._mismatch_error(error, model, keys) from None

    def _mismatch_error(self, error: msgspec.ValidationError, model: type, outer_keys: Keys) -> InputError:
        """Reword msgspec's error for the user, and find its line from its suffix, such as "- at `$.rules[2].type`"."""
        cause, _, inner_path = str(error).partition(" - at `$")
        keys = list(outer_keys)
        for name, index in re.findall(r"\.(\w+)|\[(\d+)\]", inner_path):
            keys.append(name or int(index))
        if unknown_field := re.search(r"unknown field `(.*)`", cause):
            return self.error(unknown("key", unknown_field[1], _field_names(model)), *keys, unknown_field[1])
        names = [key for key in keys if isinstance(key, str)]
        if names and names[-1]:
            cause = f"{names[-1]}: {cause}"
        return self.error(cause, *keys)


def _field_names(model: type) -> set[str]:
    """Return the keys of a record and of all the records inside it."""
    _, schemas = msgspec.json.schema_components([model])
    names: set[str] = set()
    for schema in schemas.values():
        names.update(schema.get("properties", ()))
    return names


def load(path: Path) -> DataFile:
    """Parse a .json file as JSON, and any other as YAML."""
    if path.suffix.lower() == ".json":
        return load_json(path)
    return load_yaml(path)


def load_json(path: Path) -> DataFile:
    """Parse a JSON file. A key given twice is refused, since the later value would silently replace the earlier."""
    return parse_json(path, read_text(path))


def parse_json(path: Path, text: str) -> DataFile:
    """Parse JSON as `load_json` does, from text that was already read from `path`."""
    refuse_conflict(path, text)
    file = DataFile(path, text, None)

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        mapping = dict(pairs)
        if len(mapping) < len(pairs):
            raise _repeated_key_error(file, pairs)
        return mapping

    try:
        file.value = json.loads(_without_lone_surrogates(file.text.encode()), object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        raise InputError(path, f"invalid JSON: {error.msg}", error.lineno) from None
    except (RecursionError, ValueError) as error:
        raise InputError(path, f"invalid JSON: {error}") from None
    return file


def _repeated_key_error(file: DataFile, pairs: list[tuple[str, Any]]) -> InputError:
    """Return the error for the first key that comes again among the pairs of one object."""
    seen = set()
    for key, _ in pairs:
        if key in seen:
            break
        seen.add(key)
    mentions = list(re.finditer(rf'"{re.escape(key)}"\s*:', file.text))
    line = None
    if len(mentions) == 2:  # where other objects have the key too, the parser does not say which two clash
        line = line_at(file.text, mentions[1].start())
    return InputError(file.path, f"the key {key!r} is given twice", line)


def load_yaml(path: Path) -> DataFile:
    """Parse a YAML file, leaving its scalars as text and noting the lines of its values."""
    from .yaml_values import YamlReader

    file = DataFile.unparsed(path)
    reader = YamlReader(path, file.text)
    file.value = reader.read()
    file.lines = reader.lines
    return file


def jsonl_rows(path: Path, model: type[T]) -> Iterator[tuple[int, int, T]]:
    """Yield the line number, byte offset and record of each row, with one row in memory at a time."""
    decode = msgspec.json.Decoder(model, strict=False).decode
    offset = number = 0
    try:
        with path.open("rb", buffering=_BUFFER_BYTES) as file:
            while line := file.readline(limits.FILE_BYTES + 1):
                number += 1
                if number == 1 and line.startswith(_UTF16_BOMS):
                    raise InputError(path, "is not UTF-8; save it as UTF-8", number)
                if len(line) > limits.FILE_BYTES:
                    raise InputError(path, f"the row is longer than {limits.FILE_BYTES >> 20} MiB", number)
                try:
                    row = decode(line)
                except msgspec.DecodeError:
                    if _is_meant_as_a_row(path, line, number):
                        yield number, offset, decode_json(line, decode)
                else:
                    yield number, offset, row
                offset += len(line)
    except OSError as error:
        raise InputError(path, f"cannot be read: {error.strerror}") from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(path, f"invalid row: {error}", number) from None


def _is_meant_as_a_row(path: Path, line: bytes, number: int) -> bool:
    """Whether a line that is no valid row as it stands has any content. Refuse the marker of a merge conflict."""
    if line.startswith(CONFLICT_SIGN.encode()):
        raise conflict_error(path, number)
    if number == 1:
        line = line.removeprefix(BOM)
    return bool(line.strip())


def jsonl_row(path: Path, number: int, offset: int) -> dict[str, Any]:
    """Read again the row that `jsonl_rows` found at this offset."""
    try:
        with path.open("rb", buffering=_ROW_BUFFER_BYTES) as file:
            file.seek(offset)
            return decode_json(file.readline(), _decode_row)
    except (OSError, msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(path, f"invalid row: {error}", number) from None
