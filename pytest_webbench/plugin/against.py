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

_GIT = "git:"
_RECORDED = "recorded:"
_OPTION_OWNER = "against"  # by which `--webbench-option against.KEY=VALUE` addresses its extractor


class AgainstOption:
    """The value of `--webbench-against`, and the snapshots or the extractor that it stands for.

    `label` is how reports name it, and None without the flag. `other_options` are for the extractors under test.
    """

    def __init__(self, config: pytest.Config, extractors: Extractors) -> None:
        self._extractors = extractors
        self._here = SettingOrigin(config.invocation_params.dir)
        self._value: str | None = config.option.webbench_against
        self._options: list[str] = []
        self.other_options: list[str] = config.option.webbench_option or []
        self.label: str | None = None
        self.revision: Revision | None = None
        self.baseline_extractor = cache(self._baseline_extractor)
        self._baseline_for = cache(BaselineExtractor)
        if self._value is None:
            return
        learn([self._value, *self.other_options])
        self._refuse_misuse(config)
        if self._value.startswith(_GIT):
            self._open_revision(config, self._value.removeprefix(_GIT))
        else:
            self._options = [option for option in self.other_options if option.startswith(f"{_OPTION_OWNER}.")]
            self.other_options = [option for option in self.other_options if option not in self._options]
        self.label = self._label(self._value)

    def _refuse_misuse(self, config: pytest.Config) -> None:
        if not self._value:  # as from a variable that is not set
            raise WebbenchError("--webbench-against needs git:REV or an extractor's spec")
        if config.getoption("update_snapshots", False) or config.getoption("update_new_snapshots_only", False):
            raise WebbenchError("--webbench-against writes no snapshots, so it cannot go with --snapshot-update")

    def _open_revision(self, config: pytest.Config, name: str) -> None:
        try:
            self.revision = Revision(config.rootpath, name)
        except WebbenchError as error:
            raise self._with_flag(error) from None
        config.add_cleanup(self.revision.close)

    def _with_flag(self, error: WebbenchError) -> WebbenchError:
        """Return the error with the flag and its value in front."""
        return WebbenchError(f"--webbench-against {self._value}: {error}")

    def _label(self, label: str) -> str:
        """Return the flag's value with its extractor's options, and with no secret."""
        options = ", ".join(option.removeprefix(f"{_OPTION_OWNER}.") for option in self._options)
        if options:
            label += f" ({options})"
        return printable(mask(label))

    def snapshot_folder(self, folder: Path) -> SnapshotFolder:
        """Return the snapshots to judge against in a folder: the commit's, or else those on disk."""
        if self.revision:
            return GitSnapshotFolder(self.revision, folder)
        return SnapshotFolder(folder)

    def _baseline_extractor(self, settings: EffectiveSettings, extractor_name: str) -> BaselineExtractor | None:
        """Return the extractor that the named one is judged against, or None if it is judged against snapshots."""
        if not self._value or self.revision:
            return None
        named = settings.configured.get(self._value) or (Spec(self._value), self._here)
        spec, origin = with_options({_OPTION_OWNER: named}, self._options)[_OPTION_OWNER]
        learn(spec.options)
        try:
            extractor = self._extractors.extractor(_own_recordings(spec, origin, extractor_name), origin, settings)
        except WebbenchError as error:
            raise self._with_flag(error) from None
        return self._baseline_for(extractor)


def _own_recordings(spec: Spec, origin: SettingOrigin, extractor_name: str) -> Spec:
    """Narrow a `recorded:` spec to the subfolder that `--webbench-record` made for this extractor, if there is one."""
    if extractor_name == DEFAULT or not spec.spec.startswith(_RECORDED):
        return spec
    folder = origin.path(spec.spec.removeprefix(_RECORDED)) / extractor_name
    if folder.is_dir():
        return replace(spec, spec=f"{_RECORDED}{folder}")
    return spec
