"""Starting a worker process. This module is light, so that one can start while the plugin is still being imported."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from multiprocessing.connection import Pipe
from pathlib import Path

_START = """
import sys
sys.path.append(sys.argv.pop())
from pytest_webbench.extractors.worker import serve
serve(int(sys.argv.pop()))
"""


class Process:
    """It leads a process group of its own, so that whatever it starts can be killed with it."""

    def __init__(self) -> None:
        self.connection, theirs = Pipe()
        with theirs:
            options = ["-P", "-u", "-X", "faulthandler", "-c", _START]
            self.child = subprocess.Popen(
                [sys.executable, *options, str(theirs.fileno()), str(Path(__file__).parents[2])],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                bufsize=0,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )

    def kill(self) -> None:
        if not self.connection.closed:
            with suppress(OSError):
                os.killpg(self.child.pid, signal.SIGKILL)
            with self.connection, self.child:  # closes the pipes, and waits
                pass
