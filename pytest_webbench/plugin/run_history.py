"""Recording each run that judged cases, for the commands that follow it."""

import time
from contextlib import suppress
from pathlib import Path

import pytest
from msgspec.structs import replace

from ..cases.folders import is_source
from ..errors import WebbenchError
from ..extraction import Extraction
from ..inputs.files import relative_path
from ..reports.summary import Plan
from ..run import history, last_run
from ..run.history import Checkout, History, RunRecord, StoredRun
from ..run.pending import Pending, PendingFolder, file_of, is_pending
from ..run.results import CaseResult
from . import _compat
from .report_paths import writes_reports
from .reporting import Reporter


def pending_store(config: pytest.Config) -> PendingFolder | None:
    """Return the folder for this run's outputs that wait for a review, or None without a writable cache."""
    with suppress(OSError):
        if hasattr(config, "cache"):
            cache = _review_cache(config)
            _create_cache(cache, config)
            return _pending_folder_in(cache, config)
    return None


class HistoryWriter:
    """Records the run in pytest's cache, when its first case is judged and again at its end.

    A cache that cannot be written must not fail the run, so its errors are passed over.
    """

    def __init__(self, config: pytest.Config, reporter: Reporter) -> None:
        self._config = config
        self._reporter = reporter
        self._started = time.time()
        self._has_begun = False

    def pytest_runtest_logreport(self) -> None:
        """Outdate earlier outputs as soon as a case is judged, since this run may be killed."""
        if self._has_begun or not self._reporter.results:
            return
        self._has_begun = True
        if writes_reports(self._config):
            for cache in self._caches():
                with suppress(OSError, WebbenchError):
                    self._stored_run_in(cache).save()

    def pytest_sessionfinish(self) -> None:
        """Save the run's full record, and the command line that would repeat it."""
        config = self._config
        if not writes_reports(config) or not self._reporter.results:
            return
        caches = self._caches()
        for cache in reversed(caches):  # its own last, so that the commands take that one for the newest
            with suppress(OSError, ValueError, WebbenchError):
                self._save_finished_run(cache)
        with suppress(OSError, ValueError, WebbenchError):
            if hasattr(config, "cache"):
                caches.append(config.cache.mkdir(last_run.CACHE_NAME))
            words = list(map(str, config.invocation_params.args))
            for cache in dict.fromkeys(caches):
                last_run.save(cache, config.invocation_params.dir, self._path_arguments, words)

    @property
    def _path_arguments(self) -> list[str]:
        """The paths on the command line."""
        return self._config.args if self._config.args_source is pytest.Config.ArgsSource.ARGS else []

    def _caches(self) -> list[Path]:
        """Return this run's cache, and each other one whose outputs it outdates.

        A cache that is switched off or moved is not made just for this note.
        """
        config = self._config
        own = _review_cache(config)
        if own == _own_cache(config):
            with suppress(OSError):
                _create_cache(own, config)
        caches = [own] if last_run.exists(own) else []
        for start in (config.invocation_params.dir, config.rootpath):
            for cache in last_run.all_caches(start):
                if cache not in caches and any(run.has_cases_in(config.rootpath) for run in History(cache).runs):
                    caches.append(cache)
        return caches

    def _stored_run_in(self, cache: Path) -> StoredRun:
        """Return a new record of this run for a cache, which says why if the outputs are not kept there."""
        config = self._config
        store = _pending_folder_in(cache, config)
        record = RunRecord(root=relative_path(config.rootpath, store.folder), started=self._started)
        if not hasattr(config, "cache"):
            record.why_no_outputs = "the last run had pytest's cache switched off"
        elif _compat.has_workers_elsewhere(config):
            record.why_no_outputs = "the outputs of the last run are on remote workers"
        elif cache != _review_cache(config):
            record.why_no_outputs = f"the outputs of the last run are in {last_run.cache_dir_of(_review_cache(config))}"
        return StoredRun(store, record)

    def _save_finished_run(self, cache: Path) -> None:
        """Save the full record of this run in a cache, and prune older ones."""
        config, results = self._config, self._reporter.results
        here = config.invocation_params.dir
        run = self._stored_run_in(cache)
        for earlier in History(cache).runs:
            if earlier.root == run.root:
                run.record.names |= earlier.record.names
        self._record_cases(run.record, results, self._reporter.plan)
        pending_results = list(filter(is_pending, results))
        for result in pending_results:
            if not run.pending_folder.path_of(result).exists():  # its output was not kept, but it must count as failing
                bare = replace(result, checks=[], findings=[], excerpts=None)
                run.pending_folder.save(Pending(result=bare, snapshot=Extraction(), output=None))
        if pending_results and not run.record.why_no_outputs:
            # Without a file of settings, the rootdir may be any folder above the cases.
            folders = [config.rootpath, here] if config.inipath else [here]
            run.record.checkout = Checkout.capture(run.pending_folder, folders, self._started)
        run.record.ended = time.time()
        run.save()
        History(cache).prune()

    def _record_cases(self, record: RunRecord, results: list[CaseResult], plan: Plan) -> None:
        """Note in the record which cases were judged, and which files the run covered whole."""
        config, paths = self._config, self._path_arguments
        for result in results:
            record.names[result.nodeid] = result.name
            if not plan.against or is_pending(result):  # to equal another baseline is not to equal the snapshot
                record.judged.setdefault(result.extractor, []).append(result.nodeid)
        record.chose_extractors = bool(config.option.webbench_extractor)
        is_partial = plan.partial or plan.shard or len(results) != plan.expected or any("::" in path for path in paths)
        if is_partial:
            return
        nodeids = [*(result.nodeid for result in results), *plan.skipped]
        if not plan.against:
            record.whole_files = sorted(set(map(file_of, nodeids)))
        for nodeid in plan.skipped:
            record.names.setdefault(nodeid, _name_from_nodeid(nodeid))
        has_left_out_files = plan.problems or config.option.ignore or config.option.ignore_glob
        record.has_all_names = not has_left_out_files and not any(
            self._is_one_case(path, record.names) for path in paths
        )

    def _is_one_case(self, argument: str, names: dict[str, str]) -> bool:
        """Whether a path of the command line is a case's own file or folder."""
        path = self._config.invocation_params.dir / argument
        files = [path, *filter(is_source, path.glob("*"))]
        return any(Path(relative_path(file, self._config.rootpath)).as_posix() in names for file in files)


def _own_cache(config: pytest.Config) -> Path | None:
    """Return our folder in this run's cache, or None if the cache is switched off."""
    cache_dir = _compat.cache_dir(config)
    return cache_dir and last_run.folder_in(cache_dir)


def _review_cache(config: pytest.Config) -> Path:
    """Return our folder in the cache that the commands look in.

    They cannot know of a cache that only this run's flags or environment name, as under tox. The cache that the
    project's settings name then takes its place.
    """
    own = _own_cache(config)
    here = config.invocation_params.dir
    if own and own in (*last_run.caches(here), *last_run.caches(config.rootpath)):
        return own
    return next(last_run.caches(config.rootpath if here.is_relative_to(config.rootpath) else here))


def _pending_folder_in(cache: Path, config: pytest.Config) -> PendingFolder:
    return PendingFolder(cache / history.FOLDER / _compat.run_id(config))


def _create_cache(cache: Path, config: pytest.Config) -> None:
    _compat.cache_at(last_run.cache_dir_of(cache), config).mkdir(last_run.CACHE_NAME)


def _name_from_nodeid(nodeid: str) -> str:
    """Return the name of a row, a fixture or a template's file, for a case that has no result to give it."""
    file, _, row = nodeid.partition("::")
    stem = Path(file).name.partition(".")[0]
    return row or (Path(file).parent.name if stem.lower() == "source" else stem)
