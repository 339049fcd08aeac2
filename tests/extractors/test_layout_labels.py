"""The labels in ParseBench's saved layout results."""

import json

import pytest

from pytest_webbench.errors import InputError
from pytest_webbench.extractors import parsebench_results


def as_predictions(label):
    return {"predictions": [{"bbox": [10, 10, 60, 30], "label": label}], "image_width": 100, "image_height": 100}


def as_layout_pages(label):
    box = {"x": 0.1, "y": 0.1, "w": 0.5, "h": 0.2, "label": label}
    return {"layout_pages": [{"page_number": 1, "items": [{"type": "text", "layout_segments": [box]}]}]}


def labels_read(folder, **output):
    path = folder / "page.result.json"
    path.write_text(json.dumps({"output": output}))
    return [element.label for element in parsebench_results.read(path).elements]


@pytest.mark.parametrize("shape", [as_predictions, as_layout_pages])
@pytest.mark.parametrize(
    ("model", "label", "wanted"),
    [
        ("yolo_doclaynet", "8", "Table"),
        ("yolo_doclaynet", 0, "Caption"),
        ("surya_layout", "8", "Section-header"),
        ("qwen3_vl_8b", "4", "Page-footer"),
        ("chandra", "4", "Page-header"),
        ("docling_layout_heron", "16", "Key-Value Region"),
        ("layout_v3", "11", "Document Index"),
        ("ppdoclayout_plus_l", "6", "Caption"),
        ("llamaparse", "abstract", "Text"),
        (None, "figure_title", "Caption"),
        (None, "field_key", "Text"),
        (None, "Flowchart", "Picture"),
        ("dots_ocr", "SectionHeader", "Section-header"),
        ("chunkr", "PageNumber", "Text"),
        (None, "page_number", "Page-footer"),
        (None, "marginalia", "Marginalia"),
    ],
)
def test_a_label_is_read_as_its_model_means_it(tmp_path, shape, model, label, wanted):
    assert labels_read(tmp_path, model=model, **shape(label)) == [wanted]


@pytest.mark.parametrize("shape", [as_predictions, as_layout_pages])
@pytest.mark.parametrize(
    ("model", "label", "said"),
    [
        ("new_detector", "8", "the label 8 is a number, and the numbers of the model 'new_detector' are not known"),
        (None, 8, "the label 8 is a number, and no model is named"),
        ("yolo_doclaynet", "11", "the model 'yolo_doclaynet' has no label 11"),
        ("yolo_doclaynet", "-1", "the model 'yolo_doclaynet' has no label -1"),
    ],
)
def test_a_number_of_unknown_meaning_is_an_error(tmp_path, shape, model, label, said):
    with pytest.raises(InputError, match=f"page.result.json: {said}"):
        labels_read(tmp_path, model=model, **shape(label))


def test_a_region_saved_in_both_shapes_counts_once(tmp_path):
    assert labels_read(tmp_path, **as_predictions("table"), **as_layout_pages("table")) == ["Table"]
