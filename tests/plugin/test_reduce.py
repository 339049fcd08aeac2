"""The run that `webbench reduce` starts."""

from pathlib import Path

import pytest

from pytest_webbench.run.reduce import Job, read_reply, write_job


def reply_to(project, case, *flags, extractor_name=None):
    project.write(
        {"ext.py": "def run(html): return html if len(html) < 9 else 1 / 0", "webbench.yaml": "isolate: false"}
    )
    project.write({"a/source.html": "<p>The ferry is late.</p><p>So is the bus.</p>", "a/expected.md": "Late."})
    job = Job(case=case, finding=1, most_calls=5, name="small", to=None, extractor_name=extractor_name, good=None)
    write_job(project.scratch, job)
    project.run(f"--webbench-reduce={project.scratch}", *flags)
    return read_reply(project.scratch)


def test_the_named_extractors_fault_becomes_a_fixture_whatever_is_deselected(project):
    flags = ["--webbench-extractor=good=builtin", "--webbench-extractor=bad=ext:run", "-k", "nothing"]
    reduced = reply_to(project, "a", *flags, extractor_name="bad").reduced
    assert "ZeroDivisionError" in reduced.failure
    assert (Path(reduced.folder) / "source.html").is_file()


@pytest.mark.parametrize(("case", "said"), [("a", "say which extractor"), ("absent", "absent")])
def test_a_job_that_names_no_one_run_is_refused(project, case, said):
    refused = reply_to(project, case, "--webbench-extractor=good=builtin", "--webbench-extractor=bad=ext:run").refused
    assert (said in refused.reason, refused.lacks_the_case) == (True, True)
