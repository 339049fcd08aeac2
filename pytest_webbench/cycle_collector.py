"""Holding back Python's cycle collector during work that makes many objects and no cycles for it to find."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

# Python looks for cycles after 700 new objects, which takes a fifth of the time of a command that reads documents.
_OBJECTS_PER_COLLECTION = 100_000


@contextmanager
def paused() -> Iterator[None]:
    """Keep the collector from running, for a task of bounded size."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def slowed() -> Iterator[None]:
    """Let the collector run only now and then, for a task of any length."""
    thresholds = gc.get_threshold()
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
