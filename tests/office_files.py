"""Small Office files, written by the libraries that parsers read them with."""

import io

import docx
import openpyxl
import pptx
from pptx.util import Inches

BLANK_LAYOUT = 6


def saved(document) -> bytes:
    """The bytes of a python-docx document, a python-pptx presentation or an openpyxl workbook."""
    stream = io.BytesIO()
    document.save(stream)
    return stream.getvalue()


def docx_of(blocks: list) -> bytes:
    """A block is a paragraph's text, or a table as a list of rows."""
    document = docx.Document()
    for block in blocks:
        if isinstance(block, str):
            document.add_paragraph(block)
        else:
            _fill(document.add_table(len(block), len(block[0])), block)
    return saved(document)


def pptx_of(slides: list[list]) -> bytes:
    """A slide is a list of shapes: a text box's text with a line for each paragraph, or a table as a list of rows."""
    presentation = pptx.Presentation()
    for contents in slides:
        shapes = presentation.slides.add_slide(presentation.slide_layouts[BLANK_LAYOUT]).shapes
        for index, content in enumerate(contents):
            height = presentation.slide_height // len(contents)
            box = (Inches(1), index * height, Inches(8), height)
            if isinstance(content, str):
                shapes.add_textbox(*box).text = content
            else:
                _fill(shapes.add_table(len(content), len(content[0]), *box).table, content)
    return saved(presentation)


def xlsx_of(sheets: dict[str, list[list]]) -> bytes:
    """The rows of each sheet, by its name."""
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(workbook)


def _fill(table, rows: list[list[str]]) -> None:
    for row_index, row in enumerate(rows):
        for column_index, text in enumerate(row):
            table.cell(row_index, column_index).text = text
