"""The places that give settings: pyproject.toml, a webbench.yaml, or the command line."""

import os
import tomllib
from pathlib import Path
from typing import Any

from msgspec import Struct

from ..errors import InputError, WebbenchError
from ..inputs import datafiles
from .schema import Settings

FILE_NAME = "webbench.yaml"


class Origin(Struct, frozen=True):
    """Where a setting was given. Paths in it start from `folder`."""

    folder: Path
    file: datafiles.DataFile | None = None  # None for a flag or a default
    table: tuple[str, ...] = ()

    def error(self, cause: str, *keys: str | int) -> WebbenchError:
        return self.file.error(cause, *self.table, *keys) if self.file else WebbenchError(cause)

    def path(self, text: str) -> Path:
        return Path(os.path.normpath(self.folder / Path(text).expanduser()))


class Layer(Struct):
    origin: Origin
    values: dict[str, Any]


def layer_of(origin: Origin, given: Any) -> Layer:
    file = origin.file or datafiles.DataFile(Path("the command line"), "", None)
    given = {key: value for key, value in given.items() if value is not None} if isinstance(given, dict) else given
    settings = file.convert(given, Settings, *origin.table)
    return Layer(origin, {key: getattr(settings, key) for key in given})


def read_pyproject(path: Path) -> Layer | None:
    file = datafiles.DataFile.unparsed(path)
    try:
        given = tomllib.loads(file.text).get("tool", {}).get("webbench")
    except tomllib.TOMLDecodeError as error:
        raise InputError(path, f"invalid TOML: {error}") from None
    return None if given is None else layer_of(Origin(path.parent, file, ("tool", "webbench")), given)


def read_yaml(path: Path) -> Layer:
    file = datafiles.load_yaml(path)
    return layer_of(Origin(path.parent, file), {} if file.value is None else file.value)
