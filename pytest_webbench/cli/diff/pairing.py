"""Which files of two folders are outputs, and which of them belong together."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ...cases.model import suffix_of
from ...errors import InputError
from ...extraction import FORMATS
from ...extractors import recordings
from ...snapshots.files import DATA_SUFFIX


@dataclass
class FolderListing:
    """The files of a folder: the outputs, and the others, which are not compared."""

    folder: Path
    outputs: dict[str, list[Path]] = field(default_factory=dict)  # by relative name; a text's is without its suffix
    others: list[Path] = field(default_factory=list)

    def name_of(self, path: Path) -> str:
        """Return a file's relative name, the same on every system: macOS may store an accent apart from its letter."""
        return unicodedata.normalize("NFC", path.relative_to(self.folder).as_posix())


class FilePair(NamedTuple):
    """Two files to compare. One is None if only the other folder has the output."""

    name: str
    old: Path | None
    new: Path | None


def list_folder(folder: Path) -> FolderListing:
    """List all files that are not hidden, at any depth. A folder without an output is refused."""
    listing = FolderListing(folder)
    for path in files_in(folder):
        name, suffix = listing.name_of(path), suffix_of(path)
        if recordings.is_output(path):  # it is read with its data
            continue
        if named := recordings.DATA_NAME.fullmatch(path.name):  # releases differ in all of the name but this digest
            subfolder = listing.name_of(path.parent)
            listing.outputs.setdefault(f"{subfolder}/~{named['digest']}", []).append(path)
        elif suffix in FORMATS:
            stem = name.removesuffix(".gz").rpartition(".")[0]
            listing.outputs.setdefault(stem, []).append(path)
        elif suffix == DATA_SUFFIX or not path.exists():  # a broken link may have led to a folder of outputs
            listing.outputs.setdefault(name, []).append(path)
        else:
            listing.others.append(path)
    if not listing.outputs:
        raise InputError(folder, "has no outputs: no .md, .txt, .html or .json file")
    return listing


def pairs_of(old: FolderListing, new: FolderListing) -> Iterator[FilePair]:
    """Pair the outputs of two folders by name. Suffixes count only where a folder has one name with several."""
    for stem in sorted({*old.outputs, *new.outputs}):
        old_files = {old.name_of(path): path for path in old.outputs.get(stem, [])}
        new_files = {new.name_of(path): path for path in new.outputs.get(stem, [])}
        if len(old_files) == len(new_files) == 1:
            (old_path,), (new_path,) = old_files.values(), new_files.values()
            yield FilePair(new.name_of(new_path), old_path, new_path)
            continue
        for name in sorted({*old_files, *new_files}):
            yield FilePair(name, old_files.get(name), new_files.get(name))


def files_in(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """Yield the visible files under a folder, following links. `above` has the real paths of the folders around it."""
    real = folder.resolve()
    if real in above:  # a link may lead in a circle
        return
    try:
        for path in sorted(folder.iterdir()):
            if path.name.startswith("."):
                continue
            if path.is_dir():
                yield from files_in(path, above | {real})
            else:
                yield path
    except OSError as error:
        raise InputError(folder, f"cannot be read: {error.strerror}") from None
