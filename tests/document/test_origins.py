"""Each piece of text knows where it stands in its content."""

import pytest
from generator import SPELLINGS, Doc, render
from hypothesis import given
from hypothesis import strategies as st

import pytest_webbench as wb
from pytest_webbench.document import Document
from pytest_webbench.document.model import Container

MARKDOWN = """\
---
title: Tides
---

# Café &amp; quay

Costs $x^2$ or **more
than** TARGET1, they say.

> - one
>   - TARGET2

| a | b |
|---|---|
| é | TARGET3 |

```
TARGET4()
```
"""
HTML = """\
<html><body>
<div class="story wide"><p>Caf&eacute;
and <b>TARGET1</b></p>
TARGET2</div>
<table><tr><td id=fee>TARGET3</td></tr></table>
"""


def origin_of(word, content, format):
    """As the finding for a change of that word gives it."""
    (finding,) = wb.compare(wb.Extraction(content, format), wb.Extraction(content.replace(word, "X" + word), format))
    assert finding.actual_at == finding.expected_at
    return finding.expected_at


@pytest.mark.parametrize("raw_html", ["", "\n<div>Raw <i>HTML</i> takes another way.</div>\n"])
@pytest.mark.parametrize(("word", "line"), [("TARGET1", 8), ("TARGET2", 11), ("TARGET3", 15), ("TARGET4", 18)])
def test_in_markdown(word, line, raw_html):
    assert origin_of(word, MARKDOWN + raw_html, "markdown") == (MARKDOWN.index(word), line, None)


@pytest.mark.parametrize(
    ("word", "line", "element"), [("TARGET1", 3, "p"), ("TARGET2", 4, "div.story"), ("TARGET3", 5, "td#fee")]
)
def test_in_html(word, line, element):
    assert origin_of(word, HTML, "html") == (HTML.index(word), line, element)


def test_in_plain_text():
    assert origin_of("TARGET", "One.\n\nTwo\nand TARGET.", "text") == (14, 4, None)


@given(st.integers(0, 50), st.lists(st.sampled_from(sorted(set(SPELLINGS) - {"nfd", "entities"})), max_size=5))
def test_every_block_leads_back_to_its_first_word(seed, spellings):
    content, format = render(Doc(seed), spellings)
    document = Document(content.replace("\r", ""), format)
    for text in document.texts:
        if text.text[:1].isalnum():
            assert document.content[document.origin(text, 0).offset] == text.text[0]


def outline(nodes):
    return [{node.kind: outline(node.children)} if isinstance(node, Container) else node.kind for node in nodes]


def test_items_and_cells_hold_blocks():
    document = Document(
        "- one\n\n  ```\n  two\n  ```\n\n<table><tr><td><h2>Three</h2><ul><li>four</ul></td></tr></table>"
    )
    assert outline(document.tree) == [{"list": [{"item": ["paragraph", "code"]}]}, "table"]
    assert outline(document.tables[0].rows[0][0].children) == ["heading", {"list": [{"item": ["paragraph"]}]}]
