"""Which files of one folder are sources, which of another are outputs, and which of them belong together."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ...cases.folders import is_source
from ...cases.model import HTML_SUFFIXES, PAGED_SUFFIXES, PICTURE_SUFFIXES, Case, suffix_of
from ...errors import place
from ...extraction import FORMATS
from ...extractors import recordings
from ...inputs.quoting import count, list_some, quote_some
from ...snapshots.files import DATA_SUFFIX
from ...snapshots.folders import FOLDER as SNAPSHOT_FOLDER
from ..diff.pairing import files_in

_BINARY_SUFFIXES = PAGED_SUFFIXES | PICTURE_SUFFIXES
_SOURCE_SUFFIXES = {*_BINARY_SUFFIXES, *HTML_SUFFIXES, *FORMATS}
_NAMED = 3  # of the types of file in a line; the rest are counted


class SourcePair(NamedTuple):
    """A source and an output of it. If one is None, `problem` says why."""

    name: str
    source: Path | None
    output: Path | None
    problem: str = ""


@dataclass
class PairedFiles:
    """The pairs to verify, and what else a summary says of the two folders."""

    pairs: list[SourcePair]
    problems: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


class _File(NamedTuple):
    """A file, and its name from its folder on, without a final `.gz`."""

    path: Path
    name: PurePosixPath

    @property
    def stem(self) -> PurePosixPath:
        return self.name.with_suffix("")

    @property
    def suffix(self) -> str:
        return suffix_of(self.path)


def pair_folders(source_folder: Path, output_folder: Path, reports: list[Path]) -> PairedFiles:
    """Pair each output with the source that it is named after. The folders may be one, or one inside the other."""
    source_files = _without_our_files(_files(source_folder, [output_folder, *reports]))
    output_files = _files(output_folder, [source_folder, *reports])
    sources = _sources(source_files, is_shared=source_folder.samefile(output_folder))
    source_paths = {source.path.resolve() for source in sources}
    outputs = [file for file in output_files if _is_output(file) and file.path.resolve() not in source_paths]
    # A file of any other type is a source too, if an output is named after it.
    others = [file for file in source_files if file.suffix not in _SOURCE_SUFFIXES and file.path.exists()]
    index, index_of_others = _SourceIndex(sources), _SourceIndex(others)

    outputs_by_source: dict[_File, list[_File]] = {source: [] for source in sources}
    strays = []
    for output in outputs:
        candidates = index.sources_of(output) or index_of_others.sources_of(output)
        if len(candidates) == 1:
            outputs_by_source.setdefault(candidates[0], []).append(output)
        else:
            strays.append(SourcePair(str(output.name), None, output.path, _why_unpaired(candidates)))

    # Parsers leave JSON beside their text too, so it is an output only of a source that has no other.
    unserved = {source for source, found in outputs_by_source.items() if not found}
    for output in output_files:
        is_data = output.suffix == DATA_SUFFIX and output not in outputs_by_source and not _is_output(output)
        candidates = index.sources_of(output) if is_data and not _is_reference(output) else []
        if len(candidates) == 1 and candidates[0] in unserved:
            outputs_by_source[candidates[0]].append(output)

    pairing = PairedFiles([*_pairs(outputs_by_source), *strays])
    if not any(pair.source and pair.output for pair in pairing.pairs):
        pairing.problems.append(
            f"nothing was checked: {place(source_folder)} has {count(len(sources), 'source')} and {place(output_folder)}"
            f" has {count(len(outputs), 'output')}, but no two have one name, as a.pdf and a.md do"
        )
    paired = {pair.output for pair in pairing.pairs}
    if ignored := [file for file in others if file not in outputs_by_source and file.path not in paired]:
        types = list_some(sorted({file.suffix or file.path.name for file in ignored}), _NAMED, str)
        pairing.notices.append(f"Not taken for sources: {count(len(ignored), 'file')} of another type ({types})")
    return pairing


def _files(folder: Path, left_out: list[Path]) -> list[_File]:
    """List a folder's files, without those files and subfolders of it that are `left_out`."""
    real = folder.resolve()
    inner = [path.resolve() for path in left_out if real in path.resolve().parents]
    files = []
    for path in files_in(folder):
        relative = path.relative_to(folder)
        if not any((real / relative).is_relative_to(other) for other in inner):
            name = unicodedata.normalize("NFC", relative.as_posix())  # macOS may store an accent apart from its letter
            files.append(_File(path, PurePosixPath(name.removesuffix(".gz"))))
    return files


def _without_our_files(files: list[_File]) -> list[_File]:
    """Drop the snapshots, the recordings, and the expectations of fixture folders."""
    fixtures = {file.path.parent for file in files if is_source(file.path)}
    kept = []
    for file in files:
        name = file.path.name.lower()
        is_of_a_fixture = file.path.parent in fixtures and name.startswith(("expected", "snapshot."))
        is_recording = name.endswith(recordings.SUFFIX) or recordings.is_output(file.path)
        if not is_of_a_fixture and not is_recording and SNAPSHOT_FOLDER not in file.name.parts:
            kept.append(file)
    return kept


def _sources(files: list[_File], *, is_shared: bool) -> list[_File]:
    """Return the sources among files. `is_shared` says that the outputs are among them too.

    A text that is named after a richer file, as a.md beside a.pdf, was made from that.
    """
    documents = [file for file in files if file.suffix in _SOURCE_SUFFIXES or not file.path.exists()]
    richest: dict[PurePosixPath, int] = defaultdict(int)
    for file in documents:
        for name in (file.name, file.stem):
            richest[name] = max(richest[name], _richness(file))
    sources = []
    for file in documents:
        is_derived = file.suffix in FORMATS and _richness(file) < richest[file.stem]
        is_output = is_shared and not _richness(file) and not is_source(file.path)
        if not is_derived and not is_output:
            sources.append(file)
    return sources


def _richness(file: _File) -> int:
    """Return 0 for Markdown and plain text, 1 for HTML, and 2 for what can be no output."""
    if file.suffix in HTML_SUFFIXES:
        return 1
    return 0 if file.suffix in FORMATS else 2


def _is_output(file: _File) -> bool:
    """Whether a file holds an output. A recording is read by its data, and a reference is no output."""
    if file.path.name.endswith(recordings.SUFFIX):
        return True
    return file.suffix in FORMATS and not recordings.is_output(file.path) and not _is_reference(file)


def _is_reference(file: _File) -> bool:
    return file.stem.name.lower() == "expected" and any(map(is_source, file.path.parent.iterdir()))


class _SourceIndex:
    """Finds the sources that an output may be named after."""

    def __init__(self, sources: Iterable[_File]) -> None:
        self._by_path: dict[PurePosixPath, list[_File]] = defaultdict(list)
        self._by_last_name: dict[str, list[_File]] = defaultdict(list)
        self._by_label: dict[str, list[_File]] = defaultdict(list)
        for source in sources:
            names = {source.name, source.stem}
            if is_source(source.path):
                names.add(source.name.parent)
            for name in names:
                self._by_path[name].append(source)
            for last_name in self._last_names(source):
                self._by_last_name[last_name].append(source)
            for case_name in {*map(str, names), *self._last_names(source)}:
                self._by_label[recordings.label_of(Case(name=case_name))].append(source)

    def _last_names(self, source: _File) -> set[str]:
        """Return what a source is called without the folders around it. A fixture goes by its own folder."""
        if is_source(source.path):
            return {source.name.parent.name or source.path.absolute().parent.name}
        return {source.name.name, source.stem.name}

    def sources_of(self, output: _File) -> list[_File]:
        """Return the sources that fit an output's name best: by its path, its own name, or a folder that it is in."""
        if named := recordings.DATA_NAME.fullmatch(output.name.name):
            return self._by_label.get(named["label"], [])
        choices = [
            self._by_path.get(output.stem),
            self._by_last_name.get(output.stem.name),
            self._by_path.get(output.name.parent),
            self._by_last_name.get(output.name.parent.name),
        ]
        return next(filter(None, choices), [])


def _why_unpaired(candidates: list[_File]) -> str:
    """Return why an output has no source. The first line is alike for all such outputs, so that they are one cause."""
    if not candidates:
        return "there is no source of this output's name"
    return f"several sources have this output's name\n{quote_some([str(file.name) for file in candidates])}"


def _pairs(outputs_by_source: dict[_File, list[_File]]) -> Iterator[SourcePair]:
    """Yield a pair for each output, named after its source, and one for each source that has none."""
    for source, outputs in outputs_by_source.items():
        name = str(source.name)
        if is_source(source.path) and source.name.parent.name:
            name = str(source.name.parent)
        if not outputs:
            yield SourcePair(name, source.path, None, "there is no output of this source's name")
        for output in outputs:
            yield SourcePair(f"{name} ({output.name})" if len(outputs) > 1 else name, source.path, output.path)
