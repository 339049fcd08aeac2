"""`--webbench-against`: judging against the snapshots of a commit, or against another extractor's outputs."""

from functools import cache
from pathlib import Path

import pytest
from msgspec.structs import replace

from ..errors import WebbenchError
from ..inputs.git import Revision
from ..inputs.masking import learn, mask
from ..inputs.quoting import printable
from ..settings.effective import EffectiveSettings
from ..settings.layers import SettingOrigin
from ..settings.schema import DEFAULT, Spec
from ..settings.specs import with_options
from ..snapshots.baseline import BaselineExtractor
from ..snapshots.folders import GitSnapshotFolder, SnapshotFolder
from .extractors import Extractors

_GIT, _RECORDED = "git:", "recorded:"
_NAME = "against"  # by which `--webbench-option against.KEY=VALUE` addresses its extractor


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
