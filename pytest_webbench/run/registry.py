"""The extractors, metrics, rule types and readers of one run: the built-in ones and those that hooks add."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from ..cases.datasets import built_in_readers
from ..cases.model import Reader
from ..diff import CAUSES
from ..diff.records import FIELD_CAUSES, FIELDS
from ..errors import WebbenchError, unknown
from ..extractors.adapters import ADAPTERS
from ..faults.fidelity import METRICS as FIDELITY_METRICS
from ..metrics import METRICS, Metric
from ..metrics.aggregate import RUN_ONLY
from ..rules import RULES, UNSUPPORTED, Rule, scores
from ..settings.effective import EffectiveSettings
from ..sources.conversion import Converter
from ..sources.loading import LastSource

_METRICS_OF_EVERY_CASE = (
    "overall",
    "parsebench_overall",
    "latency_ms",
    "cost",
    "success_rate",
    "healed_fields",
    "audit_catch_rate",
    *FIDELITY_METRICS,
)


@dataclass
class Registry:
    """The extractors, metrics, rule types and readers that a run can name."""

    extractors: dict[str, Any] = field(default_factory=lambda: dict(ADAPTERS))
    metrics: dict[str, Metric] = field(default_factory=METRICS.copy)
    rules: dict[str, type[Rule]] = field(default_factory=RULES.copy)
    readers: dict[str, Reader] = field(default_factory=built_in_readers)
    has_own_readers: bool = False
    converter: Converter = field(default_factory=Converter)
    last_source: LastSource = field(default_factory=LastSource)

    def add(self, kind: str, offered: dict[str, Any]) -> None:
        """Add what the hook `pytest_webbench_<kind>` returned, and refuse anything of the wrong type."""
        if not isinstance(offered, dict):
            raise WebbenchError(f"pytest_webbench_{kind} must return a dict by name, not {type(offered).__name__}")
        self.has_own_readers |= kind == "readers"
        for name, entry in offered.items():
            if kind == "metrics" and callable(entry):
                entry = Metric(entry)
            fits = {
                "extractors": isinstance(entry, str) or callable(entry),
                "metrics": isinstance(entry, Metric),
                "rules": isinstance(entry, type) and issubclass(entry, Rule),
                "readers": isinstance(entry, Reader),
            }
            if not fits[kind]:
                raise WebbenchError(
                    f"pytest_webbench_{kind} gave {entry!r} for {name!r}; see docs/hooks.md for what it takes"
                )
            setattr(self, kind, {name: entry} | getattr(self, kind) | {name: entry})  # a user's reader is asked first

    def unknown_metric(self, names: Iterable[str], *, per_case: bool) -> str | None:
        """Return a message about the first name that is no metric, or None. `per_case` excludes a run's figures."""
        known = {*self.metrics, *scores.NAMES, *_METRICS_OF_EVERY_CASE}
        if not per_case:
            known.update(RUN_ONLY)
        for name in names:
            if name not in known:
                if name in RUN_ONLY:
                    return f"{name} is a figure of a whole run, so only a gate can use it"
                return unknown("metric", name, known)
        return None

    def validate(self, settings: EffectiveSettings) -> None:
        """Refuse settings that name an unknown metric, or that skip something unknown."""
        named = {
            "thresholds": [expression.metric for expression in settings.thresholds],
            "gates": [expression.metric for expression in settings.gates],
            "metrics": settings.metrics,
        }
        for key, names in named.items():
            for index, name in enumerate(names):
                if problem := self.unknown_metric([name], per_case=key == "thresholds"):
                    raise settings.origin(key).error(problem, key, index)
        skippable = {*CAUSES, *CAUSES.values(), *UNSUPPORTED, *(name.rpartition(":")[2] for name in self.rules)}
        skippable |= {FIELDS, *FIELD_CAUSES}
        for index, name in enumerate(settings.skip):
            if name not in skippable:
                raise settings.origin("skip").error(
                    unknown("findings kind, cause or rule type", name, skippable), "skip", index
                )
