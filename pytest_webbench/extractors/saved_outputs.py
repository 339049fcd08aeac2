"""Outputs that were saved earlier, by us or by another tool."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from ..cases.datasets.articles import Article
from ..cases.model import Case
from ..errors import InputError, WebbenchError, place
from ..extraction import FORMATS, Extraction, Format, SourcePages, as_extraction, read_json
from ..inputs import datafiles
from ..inputs.files import file_name, read_text
from ..settings.schema import Spec
from . import parsebench_results, recordings
from .calling import Attempt

_PARSEBENCH_SUFFIX = ".result.json"
_OLMOCR_REPEAT = re.compile(r"(.*_pg\d+)_repeat\d+")
_DOCUMENT_SUFFIXES = (".pdf", ".png", ".jpg", ".jpeg", ".docx", ".epub")  # that a tool may leave in its output's name


class SavedOutputs:
    """The outputs in a folder, or in one of Zyte's JSON files.

    Our own recordings are found by their input, and other tools' outputs by the case's name.
    """

    def __init__(self, path: Path) -> None:
        if not path.exists():
            raise InputError(path, "the recorded outputs do not exist")
        self._path = path
        self._by_name: dict[str, list[Callable[[Case], Attempt]]] = defaultdict(list)
        self._by_input: dict[str, dict[str, Path]] = defaultdict(dict)  # by fingerprint, then by node id
        self._by_nodeid: dict[str, list[Path]] = defaultdict(list)
        if path.is_dir():
            self._index_folder()
        else:
            self._index_zyte()

    def _add(self, name: str, read: Callable[[Case], Attempt]) -> None:
        self._by_name[unicodedata.normalize("NFC", name)].append(read)

    def _index_zyte(self) -> None:
        """Index the articles of one of Zyte's JSON files by their names."""
        file = datafiles.load_json(self._path)
        articles = file.value
        if isinstance(articles, dict) and articles.keys() == {"version", "output"}:
            articles = articles["output"]
        for name, article in file.convert(articles, dict[str, Article]).items():
            self._add(name, partial(_read_article, article))

    def _index_folder(self) -> None:
        """Index a folder's recordings, ParseBench results and plain output files."""
        plain_files: dict[str, list[Path]] = defaultdict(list)  # the repeats of a page are together
        json_files = []
        for path in sorted(self._path.rglob("*.*")):
            name = path.relative_to(self._path).as_posix()
            if name.endswith(recordings.SUFFIX):
                recording = recordings.read_data(path)
                self._by_input[recording.input][recording.nodeid] = path
                self._by_nodeid[recording.nodeid].append(path)
            elif name.endswith(_PARSEBENCH_SUFFIX) and not path.name.startswith("_") and ".images/" not in name:
                case_name = parsebench_results.example_id(path) or name.removesuffix(_PARSEBENCH_SUFFIX)
                self._add(case_name, partial(_read_parsebench_result, path))
            elif path.suffix.lower() in FORMATS and path.is_file():
                if repeat := _OLMOCR_REPEAT.fullmatch(name.removesuffix(path.suffix)):
                    name = repeat[1]
                plain_files[name].append(path)
            elif path.suffix.lower() == ".json" and path.is_file():
                json_files.append(path)
        for name, paths in plain_files.items():
            self._add(name.removesuffix(paths[0].suffix), partial(_read_plain_files, paths))
        if not self._by_name and not self._by_input:  # beside other outputs, JSON holds a parser's notes
            for path in json_files:
                self._add(path.relative_to(self._path).with_suffix("").as_posix(), partial(_read_json_file, path))
        for name, outputs in list(self._by_name.items()):
            if name.lower().endswith(_DOCUMENT_SUFFIXES):  # report.pdf.md also serves the case `report`
                self._by_name.setdefault(name.rpartition(".")[0], outputs)

    def run(self, case: Case, nodeid: str) -> Attempt:
        """Return the one output that was saved for this case. None, several or an outdated one is an error."""
        if path := self._own_recording(case, nodeid):
            return recordings.read(path).attempt
        for name in (case.name, *case.saved_as, file_name(case.name), case.name.rpartition("/")[2]):
            outputs = self._by_name.get(unicodedata.normalize("NFC", name), [])
            if len(outputs) > 1:
                raise self._error(case, "ambiguous", f"{len(outputs)} outputs")
            if outputs:
                (read,) = outputs
                return read(case)
        raise self._error(case, "missing", "no output")

    def _own_recording(self, case: Case, nodeid: str) -> Path | None:
        """Return the path of our recording of this input, preferring one that was made under this node id."""
        if not self._by_input:
            return None
        same_nodeid = self._by_nodeid.get(nodeid, [])
        if len(same_nodeid) > 1:
            raise self._error(case, "ambiguous", f"{len(same_nodeid)} outputs")
        for fingerprint in recordings.fingerprints(case):
            if same_input := self._by_input.get(fingerprint):
                return same_input.get(nodeid) or next(iter(same_input.values()))
        if same_nodeid:
            cause = "was recorded from another source, page or query than the case now has; record it again"
            raise InputError(same_nodeid[0], cause)
        return None

    def _error(self, case: Case, fault: str, amount: str) -> WebbenchError:
        return WebbenchError(f"the recorded output is {fault}: {place(self._path)} has {amount} for {case.name!r}")


def from_column(case: Case, spec: Spec) -> Attempt:
    """Return the output in a column of the case's own row.

    Beside `X_content`, WebMainBench saves `X_success` and `X_time`.
    """
    column = spec.spec.removeprefix("column:")
    row: dict[str, Any] = case.row() if case.row else {}
    tool = column.removesuffix("_content")
    if row.get(column) is None or row.get(f"{tool}_success") is False:
        raise WebbenchError(f"the recorded output is missing: the row has no {column!r}, or says that it failed")
    format: Format = "markdown"
    if column.endswith("html"):
        format = "html"
    elif spec.format != "json":
        format = spec.format
    attempt = Attempt(as_extraction(row[column], format, is_query=case.query is not None, source=_pages_of(case)))
    seconds = row.get(f"{tool}_time")
    if isinstance(seconds, int | float):
        attempt.latency_ms = seconds * 1000
    return attempt


def _pages_of(case: Case) -> SourcePages:
    return SourcePages(case.source.read, case.source.suffix, case.page) if case.source else SourcePages()


def _read_article(article: Article, case: Case) -> Attempt:
    return Attempt(as_extraction(article.body, "text"))


def _read_json_file(path: Path, case: Case) -> Attempt:
    """Read pages, chunks or a record, as if a program had printed them."""
    text = read_text(path)
    try:
        return Attempt(read_json(text, is_query=case.query is not None, source=_pages_of(case)))
    except WebbenchError as error:
        raise InputError(path, str(error)) from None


def _read_parsebench_result(path: Path, case: Case) -> Attempt:
    extraction = parsebench_results.read(path)
    return Attempt(extraction, latency_ms=extraction.latency_ms)


def _read_plain_files(paths: list[Path], case: Case) -> Attempt:
    """Read the first file as the output, and any others as its repeats."""
    first, *repeats = map(read_text, paths)
    extraction = Extraction(first, FORMATS[paths[0].suffix.lower()], repeats=repeats)
    return Attempt(as_extraction(extraction))
