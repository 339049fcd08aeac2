"""What the source has at the places of a case's findings."""

from typing import TYPE_CHECKING

from ...errors import WebbenchError
from ...inputs.quoting import printable
from ...verdict.notes import Note, TracedNote, Weight
from ...verdict.records.notes import FieldNote
from ..assessment import Assessor
from ..results import Picture, Quotation, Run
from . import budgets
from .highlights import shortened

if TYPE_CHECKING:
    from ...sources.quoting import SourcePassage


def quotations(assessor: Assessor, notes: list[Note]) -> list[Quotation]:
    """Return the source's passages at the worst findings that have a place. Findings in one passage share it."""
    placed = [(finding, note) for finding, note in _damage_first(notes) if isinstance(note, TracedNote | FieldNote)]
    if not any(note.source for _, note in placed):
        return []
    from ...sources.quoting import passage_at  # it needs the HTML parser, which a run may do without

    quoted: dict[tuple[SourcePassage, bool], Quotation] = {}
    for finding, note in placed:
        stretch = note.in_source
        if not note.source or stretch is None:
            continue
        text = note.source_text if isinstance(note, TracedNote) else assessor.standard.source.witness
        passage = passage_at(text, stretch, note.source) if text else None
        if not passage:
            continue
        is_near = not stretch
        if (passage, is_near) not in quoted:
            if len(quoted) == budgets.MOST_QUOTATIONS:
                break
            quoted[passage, is_near] = Quotation([], printable(passage.path), _runs(passage), is_near)
        quoted[passage, is_near].findings.append(finding)
    return list(quoted.values())


def pictures(assessor: Assessor, notes: list[Note]) -> list[Picture]:
    """Return the pages of a PDF that have the worst findings, or its first page if no failing one has a place."""
    case = assessor.case
    failing = [note for _, note in _damage_first(notes) if note.fails]
    if not failing or not case.source or case.source.suffix != ".pdf":
        return []
    places = [note.source for note in failing if note.source]
    wanted = [place.page for place in places] + [place.last_page for place in places]
    pages = list(dict.fromkeys(filter(None, wanted)))
    drawn = []
    for page in pages[: budgets.MOST_PICTURES] or [case.page or 1]:
        try:
            drawn.append(Picture(page, assessor.converter.as_picture(case, page, assessor.settings.timeout)))
        except WebbenchError as error:
            drawn.append(Picture(page, problem=printable(str(error))))
            break  # each further page might take as long to fail
    return drawn


def _damage_first(notes: list[Note]) -> list[tuple[int, Note]]:
    """Return the notes with their indexes, in the order in which the report lists them."""
    return sorted(enumerate(notes), key=lambda entry: entry[1].status != Weight.DAMAGE)


def _runs(passage: "SourcePassage") -> list[Run]:
    text, focus = passage.text, passage.focus
    runs = shortened([Run(printable(text[: focus.start]))])
    runs += shortened([Run(printable(text[focus.start : focus.stop]), "focus")])
    runs += shortened([Run(printable(text[focus.stop :]))])
    return [run for run in runs if run.text]
