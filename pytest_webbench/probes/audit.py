"""The suite's self-test: would its checks notice a fault in this output?"""

from collections.abc import Hashable
from random import Random

import msgspec

from ..document import Document
from ..findings import Comparison
from ..run.checks import Grading
from ..run.judge import Assessment, Judge
from ..run.results import FAILING
from .faults import FAULTS

_TRIES = 6


def _complaints(judge: Judge, found: Assessment) -> set[Hashable]:
    checks = Grading(judge, found).checks(range(judge.checklist.size))
    complaints: set[Hashable] = {
        (check.name, check.score, check.message) for check in checks if check.outcome in FAILING
    }
    return complaints | {(it.finding, len(it.lost), len(it.added)) for it in found.differences if it not in found.known}


def _damage(found: Assessment) -> int:
    return sum(len(it.lost) + len(it.added) + len(it.facts) + len(it.moved) for it in found.differences)


def audit(judge: Judge, real: Assessment) -> dict[str, bool]:
    """For each fault that applies, whether some check complains of more than it does already."""
    document, extraction = real.output.document, real.output.extraction
    usual, random, caught = _complaints(judge, real), Random(f"{judge.settings.seed} {judge.case.name}"), {}
    for name, fault in FAULTS.items() if document.content.strip() else ():
        ways = list(fault.inject(document))
        for content in random.sample(ways, min(len(ways), _TRIES)):
            if not Comparison(document, Document(content, document.format)).differences:
                continue  # it fell on an address, or on markup that shows nothing
            found = judge.assess(msgspec.structs.replace(extraction, content=content, repeats=[]))
            found.metrics = real.metrics | found.metrics
            if (found.verdict == "better" != real.verdict) or _damage(found) < _damage(real):
                continue  # it removed something that was wrong
            caught[name] = not _complaints(judge, found) <= usual
            break
    return caught
