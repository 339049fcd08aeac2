"""The child process in which an isolated extractor lives."""

import atexit
import os
import signal
import sys
from multiprocessing.connection import Connection
from typing import Any

from ..inputs.quoting import printable

_CLOSED_DESCRIPTORS = 1024  # the watcher closes those below this; it would keep a higher one open


def serve(descriptor: int) -> None:
    """Answer pytest over the connection with this file descriptor.

    The first message has the import path, the spec, its folder and any options for coverage. It is answered with why
    the spec cannot be loaded, or None. Each further one is a request, answered with an attempt.
    None asks the worker to end.
    """
    _die_with_parent()
    os.set_inheritable(descriptor, False)
    for stream in (sys.stdout, sys.stderr):  # pytest reads both as UTF-8, whatever the console's encoding
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    from ..cases.model import decode
    from ..inputs.secrets import secrets_in_environment
    from .calling import call
    from .coverage import start_coverage

    decode(b"", ".html")  # so that its imports are neither timed nor waited for
    parent = Connection(descriptor)
    last_environment = dict(os.environ)

    def receive() -> Any:
        """Return pytest's next message, and apply the environment sent with it, which a fixture may have changed."""
        nonlocal last_environment
        environment, message = parent.recv()
        for name in last_environment.keys() - environment.keys():
            os.environ.pop(name, None)
        os.environ.update(environment.items() - last_environment.items())
        last_environment = environment
        return message

    def send(answer: object) -> None:
        """Send an answer with this environment's secrets, which the extractor may have loaded from a .env file."""
        parent.send((secrets_in_environment(), answer))

    search_path, spec, base, coverage_options = receive()
    sys.path[:] = search_path
    if coverage_options:
        start_coverage(coverage_options)
    from .loading import load, load_failure, stays_loaded

    try:
        function, options = load(spec, base)
    except (Exception, SystemExit) as error:
        send(printable(load_failure(error)))
        return
    send(None)
    pid = os.getpid()
    is_first_call = stays_loaded(spec)
    while request := receive():
        attempt = call(function, options, spec.format, request)
        attempt.is_first_call = is_first_call
        is_first_call = False
        if os.getpid() != pid:  # the extractor forked, and a second answer would be taken for the next case's
            os._exit(0)
        send(attempt)
    atexit._run_exitfuncs()  # the rest of an orderly exit only takes time
    send(None)


def _die_with_parent() -> None:
    """Arrange for this process group to be killed when pytest ends.

    Standard input is a pipe that only pytest holds open. A process of its own watches it, since ours may hang in C.
    """
    child_pid = os.fork()
    if child_pid == 0:
        if os.fork() == 0:  # a grandchild, so that an extractor which waits for its children does not wait for it
            os.closerange(1, _CLOSED_DESCRIPTORS)
            os.read(0, 1)
            os.killpg(0, signal.SIGKILL)
        os._exit(0)
    os.waitpid(child_pid, 0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
