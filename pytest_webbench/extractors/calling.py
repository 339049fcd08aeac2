"""Calling an extractor with the inputs that it asks for by name."""

import inspect
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import Any, cast

from msgspec import Struct

from ..cases.model import CaseInput, decode, is_binary
from ..errors import WebbenchError
from ..extraction import Extraction, Format, SourcePages, as_extraction, read_json
from ..inputs.quoting import printable
from ..inputs.secrets import Secret
from .tracebacks import explain

Function = Callable[..., Any]
INPUTS = ("html", "text", "data", "path", "url", "page", "query", "case")


class Attempt(Struct, omit_defaults=True):
    """One run of an extractor on one case."""

    extraction: Extraction | None = None
    error: str | None = None
    latency_ms: float | None = None
    is_first_call: bool = False  # of its process, so that its latency includes whatever the tool loads on first use
    printed: str = ""  # the end of what an isolated extractor printed
    reused: bool | None = None  # whether a recording stood in for the extractor, in a run that allows it
    secrets: list[Secret] = []  # in its worker's environment after the call; gone once the attempt is masked
    masked: list[str] = []  # the names of the secrets that were taken out of its output


class Request(Struct):
    """One case for an extractor. A query has no `data`, and only a source that is a plain file has a `path`."""

    case: CaseInput
    data: bytes | None
    path: Path | None


class _WrappedBaseException(Exception):
    """Carries a tool's `BaseException`, as its cause, to the handlers of ordinary exceptions."""


class CatchBaseExceptions:
    """A context that turns a tool's `BaseException` into an ordinary exception, so that it fails one case.

    An interrupt and pytest's outcomes pass through, since only they may stop a test.
    """

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, frames: object) -> None:
        if error is None or isinstance(error, Exception | SystemExit | KeyboardInterrupt):
            return
        is_outcome = any(base.__module__ == "_pytest.outcomes" for base in type(error).__mro__)
        if not is_outcome:
            raise _WrappedBaseException from error


def call(function: Function, options: dict[str, Any], format: str, request: Request, *, catch: bool = True) -> Attempt:
    """Run an extractor on one case, and time just that call.

    `format` is that of a string which it returns. Its failure becomes the attempt's `error`, unless `catch` is off for
    the sake of a debugger.
    """
    start = None
    try:
        with CatchBaseExceptions(), ExitStack() as cleanup:
            arguments, keywords = _bind_arguments(function, options, request, cleanup)
            start = time.perf_counter()
            value = function(*arguments, **keywords, **options)
            if inspect.isawaitable(value):
                value = _event_loop().run_until_complete(value)
            latency_ms = milliseconds_since(start)
        extraction = _to_extraction(value, format, request)
        return Attempt(extraction, latency_ms=latency_ms)
    except (Exception, SystemExit) as error:
        if not catch:
            raise
        attempt = Attempt(error=printable(f"the extractor {describe(error)}"))
        if start is not None:
            attempt.latency_ms = milliseconds_since(start)
        return attempt


def _to_extraction(value: object, format: str, request: Request) -> Extraction:
    """Return an extractor's return value as an extraction. `format` is that of its text."""
    case = request.case
    is_query, source = case.query is not None, SourcePages(lambda: request.data, case.suffix, case.page)
    if format != "json":
        return as_extraction(value, cast(Format, format), is_query=is_query, source=source)
    if isinstance(value, str | dict):
        return read_json(value, is_query=is_query, source=source)
    return as_extraction(value, is_query=is_query, source=source)


def milliseconds_since(start: float) -> float:
    """Return the milliseconds since a reading of `time.perf_counter`."""
    return (time.perf_counter() - start) * 1000


def describe(error: BaseException) -> str:
    """Return what happened and where, in words that follow a subject such as "the extractor"."""
    if isinstance(error, _WrappedBaseException) and error.__cause__ is not None:
        return explain(error.__cause__)
    return explain(error)


@cache
def _event_loop() -> Any:
    """Return the process's one event loop, so that an extractor can keep a client between cases."""
    import asyncio
    import atexit

    loop = asyncio.new_event_loop()
    atexit.register(loop.close)
    return loop


def _bind_arguments(
    function: Function, options: dict[str, Any], request: Request, cleanup: ExitStack
) -> tuple[list[Any], dict[str, Any]]:
    """Return the positional and keyword arguments for a function, apart from its options.

    A parameter that is named in `INPUTS` gets that input. A first parameter of any other name gets the default one.
    """
    arguments = []
    keywords = {}
    for index, parameter in enumerate(inspect.signature(function).parameters.values()):
        name = parameter.name
        if name in options or parameter.kind is parameter.VAR_KEYWORD:
            continue
        is_optional = parameter.default is not parameter.empty
        if name in INPUTS:
            value = _input_value(name, request, cleanup, is_optional=is_optional)
        elif index == 0:
            value = _input_value(_default_input(request), request, cleanup, is_optional=is_optional)
        elif is_optional or parameter.kind is parameter.VAR_POSITIONAL:
            continue
        else:
            raise WebbenchError(f"it asks for `{name}`, which is neither an option nor one of {', '.join(INPUTS)}")
        if parameter.kind in (parameter.POSITIONAL_ONLY, parameter.VAR_POSITIONAL):
            arguments.append(value)
        elif value is not None or not is_optional:
            keywords[name] = value
    return arguments, keywords


def _default_input(request: Request) -> str:
    """Return the name of the input that a first parameter gets if its own name asks for none."""
    if request.data is None:
        return "query"
    if is_binary(request.data, request.case.suffix):
        return "path"
    return "text"


def _input_value(name: str, request: Request, cleanup: ExitStack, *, is_optional: bool) -> object:
    """Return the value of one of `INPUTS`. A `path` may be that of a temporary file, which `cleanup` removes."""
    case = request.case
    if name == "case":
        return case
    if name in ("url", "page", "query"):
        return getattr(case, name)
    if request.data is None:
        if is_optional:
            return None
        raise WebbenchError(f"it asks for `{name}`, but this case has only a query")
    if name == "data":
        return request.data
    if name == "path":
        return request.path or cleanup.enter_context(_temporary_file(request.data, case.suffix))
    return decode(request.data, case.suffix)


@contextmanager
def _temporary_file(data: bytes, suffix: str) -> Iterator[Path]:
    import tempfile

    with tempfile.TemporaryDirectory(prefix="webbench-") as folder:
        path = Path(folder, f"source{suffix}")
        path.write_bytes(data)
        yield path
