"""The sizes past which input is refused. docs/limits.md states them for users."""

FILE_BYTES = 256 * 2**20  # one source, reference or dataset row, after gzip
BOOK_BYTES = 64 * 2**20  # the markup of an EPUB, unpacked; its pictures and fonts are never read
OUTPUT_CHARS = 32 * 2**20
DATA_DEPTH = 100  # YAML nesting
DATA_VALUES = 1_000_000  # YAML values, with aliases expanded
NESTING = 2048  # of HTML, or of Markdown's quotes and lists
TABLE_SPAN = 65_534  # HTML's own limit on rowspan
TABLE_POSITIONS = 2_000_000
