"""Where a case's snapshot lives, and what its files hold."""

import json
import os
import re
from collections.abc import Iterable
from pathlib import Path

import msgspec

from .. import datafiles
from ..cases.model import Case
from ..errors import InputError, WebbenchError
from ..extraction import SUFFIXES, Extraction, as_extraction, from_data
from ..extractors.spec import DEFAULT
from ..files import read_text
from .conflicts import refuse_unquoted_conflict

FOLDER = "webbench_snapshots"
_VERSION = 1
_DATA = ("fields", "elements", "hits", "margins")
_ALL_SUFFIXES = (*SUFFIXES.values(), ".json")


def relocated(folder: Path, snapshot_dir: Path | None) -> Path:
    """Under `snapshot_dir`, the way from its parent to this folder: the same wherever pytest is started."""
    if not snapshot_dir:
        return folder
    steps = Path(os.path.relpath(folder, snapshot_dir.parent)).parts
    return snapshot_dir.joinpath(*("__" if step == ".." else step for step in steps))


def data_of(extraction: Extraction) -> dict[str, object]:
    return {name: value for name in _DATA if (value := getattr(extraction, name))}


class Snapshot:
    def __init__(self, folder: Path, stem: str, extractor: str) -> None:
        self.folder, self._stem = folder, stem if extractor == DEFAULT else f"{stem}.{extractor}"

    def path(self, suffix: str) -> Path:
        return self.folder / f"{self._stem}{suffix}"

    def existing(self) -> list[Path]:
        return (
            [path for suffix in _ALL_SUFFIXES if os.path.lexists(path := self.path(suffix))]
            if self.folder.exists()
            else []
        )

    def read(self, case: Case, output: Extraction | None) -> Extraction | None:
        paths = self.existing()
        texts = [(format, path) for format, suffix in SUFFIXES.items() for path in paths if path.suffix == suffix]
        if len(texts) > 1:
            raise InputError(texts[1][1], f"the case also has the snapshot {texts[0][1].name}; delete one")
        if not paths:
            return None
        extraction = as_extraction(read_text(texts[0][1]), texts[0][0]) if texts else Extraction()
        if texts:
            refuse_unquoted_conflict(texts[0][1], extraction.content, case, output)
        if paths[-1].suffix != ".json":
            return extraction
        data = datafiles.load_json(paths[-1]).value
        if not isinstance(data, dict) or data.pop("schema_version", None) != _VERSION:
            raise InputError(paths[-1], "is not a snapshot that this release of pytest-webbench can read")
        try:
            return msgspec.structs.replace(from_data(data), content=extraction.content, format=extraction.format)
        except WebbenchError as error:
            raise InputError(paths[-1], str(error).removeprefix("returned ")) from None

    def files_for(self, extraction: Extraction) -> dict[Path, str]:
        files, data = {}, data_of(extraction)
        if extraction.content or not data:
            files[self.path(SUFFIXES[extraction.format])] = extraction.content
        if data:
            versioned = {"schema_version": _VERSION, **msgspec.to_builtins(data)}
            files[self.path(".json")] = json.dumps(versioned, ensure_ascii=False, indent=1) + "\n"
        return files


def orphans(folder: Path, stems: Iterable[str]) -> list[Path]:
    """The snapshots in a dataset's folder whose case is gone. A file of another type than the rest is not ours."""
    known = set(stems)
    files = sorted(path for path in folder.glob("[!.]*") if path.suffix in _ALL_SUFFIXES and path.is_file())
    live = {path for path in files if path.stem in known or re.sub(r"\.[\w-]+$", "", path.stem) in known}
    suffixes = {path.suffix for path in live} or set(_ALL_SUFFIXES)
    return [
        path
        for path in files
        if path not in live and path.suffix in suffixes and path.stem.upper() not in ("README", "NOTES")
    ]
