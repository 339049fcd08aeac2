"""What a page's annotations add to its text layer: links, the values of form fields, and notes."""

import ctypes
import math
from collections.abc import Callable
from typing import Any, NamedTuple

from pypdfium2 import raw

from . import calls
from .words import Link, PdfBox

_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_PASSWORD = 1 << 13  # a flag of a text field, in ISO 32000


class FieldValue(NamedTuple):
    box: PdfBox
    text: str


class Annotations(NamedTuple):
    links: list[Link]
    values: list[FieldValue]  # that a viewer shows in the text fields
    text_markups: list[PdfBox]  # highlights, underlines and the like
    other_texts: list[str]  # notes, choices and the names of fields, which a parser may write or not


def annotations_of(page: Any, form: Any) -> Annotations:
    """Return a page's annotations. `form` is the document's form environment, or None if it has no form."""
    found = Annotations([], [], [], [])
    for index in range(raw.FPDFPage_GetAnnotCount(page.raw)):
        annotation = raw.FPDFPage_GetAnnot(page.raw, index)
        subtype = raw.FPDFAnnot_GetSubtype(annotation)
        if subtype == raw.FPDF_ANNOT_LINK:
            address = _address(page.pdf.raw, annotation)
            found.links.extend(Link(box, address) for box in _boxes(annotation))
        elif subtype == raw.FPDF_ANNOT_WIDGET and form:
            _add_field(found, form, annotation)
        else:
            found.text_markups.extend(_boxes(annotation))
            found.other_texts.extend(
                _text(raw.FPDFAnnot_GetStringValue, annotation, key) for key in (b"Contents", b"V")
            )
        raw.FPDFPage_CloseAnnot(annotation)
    return found


def _add_field(found: Annotations, form: Any, widget: Any) -> None:
    value = _text(raw.FPDFAnnot_GetFormFieldValue, form, widget)
    is_typed = raw.FPDFAnnot_GetFormFieldType(form, widget) == raw.FPDF_FORMFIELD_TEXTFIELD
    is_seen = (
        not raw.FPDFAnnot_GetFlags(widget) & _UNSEEN and not raw.FPDFAnnot_GetFormFieldFlags(form, widget) & _PASSWORD
    )
    box = _rectangle(widget)
    if is_typed and is_seen and box.area and value.strip():
        found.values.append(FieldValue(box, " ".join(value.split())))
    else:
        found.other_texts.append(value)
    for getter in (raw.FPDFAnnot_GetFormFieldName, raw.FPDFAnnot_GetFormFieldAlternateName):
        found.other_texts.append(_text(getter, form, widget))


def _text(getter: Callable[..., int], *subject: Any) -> str:
    """Return the string of one of pdfium's getters, which first tells its size in bytes of UTF-16."""
    size = getter(*subject, None, 0)
    buffer = calls.buffer_of(raw.FPDF_WCHAR, math.ceil(size / 2))  # `ctypes.cast` would make a reference cycle
    getter(*subject, buffer, size)
    return bytes(buffer)[:size].decode("utf-16-le", "replace").rstrip("\0")


def _address(document: Any, annotation: Any) -> str:
    action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(annotation))
    size = raw.FPDFAction_GetURIPath(document, action, None, 0)
    buffer = calls.buffer_of(ctypes.c_char, size + 1)
    raw.FPDFAction_GetURIPath(document, action, buffer, size)
    return bytes(buffer.value).decode(errors="replace").strip()


def _rectangle(annotation: Any) -> PdfBox:
    rect = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(annotation, rect)
    return _box([rect.left, rect.right], [rect.top, rect.bottom])


def _boxes(link: Any) -> list[PdfBox]:
    """Return where a link is. One that runs over several lines may have a box for each."""
    boxes, quad = [], raw.FS_QUADPOINTSF()
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(link)):
        raw.FPDFAnnot_GetAttachmentPoints(link, index, quad)
        boxes.append(_box([quad.x1, quad.x2, quad.x3, quad.x4], [quad.y1, quad.y2, quad.y3, quad.y4]))
    return boxes or [_rectangle(link)]


def _box(xs: list[float], ys: list[float]) -> PdfBox:
    return PdfBox(min(xs), -max(ys), max(xs), -min(ys))
