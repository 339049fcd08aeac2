"""Working out, during collection, what a run consists of and whether it is a whole one."""

import platform
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from importlib import metadata
from itertools import islice, product
from pathlib import Path

import pytest

from ..cases.model import Case
from ..errors import place
from ..extractors.adapters import ADAPTERS
from ..extractors.extractor import Extractor
from ..inputs.files import digest, relative_path
from ..inputs.git import current_commit
from ..inputs.masking import mask
from ..inputs.quoting import count, printable
from ..reports.summary import Plan, Scope
from ..settings.effective import EffectiveSettings, SettingsTree
from ..settings.schema import CaseMark
from .against import AgainstOption
from .discovery import CaseFiles, SearchPaths
from .missing_cases import MissingCases

_OWN_PACKAGE = "pytest-webbench"
_PACKAGES = {"readability": "readability-lxml", "llm-webkit": "llm-web-kit"}  # where it is not the adapter's name
_RunKey = tuple[str, str]  # a case's node id, and an extractor

# Shards can be merged only if they agree on these.
_SELECTING_FLAGS = ("keyword", "markexpr", "webbench_score_only", "webbench_strict", "webbench_thresholds")


class Planner:
    """Fills in the run's `Plan` during collection: its cases, its gates, and what it leaves out."""

    def __init__(
        self,
        config: pytest.Config,
        search_paths: SearchPaths,
        tree: SettingsTree,
        case_files: CaseFiles,
        against: AgainstOption,
    ) -> None:
        self._config = config
        self._search_paths = search_paths
        self._tree = tree
        self._case_files = case_files
        self._missing_cases = MissingCases(config, search_paths, tree, case_files)
        shard = config.option.webbench_shard
        self.plan = Plan(shard=(shard[0], shard[1]) if shard else None, against=against.label)
        if against.revision:
            self.plan.against_commit = against.revision.commit
        self._in_use: list[EffectiveSettings] = []
        self._planned: dict[_RunKey, EffectiveSettings] = {}
        self._matched_entries: set[tuple[Path, str, CaseMark]] = (
            set()
        )  # each with the folder and the key of its setting
        self._all_ids: set[str] = set()
        self.settings_folders: set[Path] = set()  # each has a settings file that pytest walked past
        self.folders: set[Path] = set()  # all that pytest listed

    def scope_of(self, settings: EffectiveSettings) -> str:
        """Return the scope of these settings' gates: the path of the file that sets them, or "" if none does."""
        origin = settings.origin("gates")
        if not origin.file:
            return ""
        return Path(relative_path(origin.file.path, self._config.rootpath)).as_posix()

    def use(self, settings: EffectiveSettings, extractors: Iterable[Extractor]) -> None:
        """Add the extractors and gates of these settings to the plan.

        `extractors` are those that run under them, be it to be judged or to be judged against.
        """
        if settings in self._in_use:
            return
        if not self._in_use:
            self.plan.environment = _environment(self._config.rootpath)
        for extractor in extractors:
            self.plan.environment |= _tool_version(extractor)
        self._in_use.append(settings)
        self.plan.extractors |= {name: printable(mask(spec.spec)) for name, (spec, _) in settings.extractors.items()}
        if settings.gates:
            new_scope = Scope([gate.text for gate in settings.gates], [], settings.strict)
            scope = self.plan.scopes.setdefault(self.scope_of(settings), new_scope)
            scope.extractors = list(dict.fromkeys([*scope.extractors, *settings.extractors]))

    @property
    def is_first_shard(self) -> bool:
        return not self.plan.shard or self.plan.shard[0] == 1

    def add_case(self, case: Case, nodeid: str, settings: EffectiveSettings) -> bool:
        """Note that a case exists, and return whether it belongs to this shard."""
        for key, entries in (("xfail", settings.xfail), ("exclude", settings.exclude)):
            self._matched_entries.update(
                (settings.origin(key).folder, key, entry) for entry in entries if entry.covers(case.name, case.tags)
            )
        if not case.skip:
            self._all_ids.add(nodeid)
        if self.plan.shard and int(digest(nodeid), 16) % self.plan.shard[1] != self.plan.shard[0] - 1:
            return False
        if case.skip:
            self.plan.skipped[nodeid] = printable(case.skip)
        else:
            self._planned |= {(nodeid, name): settings for name in settings.extractors}
        return True

    def complete(self, selected: set[_RunKey]) -> None:
        """Finish the plan once collection has settled which cases run, with which extractors."""
        plan, flags = self.plan, [repr(getattr(self._config.option, name)) for name in _SELECTING_FLAGS]
        plan.expected, plan.total = len(selected), len(self._all_ids)
        plan.digest = digest("\n".join([*sorted(self._all_ids), *flags]))
        plan.skipped = dict(sorted(plan.skipped.items()))
        self._note_what_is_left_out(self._planned.keys() - selected)
        for folder in sorted(self.folders):
            plan.problems += map(printable, self._missing_cases.broken_links(folder))
        if not plan.problems and plan.skipped and not self._all_ids and not plan.shard:
            plan.problems.append("every case is skipped or excluded")
        if not plan.problems:
            plan.problems += islice(self._missing_cases.lack_of_cases(sorted(self.settings_folders)), 1)
        if not plan.problems:
            self._report_unmatched_entries()

    def _note_what_is_left_out(self, left_out: set[_RunKey]) -> None:
        """Say why the run is only a part of the whole, and the same for each scope of gates."""
        plan, deselected = self.plan, None
        if left_out:
            deselected = f"{count(len({nodeid for nodeid, _ in left_out}), 'case')} did not run"
        plan.partial = deselected
        if getattr(self._config.option, "lf", False):  # it passes over whole files, without collecting them
            plan.partial = deselected or next(self._uncollected_anywhere(), None)
        partial_scopes = {self.scope_of(self._planned[key]) for key in left_out}
        for settings, key in product(self._in_use, ("gates", "thresholds", "content", "furniture")):
            if not settings.origin(key).file or not getattr(settings, key):
                continue
            scope, reason = self.scope_of(settings), deselected
            if scope not in partial_scopes:
                reason = next(self._uncollected_under(settings, key), None)
            plan.partial = plan.partial or reason
            if key == "gates":
                plan.scopes[scope].partial = reason

    def _report_unmatched_entries(self) -> None:
        """Report each `xfail` or `exclude` entry that matches no case, and so is misspelt or outdated.

        Only a run that has collected all the files under that setting can tell.
        """
        seen = set(self._matched_entries)
        for settings in self._in_use:
            for key, entries in (("xfail", settings.xfail), ("exclude", settings.exclude)):
                origin = settings.origin(key)
                unmatched = [entry for entry in entries if (origin.folder, key, entry) not in seen]
                seen.update((origin.folder, key, entry) for entry in unmatched)
                if unmatched and not any(self._uncollected_under(settings, key)):
                    messages = self.plan.problems if settings.strict else self.plan.notices
                    for entry in unmatched:
                        messages.append(printable(str(origin.error(f"{key} matches no case: none has {entry}", key))))

    def _uncollected_anywhere(self) -> Iterator[str]:
        """Yield a message for each file of cases under the run's roots that was not collected."""
        for path in self._case_files.unread(self._search_paths.roots):
            yield f"{place(path)} did not run"

    def _uncollected_under(self, settings: EffectiveSettings, key: str) -> Iterator[str]:
        """Yield a message for each uncollected file of cases that has its `key` from the same place as `settings`."""
        origin = settings.origin(key)
        for path in self._missing_cases.unread(origin.folder, settings):
            if self._tree.at(path.parent).origin(key) is origin:
                yield f"{place(path)} did not run"


def _environment(project: Path) -> dict[str, str]:
    """Return the date, the commit and the versions that the summary records.

    The date has no time of day, so that all processes of a run agree on it.
    """
    facts = {"date": datetime.now(UTC).date().isoformat()}
    if commit := current_commit(project):
        facts["commit"] = commit
    facts |= {"python": platform.python_version(), "platform": platform.system()}
    return facts | _version_of(_OWN_PACKAGE)


def _tool_version(extractor: Extractor) -> dict[str, str]:
    """Return the version of the tool behind an adapter, by its package. Empty for any other extractor."""
    name = extractor.spec.spec
    if name not in ADAPTERS or ADAPTERS[name].package == _OWN_PACKAGE or ADAPTERS[name].is_a_service:
        return {}
    return _version_of(_PACKAGES.get(name, name))


def _version_of(package: str) -> dict[str, str]:
    with suppress(metadata.PackageNotFoundError):
        return {package: metadata.version(package)}
    return {}
