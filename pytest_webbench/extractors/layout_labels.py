"""Converting tools' own names, numbers and units for page regions to ParseBench's."""

import re
from collections.abc import Sequence

from ..errors import WebbenchError
from ..extraction import Element

# Each of ParseBench's labels, with the other names that tools have for it.
_OTHER_NAMES = {
    "Caption": "figure_title legend",
    "Checkbox-Selected": "",
    "Checkbox-Unselected": "",
    "Code": "algorithm code_block",
    "Document Index": "table_of_contents",
    "Footnote": "",
    "Form": "form_region",
    "Formula": "equation equation_block text_inline_math",
    "Key-Value Region": "field_region",
    "List-item": "list list_group",
    "Page-footer": "footer page_number",
    "Page-header": "header",
    "Picture": "chart figure flowchart graphical_item image seal",
    "Section-header": "heading paragraph_title",
    "Table": "",
    "Text": """abstract aside_text complex_block content empty_value field_heading field_hint field_item field_key
        field_value formula_number grading_scale handwriting handwritten_text line_number link marker number paragraph
        plain_text reference reference_content""",
    "Title": "doc_title",
}
# Where one model means something else by a name.
_MODEL_SPECIFIC_LABELS: dict[tuple[str | None, str], str] = {("chunkr", "PageNumber"): "Text"}

# A detector's classes, in the order in which it numbers them from 0.
_DOCLAYNET = "caption footnote formula list_item page_footer page_header picture section_header table text title"
_DOCLING = f"{_DOCLAYNET} document_index code checkbox_selected checkbox_unselected form key_value_region"
_CLASSES = {
    "anthropic_layout": _DOCLAYNET,
    "chandra": """caption footnote equation_block list_group page_header page_footer image section_header table text
        complex_block code_block form table_of_contents figure""",
    "docling_layout_heron": _DOCLING,
    "docling_layout_heron_101": _DOCLING,
    "docling_layout_old": _DOCLING,
    "gemini_layout": _DOCLAYNET,
    "gemma4_layout": _DOCLAYNET,
    "layout_v3": _DOCLING,
    "openai_layout": _DOCLAYNET,
    "ppdoclayout_plus_l": """paragraph_title image text number abstract content figure_title formula table reference
        doc_title footnote header algorithm footer seal chart formula_number aside_text reference_content""",
    "qwen3_vl_8b": _DOCLAYNET,
    "surya_layout": """caption footnote formula list_item page_footer page_header picture figure section_header table
        form table_of_contents handwriting text text_inline_math code""",
    "yolo_doclaynet": _DOCLAYNET,
}


def _folded(name: str) -> str:
    """Return one spelling for `ListItem`, `list_item` and `List-item`."""
    return re.sub(r"[\s_-]", "", name).lower()


def _labels_by_name() -> dict[str, str]:
    labels = {}
    for label, other_names in _OTHER_NAMES.items():
        for name in (label, *other_names.split()):
            labels[_folded(name)] = label
    return labels


_LABELS = _labels_by_name()


def canonical_label(label: str | int, model: str | None = None) -> str:
    """ParseBench's label for the name or the number that `model` gives a region.

    An unknown name is kept, so that a failing rule can show it. An unknown number would say nothing, and is an error.
    """
    name = str(label).strip()
    if re.fullmatch(r"-?\d+", name):
        name = _class_name(int(name), model)
    if (model, name) in _MODEL_SPECIFIC_LABELS:
        return _MODEL_SPECIFIC_LABELS[model, name]
    return _LABELS.get(_folded(name), name.capitalize())


def from_corners(label: str, corners: Sequence[float], size: Sequence[float], text: str, page: int) -> Element:
    """Return an element from its left, top, right and bottom edges, in the unit of the page's `size`."""
    left, top, right, bottom = corners
    width, height = size
    bbox = (left / width, top / height, (right - left) / width, (bottom - top) / height)
    return Element(canonical_label(label), bbox, text, page)


def _class_name(number: int, model: str | None) -> str:
    """Return the name of the class that a detector gives this number."""
    if not model:
        raise WebbenchError(f"the label {number} is a number, and no model is named that would give it a meaning")
    if model not in _CLASSES:
        raise WebbenchError(
            f"the label {number} is a number, and the numbers of the model {model!r} are not known. "
            f"Save labels as names, or name one of these models: {', '.join(_CLASSES)}"
        )
    names = _CLASSES[model].split()
    if number not in range(len(names)):
        raise WebbenchError(f"the model {model!r} has no label {number}; its labels are 0 to {len(names) - 1}")
    return names[number]
