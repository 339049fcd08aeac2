"""The folders in which snapshots are kept, on disk or in a commit, and which file is whose."""

import os
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ..errors import WebbenchError, place
from ..inputs.files import decode_text, relative_path
from ..inputs.git import Revision
from ..settings.schema import DEFAULT, NAME
from .files import ALL_SUFFIXES, DATA_SUFFIX, Snapshot

FOLDER = "webbench_snapshots"
FIXTURE_STEM = "snapshot"

_STEP_UP = "__"  # stands for `..` under `snapshot_dir`
_USERS_OWN = ("README", "NOTES")  # stems of files that are never taken for unused snapshots


class SnapshotFolder:
    """A folder of snapshots, listed once."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @cached_property
    def files(self) -> list[Path]:
        return sorted(path for path in self.folder.glob("[!.]*") if path.suffix in ALL_SUFFIXES and path.is_file())

    @cached_property
    def _extractors(self) -> dict[str, set[str]]:
        by_stem: dict[str, set[str]] = {}
        for path in self.files:
            for stem, extractor in _owners(path).items():
                by_stem.setdefault(stem, set()).add(extractor)
        return by_stem

    def snapshot(self, stem: str, extractor: str) -> Snapshot:
        return Snapshot(self.folder, stem, extractor)

    def extractors_of(self, stem: str) -> set[str]:
        """Return the extractors that have a snapshot of this case here."""
        return self._extractors.get(stem, set())

    def unused(self, stems: Collection[str]) -> list[Path]:
        """Return the snapshots of other cases than these.

        A README, or a text of another type than the rest, is the user's own and is left out.
        """
        used = {path for path in self.files if any(stem in stems for stem in _owners(path))}
        suffixes = {path.suffix for path in used} - {DATA_SUFFIX} or set(ALL_SUFFIXES)
        unused = []
        for path in self.files:
            is_like_the_rest = path.suffix in suffixes or path.suffix == DATA_SUFFIX
            if path not in used and is_like_the_rest and path.stem.upper() not in _USERS_OWN:
                unused.append(path)
        return unused


class GitSnapshotFolder(SnapshotFolder):
    """A folder of snapshots as a commit has it."""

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
        return _GitSnapshot(self, stem, extractor)


@dataclass(frozen=True)
class BaselineSnapshots:
    """The snapshot that an output would be stored as, and any others that bear on its verdict."""

    own: Snapshot
    borrowed: Snapshot | None = None  # stands in until there is one of its own
    abandoned: list[Snapshot] = field(default_factory=list)  # under names that no extractor has any more

    @property
    def in_force(self) -> Snapshot:
        """The snapshot that the output is judged against."""
        return self.borrowed or self.own


@dataclass(frozen=True, slots=True)
class SnapshotLocation:
    """Where the snapshots of one case are."""

    folders: tuple[SnapshotFolder, ...]  # a new snapshot goes to the first
    stem: str
    shared: SnapshotFolder | None = None  # where a namesake from another dataset also looks
    neighbours: Collection[str] = ()  # the other cases: with a case `a.b`, the file `a.b.md` is not that of `a`

    def baseline(self, extractor: str, *, is_alone: bool, other_names: Collection[str]) -> BaselineSnapshots:
        """Return the snapshot to judge `extractor` against, and the one to write.

        A lone extractor that gains or loses its name keeps its snapshot. Any other renaming would be a guess.
        `other_names` are those of the extractors in the settings, whose snapshots are not abandoned.
        """
        folder = next((folder for folder in self.folders if folder.extractors_of(self.stem)), self.folders[0])
        own = folder.snapshot(self.stem, extractor)
        if own.existing():
            return BaselineSnapshots(own)
        if self.shared and extractor in self.shared.extractors_of(self.stem):
            return BaselineSnapshots(own, borrowed=self.shared.snapshot(self.stem, extractor))
        names = sorted(folder.extractors_of(self.stem) - {extractor, *other_names})
        names = [name for name in names if f"{self.stem}.{name}" not in self.neighbours]
        abandoned = [folder.snapshot(self.stem, name) for name in names]
        if is_alone and len(names) == 1 and DEFAULT in (extractor, names[0]):
            return BaselineSnapshots(own, borrowed=abandoned[0])
        return BaselineSnapshots(own, abandoned=abandoned)


def relocated(folder: Path, snapshot_dir: Path | None) -> Path:
    """Return the counterpart of a folder under `snapshot_dir`, or the folder itself if that is not set.

    It follows the path from the parent of `snapshot_dir`, so it is the same wherever pytest is started.
    """
    if not snapshot_dir:
        return folder
    relative = Path(relative_path(folder, snapshot_dir.parent))
    if relative.is_absolute():  # joining it would lead out of `snapshot_dir`
        raise WebbenchError(f"snapshot_dir must be on the same drive as {place(folder)}")
    return snapshot_dir.joinpath(*(_STEP_UP if step == ".." else step for step in relative.parts))


def mirrored_by(folder: Path, snapshot_dir: Path) -> Path:
    """Return the folder that a folder under `snapshot_dir` is the counterpart of; the reverse of `relocated`."""
    steps = (".." if step == _STEP_UP else step for step in folder.relative_to(snapshot_dir).parts)
    return Path(os.path.normpath(snapshot_dir.parent.joinpath(*steps)))


class _GitSnapshot(Snapshot):
    """A snapshot that is read from a commit."""

    def __init__(self, snapshot_folder: GitSnapshotFolder, stem: str, extractor: str) -> None:
        super().__init__(snapshot_folder.folder, stem, extractor)
        self._snapshot_folder = snapshot_folder

    def existing(self) -> list[Path]:
        return [path for path in map(self.path, ALL_SUFFIXES) if path.name in self._snapshot_folder.names]

    def _text(self, path: Path) -> str:
        return decode_text(path, self._snapshot_folder.revision.read(path))


def _owners(path: Path) -> dict[str, str]:
    """Return the stems that a file could be the snapshot of, each with the extractor that it would then be from."""
    owners = {path.stem: DEFAULT}
    stem, _, extractor = path.stem.rpartition(".")
    if stem and NAME.fullmatch(extractor):
        owners[stem] = extractor
    return owners
