"""Adapters for well-known tools. Each loads its tool once, and gives the function that is called for each case."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from ...cases.model import CaseInput
from ...errors import WebbenchError, require
from ...extraction import Extraction, Format
from ..calling import Function
from . import document_parsers, mineru


class Adapter(NamedTuple):
    """How to find a tool, and how to make an extractor of it."""

    module: str
    package: str  # what to install
    wrap: Callable[..., Function]  # takes the module and the user's options
    is_a_service: bool = False  # then the module is only the way to reach it

    def build(self, /, **options: Any) -> Function:
        """Import the tool, and return the function that is called for each case."""
        return self.wrap(require(self.module, self.package), **options)


def _requested_fields(case: CaseInput, **fields: object) -> dict[str, Any]:
    """Return the fields that the case checks, with None for those that the tool does not have."""
    return {name: fields.get(name) for name in case.fields}


# The first releases that have these output formats.
_TRAFILATURA_WITH_MARKDOWN = (1, 9)
_TRAFILATURA_WITH_HTML = (1, 11)

_TRAFILATURA_FIELDS = {
    "byline": "author",
    "canonicalUrl": "url",
    "excerpt": "description",
    "publishedAt": "date",
    "publishedTime": "date",
    "siteName": "sitename",
}


def _trafilatura(tool: Any, output_format: str = "markdown", **options: Any) -> Function:
    """Return an extractor that calls trafilatura.

    Old releases give plain text, without a word, for a format that they do not have yet.
    """
    release = tuple(map(int, re.findall(r"\d+", tool.__version__)))
    if output_format == "html" and release < _TRAFILATURA_WITH_HTML:
        raise WebbenchError(f"trafilatura {tool.__version__} has no HTML output; that came with 1.11")
    if output_format == "markdown" and release < _TRAFILATURA_WITH_MARKDOWN:
        output_format = "txt"
        options.setdefault("include_formatting", True)

    format: Format = "text"
    if output_format == "html":
        format = "html"
    elif output_format == "markdown" or options.get("include_formatting"):
        format = "markdown"

    def extract(data: bytes, url: str | None, case: CaseInput) -> Extraction:
        content = tool.extract(data, url=url, output_format=output_format, **options)
        extraction = Extraction(content or "", format)
        if case.fields:
            metadata = tool.extract_metadata(data, default_url=url)  # None for an empty page, before 2.0
            values = metadata.as_dict() if metadata else {}
            for name in case.fields:
                extraction.fields[name] = values.get(_TRAFILATURA_FIELDS.get(name, name))
        return extraction

    return extract


def _readability(tool: Any, **options: Any) -> Function:
    def extract(html: str, url: str | None, case: CaseInput) -> Extraction | None:
        if not html.strip():
            return None
        document = tool.Document(html, url=url, **options)
        fields = {}
        if case.fields:
            author = document.author()
            if author == "[no-author]":
                author = None
            fields = _requested_fields(case, title=document.short_title(), byline=author, author=author)
        return Extraction(document.summary(html_partial=True), "html", fields)

    return extract


def _resiliparse(tool: Any, main_content: bool = True, **options: Any) -> Function:
    format: Format = "html" if options.get("preserve_formatting") == "minimal_html" else "text"

    def extract(html: str) -> Extraction:
        content = tool.extract_plain_text(html, main_content=main_content, **options)
        return Extraction(content, format)

    return extract


def _justext(tool: Any, language: str = "English", **options: Any) -> Function:
    stoplist = tool.get_stoplist(language)

    def extract(html: str) -> Extraction:
        if not html.strip():
            return Extraction(format="text")
        paragraphs = tool.justext(html, stoplist, **options)
        texts = [paragraph.text for paragraph in paragraphs if not paragraph.is_boilerplate]
        return Extraction("\n\n".join(texts), "text")

    return extract


def _magic_html(tool: Any, **options: Any) -> Function:
    extractor = tool.GeneralExtractor()

    def extract(html: str, url: str | None, case: CaseInput) -> Extraction | None:
        if not html.strip():
            return None
        result = extractor.extract(html, base_url=url or "", **options)
        return Extraction(result["html"], "html", _requested_fields(case, title=result["title"]))

    return extract


def _html2text(tool: Any, **options: Any) -> Function:
    """Return an extractor that calls html2text.

    Its options are attributes, so it would take a misspelt one without a word. They are checked here.
    """
    for name in options:
        if not hasattr(tool.HTML2Text(), name):
            raise TypeError(f"html2text has no option {name!r}")

    def extract(html: str) -> str:
        converter = tool.HTML2Text(bodywidth=0)
        vars(converter).update(options)
        return converter.handle(html)  # type: ignore[no-any-return]

    return extract


def _llm_webkit(tool: Any, route: str = "html_with_magic_html", **options: Any) -> Function:
    extract = getattr(tool, f"extract_content_from_{route}")
    return lambda html, url: extract(url or "", html, **options)


def _jina(httpx: Any, **options: Any) -> Function:
    from . import jina

    return jina.extractor(**options)


def _own_adapter(module: str) -> Adapter:
    """Return the adapter for a module of this package that has `extractor(**options)`, imported only on use."""
    return Adapter(
        f"pytest_webbench.extractors.{module}", "pytest-webbench", lambda tool, **options: tool.extractor(**options)
    )


ADAPTERS: dict[str, Adapter] = {
    "builtin": _own_adapter("builtin"),
    "selectors": _own_adapter("selectors"),
    "jina": Adapter("httpx", "httpx", _jina, is_a_service=True),
    "trafilatura": Adapter("trafilatura", "trafilatura", _trafilatura),
    "readability": Adapter("readability", "readability-lxml", _readability),
    "resiliparse": Adapter("resiliparse.extract.html2text", "resiliparse", _resiliparse),
    "justext": Adapter("justext", "justext", _justext),
    "magic-html": Adapter("magic_html", "magic-html", _magic_html),
    "html2text": Adapter("html2text", "html2text", _html2text),
    "markitdown": Adapter("markitdown", "'markitdown[pdf]'", document_parsers.markitdown),
    "pymupdf4llm": Adapter("pymupdf4llm", "pymupdf4llm", document_parsers.pymupdf4llm),
    "docling": Adapter("docling.document_converter", "docling", document_parsers.docling),
    "mineru-html": Adapter("mineru_html", "'mineru-html[vllm]' 'selectolax<1'", mineru.mineru_html),
    "llm-webkit": Adapter("llm_web_kit.simple", "git+https://github.com/ccprocessor/llm-webkit-mirror", _llm_webkit),
}
