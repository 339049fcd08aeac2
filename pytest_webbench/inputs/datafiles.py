"""YAML, JSON and JSON Lines, read so that every fault has a file and a line."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from ..errors import InputError, unknown
from . import limits
from .files import read_text
from .records import Keys, with_booleans
from .stand_ins import CONFLICT_SIGN, conflict_error, refuse_conflict

T = TypeVar("T")
BOM = b"\xef\xbb\xbf"

_SURROGATE = re.compile(rb"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w", re.I)


def _without_lone_surrogates(data: bytes) -> bytes:
    """JSON can spell half of a character, which nothing after it could store or print."""
    return _SURROGATE.sub(lambda escape: escape[1] or rb"\ufffd", data)


def decode_json(data: bytes, decode: Callable[[bytes], T]) -> T:
    try:
        return decode(data)
    except msgspec.DecodeError:
        return decode(_without_lone_surrogates(data.removeprefix(BOM)))


class DataFile:
    """A parsed file that can say on which line a value stands."""

    def __init__(self, path: Path, text: str, value: Any, lines: dict[Keys, int] | None = None) -> None:
        self.path, self.text, self.value = path, text, value
        self.lines = lines or {}  # where the parser knows them

    @classmethod
    def unparsed(cls, path: Path) -> "DataFile":
        text = read_text(path)
        refuse_conflict(path, text)
        return cls(path, text, None)

    def line(self, *keys: str | int) -> int | None:
        if self.lines:
            return next((self.lines[keys[:end]] for end in range(len(keys), -1, -1) if keys[:end] in self.lines), 1)
        # JSON and TOML parsers keep no positions, so follow the keys through the text.
        position = 0
        for key in keys:
            pattern = rf"(?<![\w-]){re.escape(key)}[\"']?\s*[:=.\]]" if isinstance(key, str) else None
            if pattern and (found := re.compile(pattern).search(self.text, position)):
                position = found.start()
        return self.text.count("\n", 0, position) + 1

    def error(self, cause: str, *keys: str | int) -> InputError:
        return InputError(self.path, cause, self.line(*keys))

    def convert(self, value: Any, model: type[T], *keys: str | int) -> T:
        """The value that stands at `keys`, as a typed record."""
        if self.path.suffix.lower() in (".yaml", ".yml"):
            value = with_booleans(value, model)
        try:
            return msgspec.convert(value, model, strict=False)
        except msgspec.ValidationError as error:
            cause, _, where = str(error).partition(" - at `$")
            inner = [int(index) if index else key for key, index in re.findall(r"\.(\w+)|\[(\d+)\]", where)]
            if stray := re.search(r"unknown field `(.*)`", cause):
                raise self.error(unknown("key", stray[1], _field_names(model)), *keys, *inner, stray[1]) from None
            name = next((key for key in reversed([*keys, *inner]) if isinstance(key, str)), None)
            raise self.error(f"{name}: {cause}" if name else cause, *keys, *inner) from None


def _field_names(model: type) -> set[str]:
    schemas = msgspec.json.schema_components([model])[1]
    return {name for schema in schemas.values() for name in schema.get("properties", ())}


def load(path: Path) -> DataFile:
    return load_json(path) if path.suffix.lower() == ".json" else load_yaml(path)


def load_json(path: Path) -> DataFile:
    file = DataFile.unparsed(path)

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        mapping = dict(pairs)
        if len(mapping) < len(pairs):
            keys = [key for key, _ in pairs]
            repeated = next(key for key, first in zip(keys, [*mapping, None], strict=False) if key != first)
            places = [found.start() for found in re.finditer(rf'"{re.escape(repeated)}"\s*:', file.text)]
            # Where other objects have the key too, the parser does not say which two clash.
            line = file.text.count("\n", 0, places[1]) + 1 if len(places) == 2 else None
            raise InputError(path, f"the key {repeated!r} is given twice", line)
        return mapping

    try:
        file.value = json.loads(_without_lone_surrogates(file.text.encode()), object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        raise InputError(path, f"invalid JSON: {error.msg}", error.lineno) from None
    except (RecursionError, ValueError) as error:
        raise InputError(path, f"invalid JSON: {error}") from None
    return file


def load_yaml(path: Path) -> DataFile:
    from .yaml_values import YamlReader

    file = DataFile.unparsed(path)
    reader = YamlReader(path, file.text)
    file.value, file.lines = reader.read(), reader.lines
    return file


def jsonl_rows(path: Path, model: type[T]) -> Iterator[tuple[int, int, T]]:
    """Each row with its line number and byte offset, one in memory at a time."""
    decode = msgspec.json.Decoder(model, strict=False).decode
    offset = number = 0
    try:
        with path.open("rb", buffering=2**20) as file:
            while line := file.readline(limits.FILE_BYTES + 1):
                number += 1
                if number == 1 and line.startswith((b"\xff\xfe", b"\xfe\xff")):
                    raise InputError(path, "is not UTF-8; save it as UTF-8", number)
                if line.startswith(CONFLICT_SIGN.encode()):
                    raise conflict_error(path, number)
                if len(line) > limits.FILE_BYTES:
                    raise InputError(path, f"the row is longer than {limits.FILE_BYTES >> 20} MiB", number)
                if not line.isspace() and (number > 1 or line.removeprefix(BOM).strip()):
                    yield number, offset, decode_json(line, decode)
                offset += len(line)
    except OSError as error:
        raise InputError(path, f"cannot be read: {error.strerror}") from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(path, f"invalid row: {error}", number) from None


def jsonl_row(path: Path, number: int, offset: int) -> dict[str, Any]:
    """The row that `jsonl_rows` found at this offset."""
    try:
        with path.open("rb") as file:
            file.seek(offset)
            return decode_json(file.readline(), msgspec.json.Decoder(dict[str, Any]).decode)
    except (OSError, msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(path, f"invalid row: {error}", number) from None
