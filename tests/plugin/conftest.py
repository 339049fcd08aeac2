"""The projects that the plugin's tests start from."""

import pytest
from samples import SHORT_MARKDOWN, SHORT_PAGE


@pytest.fixture
def suite(project):
    """Two fixtures: `good` passes, and `bad` has lost a word."""
    project.write(
        {
            "fixtures/good/source.html": SHORT_PAGE,
            "fixtures/good/expected.md": SHORT_MARKDOWN,
            "fixtures/good/expected.yaml": "tags: [news]\nrules:\n  - {type: absent, text: Menu, id: no-menu}\n",
            "fixtures/bad/source.html": SHORT_PAGE.replace("<b>not</b> ", ""),
            "fixtures/bad/expected.md": SHORT_MARKDOWN,
        }
    )
    return project


@pytest.fixture
def snapshotted(project):
    """Two fixtures with snapshots. Each has a known fault, and `b` a new one as well."""
    for name, month in {"a": "May", "b": "June"}.items():
        project.write(
            {
                f"{name}/source.html": f"<p>The <b>night</b> ferry returns in {month}.</p>",
                f"{name}/expected.md": "The night ferry returns in May.",
                f"{name}/snapshot.md": "The **night** ferry returns in May.\n",
            }
        )
    return project
