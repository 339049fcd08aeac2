"""The places that give settings: pyproject.toml, a webbench.yaml, or the command line."""

import os
import tomllib
from pathlib import Path
from typing import Any

from msgspec import Struct

from ..errors import InputError, WebbenchError
from ..inputs import datafiles
from ..inputs.records import without_nulls
from .page_selectors import refuse_unquoted_ids
from .schema import Settings

FILE_NAME = "webbench.yaml"


class SettingOrigin(Struct, frozen=True):
    """Where a setting was given. Paths in it start from `folder`."""

    folder: Path
    file: datafiles.DataFile | None = None  # None for a flag or a default
    table: tuple[str, ...] = ()  # the keys in the file under which the settings stand

    def error(self, cause: str, *keys: str | int) -> WebbenchError:
        """Return an error to raise, with the file and line of the setting at `keys` if a file gave it."""
        if self.file:
            return self.file.error(cause, *self.table, *keys)
        return WebbenchError(cause)

    def path(self, text: str) -> Path:
        """Return the normalised path that `text` names, starting from `folder`."""
        return Path(os.path.normpath(self.folder / Path(text).expanduser()))


class Layer(Struct):
    """The settings that one place gives, without the defaults of those that it leaves out."""

    origin: SettingOrigin
    values: dict[str, Any]


def layer_of(origin: SettingOrigin, given: Any) -> Layer:
    """Check plain data against the schema, and return it as a layer."""
    file = origin.file or datafiles.DataFile(Path("the command line"), "", None)
    given = without_nulls(given)
    settings = file.convert(given, Settings, *origin.table)
    return Layer(origin, {key: getattr(settings, key) for key in given})


def read_pyproject(path: Path) -> Layer | None:
    """Return the `[tool.webbench]` table as a layer, or None if the file has none."""
    file = datafiles.DataFile.unparsed(path)
    try:
        given = tomllib.loads(file.text).get("tool", {}).get("webbench")
    except tomllib.TOMLDecodeError as error:
        raise InputError(path, f"invalid TOML: {error}") from None
    if given is None:
        return None
    return layer_of(SettingOrigin(path.parent, file, ("tool", "webbench")), given)


def read_yaml(path: Path) -> Layer:
    """Return a webbench.yaml as a layer. The file may be empty."""
    file = datafiles.load_yaml(path)
    refuse_unquoted_ids(file)
    origin = SettingOrigin(path.parent, file)
    if file.value is None:
        return Layer(origin, {})
    return layer_of(origin, file.value)
