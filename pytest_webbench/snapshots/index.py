"""The snapshots of a run's files: where each case has its own, and which belong to no case any more."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path

from ..cases import folders
from ..cases.model import Case, Reader
from ..inputs.files import file_name
from ..settings.effective import EffectiveSettings, SettingsTree
from .folders import FIXTURE_STEM, FOLDER, SnapshotFolder, SnapshotLocation, mirrored_by, relocated


class SnapshotIndex:
    """Finds the snapshots of a run's cases, and those that belong to no case.

    `folder_at` opens a folder of snapshots, on disk or in a commit. `stems_in` returns the snapshot stem of each case
    of a dataset, by the case's name. `holds_cases` says whether a file is one that cases are read from.
    """

    def __init__(
        self,
        tree: SettingsTree,
        folder_at: Callable[[Path], SnapshotFolder],
        stems_in: Callable[[Path], dict[str, str]],
        holds_cases: Callable[[Path], bool],
    ) -> None:
        self._tree = tree
        self._folder_at = folder_at
        self._stems_in = stems_in
        self._holds_cases = holds_cases
        self._snapshot_folder = cache(self._new_snapshot_folder)
        self._by_stem = cache(_files_by_stem)
        self._dataset_folders = cache(self._folders_of_datasets)
        self._namesake_stems = cache(self._stems_of_namesakes)

    def _new_snapshot_folder(self, folder: Path, *names: str) -> SnapshotFolder:
        return self._folder_at(relocated(folder.joinpath(*names), self._tree.at(folder).snapshot_dir))

    def _stems_of_namesakes(self, dataset: Path) -> set[str]:
        """Return the snapshot stems of the other datasets that have this one's stem.

        data.json beside data.jsonl is such a namesake: both share the snapshot folder `data`.
        """
        stems: set[str] = set()
        for other in self._by_stem(dataset.parent)[dataset.stem.casefold()]:
            if other != dataset:
                stems.update(self._stems_in(other).values())
        return stems

    def _folders_of_datasets(self, folder: Path, reader: Reader) -> tuple[SnapshotFolder, ...]:
        """Return the snapshot folder of each dataset in `folder` that this reader reads."""
        datasets = [path for path in sorted(folder.iterdir()) if path.is_file() and reader.claims(path)]
        return tuple(self._snapshot_folder(folder, FOLDER, path.stem) for path in datasets)

    def snapshot_location(self, path: Path, reader: Reader, case: Case) -> SnapshotLocation:
        """Return where a case of the file `path` has its snapshots."""
        folder = path.parent
        if reader is folders.READER:
            return SnapshotLocation((self._snapshot_folder(folder),), FIXTURE_STEM)
        if reader.single:
            return SnapshotLocation((self._snapshot_folder(folder, FOLDER),), file_name(path.name))
        stems = self._stems_in(path)
        stem = stems[case.name]
        by_stem = self._snapshot_folder(folder, FOLDER, path.stem)
        by_name = self._snapshot_folder(folder, FOLDER, path.name)
        if self._keeps_plain_stem(case.name, by_stem, path):
            stem = case.name
        if case.home:  # its first file changes when a category is added
            return SnapshotLocation(
                (self._snapshot_folder(folder, FOLDER, case.home.stem), *self._dataset_folders(folder, reader)), stem
            )
        if stem in self._namesake_stems(path):
            return SnapshotLocation((by_name,), stem, shared=by_stem)
        if by_name.extractors_of(stem):  # it once had a namesake
            return SnapshotLocation((by_name,), stem)
        return SnapshotLocation((by_stem,), stem, neighbours=stems)

    def _keeps_plain_stem(self, name: str, snapshot_folder: SnapshotFolder, dataset: Path) -> bool:
        """Whether a case such as `report.v2` keeps its name as its stem, since it has a snapshot under that.

        It was stored before a case `report` came, whose extractor `v2` could have the same file.
        """
        if self._stems_in(dataset)[name] == name or name != file_name(name) or "." not in name:
            return False
        is_an_extractor = name.rpartition(".")[2] in self._tree.at(dataset.parent).extractor_names
        return not is_an_extractor and bool(snapshot_folder.extractors_of(name))

    def unused_by(self, dataset: Path) -> list[Path]:
        """Return the snapshots of cases that a dataset no longer has."""
        stems = set(self._stems_in(dataset).values())
        by_stem = self._snapshot_folder(dataset.parent, FOLDER, dataset.stem)
        by_name = self._snapshot_folder(dataset.parent, FOLDER, dataset.name)
        stems.update(name for name in self._stems_in(dataset) if self._keeps_plain_stem(name, by_stem, dataset))
        return sorted({*by_stem.unused(stems | self._namesake_stems(dataset)), *by_name.unused(stems)})

    def mirrored_folders(self, folders: Iterable[Path]) -> set[Path]:
        """Return every folder, existing or not, that the `snapshot_dir` of one of these has a counterpart of."""
        mirrored: set[Path] = set()
        for snapshot_dir in {self._tree.at(folder).snapshot_dir for folder in folders}:
            if snapshot_dir:
                mirrored.update(mirrored_by(Path(mirror), snapshot_dir) for mirror, _, _ in os.walk(snapshot_dir))
        return mirrored

    def orphans_of(self, folder: Path) -> Iterator[list[Path]]:
        """Yield the snapshots whose dataset or source is gone from this folder, in groups that may be empty."""
        settings, snapshot_folder = self._tree.at(folder), self._snapshot_folder(folder, FOLDER)
        if settings.snapshot_dir in (folder, *folder.parents):
            return
        fixture = self._snapshot_folder(folder)
        has_moved_fixture = settings.snapshot_dir and fixture.extractors_of(FIXTURE_STEM)
        if not snapshot_folder.folder.is_dir() and not has_moved_fixture:
            return
        owners = [path for path in folder.glob("*") if self._may_own_snapshots(path, settings)]
        if has_moved_fixture and not any(path.name.lower().startswith("source.") for path in owners):
            yield fixture.unused(())
        yield snapshot_folder.unused({file_name(path.name) for path in owners})
        names = {name for path in owners for name in (path.stem, path.name)}
        for inner in sorted(snapshot_folder.folder.glob("*")):
            if inner.is_dir() and inner.name not in names:
                yield SnapshotFolder(inner).unused(())

    def _may_own_snapshots(self, path: Path, settings: EffectiveSettings) -> bool:
        """Whether a path holds cases, or may hold some that this run cannot see."""
        if not path.exists():  # a broken link is reported as such, and its snapshots wait for it
            return True
        # A flag's templates hold for one run. The files that they leave out may be the cases of another.
        has_flag_templates = settings.templates and not settings.origin("cases").file
        if has_flag_templates and path.is_file():
            return True
        return self._holds_cases(path)


def _files_by_stem(folder: Path) -> dict[str, list[Path]]:
    by_stem: dict[str, list[Path]] = {}
    for path in sorted(filter(Path.is_file, folder.iterdir())):
        by_stem.setdefault(path.stem.casefold(), []).append(path)
    return by_stem
