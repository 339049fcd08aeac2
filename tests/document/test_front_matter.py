"""The keys and values that may open a Markdown file."""

import pytest

from pytest_webbench.document import Document

CASES = {
    "YAML": ("---\nb: '1'\na: [x, y]\n---", "yaml", ['a: ["x", "y"]', "b: 1"]),
    "TOML": ("+++\nb = 1\na = 'x'\n+++", "toml", ["a: x", "b: 1"]),
    "not valid": ("---\nb: x: y\n\na: 'z'\n---", "", ["a: z", "b: x: y"]),
    "an alias": ("---\na: &x 1\nb: *x\n---", "", ["a: &x 1", "b: *x"]),
    "text between rules": ("---\nJust text\n---", "", []),
}


@pytest.mark.parametrize(("head", "language", "lines"), CASES.values(), ids=CASES)
def test_entries(head, language, lines):
    *blocks, body = Document(f"{head}\n\nBody").blocks
    entries = [(block.text, block.language) for block in blocks if block.kind == "front matter"]
    assert (entries, body.text) == ([(line, language) for line in lines], "Body")
