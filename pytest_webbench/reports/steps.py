"""What became of the snapshots, and the commands that the user may want to run next."""

from collections import Counter
from collections.abc import Iterator

from ..inputs.quoting import count
from .summary import Summary

_UPDATE_FLAG = "--snapshot-update"


def next_steps(summary: Summary, command: str, can_review: bool) -> Iterator[str]:
    """`command` repeats the run. The step that matters most comes last."""
    snapshots = Counter(case.snapshot for case in summary.cases)
    waiting = Counter[str](case.verdict for case in summary.cases if case.snapshot != "written" and not case.error)
    update = _with_flag(command, _UPDATE_FLAG)
    if snapshots["written"]:
        yield f"{count(snapshots['written'], 'snapshot')} written."
    if snapshots["refused"]:
        yield f"{count(snapshots['refused'], 'snapshot')} refused."
    if not summary.ok and summary.cases and "--webbench-html" not in command:
        yield "To see each finding in its page, add: --webbench-html=report.html"
    if summary.plan.against:  # nothing of such a run can be stored
        if can_review and (waiting["worse"] or waiting["changed"]):
            yield "To see a case's diff: webbench show CASE"
        return
    if waiting["new"] and not waiting["worse"] and not waiting["changed"]:
        yield f"To fail only on what changes from here on, store snapshots with: {update}"
    if can_review:
        yield from _by_review(waiting)
    else:
        yield from _by_update(waiting, update)


def _by_review(waiting: Counter[str]) -> Iterator[str]:
    if waiting["better"]:
        yield f"Lock in the {waiting['better']} better with: webbench accept --better"
    if undecided := _counted(waiting, "worse", "changed"):
        yield f"Review the {undecided} with: webbench review"


def _by_update(waiting: Counter[str], update: str) -> Iterator[str]:
    """Without the outputs in pytest's cache."""
    if harmless := _counted(waiting, "changed", "better"):
        yield f"Lock in the {harmless} with: {update}"
    if waiting["worse"]:
        yield f"Fix what is worse, or name a case to accept with: {_with_flag(update, '--webbench-accept-worse')} -k CASE"


def _counted(waiting: Counter[str], *verdicts: str) -> str:
    return " and ".join(f"{waiting[verdict]} {verdict}" for verdict in verdicts if waiting[verdict])


def _with_flag(command: str, flag: str) -> str:
    if flag in command:
        return command
    return f"{command} {flag}"
