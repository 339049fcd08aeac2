"""`webbench accept`: write snapshots from the outputs of the last run."""

import argparse

from ..errors import WebbenchError
from ..inputs.quoting import count, list_some, printable
from ..reports.causes import causes_of
from ..run.pending import Pending
from .reviewing.desk import Desk

_NAMED = 3
_NEEDS_WORSE = "it is worse, or could not be compared in full; add --worse to accept it"


def run(arguments: argparse.Namespace) -> int:
    """An unknown case or cause writes nothing. The exit code is 1 if any snapshot that was asked for is refused."""
    if not (arguments.cases or arguments.causes or arguments.better):
        raise WebbenchError("name cases, or give --cause or --better; `webbench review --list` has the causes")
    desk = Desk(arguments.extractor)
    chosen = list(map(desk.find, arguments.cases))
    ids = {_cause_id(desk, wanted) for wanted in arguments.causes}
    if arguments.better:
        chosen += [pending for pending in desk.pendings if pending.result.verdict == "better"]

    touched = [pending for pending in desk.pendings if any(note.group in ids for note in pending.result.findings)]
    desk.note_acceptance(ids, touched)
    chosen += [pending for pending in touched if not pending.open_causes]
    for pending in {id(pending): pending for pending in chosen}.values():
        if pending.output and pending.needs_consent and not arguments.worse:
            desk.refuse(pending, _NEEDS_WORSE)
        else:
            desk.accept(pending)
    for pending in touched:
        if pending.open_causes and not any(pending is other for other in chosen):
            print(printable(f"Waiting: {desk.name(pending)} also has {_others(desk, pending)}"))
    print(f"{count(desk.written, 'snapshot')} written.")
    return 1 if desk.failures else 0


def _cause_id(desk: Desk, wanted: str) -> str:
    """The whole id, of which a unique start will do."""
    causes = causes_of([pending.result for pending in desk.pendings])
    matches = [cause.id for cause in causes if wanted and cause.id.startswith(wanted.lower())]
    if len(matches) == 1:
        return matches[0]
    problem = f"could be {', '.join(matches)}" if matches else "is none of the last run's"
    raise WebbenchError(f"the cause {wanted!r} {problem}; `webbench review --list` has them")


def _others(desk: Desk, pending: Pending) -> str:
    return list_some([f"{cause.label} ({cause.id})" for cause in desk.causes([pending])], _NAMED, str)
