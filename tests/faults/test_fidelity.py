"""An output's faults as figures, by the definitions in docs/metrics.md."""

import pytest
from faults.judges import cases, html, pictured_pdf
from samples import ALL, PAGE, ROWS, A, B, C, D, E, article, text

import pytest_webbench as wb

WORDS = 36  # of ALL
OTTERS = "Otters were seen to file their taxes here."
RICH_PAGE = article(
    A,
    "<h2>Our flour</h2>",
    B.replace("sold", "<b>sold</b>"),
    "<table><tr><th>Grain<th>Sacks<tr><td>Rye<td>12<tr><td>Oats<td>7<tr><td>Spelt<td>3</table>",
    "<h2>Your visit</h2>",
    C,
    D,
)
RICH = text(A, "## Our flour", B.replace("sold", "**sold**"), ROWS, "## Your visit", C, D)
RAW_DUMP = " ".join([A, "Our flour", B, "Grain Sacks Rye 12 Oats 7 Spelt 3", "Your visit", C, D])
ASPECTS = ["text_fidelity", "order_fidelity", "table_fidelity", "heading_fidelity", "markup_fidelity"]


@pytest.fixture(params=["source", "reference"])
def scores(request):
    """Score an output against a page, or against that page's right conversion."""

    def score(page, right, output):
        if request.param == "source":
            return wb.verify(html(page), output).scores
        return wb.verify(None, output, reference=right).scores

    return score


def test_a_right_conversion_scores_1(scores):
    assert scores(RICH_PAGE, RICH, RICH) == dict.fromkeys([*ASPECTS, "fidelity", "checked_share"], 1)


@pytest.mark.parametrize("output", ["", " \n\n"], ids=["empty", "white space"])
def test_an_empty_output_scores_0(scores, output):
    assert scores(RICH_PAGE, RICH, output) == dict.fromkeys([*ASPECTS, "fidelity"], 0)


def test_a_raw_text_dump_earns_only_text_and_order(scores):
    figures = scores(RICH_PAGE, RICH, RAW_DUMP)
    assert [figures[aspect] for aspect in ASPECTS] == [1, 1, 0, 0, 0]
    assert figures["fidelity"] == pytest.approx((6 + 2) / 13)


@cases("output", {"right": ALL, "empty": "", "with a heading and a table": text(f"# {A}", B, C, D, ROWS)})
def test_an_aspect_that_the_judge_has_not_is_absent(scores, output):
    assert scores(PAGE, ALL, output).keys() & ASPECTS == {"text_fidelity", "order_fidelity", "markup_fidelity"}


@cases(
    ("output", "metric", "expected"),
    {
        "a lost paragraph": (text(A, B, D), "text_fidelity", (WORDS - 7) / WORDS),
        "a replaced word counts once": (ALL.replace("25", "52"), "text_fidelity", (WORDS - 1) / WORDS),
        "invented words": (text(ALL, OTTERS), "text_fidelity", WORDS / (WORDS + 8)),
        "a wrong space": (ALL.replace("mill wheel", "millwheel"), "text_fidelity", (WORDS - 1) / WORDS),
        "a stray sign": (ALL.replace("is sold", "is § sold"), "text_fidelity", WORDS / (WORDS + 1)),
        "a moved paragraph": (text(C, A, B, D), "order_fidelity", (WORDS - 7) / WORDS),
        "a move loses no text": (text(C, A, B, D), "text_fidelity", 1),
        "a loss moves no text": (text(A, B, D), "order_fidelity", 1),
        "a lost break": (text(A, f"{B} {C}", D), "markup_fidelity", 2 / 3),
        "two breaks too many": (ALL.replace(" not ", "\n\nnot\n\n"), "markup_fidelity", 3 / 5),
        "made-up bold": (ALL.replace("sold", "**sold**"), "markup_fidelity", 3 / 4),
        "order earns little on few words": (A, "fidelity", (6 + 2) * (9 / WORDS) / 9),
    },
)
def test_the_figures_of_prose(scores, output, metric, expected):
    assert scores(PAGE, ALL, output)[metric] == pytest.approx(expected)


@cases(
    ("output", "metric", "expected"),
    {
        "a heading as prose": (RICH.replace("## Our", "Our"), "heading_fidelity", 1 / 2),
        "a heading that is gone": (RICH.replace("## Our flour", ""), "heading_fidelity", 1 / 2),
        "prose as a heading": (RICH.replace(D, f"## {D}"), "heading_fidelity", 2 / 3),
        "a wrong cell": (RICH.replace("12", "21"), "table_fidelity", 7 / 8),
        "a lost row": (RICH.replace("|Oats|7|\n", ""), "table_fidelity", 6 / 8),
        "a moved row": (
            RICH.replace("|Rye|12|\n|Oats|7|\n|Spelt|3|", "|Oats|7|\n|Spelt|3|\n|Rye|12|"),
            "table_fidelity",
            6 / 8,
        ),
    },
)
def test_the_figures_of_headings_and_tables(scores, output, metric, expected):
    assert scores(RICH_PAGE, RICH, output)[metric] == pytest.approx(expected)


@cases(
    ("block", "expected"),
    {
        "furniture counts against the text": (f"<footer>{E}</footer>", WORDS / (WORDS + 7)),
        "a weak sign does not": (f"<div class=comments><p>{E}</div>", 1),
    },
)
def test_text_from_outside_the_content(block, expected):
    figures = wb.verify(html(article(A, B, C, D, after=block)), text(ALL, E)).scores
    assert figures["text_fidelity"] == pytest.approx(expected)


def test_text_that_cannot_be_checked_lowers_only_the_checked_share():
    figures = wb.verify(pictured_pdf(A, B, C, D), text(ALL, OTTERS)).scores
    assert (figures["fidelity"], figures["checked_share"]) == (1, pytest.approx(WORDS / (WORDS + 8)))


def test_a_break_that_is_lost_with_the_furniture_between_two_paragraphs_counts():
    page = wb.Source(".html", article(A, B, "<nav>Shop and visit</nav>", C, D).encode)
    assert wb.verify(page, text(A, f"{B} {C}", D)).scores["markup_fidelity"] == pytest.approx(2 / 3)


def test_a_garbled_word_counts_once():
    page = wb.Source(".html", article(A, B, C).encode)
    garbled, lost = (text(A, B.replace("never", word), C) for word in ("nÃ©ver", "other"))
    assert wb.verify(page, garbled).scores["text_fidelity"] == wb.verify(page, lost).scores["text_fidelity"] < 1
