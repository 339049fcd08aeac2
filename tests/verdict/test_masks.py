"""The setting `mask` blanks a source's text, and never its markup or its reader's notes."""

import pymupdf
import pytest
from office_files import docx_of

FIRST = "The harbour board met at 09.15 to agree the winter timetable."
SECOND = "Fares will not rise this year, the operator's clerk said."
RIGHT = f"{FIRST}\n\n{SECOND}"


def pdf():
    document = pymupdf.open()
    page = document.new_page()
    page.insert_text((60, 200), FIRST)
    page.insert_text((60, 260), SECOND)
    return document.tobytes()


def judged(project, file, source, snapshot, output):
    project.write({f"a/{file}": source, "a/snapshot.md": snapshot, "out/a.md": output})
    project.write({"webbench.yaml": r"mask: ['[0-9]+([.][0-9]+)?', 'data-\w+']"})
    return project.run("a", extractor="recorded:out").case("a")


@pytest.mark.parametrize(
    ("file", "make", "place"),
    [
        pytest.param("source.pdf", pdf, "page 1, 30% down", id="PDF"),
        pytest.param("source.docx", lambda: docx_of([FIRST, SECOND]), "paragraph 2", id="Word"),
        pytest.param(
            "source.html",
            lambda: f"<p>{FIRST}</p>\n<p class=col2>{SECOND.replace(chr(39), '&#39;')}</p>",
            "p.col2, line 2",
            id="web page",
        ),
    ],
)
def test_damage_beside_a_masked_value_has_its_place(project, file, make, place):
    case = judged(project, file, make(), RIGHT, RIGHT.replace("09.15", "17.40").replace(" not", ""))
    (finding,) = case["findings"]
    assert (case["verdict"], finding["cause"]) == ("worse", "text lost")
    assert f"[source: {place}" in finding["message"]


def test_a_heading_is_still_one(project):
    case = judged(
        project,
        "source.html",
        f"<h2>Winter fares</h2><p>{SECOND}",
        f"## Winter fares\n\n{SECOND}",
        f"Winter fares\n\n{SECOND}",
    )
    assert case["verdict"] == "worse"


def test_addresses_are_blanked_in_the_source_too(project):
    page = f"<p>{SECOND} <noscript><a href='/fares?v=1&amp;page=7'>See the fares</a></noscript>"
    case = judged(
        project, "source.html", page, f"{SECOND} See the fares", f"{SECOND} [See the fares](/fares?v=2&page=8)"
    )
    assert case["verdict"] == "better"
