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

_STEP_UP = "__"
_USERS_OWN = ("README", "NOTES")


def relocated(folder: Path, snapshot_dir: Path | None) -> Path:
    """Under `snapshot_dir`, the way from its parent to this folder: the same wherever pytest is started."""
    if not snapshot_dir:
        return folder
    way = Path(relative_path(folder, snapshot_dir.parent))
    if way.is_absolute():  # joining it would lead out of `snapshot_dir`
        raise WebbenchError(f"snapshot_dir must be on the same drive as {place(folder)}")
    return snapshot_dir.joinpath(*(_STEP_UP if step == ".." else step for step in way.parts))


def mirrored_by(folder: Path, snapshot_dir: Path) -> Path:
    """The reverse of `relocated`."""
    steps = (".." if step == _STEP_UP else step for step in folder.relative_to(snapshot_dir).parts)
    return Path(os.path.normpath(snapshot_dir.parent.joinpath(*steps)))


def _owners(path: Path) -> dict[str, str]:
    """The stems that a file could be the snapshot of, each with the extractor that it would then be from."""
    owners = {path.stem: DEFAULT}
    stem, _, extractor = path.stem.rpartition(".")
    if stem and NAME.fullmatch(extractor):
        owners[stem] = extractor
    return owners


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
        """The extractors that have a snapshot of this case here."""
        return self._extractors.get(stem, set())

    def unused(self, stems: Collection[str]) -> list[Path]:
        """The snapshots of other cases than these. A README, or a text of another type than the rest, is the user's."""
        live = {path for path in self.files if any(stem in stems for stem in _owners(path))}
        suffixes = {path.suffix for path in live} - {DATA_SUFFIX} or set(ALL_SUFFIXES)
        unused = []
        for path in self.files:
            is_like_the_rest = path.suffix in suffixes or path.suffix == DATA_SUFFIX
            if path not in live and is_like_the_rest and path.stem.upper() not in _USERS_OWN:
                unused.append(path)
        return unused


@dataclass(frozen=True)
class BaselineSnapshots:
    """What an output is judged against, and where it would be stored."""

    own: Snapshot
    borrowed: Snapshot | None = None  # stands in until there is one of its own
    abandoned: list[Snapshot] = field(default_factory=list)  # under names that no extractor has any more

    @property
    def in_force(self) -> Snapshot:
        return self.borrowed or self.own


@dataclass(frozen=True, slots=True)
class SnapshotLocation:
    """Where the snapshots of one case are."""

    shelves: tuple[SnapshotFolder, ...]  # a new snapshot goes to the first
    stem: str
    shared: SnapshotFolder | None = None  # where a namesake from another dataset also looks
    neighbours: Collection[str] = ()  # the other cases: with a case `a.b`, the file `a.b.md` is not that of `a`

    def baseline(self, extractor: str, *, is_alone: bool, other_names: Collection[str]) -> BaselineSnapshots:
        """A lone extractor that gains or loses its name keeps its snapshot. Any other renaming would be a guess."""
        snapshot_folder = next(
            (snapshot_folder for snapshot_folder in self.shelves if snapshot_folder.extractors_of(self.stem)),
            self.shelves[0],
        )
        own = snapshot_folder.snapshot(self.stem, extractor)
        if own.existing():
            return BaselineSnapshots(own)
        if self.shared and extractor in self.shared.extractors_of(self.stem):
            return BaselineSnapshots(own, borrowed=self.shared.snapshot(self.stem, extractor))
        names = sorted(snapshot_folder.extractors_of(self.stem) - {extractor, *other_names})
        names = [name for name in names if f"{self.stem}.{name}" not in self.neighbours]
        abandoned = [snapshot_folder.snapshot(self.stem, name) for name in names]
        if is_alone and len(names) == 1 and DEFAULT in (extractor, names[0]):
            return BaselineSnapshots(own, borrowed=abandoned[0])
        return BaselineSnapshots(own, abandoned=abandoned)


class GitSnapshotFolder(SnapshotFolder):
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
    def __init__(self, snapshot_folder: GitSnapshotFolder, stem: str, extractor: str) -> None:
        super().__init__(snapshot_folder.folder, stem, extractor)
        self._snapshot_folder = snapshot_folder

    def existing(self) -> list[Path]:
        return [path for path in map(self.path, ALL_SUFFIXES) if path.name in self._snapshot_folder.names]

    def _text(self, path: Path) -> str:
        return decode_text(path, self._snapshot_folder.revision.read(path))
