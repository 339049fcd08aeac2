"""The records of Office files: what is body, optional, doubtful and floating."""

import datetime
import io
import random
import zipfile

import docx
import openpyxl
import pptx
import pytest
from helpers import run_on
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from office_files import docx_of, pptx_of, saved, xlsx_of
from openpyxl.comments import Comment
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from samples import A, B

from pytest_webbench.errors import WebbenchError
from pytest_webbench.inputs import limits
from pytest_webbench.sources.office import read
from pytest_webbench.sources.office_text import OfficeText
from pytest_webbench.sources.records import Paragraph, Section, SourceTable, walk

STRICT = "http://purl.oclc.org/ooxml"
WORD = f'xmlns="{STRICT}/wordprocessingml/main" xmlns:w="{STRICT}/wordprocessingml/main"'
LINKS = f'xmlns:r="{STRICT}/officeDocument/relationships"'
BOX = (0, 0, 100, 100)


def paragraphs_in(blocks):
    return [block for block in walk(blocks) if isinstance(block, Paragraph)]


def texts_in(blocks):
    return [paragraph.text.replace("\n", "|") for paragraph in paragraphs_in(blocks)]


class Reading:
    """The texts of a file's records, in which a line break is `|`."""

    def __init__(self, data, suffix, page=None):
        self.blocks = read(data, suffix, page).blocks
        sections = [block for block in walk(self.blocks) if isinstance(block, Section)]
        optional = {id(block) for block in walk(section for section in sections if section.is_optional)}
        self.paragraphs = paragraphs_in(self.blocks)
        body = [paragraph for paragraph in self.paragraphs if id(paragraph) not in optional]
        self.body = texts_in(body)
        self.optional = texts_in(paragraph for paragraph in self.paragraphs if id(paragraph) in optional)
        self.doubtful = [run.text.replace("\n", "|") for paragraph in body for run in paragraph.runs if run.is_doubtful]
        self.floats = [
            "".join(texts_in([section])) for section in sections if section.floats and id(section) not in optional
        ]
        self.places = [paragraph.place for paragraph in body]
        self.pages = {section.page: texts_in([section]) for section in sections if section.page}
        self.regions = [(section.region, *texts_in([section])) for section in sections if section.region]
        self.tables = [block for block in walk(self.blocks) if isinstance(block, SourceTable)]

    @property
    def cells(self):
        """The first table's rows, each cell as its text, rows and columns."""
        rows = self.tables[0].rows
        return [[("".join(texts_in(cell.blocks)), cell.rowspan, cell.colspan) for cell in row] for row in rows]


def archive(parts):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as files:
        for name, content in parts.items():
            files.writestr(name, content)
    return stream.getvalue()


def relationships(kinds):
    """Each kind leads to the part of the same name."""
    entry = '<Relationship Id="{0}" Type="{1}/officeDocument/relationships/{0}" Target="/{0}.xml"/>'
    return f"<Relationships>{''.join(entry.format(kind, STRICT) for kind in kinds)}</Relationships>"


def package(main, **related):
    """A Strict file whose parts have unusual names. All the related parts can be reached from each other."""
    parts = {"_rels/.rels": relationships(["officeDocument"]), "officeDocument.xml": main}
    parts["_rels/officeDocument.xml.rels"] = relationships(related)
    for kind, content in related.items():
        parts[f"{kind}.xml"] = content
        if kind in ("worksheet", "slide", "slideLayout"):
            parts[f"_rels/{kind}.xml.rels"] = relationships(related)
    return archive(parts)


def word_file(body, **related):
    parts = {kind: f"<{kind} {WORD}>{content}</{kind}>" for kind, content in related.items()}
    return package(f"<document {WORD}><body>{body}</body></document>", **parts)


def word(body, **related):
    return Reading(word_file(body, **related), ".docx")


def sheet_file(rows, after="", **related):
    main = f'<workbook {LINKS}><sheets><sheet name="S" r:id="worksheet"/></sheets></workbook>'
    return package(main, worksheet=f"<worksheet><sheetData>{rows}</sheetData>{after}</worksheet>", **related)


def slide(shapes, **related):
    main = f'<presentation {LINKS}><sldIdLst><sldId id="256" r:id="slide"/></sldIdLst><sldSz cx="90" cy="90"/></presentation>'
    return Reading(package(main, slide=f"<sld><cSld><spTree>{shapes}</spTree></cSld></sld>", **related), ".pptx")


def run(text, properties=""):
    return f"<r><rPr>{properties}</rPr><t>{text}</t></r>"


def para(text, properties=""):
    return f"<p><pPr>{properties}</pPr>{run(text)}</p>"


def cell(text, properties=""):
    return f"<tc><tcPr>{properties}</tcPr>{para(text)}</tc>"


def field(instruction, result):
    begin, separate, end = (f'<r><fldChar w:fldCharType="{step}"/></r>' for step in ("begin", "separate", "end"))
    return f"{begin}<r><instrText>{instruction}</instrText></r>{separate}{result}{end}"


def shape(runs, attributes="", placeholder="", transform=""):
    properties = f"<nvSpPr><cNvPr {attributes}/><nvPr>{placeholder}</nvPr></nvSpPr><spPr>{transform}</spPr>"
    return f"<sp>{properties}<txBody><p>{runs}</p></txBody></sp>"


def reason(data, suffix=".docx", page=None):
    with pytest.raises(WebbenchError) as error:
        read(data, suffix, page)
    return str(error.value)


WORDS = st.lists(st.text("abé日😀<>&\"'/;!-", min_size=1, max_size=5), min_size=1, max_size=3).map(" ".join)
ROWS = st.lists(st.lists(WORDS, min_size=2, max_size=2), min_size=1, max_size=3)


@seed(1)
@settings(max_examples=12)
@given(st.lists(WORDS, max_size=3), ROWS)
def test_written_text_comes_back_as_a_document(paragraphs, rows):
    files = {
        ".docx": docx_of([*paragraphs, rows]),
        ".pptx": pptx_of([[*paragraphs, rows]]),
        ".xlsx": xlsx_of({"Data": rows}),
    }
    for suffix, data in files.items():
        document = OfficeText(read(data, suffix, None)).document
        assert [[cell.text for cell in row] for row in document.tables[0].rows] == rows
        if suffix != ".xlsx":
            assert [block.text for block in document.blocks if not block.table] == paragraphs


def test_paragraphs_and_cells_have_places():
    reading = Reading(docx_of(["One\ttwo\n<b>&amp;", "", [["a", "b"]], "Last"]), ".docx")
    assert reading.body == ["One two|<b>&amp;", "a", "b", "Last"]
    assert reading.places == ["paragraph 1", "table 1, row 1, column 1", "table 1, row 1, column 2", "paragraph 3"]


def test_runs_are_joined_through_their_wrappers():
    wrapped = "".join(f"<{tag}>{run(tag[0])}</{tag}>" for tag in ("hyperlink", "smartTag", "ins", "moveTo"))
    stops = "<pPr><tabs><tab/></tabs></pPr>"
    control = f"<sdt><sdtContent>{run('!')}</sdtContent></sdt>"
    assert word(f"<sdt><sdtContent><p>{stops}{wrapped}{control}</p></sdtContent></sdt>").body == ["hsim!"]


def test_unseen_text_does_not_cut_its_paragraph():
    deleted = "<del><r><delText>ol</delText></r><r><delText>d</delText></r></del>"
    ruby = f"<r><ruby><rt>{run('ひ')}</rt><rubyBase>{run('日')}</rubyBase></ruby></r>"
    shown = run(" b", '<vanish w:val="0"/>')
    reading = word(f"<p>{run('a')}{deleted}{shown}{run('secret', '<vanish/>')}{run(' c')}{ruby}</p>")
    assert reading.body == ["a b c日"]
    assert reading.optional == ["old secret ひ "]


def test_styles_hide_text_and_toggle():
    styles = '<style w:styleId="H"><rPr><vanish/></rPr></style><style w:styleId="Child"><basedOn w:val="H"/></style>'
    styles += '<style w:styleId="Loop"><basedOn w:val="Loop"/><rPr><caps/></rPr></style>'
    twice = run("twice", '<rStyle w:val="H"/>')
    body = f'<p><pPr><pStyle w:val="Child"/></pPr>{twice}{run("once")}</p>' + para("loud", '<pStyle w:val="Loop"/>')
    reading = word(body, styles=styles)
    assert (reading.body, reading.optional, reading.doubtful) == (["twice", "loud"], ["once"], ["loud"])


def test_computed_and_symbolic_text_is_doubtful():
    pieces = [
        field("PAGE", run("1") + run("2")),
        field(" HYPERLINK x", run("link")),
        f'<fldSimple w:instr="DATE">{run("today")}</fldSimple>',
        f"<oMath><f><num>{run('x')}</num><den>{run('y')}</den></f></oMath>",
        '<r><sym w:char="F0FC"/></r>',
        run("a", '<rFonts w:ascii="Symbol"/>'),
        run("Name", "<smallCaps/>"),
    ]
    reading = word(f"<p>{run(' ').join(pieces)}</p>")
    assert reading.body == ["12 link today xy \uf0fc a Name"]
    assert reading.doubtful == ["12", "today", "xy", "\uf0fc", "a", "Name"]


def form(settings):
    return f'<r><fldChar w:fldCharType="begin"><ffData>{settings}</ffData></fldChar></r><r><instrText>FORM</instrText></r>{END}'


END = '<r><fldChar w:fldCharType="end"/></r>'
ENTRIES = '<listEntry w:val="yes"/><listEntry w:val="no"/>'
FIELDS = {
    "empty box": (form("<checkBox><sizeAuto/></checkBox>"), "☐"),
    "box ticked by default": (form('<checkBox><default w:val="1"/></checkBox>'), "☒"),
    "box cleared": (form('<checkBox><default w:val="1"/><checked w:val="0"/></checkBox>'), "☐"),
    "first entry": (form(f"<ddList>{ENTRIES}</ddList>"), "yes"),
    "default entry": (form(f'<ddList><default w:val="1"/>{ENTRIES}</ddList>'), "no"),
    "chosen entry": (form(f'<ddList><result w:val="0"/><default w:val="1"/>{ENTRIES}</ddList>'), "yes"),
    "missing entry": (form(f'<ddList><result w:val="2"/>{ENTRIES}</ddList>'), "\ufffd"),
    "default text": (form('<textInput><default w:val="&lt;b>"/></textInput>'), "<b>"),
    "symbol": (field("SYMBOL 169", ""), "©"),
    "symbol in pieces": (field(r"SYM</instrText><instrText>BOL 0x2713 \u", ""), "✓"),
    "symbol of a font": (r'<fldSimple w:instr="symbol 177 \f Symbol"/>', "\uf0b1"),
    "symbol past Unicode": (field(r"SYMBOL 99999999 \u", ""), "\ufffd"),
    "other field": ('<fldSimple w:instr="AUTHOR"><r><t/></r></fldSimple>', "\ufffd"),
    "old page number": ("<r><pgNum/></r>", "\ufffd"),
    "result in an inner field": (field("REF a", field("PAGE", run("3"))), "3"),
    "index entry": (field("XE mill", ""), ""),
    "deleted field": (f"<del>{field('SYMBOL 169', '')}</del>", ""),
}


@pytest.mark.parametrize(("runs", "shown"), FIELDS.values(), ids=FIELDS)
def test_a_field_without_a_result_shows_its_value(runs, shown):
    reading = word(f"<p>{run('(')}{runs}{run(')')}</p>")
    assert (reading.body, "".join(reading.doubtful)) == ([f"({shown})"], shown)


COMPATIBILITY = (
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" xmlns:x="urn:example" '
    'xmlns:known="http://schemas.microsoft.com/office/drawing/2010/main" '
    'xmlns:later="http://schemas.microsoft.com/office/word/2099/wordml"'
)


def alternatives(*requirements, fallback="fallback"):
    branches = "".join(f'<mc:Choice Requires="{prefixes}">{run(prefixes)}</mc:Choice>' for prefixes in requirements)
    if fallback:
        branches += f"<mc:Fallback>{run(fallback)}</mc:Fallback>"
    return f"<mc:AlternateContent {COMPATIBILITY}>{branches}</mc:AlternateContent>"


ALTERNATIVES = {
    "unknown": (alternatives("x"), "fallback", []),
    "undeclared": (alternatives("y"), "fallback", []),
    "partly known": (alternatives("known x"), "fallback", []),
    "second choice": (alternatives("x", "known"), "known", ["fallback"]),
    "no fallback": (alternatives("x", fallback=None), "", []),
    "of a later Office": (alternatives("later"), "fallback", ["later"]),
    "only of a later Office": (alternatives("later", fallback=None), "\ufffd", ["later"]),
    "ignorable": (f'<ins {COMPATIBILITY} mc:Ignorable="x"><x:a>{run("a")}</x:a></ins>', "", []),
    "processed": (
        f'<ins {COMPATIBILITY} mc:Ignorable="x" mc:ProcessContent="x:a"><x:a>{run("a")}</x:a></ins>',
        "a",
        [],
    ),
}


@pytest.mark.parametrize(("runs", "shown", "optional"), ALTERNATIVES.values(), ids=ALTERNATIVES)
def test_the_first_understood_alternative_is_shown(runs, shown, optional):
    runs = f"{run('(')}{runs}{run(')')}"
    workbook = sheet_file(f'<row><c t="inlineStr"><is>{runs.replace("ins", "r")}</is></c></row>')
    for reading in (word(f"<p>{runs}</p>"), slide(shape(runs)), Reading(workbook, ".xlsx")):
        assert reading.body == [f"({shown})"]
        assert [text for text in reading.optional if text != "S"] == optional


def test_losing_what_a_field_or_a_fallback_shows_is_never_better(project):
    def loss(runs, shown):
        source = word_file(f"{para(A)}{para(B)}<p>{run('The answer is ')}{runs}{run(' for this year.')}</p>")
        return (
            "source.docx",
            source,
            *(f"{A}\n\n{B}\n\nThe answer is {text}for this year." for text in (f"{shown} ", "")),
        )

    cases = {
        "worse-entry": loss(FIELDS["default entry"][0], "no"),
        "worse-fallback": loss(alternatives("x"), "fallback"),
        "changed-box": loss(FIELDS["box ticked by default"][0], "[x]"),
        "changed-unknown": loss(FIELDS["other field"][0], "Ann Miller"),
        "changed-other_alternative": loss(alternatives("later", fallback=None), "later"),
    }
    assert run_on(project, cases).verdicts == {name: name.partition("-")[0] for name in cases}


def test_a_field_spans_paragraphs_and_holds_others():
    entries = f"{run('One')}</p><p>{field('HYPERLINK x', run('Two'))}"
    assert word(f"<p>{field('REF x', entries)}</p>{para('After')}").doubtful == ["One", "Two"]


@pytest.mark.parametrize("properties", ["<rPr><del/></rPr>", "<rPr><vanish/></rPr>", '<framePr w:dropCap="drop"/>'])
def test_a_break_that_word_does_not_show_is_doubtful(properties):
    reading = word(para("O", properties) + para("nce") + para("End", properties))
    assert (reading.body, reading.doubtful) == (["O|nce", "End"], ["|"])


def test_text_boxes_and_frames_float_once():
    box = f"<txbxContent>{para('Boxed')}</txbxContent>"
    drawing = f'<drawing><anchor><docPr name="Box 1" descr="A duck"/>{box}</anchor></drawing>'
    both = f"<AlternateContent><Choice>{drawing}</Choice><Fallback><pict>{box}</pict></Fallback></AlternateContent>"
    frame = '<framePr w:x="5"/>'
    reading = word(f"<p>{run('Be')}<r>{both}</r>{run('fore')}</p>{para('Fra', frame)}{para('med', frame)}")
    assert reading.body == ["Before", "Fra", "med", "Boxed"]
    assert reading.floats == ["Framed", "Boxed"]
    assert reading.optional == ["Box 1", "A duck"]


def test_notes_count_in_the_order_of_their_visible_references():
    notes = f'<footnote w:id="0" w:type="separator">{para("---")}</footnote>'
    for number, text in enumerate(["Second", "First", "Deleted", "Orphan"], 1):
        notes += f'<footnote w:id="{number}">{para(text)}</footnote>'
    one, two, three = (f'<r><footnoteReference w:id="{number}"/></r>' for number in (1, 2, 3))
    body = f'<p>{run("Text")}{two}{one}<del>{three}</del><r><endnoteReference w:id="1"/></r></p>'
    reading = word(body, footnotes=notes, endnotes=f'<endnote w:id="1">{para("End")}</endnote>')
    assert reading.floats == ["First", "Second", "End"]
    assert reading.places == ["paragraph 1", "footnote 1", "footnote 2", "endnote 1"]
    assert reading.optional == ["Deleted", "Orphan"]
    assert reading.regions == [("notes", "First"), ("notes", "Second"), ("notes", "End")]


def test_headers_comments_and_the_title_are_optional():
    document = docx.Document()
    document.add_comment(document.add_paragraph("Body").runs, "Remark")
    document.sections[0].header.paragraphs[0].text = "Top"
    document.sections[0].footer.paragraphs[0].text = "Foot"
    document.core_properties.title = "Name"
    reading = Reading(saved(document), ".docx")
    assert (reading.body, reading.optional) == (["Body"], ["Top", "Foot", "Remark", "Name"])
    assert reading.regions == [("running header", "Top"), ("running footer", "Foot"), ("comments", "Remark")]


def test_word_merges_cells():
    wide = '<gridSpan w:val="2"/>'
    rows = [
        cell("a") + cell("big", wide + '<vMerge w:val="restart"/>'),
        '<trPr><gridBefore w:val="1"/></trPr>' + cell("covered", wide + "<vMerge/>"),
        "<trPr><del/></trPr>" + cell("deleted"),
        cell("old", '<hMerge w:val="restart"/>') + cell("", "<hMerge/>") + cell("alone", "<vMerge/>"),
    ]
    reading = word(f"<tbl><tr>{'</tr><tr>'.join(rows)}</tr></tbl>")
    assert reading.cells == [[("a", 1, 1), ("big", 2, 2)], [("", 1, 1)], [("old", 1, 2), ("alone", 1, 1)]]
    assert reading.optional == ["covered", "deleted"]


def test_nested_tables_are_kept():
    reading = word(f"<tbl><tr><tc>{para('out')}<tbl><tr>{cell('in')}</tr></tbl></tc></tr></tbl>")
    assert texts_in(reading.tables[0].rows[0][0].blocks) == ["out", "in"]
    assert texts_in(reading.tables[1:]) == ["in"]
    assert reading.places == ["table 1, row 1, column 1", "table 2, row 1, column 1"]


def test_slides_come_in_the_order_of_the_presentation():
    presentation = pptx.Presentation(io.BytesIO(pptx_of([["One"], ["Two\vlines\nMore", "Other"], ["Hidden"]])))
    presentation.slides[2].element.set("show", "0")
    order = presentation.element.sldIdLst
    order.insert(0, order[1])
    data = saved(presentation)
    reading = Reading(data, ".pptx")
    assert reading.body == ["Two|lines", "More", "Other", "One"]
    assert reading.floats == ["Two|linesMore", "Other", "One"]
    assert reading.places == ["TextBox 1", "TextBox 1", "TextBox 2", "TextBox 1"]
    assert reading.pages[3] == reading.optional == ["Hidden"]
    assert Reading(data, ".pptx", 2).pages == {2: ["One"]}
    assert Reading(data, ".pptx", 2).body == ["One"]
    assert reason(data, ".pptx", 4) == "it has no slide 4, only 3"


def test_a_slide_with_a_group_a_table_a_chart_and_notes():
    presentation = pptx.Presentation(io.BytesIO(pptx_of([[[["a", "", "b"], ["", "", "c"]]]])))
    first = presentation.slides[0]
    table = first.shapes[0].table
    table.cell(0, 0).merge(table.cell(1, 1))
    table.cell(1, 1).text = "covered"
    first.shapes.add_group_shape().shapes.add_textbox(*BOX).text = "Grouped"
    chart = CategoryChartData()
    chart.categories = ["East"]
    chart.add_series("Sales", [19.5])
    first.shapes.add_chart(XL_CHART_TYPE.PIE, *BOX, chart)
    first.notes_slide.notes_text_frame.text = "Say hello"
    reading = Reading(saved(presentation), ".pptx")
    assert reading.cells == [[("a", 2, 2), ("b", 1, 1)], [("c", 1, 1)]]
    assert reading.floats == ["abc", "Grouped"]
    assert reading.optional[:5] == ["covered", "Say hello", "Sales", "East", "19.5"]
    assert reading.regions == [("notes", "Say hello")]


def test_what_a_slide_does_not_itself_show_is_optional():
    shapes = [
        shape(f'{run("On ")}<fld><t>Monday</t></fld>{run(" ")}<r><rPr cap="all"/><t>go</t></r>'),
        shape(run("7"), placeholder='<ph type="sldNum"/>'),
        shape(run("hidden"), 'hidden="1"'),
        shape(run("beside"), transform='<xfrm><off x="91" y="0"/><ext cx="5" cy="5"/></xfrm>'),
        shape(run("partly"), transform='<xfrm><off x="-4" y="0"/><ext cx="5" cy="5"/></xfrm>'),
        '<pic><nvPicPr><cNvPr name="Picture 2" descr="A duck"/></nvPicPr></pic>',
    ]
    layout = f"<sldLayout>{shape(run('Click here'), placeholder='<ph/>')}{shape(run('Brand'))}</sldLayout>"
    smart_art = f"<dataModel><ptLst><pt><t><p>{run('Step')}</p></t></pt></ptLst></dataModel>"
    reading = slide("".join(shapes), slideLayout=layout, diagramData=smart_art)
    assert (reading.body, reading.doubtful) == (["On Monday go", "partly"], ["Monday", "go"])
    assert reading.optional == ["7", "hidden", "beside", "Picture 2", "A duck", "Step", "Brand"]
    assert reading.regions == [("page number", "7")]


@pytest.mark.parametrize(
    ("value", "code", "text", "is_doubtful"),
    [
        (120, "General", "120", False),
        (-1.1, "General", "-1.1", False),
        (1 / 3, "General", "0.3333333333333333", True),
        (123456789012, "General", "123456789012", True),
        (1e-7, "General", "1e-07", True),
        (0.25, "0%", "0.25", True),
        (5, '[Red]0 "days"\\h', "5", True),
        (45000, "mm-dd-yy", "2023-03-15", True),
        (45000.5, "yyyy-mm-dd hh:mm", "2023-03-15 12:00:00", True),
        (0.75, "[h]", "18:00:00", True),
        (1, "d-mmm", "1900-01-01", True),
        (1e20, "d-mmm", "1e+20", True),
        (True, "General", "TRUE", True),
        ("#N/A", "General", "#N/A", True),
        ("007", "@", "007", False),
    ],
)
def test_values_of_cells(value, code, text, is_doubtful):
    workbook = openpyxl.Workbook()
    workbook.active.cell(1, 1, value).number_format = code
    reading = Reading(saved(workbook), ".xlsx")
    assert reading.body == [text]
    assert bool(reading.doubtful) == is_doubtful


STORED = '<row><c><f t="array" ref="A1:B1">6*7</f><v>1</v></c><c><v>2</v></c><c><v>3</v></c></row>'
RESULTS = {
    "computed": ("<calcPr/>", STORED, "", []),
    "manual but computed on saving": ('<calcPr calcMode="manual"/>', STORED, "", []),
    "manual": ('<calcPr calcMode="manual" calcOnSave="0"/>', STORED, "", ["1", "2"]),
    "computed on loading": ('<calcPr fullCalcOnLoad="1"/>', STORED, "", ["1", "2"]),
    "interrupted": ('<calcPr calcCompleted="0"/>', STORED, "", ["1", "2"]),
    "sheet computed on loading": ("", STORED, '<sheetCalcPr fullCalcOnLoad="true"/>', ["1", "2"]),
    "volatile": ("", '<row><c><f ca="1">RAND()</f><v>1</v></c></row>', "", ["1"]),
    "absent": ("", '<row><c><f>6*7</f></c><c><f t="shared" si="0"/><v/></c></row>', "", ["=6*7", "="]),
    "empty text": ("", '<row><c t="str"><f>""</f><v/></c></row>', "", []),
}


@pytest.mark.parametrize(("settings", "rows", "after", "stale"), RESULTS.values(), ids=RESULTS)
def test_results_that_may_be_stale(settings, rows, after, stale):
    main = f'<workbook {LINKS}><sheets><sheet name="S" r:id="worksheet"/></sheets>{settings}</workbook>'
    data = package(main, worksheet=f"<worksheet><sheetData>{rows}</sheetData>{after}</worksheet>")
    assert [paragraph.text for paragraph in Reading(data, ".xlsx").paragraphs if paragraph.is_stale] == stale


def test_a_sheet_adds_formats_of_its_own():
    styles = '<styleSheet><dxfs><dxf><numFmt formatCode="0%"/></dxf></dxfs></styleSheet>'
    after = '<conditionalFormatting sqref="B1:B9 x"><cfRule dxfId="0"/></conditionalFormatting>'
    after += '<sheetViews><sheetView showZeros="0"/></sheetViews>'
    data = sheet_file("<row><c><v>0</v></c><c><v>2</v></c><c><v>3</v></c></row>", after, styles=styles)
    writings = [set(paragraph.writings) for paragraph in paragraphs_in(Reading(data, ".xlsx").tables)]
    assert [texts & {"", "0%", "200%", "300%"} for texts in writings] == [{""}, {"200%"}, set()]


def test_dates_may_count_from_1904():
    workbook = openpyxl.Workbook()
    workbook.epoch = datetime.datetime(1904, 1, 1)
    workbook.active["A1"] = datetime.date(2020, 2, 29)
    assert Reading(saved(workbook), ".xlsx").body == ["2020-02-29"]


def test_strings_formulas_and_text_boxes():
    strings = f"<sst><si>{run('東')}{run('京')}<rPh><t>とうきょう</t></rPh></si></sst>"
    cells = '<c t="s"><v>0</v></c><c t="inlineStr"><is><t>a_x000D_\nb_x005F_x0041_</t></is></c>'
    cells += '<c><f>1+A2</f><v>1.1000000000000001</v></c><c t="str"><v>x</v></c>'
    drawing = f"<wsDr><twoCellAnchor>{shape(run('Boxed'))}</twoCellAnchor></wsDr>"
    reading = Reading(sheet_file(f"<row/><row>{cells}</row>", sharedStrings=strings, drawing=drawing), ".xlsx")
    assert reading.body == ["東京", "a|b_x0041_", "1.1", "x", "Boxed"]
    assert reading.places == ["S!A2", "S!B2", "S!C2", "S!D2", "shape"]
    assert (reading.optional, reading.floats) == (["S", "とうきょう", "=1+A2"], ["Boxed"])


def test_what_a_workbook_hides_is_optional():
    workbook = openpyxl.load_workbook(io.BytesIO(xlsx_of({"Open": [["a", "b", "c"], ["d"]], "Shut": [["e"]]})))
    sheet = workbook["Open"]
    sheet.column_dimensions["B"].hidden = sheet.row_dimensions[2].hidden = True
    sheet["A1"].comment = Comment("Remark", "Ann")
    sheet.oddHeader.center.text = "R&&D &P"
    workbook["Shut"].sheet_state = "hidden"
    reading = Reading(saved(workbook), ".xlsx")
    assert reading.body == ["a", "c"]
    assert [text.strip() for text in reading.optional] == ["Open", "b", "d", "Ann", "Remark", "R&D", "Shut", "e"]
    assert [region for region, *_ in reading.regions] == ["comments", "running header"]
    assert Reading(saved(workbook), ".xlsx", 2).optional == ["Shut", "e"]


def test_distant_cells_and_vast_merges_make_a_small_table():
    cells = "".join(
        f'<c r="{address}"><v>{number}</v></c>' for number, address in enumerate(["A1", "B2", "XFD1048576"])
    )
    data = sheet_file(f"<row>{cells}</row>", '<mergeCells><mergeCell ref="A1:XFC1048575"/></mergeCells>')
    reading = Reading(data, ".xlsx")
    assert reading.cells == [[("0", 2, 2), ("", 1, 1)], [("", 1, 1)], [("", 1, 1), ("", 1, 1), ("2", 1, 1)]]
    assert (reading.places, reading.optional) == (["S!A1", "S!XFD1048576"], ["S", "1"])


def test_an_unreadable_file_gives_its_reason():
    ole = bytes.fromhex("d0cf11e0a1b11ae1")
    assert reason(b"text") == "it is not a zip archive"
    assert reason(ole + "EncryptedPackage".encode("utf-16-le")) == "it is encrypted"
    assert reason(ole) == "it is encrypted or in the old binary format"
    assert reason(sheet_file("")) == "it holds no document"
    assert reason(archive({"_rels/.rels": relationships(["officeDocument"])})).endswith("Document.xml' is missing")
    assert reason(word_file("<p>")) == "its part 'officeDocument.xml' is not readable XML"
    assert "has a DOCTYPE" in reason(package('<!DOCTYPE d [<!ENTITY e "x">]><document>&e;</document>'))
    assert reason(word_file("<altChunk/>")) == "it embeds a document in another format"
    assert reason(word_file(""), page=1) == "a page of a DOCX file cannot be selected"
    assert "shared string" in reason(sheet_file('<row><c t="s"><v>3</v></c></row>'), ".xlsx")


def test_limits(monkeypatch):
    diagonal = "".join(f"<row>{'<c/>' * index}<c><v>1</v></c></row>" for index in range(4))
    wide = word_file("<tbl><tr>" + cell("a", '<gridSpan w:val="16"/>') + "</tr></tbl>")
    repeated = sheet_file(
        "<row>" + '<c t="s"><v>0</v></c>' * 3 + "</row>", sharedStrings="<sst><si><t>four</t></si></sst>"
    )
    monkeypatch.setattr(limits, "TABLE_POSITIONS", 15)
    monkeypatch.setattr(limits, "OUTPUT_CHARS", 11)
    monkeypatch.setattr(limits, "FILE_BYTES", 5000)
    assert reason(sheet_file(diagonal), ".xlsx") == reason(wide) == "its tables have more than 15 positions"
    assert reason(repeated, ".xlsx") == "its cells hold more than 11 characters"
    assert reason(word_file(para("a" * 5000))) == "it unpacks to more than 5,000 bytes"


def test_a_damaged_archive_raises_only_our_error():
    data = word_file(para("Text"))
    chance = random.Random(1)
    refused = 0
    for _ in range(1000):
        damaged = bytearray(data)
        damaged[chance.randrange(len(data))] = chance.randrange(256)
        try:
            read(bytes(damaged), ".docx", None)
        except WebbenchError:
            refused += 1
    assert refused > 500


def texts_by_library(path):
    if path.suffix == ".docx":
        return [paragraph.text for paragraph in docx.Document(path).element.body.xpath(".//w:p")]
    if path.suffix == ".pptx":
        slides = pptx.Presentation(path).slides
        return [paragraph.text for one in slides for paragraph in one.element.xpath(".//a:p")]
    sheets = openpyxl.load_workbook(path, data_only=True)
    return [str(value) for sheet in sheets for row in sheet.values for value in row if value is not None]


def test_real_files_have_the_words_that_the_libraries_read(corpora):
    paths = sorted((corpora / "office").glob("*.*x"))
    assert paths
    for path in paths:
        body = " ".join(Reading(path.read_bytes(), path.suffix).body).replace("|", " ")
        assert body.split() == " ".join(texts_by_library(path)).split(), path.name
