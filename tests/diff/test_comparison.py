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
        (
            "hello world again",
            "helloworld again",
            "alteration: words glued together: 'hello world again' became 'helloworld again'",
        ),
        (
            "We met at the pier, then left",
            "We met at the pier , then left",
            "alteration: words split: 'the pier, then' became 'the pier , then'",
        ),
        ("10² m", "102 m", "alteration"),
        ("```js\nlet a\n```", "```java\nlet a\n```", "code: code block language changed"),
        ("- [X] done", "- [ ] done", "omission"),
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
        ("So $E=mc^2$ holds.", "So E=mc^2 holds.", "formulas: formula turned into text"),
        ("[![logo](l.png)](/a) text", "[![logo](l.png)](/b) text", "links: image link changed"),
        (
            "|f|Free|Pro|\n|-|-|-|\n|SSO||![yes](y.png)|",
            "|f|Free|Pro|\n|-|-|-|\n|SSO|![yes](y.png)||",
            "links: image moved",
        ),
        (plain("needs > 5 GB"), "- needs 5 GB", "alteration"),
        (plain("Learn C# today"), "# Learn C today", "alteration"),
        ("C<sub>6</sub>H<sub>12</sub>", "C6H<sub>12</sub>", "formatting: subscript lost"),
        ("git clone <repo-url> now", "git clone now", "omission"),
        ("Text.\n\n[^1]: Ibid.", "Text.", "omission"),
        ('Run `echo "hi"` now', "Run `echo “hi”` now", "code"),
        ("```\na=1\nb=2\n```", "```\na=1\n```\n\n```\nb=2\n```", "code: code blocks split"),
        ("<math><msup><mi>y</mi><mn>2</mn></msup></math>", "$y_2$", "formulas"),
        ("Text", "Text\n\n<script>track();</script>", "hallucination"),
        ("[x](/?q=a%26b)", "[x](/?q=a&b)", "links: link target changed"),
        ("a. Find the speed.\n\nb. Find the time taken.", "b. Find the time taken.\n\na. Find the speed.", "order"),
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
        ("H₂SO₄", "H<sub>2</sub>SO<sub>4</sub>"),
        ("Costs 5$/kg or 6$/kg", r"Costs 5\$/kg or 6\$/kg"),
        (r"$$E_{total}=x_\alpha$$", r"\[E_{total}=x_{\alpha}\]"),
        ("«\xa0Bonjour\xa0»", "“Bonjour”"),
        ("|a|\n|-|\n|1|\n|T|", "<table><tr><th>a<tfoot><tr><td>T</tfoot><tbody><tr><td>1</table>"),
        ("**Note:** this", "**Note**: this"),
        ("# Title\n\n- item", "#\xa0Title\n\n-\xa0item"),
        ("[a](https://Mill.example/a%2fb)", "[a](https://mill.example/a%2Fb)"),
        ("[https://mill.example](https://mill.example/)", "https://mill.example"),
        ("Weir\n: A low dam", "Weir\n\n: A low dam"),
        ("```text\nrye\n```", "```\nrye\n```"),
        ("سلام", "سﻼم"),
        (r"$\cos\hat{x}$", "<math><mi>cos</mi><mo>&#x2061;</mo><mover><mi>x</mi><mo>^</mo></mover></math>"),
        ("|a|b|\n|-|-|\n|1|2|", "<table><tr></tr><tr><th>a<th>b<tr><td>1<td>2</table>"),
        ("<p>Rye</p><p hidden>Oat</p><p style='display: none'>Spelt</p>", "Rye"),
        ("<table><tr><td rowspan=0>a<td>1<tr><td>2</table>", "<table><tr><td rowspan=2>a<td>1<tr><td>2</table>"),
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
        ("```js\nlet a\n```", "```JavaScript\nlet a\n```"),
        ("- [x] done\n- [ ] open", "* [X] done\n* [ ] open"),
    ],
)
@pytest.mark.floors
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


def test_the_same_characters_are_the_same_output_as_plain_text_and_as_markdown():
    assert wb.compare(plain("[a](b) <i>c</i>"), "[a](b) <i>c</i>") == []
