"""One extractor's folder of recordings, and what is kept when one of them is replaced."""

import os
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from ..cases.model import Case
from ..errors import InputError, WebbenchError
from ..extraction import SUFFIXES
from ..extractors import recordings
from ..extractors.attempt import Attempt
from ..extractors.recordings import Recording
from ..inputs.files import digest, set_aside
from ..rules import Output


class Archive:
    """The folder is listed once and a case touches only its own files, so threads and processes need no lock."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._by_label: dict[str, list[Path]] = defaultdict(list)
        self._by_digest: dict[str, list[Path]] = defaultdict(list)
        with suppress(OSError):  # it is yet to be made, or writing to it will tell what is wrong
            for path in sorted(folder.iterdir()):
                if named := recordings.DATA_NAME.fullmatch(path.name):
                    self._by_label[named["label"]].append(path)
                    self._by_digest[named["digest"]].append(path)

    def candidates(self, case: Case, nodeid: str) -> list[Path]:
        """The case's own recording; without one, those of cases of its name, since its dataset may have moved."""
        own = recordings.data_path(self._folder, case, nodeid)
        if os.path.lexists(own):
            return [own]
        return self._by_label.get(recordings.label_of(case), [])

    def save(self, case: Case, recording: Recording) -> list[str]:
        """Put a recording in the place of the case's earlier ones, and give the notices on those."""
        path = recordings.data_path(self._folder, case, recording.nodeid)
        notices = _make_way(path, recording.attempt)
        recordings.write(path, recording)
        for earlier in self._under_other_names(path, recording.nodeid):
            notices += _make_way(earlier, recording.attempt)
        return notices

    def _under_other_names(self, path: Path, nodeid: str) -> list[Path]:
        """The recordings of this node id by an earlier release, or from when the case had another name."""
        others = []
        for other in self._by_digest.get(digest(nodeid), []):
            with suppress(OSError):  # it is gone
                if not other.samefile(path) and not _belongs_to_another(other, nodeid):
                    others.append(other)
        return others


def _belongs_to_another(path: Path, nodeid: str) -> bool:
    try:
        return recordings.read_data(path).nodeid != nodeid
    except WebbenchError:
        return False


def _make_way(path: Path, successor: Attempt) -> list[str]:
    """Remove a recording's files, or set them aside if they may hold something that its successor does not make up for.

    The data goes first, so that it never stands beside an output of another source.
    """
    files = [path]
    for format in SUFFIXES:
        files.append(recordings.output_path(path, format))
    files = list(filter(os.path.lexists, files))
    if not files:
        return []
    spent = _spent_files(path, successor)
    notices = []
    for file in files:
        if file in spent:
            _remove(file)
        else:
            notices.append(f"The earlier recording {set_aside(file)}")
    return notices


def _spent_files(path: Path, successor: Attempt) -> list[Path]:
    """None of a recording that is damaged or edited, or whose output, perhaps paid for, would be replaced with nothing."""
    try:
        earlier = recordings.read(path)
    except WebbenchError:
        return []
    if earlier.is_edited or (_is_empty(successor) and not _is_empty(earlier.attempt)):
        return []
    if earlier.output and earlier.attempt.extraction:
        return [path, recordings.output_path(path, earlier.attempt.extraction.format)]
    return [path]


def _remove(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(path, f"cannot be replaced: {error.strerror}") from None


def _is_empty(attempt: Attempt) -> bool:
    try:
        return not attempt.extraction or Output(attempt.extraction).is_empty
    except WebbenchError:  # too large or too deep to be judged
        return True
