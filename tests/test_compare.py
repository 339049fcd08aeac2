"""What findings say, and what is no finding."""

import pytest

import pytest_webbench as wb

TABLE = "| Unit | 2024 | 2025 |\n|---|---|---|\n| Retail | 41.5 | -3.2 |\n| Online | 28.2 | 9.9 |"


def plain(text):
    return wb.Extraction(text, "text")


@pytest.mark.parametrize(
    ("expected", "actual", "said"),
    [
        (
            "# Terms\n\nIt does not apply here.",
            "# Terms\n\nIt does apply here.",
            "omission: 'not' is missing from 'It does not apply here.' (paragraph 1, under 'Terms')",
        ),
        (
            TABLE,
            TABLE.replace("-3.2", "3.2"),
            "tables: table cell changed: '-3.2' became '3.2' (table 1, row 2 'Retail', column 3 '2025')",
        ),
        (TABLE, TABLE.replace("| 28.2 |", "| | 28.2 |"), "tables: table cells out of place"),
        (TABLE, TABLE.replace("|---|---|---|\n", ""), "tables: table flattened into text"),
        ("a **big** deal", r"a \*\*big\*\* deal", "formatting: bold lost: 'big'"),
        ("1. one\n2. two", "1\\. one\n\n2\\. two", "formatting: list lost"),
        ("- one\n- two", "- one two", "formatting: list items merged"),
        ("3. one\n4. two", "1. one\n2. two", "formatting: list item number changed"),
        ("hello world again", "helloworld again", "alteration: 'hello world again' became 'helloworld again'"),
        ("10² m", "102 m", "alteration"),
        ("图书馆开放", "图书 馆开放", "alteration: words split"),
        ("ภาษาไทยง่ายมาก", "ภาษาไทยงายมาก", "alteration"),
        ("so $x^2$ holds", r"so \$x^2\$ holds", "formulas: formula turned into text"),
        ("so $x^2$ holds", "so $$x^2$$ holds", "formulas"),
        (
            "Город открыл новый мост через реку.",
            "Город открыл новый мост через реку.".encode().decode("latin-1"),
            "alteration",
        ),
        ("a long and beautiful day at the sea", "a long and beau", "omission"),
        ("one ![a](a.png) two ![b](b.png) three", "one ![a](a.png) two three", "links: image lost: 'b'"),
        ("some text", "", "omission: 'some text' is missing"),
        (plain("1. Boil water"), "2. Boil water", "omission: '1.'"),
    ],
)
def test_one_piece_of_damage_is_one_finding(expected, actual, said):
    (finding,) = wb.compare(expected, actual)
    assert str(finding).startswith(said)


@pytest.mark.parametrize(
    ("expected", "actual"),
    [
        ("40 m²", "40 m<sup>2</sup>"),
        ("H₂O", "H<sub>2</sub>O"),
        ("**Note:** this", "**Note**: this"),
        ("**a** **b**", "**a b**"),
        ("## Title", "## **Title**"),
        ("see <https://example.org>", "see https://example.org"),
        ("[a](/caf%C3%A9)", "[a](/café)"),
        ("option (a) or (b)", r"option \(a\) or \(b\)"),
        ("co\u00adoperate \u200cnow", "cooperate now"),
        ("    code here", "```\ncode here\n```"),
        ("one<br>two", "one  \ntwo"),
        ("<table><tr><td>a</td><td>b</td></tr></table>", "| | |\n|-|-|\n|a|b|"),
        ("- [x] done", wb.Extraction("<ul><li><input type=checkbox checked> done</li></ul>", "html")),
        (
            plain("Title\n• one\n2. two\nUnit 2024\n* * *\n$x^2$"),
            "# Title\n\n- **one**\n\n2. [two](/x)\n\n|Unit|2024|\n|-|-|\n\n---\n\n$x^2$",
        ),
    ],
)
def test_respellings(expected, actual):
    assert wb.compare(expected, actual) == []


def test_long_repetitive_text_keeps_its_findings_apart():
    lines = ["The same sentence comes again and again."] * 5000
    damaged = [
        *lines[:1000],
        "The same sentence comes again.",
        *lines[1001:4000],
        "The sane sentence comes again and again.",
        *lines[4001:],
    ]
    assert [finding.kind for finding in wb.compare("\n\n".join(lines), "\n\n".join(damaged))] == [
        "omission",
        "alteration",
    ]
