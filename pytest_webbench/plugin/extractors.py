"""The extractors of a run, and the registry of what hooks have added."""

from collections.abc import Generator
from contextlib import suppress

import msgspec
import pytest

from ..errors import WebbenchError
from ..extractors.extractor import Extractor
from ..extractors.process import WorkerProcess
from ..run.registry import Registry
from ..settings.effective import EffectiveSettings
from ..settings.layers import SettingOrigin
from ..settings.schema import Spec
from ..sources.conversion import Converter

_HOOK_KINDS = ("extractors", "metrics", "rules", "readers")


class Extractors:
    """Makes each extractor of a run once, and closes them all at its end.

    `spare_workers` are processes that were started ahead of need.
    """

    def __init__(self, config: pytest.Config, spare_workers: list[WorkerProcess]) -> None:
        self._config = config
        self._spare_workers = spare_workers
        self._registry: Registry | None = None
        self._extractors: dict[bytes, Extractor] = {}  # by all that decides how they run
        self._by_settings: dict[EffectiveSettings, dict[str, Extractor]] = {}
        self._converter = Converter()
        config.add_cleanup(self._close)

    def _close(self) -> None:
        self._converter.close()
        for extractor in self._extractors.values():
            extractor.close()

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtestloop(self) -> Generator[None, object, object]:
        """End the workers before pytest-cov gathers what they have measured."""
        outcome = yield
        self._close()
        return outcome

    def pytest_plugin_registered(self, plugin: object) -> None:
        """Forget the registry when a plugin arrives that adds to it."""
        if any(hasattr(plugin, f"pytest_webbench_{kind}") for kind in _HOOK_KINDS):
            self._registry = None

    def registry(self) -> Registry:
        """Return the extractors, metrics, rules and readers that are built in or that hooks have added."""
        if self._registry is None:
            registry = Registry(converter=self._converter)
            for kind in _HOOK_KINDS:
                for offered in reversed(getattr(self._config.hook, f"pytest_webbench_{kind}")()):
                    registry.add(kind, offered)
            self._registry = registry
        return self._registry

    def extractors_for(self, settings: EffectiveSettings) -> dict[str, Extractor]:
        """Return the extractors of these settings by name. Settings that name something unknown are refused."""
        if settings not in self._by_settings:
            self.registry().validate(settings)
            settings.check_paths()
            if self._config.option.webbench_perturb:
                from ..probes.perturbations import check_perturbation_names

                check_perturbation_names(settings)
            self._by_settings[settings] = {
                name: self._extractor_under_test(settings, name) for name in settings.extractors
            }
        return self._by_settings[settings]

    def _extractor_under_test(self, settings: EffectiveSettings, name: str) -> Extractor:
        spec, origin = settings.extractors[name]
        try:
            return self.extractor(spec, origin, settings, debug=bool(self._config.getoption("usepdb", False)))
        except WebbenchError as error:
            raise origin.error(str(error), "extractor") from None

    def extractor(
        self, spec: Spec, origin: SettingOrigin, settings: EffectiveSettings, *, debug: bool = False
    ) -> Extractor:
        """Return the run's one extractor for this spec."""
        key = msgspec.json.encode([spec, str(origin.folder), settings.isolate, settings.jobs, debug])
        if key not in self._extractors:
            isolate = settings.isolate and not debug
            known = self.registry().extractors
            self._extractors[key] = Extractor(
                spec, origin.folder, known, isolate=isolate, debug=debug, jobs=settings.jobs, start=self._take_worker
            )
        return self._extractors[key]

    def _take_worker(self) -> WorkerProcess:
        """Return a spare worker process, or else a new one."""
        with suppress(IndexError):  # several threads may come for the last one
            return self._spare_workers.pop()
        return WorkerProcess()
