"""A trial's first attempt, made in another thread while earlier trials are judged."""

from concurrent.futures import CancelledError, Executor
from contextlib import suppress
from contextvars import Context
from threading import Event

from ..extractors.attempt import Attempt
from ..extractors.cancelling import cancel_on
from ..extractors.extractor import no_fixtures
from ..inputs.environment import pin_variables
from .case_run import Trial


class Errand:
    """It starts when the executor has a thread free. `size` is that of the source which it holds until then.

    A dataset's reader need not be thread-safe, so all that is wanted of it is read at once, in the calling thread.
    """

    def __init__(self, trial: Trial, executor: Executor) -> None:
        self.trial = trial.prepared()
        self.size = _read_now(self.trial)
        if trial.predecessor and trial.predecessor.extractor.is_saved:
            trial.run_predecessor(no_fixtures)
        self._is_unwanted = Event()
        context = Context()
        context.run(pin_variables)
        context.run(cancel_on, self._is_unwanted)
        self._future = executor.submit(context.run, _extract, self.trial)

    def result(self) -> tuple[Attempt, list[str]]:
        """Wait for what `Trial.extract` gives."""
        return self._future.result()

    def wait(self, seconds: float) -> None:
        """Give it this long to end, in whichever way."""
        with suppress(CancelledError, TimeoutError):
            self._future.exception(seconds)

    def cancel(self) -> None:
        """If it is under way, its worker is killed and nothing is recorded."""
        self._future.cancel()
        self._is_unwanted.set()


def _extract(trial: Trial) -> tuple[Attempt, list[str]]:
    trial.run_predecessor(no_fixtures)  # first, since this run may record over what it reads
    return trial.extract(no_fixtures)


def _read_now(trial: Trial) -> int:
    """The number of bytes in its source."""
    source = trial.case.source
    if not source or trial.case.problem:
        return 0
    if source.original and trial.mode.recorder:
        source.original()
    return len(source.read())
