"""An ingestion pipeline: LangChain loads a PDF's pages, and cuts them into chunks."""

from pathlib import Path

from langchain_community.document_loaders import PyPDFLoader
from langchain_core.documents import Document
from langchain_text_splitters import RecursiveCharacterTextSplitter


def chunks(path: Path) -> list[Document]:
    pages = PyPDFLoader(path).load()
    splitter = RecursiveCharacterTextSplitter(chunk_size=400, chunk_overlap=120)
    return splitter.split_documents(pages)
