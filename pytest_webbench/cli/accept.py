"""`webbench accept`: write snapshots from the outputs of the last run."""

import argparse

from ..errors import WebbenchError
from ..inputs.quoting import count, list_some, printable
from ..reports.causes import causes_of
from ..run.pending import Pending, checksum
from .pending import PendingOutputs

_NAMED = 3
_NEEDS_WORSE = "it is worse, or could not be compared in full; add --worse to accept it"


def run(arguments: argparse.Namespace) -> int:
    """An unknown case or cause writes nothing. The exit code is 1 if any snapshot that was asked for is refused."""
    if not (arguments.cases or arguments.causes or arguments.better):
        raise WebbenchError("name cases, or give --cause or --better; `webbench review --list` has the causes")
    desk = PendingOutputs(arguments.extractor)
    if arguments.from_report:  # a report shows one run
        desk.outdated.clear()
    ids, names = _causes_and_cases(desk, arguments.causes)
    chosen = [desk.find(name, to_write=True) for name in (*arguments.cases, *names)]
    outputs = [*desk.pendings, *desk.done, *desk.outdated]
    if arguments.better:
        chosen += filter(_is_better, [*desk.pendings, *desk.done])
        desk.print_outdated(list(filter(_is_better, desk.outdated)))

    touched = [pending for pending in outputs if any(note.group in ids for note in pending.result.findings)]
    done = set(map(id, desk.done))
    if arguments.from_report:  # its command has all of its ticks, so causes that were accepted before do not count
        chosen = _distinct(chosen + [pending for pending in touched if pending.causes <= ids])
        _check_against_report(chosen, arguments.from_report)
        touched = []
    desk.note_acceptance(ids, [pending for pending in touched if id(pending) not in done])
    chosen += [pending for pending in touched if not pending.open_causes or id(pending) in done]
    for pending in _distinct(chosen):
        if id(pending) in done:
            print(printable(f"Already accepted: {desk.name(pending)}."))
        elif pending.output and pending.needs_consent and not arguments.worse and not desk.why_outdated(pending):
            desk.refuse(pending, _NEEDS_WORSE)
        else:
            desk.accept(pending)
    decided = set(map(id, chosen))
    for pending in touched:
        if id(pending) not in decided:
            print(printable(f"Waiting: {desk.name(pending)} also has {_others(desk, pending)}"))
    print(f"{count(desk.written, 'snapshot')} written.")
    return 1 if desk.failures else 0


def _is_better(pending: Pending) -> bool:
    return pending.result.verdict == "better"


def _distinct(pendings: list[Pending]) -> list[Pending]:
    return list({id(pending): pending for pending in pendings}.values())


def _check_against_report(chosen: list[Pending], expected: str) -> None:
    if checksum([pending.result for pending in chosen]) != expected:
        raise WebbenchError("the last run's cases or findings are not those of the report; make the report again")


def _causes_and_cases(desk: PendingOutputs, groups: list[list[str]]) -> tuple[set[str], list[str]]:
    """Sort the words after each `--cause` into whole ids and cases. The first word is always a cause."""
    known = [cause.id for cause in causes_of([it.result for it in (*desk.pendings, *desk.done, *desk.outdated)])]
    ids, names = set(), []
    for first, *others in groups:
        ids.add(_cause_id(first, known))
        for word in others:
            if word in known:
                ids.add(word)
            elif desk.is_case(word) or not _causes_starting(word, known):
                names.append(word)
            elif desk.starts_a_case(word):
                raise WebbenchError(f"{word!r} is the start of a cause and of a case; give more of it")
            else:
                ids.add(_cause_id(word, known))
    return ids, names


def _causes_starting(wanted: str, known: list[str]) -> list[str]:
    return [cause for cause in known if wanted and cause.startswith(wanted.lower())]


def _cause_id(wanted: str, known: list[str]) -> str:
    """The whole id, of which a unique start will do."""
    matches = _causes_starting(wanted, known)
    if len(matches) == 1:
        return matches[0]
    problem = f"could be {', '.join(matches)}" if matches else "is none of the last run's"
    raise WebbenchError(f"the cause {wanted!r} {problem}; `webbench review --list` has them")


def _others(desk: PendingOutputs, pending: Pending) -> str:
    return list_some([f"{cause.label} ({cause.id})" for cause in desk.causes([pending])], _NAMED, str)
