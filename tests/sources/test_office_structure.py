"""The headings, lists and links of a Word document and the titles of slides, as faults of an output."""

import docx
import pptx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from office_files import saved

import pytest_webbench as wb

FIRST = "The mill grinds rye on Fridays, and oats whenever the river is high enough to turn its wheel."
PROSE = "Its wheel was rebuilt in oak after the flood, by a wright who came over from the next valley."
SHORT = "Open the sluice"


def element(tag, inside=""):
    return parse_xml(f"<w:{tag} {nsdecls('w')}>{inside}</w:{tag}>")


def add_style(document, name, base, outline_level=None):
    style = document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
    style.base_style = document.styles[base]
    if outline_level is not None:
        style.element.append(element("pPr", f'<w:outlineLvl w:val="{outline_level}"/>'))


@pytest.fixture(scope="module")
def source_with():
    """Return a function that makes a source of the first paragraph and one more block."""
    document = docx.Document()
    add_style(document, "Chapter", "Heading 1")
    add_style(document, "Outlined", "Normal", 1)
    add_style(document, "Unlisted", "Heading 1", 9)
    document.styles["Heading 3"].style_id = "berschrift3"
    document.styles["Heading 3"].element.remove(document.styles["Heading 3"].element.pPr)

    def make(block):
        document.element.body[:] = [element("p", run(FIRST)), element(*block)]
        data = saved(document)
        return wb.Source(".docx", lambda: data)

    return make


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def styled(style, more=""):
    return "p", f'<w:pPr><w:pStyle w:val="{style}"/>{more}</w:pPr>{run(SHORT)}'


def numbering(list_id):
    return f'<w:numPr><w:numId w:val="{list_id}"/></w:numPr>'


def in_a_cell(block):
    return "tbl", f"<w:tr><w:tc><w:p>{block[1]}</w:p></w:tc></w:tr>"


PLAIN = "p", run(PROSE)
LINKED = PROSE.replace("oak", "[oak](https://example.org)")
# The block, the output for it, and the cause of its fault.
CASES = {
    "heading_lost": (styled("Heading2"), SHORT, "heading lost"),
    "heading_at_another_level": (styled("Heading2"), f"#### {SHORT}", None),
    "based_on_a_heading": (styled("Chapter"), SHORT, "heading lost"),
    "outline_level": (styled("Outlined"), f"<p>{SHORT}</p>", "heading lost"),
    "localised_id": (styled("berschrift3"), SHORT, "heading lost"),
    "outline_level_of_body_text": (styled("Unlisted"), SHORT, None),
    "too_deep_for_markdown": (styled("Heading7"), SHORT, None),
    "title": (styled("Title"), SHORT, None),
    "heading_in_a_cell": (in_a_cell(styled("Heading2")), SHORT, None),
    "numbered_heading": (styled("Heading2", numbering(1)), f"## {SHORT}", None),
    "list_by_style": (styled("ListNumber"), SHORT, "list lost"),
    "direct_list": (styled("Normal", numbering(1)), SHORT, "list lost"),
    "numbering_turned_off": (styled("ListNumber", numbering(0)), SHORT, None),
    "undefined_list": (styled("Normal", numbering(99)), SHORT, None),
    "bullet_for_a_number": (styled("ListNumber"), f"- {SHORT}", "list type changed"),
    "another_number": (styled("ListNumber"), f"7. {SHORT}", "list item number changed"),
    "typed_letter": (styled("ListNumber"), f"a) {SHORT}", "list item number changed"),
    "typed_number": (styled("ListNumber"), f"(1) {SHORT}", None),
    "typed_bullet": (styled("ListBullet"), f"• {SHORT}", None),
    "item_as_a_heading": (styled("ListNumber"), f"## {SHORT}", None),
    "prose_as_a_heading": (PLAIN, f"## {PROSE}", "heading added"),
    "prose_as_an_item": (PLAIN, f"- {PROSE}", "list added"),
    "prose_as_a_quote": (PLAIN, f"> {PROSE}", "quote added"),
    "prose_in_bold": (PLAIN, PROSE.replace("oak", "**oak**"), "bold added"),
    "bold_by_a_style": (("p", run(PROSE, '<w:rStyle w:val="Strong"/>')), f"**{PROSE}**", None),
    "short_line_as_a_heading": (styled("Normal"), f"## {SHORT}", None),
    "large_prose_as_a_heading": (("p", run(PROSE, '<w:sz w:val="40"/>')), f"## {PROSE}", None),
    "bold_prose_as_a_heading": (("p", run(PROSE, "<w:b/>")), f"## {PROSE}", None),
    "made_up_link": (PLAIN, LINKED, "link added"),
    "link": (("p", f"<w:hyperlink>{run(PROSE)}</w:hyperlink>"), LINKED, None),
    "field": (("p", f'<w:fldSimple w:instr="HYPERLINK x">{run(PROSE)}</w:fldSimple>'), LINKED, None),
    "linked_address": (("p", run("See example.org")), "See [example.org](https://example.org)", None),
}


@pytest.mark.parametrize(("block", "written", "cause"), CASES.values(), ids=CASES)
def test_faults_of_structure(source_with, block, written, cause):
    faults = wb.verify(source_with(block), f"{FIRST}\n\n{written}").faults
    assert [fault.cause for fault in faults] == ([cause] if cause else [])


@pytest.mark.parametrize(
    ("style", "right", "metric"),
    [("Heading2", f"<h1>{SHORT}</h1>", "heading_fidelity"), ("ListNumber", f"<ol><li>{SHORT}</ol>", "markup_fidelity")],
    ids=["heading", "list"],
)
def test_lost_structure_is_damage_and_lowers_fidelity(source_with, style, right, metric):
    source = source_with(styled(style))
    kept, lost = (wb.Extraction(f"<p>{FIRST}</p>{block}", "html") for block in (right, f"<p>{SHORT}</p>"))
    judgement = wb.judge(kept, lost, source)
    assert judgement.verdict == "worse"
    assert judgement.scores[metric] < judgement.before[metric] == 1
    assert wb.judge(lost, kept, source).verdict == "better"


@pytest.mark.parametrize(
    ("layout", "written", "causes"),
    [(1, SHORT, ["heading lost"]), (1, f"## {SHORT}", []), (0, SHORT, [])],
    ids=["lost", "kept", "title_slide"],
)
def test_the_title_of_a_slide_is_a_heading(layout, written, causes):
    presentation = pptx.Presentation()
    slide = presentation.slides.add_slide(presentation.slide_layouts[layout])
    slide.shapes.title.text, slide.placeholders[1].text = SHORT, PROSE
    faults = wb.verify(wb.Source(".pptx", lambda: saved(presentation)), f"{written}\n\n{PROSE}").faults
    assert [fault.cause for fault in faults] == causes
