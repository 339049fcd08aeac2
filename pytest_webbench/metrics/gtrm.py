"""ParseBench's table score: GriTS-Con and TableRecordMatch over the same pairing."""

from rapidfuzz.distance import Indel

from ..cases.model import TableOptions
from ..document.model import Table
from .assignment import pair_tables
from .grits import grits_con
from .prepared_table import PreparedTable
from .table_records import SAME_KEY, record_match

_REPEATED_SHARE = 0.8  # a header in which fewer cells repeat is not cut into parts


def table_scores(expected: list[Table], actual: list[Table], options: TableOptions) -> dict[str, float]:
    """Return `grits_con`, `table_record_match` and `gtrm`, each as a mean over the expected tables.

    A lost table scores 0, and a surplus one costs nothing.
    """
    most_titles = options.max_top_title_rows
    if options.allow_splitting_ambiguous_merged_tables:
        actual = _split_side_by_side(actual, len(expected) - len(actual), most_titles)
    wanted = [PreparedTable.of(table, most_titles) for table in expected]
    written = [PreparedTable.of(table, most_titles) for table in actual]
    pairs = pair_tables(expected, actual, lambda left, right: grits_con(wanted[left], written[right]))
    grits = sum(score for _, _, score in pairs) / len(wanted)
    if options.trm_unsupported:
        return {"grits_con": grits, "gtrm": grits}
    records = sum(record_match(wanted[left], written[right]) for left, right, _ in pairs) / len(wanted)
    return {"table_record_match": records, "grits_con": grits, "gtrm": (grits + records) / 2}


def _split_side_by_side(tables: list[Table], lacking: int, most_titles: int) -> list[Table]:
    """Cut apart tables that stood side by side and were read as one, to make up for `lacking` tables."""
    result = []
    for table in tables:
        prepared = PreparedTable.of(table, most_titles)
        parts = _best_number_of_parts(prepared, wanted=lacking + 1)
        lacking -= parts - 1
        if parts == 1:
            result.append(table)
        else:
            result += _split_columns(prepared, parts)
    return result


def _best_number_of_parts(table: PreparedTable, wanted: int) -> int:
    """Return into how many tables to split one: the count of copies in its last header row nearest to `wanted`."""
    if not table.texts:
        return 1
    header = table.texts[max(table.header_rows - 1, 0)]
    choices = [parts for parts in range(2, len(header) + 1) if _consists_of_copies(header, parts)]
    return min([1, *choices], key=lambda parts: abs(wanted - parts))


def _consists_of_copies(header: list[str], parts: int) -> bool:
    """Whether a header row is the same run of labels, written `parts` times."""
    width, rest = divmod(len(header), parts)
    if rest:
        return False
    alike = 0
    for text, next_copy in zip(header, header[width:], strict=False):
        if Indel.normalized_similarity(text.lower(), next_copy.lower()) >= SAME_KEY:
            alike += 1
    return alike >= _REPEATED_SHARE * (len(header) - width)


def _split_columns(table: PreparedTable, parts: int) -> list[Table]:
    """Split a table into `parts` tables of equal width."""
    width = len(table.rows[0]) // parts
    pieces = []
    for left in range(0, parts * width, width):
        piece = Table()
        piece.rows = piece.grid = [row[left : left + width] for row in table.rows]
        pieces.append(piece)
    return pieces
