"""launch.py COMMAND... runs it in silence, and prints its exit code, its seconds, its CPU seconds and its peak in KiB.

A process's peak counts its parent's memory at the fork, so that parent must be as small as this one.
"""

import os
import sys
import time

silence = [(os.POSIX_SPAWN_OPEN, descriptor, os.devnull, os.O_RDWR, 0) for descriptor in range(3)]
start = time.perf_counter()
child = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=silence)
_, status, usage = os.wait4(child, 0)
print(os.waitstatus_to_exitcode(status), time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
