"""A worker process ends with pytest."""

import signal
import subprocess
import sys
from contextlib import closing

import pytest
from helpers import eventually, is_gone
from samples import dataset

from pytest_webbench.cases.model import Case, Source
from pytest_webbench.extractors.extractor import Extractor
from pytest_webbench.settings.schema import Spec

SPAWNING = """
    import ctypes, pathlib, subprocess
    def run(html):
        pathlib.Path("child.pid").write_text(str(subprocess.Popen(["sleep", "600"]).pid))
        ctypes.PyDLL(None).sleep(600)
"""


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=["interrupt", "kill"])
def test_stopping_pytest_leaves_no_process(project, how):
    project.write({"ext.py": SPAWNING, "d.jsonl": dataset("spawns")})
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


def test_one_worker_follows_pytests_environment_from_case_to_case(tmp_path, monkeypatch):
    (tmp_path / "tool.py").write_text("import os\ndef run(text): return f\"{os.getpid()} {os.environ.get('STAGE')}\"")
    extractor = Extractor(Spec("tool:run"), tmp_path, {}, isolate=True, jobs=2)
    case = Case(name="a", source=Source(".txt", lambda: b""))
    with closing(extractor):
        monkeypatch.setenv("STAGE", "one")
        pid, stage = extractor.run(case, "a", 60).extraction.content.split()
        monkeypatch.delenv("STAGE")
        assert (stage, extractor.run(case, "a", 60).extraction.content) == ("one", f"{pid} None")
    assert is_gone(pid)
