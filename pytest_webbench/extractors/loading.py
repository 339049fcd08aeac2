"""From a spec to the function that is called for each case."""

from importlib import import_module
from pathlib import Path
from typing import Any

from ..errors import WebbenchError
from ..settings.schema import Spec
from .adapters import ADAPTERS
from .calling import CatchBaseExceptions, Function, describe
from .programs import WorkerProgram, command


def load(spec: Spec, base: Path) -> tuple[Function, dict[str, Any]]:
    """Return the function of a command, a worker, an adapter or an import path, and the options left to pass it."""
    if spec.spec.startswith("cmd:"):
        return command(spec, base), {}
    if spec.spec.startswith("worker:"):
        return WorkerProgram(spec, base), {}
    with CatchBaseExceptions():
        if adapter := ADAPTERS.get(spec.spec):
            return adapter.build(**spec.options), {}
        module, _, dotted_name = spec.spec.partition(":")
        target: object = import_module(module)
        for name in dotted_name.split("."):
            target = getattr(target, name)
    if not callable(target):
        raise WebbenchError(f"{spec.spec} is not callable")
    return target, spec.options


def stays_loaded(spec: Spec) -> bool:
    """Whether what an extractor loads for one case serves the next. A command starts anew for each."""
    return not spec.spec.startswith("cmd:")


def load_failure(error: BaseException) -> str:
    """Return the message for an error that `load` raised, which is the same in this process and in a worker."""
    return f"the extractor could not be loaded: it {describe(error)}"
