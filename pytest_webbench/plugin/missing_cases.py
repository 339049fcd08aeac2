"""Cases that pytest would miss in silence: reporting the signs of them, and entering the folders that it skips."""

import os
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from pathlib import Path

import pytest

from ..cases import folders, templates
from ..errors import WebbenchError, place
from ..settings.effective import EffectiveSettings, SettingsTree
from ..settings.layers import FILE_NAME
from ..snapshots.files import ALL_SUFFIXES
from ..snapshots.folders import FOLDER
from .discovery import DATA_SUFFIXES, CaseFiles, SearchPaths

_WHAT_A_CASE_IS = "a case is a folder with source.* and expected.*, or a row of a dataset"
_FLAGS_THAT_NEED_CASES = ("gates", "thresholds", "strict", "score_only", "audit", "perturb", "against")


class MissingCases:
    """Finds the signs that a run has missed cases: broken links, unmatched templates and uncollected files."""

    def __init__(
        self, config: pytest.Config, search_paths: SearchPaths, tree: SettingsTree, case_files: CaseFiles
    ) -> None:
        self._config = config
        self._search_paths = search_paths
        self._tree = tree
        self._case_files = case_files

    def unread(self, folder: Path, settings: EffectiveSettings) -> Iterator[Path]:
        """Yield the files with cases that the settings of this folder reach, but that this run did not collect."""
        config, test_paths = self._config, []
        if folder == config.rootpath:
            test_paths = [path for pattern in config.getini("testpaths") for path in config.rootpath.glob(pattern)]
        return self._case_files.unread([*(settings.paths or test_paths or [folder]), *settings.template_folders])

    def broken_links(self, folder: Path) -> Iterator[str]:
        """Yield a problem for each broken link in a folder that may stand for cases.

        pytest passes over such links, which there are before `git annex get`, for one.
        """
        with suppress(OSError, WebbenchError), os.scandir(folder) as entries:
            for link in sorted(Path(entry) for entry in entries if entry.is_symlink()):
                if not _is_broken_link(link) or not self._may_be_cases(link):
                    continue
                if not self._config.hook.pytest_ignore_collect(collection_path=link, config=self._config):
                    yield f"{place(link)}: is a link to {link.readlink()}, which does not exist"

    def _may_be_cases(self, link: Path) -> bool:
        """Whether a broken link would be a source, a dataset or a folder of cases, going by its name and place."""
        settings, folder = self._tree.at(link.parent), link.parent
        if link.name.startswith(".") or not self._search_paths.is_walked(link):
            return False
        if not self._search_paths.may_hold_cases(link, settings):
            return False
        if any(map(link.is_relative_to, settings.paths)) or link.name.lower().startswith(folders.FILE_NAMES):
            return True
        settings_folder = settings.origin("cases").folder
        if any(templates.reader(template, settings_folder).claims(link) for template in settings.templates):
            return True
        if link.suffix.lower() in DATA_SUFFIXES:
            return self._case_files.is_meant_as_data(link, settings)
        # Other tools leave links about too, such as those to their builds in a project's top folder.
        has_cases_below = folder != self._config.rootpath and self._case_files.has_read(folder)
        return folders.has_fixtures(folder) or (has_cases_below and not link.suffix)

    def _unmatched_templates(self, folder: Path) -> Iterator[str]:
        """Yield a problem for each template of this folder's settings that matches no file."""
        settings = self._tree.at(folder)
        origin = settings.origin("cases")
        if not settings.extractors or origin.folder != folder:
            return
        for template in settings.templates:
            root, claims = origin.path(template.folders[0]), templates.reader(template, folder).claims
            if self._search_paths.is_walked(root) and not any(map(claims, self._search_paths.walk(root))):
                yield str(origin.error(f"no case was found for the template {template.source!r}", "cases"))
            if template.expectations and self._search_paths.is_walked(root):
                files = self._search_paths.walk(origin.path(template.folders[-1]))
                if not any(templates.fits(file, template.expectations, folder) for file in files):
                    yield str(origin.error(f"no file was found for the template {template.expectations!r}", "cases"))

    def _unreached_flag_templates(self) -> Iterator[str]:
        """Yield a problem for each `--webbench-cases` template of which no file was collected.

        Each is known to match a file. Paths on the command line may choose among them, but not leave out all.
        """
        settings = self._tree.top
        for template, folder in zip(settings.templates, settings.template_folders, strict=True):
            if self._case_files.has_read(None if self._search_paths.arguments else folder):
                continue
            if not self._tree.at(folder).extractors:
                cause = "no extractor is set there; add --webbench-extractor"
            elif self._search_paths.arguments:
                cause = "the paths on the command line have none of its files"
            else:
                cause = "its folder is ignored, or is a tool's own"
            yield f"no case was found for the template {template.source!r}: {cause}"

    def lack_of_cases(self, settings_folders: list[Path]) -> Iterator[str]:
        """Yield a problem for each place where the run looked for cases and found none.

        Running the user's other tests alone is no problem.
        """
        flags, case_files = self._config.option, self._case_files
        if getattr(flags, "lf", False) and (
            case_files.has_read(None) or any(case_files.unread(self._search_paths.roots))
        ):
            return
        if flags.webbench_cases:
            yield from self._unreached_flag_templates()
        if not case_files.has_read(None) and flags.webbench_extractor:
            yield f"no case was found: {_WHAT_A_CASE_IS}"
        for folder in settings_folders:
            yield from self._unmatched_templates(folder)
            settings = self._tree.at(folder)
            origins = map(settings.origin, ("extractor", "gates"))
            is_configured_here = any(origin.file and origin.folder == folder for origin in origins)
            roots = [folder]
            if settings.paths and settings.origin("paths").folder == folder:
                roots = settings.paths
            is_sought = is_configured_here and settings.extractors and all(map(self._search_paths.is_walked, roots))
            has_cases = any(map(case_files.has_read, [*roots, *settings.template_folders]))
            if is_sought and not has_cases and not any(self.unread(folder, settings)):
                yield f"no case was found in {', '.join(map(place, roots))}: {_WHAT_A_CASE_IS}"
        if not case_files.has_read(None) and any(getattr(flags, f"webbench_{key}") for key in _FLAGS_THAT_NEED_CASES):
            yield "no case was found; is an extractor set, by --webbench-extractor or in the settings?"


class NorecurseOverride:
    """Makes pytest enter folders that `norecursedirs` skips if they hold cases, and collect only cases there."""

    def __init__(
        self, config: pytest.Config, search_paths: SearchPaths, tree: SettingsTree, case_files: CaseFiles
    ) -> None:
        self._config = config
        self._search_paths = search_paths
        self._tree = tree
        self._case_files = case_files

    @pytest.hookimpl(wrapper=True)
    def pytest_ignore_collect(self, collection_path: Path) -> Generator[None, bool | None, bool | None]:
        """Enter a skipped folder that holds cases, and ignore what else is in a folder entered only for them."""
        is_ignored = yield
        if not is_ignored:
            if self._search_paths.is_only_ours(collection_path) and not self._has_cases_or_traces(collection_path):
                return True
            return is_ignored
        if not self._search_paths.is_skipped_by_pytest(collection_path) or not self._has_cases_or_traces(
            collection_path
        ):
            return True
        if self._is_ignored_on_purpose(collection_path):
            return True
        self._search_paths.enter(collection_path)
        return False

    def _is_ignored_on_purpose(self, folder: Path) -> bool:
        """Whether --ignore, `collect_ignore` or another plugin still ignores a folder without `norecursedirs`."""
        patterns = self._config.getini("norecursedirs")
        saved_patterns = patterns.copy()
        patterns.clear()
        try:
            return bool(self._config.hook.pytest_ignore_collect(collection_path=folder, config=self._config))
        finally:
            patterns += saved_patterns

    def _has_cases_or_traces(self, path: Path) -> bool:
        """Whether a file or a folder holds cases, or what is left of them."""
        if path.is_dir() and not self._search_paths.is_searched(path):
            return False
        if path.name == FOLDER or not path.exists():
            return True
        for file in self._search_paths.walk(path, self._name_filter(path)):
            is_a_trace = file.name == FILE_NAME or FOLDER in file.parts or _is_broken_link(file)
            if file.suffix != ".py" and (is_a_trace or self._case_files.is_claimed(file)):
                return True
        return False

    def _name_filter(self, folder: Path) -> Callable[[str], bool]:
        """Return a test of whether a file's name is worth a closer look.

        A build folder has many thousands of files, of which a name rules out nearly all.
        """
        try:
            settings = self._tree.at(folder.parent)
        except WebbenchError:
            return bool
        return lambda name: name.endswith(ALL_SUFFIXES) or self._case_files.may_claim(name, settings)


def _is_broken_link(path: Path) -> bool:
    return path.is_symlink() and not os.path.exists(path)  # noqa: PTH110 - Path.exists may raise
