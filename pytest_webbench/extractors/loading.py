"""From a spec to the function that is called for each case."""

from functools import reduce
from importlib import import_module
from pathlib import Path
from typing import Any

from ..errors import WebbenchError
from ..settings.schema import Spec
from .adapters import ADAPTERS
from .calling import Catchable, Function
from .command import command


def load(spec: Spec, base: Path) -> tuple[Function, dict[str, Any]]:
    """The callable of a command, an adapter or an import path, and the options that are left to pass it."""
    if spec.spec.startswith("cmd:"):
        return command(spec, base), {}
    with Catchable():
        if adapter := ADAPTERS.get(spec.spec):
            return adapter.build(**spec.options), {}
        module, _, name = spec.spec.partition(":")
        function = reduce(getattr, name.split("."), import_module(module))
    if not callable(function):
        raise WebbenchError(f"{spec.spec} is not callable")
    return function, spec.options
