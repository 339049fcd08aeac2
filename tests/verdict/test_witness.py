"""A web page, a Markdown file or a text testifies. Each case's name starts with its right verdict."""

import json

import pytest
from helpers import run_on
from hypothesis import given
from hypothesis import strategies as st
from samples import ALL, FAULTS, PAGE, ROWS, A, B, C, D, E, article, text

import pytest_webbench as wb
from pytest_webbench.diff import budgets

CODE = "window.tally = function (mill) { return mill.sacks || []; };"


TABLE = article(A, "<table><tr><th>Grain<th>Sacks<tr><td>Rye<td>12<tr><td>Oats<td>7<tr><td>Spelt<td>3</table>")

# A page, the snapshot and the output.
CASES = {
    **{f"worse-{name}": (PAGE, ALL, output) for name, output in FAULTS.items()},
    **{f"better-{name}": (PAGE, snapshot, ALL) for name, snapshot in FAULTS.items()},
    "worse-among_repairs": (PAGE, FAULTS["shredded"], FAULTS["word_lost"]),
    "changed-wrong_for_wrong": (PAGE, FAULTS["digit"], ALL.replace("25", "26")),
    "changed-wrong_for_none": (PAGE, FAULTS["digit"], ALL.replace("25 ", "")),
    "changed-junk_for_junk": (PAGE, FAULTS["word_invented"], ALL.replace("is sold", "is now sold")),
    "changed-garbled_word_dropped": (PAGE, FAULTS["mojibake"], ALL.replace("wheel ", "")),
    "changed-garbled_paragraph_dropped": (
        PAGE,
        ALL.replace(C, "Chlldrcn rnust nct clirnb cn thc rnillstcncs."),
        text(A, B, D),
    ),
    "changed-the_copy_that_stood_right_dropped": (PAGE, FAULTS["paragraph_repeated"], text(B, C, D, A)),
    "changed-glyph_numbers_gave_way_to_text": (PAGE, "".join(f"(cid:{ord(letter)})" for letter in ALL), ALL),
    "changed-page_garbled_itself": (PAGE.replace("wheel", "whÃ©el"), ALL.replace("wheel", "whéel"), FAULTS["mojibake"]),
    "changed-tooltip_gained": (
        PAGE.replace("is sold", "is <i role=tooltip>not</i> sold"),
        ALL,
        FAULTS["word_invented"],
    ),
    "changed-tooltip_dropped": (
        PAGE.replace("is sold", "is <i role=tooltip>not</i> sold"),
        FAULTS["word_invented"],
        ALL,
    ),
    "changed-raised_sign_typed": (PAGE.replace("25", "2<sup>5</sup>"), ALL, ALL.replace("25", "2^5")),
    "worse-end_of_a_sentence_in_a_span": (
        article(A, "It costs <span class=p>two euros</span>"),
        text(A, "It costs two euros"),
        text(A, "It costs"),
    ),
    "changed-section_with_a_bad_name_gained": (
        article(A, B, f"<section id=related-work><p>{E}</section>"),
        text(A, B),
        text(A, B, E),
    ),
    "worse-post_of_a_forum_lost": (
        article(*(f"<div class=comment>{it}</div>" for it in (A, B, C, D))),
        ALL,
        text(A, B, D),
    ),
    "worse-row_repeated": (TABLE, text(A, ROWS), text(A, f"{ROWS}\n|Oats|7|")),
    "worse-split_in_a_span": (PAGE.replace(C, f"<span class=c>{C}</span>"), ALL, FAULTS["split"]),
    "worse-sibling_lost": (PAGE, ALL, text(A, B, C)),
    "better-sibling_gained": (PAGE, text(A, B, C), ALL),
    "worse-wrapped_sibling_lost": (
        article(*(f"<div class=t><p>{it}</div>" for it in (A, B, C))),
        text(A, B, C),
        text(A, B),
    ),
    "worse-sibling_with_a_generated_class_lost": (article(A, B, f"<p class=css-1x9z>{C}", D), ALL, text(A, B, D)),
    "changed-other_class_lost": (article(A, B, f"<p class=note>{C}", D), ALL, text(A, B, D)),
    "changed-sibling_of_links_lost": (article(A, B, f"<p><a href=/c>{C}</a>", D), ALL, text(A, B, D)),
    "worse-subheading_lost": (article(A, "<h2>Flour</h2>", B), text(A, "## Flour", B), text(A, B)),
    "changed-title_lost": (article("<h2>Flour</h2>", A, B), text("## Flour", A, B), text(A, B)),
    "worse-line_lost": (article(f"<div>{A}<br>{B}<br>{C}</div>"), text(A, B, C), text(A, C)),
    "better-divider_regained": (article(A, "_ _ ~", B), text(A, B), text(A, r"\_ \_ ~", B)),
    "worse-comments_gained": (article(A, B, after=f"<div id=readerComments><p>{E}</div>"), text(A, B), text(A, B, E)),
    "worse-heading_of_comments_gained": (
        article(A, B, "<h3>Have your say</h3><div class=fb-comments></div>"),
        text(A, B),
        text(A, B, "### Have your say"),
    ),
    "changed-comments_lost": (article(A, B, after=f"<div class=comments><p>{E}</div>"), text(A, B, E), text(A, B)),
    "better-a_long_footer_lost": (article(A, after=f"<footer><p>{B}<p>{C}<p>{D}</footer>"), ALL, A),
    "worse-most_of_the_boxes_lost": (article(A, after=f"<div><p>{B}<p>{C}<p>{D}</div>"), ALL, A),
    "changed-content_in_a_wrapper_with_a_bad_name": (
        f"<div class=sidebar-layout><p>{A}<p>{B}<div>{C}</div></div>",
        text(A, B),
        text(A, B, C),
    ),
    "changed-credit_dropped": (
        article(f"{A} <span class=by>Mill Trust</span>", B),
        text(f"{A} Mill Trust", B),
        text(A, B),
    ),
    "changed-credit_gained": (
        article(f"{A} <span class=by>Mill Trust</span>", B),
        text(A, B),
        text(f"{A} Mill Trust", B),
    ),
    "changed-hidden_text_lost": (article(A, f"<p hidden>{E}", B), text(A, E, B), text(A, B)),
    "changed-hidden_word_lost": (PAGE.replace("is sold", "is <i hidden>not</i> sold"), FAULTS["word_invented"], ALL),
    "changed-alt_text_lost": (PAGE.replace("is sold", "is <img alt=not> sold"), FAULTS["word_invented"], ALL),
    "changed-text_of_embedded_json_lost": (
        article(A, B, f"<script>{json.dumps({'body': E})}</script>"),
        text(A, B, E),
        text(A, B),
    ),
    "worse-script_gained": (article(A, f"<script>{CODE}</script>"), A, text(A, CODE)),
    "better-long_script_gone": (article(A, f"<script>{CODE * 5}</script>"), text(A, CODE * 5), A),
    "changed-long_script_gave_way_to_a_sign": (
        article(A, B, f"<script>{CODE * 9}</script>"),
        text(A, CODE * 9, B),
        text(A, "?", B),
    ),
    "worse-start_of_a_paragraph_gone_with_a_script": (
        article(A, f"<script>{CODE * 9}</script>", B, C),
        text(A, CODE * 9, B, CODE * 9 + " ", C).replace(B, "Flour is sold in"),
        text(A, C),
    ),
    "changed-text_that_scripts_have_added_lost": (article(A), text(A, B, C, D), text(A, B, C)),
    "changed-content_in_a_wrapper_like_its_neighbour": (
        f"<div id=sidebar-layout><p>{A}<p>{B}<div>{C}</div></div>",
        text(A, B),
        text(A, B, C),
    ),
    "changed-hidden_code_sample_lost": (article(A, B, f"<pre hidden>{CODE}</pre>"), text(A, B, CODE), text(A, B)),
    "changed-repeat_that_the_page_has": (article(A, B, f"<aside>{A}</aside>"), text(A, B), text(A, B, A)),
    "changed-page_that_scripts_fill": ("<div id=app>Loading the page</div>", ALL.replace("25", "-25"), ALL),
    "worse-cell": (TABLE, text(A, ROWS), text(A, ROWS.replace("12", "21"))),
    "better-cell": (TABLE, text(A, ROWS.replace("12", "21")), text(A, ROWS)),
    "worse-row_lost": (TABLE, text(A, ROWS), text(A, ROWS.replace("|Oats|7|\n", ""))),
    "better-row_gained": (TABLE, text(A, ROWS.replace("|Oats|7|\n", "")), text(A, ROWS)),
    "worse-line_of_code_lost": (
        article(A, "<pre>a = 1\nb = 2\nc = 3</pre>"),
        text(A, "```\na = 1\nb = 2\nc = 3\n```"),
        text(A, "```\na = 1\nc = 3\n```"),
    ),
    "worse-image_lost": (article(A, "<p><img src=m.png>", B), text(A, "![](m.png)", B), text(A, B)),
    "changed-counter_lost": (article(A, "<p><img src=m.png width=1>", B), text(A, "![](m.png)", B), text(A, B)),
    "changed-image_lost_with_its_box": (
        article(A, "<div><img src=m.png><p>Buy rope</div>", B),
        text(A, "![](m.png)", "Buy rope", B),
        text(A, B),
    ),
    "changed-script_link_lost": (
        article(f"{A} <a href='JavaScript:go'>Print</a>"),
        f"{A} [Print](JavaScript:go)",
        f"{A} Print",
    ),
    "changed-footnote_made": (
        article(f"{A}<sup>1</sup>", f"<ol><li>{E}</ol>", B),
        text(f"{A}1", f"1. {E}", B),
        text(f"{A}[^1]", B, f"[^1]: {E}"),
    ),
    "changed-front_matter_added": (PAGE, ALL, f"---\nsite: Millers of the old river trust\n---\n{ALL}"),
    "changed-frame_unwrapped": (
        article(A, "<table><tr><td><img src=m.png><tr><td>The mill</table>"),
        text(A, "|![](m.png)|\n|-|\n|The mill|"),
        text(A, "![](m.png)", "The mill"),
    ),
}
FILES = {
    "worse-markdown_lost": ("source.md", ALL, ALL, text(A, B, C)),
    "better-markdown_regained": ("source.md", ALL, text(A, B, C), ALL),
    "worse-markdown_heading_lost": ("source.md", f"# {ALL}", f"# {ALL}", ALL),
    "worse-text_digit": ("source.txt", ALL, ALL, FAULTS["digit"]),
    "changed-text_unwrapped": ("source.txt", ALL.replace(" sold ", " sold\n"), ALL.replace(" sold ", " sold\n\n"), ALL),
    "changed-picture": ("source.png", "picture", ALL, FAULTS["digit"]),
}


def run_on_pages(project, cases):
    return run_on(project, {name: ("source.html", *case) for name, case in cases.items()})


@pytest.mark.floors
def test_a_page_testifies(project):
    assert run_on_pages(project, CASES).verdicts == {name: name.partition("-")[0] for name in CASES}


def test_other_files_testify(project):
    run = run_on(project, FILES)
    assert run.verdicts == {name: name.partition("-")[0] for name in FILES}
    assert run.case("changed-picture")["no_witness"] == "it is a .png file"
    assert "The source is no witness: it is a .png file." in run.text


def test_a_lost_passage_is_cut_where_its_weight_changes(project):
    page = article(A, B, C, D, after=f"\n<div class='extra bar'><p>{E}</div>")
    run = run_on_pages(project, {"a": (page, text(A, B.replace("25", "52"), C, D, E), text(A, B, C))})
    findings = [(it["status"], it["label"], it["words"], it["source"]) for it in run.case("a")["findings"]]
    assert findings[:2] == [
        ("new", "text lost from p", 9, {"element": "p", "line": 6}),
        ("changed", "text lost from div.extra", 7, {"element": "div.extra", "line": 8}),
    ]
    assert run.case("a")["words"] == {"new": 9, "changed": 7, "repair": 1}
    message = run.checks("a")["snapshot"]["message"]
    assert f"{D!r} is missing (paragraph 4) [source: p, line 6]" in message
    assert "Words: 9 damaged, 7 unjudged, 1 repaired." in message


def test_one_bug_is_one_line(project):
    cases = {}
    for index, lead in enumerate((A, B, C, D)):
        page = article(f"<p class='site{'abcd'[index]} lead'>{lead}", f"<p class=site{'abcd'[index]}>{E} {E}")
        cases[f"p{index}"] = page, text(lead, f"{E} {E}"), f"{E} {E}"
    assert "Left to decide\n  text lost from p.lead on 4 pages" in run_on_pages(project, cases).text


def test_a_repeat_is_placed_at_its_original(project):
    page = article(f"<blockquote class=pull>{A}</blockquote>", B, C)
    run = run_on_pages(project, {"a": (page, text(f"> {A}", B, C), text(f"> {A}", B, C, A))})
    assert run.case("a")["findings"][0]["label"] == "text repeated in blockquote.pull"


def test_a_finding_against_a_reference_has_its_place_too(project):
    project.write({"c/a/expected.md": ALL})
    run = run_on_pages(project, {"a": (PAGE, ALL, FAULTS["word_lost"])})
    assert run.case("a")["findings"][0]["source"] == {"element": "p", "line": 5}


def test_past_the_budget_nothing_is_called_invented_or_repaired(project, monkeypatch):
    monkeypatch.setattr(budgets, "SOURCE_SEARCH", 0)
    assert run_on_pages(project, {"a": (PAGE, FAULTS["paragraph_invented"], ALL)}).verdicts == {"a": "changed"}


def test_past_the_budget_an_output_is_not_verified_and_scores_no_higher(monkeypatch):
    source = wb.Source(".html", PAGE.encode)
    within = wb.verify(source, FAULTS["paragraph_invented"])
    monkeypatch.setattr(budgets, "SOURCE_SEARCH", 0)
    past = wb.verify(source, FAULTS["paragraph_invented"])
    assert [fault.cause for fault in past.faults] == ["comparison cut short"]
    assert past.scores["fidelity"] <= within.scores["fidelity"] < 1


def test_a_title_that_a_menu_repeats_has_not_leaked():
    title = "The old mill opens again"
    menu = "".join(f"<li><a href='/{word}'>{word}</a></li>" for word in ("Shop", "Visit", title))
    page = f"<h1>{title}</h1><div>By the miller</div><nav><ul>{menu}</ul></nav><article><p>{A}</p><p>{B}</p></article>"
    faults = wb.verify(wb.Source(".html", page.encode), text("Shop", "Visit", title, A, B)).faults
    assert [(fault.label, fault.words) for fault in faults] == [("navigation leaked", 2)]


def test_an_images_alt_text_is_not_invented():
    page = article(A, "<h2><img src='rss.png' alt='RSS'> News of the mill</h2>", B)
    output = text(A, "## RSS News of the mill", B)
    assert wb.verify(wb.Source(".html", page.encode), output).faults == []


def verdict(page, snapshot, output):
    return wb.judge(snapshot, output, wb.Source(".html", page.encode)).verdict


@given(st.data())
def test_no_edit_of_a_faithful_snapshot_passes(data):
    words = ALL.split(" ")
    for _ in range(data.draw(st.integers(1, 3))):
        start = data.draw(st.integers(0, len(words) - 1))
        words[start : start + data.draw(st.integers(0, 4))] = data.draw(
            st.lists(st.sampled_from([*words, "x", "|", "9"]), max_size=3)
        )
    edited = " ".join(words)
    assert verdict(PAGE, ALL, edited) in (["same"] if edited.split() == ALL.split() else ["worse", "changed"])


@pytest.mark.parametrize("name", ["div.a<b", "div#main-text", "div"])
def test_an_element_is_named_by_what_recurs_from_page_to_page(project, name):
    attribute = {"div.a<b": "class='x17y a<b'", "div#main-text": "id=main-text", "div": "id=post-4"}[name]
    run = run_on_pages(project, {"a": (article(A, B, f"<div {attribute}>{E}</div>"), text(A, B, E), text(A, B))})
    assert run.case("a")["findings"][0]["source"]["element"] == name


def test_a_swapped_word_is_not_called_invented():
    faults = wb.verify(wb.Source(".html", PAGE.encode), FAULTS["words_swapped"]).faults
    assert sorted(fault.cause for fault in faults) == ["text added", "text lost"]


def test_a_flattened_table_is_one_finding():
    rows = "<tr><th>Grain</th><th>Sacks</th></tr><tr><td>Rye</td><td>12</td></tr><tr><td>Oats</td><td>7</td></tr>"
    page = wb.Source(".html", article(A, f"<table>{rows}</table>", B).encode)
    snapshot, output = text(A, "|Grain|Sacks|\n|-|-|\n|Rye|12|\n|Oats|7|", B), text(A, "Grain Sacks Rye 12 Oats 7", B)
    assert [note.cause for note in wb.judge(snapshot, output, page).findings] == ["table flattened into text"]


def test_a_search_that_is_cut_short_in_a_cell_fails_the_verification(monkeypatch):
    rows = "<tr><th>Grain</th><th>Sacks</th></tr><tr><td>Rye</td><td>12</td></tr><tr><td>Oats</td><td>7 full</td></tr>"
    page = wb.Source(".html", article(A, f"<table>{rows}</table>", B).encode)
    monkeypatch.setattr(budgets, "SOURCE_SEARCH", 0)
    faults = wb.verify(page, text(A, "|Grain|Sacks|\n|-|-|\n|Rye|12|\n|Oats|7 otters full|", B)).faults
    assert [fault.cause for fault in faults] == ["comparison cut short"]
