"""One extractor of a run, whatever its kind of spec."""

import os
import re
import shutil
import sys
from collections.abc import Callable, Mapping
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import msgspec

from ..cases.model import Case, CaseInput, is_binary, looks_binary
from ..errors import WebbenchError, unknown
from ..inputs import masking
from ..inputs.secrets import Secret, secrets_in
from ..settings.schema import Spec
from .adapters import ADAPTERS, Adapter
from .calling import Attempt, Function, Request, call
from .loading import load, load_failure, stays_loaded
from .pool import IsolatedWorker, Pool
from .process import WorkerProcess
from .programs import PROGRAM_KINDS, locate_program, split_command
from .saved_outputs import SavedOutputs, from_column

NamedExtractors = Mapping[str, Adapter | Function | str]

_COMPARED_BYTES = 32  # of a binary source, with the start of its output
_PRINTED_BYTES = re.compile(r"""(?:bytearray\()?b['"]""")  # how `str(data)` starts
_UNSTABLE_BYTES = b"\r\n" + bytes(range(0x80, 0x100))  # decoding may change or drop them


def no_fixtures(name: str) -> Any:
    """Refuse to look up a fixture, where there is no pytest item to ask."""
    raise WebbenchError("a `fixture:` extractor can only run under pytest")


class Extractor:
    """Runs a spec on cases: from saved outputs, in a worker process, or in this one.

    Paths in the spec start from `base`. `known` has the adapters and what hooks have named. With `debug`, an exception
    in this process is raised instead of reported. Faults that can be seen without running anything are raised at once.

    An isolated extractor has up to `jobs` workers, and may be run from any number of threads.
    """

    def __init__(
        self,
        spec: Spec,
        base: Path,
        known: NamedExtractors,
        *,
        isolate: bool,
        debug: bool = False,
        jobs: int = 1,
        start: Callable[[], WorkerProcess] = WorkerProcess,
    ) -> None:
        named = known.get(spec.spec)
        if isinstance(named, str):  # a hook's name for another spec
            spec = msgspec.structs.replace(spec, spec=named)
        self.spec = spec
        self._own_secrets = [*secrets_in(spec.spec), *secrets_in(spec.options)]
        masking.remember(self._own_secrets)  # a hook's, which no setting has shown
        self._base = base
        self._debug = debug
        self._kind, _, self._target = spec.spec.partition(":")  # for a function, its module and its name
        self._search_path = list(dict.fromkeys([str(base), *sys.path, str(Path.cwd())]))

        self._loaded: tuple[Function, dict[str, Any]] | None = None
        self._load_error: str | None = None
        self._was_called = False  # in this process
        self._recorded: SavedOutputs | None = None
        self._pool: Pool | None = None
        if callable(named):
            self._loaded = (named, spec.options)
        if self._kind == "recorded":
            self._recorded = SavedOutputs(base / Path(self._target).expanduser())
        if self.is_saved or self.needs_fixtures or self._loaded:
            return
        self._check_installed(known)
        if (isolate or self._kind in PROGRAM_KINDS) and os.name == "posix":
            self._pool = Pool([IsolatedWorker(spec, base, self._search_path, start) for _ in range(jobs)])

    @property
    def is_saved(self) -> bool:
        """Whether its outputs were made earlier, so that it cannot be given any other input."""
        return self._kind in ("recorded", "column")

    @property
    def is_isolated(self) -> bool:
        return self._pool is not None

    @property
    def needs_fixtures(self) -> bool:
        return self._kind == "fixture"

    def _check_installed(self, known: NamedExtractors) -> None:
        """Refuse a spec whose program or module is not there, without importing anything."""
        text = self.spec.spec
        if self._kind in PROGRAM_KINDS:
            program = split_command(self.spec)[0]
            if not shutil.which(locate_program(program, self._base)):
                raise WebbenchError(f"the program '{program}' of '{text}' is not found")
        elif adapter := ADAPTERS.get(text):
            if not self._is_importable(adapter.module):
                missing_tool = f"{adapter.package}, which {text} needs," if adapter.is_a_service else text
                raise WebbenchError(f"{missing_tool} is not installed. Install it with: pip install {adapter.package}")
        elif not self._target:
            raise WebbenchError(f"{unknown('extractor', text, known)} (a function is written package.module:function)")
        elif not self._is_importable(self._kind):
            kinds = "package.module:function, cmd:, worker:, recorded:, column: or fixture:"
            raise WebbenchError(f"there is no module {self._kind!r} for the extractor {text!r}; a spec is {kinds}")

    def _is_importable(self, module: str) -> bool:
        """Whether a module's top package can be found. Finding a module inside it would import it."""
        package = module.partition(".")[0]
        if not package:
            return False
        return bool(package in sys.modules or PathFinder.find_spec(package, self._search_path) or find_spec(package))

    def run(self, case: Case, nodeid: str, timeout: float, fixture: Callable[[str], Any] = no_fixtures) -> Attempt:
        """Return the extractor's attempt at a case, with no secret in it."""
        attempt = self._attempt(case, nodeid, timeout, fixture)
        if attempt.extraction and _repeats_binary_source(attempt.extraction.content, case):
            error = "the extractor gave back the bytes of its binary source, not the text in it"
            attempt = msgspec.structs.replace(attempt, extraction=None, error=error)
        return _masked(attempt, case, [*self.secrets(), *attempt.secrets])

    def secrets(self) -> list[Secret]:
        """Return the secrets in the spec and its options, on the command line and in the present environment."""
        return [*self._own_secrets, *masking.secrets_of_the_run()]

    def _attempt(self, case: Case, nodeid: str, timeout: float, fixture: Callable[[str], Any]) -> Attempt:
        """Return the unmasked attempt, from a saved output, a worker or a call in this process."""
        if case.problem:
            return Attempt(error=case.problem)
        try:
            if self.is_saved:
                return self._saved_attempt(case, nodeid)
            request = _request(case)
            if self._pool:
                return self._pool.run(request, timeout)
            if self.needs_fixtures:
                function, options = fixture(self._target), self.spec.options
            else:
                function, options = self._load()
        except WebbenchError as error:
            return Attempt(error=str(error))
        attempt = call(function, options, self.spec.format, request, catch=not self._debug)
        attempt.is_first_call = not self._was_called and stays_loaded(self.spec)
        self._was_called = True
        return attempt

    def _saved_attempt(self, case: Case, nodeid: str) -> Attempt:
        if case.source and not case.row:
            case.source.read()  # a saved output needs no source, but one that cannot be read is still a fault
        if self._recorded:
            return self._recorded.run(case, nodeid)
        return from_column(case, self.spec)

    def _load(self) -> tuple[Function, dict[str, Any]]:
        """Return the function and its options, loaded into this process the first time that they are needed."""
        if self._load_error:
            raise WebbenchError(self._load_error)
        if not self._loaded:
            sys.path[:] = dict.fromkeys([*self._search_path, *sys.path])
            try:
                self._loaded = load(self.spec, self._base)
            except (Exception, SystemExit) as error:
                self._load_error = load_failure(error)
                raise WebbenchError(self._load_error) from None
        return self._loaded

    def close(self) -> None:
        """End the worker processes, if there are any."""
        if self._pool:
            self._pool.close()


def input_of(case: Case) -> CaseInput:
    """Return what an extractor may see of a case, beside its source."""
    return CaseInput(
        name=case.name,
        tags=list(case.tags),
        suffix=case.source.suffix if case.source else "",
        url=case.url,
        page=case.page,
        query=case.query,
        fields=_checked_fields(case),
        selectors=case.selectors,
        selector_limits=case.selector_limits,
    )


def _request(case: Case) -> Request:
    if not case.source:
        return Request(input_of(case), data=None, path=None)
    return Request(input_of(case), case.source.read(), case.source.path)


def _checked_fields(case: Case) -> list[str]:
    """Return the names of the fields that the case's rules check."""
    names = []
    for rule in case.rules:
        if rule.type == "field" and isinstance(rule.fields, dict):
            names.append(str(rule.fields.get("name")))
    return names


def _repeats_binary_source(content: str, case: Case) -> bool:
    """Whether an output starts with the bytes of a binary source, decoded in any encoding or as Python prints them."""
    start = content[:_COMPARED_BYTES]
    printed = _PRINTED_BYTES.match(content)
    if not case.source or not (printed or looks_binary(start.encode(errors="replace"))):
        return False
    data = case.source.read()
    if not is_binary(data, case.source.suffix):
        return False
    if printed:
        # Which quotes are escaped depends on all of the bytes, so backslashes are not compared.
        source_text = repr(data[:_COMPARED_BYTES])[2:-1].replace("\\", "")
        return content[printed.end() :].replace("\\", "").startswith(source_text)
    source_start = data[:_COMPARED_BYTES].translate(None, _UNSTABLE_BYTES)
    output_start = start.encode("ascii", "ignore").translate(None, _UNSTABLE_BYTES)
    return bool(source_start) and output_start.startswith(source_start)


def _masked(attempt: Attempt, case: Case, secrets: list[Secret]) -> Attempt:
    """Return a copy of the attempt with no known secret in its error or log, and none of `secrets` in its output."""

    def source_text() -> str:
        if not case.source or case.source.is_binary:
            return ""
        return case.source.text()

    masked = Attempt(latency_ms=attempt.latency_ms, is_first_call=attempt.is_first_call)
    if attempt.error is not None:
        masked.error = masking.mask(attempt.error)
    masked.printed = masking.mask(attempt.printed)
    if attempt.extraction:
        masker = masking.OutputMasker(secrets, source_text)
        masked.extraction = _map_texts(attempt.extraction, masker)
        masked.masked = sorted(masker.masked_names)
    return masked


def _map_texts(value: Any, change: Callable[[str], str]) -> Any:
    """Return a copy of an extraction, or of a part of one, with each of its texts changed."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, list):
        return [_map_texts(item, change) for item in value]
    if isinstance(value, dict):
        return {change(key): _map_texts(item, change) for key, item in value.items()}
    if isinstance(value, msgspec.Struct):
        fields = msgspec.structs.asdict(value)
        fields.pop("format", None)
        return msgspec.structs.replace(value, **_map_texts(fields, change))
    return value
