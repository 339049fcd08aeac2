"""What real libraries return works as it is. `dev.py libraries` installs them; elsewhere these tests are not collected."""

import shutil

import pymupdf
import pymupdf4llm
import pytest
from helpers import ROOT
from langchain_community.document_loaders import PyMuPDFLoader, PyPDFium2Loader, PyPDFLoader
from langchain_text_splitters import RecursiveCharacterTextSplitter
from llama_index.core.node_parser import TokenTextSplitter
from llama_index.readers.file import PDFReader, PyMuPDFReader
from paged_files import PARAGRAPHS, timetable
from unstructured.chunking.basic import chunk_elements
from unstructured.documents.elements import ElementMetadata, NarrativeText, PageBreak

import pytest_webbench as wb


def elements(path):
    """Return what `partition_pdf` would, which needs a model."""
    found = []
    for number, page in enumerate(pymupdf.open(path), 1):
        found += (
            NarrativeText(block[4], metadata=ElementMetadata(page_number=number)) for block in page.get_text("blocks")
        )
        found.append(PageBreak(""))
    return found


def split(documents):
    return RecursiveCharacterTextSplitter(chunk_size=100, chunk_overlap=50).split_documents(documents)


PIPELINES = {
    "PyPDFLoader": lambda path: PyPDFLoader(path).load(),
    "PyMuPDFLoader": lambda path: PyMuPDFLoader(path).load(),
    "PyPDFium2Loader, split": lambda path: split(PyPDFium2Loader(path).load()),
    "LangChain, dumped": lambda path: [it.model_dump() for it in split(PyPDFLoader(path).load())],
    "PDFReader": lambda path: PDFReader().load_data(path),
    "PyMuPDFReader": lambda path: PyMuPDFReader().load_data(path),
    "LlamaIndex's nodes": lambda path: TokenTextSplitter(chunk_size=40, chunk_overlap=8, tokenizer=str.split)(
        PDFReader().load_data(path)
    ),
    "LlamaMarkdownReader": lambda path: pymupdf4llm.LlamaMarkdownReader().load_data(path),
    "page_chunks": lambda path: pymupdf4llm.to_markdown(str(path), page_chunks=True),
    "elements": elements,
    "elements, dumped": lambda path: [element.to_dict() for element in elements(path)],
    "unstructured's chunks": lambda path: chunk_elements(elements(path), max_characters=200),
}


def saved(document, path):
    document.set_page_labels([{"startpage": 0, "style": "r"}, {"startpage": 1, "style": "D"}])
    document.save(path)
    return path


@pytest.mark.parametrize("pipeline", PIPELINES.values(), ids=PIPELINES)
def test_its_pages_are_judged_by_its_own_count(tmp_path, pipeline):
    source = saved(pymupdf.open(stream=timetable()), tmp_path / "source.pdf")
    shifted = pymupdf.open(stream=timetable())
    shifted.new_page(0)
    right, wrong = pipeline(source), pipeline(saved(shifted, tmp_path / "shifted.pdf"))
    assert [note.message for note in wb.verify(source, right).faults if note.kind in ("pages", "omission")] == []
    judgement = wb.judge(right, wrong, source)
    assert (judgement.verdict, judgement.findings[0].cause) == ("worse", "text on the wrong page")
    assert PARAGRAPHS[0][0][:20] in judgement.findings[0].message


@pytest.mark.parametrize(
    ("old", "new", "verdict", "said"),
    [
        pytest.param("", "", "same", "2 same", id="nothing"),
        pytest.param("chunk_size=400", "chunk_size=300", "changed", "chunk boundaries moved", id="size"),
        pytest.param("chunk_overlap=120", "chunk_overlap=0", "changed", "chunk boundaries moved", id="overlap"),
        pytest.param("(pages)", "(pages)[1:]", "worse", "is missing", id="a lost chunk"),
        pytest.param(
            "    splitter =",
            "    for page in pages: page.metadata['page'] += 1\n    splitter =",
            "worse",
            "chunk 1 cites page 2",
            id="a wrong page",
        ),
    ],
)
def test_the_example_does_what_it_says(project, old, new, verdict, said):
    shutil.copytree(ROOT / "examples/splitter", project.path, dirs_exist_ok=True)
    pipeline = project.path / "pipeline.py"
    assert old in pipeline.read_text()
    pipeline.write_text(pipeline.read_text().replace(old, new))
    run = project.run()
    assert (set(run.verdicts.values()), said in run.text) == ({verdict}, True)
