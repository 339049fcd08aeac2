"""The workers of one extractor, shared among threads."""

from contextlib import ExitStack, suppress
from queue import Empty, LifoQueue

from .attempt import Attempt
from .calling import Request
from .cancelling import POLL_SECONDS, raise_if_cancelled
from .isolation import Isolated


class Pool:
    """Each worker serves one call at a time, and has no process until its first."""

    def __init__(self, workers: list[Isolated]) -> None:
        self._workers = workers
        # The last to finish is the next to be used, so another process starts only when all the running ones are busy.
        self._idle: LifoQueue[Isolated] = LifoQueue()
        for worker in workers:
            self._idle.put(worker)

    def run(self, request: Request, timeout: float) -> Attempt:
        """The wait for an idle worker counts neither as latency nor against the timeout."""
        worker = self._take()
        try:
            return worker.run(request, timeout)
        finally:
            self._idle.put(worker)

    def _take(self) -> Isolated:
        while True:
            raise_if_cancelled()
            with suppress(Empty):
                return self._idle.get(timeout=POLL_SECONDS)

    def close(self) -> None:
        """End every worker, even if an interrupt comes in between."""
        with ExitStack() as closing:
            for worker in self._workers:
                closing.callback(worker.close)
