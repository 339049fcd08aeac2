"""Small sources in memory, and what they say of an output."""

from functools import cache, partial

import pytest
from pdf_files import drawn_pdf, pages, picture, show

import pytest_webbench as wb
from pytest_webbench.document import Document
from pytest_webbench.extraction import as_extraction
from pytest_webbench.sources import CaseSource
from pytest_webbench.sources.conversion import read_file
from pytest_webbench.verdict.standard import Standard


def html(page):
    return wb.Source(".html", page.encode)


def markdown(content):
    return wb.Source(".md", content.encode)


def pdf(*paragraphs, beside=""):
    """Return a PDF of one page, with each paragraph on a line of its own. `beside` is drawn as well."""
    content = "".join(show(words, y=600 - 70 * index) for index, words in enumerate(paragraphs))
    return wb.Source(".pdf", partial(drawn_pdf, content + beside))


def pictured_pdf(*paragraphs):
    return pdf(*paragraphs, beside=picture(60, 60, 400, 200))


def drawn(*contents):
    """Return a PDF with a page for each content."""
    return wb.Source(".pdf", cache(partial(pages, *contents)))


def document(content):
    return Document.of(as_extraction(content))


def faults_of(source, output):
    """Return all of an output's faults, with those that `wb.verify` does not list."""
    case_source = CaseSource(source, None, convert=partial(read_file, source.read(), source.suffix, None))
    return Standard(case_source).source_faults(document(output))


def quoted(source, output):
    """Return each fault's cause and certainty, the source's text that it lacks and the output's that is wrong."""
    faults = faults_of(source, output)
    return [
        (
            fault.difference.cause,
            fault.certainty,
            " ".join(map(faults.judge.flat.text_of, fault.difference.lost)),
            " ".join(map(faults.output.text_of, fault.difference.added)),
        )
        for fault in faults.all
    ]


def certainties(source, output):
    return [(fault.difference.cause, fault.certainty) for fault in faults_of(source, output).all]


def weighed(snapshot, output, source=None, reference=None):
    """Return the weight and the cause of each finding on a change, the worst first."""
    return [(note.status, note.cause) for note in wb.judge(snapshot, output, source, reference).findings]


def cases(names, table):
    """Parametrize a test by a dictionary, whose keys are the ids."""
    return pytest.mark.parametrize(names, table.values(), ids=table)
