"""Every cause has an example that gives it and nothing else, and the manual lists each."""

import pytest
from helpers import ROOT

import pytest_webbench as wb
from pytest_webbench.diff import CAUSES
from pytest_webbench.diff.causes import UNRENDERED_CAUSES

FIRST, SECOND = "The mill grinds rye on Fridays.", "Its wheel was rebuilt in oak."
BOTH = f"{FIRST}\n\n{SECOND}"
HEAD, RYE, OAT, SPELT = "Grain|Sacks|Price", "Rye|12|4.50", "Oat|30|2.25", "Spelt|7|6.10"


def table(*rows):
    return "\n".join(f"|{row}|" for row in (rows[0], "|".join("-" * (rows[0].count("|") + 1)), *rows[1:]))


def cells(*rows):
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"


def code(text, language=""):
    return f"```{language}\n{text}\n```"


TABLE = table(HEAD, RYE, OAT, SPELT)
LONG = " ".join(f"Sack {number} is full." for number in range(20))
PLAIN_ROWS = "<td>Rye<td>12", "<td>Oat<td>30"

# Each pair gives its first cause when read forwards, and its second when read backwards.
PAIRS = [
    ("text lost", "text added", BOTH, FIRST),
    ("repeat removed", "text repeated", f"{BOTH}\n\n{FIRST}", BOTH),
    ("text changed", "text changed", FIRST, FIRST.replace("rye", "rice")),
    ("text garbled", "text changed", "Le café ferme.", "Le cafÃ© ferme."),
    ("words glued together", "words split", FIRST, FIRST.replace("mill g", "millg")),
    ("script changed", "script changed", "It is 10² m.", "It is 102 m."),
    ("text out of order", "text out of order", BOTH, f"{SECOND}\n\n{FIRST}"),
    ("words out of order", "words out of order", FIRST, FIRST.replace("grinds rye", "rye grinds")),
    ("front matter lost", "front matter added", f"---\ntitle: Mills\n---\n{BOTH}", BOTH),
    ("front matter changed", "front matter changed", "---\nyear: 1802\n---\nText", "---\nyear: 1820\n---\nText"),
    ("front matter broken", "front matter mended", '---\ntitle: "A: b"\n---\nText', "---\ntitle: A: b\n---\nText"),
    ("break lost", "break added", BOTH, f"{FIRST}\n{SECOND}"),
    *(
        (f"{name} lost", f"{name} added", f"Mill {opening}the rye{closing} now", "Mill the rye now")
        for name, opening, closing in [
            ("bold", "**", "**"),
            ("italic", "_", "_"),
            ("strikeout", "~~", "~~"),
            ("underline", "<u>", "</u>"),
            ("highlight", "<mark>", "</mark>"),
            ("superscript", "<sup>", "</sup>"),
            ("subscript", "<sub>", "</sub>"),
            ("link", "[", "](/rye)"),
            ("inline code", "`", "`"),
        ]
    ),
    ("heading lost", "heading added", f"# {BOTH}", BOTH),
    ("list lost", "list added", f"- {FIRST}\n- {SECOND}", BOTH),
    ("quote lost", "quote added", f"> {BOTH}", BOTH),
    ("alert lost", "alert added", f"> [!TIP]\n> {FIRST}", f"> {FIRST}"),
    ("details lost", "details added", f"<details><summary>Days</summary>{FIRST}</details>", f"Days\n\n{FIRST}"),
    ("footnote lost", "footnote added", f"{FIRST}\n\n[^1]: {SECOND}", BOTH),
    ("heading level changed", "heading level changed", "# Mills", "## Mills"),
    ("headings merged", "headings split", "# Water\n# Mills", "# Water Mills"),
    ("quote depth changed", "quote depth changed", f"> > {FIRST}", f"> {FIRST}"),
    ("alert type changed", "alert type changed", f"> [!TIP]\n> {FIRST}", f"> [!CAUTION]\n> {FIRST}"),
    ("list type changed", "list type changed", "- rye\n- oat", "1. rye\n2. oat"),
    ("list nesting changed", "list nesting changed", "- rye\n  - oat", "- rye\n- oat"),
    ("list item number changed", "list item number changed", "4. rye\n5. oat", "1. rye\n2. oat"),
    ("list items merged", "list items split", "- rye\n- oat", "- rye oat"),
    (
        "footnote mark changed",
        "footnote mark changed",
        f"Rye[^a] and oat[^b] and spelt[^a].\n\n[^a]: {FIRST}\n[^b]: {SECOND}",
        f"Rye[^a] and oat[^b] and spelt[^b].\n\n[^a]: {FIRST}\n[^b]: {SECOND}",
    ),
    ("image lost", "image added", f"![wheel](w.png)\n\n{FIRST}", FIRST),
    ("embed lost", "embed added", f'<video src="w.mp4"></video>\n\n{FIRST}', FIRST),
    ("link target changed", "link target changed", "[rye](/rye)", "[rye](/oat)"),
    ("link made absolute", "link made relative", "[rye](/rye)", "[rye](https://mill.example/rye)"),
    ("image address changed", "image address changed", "Rye ![a](a.png)", "Rye ![a](b.png)"),
    ("embed address changed", "embed address changed", 'Rye <audio src="a"></audio>', 'Rye <audio src="b"></audio>'),
    ("alt text changed", "alt text changed", "Rye ![a](a.png)", "Rye ![b](a.png)"),
    ("image link changed", "image link changed", "Rye [![a](a.png)](/a)", "Rye ![a](a.png)"),
    ("image moved", "image moved", f"![a](a.png)\n\n{BOTH}", f"{BOTH}\n\n![a](a.png)"),
    ("image broken into text", "markup became an image", "Rye\n\n![a wheel](a.png)", "Rye\n\n![a\n\nwheel](a.png)"),
    ("table text lost", "table text added", f"{FIRST}\n\n{TABLE}", FIRST),
    ("table row lost", "table row added", TABLE, table(HEAD, RYE, SPELT)),
    ("table row repeated", "repeated table row removed", TABLE, table(HEAD, RYE, OAT, OAT, SPELT)),
    ("table rows merged", "table row split", TABLE, table(HEAD, "Rye Oat|12 30|4.50 2.25", SPELT)),
    (
        "table columns merged",
        "table column split",
        table(HEAD, RYE, OAT),
        table("Grain Sacks|Price", "Rye 12|4.50", "Oat 30|2.25"),
    ),
    ("break lost", "break added", f"{FIRST}\n\n![a](a.png)\n\n{SECOND}", f"{FIRST} ![a](a.png) {SECOND}"),
    ("words split", "words glued together", "ข้าวสวยร้อน", "ข้าว สวยร้อน"),
    ("words glued together", "words split", "Er rief »Mehl« laut", "Er rief»Mehl« laut"),
    ("link lost", "link added", "See [mill.md](mill.md)", "See mill.md"),
    ("image moved", "image moved", "Rye\n\n- ![a](a.png)", "Rye\n\n![a](a.png)"),
    ("list item number changed", "list item number changed", "<ol><li>rye<li value=7>oat</ol>", "1. rye\n2. oat"),
    ("formula turned into text", None, r"So \(x+1\) holds.", "So (x+1) holds."),
    ("break lost", "break added", '<div style="white-space: pre-wrap">Rye\nOat</div>', "Rye Oat"),
    ("break lost", "break added", '<p><span style="display:block">Rye</span> Oat</p>', "Rye Oat"),
    ("table row moved", "table row moved", TABLE, table(HEAD, OAT, SPELT, RYE)),
    ("table column lost", "table column added", table(HEAD, RYE, OAT), table("Grain|Sacks", "Rye|12", "Oat|30")),
    ("table column moved", "table column moved", table("a|b", "1|2", "3|4"), table("b|a", "2|1", "4|3")),
    ("table transposed", "table transposed", table("a|b", "1|2", "3|4"), table("a|1|3", "b|2|4")),
    ("table cell changed", "table cell changed", TABLE, TABLE.replace("30", "80")),
    ("table cell emptied", "table cell filled", TABLE, TABLE.replace("30", "")),
    ("table cells changed", "table cells changed", TABLE, TABLE.replace("30|2.25", "80|2.75")),
    ("table cells out of place", "table cells out of place", TABLE, TABLE.replace("30|2.25", "2.25|30")),
    ("header row lost", None, cells("<th>Grain<th>Sacks", *PLAIN_ROWS), cells("<td>Grain<td>Sacks", *PLAIN_ROWS)),
    (
        "header row added",
        "header row lost",
        cells("<th>Grain<th>Sacks", "<td>name<td>each", *PLAIN_ROWS),
        cells("<th>Grain<th>Sacks", "<th>name<th>each", *PLAIN_ROWS),
    ),
    (
        "merged cell split",
        "cells merged",
        cells("<td colspan=2>Stock", *PLAIN_ROWS),
        cells("<td>Stock<td>", *PLAIN_ROWS),
    ),
    ("table split", "tables merged", TABLE, f"{table(HEAD, RYE)}\n\n{table(HEAD, OAT, SPELT)}"),
    ("table flattened into text", "text turned into a table", table(HEAD, RYE), "Grain Sacks Price\n\nRye 12 4.50"),
    (
        "table reflowed into text",
        "text reflowed into a table",
        TABLE,
        "Grain Rye Oat Spelt\n\nSacks 12 30 7\n\nPrice 4.50 2.25 6.10",
    ),
    (
        "cell boundaries changed",
        "cell boundaries changed",
        cells("<td>Stock<td>" + cells("<td>Rye<td>12")),
        cells("<td>Stock<td>" + cells("<td>Rye 12")),
    ),
    ("text collapsed into a table row", None, LONG, f"| {LONG} |"),
    ("code lost", "code added", code("grind(rye)\nsift(flour)"), code("grind(rye)")),
    ("code block lost", "code block added", code("grind(rye)"), "grind(rye)"),
    ("code changed", "code changed", code("sacks += 1"), code("sacks -= 1")),
    ("code out of order", "code out of order", code("go()\ngrind(rye)\nsift(it)"), code("go()\nsift(it)\ngrind(rye)")),
    ("code indentation changed", "code indentation changed", code("if wet:\n  dry()"), code("if wet:\ndry()")),
    ("code layout changed", "code layout changed", code("grind\nsift"), code("grind sift")),
    ("code block language changed", "code block language changed", code("grind", "sh"), code("grind", "c")),
    ("code blocks merged", "code blocks split", f"{code('grind')}\n{code('sift')}", code("grind\nsift")),
    ("formula lost", "formula added", f"{FIRST}\n\n$$x^2$$", FIRST),
    ("formula changed", "formula changed", "So $x^2$ holds.", "So $x^3$ holds."),
    ("formula turned into text", None, "So $x^2$ holds.", "So x^2 holds."),
    ("formula display changed", "formula display changed", "So $x^2$ holds.", "So $$x^2$$ holds."),
]
EXAMPLES = [
    *((forwards, old, new) for forwards, _, old, new in PAIRS),
    *((backwards, new, old) for _, backwards, old, new in PAIRS if backwards),
]
NEED_A_SOURCE_OR_A_SPILL = {
    *("text rearranged", "text leaked", "text invented", "table text changed"),
    *("heading number lost", "heading number changed"),
    *(cause for cause, kind in CAUSES.items() if kind in ("margins", "pages", "chunks")),
    *("text inside a sentence", "text reversed"),
}


@pytest.mark.parametrize(("cause", "old", "new"), EXAMPLES, ids=[example[0] for example in EXAMPLES])
def test_an_example_has_one_cause(cause, old, new):
    assert [finding.cause for finding in wb.compare(old, new)] == [cause]


def test_text_that_spills_out_of_a_table_is_not_lost():
    spilled = f"{table(HEAD, RYE.replace('12', '13'), OAT)}\n\nSpelt 7 6.10"
    assert [finding.cause for finding in wb.compare(TABLE, spilled)] == [
        "table text changed",
        "table flattened into text",
    ]


def test_a_table_is_split_also_if_its_parts_differ_in_width():
    split = f"{table(HEAD, RYE)}\n\n{table(OAT + '| ', SPELT + '| ')}"
    assert {finding.cause for finding in wb.compare(TABLE, split)} == {"table split", "table column added"}


def test_the_source_tells_a_leak_from_an_invention(project):
    for name, extra in (
        ("leak", "Buy our flour in the yard shop."),
        ("invention", "Nobody has ever written this line."),
    ):
        source = f"<p>{FIRST}<footer>Buy our <b>flour</b> in the yard shop.</footer>"
        project.write(
            {f"{name}/source.html": source, f"{name}/expected.md": FIRST, f"out/{name}.md": f"{FIRST}\n\n{extra}"}
        )
    run = project.run(extractor="recorded:out")
    assert [run.case(name)["findings"][0]["cause"] for name in ("leak", "invention")] == [
        "text leaked",
        "text invented",
    ]


def test_every_cause_has_an_example_and_is_in_the_manual():
    manual = (ROOT / "docs/findings.md").read_text()
    assert {example[0] for example in EXAMPLES} | NEED_A_SOURCE_OR_A_SPILL == set(CAUSES) - UNRENDERED_CAUSES
    assert [cause for cause in CAUSES if f"`{cause}`" not in manual] == []
