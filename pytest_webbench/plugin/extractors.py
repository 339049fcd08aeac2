"""A run's extractors, and what their outputs are judged against."""

from collections.abc import Generator
from contextlib import suppress
from functools import cache
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace

from ..errors import WebbenchError
from ..extractors.extractor import Extractor
from ..extractors.process import Process
from ..inputs.git import Revision
from ..inputs.masking import learn, mask
from ..inputs.quoting import printable
from ..run.registry import Registry
from ..settings.effective import EffectiveSettings
from ..settings.layers import SettingOrigin
from ..settings.schema import DEFAULT, Spec
from ..settings.specs import with_options
from ..snapshots.baseline import BaselineExtractor
from ..snapshots.folders import GitSnapshotFolder, SnapshotFolder
from ..sources.conversion import Converter

_TOOLS = ("extractors", "metrics", "rules", "readers")
_GIT, _RECORDED = "git:", "recorded:"
_NAME = "against"  # by which `--webbench-option against.KEY=VALUE` addresses its extractor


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


class Against:
    """`label` is how reports name it, and None without the flag. `other_options` are for the extractors under test."""

    def __init__(self, config: pytest.Config, workshop: Extractors) -> None:
        self._workshop, self._here = workshop, SettingOrigin(config.invocation_params.dir)
        self._given: str | None = config.option.webbench_against
        self._options: list[str] = []
        self.other_options: list[str] = config.option.webbench_option or []
        self.label: str | None = None
        self.revision: Revision | None = None
        self.baseline_extractor = cache(self._baseline_extractor)
        self._one_for = cache(BaselineExtractor)
        if self._given is None:
            return
        learn([self._given, *self.other_options])
        self._refuse_misuse(config)
        if self._given.startswith(_GIT):
            self._open_revision(config, self._given.removeprefix(_GIT))
        else:
            self._options = [option for option in self.other_options if option.startswith(f"{_NAME}.")]
            self.other_options = [option for option in self.other_options if option not in self._options]
        self.label = self._label(self._given)

    def _refuse_misuse(self, config: pytest.Config) -> None:
        if not self._given:  # as from a variable that is not set
            raise WebbenchError("--webbench-against needs git:REV or an extractor's spec")
        if config.getoption("update_snapshots", False) or config.getoption("update_new_snapshots_only", False):
            raise WebbenchError("--webbench-against writes no snapshots, so it cannot go with --snapshot-update")

    def _open_revision(self, config: pytest.Config, name: str) -> None:
        try:
            self.revision = Revision(config.rootpath, name)
        except WebbenchError as error:
            raise self._blamed(error) from None
        config.add_cleanup(self.revision.close)

    def _blamed(self, error: WebbenchError) -> WebbenchError:
        return WebbenchError(f"--webbench-against {self._given}: {error}")

    def _label(self, given: str) -> str:
        options = ", ".join(option.removeprefix(f"{_NAME}.") for option in self._options)
        if options:
            given += f" ({options})"
        return printable(mask(given))

    def snapshot_folder(self, folder: Path) -> SnapshotFolder:
        if self.revision:
            return GitSnapshotFolder(self.revision, folder)
        return SnapshotFolder(folder)

    def _baseline_extractor(self, settings: EffectiveSettings, extractor_name: str) -> BaselineExtractor | None:
        """The extractor that this one is judged against, if it is one."""
        if not self._given or self.revision:
            return None
        named = settings.configured.get(self._given) or (Spec(self._given), self._here)
        spec, origin = with_options({_NAME: named}, self._options)[_NAME]
        learn(spec.options)
        try:
            extractor = self._workshop.extractor(_own_recordings(spec, origin, extractor_name), origin, settings)
        except WebbenchError as error:
            raise self._blamed(error) from None
        return self._one_for(extractor)


def _own_recordings(spec: Spec, origin: SettingOrigin, extractor_name: str) -> Spec:
    """`--webbench-record` gives each named extractor a folder of its own."""
    if extractor_name == DEFAULT or not spec.spec.startswith(_RECORDED):
        return spec
    folder = origin.path(spec.spec.removeprefix(_RECORDED)) / extractor_name
    if folder.is_dir():
        return replace(spec, spec=f"{_RECORDED}{folder}")
    return spec
