"""The run that `webbench reduce` starts. One item of the case stays, and does the job with the case's fixtures at hand."""

import json
import os
from collections.abc import Generator
from functools import partial
from pathlib import Path

import pytest

from ..cases.folders import home_of_new_fixtures
from ..errors import WebbenchError, place
from ..extractors.extractor import Extractor
from ..inputs.masking import mask
from ..inputs.quoting import printable
from ..run.case_names import choose_case
from ..run.case_run import CaseRun
from ..run.reduce import Reduced, Reduction, ReductionReply, Refused, read_job, write_reply
from ..settings.effective import SettingsTree
from ..settings.schema import Spec
from .extractors import Extractors
from .items import CheckItem
from .running import fixture_getter


class ReduceRunner:
    """Replaces the run's items with one that reduces the job's case, and writes the answer for the command."""

    def __init__(self, config: pytest.Config, tree: SettingsTree, extractors: Extractors) -> None:
        self._config = config
        self._tree = tree
        self._extractors = extractors
        self._here = config.invocation_params.dir
        self._job_folder = Path(config.option.webbench_reduce)
        self._job = read_job(self._job_folder)
        self._collection_errors: list[str] = []
        # pytest captures nothing yet, so this stays the user's terminal.
        self._terminal = os.fdopen(os.dup(2), "w", errors="backslashreplace")
        config.add_cleanup(self._terminal.close)

    def _print(self, text: str) -> None:
        print(_masked(text), file=self._terminal, flush=True)

    def _refuse(self, reason: str, *, lacks_the_case: bool = False) -> None:
        write_reply(self._job_folder, ReductionReply(refused=Refused(_masked(reason), lacks_the_case)))

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._collection_errors.append(report.longreprtext)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> Generator[None]:
        """Keep one item of the job's case, whatever other plugins deselect, and make it do the job."""
        collected = list(items)
        yield
        items.clear()
        try:
            item = self._item_of_the_case(collected)
        except WebbenchError as error:
            self._refuse("\n".join([*self._collection_errors[:1], str(error)]), lacks_the_case=True)
            return
        assert item.shared
        item.action = partial(self._reduce, item.shared.case_run)
        item.shared = None  # it is no longer a check, and has no result to report
        items.append(item)

    def _item_of_the_case(self, items: list[pytest.Item]) -> CheckItem:
        """Return the first item of the case and the extractor that the job names."""
        by_case: dict[str, dict[str, CheckItem]] = {}  # by node id, then by extractor
        names = {}
        for item in items:
            if isinstance(item, CheckItem) and item.shared:
                case_run = item.shared.case_run
                by_case.setdefault(case_run.nodeid, {}).setdefault(case_run.extractor_name, item)
                names[case_run.nodeid] = case_run.case.name
        nodeid = choose_case(self._job.case, names, is_whole=self._job.is_whole_name)
        by_extractor = by_case[nodeid]
        if len(by_extractor) == 1:
            return next(iter(by_extractor.values()))
        in_the_node_id = self._job.case.removeprefix(f"{nodeid}::").partition("::")[0]
        name = self._job.extractor_name or in_the_node_id
        if name not in by_extractor:
            raise WebbenchError(f"say which extractor with --extractor: {', '.join(by_extractor)}")
        return by_extractor[name]

    def _reduce(self, case_run: CaseRun, item: CheckItem) -> None:
        """Reduce the case to a fixture, and write the answer, or the reason why that failed."""
        try:
            reduction = Reduction(
                self._job,
                case_run,
                self._extractors.registry(),
                self._good_extractor(),
                fixture_getter(item),
                self._print,
            )
            parent = self._parent_folder(item, case_run)
            flags = self._flags_for(parent, case_run)
            reduced = reduction.save_under(parent)
        except WebbenchError as error:
            self._refuse(str(error))
            return
        reduced.flags = flags
        self._add_notices(reduced, item, case_run)
        write_reply(self._job_folder, ReductionReply(reduced))

    def _good_extractor(self) -> Extractor | None:
        """Return the extractor that the job names as giving the right output, if any."""
        if not self._job.good:
            return None
        extractor = Extractor(Spec(self._job.good), self._here, self._extractors.registry().extractors, isolate=True)
        self._config.add_cleanup(extractor.close)
        return extractor

    def _parent_folder(self, item: CheckItem, case_run: CaseRun) -> Path:
        """Return the folder to put the new fixture in.

        That is `--to`, else where `webbench add` would put it, unless the extractor is not known there.
        """
        if self._job.to:
            return Path(self._job.to)
        default_folder = home_of_new_fixtures(self._tree.at(self._here).paths, self._here)
        extractor_folder = _folder_of_extractor(item, case_run)
        if extractor_folder and not default_folder.is_relative_to(extractor_folder):
            return home_of_new_fixtures(
                [path for path in case_run.settings.paths if path.is_relative_to(extractor_folder)], extractor_folder
            )
        return default_folder

    def _flags_for(self, parent: Path, case_run: CaseRun) -> list[str]:
        """Return the flags that run the case's extractor on a fixture in `parent`, or none if its settings do."""
        spec, _ = case_run.settings.extractors[case_run.extractor_name]
        if spec in [other for other, _ in self._tree.at(parent).extractors.values()]:
            return []
        flags = [f"--webbench-extractor={spec.spec}"]
        if spec.format != Spec("").format:
            flags.append(f"--webbench-option=format={spec.format}")
        for key, value in spec.options.items():
            flags.append(f"--webbench-option={key}={json.dumps(value)}")
        return list(map(_masked, flags))

    def _add_notices(self, reduced: Reduced, item: CheckItem, case_run: CaseRun) -> None:
        """Add a notice for each thing that would keep the new fixture from failing under pytest."""
        folder, extractor_folder = Path(reduced.folder), _folder_of_extractor(item, case_run)
        if extractor_folder and not folder.is_relative_to(extractor_folder):
            reduced.notices.append(
                f"The extractor is set up in {place(extractor_folder)}, and may not be found from the fixture."
            )
        if self._tree.at(folder.parent).score_only:
            reduced.notices.append("`score_only` is set there, so pytest will not fail on it.")


def _folder_of_extractor(item: CheckItem, case_run: CaseRun) -> Path | None:
    """Return the folder whose settings or conftest.py provide the extractor. None if it is the same everywhere."""
    if case_run.extractor.needs_fixtures:
        for folder in item.path.parents:
            if (folder / "conftest.py").is_file():
                return folder
    _, origin = case_run.settings.extractors[case_run.extractor_name]
    if origin.file and not origin.table:  # a webbench.yaml
        return origin.folder
    return None


def _masked(text: str) -> str:
    return printable(mask(text))
