"""Ending an extraction that runs in another thread, where no interrupt arrives."""

from contextvars import ContextVar
from threading import Event

POLL_SECONDS = 0.1  # nothing waits for longer than this without looking whether it is still wanted

_signal: ContextVar[Event | None] = ContextVar("cancellation", default=None)


class Cancelled(BaseException):
    """Like an interrupt, it is no failure of the extractor, and must never be recorded as one."""


def cancel_on(signal: Event) -> None:
    """Have the extractions of the present context end once this is set."""
    _signal.set(signal)


def raise_if_cancelled() -> None:
    signal = _signal.get()
    if signal and signal.is_set():
        raise Cancelled
