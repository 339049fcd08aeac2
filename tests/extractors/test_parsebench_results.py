"""The regions in ParseBench's saved results."""

import json

import pytest

from pytest_webbench.extraction import Element, Margins
from pytest_webbench.extractors import parsebench_results

BOX = {"x": 0.25, "y": 0.5, "w": 0.5, "h": 0.25}


def read(folder, item):
    page = {"page_number": 2, "width": 200, "height": 400, "page_header_markdown": "Top", "items": [item]}
    path = folder / "page.result.json"
    path.write_text(json.dumps({"output": {"layout_pages": [page]}, "latency_in_ms": 7}))
    return parsebench_results.read(path)


@pytest.mark.parametrize("box", [BOX, {"x": 50, "y": 200, "w": 100, "h": 100}], ids=["fractions", "page units"])
def test_a_box_is_read_as_fractions_of_its_page(tmp_path, box):
    extraction = read(tmp_path, {"md": "Boats", "bbox": box})
    assert extraction.elements == [Element("Text", (0.25, 0.5, 0.5, 0.25), "Boats", 2)]
    assert (extraction.margins, extraction.latency_ms) == ([Margins(2, "Top", "")], 7)


@pytest.mark.parametrize(
    ("item", "texts"),
    [
        pytest.param({"type": "table", "md": "|a|", "html": "<table>", "bbox": BOX}, ["<table>"], id="table"),
        pytest.param(
            {
                "md": "abcd",
                "layout_segments": [BOX | {"start_index": start, "end_index": start + 1} for start in (0, 2)],
            },
            ["ab", "cd"],
            id="segments",
        ),
    ],
)
def test_a_region_has_its_own_text(tmp_path, item, texts):
    assert [element.text for element in read(tmp_path, item).elements] == texts
