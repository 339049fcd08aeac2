"""Starting a worker process. This module is light, so that one can start while the plugin is still being imported."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from multiprocessing.connection import Pipe
from pathlib import Path

from ..inputs.environment import variables

# No current folder on the import path, no buffering of what it prints, and a traceback if it crashes in C.
_PYTHON_FLAGS = ("-P", "-u", "-X", "faulthandler")
_START_SCRIPT = """
import sys
sys.path.append(sys.argv.pop())
from pytest_webbench.extractors.worker import serve
serve(int(sys.argv.pop()))
"""


class WorkerProcess:
    """A worker process and the connection to it.

    It leads a process group of its own, so that whatever it starts can be killed with it.
    """

    def __init__(self) -> None:
        self.connection, child_end = Pipe()
        package_home = Path(__file__).parents[2]
        with child_end:
            self.child = subprocess.Popen(
                [sys.executable, *_PYTHON_FLAGS, "-c", _START_SCRIPT, str(child_end.fileno()), str(package_home)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                bufsize=0,
                env=variables(),
                pass_fds=[child_end.fileno()],
                start_new_session=True,
            )

    def kill(self) -> None:
        """Kill the whole group. A second call does nothing."""
        if not self.connection.closed:
            with suppress(OSError):
                os.killpg(self.child.pid, signal.SIGKILL)
            with self.connection, self.child:  # closes the pipes, and waits
                pass
