"""What the files of a snapshot hold, and replacing them without losing anything else."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

import msgspec

from ..cases.model import Case
from ..errors import InputError, WebbenchError, place
from ..extraction import SUFFIXES, Extraction, from_data, with_content
from ..inputs import datafiles
from ..inputs.files import read_text, set_aside, write_file
from ..inputs.git_leftovers import CONFLICT_SIGN, conflicts_shown, refuse_conflict
from ..settings.schema import DEFAULT

DATA_SUFFIX = ".json"
ALL_SUFFIXES = (*SUFFIXES.values(), DATA_SUFFIX)

_VERSION = 1
_TRIES, _LINES = "tries", "lines"
_DATA_FIELDS = ("fields", "elements", "hits", "margins", "repeats", "chunks")


class Snapshot:
    """One extractor's stored output for one case: a file of content, a file of data, or both."""

    def __init__(self, folder: Path, stem: str, extractor: str) -> None:
        self.folder, self.case_stem, self.extractor = folder, stem, extractor
        self._stem = stem if extractor == DEFAULT else f"{stem}.{extractor}"

    def path(self, suffix: str) -> Path:
        return self.folder / f"{self._stem}{suffix}"

    def existing(self) -> list[Path]:
        """Return the snapshot's files that exist, broken links included. A file of data comes last."""
        if not self.folder.exists():
            return []
        return [path for path in map(self.path, ALL_SUFFIXES) if os.path.lexists(path)]

    def read(self, case: Case, output: Extraction | None) -> Extraction | None:
        """Return the stored output, or None if there is none.

        The case and its new output tell a merge conflict from one that the page quotes.
        """
        paths = self.existing()
        if not paths:
            return None
        texts = {format: self.path(suffix) for format, suffix in SUFFIXES.items() if self.path(suffix) in paths}
        if len(texts) > 1:
            raise InputError(paths[1], f"the case also has the snapshot {paths[0].name}; delete one")
        extraction = Extraction()
        if paths[-1].suffix == DATA_SUFFIX:
            extraction = _read_data(paths[-1], self._text(paths[-1]))[0]
        for format, path in texts.items():
            if extraction.chunks:
                raise InputError(path, f"the case also has chunks in the snapshot {paths[-1].name}; delete one")
            extraction = with_content(extraction, self._text(path))
            extraction.format = format
            refuse_unquoted_conflict(path, extraction.content, case, output)
        return extraction

    def other_tries(self) -> list[Extraction]:
        """Return the further tries that the file of data holds for an extractor that varies."""
        path = self.path(DATA_SUFFIX)
        if path not in self.existing():
            return []
        return _read_data(path, self._text(path))[1:]

    def _text(self, path: Path) -> str:
        return read_text(path)

    def write(self, extraction: Extraction, others: Sequence[Extraction] = (), *, was_readable: bool) -> list[str]:
        """Store an output and its other tries, and return notices on the files that it does not simply update.

        A file of another type, or one that could not be read, may be the user's own, and is set aside. Only a data file
        proves by its content that we wrote it.
        """
        notices: list[str] = []
        if not was_readable:
            notices += map(set_aside, self.existing())
        files = self._files_for(extraction, others)
        for path, text in files.items():
            write_file(path, text.encode(), replace_link=True)
        for path in self.existing():
            if path in files:
                continue
            if path.suffix == DATA_SUFFIX:
                path.unlink()
                notices.append(f"{place(path)} is deleted, since the output no longer has such data")
            else:
                notices.append(set_aside(path))
        return notices

    def _files_for(self, extraction: Extraction, others: Sequence[Extraction]) -> dict[Path, str]:
        """Return the text of each file that these tries are stored in."""
        files, data = {}, _data_of(extraction)
        if extraction.chunks:
            data = _as_stored(extraction)
        elif extraction.content or not data:
            files[self.path(SUFFIXES[extraction.format])] = extraction.content
        if others:
            data[_TRIES] = list(map(_as_stored, others))
        if data:
            versioned = {"schema_version": _VERSION, **msgspec.to_builtins(data)}
            files[self.path(DATA_SUFFIX)] = json.dumps(versioned, ensure_ascii=False, indent=1) + "\n"
        return files


def is_identical(old: Extraction, new: Extraction) -> bool:
    """Whether two outputs have the same content and data. If the old one has no repeats, the new one's do not count."""
    if not old.repeats:
        new = msgspec.structs.replace(new, repeats=[])
    has_its_format = old.format == new.format or not new.content
    if old.content != new.content or not has_its_format or _data_of(old) != _data_of(new):
        return False
    return json.dumps(old.fields, sort_keys=True) == json.dumps(new.fields, sort_keys=True)  # to Python, true is 1


def refuse_unquoted_conflict(path: Path, text: str, case: Case, output: Extraction | None) -> None:
    """Refuse a text with more merge conflicts than the case's source or its new output shows as content."""
    if CONFLICT_SIGN not in text:
        return
    quoted = conflicts_shown(output.content) if output else 0
    if case.source and not case.source.is_binary:
        quoted = max(quoted, conflicts_shown(case.source.text()))
    refuse_conflict(path, text, quoted=quoted)


def _data_of(extraction: Extraction) -> dict[str, object]:
    """Return what an output has beside its content, such as fields and hits, leaving out what is empty."""
    return {name: value for name in _DATA_FIELDS if (value := getattr(extraction, name))}


def _as_stored(extraction: Extraction) -> dict[str, object]:
    """Return a whole output as data. A chunk's text is a list of its lines, which a diff shows one by one."""
    if not extraction.chunks:
        return {"content": extraction.content, "format": extraction.format, **_data_of(extraction)}
    chunks = msgspec.to_builtins(extraction.chunks)
    for chunk in chunks:
        chunk[_LINES] = chunk.pop("text").split("\n")
    return {"format": extraction.format, **_data_of(extraction), "chunks": chunks}


def from_stored(data: object) -> Extraction:
    """Return the output that a snapshot's data stands for."""
    chunks = data.get("chunks") if isinstance(data, dict) else None
    for chunk in chunks if isinstance(chunks, list) else ():
        if isinstance(chunk, dict) and isinstance(chunk.get(_LINES), list):
            chunk["text"] = "\n".join(map(str, chunk.pop(_LINES)))
    return from_data(data)


def _read_data(path: Path, text: str) -> list[Extraction]:
    """Return the snapshot's data as an output without content, and then its other tries."""
    data = datafiles.parse_json(path, text).value
    if (
        not isinstance(data, dict)
        or data.pop("schema_version", None) != _VERSION
        or not isinstance(data.get(_TRIES, []), list)
    ):
        raise InputError(path, "is not a snapshot that this release of pytest-webbench can read")
    others = data.pop(_TRIES, [])
    try:
        return list(map(from_stored, [data, *others]))
    except WebbenchError as error:
        raise InputError(path, str(error).removeprefix("returned ")) from None
