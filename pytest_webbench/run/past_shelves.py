"""Snapshots as a commit has them. They are found and read by the same rules as those on disk, and never written."""

from functools import cached_property
from pathlib import Path

from ..inputs.files import decode_text
from ..inputs.git import Revision
from .shelves import Shelf
from .snapshots import ALL_SUFFIXES, Snapshot


class PastShelf(Shelf):
    def __init__(self, revision: Revision, folder: Path) -> None:
        super().__init__(folder)
        self.revision = revision

    @cached_property
    def names(self) -> set[str]:
        return set(self.revision.names_in(self.folder))

    @cached_property
    def files(self) -> list[Path]:
        paths = [self.folder / name for name in self.names if not name.startswith(".")]
        return sorted(path for path in paths if path.suffix in ALL_SUFFIXES)

    def snapshot(self, stem: str, extractor: str) -> Snapshot:
        return _PastSnapshot(self, stem, extractor)


class _PastSnapshot(Snapshot):
    def __init__(self, shelf: PastShelf, stem: str, extractor: str) -> None:
        super().__init__(shelf.folder, stem, extractor)
        self._shelf = shelf

    def existing(self) -> list[Path]:
        return [path for path in map(self.path, ALL_SUFFIXES) if path.name in self._shelf.names]

    def _text(self, path: Path) -> str:
        return decode_text(path, self._shelf.revision.read(path))
