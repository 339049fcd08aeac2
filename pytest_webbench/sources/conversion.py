"""Reading PDF and Office files in a worker process, so that one which hangs or crashes its reader costs no case."""

from pathlib import Path

from ..cases.model import Case, CaseInput
from ..errors import WebbenchError
from ..extractors.extractor import Extractor
from ..settings.schema import Spec

OFFICE_SUFFIXES = (".docx", ".pptx", ".xlsx")
_REFUSED = "!"  # starts an answer that is a reason, and no HTML


class Converter:
    """The process is started for the first file."""

    def __init__(self) -> None:
        self._worker: Extractor | None = None

    def as_html(self, case: Case, timeout: float) -> str:
        """The error says why the source is no witness."""
        if not self._worker:
            self._worker = Extractor(Spec(f"{__name__}:convert"), Path(__file__).parents[2], {}, isolate=True)
        attempt = self._worker.run(case, "", timeout)
        if not attempt.extraction:
            first_line = str(attempt.error).partition("\n")[0]
            raise WebbenchError(first_line.replace("the extractor", "its reader", 1))
        html = attempt.extraction.content
        if html.startswith(_REFUSED):
            raise WebbenchError(html.removeprefix(_REFUSED))
        return html

    def close(self) -> None:
        if self._worker:
            self._worker.close()


def convert(data: bytes, case: CaseInput) -> str:
    """Runs in the worker."""
    try:
        if case.suffix in OFFICE_SUFFIXES:
            from .office import as_html as office_as_html

            return office_as_html(data, case.suffix, case.page)
        from .pdf import as_html as pdf_as_html

        return pdf_as_html(data, case.page)
    except WebbenchError as error:
        return f"{_REFUSED}{error}"
