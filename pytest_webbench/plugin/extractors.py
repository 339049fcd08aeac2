"""The extractors of a run, and the registry of what hooks have added."""

from collections.abc import Generator
from contextlib import suppress

import msgspec
import pytest

from ..errors import WebbenchError
from ..extractors.extractor import Extractor
from ..extractors.process import Process
from ..run.registry import Registry
from ..settings.effective import EffectiveSettings
from ..settings.layers import SettingOrigin
from ..settings.schema import Spec
from ..sources.conversion import Converter

_TOOLS = ("extractors", "metrics", "rules", "readers")


class Extractors:
    """`spares` are worker processes that were started ahead of need."""

    def __init__(self, config: pytest.Config, spares: list[Process]) -> None:
        self._config, self._spares = config, spares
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
        if any(hasattr(plugin, f"pytest_webbench_{kind}") for kind in _TOOLS):
            self._registry = None

    def registry(self) -> Registry:
        if self._registry is None:
            registry = Registry(converter=self._converter)
            for kind in _TOOLS:
                for offered in reversed(getattr(self._config.hook, f"pytest_webbench_{kind}")()):
                    registry.add(kind, offered)
            self._registry = registry
        return self._registry

    def extractors_for(self, settings: EffectiveSettings) -> dict[str, Extractor]:
        """By name. Settings that name something unknown are refused here."""
        if settings not in self._by_settings:
            self.registry().validate(settings)
            settings.check_paths()
            if self._config.option.webbench_perturb:
                from ..probes.perturbations import check_perturbation_names

                check_perturbation_names(settings)
            self._by_settings[settings] = {name: self._under_test(settings, name) for name in settings.extractors}
        return self._by_settings[settings]

    def _under_test(self, settings: EffectiveSettings, name: str) -> Extractor:
        spec, origin = settings.extractors[name]
        try:
            return self.extractor(spec, origin, settings, debug=bool(self._config.getoption("usepdb", False)))
        except WebbenchError as error:
            raise origin.error(str(error), "extractor") from None

    def extractor(
        self, spec: Spec, origin: SettingOrigin, settings: EffectiveSettings, *, debug: bool = False
    ) -> Extractor:
        """The run's one extractor for this spec."""
        key = msgspec.json.encode([spec, str(origin.folder), settings.isolate, settings.jobs, debug])
        if key not in self._extractors:
            isolate = settings.isolate and not debug
            known = self.registry().extractors
            self._extractors[key] = Extractor(
                spec, origin.folder, known, isolate=isolate, debug=debug, jobs=settings.jobs, start=self._start
            )
        return self._extractors[key]

    def _start(self) -> Process:
        with suppress(IndexError):  # several threads may come for the last one
            return self._spares.pop()
        return Process()
