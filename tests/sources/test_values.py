"""Whether a source has a value, however it is written."""

import datetime

import pytest
from office_files import xlsx_of

from pytest_webbench.diff.addresses import Addresses
from pytest_webbench.document import Document
from pytest_webbench.sources.conversion import read_file
from pytest_webbench.sources.model import SourceText
from pytest_webbench.sources.office_text import OfficeText
from pytest_webbench.sources.values import SourceValues
from pytest_webbench.sources.web import WebPage


def values_of(markdown):
    return SourceValues(SourceText(Document(markdown)), Addresses())


def row(*cells):
    return f"| {' | '.join(cells)} |\n|{'---|' * len(cells)}"


@pytest.mark.parametrize(
    ("text", "has", "lacks"),
    [
        (
            "Total 1,250.00",
            [1250, 1250.0, "1250", "1.250,00 €", "USD 1,250"],
            [250, 1, 125, 1.25, -1250, "250", 125000],
        ),
        ("Summe 1.250,00", [1250], [1.25, 250]),
        ("Total 1 250", [1250], [250, 1, "250"]),
        ("Total 1\u202f250,50", [1250.5], [250.5, 1250]),
        ("CHF 1'250.50 or ₹1,25,000", [1250.5, 125000], [250.5]),
        ("It is $1,250", [1250, 1.25], [250]),
        ("It is 1,250 and 3.50", [1250], [1.25]),
        ("From $12 to $15", [12, 15], [1215]),
        ("Rope 2 250.00 500.00", [2, 250, 500], [50]),
        (row("Rope", "2", "250"), [2, 250], [2250]),
        (row("Loss", "(1,250)"), [-1250], [1250]),
        ("The fee (1,250) is due", [-1250, 1250], []),
        ("Less -40.00, −7 and -$55", [-40, -7, -55, "(55)"], [40, 7, 55]),
        ("Pages 10-20 of INV-0042", [10, 20, 42, "0042", "inv 0042"], [-20, -42, "042", "INV-004"]),
        ("VAT 19% and .5", [19, 0.19, "19 %", 0.5], [1.9, 5]),
        ("It is 0.3", [0.1 + 0.2], [0.31]),
        ("It is $640<sup>1</sup> or 77²", [640, 77], [6401, 772]),
        ("Version 1.2.3", ["1.2.3"], [1.2, 2.3, 3]),
        ("Call +49 30 123 45 67", ["+49301234567"], ["+49301234568"]),
        ("On 3 March 2026", ["2026-03-03", "03/03/2026", "2026-03-03T00:00:00", 2026], ["2026-03-04", "2025-03-03"]),
        ("On Mar. 4th, 2026 at 2:30 pm", ["2026-03-04T14:30:00Z"], ["2026-03-04T02:30:00Z", "2026-04-03"]),
        ("On 03/04/2026", ["2026-03-04", "2026-04-03"], ["2026-03-03"]),
        ("Am 03.04.26 und 5. März 2026", ["2026-04-03", "2026-03-05"], ["2026-03-04"]),
        ("On 2026-03-04, or 2026年5月6日", ["4 March 2026", "2026-05-06"], ["2026-04-03"]),
        ("On 13 March 2026", [], ["2026-03-03", "3 March 2026"]),
        ("HARBOUR Sup-\nplies,\n\nKiel", ["Harbour Supplies, Kiel", "harbour"], ["Harb", "arbour", "Harbour Kiel"]),
        ("Bolt 12.50", ["bolt 12.50"], ["Bolt 1250", "Bolt 12"]),
        ("Total $1,560.09", ["$1,560.09", "USD 1560.09", "Total 1,560.09"], ["€1,560.09", "1560.09 EUR", "1560.09%"]),
        ("Rope 35,00 € 19 $40", ["€35", "19%", "40 USD"], ["£40"]),
        ("Store at -18 C", ["at −18 C", "-18 C"], ["Store at 18 C", "18 C"]),
        ("Limit <= 10 mg", ["Limit ≤ 10 mg", "10 mg", "≤10 mg"], ["Limit > 10 mg", "Limit 10 mg", "< 10 mg"]),
        ("Home > Blood type AB-, C++", ["Home / Blood type AB−", "AB", "c++"], ["type AB+", "C#"]),
        ("Ask <Anna.Berg@holm.example>", ["anna.berg@holm.example"], ["annaberg@holm.example"]),
        ("Paris<sup>a</sup> is near", ["Paris is near", "Paris a is near"], []),
        ("北京市朝阳区", ["朝阳"], ["北朝"]),
        ("True, 1 - [a](https://example.org/b)", ["https://example.org/b"], [True, None, "-", ""]),
    ],
)
def test_values_of_a_text(text, has, lacks):
    values = values_of(text)
    assert [value for value in (*has, *lacks) if values.find(value)] == has


PAGE = """<title>Tides | The Post</title>
<meta name="author" content="Ann Holm">
<script type="application/ld+json">{"offers": [{"price": 19.90, "seller": "M\\u00f6we"}]}</script>
<script>var secret = 4711</script>
<p class="lead" style="width: 640px">Read <a href="/tides/today">it</a> <time datetime="2026-03-03T10:00Z">now</time></p>
<p hidden>Folded away</p>"""


@pytest.mark.parametrize(
    ("value", "place"),
    [
        ("Tides", "title, line 1"),
        ("Ann Holm", "meta[name=author], line 2"),
        (19.9, "script, line 3"),
        ("Möwe", "script, line 3"),
        ("2026-03-03", "time, line 5"),
        ("https://example.org/tides/today", "a, line 5"),
        ("Folded away", "p, line 6"),
        ("Read it", "p.lead, line 5"),
        *((value, None) for value in (4711, 640, "lead", "offers", "https://example.org/tides")),
    ],
)
def test_values_of_a_page(value, place):
    values = SourceValues(WebPage(Document(PAGE, "html", is_page=True)), Addresses())
    assert next((str(values.place(stretch)) for stretch in values.find(value)), None) == place


def test_values_of_a_workbook():
    workbook = xlsx_of({"Bill": [["Due", datetime.date(2026, 3, 4)], ["Total", 1250.5]]})
    values = SourceValues(OfficeText(read_file(workbook, ".xlsx", None)), Addresses())
    assert [values.place(values.find(value)[0]).element for value in ("2026-03-04", 1250.5)] == ["Bill!B1", "Bill!B2"]


@pytest.mark.parametrize(
    ("bases", "has", "lacks"),
    [
        ([], ["https://shop.test/img/lamp.png", "https://other.test/p/lamp"], ["https://shop.test/lamp.png"]),
        (["https://shop.test/a/"], ["https://shop.test/a/img/lamp.png"], ["https://other.test/p/lamp"]),
    ],
    ids=["on any site", "on the page's own"],
)
def test_a_relative_address_is_resolved(bases, has, lacks):
    page = WebPage(Document('<p><a href="/p/lamp">A lamp</a><img src="img/lamp.png">', "html", is_page=True))
    values = SourceValues(page, Addresses(lambda: bases))
    assert [value for value in (*has, *lacks) if values.find(value)] == has
