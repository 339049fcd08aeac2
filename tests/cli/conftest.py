"""A run with outputs of every verdict, for `review`, `show` and `accept`."""

import pytest
from helpers import run_on
from samples import ALL, FAULTS, PAGE, A, B, C, D, E, article, text

BOXED = article(A, B, C, D, f"<div class=box>{E}</div>", after="<div class=note>Mind the step</div>")
CASES = {
    "cut": (PAGE, ALL, text(A, B, D)),
    "digit": (PAGE, ALL, FAULTS["digit"]),
    "box": (BOXED, ALL, text(ALL, E)),
    "both": (BOXED, text(ALL, "Mind the step"), text(E, ALL)),
    "mended": (PAGE, FAULTS["glued"], ALL),
    "same": (PAGE, ALL, ALL),
}
EXTRACTOR = """
    from pathlib import Path
    def extract(case):
        with open("calls.log", "a") as log:
            print(case.name, file=log)
        return Path(f"out/{case.name}.md").read_text()
"""


@pytest.fixture
def suite(project):
    """The project after that run, which is `last`."""

    def accepted():
        """Return the cases whose new output has become their snapshot."""
        stored = {name: (project.path / f"c/{name}/snapshot.md").read_text() for name in CASES if name != "same"}
        return {name for name, snapshot in stored.items() if snapshot == CASES[name][2]}

    def cause(label):
        (cause_id,) = [cause["id"] for cause in project.last.summary["causes"] if cause["label"] == label]
        return cause_id

    project.write({"mill.py": EXTRACTOR, "pytest.ini": "[pytest]"})
    project.last = run_on(project, {name: ("source.html", *files) for name, files in CASES.items()})
    project.accepted, project.cause = accepted, cause
    return project
