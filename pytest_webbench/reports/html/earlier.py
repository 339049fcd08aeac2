"""The excerpts of earlier releases, which kept each document apart and no diff."""

from ...run.results import Excerpts, Line, Row, RowCell, Run


def sides_of(excerpts: Excerpts) -> dict[str, list[Row]]:
    documents = {"Reference": excerpts.reference, "Snapshot": excerpts.snapshot, "Output": excerpts.output}
    return {title: list(map(_row, lines)) for title, lines in documents.items() if lines is not None}


def _row(line: Line) -> Row:
    if line.tag == "gap":
        return Row("p", [RowCell([Run("some lines", "cut")])])
    cells = []
    for part in line.parts:
        runs = []
        for piece in part.pieces:
            runs.append(Run(piece.text, f"{piece.styles} focus" if piece.kind else piece.styles))
        cells.append(RowCell(runs, colspan=part.colspan))
    if line.tag == "li":
        return Row("p", cells, depth=1, marker="• ")
    return Row(line.tag, cells)
