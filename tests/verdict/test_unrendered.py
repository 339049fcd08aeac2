"""Changes that a renderer would hide or smooth over: their causes, their weights, and what stays a respelling."""

from html import escape

import pytest

import pytest_webbench as wb
from pytest_webbench.cli import main
from pytest_webbench.diff.causes import UNRENDERED_CAUSES
from pytest_webbench.document import Document
from pytest_webbench.sources import CaseSource
from pytest_webbench.verdict import judge
from pytest_webbench.verdict.standard import Standard

FIRST = "The mill grinds rye on Fridays, and oats whenever the river is high enough."
LAST = "Its wheel was rebuilt in oak after the flood, by a wright from the next valley."
YEARS = "<p>1802. Built</p><p>1860. Burnt</p><p>1911. Sold</p>"
STEPS = "<li>Open the sluice</li><li>Fill the hopper</li>"
STOCK = "<table><tr><th>Grain<th>Sacks<tr><td>Rye<td>12<td>damp</table>"


def judged(middle, old, new, format="markdown", **options):
    """Return the judgement on two outputs that differ between the first and the last paragraph of a page."""
    page = f"<article><p>{FIRST}</p>{middle}<p>{LAST}</p></article>"
    old, new = (wb.Extraction(f"{FIRST}\n\n{text}\n\n{LAST}", format) for text in (old, new))
    return wb.judge(old, new, wb.Source(".html", page.encode), **options)


def causes(judgement):
    return [finding.cause for finding in judgement.findings]


def shown(text):
    return f"<p>{escape(text)}</p>"


def litter(noun, written, middle="", clean=""):
    return middle, clean, written, f"{noun} added", "worse", f"{noun} lost", "better"


def unjudged(noun, old, new, middle=""):
    if old:
        return middle, old, new, f"{noun} changed", "changed", f"{noun} changed", "changed"
    return middle, old, new, f"{noun} added", "changed", f"{noun} lost", "changed"


def text(noun, right, wrong, verbs=("lost", "added"), middle=None):
    return middle or shown(right), right, wrong, f"{noun} {verbs[0]}", "worse", f"{noun} {verbs[1]}", "better"


CHANGED = "changed", "changed"
# The page's middle, two outputs, and the cause and the verdict in either direction.
CHANGES = {
    "style": litter("style block", "<style>p{margin:0}</style>"),
    "other_style": unjudged("style block", "<style>p{margin:0}</style>", "<style>p{margin:1em}</style>"),
    "hidden": litter("hidden element", "<div hidden><span>Buy flour</span></div>"),
    "undisplayed": litter("hidden element", '<p style="display: none">Buy flour</p>'),
    "other_hidden": unjudged("hidden element", "<p hidden>Buy flour</p>", "<p hidden>Buy oats</p>"),
    "heading": litter("empty heading", "##"),
    "html_heading": litter("empty heading", "<h2>&nbsp;</h2>"),
    "fence": litter("empty code block", "```\n```"),
    "named_fence": litter("empty code block", "~~~python\n\n~~~"),
    "quote": litter("empty quote", ">"),
    "html_quote": litter("empty quote", "<blockquote> </blockquote>"),
    "bullets": litter("empty list item", "*\n*\n*"),
    "last_bullet": litter("empty list item", "- Rye\n-", "<ul><li>Rye</ul>", "- Rye"),
    "lone_year": text("empty list item", "1802.", "1820.", CHANGED),
    "link": litter("empty link", "[](/shop)"),
    "other_link": unjudged("empty link", "[](/shop)", "[](/cart)"),
    "emphasis": litter("broken emphasis", "A **dry sack **keeps", "<p>A <b>dry sack</b> keeps", "A **dry sack** keeps"),
    "wide_row": litter(
        "over-wide table row", "|Grain|Sacks|\n|-|-|\n|Rye|12|damp|", STOCK, "|Grain|Sacks||\n|-|-|-|\n|Rye|12|damp|"
    ),
    "no_break": litter(
        "no-break indentation",
        "```\nif wet:\n\xa0\xa0dry()\n\xa0\xa0sift()\n```",
        "<pre>if wet:\n  dry()\n  sift()</pre>",
        "```\nif wet:\n  dry()\n  sift()\n```",
    ),
    "comment_of_the_page": litter("comment", "<!-- slot 7 -->", "<!--slot 7-->"),
    "marker": unjudged("comment", "", "<!-- image -->"),
    "other_marker": unjudged("comment", "<!-- page 1 -->", "<!-- page 2 -->"),
    "anchor": unjudged("tag", "", '<span id="page-2"></span>'),
    "stray_closing_tag": unjudged("tag", "", "</section>"),
    "tag_like_word": text("tag", "Give the <source> of it", "Give the of it"),
    "other_tag_like_word": text("tag", "Give the <source> of it", "Give the <input> of it", CHANGED),
    "tag_with_an_address": text("tag", 'Add <base href="/"> to it', "Add to it"),
    "last_word": text("tag", "It ends with <wbr>", "It ends with"),
    "definition": unjudged("unused link definition", "", "[7]: https://mill.example/"),
    "definition_like_line": text("unused link definition", "[Sluice]: open", ""),
    "other_definition_like_line": text("unused link definition", "[Sluice]: open", "[Sluice]: shut", CHANGED),
    "second_definition": text(
        "unused link definition",
        "[Rye][1]\n\n[1]: /rye\n[1]: /oat",
        "[Rye][1]\n\n[1]: /rye",
        middle='<p><a href="/rye">Rye</a><p>[1]: /oat',
    ),
    "years": text(
        "written list number",
        "1802. Built\n1860. Burnt\n1911. Sold",
        "1802. Built\n1860. Burnt\n1861. Sold",
        CHANGED,
        YEARS,
    ),
    "numbers": text(
        "written list number",
        "1. Open the sluice\n2. Fill the hopper",
        "1. Open the sluice\n7. Fill the hopper",
        CHANGED,
        f"<ol>{STEPS}</ol>",
    ),
    "letters": text(
        "list number style", f"<ol type=a>{STEPS}</ol>", f"<ol>{STEPS}</ol>", middle=f"<ol type=a>{STEPS}</ol>"
    ),
    "roman": text(
        "list number style", f"<ol type=a>{STEPS}</ol>", f"<ol type=i>{STEPS}</ol>", CHANGED, f"<ol type=a>{STEPS}</ol>"
    ),
    "lines": text(
        "line end",
        "Rye is in\nOats are out\nNo spelt",
        "Rye is in Oats are out No spelt",
        middle="<p>Rye is in<p>Oats are out<p>No spelt",
    ),
    "moved_marker": (
        "<p>Sacks are weighed at the door</p>",
        *("<!-- image -->\n\nSacks are weighed at the door", "Sacks are weighed at the door\n\n<!-- image -->"),
        *("unrendered markup moved", "changed") * 2,
    ),
    "indented_prose": (
        '<p><b>Miller</b> Ann Roe, of <a href="/lane">Weir Lane</a></p>',
        *("**Miller** Ann Roe, of [Weir Lane](/lane)", "    **Miller** Ann Roe, of [Weir Lane](/lane)"),
        *("prose indented into a code block", "worse", "indented code block turned into prose", "better"),
    ),
    "indented_code": (
        "<pre>grind(rye)</pre>",
        *("grind(rye)", "    grind(rye)"),
        *("prose indented into a code block", "better", "indented code block turned into prose", "worse"),
    ),
}
RESPELLINGS = {
    "reference_link": ("[Rye](/rye) ![a](a.png)", "[Rye][R] ![a][]\n\n[r]: /rye\n[a]: a.png"),
    "shortcut_link": ("[Ржаная](/rye)", "[Ржаная]\n\n[ржаная]: /rye"),
    "html_styles": ("**Rye** and [oats](/o)  \nnow", '<strong>Rye</strong> and <a href="/o">oats</a><br/>now'),
    "html_list": ("1. Open the sluice\n2. Fill the hopper", "<ol type=1><li>Open the sluice<li>Fill the hopper</ol>"),
    "html_table": (
        "|Grain|Sacks|\n|-|-|\n|Rye|12|",
        "<table><tr><th>Grain<th>Sacks<tr><td><span>Rye</span><td>12</table>",
    ),
    "html_embed": ('<video src="w.mp4"></video>', '<video><source src="w.mp4"></video>'),
    "html_formula": ("$x$", "<math><mi>x</mi></math>"),
    "blank_line_in_a_quote": ("> Rye", ">\n> Rye\n>"),
    "lazy_numbers": ("1. Rye\n2. Oats\n3. Spelt", "1. Rye\n1. Oats\n1. Spelt"),
    "nested_lazy_numbers": ("1. Rye\n   1. dry\n   2. damp\n2. Oats", "1) Rye\n   1) dry\n   1) damp\n1) Oats"),
    "wrapping": ("Rye is in and\noats are out", "Rye is\nin and oats are out"),
    "same_litter": ("##\n\n-\n\n<!-- a  b -->\n\n*Rye*", "<h2></h2>\n\n*\n\n<!-- a b -->\n\n_Rye_"),
    "empty_last_cell": ("|Grain|Sacks|\n|-|-|\n|Rye|12|", "|Grain|Sacks|\n|-|-|\n|Rye|12|  "),
    "indented_fence": ("- Rye\n\n  ```\n  sift()\n  ```", "- Rye\n\n      sift()"),
    "markup_in_code": ("```\n<div>\n[1]: x\n##\n```", "~~~\n<div>\n[1]: x\n##\n~~~"),
    "moved_definition": ("[1]: /rye\n\nRye is in and oats are out", "Rye is in and oats are out\n\n[1]: /rye"),
}


@pytest.mark.parametrize("case", CHANGES.values(), ids=CHANGES)
def test_a_change_has_one_cause_and_its_weight(case):
    middle, old, new, *expected = case
    forwards, backwards = judged(middle, old, new), judged(middle, new, old)
    assert [*causes(forwards), forwards.verdict, *causes(backwards), backwards.verdict] == expected


def test_every_cause_has_an_example():
    assert {cause for case in CHANGES.values() for cause in case[3::2]} == UNRENDERED_CAUSES


@pytest.mark.parametrize(("old", "new"), RESPELLINGS.values(), ids=RESPELLINGS)
def test_a_respelling_is_equivalent(old, new):
    middle = "<p>Rye is in and oats are out</p>"
    assert causes(judged(middle, old, new)) == causes(judged(middle, new, old)) == []


def test_the_wrappers_and_comments_of_html_are_its_spelling():
    wrapped = "<html><head><style>p{}</style></head><body><!-- main --><div><p>Rye</p></div></body></html>"
    assert wb.judge(wb.Extraction("<p>Rye</p>", "html"), wb.Extraction(wrapped, "html")).verdict == "equivalent"


@pytest.mark.parametrize(
    "new", ["1. Built\n2. Sold\n5. Shut", "1. Built\n3. Sold\n6. Shut"], ids=["renumbered", "numbers_kept"]
)
def test_numbers_that_follow_from_a_lost_item_are_no_finding(new):
    assert causes(wb.judge("1. Built\n2. Burnt\n3. Sold\n6. Shut", new)) == ["text lost"]


def test_lines_of_plain_text_count_only_between_blocks():
    middle = "<p>Rye is in<p>Oats are out"
    assert causes(judged(middle, "Rye is in\nOats are out", "Rye is in Oats are out", "text")) == ["line end lost"]
    assert causes(judged(middle, "Rye is in\nOats are out", "Rye is\nin\nOats are\nout", "text")) == []


def test_litter_that_goes_does_not_excuse_litter_that_comes():
    line = "Sacks are weighed at the door"
    assert judged(shown(line), f"##\n\n{line}", f"{line}\n\n##").verdict == "worse"


def test_indentation_does_not_hide_a_changed_word():
    judgement = judged("<p>Sacks are never sold loose", "    Sacks are never sold loose", "Sacks are sold loose")
    assert judgement.verdict == "worse"


@pytest.mark.parametrize("case", CHANGES.values(), ids=CHANGES)
def test_skipping_a_cause_leaves_nothing(case):
    middle, old, new, cause, *_ = case
    page = wb.Source(".html", f"<article><p>{FIRST}</p>{middle}<p>{LAST}</p></article>".encode)
    snapshot, output = (Document(f"{FIRST}\n\n{text}\n\n{LAST}") for text in (old, new))
    assert judge(Standard(CaseSource(page, None), skip=[cause]), snapshot, output).verdict == "equivalent"


def test_tags_go_with_the_script_that_had_them():
    script = "window.banner = make('<div id=top></div>', slots, keywords);"
    assert judged(f"<script>{script}</script>", script, "").verdict == "better"


@pytest.mark.parametrize(
    ("written", "expected"),
    [("##", ["empty heading added"]), ("<style>p{}</style>", ["style block added"]), ("<!-- image -->", [])],
)
def test_litter_is_a_fault_of_one_output(written, expected):
    result = wb.verify(wb.Source(".html", shown(FIRST).encode), f"{FIRST}\n\n{written}")
    assert [fault.cause for fault in result.faults] == expected


def test_escaping_the_asterisks_of_a_page_is_no_damage():
    assert judged("<p>So 2 ** 3 and 4 ** 5", "So 2 ** 3 and 4 ** 5", r"So 2 \*\* 3 and 4 \*\* 5").verdict == "changed"


def test_a_tag_at_the_end_of_a_paragraph_is_placed_in_it():
    (finding,) = judged(*CHANGES["last_word"][:3]).findings
    assert finding.message.startswith("tag lost: 'It ends with <wbr>' became 'It ends with' (paragraph 2)")


def test_two_outputs_differ_without_a_source(tmp_path, capsys):
    (tmp_path / "old.md").write_text(FIRST)
    (tmp_path / "new.md").write_text(f"{FIRST}\n\n<!-- image -->")
    assert main(["diff", str(tmp_path / "old.md"), str(tmp_path / "new.md")]) == 1
    assert "comment added" in capsys.readouterr().out


def test_an_escaped_tag_is_not_lost():
    assert judged(shown("Give the <source> of it"), "Give the <source> of it", r"Give the \<source> of it").verdict == (
        "better"
    )


@pytest.mark.parametrize("tag", ["i", "em"])
@pytest.mark.parametrize("old", ["A dry sack keeps", "A *dry sack* keeps"], ids=["plain", "italic"])
def test_bold_for_italics_is_damage(tag, old):
    assert judged(f"<p>A <{tag}>dry sack</{tag}> keeps</p>", old, "A **dry sack** keeps").verdict == "worse"


def test_a_message_quotes_both_outputs_as_they_are_written():
    (finding,) = judged(*CHANGES["tag_like_word"][:3]).findings
    assert "Give the <source> of it" in finding.message.partition(" became ")[0]
    assert "Give the of it" in finding.message.partition(" became ")[2]
    assert "(paragraph 2) [source: p" in finding.message


def test_litter_that_the_reference_has_is_no_damage():
    assert wb.judge(FIRST, f"{FIRST}\n\n##", reference=f"{FIRST}\n\n##").verdict == "better"
    assert wb.judge(FIRST, f"{FIRST}\n\n##", reference=f"{FIRST}\n\n<h2></h2>").verdict == "changed"
    judgement = wb.judge(FIRST, f"{FIRST}\n\n##", reference=FIRST)
    assert (judgement.verdict, judgement.reference_findings) == ("worse", [])


@pytest.mark.parametrize(("skip", "verdict"), [("[]", "worse"), ("[empty heading added]", "equivalent")])
def test_a_run_can_skip_a_cause(project, skip, verdict):
    project.write(
        {
            "mill/source.html": shown(FIRST),
            "mill/snapshot.md": FIRST,
            "mill/webbench.yaml": f"skip: {skip}",
            "out/mill.md": f"{FIRST}\n\n##",
        }
    )
    assert project.run(extractor="recorded:out").case("mill")["verdict"] == verdict


def steps(*numbers):
    items = ["Open the sluice", "Fill the hopper", "Set the stones"]
    return "\n".join(f"{number}. {item}" for number, item in zip(numbers, items, strict=True) if number)


@pytest.mark.parametrize(
    "standard",
    [
        {"source": wb.Source(".html", f"<article><p>{FIRST}<ol>{STEPS}<li>Set the stones</ol></article>".encode)},
        {"source": wb.Source(".md", f"{FIRST}\n\n{steps(1, 1, 1)}".encode)},
        {"source": None, "reference": f"{FIRST}\n\n{steps(1, 2, 3)}"},
    ],
    ids=["page", "markdown", "reference"],
)
@pytest.mark.parametrize(
    ("numbers", "wrong"),
    [((1, 3, 7), 2), ((1, 2, 3), 0), ((1, 1, 1), 0), ((1, None, 2), 0), ((1, None, 3), 0)],
    ids=["wrong", "right", "lazy", "shifted", "kept"],
)
def test_a_wrong_written_number_is_a_fault(standard, numbers, wrong):
    result = wb.verify(output=f"{FIRST}\n\n{steps(*numbers)}", **standard)
    assert [fault.cause for fault in result.faults].count("written list number changed") == wrong
    assert (result.scores["markup_fidelity"] == 1) == (all(numbers) and not wrong)


@pytest.mark.parametrize(("numbers", "verdict"), [((1, 3, 7), "changed"), ((1, 1, 1), "better")], ids=["wrong", "lazy"])
def test_a_restored_list_passes_only_with_right_numbers(numbers, verdict):
    right, output = (f"{FIRST}\n\n{text}\n\n{LAST}" for text in (steps(1, 2, 3), steps(*numbers)))
    snapshot = f"{FIRST}\n\n{LAST}"
    assert wb.judge(snapshot, output, wb.Source(".md", right.encode)).verdict == verdict
    assert wb.judge(snapshot, output, reference=right).verdict == verdict
