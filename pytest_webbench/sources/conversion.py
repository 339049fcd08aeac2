"""Reading PDF, Office and EPUB files in a worker process, so that one which hangs or crashes costs no case."""

import os
from base64 import b64encode
from dataclasses import replace
from pathlib import Path

import msgspec

from .. import cycle_collector
from ..cases.model import OFFICE_TYPES, Case, CaseInput
from ..errors import NoWitnessError, WebbenchError
from ..extractors.calling import describe
from ..extractors.extractor import Extractor
from ..settings.schema import Spec
from .records import Reading

CONVERTED_SUFFIXES = (".pdf", ".epub", *OFFICE_TYPES)
_REFUSED = "!"  # starts an answer that is a reason, and no result
_NO_WITNESS = "~"  # the same, for a file that is in order
_FAULT = "?"  # starts an answer that tells of an exception in our reader


class ReaderError(WebbenchError):
    """A fault of our own reader or of its installation. Unlike a broken source, it makes the case an error."""


class Converter:
    """Reads files and draws pages, each in a worker process that is started when it is first needed."""

    def __init__(self) -> None:
        self._workers: dict[str, Extractor] = {}  # by the function that each runs

    def read(self, case: Case, timeout: float) -> Reading:
        """Return the records of a case's source. The error says why it is no witness."""
        return msgspec.json.decode(self._ask("convert", case, timeout), type=Reading)

    def as_picture(self, case: Case, page: int, timeout: float) -> str:
        """Return a page of a PDF, as a PNG in Base64."""
        return self._ask("draw", replace(case, page=page), timeout)

    def _ask(self, function: str, case: Case, timeout: float) -> str:
        if function not in self._workers:
            spec = Spec(f"{__name__}:{function}")
            self._workers[function] = Extractor(spec, Path(__file__).parents[2], {}, isolate=True)
        attempt = self._workers[function].run(case, "", timeout)
        if not attempt.extraction:
            first_line = str(attempt.error).partition("\n")[0]
            raise WebbenchError(first_line.replace("the extractor", "its reader", 1))
        answer = attempt.extraction.content
        if answer.startswith(_REFUSED):
            raise WebbenchError(answer.removeprefix(_REFUSED))
        if answer.startswith(_NO_WITNESS):
            raise NoWitnessError(answer.removeprefix(_NO_WITNESS))
        if answer.startswith(_FAULT):
            raise ReaderError(answer.removeprefix(_FAULT))
        return answer

    def close(self) -> None:
        for worker in self._workers.values():
            worker.close()


@cycle_collector.paused()
def read_file(data: bytes, suffix: str, page: int | None) -> Reading:
    """Return the records of a PDF, an Office file or an EPUB, read in this process. The error says why it is no witness."""
    if suffix in OFFICE_TYPES:
        from . import office

        return office.read(data, OFFICE_TYPES[suffix], page)
    if suffix == ".epub":
        from . import epub

        return epub.read(data, page)
    from . import pdf

    return pdf.read(data, page)


@cycle_collector.paused()  # until the records are freed again
def convert(data: bytes, case: CaseInput) -> str:
    """Return a file's records as JSON, or why there are none. This runs in the worker."""
    # numpy would start a thread for each core, which spins for a while. No reader multiplies matrices.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    try:
        return msgspec.json.encode(read_file(data, case.suffix, case.page)).decode()
    except NoWitnessError as error:
        return f"{_NO_WITNESS}{error}"
    except WebbenchError as error:
        return f"{_REFUSED}{error}"
    except Exception as error:
        if case.suffix != ".pdf":  # a malformed part may be the cause
            raise
        return f"{_FAULT}pytest-webbench's own PDF reader {describe(error)}"


def draw(data: bytes, case: CaseInput) -> str:
    """Return a page as a PNG in Base64, or why there is none. This runs in the worker."""
    from .pdf.render import as_png

    try:
        return b64encode(as_png(data, case.page or 1)).decode()
    except WebbenchError as error:
        return f"{_REFUSED}{error}"
