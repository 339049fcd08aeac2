"""Word documents with lists, styles and links, written as XML."""

import copy
from functools import cache

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from office_files import saved

LINK_TYPE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/hyperlink"
ADDRESS = "https://example.org/rota"


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(inside, style="Normal", properties=""):
    """`inside` is a text, or the XML of runs."""
    runs = inside if inside.startswith("<") else run(inside)
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{properties}</w:pPr>{runs}</w:p>'


def numbered(list_id, depth):
    return f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr>'


def item(text, depth=0, list_id=50, style="ListParagraph", properties=""):
    return paragraph(text, style, numbered(list_id, depth) + properties)


def level(depth, number_format, template, start=1, more=""):
    return (
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="{start}"/><w:numFmt w:val="{number_format}"/>{more}'
        f'<w:lvlText w:val="{template}"/><w:pPr><w:ind w:left="{720 * (depth + 1)}"/></w:pPr></w:lvl>'
    )


def instance(list_id, inside="", definition=50):
    return f'<w:num w:numId="{list_id}"><w:abstractNumId w:val="{definition}"/>{inside}</w:num>'


def definition(*levels, list_id=50):
    """An abstract numbering, and an instance of it with the same id."""
    abstract = f'<w:abstractNum w:abstractNumId="{list_id}">{"".join(levels)}</w:abstractNum>'
    return abstract + instance(list_id, definition=list_id)


def restart(depth, start):
    return f'<w:lvlOverride w:ilvl="{depth}"><w:startOverride w:val="{start}"/></w:lvlOverride>'


def style(name, inside, kind="paragraph"):
    return f'<w:style w:type="{kind}" w:styleId="{name.replace(" ", "")}"><w:name w:val="{name}"/>{inside}</w:style>'


def _elements(xml):
    return list(parse_xml(f"<w:body {nsdecls('w', 'r')}>{xml}</w:body>"))


@cache
def _template():
    """python-docx's own document, without the table styles that make it slow to read. `rLink` leads to `ADDRESS`."""
    document = docx.Document()
    for unused in document.styles.element.xpath("w:style[@w:type='table'] | w:latentStyles"):
        unused.getparent().remove(unused)
    document.part.rels.add_relationship(LINK_TYPE, ADDRESS, "rLink", is_external=True)
    return document


def word_file(blocks, numbering="", styles=""):
    """The bytes of a document with these blocks, and with more definitions of lists and styles."""
    document = copy.deepcopy(_template())
    document.element.body[:] = _elements("".join(blocks))
    document.part.numbering_part.element.extend(_elements(numbering))
    document.styles.element.extend(_elements(styles))
    return saved(document)
