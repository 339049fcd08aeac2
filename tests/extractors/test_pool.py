"""A hang or a crash costs one case."""

from helpers import is_gone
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


def test_a_fault_costs_one_case_and_stays_in_the_mean(project):
    said = {
        "raises": "raised ValueError: boom (ext.py:4)",
        "exits": "raised SystemExit",
        "hangs": "timed out after 1 s",
        "segfaults": "signal 11",
        "vanishes": "exited with code 0",
        "mistypes": "returned dict",
        "floods": "timed out",
        "spawns": "timed out",
    }
    project.write({"ext.py": FAULTY, "d.jsonl": dataset("first", *said, "last")})
    run = project.run("--webbench-timeout=1", "--webbench-score-only", extractor="ext:run")
    assert run.failed == {f"{name}::extract" for name in said}
    assert all(text in run.case(name)["error"].partition("\n")[0] for name, text in said.items())
    assert (run.metrics["text_edit"], run.metrics["success_rate"]) == (0.2, 0.2)
    assert run.case("hangs")["metrics"]["latency_ms"] >= 1000
    assert len(run.text) < 30_000
    assert is_gone((project.path / "child.pid").read_text())
    assert project.run("d.jsonl::raises::omission", extractor="ext:run").code == 1
