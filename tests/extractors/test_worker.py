"""A worker process ends with pytest."""

import signal
import subprocess
import sys

import pytest
from helpers import eventually, is_gone
from samples import dataset

FAULTY = """
    import ctypes, os, pathlib, subprocess, sys, time
    def run(html):
        if html == "raises": raise ValueError("boom")
        if html == "exits": sys.exit(0)
        if html == "hangs": ctypes.PyDLL(None).sleep(600)
        if html == "segfaults": ctypes.string_at(0)
        if html == "vanishes": os._exit(0)
        if html == "mistypes": return {"text": html}
        while html == "floods": print("x" * 10000)
        if html == "spawns":
            pathlib.Path("child.pid").write_text(str(subprocess.Popen(["sleep", "600"]).pid))
            ctypes.PyDLL(None).sleep(600)
        return html
"""


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_stopping_pytest_leaves_no_process(project, how):
    project.write({"ext.py": FAULTY, "d.jsonl": dataset("spawns")})
    pid = project.path / "child.pid"
    command = [sys.executable, "-m", "pytest", "--webbench-extractor=ext:run", "--snapshot-update"]
    with subprocess.Popen(
        command,
        cwd=project.path,
        stdout=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert eventually(lambda: pid.exists() and pid.read_text())
        process.send_signal(how)
    assert process.returncode != 0
    assert eventually(lambda: is_gone(pid.read_text()))
    assert set(project.files()) == {"ext.py", "d.jsonl", "child.pid"}
