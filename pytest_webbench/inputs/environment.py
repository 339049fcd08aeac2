"""The environment variables that hold for an extraction, in whichever thread it runs.

`os.environ` cannot be read while another thread changes it, which pytest does for every test.
"""

import os
from contextvars import ContextVar

_pinned: ContextVar[dict[str, str] | None] = ContextVar("environment", default=None)


def pin_variables() -> None:
    """From now on, the present context sees the variables as they are at this moment."""
    _pinned.set(dict(os.environ))


def variables() -> dict[str, str]:
    """Those that were pinned, or else the process's own."""
    pinned = _pinned.get()
    if pinned is None:
        return dict(os.environ)
    return pinned
