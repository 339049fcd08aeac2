"""Settings: pyproject.toml, then each webbench.yaml on the way down to a folder, then flags."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from ..errors import InputError, WebbenchError, place
from ..inputs import masking
from ..inputs.records import excuse_of, listed
from .expressions import Expression, parse_gate, parse_threshold
from .layers import FILE_NAME, Layer, Origin, read_pyproject, read_yaml
from .schema import DEFAULT, NAME, Marked, Settings, Spec
from .specs import split_name, typed, with_options


class Effective:
    """The settings that hold in one folder."""

    def __init__(self, layers: list[Layer], flags: Layer, specs: list[str], options: list[str]) -> None:
        self._default = flags.origin
        self._origins = {key: layer.origin for layer in (*layers, flags) for key in layer.values}
        given = Settings(**{key: value for layer in (*layers, flags) for key, value in layer.values.items()})
        self.strict, self.score_only, self.items = given.strict, given.score_only, given.items
        self.timeout, self.isolate, self.seed = given.timeout, given.isolate, given.seed
        self.templates, self.skip, self.metrics = given.cases, listed(given.skip), listed(given.metrics)
        self.perturbations = listed(given.perturbations)
        self.xfail, self.exclude = self._marks("xfail", given.xfail), self._marks("exclude", given.exclude)
        self.paths = [self.origin("paths").path(path) for path in listed(given.paths)]
        self.snapshot_dir = self.origin("snapshot_dir").path(given.snapshot_dir) if given.snapshot_dir else None
        gates = [given.gates] if isinstance(given.gates, str) else given.gates
        texts = [it if isinstance(it, str) else it.expression + (f"@{it.tag}" if it.tag else "") for it in gates]
        self.gates = self._parsed("gates", texts, parse_gate)
        self.thresholds = self._parsed("thresholds", listed(given.thresholds), parse_threshold)
        masking.learn([*specs, *options])
        configured = self._configured(given.extractor)
        chosen = self._chosen(configured, specs)
        self.extractors = with_options(dict(chosen), options)
        for spec, _ in self.extractors.values():
            masking.learn(spec.options)
        # A configured extractor that sits this run out keeps its snapshots, unless it runs under another name.
        running = [spec for spec, _ in chosen.values()]
        self.extractor_names = {*chosen, *(name for name, (spec, _) in configured.items() if spec not in running)}
        self.template_folders = [self.origin("cases").path(folder) for it in self.templates for folder in it.folders]

    def check_paths(self) -> None:
        """Refuse `paths` and templates that lead nowhere."""
        origin = self.origin("cases")
        sources = [origin.path(template.folders[0]) for template in self.templates]
        for key, paths in (("paths", self.paths), ("cases", sources)):
            if missing := [path for path in paths if not path.exists()]:
                raise self.origin(key).error(f"the path {place(missing[0])} does not exist", key)
        for path in (*self.paths, *sources):
            if self.snapshot_dir and path.is_relative_to(self.snapshot_dir):
                cause = f"snapshot_dir holds {place(path)}, whose cases would be taken for snapshots"
                raise self.origin("snapshot_dir").error(cause, "snapshot_dir")
        for folder in sources:
            if not origin.table and not folder.is_relative_to(origin.folder):
                raise origin.error(f"{place(folder)} is outside the folder that these settings hold for", "cases")

    def origin(self, key: str) -> Origin:
        return self._origins.get(key, self._default)

    def _marks(self, key: str, given: list[Marked] | dict[str, str | bool] | bool) -> list[Marked]:
        if given is True:
            raise self.origin(key).error(f"{key} must say which cases, as in {{'*': the reason}}", key)
        if not isinstance(given, dict):
            return given or []
        return [Marked(reason, name) for name, value in given.items() if (reason := excuse_of(value))]

    def _parsed(self, key: str, texts: list[str], parse: Callable[[str], Expression]) -> list[Expression]:
        parsed = []
        for index, text in enumerate(texts):
            try:
                parsed.append(parse(text))
            except WebbenchError as error:
                raise self.origin(key).error(str(error), key, index) from None
        return list(dict.fromkeys(parsed))

    def _configured(self, given: str | dict[str, Any] | None) -> dict[str, tuple[Spec, Origin]]:
        origin, specs = self.origin("extractor"), {}
        if not given or not origin.file:
            return {}
        for name, value in ({DEFAULT: given} if isinstance(given, str) or "spec" in given else given).items():
            if not NAME.fullmatch(name):
                raise origin.error(f"the extractor name {name!r} may hold only letters, digits, - and _", "extractor")
            spec = origin.file.convert(
                {"spec": value} if isinstance(value, str) else value, Spec, *origin.table, "extractor"
            )
            spec.options = typed(spec.options, is_command=spec.spec.startswith("cmd:"))
            masking.learn(spec.spec)
            specs[name] = (spec, origin)
        return specs

    def _chosen(self, configured: dict[str, tuple[Spec, Origin]], flags: list[str]) -> dict[str, tuple[Spec, Origin]]:
        chosen: dict[str, tuple[Spec, Origin]] = {}
        unnamed = [flag for flag in flags if not split_name(flag)[0] and flag not in configured]
        for flag in flags:
            name, text = split_name(flag)
            if flag in unnamed:
                name = DEFAULT if len(unnamed) == 1 else text if NAME.fullmatch(text) else ""
            name = name or (flag if flag in configured else "")
            if not name or name in chosen:
                raise WebbenchError(
                    f"--webbench-extractor {flag}: give each extractor a name of its own, as in NAME=SPEC"
                )
            chosen[name] = configured.get(flag) or (Spec(text), self._default)
        return chosen or configured


def reason_for(name: str, tags: list[str], marks: Iterable[Marked]) -> str | None:
    return next((mark.reason or "no reason given" for mark in marks if mark.covers(name, tags)), None)


class Tree:
    """The effective settings of any folder."""

    def __init__(self, pyproject: Path | None, flags: Layer, specs: list[str], options: list[str]) -> None:
        self.project = pyproject and read_pyproject(pyproject)
        self._flags = (flags, specs, options)
        base = [self.project] if self.project else []
        self.top = Effective(base, *self._flags)
        self._base = base
        self._known: dict[Path, tuple[list[Layer], Effective]] = {}

    def at(self, folder: Path) -> Effective:
        return self._resolve(folder)[1]

    def _resolve(self, folder: Path) -> tuple[list[Layer], Effective]:
        if folder not in self._known:
            is_outermost = folder.parent == folder or (self.project and folder == self.project.origin.folder)
            layers, effective = (self._base, self.top) if is_outermost else self._resolve(folder.parent)
            if os.path.lexists(misnamed := folder / "webbench.yml"):
                raise InputError(misnamed, f"would not be read; name it {FILE_NAME}")
            if os.path.lexists(folder / FILE_NAME):
                layers = [*layers, read_yaml(folder / FILE_NAME)]
                effective = Effective(layers, *self._flags)
            self._known[folder] = (layers, effective)
        return self._known[folder]
