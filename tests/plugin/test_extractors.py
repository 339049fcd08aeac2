"""The extractors of a run."""

import os

from helpers import is_gone
from samples import dataset


def test_folders_with_the_same_spec_share_one_extractor(project):
    project.write({"ext.py": "import os\ndef run(html): return str(os.getpid())"})
    for name in "ab":
        project.write({f"{name}/source.md": "Boats.", f"{name}/webbench.yaml": "skip: [order]"})
    project.run("a", "b", "--snapshot-update", extractor="ext:run")
    worker_pid = project.files()["a/snapshot.md"]
    assert worker_pid == project.files()["b/snapshot.md"]
    assert int(worker_pid) != os.getpid()
    assert is_gone(str(int(worker_pid)))


def test_a_conftest_that_is_loaded_late_can_name_an_extractor(project):
    project.write({"a/d.jsonl": dataset("first"), "a/webbench.yaml": "extractor: column:html"})
    project.write({"b/d.jsonl": dataset("second"), "b/webbench.yaml": "extractor: mine"})
    project.write({"b/conftest.py": "def pytest_webbench_extractors(): return {'mine': lambda html: html}"})
    run = project.run()
    assert (run.code, list(run.verdicts)) == (0, ["first", "second"])
