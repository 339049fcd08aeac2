"""The child process in which an isolated extractor lives."""

import os
import signal
import sys
from multiprocessing.connection import Connection


def _die_with_parent() -> None:
    """Standard input is a pipe that only pytest holds open. A process of its own watches it, since ours may hang in C."""
    if (helper := os.fork()) == 0:
        if os.fork() == 0:
            os.closerange(1, 1024)
            os.read(0, 1)
            os.killpg(0, signal.SIGKILL)
        os._exit(0)
    os.waitpid(helper, 0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)


def serve(descriptor: int) -> None:
    _die_with_parent()
    os.set_inheritable(descriptor, False)
    from .calling import call, describe, load

    with Connection(descriptor) as parent:
        sys.path[:], spec, base = parent.recv()
        try:
            function, options = load(spec, base)
        except (Exception, SystemExit) as error:
            parent.send(f"the extractor could not be loaded: it {describe(error)}")
            return
        parent.send(None)
        while request := parent.recv():
            parent.send(call(function, options, spec.format, request))
