"""The pending outputs of the runs in pytest's cache, and what has been decided on them."""

from collections.abc import Collection
from pathlib import Path

from ..errors import WebbenchError, place, unknown
from ..inputs.quoting import list_some, printable
from ..reports.causes import causes_of, worst_first
from ..reports.summary import Cause
from ..run import last_run
from ..run.case_names import choose_case, start_matches, whole_matches
from ..run.history import History, StoredRun
from ..run.pending import Pending, file_of

_NAMED = 4  # cases in a line; the rest are counted


class PendingOutputs:
    """The outputs to decide on, each list with the worst first. `extractor` leaves only those of one.

    `undecided` can be accepted, `outdated` need another run first, and `done` were accepted before.
    """

    def __init__(self, extractor: str | None) -> None:
        self._history = _history(Path.cwd())
        self._last = self._history.runs[-1].record
        if self._last.why_no_outputs:
            raise WebbenchError(f"{self._last.why_no_outputs}, so there is nothing to review here")
        if not self._last.ended:
            raise WebbenchError("the last run has not finished; wait for it, or run the tests again")
        self._runs: dict[int, StoredRun] = {}
        self._why_outdated: dict[int, str | None] = {}
        loaded = self._load(self._history)
        self._names = self._last.names | {pending.result.nodeid: pending.result.name for pending in loaded}
        extractors = {pending.result.extractor for pending in loaded}
        if extractor and loaded and extractor not in extractors:
            raise WebbenchError(unknown("extractor with a pending output", extractor, extractors))
        self._has_several = len(extractors) > 1 and not extractor
        self.undecided: list[Pending] = []
        self.outdated: list[Pending] = []
        self.done: list[Pending] = []
        by_result = {id(pending.result): pending for pending in loaded if extractor in (None, pending.result.extractor)}
        for result in worst_first([pending.result for pending in by_result.values()]):
            self._list_for(by_result[id(result)]).append(by_result[id(result)])
        self._changes: dict[StoredRun, str | None] = {}
        self.written = self.failures = 0

    def _load(self, history: History) -> list[Pending]:
        """Return the latest output of each case, but for outdated ones that were accepted or whose file is gone."""
        loaded = []
        for run, name in history.outputs():
            pending = run.pending_folder.load(name)
            why_outdated = history.why_outdated(run, name)
            is_gone = not (run.root / file_of(pending.result.nodeid)).exists()
            if why_outdated and (is_gone or run.pending_folder.is_written(pending)):
                continue
            self._runs[id(pending)] = run
            self._why_outdated[id(pending)] = why_outdated
            loaded.append(pending)
        return loaded

    def _list_for(self, pending: Pending) -> list[Pending]:
        """Return the one of the three lists that an output belongs in."""
        if self.why_outdated(pending):
            return self.outdated
        if self._runs[id(pending)].pending_folder.is_written(pending):
            return self.done
        return self.undecided

    def why_outdated(self, pending: Pending) -> str | None:
        """Return why a later or unfinished run makes an output unfit to be accepted, or None."""
        return self._why_outdated[id(pending)]

    def change_since(self, pending: Pending) -> str | None:
        """Return what has happened since an output's run that outdates it, or None.

        The answer is remembered until `forget_changes` is called.
        """
        run = self._runs[id(pending)]
        if run not in self._changes:
            checkout = run.record.checkout
            self._changes[run] = checkout.change(run.pending_folder, run.root) if checkout else None
            if self._history.has_new_runs():
                self._changes[run] = "there has been another run"
        return self._changes[run]

    def forget_changes(self) -> None:
        """Make `change_since` look afresh, as it must after a wait for the user."""
        self._changes.clear()

    def name(self, pending: Pending) -> str:
        """Return the name of an output's case, with its extractor if there are several."""
        if self._has_several:
            return f"{pending.result.name} ({pending.result.extractor})"
        return pending.result.name

    def causes(self, pendings: Collection[Pending] | None = None) -> list[Cause]:
        """Return the causes that are still open for any of these outputs, or of all undecided ones, by harm."""
        pendings = self.undecided if pendings is None else pendings
        still_open = set().union(*(pending.open_causes for pending in pendings))
        return [cause for cause in causes_of([pending.result for pending in pendings]) if cause.id in still_open]

    def is_case(self, wanted: str) -> bool:
        return bool(whole_matches(wanted, self._names))

    def starts_a_case(self, wanted: str) -> bool:
        return bool(start_matches(wanted, self._names))

    def find(self, wanted: str, *, to_write: bool = False) -> Pending:
        """Return the output of the case with this name or node id, or with a unique start of one.

        With `to_write`, a start is refused if the last run left out cases, since it may be the whole name of one.
        """
        outputs = [*self.undecided, *self.done, *self.outdated]
        having_output = {pending.result.nodeid for pending in outputs}
        whole = whole_matches(wanted, self._names)
        # Of cases that have one name, only those with an output can be meant.
        candidates = {nodeid: self._names[nodeid] for nodeid in whole if nodeid in having_output}
        nodeid = choose_case(wanted, candidates or self._names)
        if to_write and not whole and not self._last.has_all_names:
            raise WebbenchError(
                f"the last run left out cases, and {wanted!r} may be one of them; "
                f"if you mean {self._names[nodeid]!r}, give its whole name"
            )
        own = [pending for pending in outputs if pending.result.nodeid == nodeid]
        if not own:
            raise WebbenchError(f"{self._names[nodeid]!r} has no output that differs from a snapshot")
        return self._of_one_extractor(wanted, own)

    def _of_one_extractor(self, wanted: str, outputs: list[Pending]) -> Pending:
        """Choose among one case's outputs. A node id may go on with the extractor's name."""
        result = outputs[0].result
        named = wanted.removeprefix(f"{result.nodeid}::").partition("::")[0] if wanted != result.name else None
        extractors = {pending.result.extractor for pending in outputs}
        if named in extractors or named in self._last.judged:
            outputs = [pending for pending in outputs if pending.result.extractor == named]
        if not outputs:
            raise WebbenchError(f"{result.name!r} has no output of {named!r} that differs from a snapshot")
        outputs = [pending for pending in outputs if not self.why_outdated(pending)] or outputs
        outputs = [pending for pending in outputs if self._list_for(pending) is self.undecided] or outputs
        if len(outputs) > 1:
            raise WebbenchError(f"say which extractor with --extractor: {', '.join(sorted(extractors))}")
        return outputs[0]

    def note_acceptance(self, ids: Collection[str], pendings: Collection[Pending]) -> list[Pending]:
        """Remember that these causes are accepted for these outputs, and return those that have no other."""
        settled = []
        for pending in pendings:
            if newly := pending.open_causes.intersection(ids):
                pending.accepted += sorted(newly)
                if pending.open_causes:
                    self._runs[id(pending)].pending_folder.save(pending)
                else:  # not saved, so that its last cause stays open if the snapshot is refused
                    settled.append(pending)
        return settled

    def accept(self, pending: Pending) -> None:
        """Write an output as its snapshot, or print why not."""
        if reason := self.why_outdated(pending) or self.change_since(pending):
            self.refuse(pending, f"{reason}; run the tests again")
            return
        try:
            notices = self._runs[id(pending)].pending_folder.accept(pending)
        except (WebbenchError, OSError) as error:
            self.refuse(pending, str(error))
            return
        self.written += 1
        self.undecided = [other for other in self.undecided if other is not pending]
        for line in (f"Accepted {self.name(pending)}.", *notices):
            print(printable(line))

    def print_outdated(self, pendings: list[Pending]) -> None:
        if pendings:
            names = list_some(list(map(self.name, pendings)), _NAMED, str)
            print(printable(f"Left from an earlier or unfinished run: {names}. To decide on those, run them again."))

    def refuse(self, pending: Pending, reason: str) -> None:
        """Print why an output is not accepted, and count it as a failure."""
        self.failures += 1
        print(printable(f"Not accepted: {self.name(pending)}: {reason}"))


def _history(here: Path) -> History:
    """Return the history with the newest run of the project that this folder is in."""
    histories = {cache: History(cache) for cache in last_run.all_caches(here)}
    for history in histories.values():
        history.check()
    # Several projects may name one cache_dir.
    near = [histories[cache] for cache in last_run.caches(here) if cache in histories]
    near = [history for history in near if any(_is_about(run, here) for run in history.runs)]
    if not near:
        raise WebbenchError("there is no run in pytest's cache, here or above; run the tests first")
    nearest = near[0]
    last = nearest.runs[-1]
    if not _is_about(last, here):
        raise WebbenchError(f"the last run in pytest's cache is that of {place(last.root)}; run the tests again")
    # A run from a folder further up has a cache of its own.
    above = [history for history in histories.values() if history.runs and history.runs[-1].has_cases_in(last.root)]
    return max([nearest, *above], key=lambda history: history.runs[-1].time)


def _is_about(run: StoredRun, here: Path) -> bool:
    """Whether this folder lies in the run's project, or in the project that holds the run's cache."""
    project = last_run.cache_dir_of(run.pending_folder.folder.parent.parent).parent
    is_usual_cache = run.pending_folder.folder.is_relative_to(project / last_run.USUAL_CACHE)
    return here.is_relative_to(run.root) or (is_usual_cache and here.is_relative_to(project))
