"""The environment variables that hold for an extraction, in whichever thread it runs.

`os.environ` cannot be read while another thread changes it, which pytest does for every test.
"""

import os
from contextvars import ContextVar

_pinned: ContextVar[dict[str, str] | None] = ContextVar("environment", default=None)


def pin_variables() -> None:
    """Make `variables` return, in the current context, the environment as it is at this moment."""
    _pinned.set(dict(os.environ))


def variables() -> dict[str, str]:
    """Return the environment variables that were pinned, or else those of the process."""
    pinned = _pinned.get()
    if pinned is None:
        return dict(os.environ)
    return pinned
