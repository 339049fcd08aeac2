"""The verdict on a record, and its values against its source, through `wb.judge` and `wb.verify`."""

from decimal import Decimal

import pytest
from epub_files import epub_of
from invoices import INVOICE, LINES, PAGE, edited, pdf
from office_files import docx_of
from pdf_files import drawn_pdf, picture

import pytest_webbench as wb

ROPE, TAR, OAK = INVOICE["lines"]
INVENTED = {"name": "Gold leaf", "quantity": 2, "total": 987.0}


@pytest.fixture
def page(tmp_path):
    path = tmp_path / "source.html"
    path.write_text(PAGE)
    return path


def weighed(old, new, source):
    judgement = wb.judge(old, new, source=source)
    return judgement.verdict, [f"{note.status.name.lower()}: {note.label}" for note in judgement.findings]


@pytest.mark.parametrize(
    ("changes", "damage", "repair"),
    [
        ({"total": 25286.0}, "field total changed", "field total mended"),
        ({"total": 285}, "field total changed", "field total mended"),
        ({"total": -25285.0}, "field total changed", "field total mended"),
        ({"total": True}, "type of field total changed", "field total mended"),
        ({"total": None}, "field total lost", "field total restored"),
        ({"date": "2026-03-04"}, "field date changed", "field date mended"),
        ({"seller": None}, "field seller.name lost", "field seller.name restored"),
        ({"lines[1].quantity": 77}, "field lines[].quantity changed", "field lines[].quantity mended"),
        ({"lines": [ROPE, OAK]}, "item of lines lost", "item of lines restored"),
    ],
    ids=str,
)
def test_damage_and_its_repair(page, changes, damage, repair):
    assert weighed(INVOICE, edited(changes), page) == ("worse", [f"damage: {damage}"])
    assert weighed(edited(changes), INVOICE, page) == ("better", [f"repair: {repair}"])


@pytest.mark.parametrize(
    ("changes", "remark"),
    [
        pytest.param({"total": 1250}, "the source has both", id="another number of the source"),
        pytest.param({"lines[0].total": 35.0, "lines[1].total": 1250.0}, "the source has both", id="a swap"),
        pytest.param({"total": "25,285.00"}, "the source has both", id="a type"),
        pytest.param({"date": "3 March 2026"}, "the source has both", id="a date's format"),
        pytest.param({"paid": True}, "the source has neither", id="a truth value"),
        pytest.param({"tax": 4804.15}, "the source does not have it", id="an invented key"),
        pytest.param({"lines": [ROPE, TAR, OAK, INVENTED]}, "only some of it", id="an invented item"),
        pytest.param({"lines": [ROPE, TAR, OAK, OAK]}, "a further copy of an item", id="a repeated item"),
        pytest.param({"lines": [OAK, ROPE, TAR]}, "", id="reordered items"),
    ],
)
def test_unjudged_in_both_directions(page, changes, remark):
    for records in ((INVOICE, edited(changes)), (edited(changes), INVOICE)):
        judgement = wb.judge(*records, source=page)
        assert judgement.verdict == "changed"
        assert [note.message.endswith(remark) for note in judgement.findings] == [True] * len(changes)


def test_a_small_number_elsewhere_on_the_page_is_no_repair(page):
    wrong, by_chance = edited({"lines[1].quantity": 77}), edited({"lines[1].quantity": 2})
    assert wb.judge(wrong, by_chance, source=page).findings[0].message.endswith("perhaps by chance")
    assert wb.judge(by_chance, wrong, source=page).verdict == "worse"


def test_a_small_number_beside_its_key_is_a_repair(page):
    assert wb.judge({"payment_days": 77}, {"payment_days": 14}, source=page).verdict == "better"


def test_a_restored_item_must_be_all_right(page):
    half_right = edited({"lines[1].total": 36.5})
    assert wb.judge(edited({"lines": [ROPE, OAK]}), half_right, source=page).verdict == "changed"


def test_a_wrong_number_in_a_reordered_list_has_its_path_and_its_place(page):
    output = edited({"lines": [OAK, ROPE, {**TAR, "quantity": 77}]})
    assert [note.message for note in wb.judge(INVOICE, output, source=page).findings] == [
        "the field 'lines[2].quantity' (was 'lines[1].quantity') changed: 5 became 77; "
        "the source has only the old value [source: td, line 8]",
        "the items of 'lines' are in another order: [2], [0], [1]",
    ]


def test_a_repair_does_not_excuse_damage(page):
    assert wb.judge(edited({"total": 1.11}), edited({"date": None}), source=page).verdict == "worse"


def test_respellings_are_equivalent(page):
    output = edited({"total": 25285, "seller.name": " Holm  Chandlery\n", "note": None})
    assert weighed(INVOICE, output, page) == ("equivalent", [])


@pytest.mark.parametrize(
    ("name", "content", "place"),
    [
        ("a.pdf", pdf, "page 1, "),
        ("a.docx", lambda: docx_of([LINES]), "table 1"),
        ("a.txt", lambda: "\n".join(map("  ".join, LINES)).encode(), "line 2"),
        ("a.epub", lambda: epub_of("<p>Invoice</p>", "<p>Hemp rope costs 1,250.00.</p>"), "2.xhtml"),
    ],
    ids=["pdf", "docx", "text", "epub"],
)
def test_each_kind_of_source_judges(tmp_path, name, content, place):
    (tmp_path / name).write_bytes(content())
    (note,) = wb.judge(INVOICE, edited({"lines[0].total": 1251.0}), source=tmp_path / name).findings
    assert (note.status.name, place in str(note.source)) == ("DAMAGE", True)


def test_compare_lists_the_changes_of_records():
    assert [finding.label for finding in wb.compare(INVOICE, edited({"total": 1}))] == ["field total changed"]


def test_a_scan_judges_nothing(tmp_path):
    scan = tmp_path / "scan.pdf"
    scan.write_bytes(drawn_pdf(picture(0, 0, 600, 800)))
    judgement = wb.judge(INVOICE, edited({"total": None}), source=scan)
    assert (judgement.verdict, bool(judgement.no_witness)) == ("changed", True)
    verification = wb.verify(scan, INVOICE)
    assert (verification.passed, verification.absent_values) == (False, [])


def test_a_value_that_the_source_lacks_is_listed_and_passes(page):
    verification = wb.verify(page, edited({"lines[1].total": 36.5}))
    assert (verification.passed, verification.faults, verification.scores) == (True, [], {})
    assert [note.message for note in verification.absent_values] == [
        "the field 'lines[1].total' is 36.5, which the source does not have"
    ]


@pytest.mark.parametrize("record", [{}, {"total": None, "lines": [{}]}, {"paid": True}, {"total": 987.0}], ids=str)
def test_a_record_that_the_source_does_not_confirm_at_all_does_not_pass(page, record):
    assert not wb.verify(page, record).passed


@pytest.mark.parametrize(("number", "truth"), [(1, True), (0, False)])
def test_a_truth_value_is_no_number(number, truth):
    assert wb.judge({"paid": number}, {"paid": truth}).verdict == "changed"


@pytest.mark.parametrize(
    ("written", "verdict"), [("1.250,00", "changed"), ("1.250", "better"), ("1,25", "better")], ids=str
)
def test_a_decimal_is_no_repair_for_a_thousand_times_as_much(tmp_path, written, verdict):
    source = tmp_path / "source.md"
    source.write_text(f"Total {written} EUR")
    assert wb.judge({"total": None}, {"total": Decimal("1.250")}, source=source).verdict == verdict


def test_the_markers_of_a_book_are_no_part_of_its_values(tmp_path):
    source = tmp_path / "source.epub"
    toll = '<p>The toll was 450<a role="doc-noteref" href="#n">1</a> for each cart.</p>'
    source.write_bytes(epub_of(toll, '<p>Mules were <span role="doc-pagebreak">12</span> not charged.</p>'))
    assert wb.judge({"toll": 450}, {"toll": 4501}, source=source).verdict == "worse"
    assert not wb.verify(source, {"toll": 450, "rule": "Mules were not charged"}).absent_values
