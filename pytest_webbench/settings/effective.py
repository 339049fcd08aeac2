"""The settings that hold in a folder: pyproject.toml, then each webbench.yaml on the way down, then the flags."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

from ..errors import InputError, WebbenchError, place
from ..inputs import masking
from ..inputs.records import NO_REASON, excuse_of, listed
from .expressions import parse_gate, parse_threshold
from .layers import FILE_NAME, Layer, SettingOrigin, read_pyproject, read_yaml
from .page_selectors import read_selectors
from .schema import CaseMark, Settings
from .specs import NamedSpecs, chosen_specs, configured_specs, with_options

T = TypeVar("T")


class EffectiveSettings:
    """The settings that hold in one folder.

    `layers` come from files, outermost first. A later layer replaces a key as a whole, and `flags` comes last. `specs`
    and `options` are the values of `--webbench-extractor` and `--webbench-option`.
    """

    def __init__(self, layers: list[Layer], flags: Layer, specs: list[str], options: list[str]) -> None:
        self._flag_origin = flags.origin
        self._origins: dict[str, SettingOrigin] = {}
        values: dict[str, Any] = {}
        for layer in (*layers, flags):
            for key, value in layer.values.items():
                values[key] = value
                self._origins[key] = layer.origin
        given = Settings(**values)

        self.strict = given.strict
        self.score_only = given.score_only
        self.items = given.items
        self.timeout = given.timeout
        self.isolate = given.isolate
        self.tries = given.tries
        self.jobs = given.jobs
        self.seed = given.seed
        self.skip = listed(given.skip)
        self.mask = self._parse_each("mask", listed(given.mask), _compile_mask)
        self.content = read_selectors("content", given.content, self.origin("content").error)
        self.furniture = read_selectors("furniture", given.furniture, self.origin("furniture").error)
        self.metrics = listed(given.metrics)
        self.perturbations = listed(given.perturbations)
        self.xfail = self._case_marks("xfail", given.xfail)
        self.exclude = self._case_marks("exclude", given.exclude)
        self.gates = self._parse_each("gates", _gate_texts(given), parse_gate)
        self.thresholds = self._parse_each("thresholds", listed(given.thresholds), parse_threshold)

        self.paths = [self.origin("paths").path(path) for path in listed(given.paths)]
        self.snapshot_dir: Path | None = None
        if given.snapshot_dir:
            self.snapshot_dir = self.origin("snapshot_dir").path(given.snapshot_dir)
        self.templates = given.cases
        self.template_folders: list[Path] = []
        for template in self.templates:
            self.template_folders += map(self.origin("cases").path, template.folders)

        masking.learn([*specs, *options])  # before a message can quote one of them
        self.configured = configured_specs(given.extractor, self.origin("extractor"))
        chosen = chosen_specs(specs, flags.origin, self.configured)
        self.extractors = with_options(chosen, options)
        for spec, _ in self.extractors.values():
            masking.learn(spec.options)
        self.extractor_names = _snapshot_owners(chosen, self.configured)

    def check_paths(self) -> None:
        """Refuse `paths` and templates that lead nowhere, into `snapshot_dir`, or out of a webbench.yaml's folder."""
        origin = self.origin("cases")
        source_folders = [origin.path(template.folders[0]) for template in self.templates]
        for key, paths in (("paths", self.paths), ("cases", source_folders)):
            for path in paths:
                if not path.exists():
                    raise self.origin(key).error(f"the path {place(path)} does not exist", key)
        for path in (*self.paths, *source_folders):
            if self.snapshot_dir and path.is_relative_to(self.snapshot_dir):
                cause = f"snapshot_dir holds {place(path)}, whose cases would be taken for snapshots"
                raise self.origin("snapshot_dir").error(cause, "snapshot_dir")
        is_from_yaml = origin.file and not origin.table
        for folder in self.template_folders:
            if is_from_yaml and not folder.is_relative_to(origin.folder):
                raise origin.error(f"{place(folder)} is outside the folder that these settings hold for", "cases")

    def origin(self, key: str) -> SettingOrigin:
        """Return where the value of this key was given. A default counts as given on the command line."""
        return self._origins.get(key, self._flag_origin)

    def _case_marks(self, key: str, given: list[CaseMark] | dict[str, str | bool] | bool) -> list[CaseMark]:
        """Return `xfail` or `exclude` as a list. Its short form is a mapping from name patterns to reasons."""
        if given is True:
            raise self.origin(key).error(f"{key} must say which cases, as in {{'*': the reason}}", key)
        if not isinstance(given, dict):
            return given or []
        marks = []
        for pattern, value in given.items():
            if reason := excuse_of(value):
                marks.append(CaseMark(reason, pattern))
        return marks

    def _parse_each(self, key: str, texts: list[str], parse: Callable[[str], T]) -> list[T]:
        """Parse the texts of a key, and drop duplicates. A bad text is reported at its own line."""
        parsed = []
        for index, text in enumerate(texts):
            try:
                parsed.append(parse(text))
            except WebbenchError as error:
                raise self.origin(key).error(str(error), key, index) from None
        return list(dict.fromkeys(parsed))


def _compile_mask(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise WebbenchError(f"{text!r} is not a regular expression: {error}") from None


def _gate_texts(given: Settings) -> list[str]:
    """Return each gate as it would be written in a flag."""
    if isinstance(given.gates, str):
        return [given.gates]
    texts = []
    for gate in given.gates:
        if isinstance(gate, str):
            texts.append(gate)
        elif gate.tag:
            texts.append(f"{gate.expression}@{gate.tag}")
        else:
            texts.append(gate.expression)
    return texts


def _snapshot_owners(chosen: NamedSpecs, configured: NamedSpecs) -> set[str]:
    """Return the extractor names that snapshots may be stored under.

    A configured extractor that is not part of this run keeps its snapshots, unless it runs under another name.
    """
    names = set(chosen)
    running = [spec for spec, _ in chosen.values()]
    for name, (spec, _) in configured.items():
        if spec not in running:
            names.add(name)
    return names


def reason_for(name: str, tags: list[str], marks: Iterable[CaseMark]) -> str | None:
    """Return the reason of the first mark that covers the case with this name and these tags, or None."""
    for mark in marks:
        if mark.covers(name, tags):
            return mark.reason or NO_REASON
    return None


class SettingsTree:
    """The effective settings of any folder. `top` is what holds before any webbench.yaml."""

    def __init__(self, pyproject: Path | None, flags: Layer, specs: list[str], options: list[str]) -> None:
        self.project = pyproject and read_pyproject(pyproject)
        self._command_line = (flags, specs, options)
        self._top_layers = [self.project] if self.project else []
        self.top = EffectiveSettings(self._top_layers, *self._command_line)
        self._by_folder: dict[Path, tuple[list[Layer], EffectiveSettings]] = {}

    def at(self, folder: Path) -> EffectiveSettings:
        """Return the settings of a folder. Without a webbench.yaml, it has the very same object as its parent."""
        _, effective = self._resolve(folder)
        return effective

    def _resolve(self, folder: Path) -> tuple[list[Layer], EffectiveSettings]:
        """Return the layers down to this folder, and the settings that they add up to."""
        if folder in self._by_folder:
            return self._by_folder[folder]
        is_outermost = folder.parent == folder or (self.project and folder == self.project.origin.folder)
        if is_outermost:
            layers, effective = self._top_layers, self.top
        else:
            layers, effective = self._resolve(folder.parent)
        misnamed = folder / "webbench.yml"
        if os.path.lexists(misnamed):
            raise InputError(misnamed, f"would not be read; name it {FILE_NAME}")
        if os.path.lexists(folder / FILE_NAME):
            layers = [*layers, read_yaml(folder / FILE_NAME)]
            effective = EffectiveSettings(layers, *self._command_line)
        self._by_folder[folder] = (layers, effective)
        return layers, effective
