"""Which checks a case has, known before it runs."""

from collections import Counter
from collections.abc import Sequence

from ..cases.model import Case
from ..findings.model import kinds_judged
from ..inputs.quoting import printable
from ..settings.effective import Effective
from ..settings.expressions import parse_threshold

EXTRACT, SNAPSHOT, ROBUSTNESS, THRESHOLD = "extract", "snapshot", "robustness", "threshold"
_MOST_RULE_ITEMS = 50


class Checklist:
    """Checks are numbered in this order: extract, thresholds, findings kinds, rules, robustness, snapshot."""

    __slots__ = ("_case", "_robustness", "kinds", "thresholds")

    def __init__(self, case: Case, settings: Effective, *, perturb: bool) -> None:
        self._case = case
        self.thresholds = tuple(dict.fromkeys([*settings.thresholds, *map(parse_threshold, case.thresholds)]))
        self.kinds = kinds_judged(case.reference.format, case.reference.covers) if case.reference else ()
        self._robustness = perturb and bool(case.source and case.source.is_html)

    @property
    def rules(self) -> range:
        start = 1 + len(self.thresholds) + len(self.kinds)
        return range(start, start + len(self._case.rules))

    @property
    def kind_checks(self) -> range:
        return range(self.rules.start - len(self.kinds), self.rules.start)

    @property
    def robustness(self) -> int | None:
        return self.rules.stop if self._robustness else None

    @property
    def size(self) -> int:
        return self.rules.stop + len(self._last())

    def _first(self) -> list[str]:
        return [EXTRACT, *(threshold.text for threshold in self.thresholds), *self.kinds]

    def _last(self) -> list[str]:
        return [ROBUSTNESS, SNAPSHOT] if self._robustness else [SNAPSHOT]

    def types(self) -> list[str]:
        return [
            EXTRACT,
            *[THRESHOLD] * len(self.thresholds),
            *self.kinds,
            *(rule.type for rule in self._case.rules),
            *self._last(),
        ]

    def names(self) -> list[str]:
        first = self._first()
        ids = [rule.id for rule in self._case.rules]
        names = [*first, *ids, *self._last()]
        if not all(ids) or len(set(names)) < len(names) or not "".join(map(str, ids)).isprintable():
            taken, uses = {*first, *self._last()}, Counter[str]()
            # Ids choose first, so that a rule without one never takes the name of a rule that has one.
            for index, rule in sorted(zip(self.rules, self._case.rules, strict=True), key=lambda pair: not pair[1].id):
                name = base = printable(rule.id or rule.type)
                while name in taken:
                    uses[base] += 1
                    name = f"{base}-{uses[base] + 1}"
                taken.add(name)
                names[index] = name
        return names  # type: ignore[return-value]

    def items(self, mode: str) -> dict[str, Sequence[int]]:
        """The name of each test item, and the checks that it stands for."""
        if mode == "case":
            return {"checks": range(self.size)}
        if mode == "check" or len(self.rules) <= _MOST_RULE_ITEMS:
            return {name: (index,) for index, name in enumerate(self.names())}
        first = self._first()
        items: dict[str, list[int]] = {name: [index] for index, name in enumerate(first)}
        by_type: dict[str, list[int]] = {}
        for index, rule in zip(self.rules, self._case.rules, strict=True):
            by_type.setdefault(rule.type, []).append(index)
        items |= {f"{kind}-rules" if kind in items else kind: indexes for kind, indexes in by_type.items()}
        return {**items, **{name: [index] for index, name in enumerate(self._last(), self.rules.stop)}}
