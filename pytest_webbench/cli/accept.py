"""`webbench accept`: write snapshots from the outputs of the last run."""

import argparse

from ..errors import WebbenchError
from ..inputs.quoting import count, list_some, printable
from ..reports.causes import causes_of
from ..run.pending import Pending, checksum
from .pending import PendingOutputs

_NAMED = 3  # causes in a line; the rest are counted
_NEEDS_WORSE = "it is worse, or could not be compared in full; add --worse to accept it"


def run(arguments: argparse.Namespace) -> int:
    """Write the snapshots that the arguments choose. The exit code is 1 if any of them is refused.

    An unknown case or cause writes nothing.
    """
    if not (arguments.cases or arguments.causes or arguments.better or arguments.net_gain):
        raise WebbenchError(
            "name cases, or give --cause, --better or --net-gain; `webbench review --list` has the causes"
        )
    outputs = PendingOutputs(arguments.extractor)
    if arguments.from_report:  # a report shows one run
        outputs.outdated.clear()
    cause_ids, names = _causes_and_cases(outputs, arguments.causes)
    chosen = [outputs.find(name, to_write=True) for name in (*arguments.cases, *names)]
    candidates = [*outputs.undecided, *outputs.done, *outputs.outdated]
    chosen += [pending for pending in (*outputs.undecided, *outputs.done) if _is_a_gain(pending, arguments)]
    outputs.print_outdated([pending for pending in outputs.outdated if _is_a_gain(pending, arguments)])

    with_cause = [pending for pending in candidates if any(note.group in cause_ids for note in pending.result.findings)]
    done = set(map(id, outputs.done))
    if arguments.from_report:  # its command has all of its ticks, so causes that were accepted before do not count
        chosen = _distinct(chosen + [pending for pending in with_cause if pending.causes <= cause_ids])
        _check_against_report(chosen, arguments.from_report)
        with_cause = []
    outputs.note_acceptance(cause_ids, [pending for pending in with_cause if id(pending) not in done])
    chosen += [pending for pending in with_cause if not pending.open_causes or id(pending) in done]
    for pending in _distinct(chosen):
        has_consent = arguments.worse or (arguments.net_gain and pending.result.has_net_gain)
        if id(pending) in done:
            print(printable(f"Already accepted: {outputs.name(pending)}."))
        elif pending.output and pending.needs_consent and not has_consent and not outputs.why_outdated(pending):
            outputs.refuse(pending, _NEEDS_WORSE)
        else:
            outputs.accept(pending)
    decided = set(map(id, chosen))
    for pending in with_cause:
        if id(pending) not in decided:
            print(printable(f"Waiting: {outputs.name(pending)} also has {_open_causes(outputs, pending)}"))
    print(f"{count(outputs.written, 'snapshot')} written.")
    return 1 if outputs.failures else 0


def _is_a_gain(pending: Pending, arguments: argparse.Namespace) -> bool:
    """Whether `--better` or `--net-gain` chooses an output."""
    if pending.result.verdict == "better":
        return bool(arguments.better)
    return bool(arguments.net_gain) and pending.result.has_net_gain


def _distinct(pendings: list[Pending]) -> list[Pending]:
    return list({id(pending): pending for pending in pendings}.values())


def _check_against_report(chosen: list[Pending], expected: str) -> None:
    """Refuse unless these outputs have the checksum that the HTML report gave."""
    if checksum([pending.result for pending in chosen]) != expected:
        raise WebbenchError("the last run's cases or findings are not those of the report; make the report again")


def _causes_and_cases(outputs: PendingOutputs, groups: list[list[str]]) -> tuple[set[str], list[str]]:
    """Sort the words after each `--cause` into whole ids and cases. The first word is always a cause."""
    known = [
        cause.id
        for cause in causes_of([pending.result for pending in (*outputs.undecided, *outputs.done, *outputs.outdated)])
    ]
    cause_ids, names = set(), []
    for first, *others in groups:
        cause_ids.add(_cause_id(first, known))
        for word in others:
            if word in known:
                cause_ids.add(word)
            elif outputs.is_case(word) or not _causes_starting(word, known):
                names.append(word)
            elif outputs.starts_a_case(word):
                raise WebbenchError(f"{word!r} is the start of a cause and of a case; give more of it")
            else:
                cause_ids.add(_cause_id(word, known))
    return cause_ids, names


def _causes_starting(wanted: str, known: list[str]) -> list[str]:
    return [cause for cause in known if wanted and cause.startswith(wanted.lower())]


def _cause_id(wanted: str, known: list[str]) -> str:
    """Return the whole id of a cause, given a unique start of it."""
    matches = _causes_starting(wanted, known)
    if len(matches) == 1:
        return matches[0]
    problem = f"could be {', '.join(matches)}" if matches else "is none of the last run's"
    raise WebbenchError(f"the cause {wanted!r} {problem}; `webbench review --list` has them")


def _open_causes(outputs: PendingOutputs, pending: Pending) -> str:
    """List the causes of an output that are not accepted yet."""
    return list_some([f"{cause.label} ({cause.id})" for cause in outputs.causes([pending])], _NAMED, str)
