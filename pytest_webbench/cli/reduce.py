"""`webbench reduce`: shrink a case's page to a small fixture. Settings, hooks and fixtures need pytest, so it does the work."""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from ..errors import WebbenchError, place
from ..inputs.masking import learn, mask
from ..inputs.quoting import count, printable
from ..run.case_names import whole_matches
from ..run.history import History
from ..run.last_run import AGAINST, caches, defining_flags
from ..run.reduce import Job, Reduced, read_answer, write_job
from .invocation import Invocation, invocation_for, words_of

_INTERRUPTED = 130


def run(arguments: argparse.Namespace) -> int:
    """Make the fixture and say how to run it, or make nothing."""
    started = time.monotonic()
    if arguments.max_calls < 1:
        raise WebbenchError("--max-calls must be 1 or more")
    learn([*arguments.pytest_arguments, arguments.extractor or "", arguments.good or ""])
    invocation = invocation_for(arguments.pytest_arguments, arguments.extractor)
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
        reduced = _under_pytest(job, invocation)
    except KeyboardInterrupt:
        return _INTERRUPTED
    for line in _account(reduced, invocation, time.monotonic() - started):
        print(printable(mask(line)))
    return 0


def _is_known_case(wanted: str, folder: Path) -> bool:
    runs = [run for cache in caches(folder) for run in History(cache).runs]
    return any(whole_matches(wanted, run.record.names) for run in runs)


def _under_pytest(job: Job, invocation: Invocation) -> Reduced:
    with tempfile.TemporaryDirectory(prefix="webbench-") as scratch:
        exchange = Path(scratch)
        write_job(exchange, job)
        # With a cache of its own, this is not the last run, neither for us nor for --lf.
        ours = [f"--webbench-reduce={exchange}", "-o", f"cache_dir={exchange / 'cache'}"]
        ours += ["--continue-on-collection-errors", "--maxfail=0", "-q"]
        command = [sys.executable, "-m", "pytest", *invocation.arguments, *ours]
        pytest = subprocess.run(command, cwd=invocation.folder, stdout=subprocess.PIPE, text=True, errors="replace")
        answer = read_answer(exchange)
    if answer.reduced:
        return answer.reduced
    if not answer.refused:
        raise WebbenchError(f"pytest did not come to the case\n{pytest.stdout}".strip())
    if answer.refused.lacks_the_case:
        raise WebbenchError(f"{answer.refused.reason}\n{_where_it_looked(invocation)}")
    raise WebbenchError(answer.refused.reason)


def _where_it_looked(invocation: Invocation) -> str:
    command = shlex.join(["pytest", *invocation.arguments])
    return f"The cases are those of `{command}`. For others, give their paths, and --extractor if no setting names one."


def _account(reduced: Reduced, invocation: Invocation, seconds: float) -> list[str]:
    folder = Path(reduced.folder)
    sizes = f"{reduced.source_bytes:,} bytes to {reduced.reduced_bytes:,}"
    lines = [f"Made {place(folder)}: from {sizes}, in {count(reduced.calls, 'call')} and {seconds:.1f} s."]
    if reduced.was_cut_short:
        lines.append("It stopped at the limit of --max-calls, so the page could be smaller still.")
    lines += reduced.notices
    lines.append(f"It fails with: {reduced.failure}")
    lines.append(f"Run it with: {_command_for(folder, reduced, invocation)}")
    return lines


def _command_for(folder: Path, reduced: Reduced, invocation: Invocation) -> str:
    path = str(folder)
    if folder.is_relative_to(invocation.folder):
        path = str(folder.relative_to(invocation.folder))
    if path.startswith(("-", "@")):  # pytest would take it for a flag, or for a file of arguments
        path = f".{os.sep}{path}"
    given = [*invocation.flags, *defining_flags(invocation.words)]
    # The new fixture is judged by its rules, and a baseline may not know it.
    flags = words_of([flag for flag in given if flag.name != AGAINST and not flag.value.startswith("against.")])
    command = shlex.join(["pytest", path, *flags, *reduced.flags])
    if invocation.folder != Path.cwd():
        return f"cd {shlex.quote(str(invocation.folder))} && {command}"
    return command
