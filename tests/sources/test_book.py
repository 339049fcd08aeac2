import json

import pytest
from epub_files import epub_of

import pytest_webbench as wb
from pytest_webbench.document import Document
from pytest_webbench.sources.book import Book
from pytest_webbench.sources.epub import read
from pytest_webbench.sources.quoting import passage_at

COAST = "Carriers left the coast before dawn, and reached the pass by noon."
MULES = "Nobody who walked the road wrote kindly of it, and the mules liked it less."
WOOL = "Other roads carried wool, tin and news to the same market towns."
NOTE = "In winter the climb took until the lamps were lit."
INVENTED = "A comet was seen over the brewery for nine nights."
BODIES = [
    f"<h1>Loads</h1>\n<p>{COAST}</p>\n<ul><li>Coarse salt</li><li><b>Fine</b> salt</li></ul>"
    "<table><tr><th>Town</th><th>Sacks</th></tr><tr><td>Alder</td><td>12</td></tr></table>",
    f'<section class="comments"><h1>Comments</h1>\n<p>{MULES}</p></section>',
    f'<aside id="related"><h1>Related</h1>\n<p>{WOOL}</p></aside>',
]
CHAPTERS = [
    f"# Loads\n\n{COAST}\n\n- Coarse salt\n- **Fine** salt\n\n| Town | Sacks |\n|---|---|\n| Alder | 12 |",
    f"# Comments\n\n{MULES}",
    f"# Related\n\n{WOOL}",
]
RIGHT = "\n\n".join(CHAPTERS)
BOOK = epub_of(*BODIES)
LINKS = "".join(f'<li><a href="1.xhtml">{name}</a></li>' for name in ("Loads", "Comments", "Related"))
CONTENTS = f"<h2>Contents</h2><ol>{LINKS}</ol>"
WRITTEN_CONTENTS = "## Contents\n\n1. Loads\n2. Comments\n3. Related"


@pytest.fixture
def saved(tmp_path):
    def save(data):
        (tmp_path / "book.epub").write_bytes(data)
        return tmp_path / "book.epub"

    return save


@pytest.mark.parametrize(
    "output",
    [
        pytest.param("\n\n".join(reversed(CHAPTERS)), id="order of the archive"),
        pytest.param(RIGHT.replace(CHAPTERS[1], ""), id="chapter called Comments lost"),
        pytest.param(RIGHT.replace(CHAPTERS[2], ""), id="chapter called Related lost"),
        pytest.param(f"{RIGHT}\n\n{CHAPTERS[1]}", id="chapter repeated"),
        pytest.param(f"{RIGHT}\n\n{INVENTED}", id="sentence invented"),
        pytest.param(RIGHT.replace("kindly ", ""), id="word lost"),
        pytest.param(RIGHT.replace("# Comments", "Comments"), id="heading lost"),
        pytest.param(RIGHT.replace("- Coarse salt\n- ", "Coarse salt\n\n"), id="list lost"),
        pytest.param(RIGHT.replace("**", ""), id="bold lost"),
        pytest.param(RIGHT.replace("12", "21"), id="cell changed"),
    ],
)
@pytest.mark.parametrize("front", [[], [f'<nav epub:type="toc">{CONTENTS}</nav>']], ids=["bare", "with contents"])
def test_a_fault_is_damage_and_its_mending_a_repair(saved, output, front):
    source = saved(epub_of(*front, *BODIES))
    is_unsure = front and output.count("# Comments") > 1  # the second heading may be the entry of the contents
    assert wb.judge(RIGHT, output, source=source).verdict == "worse"
    assert wb.judge(output, RIGHT, source=source).verdict == ("changed" if is_unsure else "better")


@pytest.mark.parametrize(
    ("data", "extra"),
    [
        pytest.param(BOOK, "**Title:** The Salt Road\n**Authors:** Mara Quill\n**Language:** en", id="metadata"),
        pytest.param(BOOK, "An account of the carriers. It is told from their own ledgers.", id="description"),
        pytest.param(epub_of(f"<p>{NOTE}</p>", *BODIES, non_linear=1), NOTE, id="not linear"),
        pytest.param(epub_of(f"<nav>{CONTENTS}</nav>", *BODIES), WRITTEN_CONTENTS, id="contents"),
        pytest.param(epub_of(CONTENTS, *BODIES, unlisted=1), WRITTEN_CONTENTS, id="contents outside the spine"),
        pytest.param(
            epub_of(CONTENTS, *BODIES, guide='<reference type="toc" href="1.xhtml"/>'), WRITTEN_CONTENTS, id="guide"
        ),
        pytest.param(epub_of('<h1 epub:type="titlepage">Salt</h1>', *BODIES), "# Salt", id="title page"),
        pytest.param(epub_of("<svg><text>The three passes</text></svg>", *BODIES), "The three passes", id="SVG"),
    ],
)
def test_optional_text_may_be_anywhere_or_nowhere(saved, data, extra):
    source = saved(data)
    assert not wb.verify(source, RIGHT).faults
    for output in (f"{extra}\n\n{RIGHT}", f"{RIGHT}\n\n{extra}"):
        assert not wb.verify(source, output).faults
        assert wb.judge(RIGHT, output, source=source).verdict == "changed"
        assert wb.judge(output, RIGHT, source=source).verdict == "changed"


def test_an_entry_of_the_contents_does_not_stand_for_its_heading(saved):
    source = saved(epub_of(f"<nav>{CONTENTS}</nav>", *BODIES))
    whole = f"{WRITTEN_CONTENTS}\n\n{RIGHT}"
    without_heading = whole.replace("# Comments", "")
    assert wb.judge(whole, without_heading, source=source).verdict == "worse"
    assert wb.judge(without_heading, whole, source=source).verdict == "better"


def test_prose_on_a_page_of_contents_is_content(saved):
    source = saved(epub_of(f"{CONTENTS}<p>{NOTE}</p>", *BODIES, guide='<reference type="toc" href="1.xhtml"/>'))
    assert [fault.cause for fault in wb.verify(source, RIGHT).faults] == ["text lost"]


@pytest.mark.parametrize(
    ("markup", "writings"),
    [
        pytest.param('low <span epub:type="pagebreak">7</span> tide', ["low 7 tide", "low tide"], id="page number"),
        pytest.param('low<span role="doc-pagebreak">7</span> tide', ["low7 tide", "low tide"], id="glued number"),
        pytest.param('low <a id="p7"/>tide', ["low tide"], id="anchor"),
        pytest.param(
            'low<a epub:type="noteref" href="#n"><sup>1</sup></a> tide',
            ["low[1](#n) tide", "low tide", "low<sup>1</sup> tide", "low [1] tide"],
            id="mark of a note",
        ),
        pytest.param(
            '<a href="2.xhtml#top">low tide</a>',
            ["[low tide](2.xhtml#top)", "[low tide](#2.xhtml_top)", "low tide"],
            id="link to a chapter",
        ),
        pytest.param(
            "<ruby>干潮<rt>かんちょう</rt></ruby>の時",
            ["干潮(かんちょう)の時", "干潮かんちょうの時", "干潮の時"],
            id="ruby",
        ),
    ],
)
def test_some_markup_has_several_right_writings(saved, markup, writings):
    sentence = "The boats lie on their sides at {} and wait for the water."
    source = saved(epub_of(f"<p>{sentence.format(markup)}</p>", BODIES[1]))
    outputs = [f"{sentence.format(writing)}\n\n{CHAPTERS[1]}" for writing in writings]
    for output in outputs:
        assert not wb.verify(source, output).faults
        assert wb.judge(outputs[0], output, source=source).verdict != "worse"


@pytest.mark.parametrize(
    ("body", "output", "cause"),
    [
        (f'<p><a href="https://example.org">{COAST}</a></p>', COAST, "link lost"),
        (f'<p>{COAST} <span class="share">Or later</span></p>', COAST, "text lost"),
        (f'<p>{COAST}</p><p hidden="">{NOTE}</p>', f"{COAST}\n\n{NOTE}", "text leaked"),
    ],
    ids=["link to the web", "words with a class", "hidden text"],
)
def test_a_later_chapter_is_judged_by_its_markup(saved, body, output, cause):
    faults = wb.verify(saved(epub_of(BODIES[1], body)), f"{CHAPTERS[1]}\n\n{output}").faults
    assert [fault.cause for fault in faults] == [cause]


def test_a_note_is_content_with_no_fixed_place(saved):
    notes = f'<ol epub:type="footnotes"><li id="n"><p>{NOTE} <a href="#r">↩︎</a></p></li></ol>'
    source = saved(epub_of(f'<p>{COAST}<a epub:type="noteref" href="#n">1</a></p>{notes}', *BODIES[1:]))
    rest = "\n\n".join(CHAPTERS[1:])
    in_place = f"{COAST}[1](#n)\n\n1. {NOTE} [↩︎](#r)\n\n{rest}"
    for output in (in_place, f"{COAST}[^1]\n\n{rest}\n\n[^1]: {NOTE}", f"{COAST}1\n\n{rest}\n\n{NOTE}"):
        assert not wb.verify(source, output).faults
        assert wb.judge(in_place, output, source=source).verdict != "worse"
    assert wb.judge(in_place, f"{COAST}[1](#n)\n\n{rest}", source=source).verdict == "worse"


def test_text_may_be_read_from_a_page_that_is_a_picture(saved):
    source = saved(epub_of(BODIES[0], '<img src="plate.png" alt=""/>', *BODIES[1:]))
    assert not wb.verify(source, RIGHT.replace("# Comments", f"{INVENTED}\n\n# Comments")).faults
    assert wb.verify(source, RIGHT.replace("# Related", f"{INVENTED}\n\n# Related")).faults


@pytest.mark.parametrize(("image", "verdict"), [("![Mule](media/1.png)", "changed"), ("", "worse")])
def test_an_image_may_get_another_address(saved, image, verdict):
    source = saved(epub_of(f'<p>{COAST}</p><img src="../mule.png" alt="Mule"/><p>{MULES}</p>'))
    snapshot = f"{COAST}\n\n![Mule](../mule.png)\n\n{MULES}"
    assert wb.judge(snapshot, f"{COAST}\n\n{image}\n\n{MULES}", source=source).verdict == verdict


def test_an_unclosed_element_ends_with_its_chapter(saved):
    assert not wb.verify(saved(epub_of(f"{BODIES[0]}<div hidden>", *BODIES[1:])), RIGHT).faults


def test_a_passage_over_two_chapters_is_quoted_from_the_first():
    book = Book(read(BOOK, None).chapters, "", lambda html: Document(html, "html", is_page=True))
    stretch = range(book.flat.text.index(MULES), len(book.flat.text))
    passage = passage_at(book, stretch, book.place(stretch))
    assert passage.path == "book/2.xhtml > html > body"
    assert passage.text[passage.focus.start :].startswith("Nobody who")


def test_a_run_judges_books_and_names_their_chapters(pytester):
    outputs = {
        "word": (BOOK, RIGHT.replace("kindly ", "")),
        "chapters": (BOOK, CHAPTERS[0]),
        "broken": (BOOK[:-40], RIGHT.replace("kindly ", "")),
    }
    pytester.mkdir("outputs")
    for name, (data, output) in outputs.items():
        folder = pytester.mkdir(name)
        (folder / "source.epub").write_bytes(data)
        (folder / "snapshot.md").write_text(RIGHT)
        (pytester.path / "outputs" / f"{name}.epub.md").write_text(output)
    flags = "--webbench-extractor=recorded:outputs", "--webbench-json=run.json", "--webbench-html=run.html"
    result = pytester.runpytest(*outputs, *flags)
    result.assert_outcomes(failed=3, passed=3)
    assert "[source: book/2.xhtml, p, line 5]" in result.stdout.str()
    cases = {case["name"]: case for case in json.loads((pytester.path / "run.json").read_bytes())["cases"]}
    assert cases["word"]["findings"][0]["source"] == {"file": "book/2.xhtml", "element": "p", "line": 5}
    assert cases["chapters"]["verdict"] == "worse"
    assert cases["broken"]["verdict"] == "changed"
    assert "it is not a zip archive" in cases["broken"]["no_witness"]
