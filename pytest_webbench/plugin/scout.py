"""Leading pytest into folders that it would pass over, for the cases in them and for nothing else."""

from collections.abc import Callable, Generator
from pathlib import Path

import pytest

from ..errors import WebbenchError
from ..settings.effective import Tree
from ..settings.layers import FILE_NAME
from ..snapshots.files import ALL_SUFFIXES
from ..snapshots.folders import FOLDER
from .absences import is_broken_link
from .catalog import Catalog
from .territory import Territory


class Scout:
    def __init__(self, config: pytest.Config, territory: Territory, tree: Tree, catalog: Catalog) -> None:
        self._config, self._territory, self._tree, self._catalog = config, territory, tree, catalog

    @pytest.hookimpl(wrapper=True)
    def pytest_ignore_collect(self, collection_path: Path) -> Generator[None, bool | None, bool | None]:
        is_ignored = yield
        if not is_ignored:
            if self._territory.is_only_ours(collection_path) and not self._matters(collection_path):
                return True
            return is_ignored
        if not self._territory.is_skipped_by_pytest(collection_path) or not self._matters(collection_path):
            return True
        if self._is_ignored_on_purpose(collection_path):
            return True
        self._territory.enter(collection_path)
        return False

    def _is_ignored_on_purpose(self, folder: Path) -> bool:
        """Ask again without `norecursedirs`, so that --ignore, `collect_ignore` and other plugins keep their say."""
        patterns = self._config.getini("norecursedirs")
        kept = patterns.copy()
        patterns.clear()
        try:
            return bool(self._config.hook.pytest_ignore_collect(collection_path=folder, config=self._config))
        finally:
            patterns += kept

    def _matters(self, path: Path) -> bool:
        """Whether a file or a folder holds cases, or what is left of them."""
        if path.is_dir() and not self._territory.is_searched(path):
            return False
        if path.name == FOLDER or not path.exists():
            return True
        for file in self._territory.walk(path, self._name_filter(path)):
            is_a_trace = file.name == FILE_NAME or FOLDER in file.parts or is_broken_link(file)
            if file.suffix != ".py" and (is_a_trace or self._catalog.is_claimed(file)):
                return True
        return False

    def _name_filter(self, folder: Path) -> Callable[[str], bool]:
        """A build folder has many thousands of files, of which a name rules out nearly all."""
        try:
            settings = self._tree.at(folder.parent)
        except WebbenchError:
            return bool
        return lambda name: name.endswith(ALL_SUFFIXES) or self._catalog.may_claim(name, settings)
