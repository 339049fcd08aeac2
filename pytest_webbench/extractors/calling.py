"""Calling an extractor with the inputs that it asks for by name."""

import inspect
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from msgspec import Struct

from ..cases.model import BINARY_SUFFIXES, CaseInput, decode
from ..errors import WebbenchError
from ..extraction import as_extraction, read_json
from ..inputs.quoting import printable
from .attempt import Attempt
from .tracebacks import explain

Function = Callable[..., Any]
INPUTS = ("html", "text", "data", "path", "url", "page", "query", "case")


class Request(Struct):
    case: CaseInput
    data: bytes | None
    path: Path | None


class _Carrier(Exception):
    """Carries a tool's `BaseException`, as its cause, to the handlers of ordinary exceptions."""


class Catchable:
    """Some tools derive their errors from `BaseException`. Only an interrupt and pytest's outcomes may stop a test."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, frames: object) -> None:
        if error is None or isinstance(error, Exception | SystemExit | KeyboardInterrupt):
            return
        is_outcome = any(base.__module__ == "_pytest.outcomes" for base in type(error).__mro__)
        if not is_outcome:
            raise _Carrier from error


def call(function: Function, options: dict[str, Any], format: str, request: Request, *, catch: bool = True) -> Attempt:
    start = None
    try:
        with Catchable(), ExitStack() as cleanup:
            arguments, keywords = _bind(function, options, request, cleanup)
            start = time.perf_counter()
            value = function(*arguments, **keywords, **options)
            if inspect.isawaitable(value):
                value = _event_loop().run_until_complete(value)
            latency = since(start)
        if format == "json" and isinstance(value, str | dict):
            value = read_json(value)
        return Attempt(as_extraction(value, "markdown" if format == "json" else format), None, latency)  # type: ignore[arg-type]
    except (Exception, SystemExit) as error:
        if not catch:
            raise
        return Attempt(None, printable(f"the extractor {describe(error)}"), start and since(start))


def since(start: float) -> float:
    return (time.perf_counter() - start) * 1000


def describe(error: BaseException) -> str:
    """What happened and where, to follow a subject such as "the extractor"."""
    if isinstance(error, _Carrier) and error.__cause__ is not None:
        return explain(error.__cause__)
    return explain(error)


@cache
def _event_loop() -> Any:
    """One for the process, so that an extractor can keep a client between cases."""
    import asyncio
    import atexit

    loop = asyncio.new_event_loop()
    atexit.register(loop.close)
    return loop


def _bind(
    function: Function, options: dict[str, Any], request: Request, cleanup: ExitStack
) -> tuple[list[Any], dict[str, Any]]:
    def supply(name: str, is_optional: bool) -> object:
        case = request.case
        if name in ("url", "page", "query", "case"):
            return case if name == "case" else getattr(case, name)
        if request.data is None:
            if is_optional:
                return None
            raise WebbenchError(f"it asks for `{name}`, but this case has only a query")
        if name == "path":
            return request.path or cleanup.enter_context(_temporary(request.data, case.suffix))
        return request.data if name == "data" else decode(request.data, case.suffix)

    usual = "query" if request.data is None else "path" if request.case.suffix in BINARY_SUFFIXES else "text"
    arguments, keywords = [], {}
    for index, parameter in enumerate(inspect.signature(function).parameters.values()):
        name, kind = parameter.name, parameter.kind
        if name in options or kind is parameter.VAR_KEYWORD:
            continue
        if name in INPUTS or index == 0:
            value = supply(name if name in INPUTS else usual, parameter.default is not parameter.empty)
            if kind in (parameter.POSITIONAL_ONLY, parameter.VAR_POSITIONAL):
                arguments.append(value)
            elif value is not None or parameter.default is parameter.empty:
                keywords[name] = value
        elif parameter.default is parameter.empty and kind is not parameter.VAR_POSITIONAL:
            raise WebbenchError(f"it asks for `{name}`, which is neither an option nor one of {', '.join(INPUTS)}")
    return arguments, keywords


@contextmanager
def _temporary(data: bytes, suffix: str) -> Iterator[Path]:
    import tempfile

    with tempfile.TemporaryDirectory(prefix="webbench-") as folder:
        (path := Path(folder, f"source{suffix}")).write_bytes(data)
        yield path
