"""The one rule: damage, a repair, or unjudged. Each case's name starts with its right verdict."""

import pytest
from helpers import ROOT

from pytest_webbench.diff import budgets

A = "The ferry leaves the north pier at seven."
B = "Bicycles travel free on weekdays."
C = "Dogs must stay on the lower deck."
D = "Tickets are sold on board, in cash."
JUNK = "Subscribe to our weekly letter today"


def text(*blocks):
    return "\n\n".join(blocks)


def page(body, head=""):
    return f"<html><head>{head}</head><body><nav>Home</nav>{body}</body></html>"


ALL = text(A, B, C, D)
MISSPELT = ALL.replace("e", "ë")
FARES = "|Fare|Single|Return|\n|-|-|-|\n|Adult|4|7|\n|Child|2|3|"
FARES_PAGE = page("<table><tr><th>Fare<th>Single<th>Return<tr><td>Adult<td>4<td>7<tr><td>Child<td>2<td>3</table>")
LINK_PAGE = f'<p>{A} <a href="fares">Fares</a></p>'
RELATIVE, ABSOLUTE = f"{A} [Fares](fares)", f"{A} [Fares](https://ferry.example/en/fares)"

# A snapshot and an output, then the files of their judges.
CASES = {
    "worse-loss_beside_a_repair": (text(A, B, C, JUNK), text(A, C, D), {"expected.md": ALL}),
    "worse-known_loss_grew": (text(A, B, D), text(A, D), {"expected.md": ALL}),
    "worse-repeat_beside_a_repair": (text(A, B, C), text(A, B, B, C, D), {"expected.md": ALL}),
    "worse-repeat_put_first": (text(A, B, C), text(C, A, B, C), {"expected.md": text(A, B, C, D)}),
    "worse-one_of_two_copies_lost": (text(JUNK, A, A, B), text(A, B), {"expected.md": text(A, A, B)}),
    "worse-misspelt_text_lost": (MISSPELT, MISSPELT.rpartition("\n\n")[0], {"expected.md": ALL}),
    "worse-letter_added": (ALL, ALL.replace("pier", "piers"), {"expected.md": ALL}),
    "worse-order_beside_known_disorder": (text(B, A, C, D), text(B, A, D, C), {"expected.md": ALL}),
    "worse-break_went_with_a_leak": (text(A, JUNK, B), f"{A} {B}", {"expected.md": text(A, B)}),
    "worse-break_in_a_lost_list": (text(A, B), f"{A} {B}", {"expected.md": f"- {A}\n- {B}"}),
    "worse-respelt_formula_lost": ("So $a+b$ holds.", "So holds.", {"expected.txt": "So a+b holds."}),
    "worse-cell_by_plain_text": (
        FARES,
        FARES.replace("7", "1"),
        {"expected.txt": "Fare Single Return Adult 4 7 Child 2 3"},
    ),
    "worse-image_added": (A, f"{A} ![](ad.png)", {"expected.md": A}),
    "worse-mended_word_lost_its_link": ("See [farse](/f) now", "See fares now", {"expected.md": "See [fares](/f) now"}),
    "worse-mended_title_by_the_source": (
        text("# Farse", A),
        text("Fares", A),
        {"expected.txt": text("Fares", A), "source.html": page(f"<h1>Fares</h1>{A}")},
    ),
    "worse-break_went_with_a_wrong_list": (f"- {A}\n- {B}", f"{A} {B}", {"expected.md": text(A, B)}),
    "worse-image_went_with_a_leak": (
        text(A, JUNK, "![](f.png)", "Advert", B),
        text(A, B),
        {"expected.md": text(A, "![](f.png)", B)},
    ),
    "worse-misplaced_cell_lost": (FARES.replace("4|7", "7|4"), FARES.replace("4|7", "|"), {"expected.md": FARES}),
    "worse-good_copy_removed": (
        text(ALL, "Fares", "# Fares"),
        text(ALL, "Fares"),
        {"expected.md": text(ALL, "# Fares")},
    ),
    "worse-alt_mended_and_link_lost": ("[![](f.png)](/f)", "![Fares](f.png)", {"expected.md": "[![Fares](f.png)](/f)"}),
    "worse-shift_in_a_spilled_table": (
        "|Day|Early|Late|\n|-|-|-|\n|Mon|x||\n\nSun closed all day",
        "|Day|Early|Late|\n|-|-|-|\n|Mon||x|\n|Sun|closed|all day|",
        {"expected.md": "|Day|Early|Late|\n|-|-|-|\n|Mon|x||\n|Sun|closed|all day|"},
    ),
    "worse-flawed_formula_lost": ("So $a^2+b2$ holds.", "So holds.", {"expected.md": "So $a^2+b^2$ holds."}),
    "changed-lazy_image": (
        f"{A} ![](f.png)",
        f"{A} ![](blank.gif)",
        {"source.html": page(f"{A} <img src=blank.gif data-src=f.png>")},
    ),
    "changed-image_not_in_the_source": (f"{A} ![](f.png)", A, {"source.html": page(A)}),
    "changed-language_unknown_to_the_source": (
        "```sh\nsail\n```",
        "```\nsail\n```",
        {"source.html": page("<pre>sail</pre>")},
    ),
    "changed-spans_that_a_style_sheet_may_part": (
        "Ann Gull 4 May",
        "Ann Gull4 May",
        {"source.html": page("<p><span class=who>Ann Gull</span><span class=when>4 May</span>")},
    ),
    "changed-bold_where_custom_decides": (
        text(A, B),
        f"**{A}**\n\n{B}",
        {"source.html": page(f"<cite>{A}</cite><p>{B}")},
    ),
    "equivalent-mask_inside_markup": (
        "**09:15**\n10:00\nnow",
        "**17:40**\n18:00\nnow",
        {"expected.md": "**00:00** 00:01 now", "webbench.yaml": r"mask: '\d\d:\d\d'"},
    ),
    "better-text_became_the_formula": (
        r"\frac{a}{b} + c",
        r"$$\frac{a}{b} + c$$",
        {"expected.md": r"$$\frac{a}{b} + c$$"},
    ),
    "worse-rows_swapped_in_a_flawed_table": (
        "|Lock|Rise|\n|-|-|\n|Alder|5|\n|Birch|3|",
        "|Lock|Rise|\n|-|-|\n|Birch|3|\n|Alder|5|",
        {"expected.md": "|Lock|Rise|\n|-|-|\n|Alder|2|\n|Birch|3|\n|Cedar|4|\n|Elm|5|"},
    ),
    "worse-repeat_of_all_that_is_left": (B, text(B, B), {"expected.md": text(A, B, C)}),
    "changed-stand_in_dropped": ("It costs 5 euros.", "It costs euros.", {"expected.md": "It costs 4 euros."}),
    "worse-text_back_with_words_swapped": (
        B,
        text(A.replace("ferry leaves", "leaves ferry"), B),
        {"expected.md": text(A, B)},
    ),
    "worse-short_text_moved_up": (text(B, A, C, "Map"), text(B, "Map", A, C), {"expected.md": text(A, B, C, "Map")}),
    "worse-short_text_moved_down": (text("Map", B, A, C), text(B, A, "Map", C), {"expected.md": text("Map", A, B, C)}),
    "changed-bold_that_is_mostly_unjudged": (
        f"{A} {JUNK} {B}",
        f"**{A} {JUNK} {B}**",
        {"source.html": page(f"<b>{A}</b>")},
    ),
    "changed-table_back_with_cells_swapped": (A, text(A, FARES.replace("4|7", "7|4")), {"expected.md": text(A, FARES)}),
    "better-only_an_image_is_right": (f"![](f.png) {JUNK}", "![](f.png)", {"expected.md": "![](f.png)"}),
    "better-text_back": (text(A, D), text(A, B, D), {"expected.md": ALL}),
    "changed-text_back_misspelt": (text(A, C, D), ALL.replace("travel", "travle"), {"expected.md": ALL}),
    "better-spelling_mended": (MISSPELT, MISSPELT.replace("fërry", "ferry"), {"expected.md": ALL}),
    "better-repeat_gone": (text(C, A, B, C), text(A, B, C), {"expected.md": ALL}),
    "better-order_partly": (text(B, A, D, C), text(B, A, C, D), {"expected.md": ALL}),
    "better-words_unswapped": (A.replace("ferry leaves", "leaves ferry"), A, {"expected.md": A}),
    "better-heading_of_another_level": (text(A, B), text(f"### {A}", B), {"expected.md": text(f"# {A}", B)}),
    "better-most_words_were_a_leak": (text(A, B, C, D), A, {"expected.md": A}),
    "better-header_row": (
        "<table><tr><td>Fare<td>Single<tr><td>Adult<td>4</table>",
        "|Fare|Single|\n|-|-|\n|Adult|4|",
        {"expected.md": "|Fare|Single|\n|-|-|\n|Adult|4|"},
    ),
    "changed-date_in_a_known_leak": (
        text(A, "Updated 9 hours ago"),
        text(A, "Updated 10 hours ago"),
        {"expected.md": A},
    ),
    "changed-one_wrong_number_for_another": (
        "It costs 5 euros.",
        "It costs 6 euros.",
        {"expected.md": "It costs 4 euros."},
    ),
    "changed-one_wrong_level_for_another": ("## Fares", "### Fares", {"expected.md": "# Fares"}),
    "changed-wrong_link_for_none": ("See fares.", "See [fares](/no).", {"expected.md": "See [fares](/yes)."}),
    "changed-text_without_a_reference": (ALL, text(A, B, C), {}),
    "worse-most_words_gone": (ALL, A, {}),
    "changed-most_words_were_repeats": (text(A, A, A, A), A, {}),
    "worse-source_has_the_break": (text(A, B), f"{A} {B}", {"source.html": page(f"<p>{A}<aside>{JUNK}</aside><p>{B}")}),
    "worse-source_has_no_break": (f"{A} {B}", text(A, B), {"source.html": page(f"<p>{A} {B}")}),
    "better-source_has_the_break": (f"{A} {B}", text(A, B), {"source.html": page(f"<p>{A}<br>{B}")}),
    "worse-title_also_in_a_menu": (
        text("# Fares", A),
        text("Fares", A),
        {"source.html": page(f"<p>Fares<h1>Fares</h1>{A}")},
    ),
    "worse-source_has_the_cells": (FARES, FARES.replace("4|7", "7|4"), {"source.html": FARES_PAGE}),
    "better-source_has_the_cells": (FARES.replace("4|7", "7|4"), FARES, {"source.html": FARES_PAGE}),
    "changed-source_lacks_the_text": (text(A, B), text(A, f"**{B}**"), {"source.html": page(A)}),
    "changed-image_of_the_source_added": (A, f"{A} ![](ad.png)", {"source.html": page(f"{A} <img src=ad.png>")}),
    "better-source_over_plain_text_on_spacing": (
        f"{A}{B}",
        f"{A} {B}",
        {"expected.txt": f"{A}{B}", "source.html": page(f"<p>{A} {B}")},
    ),
    "worse-reference_over_source_on_markup": (A, f"**{A}**", {"expected.md": A, "source.html": page(f"<b>{A}</b>")}),
    "equivalent-link_by_base": (
        RELATIVE,
        ABSOLUTE,
        {"source.html": page(LINK_PAGE, "<base href=https://ferry.example/en/>")},
    ),
    "equivalent-link_by_canonical": (
        RELATIVE,
        ABSOLUTE,
        {"source.html": page(LINK_PAGE, "<link rel=Canonical href=https://ferry.example/en/times>")},
    ),
    "worse-link_against_the_base": (
        RELATIVE,
        ABSOLUTE,
        {"source.html": page(LINK_PAGE, "<base href=https://ferry.example/de/>")},
    ),
    "changed-link_without_a_base": (RELATIVE, ABSOLUTE, {"source.html": page(LINK_PAGE), "expected.md": RELATIVE}),
    "equivalent-masked": (
        f"{A} 09:15",
        f"{A} 17:40",
        {"expected.md": f"{A} 00:00", "webbench.yaml": r"mask: ['\d\d:\d\d']"},
    ),
    "worse-beside_a_mask": (f"09:15 {A}", f"17:40 {A[4:]}", {"expected.md": A, "webbench.yaml": r"mask: '\d\d:\d\d'"}),
    "equivalent-cause_skipped": (
        text(A, B),
        f"{A} {B}",
        {"expected.md": text(A, B), "webbench.yaml": "skip: [break lost]"},
    ),
    "worse-other_cause_of_its_kind": (f"# {A}", A, {"expected.md": f"# {A}", "webbench.yaml": "skip: [break lost]"}),
}


def lay_out(project, name, snapshot, output, judges):
    files = {"snapshot.md": snapshot, **judges}
    if "source.html" not in files:
        files["source.png"] = "no witness"
    project.write({f"cases/{name}/{file}": content for file, content in files.items()} | {f"out/{name}.md": output})


def test_verdicts(project):
    for name, case in CASES.items():
        lay_out(project, name, *case)
    run = project.run("cases", extractor="recorded:out")
    assert run.verdicts == {name: name.partition("-")[0] for name in CASES}
    assert {check.partition("::")[0] for check in run.failed} == {
        name for name in CASES if name.startswith(("worse", "changed"))
    }
    # Of a loss that has grown, only the part that is new is quoted.
    assert run.checks("worse-known_loss_grew")["omission"]["message"] == f"{B!r} is missing (paragraph 2)"


def test_the_worst_damage_comes_first(project):
    reference = text(f"**{A}**", B, C, f"{D} {JUNK}")
    lay_out(project, "a", reference, text(A, B.replace("free ", ""), C), {"expected.md": reference})
    run = project.run("cases", extractor="recorded:out")
    assert [(note["cause"], note["words"]) for note in run.case("a")["findings"]] == [
        ("text lost", 13),
        ("text lost", 1),
        ("bold lost", 8),
    ]


def test_findings_that_the_summary_leaves_out_are_counted(project):
    lines = [f"Berth {number} is free." for number in range(70)]
    taken = text(*lines).replace("free", "taken")
    lay_out(project, "failing", text(*lines), taken, {})
    lay_out(project, "known", taken, taken, {"expected.md": text(*lines)})
    cases = project.run("cases", extractor="recorded:out").summary["cases"]
    assert [(len(case["findings"]), case["findings_left_out"]) for case in cases] == [(70, 0), (60, 10)]


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ("mask: ['(']", "webbench.yaml:1: '(' is not a regular expression"),
        ("mask: ['.+']", "`mask` leaves nothing of its text to compare"),
        ("skip: [brake lost]", "break lost"),
    ],
)
def test_a_setting_that_would_judge_nothing_is_refused(project, settings, said):
    lay_out(project, "a", A, B, {"webbench.yaml": settings})
    run = project.run("cases", extractor="recorded:out")
    assert run.code != 0
    assert said in run.text


def test_what_a_budget_cuts_short_is_never_taken_for_harmless(project, monkeypatch):
    lay_out(project, "a", MISSPELT, ALL, {"expected.md": ALL})
    assert project.run("cases", extractor="recorded:out").verdicts == {"a": "better"}
    monkeypatch.setattr(budgets, "EXACT_PAIRS", 1)
    monkeypatch.setattr(budgets, "EDIT_WORK", 1)
    run = project.run("cases", extractor="recorded:out")
    assert (run.verdicts, run.code) == ({"a": "changed"}, 1)
    assert "comparison cut short" in run.checks("a")["snapshot"]["message"]
    before = project.files()
    run = project.run("cases", "--snapshot-update", extractor="recorded:out")
    assert (run.case("a")["snapshot"], run.code, project.files()) == ("refused", 1, before)


def test_the_example_in_the_manual(project):
    first, second = "The ferry is not free on Sundays.", "Dogs ride below deck on every crossing."
    page = f"<article><p>{first}</p><p>{second}</p></article><footer>Imprint</footer>"
    lay_out(project, "a", text(first, "Imprint"), text(first.replace("not ", ""), second), {"source.html": page})
    findings = project.run("cases", extractor="recorded:out").case("a")["findings"]
    assert [(note["status"], note["cause"]) for note in findings] == [
        ("new", "text lost"),
        ("repair", "text added"),
        ("repair", "text lost"),
    ]
    assert findings[0]["message"].partition(" [source")[0] in (ROOT / "docs/architecture.md").read_text()
