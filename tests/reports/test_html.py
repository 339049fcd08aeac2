"""The HTML report in a real browser."""

import json
import shlex

import pymupdf
import pytest
from helpers import ROOT, case_result

from pytest_webbench.cli import main
from pytest_webbench.reports import html
from pytest_webbench.reports.conclusion import conclude
from pytest_webbench.reports.summary import Plan
from pytest_webbench.run.results import CaseResult, Check
from pytest_webbench.verdict.notes import Note

HOSTILE = "<script>window.broken=1</script> </textarea> <img src=//x.example/a> \x1b[31m \ud800 $(true) 'q'"
FILLER = [f"Boat number {number} leaves from pier {number + 100} on every weekday." for number in range(40)]
FARES, DOGS = "Fares will not rise this year.", "Dogs ride below deck with their owners."
TABLE = "| Unit | 2024 |\n|---|---|\n| Retail | 41.5 |\n| Online | 28.2 |"
TABLE_HTML = "<table><tr><th>Unit<th>2024<tr><td>Retail<td>41.5<tr><td>Online<td>28.2</table>"
QUIZ = "Try the harbour quiz on Sunday evening."


def text(*paragraphs):
    return "\n\n".join(paragraphs)


def web_page(*paragraphs, table=""):
    """All on one line, as a minified page is."""
    body = "".join(f'<p class="body" id="n{index}">{words}</p>' for index, words in enumerate(paragraphs))
    return f'<article>{body}{table}</article><div class="quiz">{QUIZ}</div>'


def folder(name, source, snapshot, output, suffix="html"):
    return {
        f"cases/{name}/source.{suffix}": source,
        f"cases/{name}/snapshot.md": snapshot,
        f"outputs/{name}.md": output,
    }


FROM_FILES = {
    "webbench.yaml": "isolate: false",
    "ext.py": "def run(case): return open(f'outputs/{case.name}.md').read()",
}
WHOLE, SHORT = text(*FILLER, FARES, DOGS), text(FILLER[0], FARES, DOGS)
UPGRADE = {
    **FROM_FILES,
    **folder("long", web_page(*FILLER, FARES, DOGS), WHOLE, WHOLE.replace(FILLER[35], "").replace("not ", "")),
    **folder(
        "table",
        web_page(FARES, DOGS, table=TABLE_HTML),
        text(FARES, DOGS.replace("below ", ""), TABLE),
        text(FARES, DOGS, TABLE.replace("41.5", "415"), QUIZ),
    ),
    **folder("quiz", web_page(FILLER[0], FARES, DOGS), SHORT, text(SHORT, QUIZ)),
    **folder("-it's", web_page(FILLER[0], FARES, DOGS), SHORT, SHORT.replace("Dogs", "Cats")),
    **folder("mended", web_page(FILLER[0], FARES, DOGS), SHORT.replace("not ", ""), SHORT),
    **folder("steady", web_page(FILLER[0], FARES, DOGS), SHORT, SHORT),
}


def run(project, *flags, extractor="ext:run"):
    return project.run("--webbench-html=r.html", *flags, extractor=extractor)


def test_a_whole_review_ends_in_a_command_that_accepts_what_was_ticked(project, report):
    project.write(UPGRADE)
    run(project)
    report.open()
    page = report.page
    assert report.listed == ["long", "table", "-it's", "quiz", "mended", "steady"]

    report.press("j")
    assert report.texts(".diff del.current") == [FILLER[35]]
    assert report.is_in_sight(".diff .current")
    assert FILLER[20] not in page.inner_text(".diff")
    assert report.texts(".quotation") == [f'<p class="body" id="n35">{FILLER[35]}</p>']
    report.press("n")
    assert report.texts(".diff del.current") == report.texts(".quotation .focus") == ["not"]
    page.get_by_role("button", name="34 unchanged lines").click()
    assert FILLER[20] in page.inner_text(".diff")
    assert not report.is_in_sight(".diff .current")
    report.press("p")
    assert report.is_in_sight(".diff .current")

    report.press("j")
    assert report.texts(".diff td del.damage") + report.texts(".diff td ins.damage") == ["41.5", "415"]
    assert report.texts(".diff th") == ["Unit", "2024"]
    assert (report.texts(".diff ins.unjudged"), report.texts(".diff ins.repair")) == ([QUIZ], ["below"])
    looks = page.locator(".diff ins").evaluate_all("all => all.map(node => getComputedStyle(node).borderBottomStyle)")
    assert sorted(looks) == ["dashed", "double", "solid"]
    report.press("r")
    assert report.texts(".diff .lost:has(.damage) .text") == ["| Retail | 41.5 |"]

    report.press("jxu")
    page.get_by_role("link", name="from div.quiz").click()
    report.settle()
    assert sorted(report.listed) == ["quiz", "table"]
    report.press("au")
    page.get_by_label("Accept every better case").check()
    settled = "Accepts 3 of 5 cases, 1 of them worse. 1 case with a ticked cause still has others."
    assert page.inner_text("#settled") == settled

    page.reload()
    report.press("c")
    _, *arguments = shlex.split(page.evaluate("getSelection().toString()"))
    assert main(arguments) == 0
    unsettled = {name: verdict for name, verdict in run(project).verdicts.items() if verdict != "same"}
    assert unsettled == {"long": "worse", "table": "worse"}


class Ticking:
    """Ticks in the report of a run, and runs the command that it then shows."""

    def __init__(self, project, report, webbench):
        self._project, self._report, self._webbench = project, report, webbench
        project.write(UPGRADE)
        self.summary = run(project).summary
        self._before = project.files()

    def case(self, name):
        self._report.open(f"#case=cases/{name}/source.html")
        self._report.page.wait_for_selector(f"#case h2:text-is('{name}')")
        self._report.press("x")

    def cause(self, label):
        (cause,) = [cause for cause in self.summary["causes"] if label in cause["label"]]
        self._report.open(f"#cause={cause['id']}")
        self._report.page.wait_for_selector(f".banner b:has-text('{label}')")
        self._report.press("a")

    def accept(self):
        """Give the number of cases that the report promises, the exit code, and all cases written so far."""
        promised = int(self._report.page.inner_text("#settled").split()[1])
        code, _ = self._webbench(*shlex.split(self._report.page.inner_text("#command"))[1:])
        files = self._project.files()
        changed = [name for name in files if name.endswith("snapshot.md") and files[name] != self._before[name]]
        return promised, code, {name.split("/")[1] for name in changed}


@pytest.fixture
def ticking(project, report, webbench):
    return Ticking(project, report, webbench)


def test_the_command_for_a_cause_and_a_case_and_then_for_more(ticking, report):
    ticking.cause("from div.quiz")
    ticking.case("long")
    assert ticking.accept() == (2, 0, {"quiz", "long"})
    ticking.case("mended")
    assert ticking.accept() == (3, 0, {"quiz", "long", "mended"})
    ticking.cause("cell")
    assert ticking.accept() == (4, 0, {"quiz", "long", "mended", "table"})


def test_causes_that_were_cleared_do_not_count(project, report, webbench):
    project.write(
        folder("fare", web_page(FARES, table=TABLE_HTML), text(FARES, TABLE), text(FARES, TABLE.replace("41.5", "415")))
    )
    ticking = Ticking(project, report, webbench)
    ticking.cause("from div.quiz")
    assert ticking.accept() == (1, 0, {"quiz"})
    report.page.click("#clear")
    ticking.cause("cell")
    assert ticking.accept() == (1, 0, {"quiz", "fare"})


def test_the_command_writes_nothing_that_the_report_did_not_show(project, ticking):
    ticking.cause("from div.quiz")
    project.write({"outputs/steady.md": text(SHORT, QUIZ)})
    project.run(extractor="ext:run")
    assert ticking.accept() == (1, 2, set())
    project.write({"outputs/steady.md": SHORT, "outputs/quiz.md": text(SHORT, QUIZ.replace(" evening", ""))})
    project.run(extractor="ext:run")
    assert ticking.accept() == (1, 2, set())
    project.write({"outputs/quiz.md": text(SHORT, QUIZ)})
    project.run("cases/quiz", extractor="ext:run")
    assert ticking.accept() == (1, 0, {"quiz"})


def test_addresses_back_and_a_phone(project, report):
    project.write(UPGRADE)
    run(project, "--webbench-score-only")
    page = report.page
    report.open()
    assert "passed" not in page.inner_text("body")
    report.press("jj")
    of_a_case = page.evaluate("location.hash")
    report.press("]")
    of_a_cause, first_of_the_cause = page.evaluate("location.hash"), report.case
    page.go_back()
    page.wait_for_selector("#case h2:text-is('table')")
    report.open(of_a_cause)
    assert (report.case, report.texts(".banner b")) == (first_of_the_cause, ["text lost from p.body"])
    report.open("#case=gone")
    assert "nothing at that address" in page.inner_text("main")

    page.set_viewport_size({"width": 360, "height": 740})
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.emulate_media(color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") != light
    for address in ("", "#view=scores", of_a_case):
        report.open(address)
        assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert report.case == "table"
    page.get_by_role("link", name="Previous case").click()
    page.wait_for_selector("#case h2:text-is('long')")
    assert report.is_in_sight(".diff .current")


ASIDE = "Our newsletter comes out on the first Monday of each month, with " + "news and views and " * 12 + "more."
ROW_TEXT = " ".join(FILLER[:8])
STOPS = [f"Stop {name} is served {number} times a day" for number, name in enumerate("ABCDEFGHIJKLMNOPQRSTUVWXY", 11)]
STOPS_TABLE = "| Stop | Served |\n|---|---|\n" + "\n".join(f"| {stop.replace(' is ', ' | is ')} |" for stop in STOPS)
STEPS = "150. Untie the boat.\n157. Start the engine.\n158. Leave the harbour."
REVIEW = {
    **FROM_FILES,
    **folder(
        "mixed",
        web_page(FARES, *FILLER, DOGS) + f"<aside><p>{ASIDE}</p></aside>",
        text(FARES, *FILLER, DOGS, ASIDE),
        text(FARES.replace("not ", ""), *FILLER[:-1], FILLER[-1].replace("139", "193"), DOGS, "**Book early.**"),
    ),
    **folder("row", web_page(FARES, *FILLER[:8]), text(FARES, ROW_TEXT), text(FARES, f"| {ROW_TEXT} |")),
    **folder("stops", web_page(*FILLER, *STOPS), text(*FILLER[:9], *STOPS, DOGS), text(*FILLER[:9], STOPS_TABLE, DOGS)),
    **folder(
        "marks",
        web_page(FARES, DOGS),
        text(f"**{FARES}**", f"{DOGS} See [the rules](https://example.com/rules).", STEPS),
        text(FARES, f"{DOGS} See.", STEPS.replace("158", "185")),
    ),
    **folder(
        "gain", web_page(*FILLER[:9], FARES), text(FILLER[0], FARES), text(*FILLER[:9], FARES.replace("not ", ""))
    ),
    **folder("invented", web_page(FARES, DOGS), text(FARES, DOGS), text(FARES, "Zebras juggle quinces.", DOGS)),
    **folder("many", web_page(*FILLER), text(*FILLER), text(*FILLER).replace("pier 1", "pier 9")),
    "cases/crash/source.html": web_page(FARES),
    "cases/crash/snapshot.md": FARES,
}


@pytest.fixture(scope="module")
def made_reports():
    return {}


@pytest.fixture
def review(project, report, made_reports):
    """The report on the cases of `REVIEW`, which are run only once."""
    if "review" not in made_reports:
        project.write(REVIEW)
        run(project)
        made_reports["review"] = (project.path / "r.html").read_bytes()
    project.write({"r.html": made_reports["review"]})
    return report


def address_of(name):
    return f"#case=cases/{name}/source.html"


def test_a_worse_case_opens_on_its_damage_and_a_key_goes_to_the_next(review):
    review.open(address_of("mixed"))
    assert "newsletter" not in review.page.inner_text("#list [aria-current] .lead")
    assert "newsletter" in review.page.inner_text(".finding:has(.unjudged) >> nth=0")
    seen = []
    while review.case == "mixed":
        assert review.texts(".finding[aria-current] .badge") == ["damage"]
        assert review.is_in_sight(".diff .current")
        seen += review.texts(".diff del.current")
        review.press("d")
    assert {"not", "139"} <= set(seen)
    assert review.texts(".finding[aria-current] .badge") == ["damage"]


def test_the_mark_covers_a_collapsed_row(review):
    review.open(address_of("row"))
    assert "collapsed into a table row" in review.page.inner_text(".finding[aria-current]")
    assert "".join(review.texts(".diff .current")).replace(" ", "") == f"|{ROW_TEXT}|".replace(" ", "")


def test_the_source_says_when_it_shows_only_the_neighbours(review):
    review.open(address_of("invented"))
    assert "not found in the source" in review.page.inner_text(".source")
    assert review.texts(".quotation") == [f'<p class="body" id="n0">{FARES}</p><p class="body" id="n1">{DOGS}</p>']
    review.open(address_of("gain"))
    assert "not found in the source" not in review.page.inner_text(".source")


def test_each_output_can_be_read_alone(review):
    review.open(address_of("marks"))
    assert review.texts(".diff .marker") == ["150.", "157.", "158.", "185."]
    lost_link = review.page.locator(".diff del.link").first
    assert lost_link.evaluate("node => getComputedStyle(node).textDecorationLine") == "line-through"
    review.press("v")
    assert review.texts(".diff .text")[:2] == [FARES, f"{DOGS} See the rules."]
    assert (review.texts(".diff .bold"), review.texts(".diff .marker")[-1]) == ([FARES], "158.")
    review.press("v")
    assert review.texts(".diff .text")[:2] == [FARES, f"{DOGS} See."]
    assert (review.texts(".diff .bold"), review.texts(".diff .marker")[-1]) == ([], "185.")


def test_a_heavily_changed_case_opens_side_by_side_and_scrolls_as_one(review):
    review.open(address_of("stops"))
    old, new = ".split > :first-child", ".split > :last-child"
    assert review.texts(f"{old} .text") == [*FILLER[:9], *STOPS, DOGS]
    assert (review.texts(f"{old} table"), len(review.texts(f"{new} table"))) == ([], 1)
    review.press(["End"])
    review.page.wait_for_function(
        "() => [...document.querySelectorAll('.split .pane')].every(pane => pane.scrollTop > pane.scrollHeight / 2)"
    )
    review.page.get_by_role("button", name="Diff", exact=True).click()
    assert len(review.texts(".diff table")) == 1


def test_crashes_and_net_gains_stand_apart_from_other_worse_cases(review):
    review.open("#verdict=error")
    assert review.listed == ["crash"]
    colour = "node => getComputedStyle(node).color"
    crash, worse = (review.page.locator(f"#verdicts .{name}") for name in ("error", "worse"))
    assert crash.inner_text() == "1 error"
    assert crash.evaluate(colour) != worse.evaluate(colour)
    review.open("#verdict=worse")
    assert len(review.listed) == int(worse.inner_text().split()[0])
    assert review.texts(".entry:has(.gain) .title b") == review.listed[-1:] == ["gain"]
    review.page.select_option("#verdict", "worse, net gain")
    review.press(["Escape"])
    review.page.click("#list a")
    review.page.wait_for_selector("#case h2:text-is('gain')")
    assert review.texts("#case .heading .badge") == ["worse", "net gain"]
    assert "→" in review.page.inner_text("#case .heading")


def test_search_finds_the_last_of_many_findings_and_opens_on_it(review):
    review.open()
    review.press("/939")
    assert review.listed == ["many"]
    assert "939" in review.page.inner_text("#list .lead")
    review.press(["Enter"])
    assert review.texts(".diff ins.current") == ["939"]


def test_keys_scroll_the_diff_and_back_returns_to_the_place(review):
    page = review.page
    page.set_viewport_size({"width": 1280, "height": 480})
    tops = "() => [...document.querySelectorAll('#main, #case .pane')].map(node => node.scrollTop)"
    review.open(address_of("mixed"))
    review.press("n")
    page.locator(".unfold").first.click()
    page.focus("#main")
    review.press(["Home", "PageDown", "ArrowDown"])
    assert page.locator(".changes .pane").evaluate("pane => pane.scrollTop - pane.clientHeight") == 0
    in_the_case, finding = page.evaluate(tops), review.texts(".finding[aria-current]")
    review.press("u")
    page.locator("#main").evaluate("main => (main.scrollTop = 60)")
    review.press("j")
    page.go_back()
    page.wait_for_selector("#overview")
    assert page.evaluate(tops) == [60]
    page.go_back()
    page.wait_for_selector("#case h2:text-is('mixed')")
    assert (page.evaluate(tops), review.texts(".finding[aria-current]")) == (in_the_case, finding)


def test_on_a_phone_all_leads_to_the_list(review):
    review.page.set_viewport_size({"width": 360, "height": 640})
    review.open("#verdict=worse")
    review.press("vvv")
    assert review.page.evaluate("document.documentElement.scrollWidth") == 360
    review.page.get_by_role("link", name="All", exact=True).click()
    review.page.wait_for_selector("#list")
    assert review.is_in_sight("#list .title b")
    assert "crash" not in review.listed


def test_on_a_phone_the_conclusion_of_each_pair_is_in_sight(project, report):
    scores = {"the-better-one": 0.9, "the-other-one": 0.5}
    cases = [case_result(str(page), name, "new", metrics={"m": scores[name]}) for page in range(9) for name in scores]
    (project.path / "r.html").write_text(html.render(conclude(Plan(), cases)), encoding="utf-8")
    report.page.set_viewport_size({"width": 360, "height": 640})
    report.open("#view=scores")
    box = report.page.get_by_role("cell", name="the-better-one leads").bounding_box()
    assert 0 < box["x"] < box["x"] + box["width"] < 360


def test_a_place_that_is_only_near_or_goes_on_to_another_page(project, report):
    document = pymupdf.open()
    for lines in (FILLER[:4], FILLER[4:8]):
        document.new_page().insert_text((60, 100), "\n".join(lines), lineheight=3)
    output = text(FILLER[0], "Zebras juggle quinces.", FILLER[1], FILLER[2], *FILLER[5:8])
    project.write(FROM_FILES | folder("a", document.tobytes(), text(*FILLER[:8]), output, "pdf"))
    run(project)
    report.open("#verdict=worse")
    outline = "spot => getComputedStyle(spot).outlineStyle"
    assert report.texts(".nearby") == ["The text goes on to page 2."]
    assert (report.page.locator(".source img").count(), report.page.locator(".spot").evaluate(outline)) == (2, "solid")
    report.press("n")
    assert "not found on the page" in report.page.inner_text(".nearby")
    assert report.page.locator(".spot").evaluate(outline) == "dotted"


def test_a_page_number_inside_a_long_new_passage_is_in_sight(project, report):
    document = pymupdf.open()
    pages = ([*FILLER[:30], "The last boat of the evening leaves from"], ["the north pier at ten.", *FILLER[30:]])
    for number, lines in enumerate(pages, 1):
        page = document.new_page()
        page.insert_text((60, 100), "\n".join(lines), lineheight=1.9)
        page.insert_text((300, 810), str(number))
    project.write(FROM_FILES | folder("a", document.tobytes(), FILLER[0], text(*pages[0], "1", *pages[1]), "pdf"))
    run(project)
    report.open("#verdict=worse")
    assert report.texts(".diff .intruder") == ["1"]
    assert report.is_in_sight(".diff .intruder")


def test_a_pdfs_page_has_the_box_on_the_lost_text(project, report):
    document = pymupdf.open()
    document.new_page().insert_text((60, 100), FILLER[0])
    second = document.new_page(width=600, height=800)
    second.insert_text((60, 200), FARES)
    second.insert_text((60, 400), DOGS)
    second.insert_text((60, 600), FILLER[1])
    snapshot = text(FILLER[0], FARES, DOGS, FILLER[1])
    project.write(FROM_FILES | folder("a", document.tobytes(), snapshot, snapshot.replace(DOGS, ""), "pdf"))
    project.write(folder("broken", b"%PDF-1.4 no more", SHORT, FARES, "pdf"))
    run(project)
    report.open("#case=cases/a/source.pdf")
    darkest = """async (sheet, shift) => {
        const [image, spot] = sheet.children;
        await image.decode();
        const pen = new OffscreenCanvas(sheet.offsetWidth, sheet.offsetHeight).getContext("2d");
        pen.drawImage(image, 0, 0, sheet.offsetWidth, sheet.offsetHeight);
        const under = pen.getImageData(spot.offsetLeft, spot.offsetTop + shift, spot.offsetWidth, spot.offsetHeight);
        return under.data.reduce((least, value) => Math.min(least, value));
    }"""
    sheet = report.page.locator(".sheet:has(img[alt='Page 2'])")
    assert sheet.evaluate(darkest, 0) < 200
    assert sheet.evaluate(darkest, 30) == 255
    report.open("#case=cases/broken/source.pdf")
    assert "no picture of page 1: it is not a PDF that can be read" in report.page.inner_text(".source")


def test_known_faults_stand_apart_from_new_ones(project, report):
    old = text(FARES.replace("Fares", "Fairs"), DOGS)
    project.write(folder("a", "", old, old.replace("below ", "")) | {"cases/a/expected.md": text(FARES, DOGS)})
    located = "[wb.Element('Table', (.1, .2, .5, .25))]"
    extractor = f"import pytest_webbench as wb\ndef run(case): return wb.Extraction(open('outputs/a.md').read(), elements={located})"
    project.write(FROM_FILES | {"ext.py": extractor})
    run(project)
    report.open("#verdict=worse")
    assert (report.texts(".diff mark.known"), report.texts(".diff del.damage")) == (["Fairs"], ["below"])
    assert "passed" not in report.page.inner_text("main")
    assert report.page.locator(".box").bounding_box()["width"] == pytest.approx(150, abs=2)
    report.page.get_by_role("button", name="Reference").click()
    assert report.texts(".diff del") == ["Fares", "below"]


def test_where_one_extractor_loses_to_another(project, report):
    outputs = {"tie": (SHORT, SHORT), "slip": (SHORT, SHORT.replace("not ", "")), "rout": (SHORT, DOGS)}
    outputs["upset"] = (SHORT.replace("Dogs", "Cats"), SHORT)
    rows = [{"id": name, "html": "", "content": SHORT, "a": a, "b": b} for name, (a, b) in outputs.items()]
    project.write({"d.jsonl": rows})
    run(project, "--webbench-score-only", "--webbench-extractor=b=column:b", extractor="a=column:a")
    report.open("#view=compare")
    assert report.listed == ["rout", "slip"]
    report.press("j")
    assert report.texts(".output h3") == ["b", "a"]
    assert report.texts(".output.right mark") == ["not"]
    assert FARES in report.page.inner_text(".output.right")
    report.page.select_option("#loser", "a")
    report.settle()
    assert report.listed == ["upset"]


def test_hostile_outputs_sources_and_names_stay_text(project, report):
    name = HOSTILE.replace("\x1b[31m \ud800 ", "")
    source = web_page(FARES, DOGS).replace('class="body"', "class='<img/src=//x.example/b>' onclick='broken=1'")
    rows = [{"id": name, "html": source, "tags": [HOSTILE]}, {"id": "crash", "html": source}]
    extractor = f"import pytest_webbench as wb\ndef run(case):\n    assert case.name != 'crash', {HOSTILE!r}\n    return wb.Extraction({FARES + HOSTILE!r}, 'text')"
    project.write(FROM_FILES | {"d.jsonl": [row | {"content": text(FARES, DOGS)} for row in rows], "ext.py": extractor})
    others = ["--webbench-extractor=other=column:content"]
    run(project, "--snapshot-update", *others, extractor="own=column:content")
    run(project, *others, extractor="own=ext:run")
    report.open()
    report.press("j")
    assert "<script>window.broken=1</script>" in report.page.inner_text(".findings")
    report.press("jx")
    assert report.case == name
    assert "<script>window.broken=1</script> </textarea>" in report.page.inner_text(".diff")
    assert 'onclick="broken=1"' in report.page.inner_text(".quotation")
    assert shlex.split(report.page.inner_text("#command"))[-1] == name
    assert main(shlex.split(report.page.inner_text("#command"))[1:]) == 0
    assert report.page.evaluate("[window.broken, document.images.length]") == [None, 0]


def test_nothing_vanishes_from_a_large_run(project, report):
    def case(number):
        notes = [Note("changed", "omission", "text lost", "lost", f"text lost from p.n{number}", words=1000 - number)]
        result = CaseResult(name=f"n{number % 249}", nodeid=f"d::{number}", extractor="x", tags=[], verdict="changed")
        result.findings, result.findings_left_out, result.tags = notes, 7, ["odd"] * (number % 2)
        result.checks = [Check("snapshot", "snapshot", "failed")]
        result.metrics, result.before = {"overall": 0.5}, {"overall": 0.75}
        return result

    summary = conclude(Plan(expected=250), list(map(case, range(250))))
    figures = summary.extractors["x"]
    figures.before, figures.after, figures.compared = {"overall": 0.75}, {"overall": 0.5}, 200
    (project.path / "r.html").write_text(html.render(summary))
    page = report.page
    report.open()
    assert report.texts(".headlines dd") == ["0.7500 → 0.5000 on 200 of 250 cases"]
    for label in ("247 more", "47 more"):
        page.get_by_role("button", name=label, exact=True).click()
    assert page.locator(".topic.member").count() == 250
    assert report.texts(".turn") == ["150 more"]
    page.select_option("#tag", "odd")
    report.press("/N23")
    assert report.listed == ["n23", "n231", "n233", "n235", "n237", "n239"]
    report.press(["Escape"])
    report.open("#case=d::249")
    report.press("x")
    assert (report.texts(".turn"), report.texts(".score")) == (["200 earlier"], ["overall 0.750 → 0.500"])
    assert "7 lesser findings left out" in page.inner_text(".findings")
    assert page.inner_text("#command").endswith(" d::249")  # two cases have its name


def test_a_run_against_another_version_has_nothing_to_tick(project, report):
    project.write({"d.jsonl": [{"id": "a", "html": web_page(FARES), "old": FARES, "new": FARES.replace("not ", "")}]})
    run(project, "--webbench-against=column:old", extractor="column:new")
    report.open("#verdict=worse")
    assert (report.texts(".changes h3"), report.texts(".diff del")) == (["column:old → output"], ["not"])
    assert report.page.locator(".tick").count() == 0


def test_a_summary_of_an_earlier_release_is_shown(project, report):
    summary = json.loads(json.loads((ROOT / "tests/stored/version-1.json").read_bytes())["shard-2.json"])
    tides = next(case for case in summary["cases"] if case["name"] == "tides")
    tides["excerpts"]["snapshot"] = [["gap", []], *tides["excerpts"]["reference"]]
    tides["findings"][0]["status"] = "new"
    project.write({"old.json": summary})
    assert main(["report", "old.json", "--html=r.html"]) == 0
    report.open()
    report.press("]")
    assert (report.case, report.texts(".pane h4")) == ("tides", ["Reference", "Snapshot", "Output"])
    assert report.texts(".diff .focus") == ["noon", "noon"]
    assert report.texts(".diff td").count("Monday") == 3
