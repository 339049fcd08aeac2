"""Every bound on the work of a comparison. docs/limits.md states them for users.

None decides whether two documents differ. Past the first two, an alignment may be coarser than the best one, and the
comparison says so. The others only choose between two methods, or between two names for a difference.
"""

# Two unmatched stretches are aligned exactly up to this many pairs of tokens,
EXACT_PAIRS = 100_000_000
# and beyond that while their length times their edit distance stays below this. Then they are cut into pieces.
EDIT_WORK = 20_000_000_000
PIECE_TOKENS = 3000

# Past this many pairs of sentences in one gap, similar ones are not paired before their words are aligned.
SENTENCE_PAIRS = 100_000
# A column is looked for this many places to either side, and is otherwise called lost and added.
COLUMN_REACH = 40
# The original of a repeated phrase is looked for this many characters away. Whole sentences are found anywhere.
REPEAT_REACH = 5000
# Once this many characters of the source were searched, more text is called added, not leaked or invented.
SOURCE_SEARCH = 2_000_000_000


class BudgetStatus:
    """Records whether a budget has cut short the work of one comparison."""

    was_cut_short = False
