"""Outputs that were saved earlier, by us or by another tool."""

import hashlib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from ..cases.articles import Article
from ..cases.model import Case
from ..errors import InputError, WebbenchError, place
from ..extraction import FORMATS, Extraction, as_extraction
from ..inputs import datafiles
from ..inputs.files import digest, file_name, read_text, set_aside, write_file
from ..settings.schema import Spec
from . import parsebench_results
from .attempt import Attempt

SUFFIX = ".webbench.json"
_REPEAT = re.compile(r"(.*_pg\d+)_repeat\d+")


class _Recording(Struct):
    schema_version: int
    nodeid: str
    input: str  # finds the case again after its dataset has moved
    attempt: Attempt


def _source_bytes(case: Case) -> bytes:
    if not case.source or case.problem:
        return b""
    return (case.source.original or case.source.read)()


def _fingerprint(case: Case, data: bytes) -> str:
    return digest(f"{case.name} {case.page} {case.query} {hashlib.sha256(data).hexdigest()}")


def _fingerprints(case: Case) -> Iterator[str]:
    """Those that a recording of this input may have. Git and editors change a text's line ends and byte order mark."""
    data = _source_bytes(case)
    yield _fingerprint(case, data)
    if case.source and not case.source.is_binary:
        plain = data.removeprefix(datafiles.BOM).replace(b"\r\n", b"\n")
        for mark, line_end in product((b"", datafiles.BOM), (b"\n", b"\r\n")):
            yield _fingerprint(case, mark + plain.replace(b"\n", line_end))


def record(folder: Path, nodeid: str, case: Case, attempt: Attempt, is_empty: Callable[[Attempt], bool]) -> list[str]:
    """Save an attempt. An output that it would replace with nothing may have been paid for, so a notice says where that went."""
    notices = []
    saved = _Recording(1, nodeid, _fingerprint(case, _source_bytes(case)), msgspec.structs.replace(attempt, printed=""))
    path = folder / f"{file_name(nodeid, is_ambiguous=True)}{SUFFIX}"
    if path.exists() and is_empty(attempt) and _may_hold_output(path, is_empty):
        notices.append(f"The earlier recording {set_aside(path)}")
    write_file(path, msgspec.json.format(msgspec.json.encode(saved), indent=1) + b"\n")
    return notices


def _may_hold_output(path: Path, is_empty: Callable[[Attempt], bool]) -> bool:
    try:
        return not is_empty(_read_recording(path).attempt)
    except WebbenchError:
        return True


def _read_recording(path: Path) -> _Recording:
    file = datafiles.load_json(path)
    if not isinstance(file.value, dict) or file.value.get("schema_version") != 1:
        raise InputError(path, "is not a recording that this release of pytest-webbench can read")
    return file.convert(file.value, _Recording)


def _saved(extraction: Extraction) -> Attempt:
    return Attempt(extraction, None, extraction.latency_ms)


class Recorded:
    def __init__(self, path: Path) -> None:
        if not path.exists():
            raise InputError(path, "the recorded outputs do not exist")
        self._path = path
        self._outputs: dict[str, list[Callable[[], Attempt]]] = defaultdict(list)
        self._by_input: dict[str, dict[str, Path]] = defaultdict(dict)  # our own recordings, then by node id
        self._by_nodeid: dict[str, list[Path]] = defaultdict(list)
        self._index_folder() if path.is_dir() else self._index_zyte()

    def _add(self, name: str, read: Callable[[], Attempt]) -> None:
        self._outputs[unicodedata.normalize("NFC", name)].append(read)

    def _index_zyte(self) -> None:
        file = datafiles.load_json(self._path)
        wrapped = isinstance(file.value, dict) and file.value.keys() == {"version", "output"}
        for name, article in file.convert(file.value["output"] if wrapped else file.value, dict[str, Article]).items():
            self._add(name, partial(Attempt, as_extraction(article.body, "text")))

    def _index_folder(self) -> None:
        repeats: dict[str, list[Path]] = defaultdict(list)
        for path in sorted(self._path.rglob("*.*")):
            name = path.relative_to(self._path).as_posix()
            if name.endswith(SUFFIX):
                recording = _read_recording(path)
                self._by_input[recording.input][recording.nodeid] = path
                self._by_nodeid[recording.nodeid].append(path)
            elif name.endswith(".result.json") and not path.name.startswith("_") and ".images/" not in name:
                identity = parsebench_results.example_id(path) or name.removesuffix(".result.json")
                self._add(identity, partial(lambda path: _saved(parsebench_results.read(path)), path))
            elif path.suffix.lower() in FORMATS and path.is_file():
                stem = name.removesuffix(path.suffix)
                repeats[repeat[1] if (repeat := _REPEAT.fullmatch(stem)) else name].append(path)
        for key, paths in repeats.items():
            self._add(key.removesuffix(paths[0].suffix), partial(self._read_files, paths))
        for name in [
            name for name in self._outputs if name.lower().endswith((".pdf", ".png", ".jpg", ".jpeg", ".docx"))
        ]:
            self._outputs.setdefault(name.rpartition(".")[0], self._outputs[name])

    @staticmethod
    def _read_files(paths: list[Path]) -> Attempt:
        first, *others = map(read_text, paths)
        return Attempt(as_extraction(Extraction(first, FORMATS[paths[0].suffix.lower()], repeats=others)))

    def run(self, case: Case, nodeid: str) -> Attempt:
        own = self._by_nodeid.get(nodeid, [])
        if len(own) > 1:
            raise self._lacking(case, "ambiguous", f"{len(own)} outputs")
        for fingerprint in _fingerprints(case) if self._by_input else ():
            if paths := self._by_input.get(fingerprint):
                return _read_recording(paths.get(nodeid) or next(iter(paths.values()))).attempt
        if own:
            raise InputError(
                own[0], "was recorded from another source, page or query than the case now has; record it again"
            )
        names = (case.name, *case.saved_as, file_name(case.name), case.name.rpartition("/")[2])
        found = next(filter(None, (self._outputs.get(unicodedata.normalize("NFC", name)) for name in names)), [])
        if len(found) > 1:
            raise self._lacking(case, "ambiguous", f"{len(found)} outputs")
        if not found:
            raise self._lacking(case, "missing", "no output")
        return found[0]()

    def _lacking(self, case: Case, fault: str, number: str) -> WebbenchError:
        return WebbenchError(f"the recorded output is {fault}: {place(self._path)} has {number} for {case.name!r}")


def from_column(case: Case, spec: Spec) -> Attempt:
    column = spec.spec.removeprefix("column:")
    row: dict[str, Any] = case.row() if case.row else {}
    tool = column.removesuffix("_content")
    if row.get(column) is None or row.get(f"{tool}_success") is False:
        raise WebbenchError(f"the recorded output is missing: the row has no {column!r}, or says that it failed")
    seconds = row.get(f"{tool}_time")
    format = "html" if column.endswith("html") else "markdown" if spec.format == "json" else spec.format
    return Attempt(
        as_extraction(row[column], format), None, seconds * 1000 if isinstance(seconds, int | float) else None
    )
