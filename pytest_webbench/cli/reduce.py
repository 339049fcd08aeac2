"""`webbench reduce`: shrink a case's page to a small fixture.

Settings, hooks and fixtures need pytest, so the work is done in a pytest run that this starts.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import WebbenchError, place
from ..inputs.masking import learn, mask
from ..inputs.quoting import count, printable
from ..run import last_run
from ..run.case_names import whole_matches
from ..run.history import History
from ..run.last_run import AGAINST, EXTRACTOR, OPTION, Flag, LastRun, caches, defining_flags
from ..run.reduce import Job, Reduced, read_reply, write_job

# The word after one of these is its value, even if a file has that name.
_TAKES_A_VALUE = re.compile(
    r"-[ckmnop]|--(config-file|rootdir|ignore|deselect|junit-?xml|basetemp)"
    r"|--webbench-(?!strict|score-only|accept-worse|audit)[\w-]+"
)
_REPEATABLE = (OPTION, "-o", "--override-ini", "-p")  # a new one adds to the last run's, and does not replace them
_INTERRUPTED = 130


@dataclass
class _Invocation:
    """The pytest command that collects the case."""

    folder: Path  # to start pytest in
    words: list[str]  # the user's own
    paths: list[str] = field(default_factory=list)  # from the last run
    flags: list[Flag] = field(default_factory=list)  # from there, and for `--extractor`
    extractor_name: str | None = None  # which of the flags' extractors is meant

    @property
    def arguments(self) -> list[str]:
        return [*self.paths, *_words_of(self.flags), *self.words]


def run(arguments: argparse.Namespace) -> int:
    """Make the fixture and say how to run it, or make nothing."""
    started = time.monotonic()
    if arguments.max_calls < 1:
        raise WebbenchError("--max-calls must be 1 or more")
    learn([*arguments.pytest_arguments, arguments.extractor or "", arguments.good or ""])
    invocation = _invocation_for(arguments.pytest_arguments, arguments.extractor)
    job = Job(
        case=printable(arguments.case),
        is_whole_name=_is_known_case(arguments.case, invocation.folder),
        finding=arguments.finding,
        most_calls=arguments.max_calls,
        name=arguments.name and printable(arguments.name),
        to=arguments.to and os.path.normpath(arguments.to.absolute()),
        extractor_name=invocation.extractor_name,
        good=arguments.good,
    )
    try:
        reduced = _run_under_pytest(job, invocation)
    except KeyboardInterrupt:
        return _INTERRUPTED
    for line in _result_lines(reduced, invocation, time.monotonic() - started):
        print(printable(mask(line)))
    return 0


def _words_of(flags: list[Flag]) -> list[str]:
    words = []
    for flag in flags:
        words += flag.words
    return words


def _invocation_for(words: list[str], extractor: str | None) -> _Invocation:
    """Return the pytest command for the user's `words`, filled in from the last run.

    `extractor` is a spec, or the name of an extractor of the settings or of the flags.
    """
    here = Path.cwd()
    own_paths, own_flags = _paths_among(words), last_run.defining_flags(words)
    invocation = _Invocation(here, words)
    last = _last_run(here, own_paths)
    if last and not own_paths:
        invocation.folder, invocation.paths = Path(last.folder), last.paths
    if last and Path(last.folder) == invocation.folder:  # its flags may have relative paths
        invocation.flags = _not_replaced(last.flags, own_flags)
    if extractor:
        _use_extractor(extractor, invocation, own_flags)
    _refuse_masked(invocation.flags)
    return invocation


def _paths_among(words: list[str]) -> list[Path]:
    """Return the existing paths that a pytest command line names as its arguments."""
    paths = []
    for previous, word in zip(["", *words], words, strict=False):
        if not word.startswith("-") and not _TAKES_A_VALUE.fullmatch(previous):
            paths.append(Path(word.partition("::")[0]).absolute())
    return [path for path in paths if path.exists()]


def _last_run(here: Path, paths: list[Path]) -> LastRun | None:
    """Return the last run from here, or else from one of the paths, since pytest's cache may be with the cases."""
    for start in (here, *paths):
        if last := last_run.load(start):
            return last
    return None


def _not_replaced(flags: list[Flag], own_flags: list[Flag]) -> list[Flag]:
    """Return those of the last run's flags that none of the user's own takes the place of."""
    given = set(map(_subject_of, own_flags))
    if EXTRACTOR in given:  # the options were another extractor's
        flags = [flag for flag in flags if flag.name != OPTION]
    return [flag for flag in flags if _subject_of(flag) not in given]


def _subject_of(flag: Flag) -> str:
    """Return what a flag sets. Two flags with the same subject replace each other."""
    if flag.name in _REPEATABLE:
        return f"{flag.name} {flag.value.partition('=')[0]}"
    return flag.name


def _use_extractor(extractor: str, invocation: _Invocation, own_flags: list[Flag]) -> None:
    """Make the invocation use this extractor.

    One that a flag has named keeps its name and its options. Any other takes the place of the last run's.
    """
    invocation.extractor_name = extractor
    for flag in (*invocation.flags, *own_flags):
        name, _, spec = flag.value.partition("=")
        if flag.name == EXTRACTOR and extractor == flag.value:
            return
        if flag.name == EXTRACTOR and extractor in (name, spec):
            invocation.extractor_name = name
            return
    chosen = Flag(EXTRACTOR, extractor)
    invocation.flags = [*_not_replaced(invocation.flags, [chosen]), chosen]


def _refuse_masked(flags: list[Flag]) -> None:
    for flag in flags:
        if flag.is_masked:
            raise WebbenchError(
                f"the last run's {shlex.join(flag.words)} held a secret, which was not kept; give it again"
            )


def _is_known_case(wanted: str, folder: Path) -> bool:
    """Whether this is the whole name or node id of a case of an earlier run."""
    runs = [run for cache in caches(folder) for run in History(cache).runs]
    return any(whole_matches(wanted, run.record.names) for run in runs)


def _run_under_pytest(job: Job, invocation: _Invocation) -> Reduced:
    """Run pytest to carry out the job, and return the fixture that it made. An error says why there is none."""
    with tempfile.TemporaryDirectory(prefix="webbench-") as scratch:
        exchange = Path(scratch)
        write_job(exchange, job)
        # With a cache of its own, this is not the last run, neither for us nor for --lf.
        ours = [f"--webbench-reduce={exchange}", "-o", f"cache_dir={exchange / 'cache'}"]
        ours += ["--continue-on-collection-errors", "--maxfail=0", "-q"]
        command = [sys.executable, "-m", "pytest", *invocation.arguments, *ours]
        pytest = subprocess.run(command, cwd=invocation.folder, stdout=subprocess.PIPE, text=True, errors="replace")
        reply = read_reply(exchange)
    if reply.reduced:
        return reply.reduced
    if not reply.refused:
        raise WebbenchError(f"pytest did not come to the case\n{pytest.stdout}".strip())
    if reply.refused.lacks_the_case:
        raise WebbenchError(f"{reply.refused.reason}\n{_where_it_looked(invocation)}")
    raise WebbenchError(reply.refused.reason)


def _where_it_looked(invocation: _Invocation) -> str:
    command = shlex.join(["pytest", *invocation.arguments])
    return f"The cases are those of `{command}`. For others, give their paths, and --extractor if no setting names one."


def _result_lines(reduced: Reduced, invocation: _Invocation, seconds: float) -> list[str]:
    """Return the lines that tell the user what was made and how to run it."""
    folder = Path(reduced.folder)
    sizes = f"{reduced.source_bytes:,} bytes to {reduced.reduced_bytes:,}"
    lines = [f"Made {place(folder)}: from {sizes}, in {count(reduced.calls, 'call')} and {seconds:.1f} s."]
    if reduced.was_cut_short:
        lines.append("It stopped at the limit of --max-calls, so the page could be smaller still.")
    lines += reduced.notices
    lines.append(f"It fails with: {reduced.failure}")
    lines.append(f"Run it with: {_command_for(folder, reduced, invocation)}")
    return lines


def _command_for(folder: Path, reduced: Reduced, invocation: _Invocation) -> str:
    """Return the shell command that runs the new fixture."""
    path = str(folder)
    if folder.is_relative_to(invocation.folder):
        path = str(folder.relative_to(invocation.folder))
    if path.startswith(("-", "@")):  # pytest would take it for a flag, or for a file of arguments
        path = f".{os.sep}{path}"
    given = [*invocation.flags, *defining_flags(invocation.words)]
    # The new fixture is judged by its rules, and a baseline may not know it.
    flags = _words_of([flag for flag in given if flag.name != AGAINST and not flag.value.startswith("against.")])
    command = shlex.join(["pytest", path, *flags, *reduced.flags])
    if invocation.folder != Path.cwd():
        return f"cd {shlex.quote(str(invocation.folder))} && {command}"
    return command
