"""Which files hold cases, and which of those cases a run leaves out."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from ..cases import folders, templates
from ..cases.model import Case, Reader
from ..cases.readers import read_cases
from ..errors import InputError, WebbenchError
from ..extractors import recordings
from ..inputs.files import distinct_file_names
from ..inputs.stand_ins import refuse_pointer
from ..rules import check_keys, check_types
from ..run.registry import Toolbox
from ..settings.effective import Effective, Tree
from ..settings.expressions import parse_threshold
from ..snapshots.folders import FIXTURE_STEM, FOLDER, Shelf, relocated
from .territory import Territory

DATA_SUFFIXES = (".json", ".jsonl", ".yaml", ".yml")
_DATASET_NAME = re.compile(r".*\.jsonl|.*\.test\.json|(?:ground-truth|evaldata|queries)\.json", re.IGNORECASE)


def _refusing(cause: str) -> Reader:
    def read(path: Path) -> list[Case]:
        raise InputError(path, cause)

    return Reader(bool, read)


def _had_cases(path: Path, settings: Effective) -> bool:
    return relocated(path.parent / FOLDER / path.stem, settings.snapshot_dir).is_dir()


class Catalog:
    """`shelf_at` gives the snapshots that the run is judged against in a folder."""

    def __init__(
        self,
        territory: Territory,
        tree: Tree,
        toolbox: Callable[[], Toolbox],
        shelf_at: Callable[[Path], Shelf],
    ) -> None:
        self._territory, self._tree, self._toolbox, self._shelf_at = territory, tree, toolbox, shelf_at
        self._readers: dict[Path, Reader | None] = {}
        self._owners: dict[tuple[Path, str], Path] = {}
        self._stems: dict[Path, dict[str, str]] = {}
        self._read: set[Path] = set()

    def reader_for(self, path: Path) -> Reader | None:
        if path not in self._readers:
            try:
                self._readers[path] = self._claim(path, self._tree.at(path.parent))
            except OSError as error:
                self._readers[path] = _refusing(f"cannot be read: {error.strerror}")
        return self._readers[path]

    def is_claimed(self, path: Path) -> bool:
        """Whether a file holds cases, or is at fault in a way that collecting it will report."""
        try:
            return path.is_file() and bool(self.reader_for(path))
        except WebbenchError:
            return True

    def _claim(self, path: Path, settings: Effective) -> Reader | None:
        if path.suffix in (".py", ".pyc") or path.name.endswith(recordings.SUFFIX) or recordings.is_output(path):
            return None
        if FOLDER in path.parts or settings.snapshot_dir in path.parents:
            return None
        if not self._territory.may_hold_cases(path, settings):
            return None
        for template in settings.templates:
            if (reader := templates.reader(template, settings.origin("cases").folder)).claims(path):
                return reader
        is_named, is_in_paths = self._territory.is_named(path), any(map(path.is_relative_to, settings.paths))
        if settings.paths and not (is_named or is_in_paths):
            return None
        if folders.is_source(path):
            is_case = is_named or is_in_paths or folders.is_fixture(path.parent) or self._has_snapshot(path, settings)
            return folders.READER if is_case else None
        if path.name.lower().startswith(("expected.", "snapshot.")) and path not in self._territory.arguments:
            is_among_cases = is_in_paths and not settings.templates
            return folders.READER if folders.has_lost_its_source(path, is_among_cases=is_among_cases) else None
        return self._dataset_reader(path, settings)

    def _has_snapshot(self, source: Path, settings: Effective) -> bool:
        """One under `snapshot_dir` makes a folder a case, and so does one that only the commit to compare with has."""
        folder = relocated(source.parent, settings.snapshot_dir)
        return any(folder.glob("snapshot.*")) or bool(self._shelf_at(folder).extractors_of(FIXTURE_STEM))

    def _dataset_reader(self, path: Path, settings: Effective) -> Reader | None:
        readers = self._toolbox().readers
        for reader in readers.values():
            if reader.claims(path):
                return reader
        if path.suffix.lower() not in DATA_SUFFIXES:
            return None
        if self.is_meant_as_data(path, settings) or folders.has_fixtures(path.parent):
            refuse_pointer(path)  # it may stand for a dataset
        is_a_dataset = path in self._territory.arguments or path in settings.paths or _had_cases(path, settings)
        is_among_cases = path.suffix.lower() == ".jsonl" and any(map(path.is_relative_to, settings.paths))
        if not path.stat().st_size and (is_a_dataset or is_among_cases):
            return _refusing("the dataset is empty")
        if not is_a_dataset:
            return None
        return _refusing(f"is not a dataset of a known shape ({', '.join(readers)})")

    def is_meant_as_data(self, path: Path, settings: Effective) -> bool:
        """Whether a data file that cannot be read may well be a dataset, and not some other tool's JSON."""
        if _DATASET_NAME.fullmatch(path.name) or _had_cases(path, settings):
            return True
        return self._territory.is_named(path) or any(map(path.is_relative_to, settings.paths))

    def may_claim(self, name: str, settings: Effective) -> bool:
        """A quick first look, by a file's name alone."""
        if settings.templates or self._toolbox().has_own_readers:
            return True
        return name.lower().endswith(DATA_SUFFIXES) or name.lower().startswith(folders.FILE_NAMES)

    def cases_in(self, path: Path, reader: Reader) -> list[Case]:
        """The cases that run under this file."""
        self._read.add(path)
        cases, toolbox, arguments = read_cases(reader, path), self._toolbox(), self._territory.arguments
        self._stems[path] = distinct_file_names([case.name for case in cases])
        own = [case for case in cases if self._owner(case, path) == path]
        is_alone = arguments.get(path) and not self._territory.is_named(path.parent)
        for case in own:
            if case.home and is_alone:  # the user named this category, not its neighbours
                case.rules = [rule for rule in case.rules if arguments.get(rule.path or path)]
            check_types(case.rules, toolbox.rules)
            check_keys(case.rules, toolbox.rules)
            metrics = [parse_threshold(threshold).metric for threshold in case.thresholds]
            if fault := toolbox.unknown_metric(metrics, per_case=True):
                raise InputError(case.path or path, fault, case.line)
        return own

    def _owner(self, case: Case, path: Path) -> Path:
        """A case that several files share runs under the first that is collected."""
        if not case.home:
            return path
        return self._owners.setdefault((path.parent, case.name), path)

    def stems_in(self, path: Path) -> dict[str, str]:
        """The snapshot stem of each case that a file mentions, whether or not this run collects it."""
        if path not in self._stems:
            self._stems[path] = {}
            for reader in self._toolbox().readers.values():
                if not reader.single and reader.claims(path):
                    self._stems[path] = distinct_file_names([case.name for case in read_cases(reader, path)])
                    break
        return self._stems[path]

    def has_read(self, root: Path | None) -> bool:
        return any(root is None or path.is_relative_to(root) for path in self._read)

    def unread(self, roots: Iterable[Path]) -> Iterator[Path]:
        """The files with cases that this run did not collect."""
        for root in roots:
            for path in self._territory.walk(root):
                with suppress(WebbenchError):
                    if path not in self._read and path.is_file() and self.reader_for(path):
                        yield path
