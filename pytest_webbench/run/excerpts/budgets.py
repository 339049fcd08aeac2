"""How much of a case goes into the summary. The report says what is left out; docs/report.md lists these."""

from typing import NamedTuple


class Budget(NamedTuple):
    """Characters in one view of a diff. The lines past them become gaps."""

    differing: int
    context: int


TO_REVIEW = Budget(differing=40_000, context=4_000)  # an output that differs from its snapshot
TO_READ = Budget(differing=2_500, context=1_000)  # one without a snapshot, against its reference
TO_GLANCE_AT = Budget(differing=1_000, context=500)  # what nobody has to decide on

RUN_CHARS = 8  # what a run costs beside its text

# Inside a line, a longer stretch keeps so many characters at each end.
UNMARKED_END = 200
MARKED_END = 600
MOST_RUNS = 400  # of a line or a cell
MOST_CELLS = 40  # of a row
ADDRESS_CHARS = 80

MOST_RAW_LINES = 20_000  # of each side; comparing them takes memory by the product
MOST_RAW_WORDS = 20_000  # of each side of a change; past this it is not compared word by word

MOST_QUOTATIONS = 40
MOST_PICTURES = 3
MOST_BOXES = 300
