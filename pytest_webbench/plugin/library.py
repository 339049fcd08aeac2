"""The snapshots of a run's files: where each case has its own, and which belong to no case any more."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path

from ..cases import folders
from ..cases.model import Case, Reader
from ..inputs.files import file_name
from ..settings.effective import EffectiveSettings, SettingsTree
from ..snapshots.folders import FIXTURE_STEM, FOLDER, SnapshotFolder, SnapshotLocation, mirrored_by, relocated
from .discovery import CaseFiles, SearchPaths


class SnapshotIndex:
    def __init__(
        self,
        search_paths: SearchPaths,
        tree: SettingsTree,
        catalog: CaseFiles,
        snapshot_folder_at: Callable[[Path], SnapshotFolder],
    ) -> None:
        self._search_paths, self._tree, self._catalog, self._snapshot_folder_at = (
            search_paths,
            tree,
            catalog,
            snapshot_folder_at,
        )
        self._snapshot_folder = cache(self._new_snapshot_folder)
        self._by_stem = cache(_files_by_stem)
        self._category_shelves = cache(self._shelves_of_reader)
        self._namesake_stems = cache(self._stems_of_namesakes)

    def _new_snapshot_folder(self, folder: Path, *names: str) -> SnapshotFolder:
        return self._snapshot_folder_at(relocated(folder.joinpath(*names), self._tree.at(folder).snapshot_dir))

    def _stems_of_namesakes(self, dataset: Path) -> set[str]:
        """The cases of neighbours such as data.json beside data.jsonl, which share the folder `data`."""
        stems: set[str] = set()
        for other in self._by_stem(dataset.parent)[dataset.stem.casefold()]:
            if other != dataset:
                stems.update(self._catalog.stems_in(other).values())
        return stems

    def _shelves_of_reader(self, folder: Path, reader: Reader) -> tuple[SnapshotFolder, ...]:
        datasets = [path for path in sorted(folder.iterdir()) if path.is_file() and reader.claims(path)]
        return tuple(self._snapshot_folder(folder, FOLDER, path.stem) for path in datasets)

    def snapshot_location(self, path: Path, reader: Reader, case: Case) -> SnapshotLocation:
        """Where a case of this file has its snapshots."""
        folder = path.parent
        if reader is folders.READER:
            return SnapshotLocation((self._snapshot_folder(folder),), FIXTURE_STEM)
        if reader.single:
            return SnapshotLocation((self._snapshot_folder(folder, FOLDER),), file_name(path.name))
        stem = self._catalog.stems_in(path)[case.name]
        by_stem, by_name = (
            self._snapshot_folder(folder, FOLDER, path.stem),
            self._snapshot_folder(folder, FOLDER, path.name),
        )
        stems = self._catalog.stems_in(path)
        if self._keeps_plain_stem(case.name, by_stem, path):
            stem = case.name
        if case.home:  # its first file changes when a category is added
            return SnapshotLocation(
                (self._snapshot_folder(folder, FOLDER, case.home.stem), *self._category_shelves(folder, reader)), stem
            )
        if stem in self._namesake_stems(path):
            return SnapshotLocation((by_name,), stem, shared=by_stem)
        if by_name.extractors_of(stem):  # it once had a namesake
            return SnapshotLocation((by_name,), stem)
        return SnapshotLocation((by_stem,), stem, neighbours=stems)

    def _keeps_plain_stem(self, name: str, snapshot_folder: SnapshotFolder, dataset: Path) -> bool:
        """Whether a case such as `report.v2` was stored before `report` came, whose extractor `v2` could have that file."""
        if self._catalog.stems_in(dataset)[name] == name or name != file_name(name) or "." not in name:
            return False
        is_an_extractor = name.rpartition(".")[2] in self._tree.at(dataset.parent).extractor_names
        return not is_an_extractor and bool(snapshot_folder.extractors_of(name))

    def unused_by(self, dataset: Path) -> list[Path]:
        """The snapshots of cases that a dataset no longer has."""
        stems = set(self._catalog.stems_in(dataset).values())
        by_stem, by_name = (
            self._snapshot_folder(dataset.parent, FOLDER, name) for name in (dataset.stem, dataset.name)
        )
        stems.update(name for name in self._catalog.stems_in(dataset) if self._keeps_plain_stem(name, by_stem, dataset))
        return sorted({*by_stem.unused(stems | self._namesake_stems(dataset)), *by_name.unused(stems)})

    def strays(self, listed: Iterable[Path]) -> Iterator[list[Path]]:
        """Each group of snapshots whose dataset or source is gone. `listed` has the folders that pytest went through."""
        places = set(listed)
        for snapshot_dir in {self._tree.at(folder).snapshot_dir for folder in places}:
            if not snapshot_dir:
                continue
            for mirror, _, _ in os.walk(snapshot_dir):
                folder = mirrored_by(Path(mirror), snapshot_dir)
                if folder not in places and not self._search_paths.is_ignored(folder):
                    places.add(folder)
        for folder in sorted(places):
            if FOLDER not in folder.parts and self._search_paths.is_walked(folder):
                yield from filter(None, self._strays_of(folder))

    def _strays_of(self, folder: Path) -> Iterator[list[Path]]:
        settings, snapshot_folder = self._tree.at(folder), self._snapshot_folder(folder, FOLDER)
        if not self._search_paths.may_hold_cases(folder, settings) or settings.snapshot_dir in (
            folder,
            *folder.parents,
        ):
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
        if not path.exists():  # a broken link is reported as such, and its snapshots wait for it
            return True
        # A flag's templates hold for one run. The files that they leave out may be the cases of another.
        has_flag_templates = settings.templates and not settings.origin("cases").file
        if has_flag_templates and path.is_file():
            return True
        return self._catalog.is_claimed(path)


def _files_by_stem(folder: Path) -> dict[str, list[Path]]:
    by_stem: dict[str, list[Path]] = {}
    for path in sorted(filter(Path.is_file, folder.iterdir())):
        by_stem.setdefault(path.stem.casefold(), []).append(path)
    return by_stem
