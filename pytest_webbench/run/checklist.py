"""Which checks a case has, and their names. Both are known before the case runs."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache

from ..cases.model import Case, RuleSpec
from ..diff import Kind
from ..inputs.quoting import printable
from ..settings.effective import EffectiveSettings
from ..settings.expressions import Expression, parse_threshold
from ..sources.model import kinds_judged

EXTRACT, SNAPSHOT, ROBUSTNESS, THRESHOLD = "extract", "snapshot", "robustness", "threshold"
_MOST_RULE_ITEMS = 50  # past this, the rules of one type are one test item


class Checklist:
    """The names of a case's checks, in order. Cases without rules mostly have equal checklists, and share one."""

    def __init__(
        self,
        rules: Sequence[RuleSpec],
        thresholds: tuple[Expression, ...],
        kinds: tuple[Kind, ...],
        has_robustness: bool,
    ) -> None:
        self._rules, self.all_thresholds, self.kinds, self.has_robustness = rules, thresholds, kinds, has_robustness
        self.thresholds = [threshold for threshold in thresholds if not threshold.is_relative]
        self.relative_thresholds = [threshold for threshold in thresholds if threshold.is_relative]
        self._before_rules = [EXTRACT, *(threshold.text for threshold in thresholds), *kinds]
        self._after_rules = [SNAPSHOT]
        if has_robustness:
            self._after_rules.insert(0, ROBUSTNESS)
        # The cycle collector stops looking into a tuple of texts, but would go through a list each time.
        self.rule_names = tuple(_name_rules(rules, {*self._before_rules, *self._after_rules}))
        self.names = (*self._before_rules, *self.rule_names, *self._after_rules)

    @classmethod
    def of(cls, case: Case, settings: EffectiveSettings, *, perturb: bool) -> "Checklist":
        """Return the checklist of a case under these settings. `perturb` adds `robustness` for an HTML source."""
        thresholds = tuple(dict.fromkeys([*settings.thresholds, *map(parse_threshold, case.thresholds)]))
        kinds: tuple[Kind, ...] = ()
        if case.reference:
            kinds = kinds_judged(case.reference.format, case.reference.covers)
        has_robustness = perturb and bool(case.source and case.source.is_html)
        if case.rules:
            return cls(case.rules, thresholds, kinds, has_robustness)
        return _without_rules(thresholds, kinds, has_robustness)

    def types(self) -> dict[str, str]:
        """Return the type of each check, by its name."""
        types = {name: name for name in self.names}
        types.update((threshold.text, THRESHOLD) for threshold in self.all_thresholds)
        types.update(zip(self.rule_names, (rule.type for rule in self._rules), strict=True))
        return types

    def items(self, settings: EffectiveSettings) -> dict[str, Sequence[str]]:
        """Return the name of each test item, and the checks that it stands for."""
        if settings.items == "case" or (settings.items == "auto" and settings.score_only):
            return {"checks": self.names}
        if settings.items == "check" or len(self._rules) <= _MOST_RULE_ITEMS:
            return self._item_for_each_check
        by_type = defaultdict(list)
        for name, rule in zip(self.rule_names, self._rules, strict=True):
            by_type[rule.type].append(name)
        items: dict[str, Sequence[str]] = {name: (name,) for name in self._before_rules}
        for rule_type, names in by_type.items():
            group = f"{rule_type}-rules" if rule_type in self._before_rules else rule_type
            items[group] = tuple(names)
        return items | {name: (name,) for name in self._after_rules}

    @cached_property
    def _item_for_each_check(self) -> dict[str, Sequence[str]]:
        return {name: (name,) for name in self.names}


@lru_cache(maxsize=64)
def _without_rules(thresholds: tuple[Expression, ...], kinds: tuple[Kind, ...], has_robustness: bool) -> Checklist:
    return Checklist((), thresholds, kinds, has_robustness)


def _name_rules(rules: Sequence[RuleSpec], taken: set[str]) -> list[str]:
    """Return a distinct name for each rule: its id, or else its type, with a number where that is taken."""
    names = [rule.id or "" for rule in rules]
    if all(names) and len({*names, *taken}) == len(names) + len(taken) and "".join(names).isprintable():
        return names
    uses: Counter[str] = Counter()
    # Ids choose first, so that a rule without one never takes the name of a rule that has one.
    for index in sorted(range(len(rules)), key=lambda index: not rules[index].id):
        name = base = printable(rules[index].id or rules[index].type)
        while name in taken:
            uses[base] += 1
            name = f"{base}-{uses[base] + 1}"
        taken.add(name)
        names[index] = name
    return names
