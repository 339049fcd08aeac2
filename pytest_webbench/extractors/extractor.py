"""One extractor of a run, whatever its kind of spec."""

import os
import shutil
import sys
from collections.abc import Callable, Mapping
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import msgspec

from ..cases.model import Case, CaseInput
from ..errors import WebbenchError, unknown
from ..inputs import masking
from ..settings.schema import Spec
from .adapters import ADAPTERS, Adapter
from .attempt import Attempt
from .calling import Function, Request, call, describe
from .command import locate, words_of
from .isolation import Isolated
from .loading import load
from .process import Process
from .recorded import Recorded, from_column

Extractors = Mapping[str, Adapter | Function | str]


def _no_fixtures(name: str) -> Any:
    raise WebbenchError("a `fixture:` extractor can only run under pytest")


class Extractor:
    """Faults that can be seen without running the extractor are raised at once."""

    def __init__(
        self,
        spec: Spec,
        base: Path,
        known: Extractors,
        *,
        isolate: bool,
        debug: bool = False,
        start: Callable[[], Process] = Process,
    ) -> None:
        named = known.get(spec.spec)
        self.spec = spec = msgspec.structs.replace(spec, spec=named) if isinstance(named, str) else spec
        masking.learn(spec.spec)  # a hook's, which no setting has shown
        self._base, self._debug = base, debug
        self._kind, _, self._target = spec.spec.partition(":")
        self._search_path = list(dict.fromkeys([str(base), *sys.path, str(Path.cwd())]))
        self._loaded = (named, spec.options) if callable(named) else None
        self._recorded = Recorded(base / Path(self._target).expanduser()) if self._kind == "recorded" else None
        self._isolated = None
        if not self.is_saved and not self._loaded and self._kind != "fixture":
            self._check_installed(known)
            if (isolate or self._kind == "cmd") and os.name == "posix":
                self._isolated = Isolated(spec, base, self._search_path, start)

    @property
    def is_saved(self) -> bool:
        return self._kind in ("recorded", "column")

    @property
    def needs_fixtures(self) -> bool:
        return self._kind == "fixture"

    def _check_installed(self, known: Extractors) -> None:
        if self._kind == "cmd":
            program = words_of(self.spec)[0]
            if not shutil.which(locate(program, self._base)):
                raise WebbenchError(f"the program '{program}' of '{self.spec.spec}' is not found")
        elif adapter := ADAPTERS.get(self.spec.spec):
            if not self._is_importable(adapter.module):
                raise WebbenchError(
                    f"{self.spec.spec} is not installed. Install it with: pip install {adapter.package}"
                )
        elif not self._target:
            raise WebbenchError(
                unknown("extractor", self.spec.spec, known) + " (a function is written package.module:function)"
            )
        elif not self._is_importable(self._kind):
            kinds = "package.module:function, cmd:, recorded:, column: or fixture:"
            raise WebbenchError(
                f"there is no module {self._kind!r} for the extractor {self.spec.spec!r}; a spec is {kinds}"
            )

    def _is_importable(self, module: str) -> bool:
        top = module.partition(".")[0]
        return bool(top) and bool(top in sys.modules or PathFinder.find_spec(top, self._search_path) or find_spec(top))

    def run(self, case: Case, nodeid: str, timeout: float, fixture: Callable[[str], Any] = _no_fixtures) -> Attempt:
        """The extractor's attempt at a case, with no secret in it."""
        return _masked(self._attempt(case, nodeid, timeout, fixture), case)

    def _attempt(self, case: Case, nodeid: str, timeout: float, fixture: Callable[[str], Any]) -> Attempt:
        if case.problem:
            return Attempt(error=case.problem)
        try:
            if self.is_saved:
                if case.source and not case.row:
                    case.source.read()  # a saved output needs no source, but one that cannot be read is still a fault
                return self._recorded.run(case, nodeid) if self._recorded else from_column(case, self.spec)
            request = _request(case)
            if self._isolated:
                return self._isolated.run(request, timeout)
            function, options = (fixture(self._target), self.spec.options) if self.needs_fixtures else self._load()
        except WebbenchError as error:
            return Attempt(error=str(error))
        return call(function, options, self.spec.format, request, catch=not self._debug)

    def _load(self) -> tuple[Function, dict[str, Any]]:
        if not self._loaded:
            sys.path[:] = dict.fromkeys([*self._search_path, *sys.path])
            try:
                self._loaded = load(self.spec, self._base)
            except (Exception, SystemExit) as error:
                raise WebbenchError(f"the extractor could not be loaded: it {describe(error)}") from None
        return self._loaded

    def close(self) -> None:
        if self._isolated:
            self._isolated.close()


def _masked(attempt: Attempt, case: Case) -> Attempt:
    def source_text() -> str:
        if not case.source or case.source.is_binary:
            return ""
        return case.source.text()

    masked = Attempt(
        None, attempt.error and masking.mask(attempt.error), attempt.latency_ms, masking.mask(attempt.printed)
    )
    if attempt.extraction:
        masked.extraction = _with_texts(attempt.extraction, masking.output_masker(source_text))
    return masked


def _with_texts(value: Any, change: Callable[[str], str]) -> Any:
    """A copy of an extraction, or of a part of one, with each of its texts changed."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, list):
        return [_with_texts(item, change) for item in value]
    if isinstance(value, dict):
        return {change(key): _with_texts(item, change) for key, item in value.items()}
    if isinstance(value, msgspec.Struct):
        fields = msgspec.structs.asdict(value)
        fields.pop("format", None)
        return msgspec.structs.replace(value, **_with_texts(fields, change))
    return value


def _request(case: Case) -> Request:
    source = case.source
    fields = [str(it.fields.get("name")) for it in case.rules if it.type == "field" and isinstance(it.fields, dict)]
    known = CaseInput(
        name=case.name,
        tags=list(case.tags),
        suffix=source.suffix if source else "",
        url=case.url,
        page=case.page,
        query=case.query,
        fields=fields,
        selectors=case.selectors,
        selector_limits=case.selector_limits,
    )
    return Request(known, source.read() if source else None, source.path if source else None)
