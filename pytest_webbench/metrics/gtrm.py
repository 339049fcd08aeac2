"""ParseBench's table score: GriTS-Con and TableRecordMatch over the same pairing."""

from rapidfuzz.distance import Indel

from ..cases.model import TableOptions
from ..document.model import Table
from .alignment import pair_tables
from .grits import grits_con
from .prepared_table import PreparedTable
from .records import SAME_KEY, record_match


def table_scores(expected: list[Table], actual: list[Table], options: TableOptions) -> dict[str, float]:
    titles = options.max_top_title_rows
    if options.allow_splitting_ambiguous_merged_tables:
        actual = _split_side_by_side(actual, len(expected) - len(actual), titles)
    wanted, found = ([PreparedTable.of(table, titles) for table in tables] for tables in (expected, actual))
    pairs = pair_tables(expected, actual, lambda left, right: grits_con(wanted[left], found[right]))
    grits = sum(score for _, _, score in pairs) / len(wanted)
    if options.trm_unsupported:
        return {"grits_con": grits, "gtrm": grits}
    records = sum(record_match(wanted[left], found[right]) for left, right, _ in pairs) / len(wanted)
    return {"table_record_match": records, "grits_con": grits, "gtrm": (grits + records) / 2}


def _split_side_by_side(tables: list[Table], lacking: int, titles: int) -> list[Table]:
    result = []
    for table in tables:
        prepared = PreparedTable.of(table, titles)
        header = prepared.texts[max(prepared.header_rows - 1, 0)] if prepared.texts else []
        choices = [parts for parts in range(1, max(len(header), 1) + 1) if parts == 1 or _repeats(header, parts)]
        parts = min(choices, key=lambda parts: abs(lacking - parts + 1))
        lacking -= parts - 1
        width = len(header) // parts
        for part in range(parts):
            piece = Table()
            piece.rows = piece.grid = [row[part * width : (part + 1) * width] for row in prepared.rows]
            result.append(piece if parts > 1 else table)
    return result


def _repeats(header: list[str], parts: int) -> bool:
    width, rest = divmod(len(header), parts)
    alike = [
        Indel.normalized_similarity(a.lower(), b.lower()) >= SAME_KEY
        for a, b in zip(header, header[width:], strict=False)
    ]
    return not rest and sum(alike) >= 0.8 * len(alike)
