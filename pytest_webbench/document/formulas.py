"""Telling formulas from prices, escaped brackets and other uses of the same signs."""

import re
from collections.abc import Iterator

CLOSERS = {"$": "$", "$$": "$$", "\\(": "\\)", "\\[": "\\]"}

# No body may hold its own opener, so a text full of unclosed openers is still scanned in linear time.
FORMULA = re.compile(
    r"""
      \$(?<![\\$]\$)(?:
          \$(?!\$)(?: [ \t]*\n(?:\\.|[^$\\]++)+? | (?:\\.|[^$\\\n]++|\n(?![ \t]*\n))+? )\$\$(?!\$)
        | (?![\s$)])(?:\\.|[^$\\\n]++|\n(?![ \t]*\n))+?(?<![\s(])\$(?![\d$])
      )
    | \\(?<!\\\\)(?:
          \((?:\\[^()]|[^\\\n]++|\n(?![ \t]*\n))+?\\\)
        | \[(?:\\[^\[\]]|[^\\\n]++|\n(?![ \t]*\n))+?\\\]
      )
    """,
    re.VERBOSE | re.DOTALL,
)
_COMMAND = re.compile(r"\\[A-Za-z]|[\^_]\{")
_NOTATION = re.compile(r"\\[A-Za-z]|(?<!\\)[\^_={]")
_PROSE = re.compile(r"[^\W\d_]{4}|[^\W\x00-\u03ff]|[^\W\d_]{2}\s+[^\W\d_]{2}|\\[^\w\s\\,;]")
_CLOSING_TAG = re.compile(r"</[A-Za-z]")
_SHELL_VARIABLES = re.compile(r"\$\w+[/:,-]\$\w")
_MOST_WRAPS = 2  # line ends inside an inline formula; with more it is text


def split(source: str) -> tuple[str, str]:
    """Return the opening delimiter and the body of a match of `FORMULA`."""
    opener = source[:2] if source[:2] in CLOSERS else "$"
    return opener, source[len(opener) : -len(opener)]


def has_notation(body: str) -> bool:
    """Whether a text has a TeX command, a script, a brace or an equals sign."""
    return bool(_NOTATION.search(body))


def is_formula(candidate: re.Match[str]) -> bool:
    """Whether a match of `FORMULA` is a formula, and not prices, shell variables or escaped brackets."""
    opener, body = split(candidate[0])
    if not body.strip() or _CLOSING_TAG.search(body) or _SHELL_VARIABLES.match(candidate.string, candidate.start()):
        return False
    # A formula that was wrapped, or two lines with a price each?
    if (
        opener == "$"
        and "\n" in body
        and (body.count("\n") > _MOST_WRAPS or body[0].isdigit() or _PROSE.search(re.sub(r"\\[A-Za-z]+", "", body)))
    ):
        return False
    if opener == "$" and not has_notation(body):  # as in "5$/kg or 6$/kg" and "$5 a month or US$ 50"
        before = candidate.string[candidate.start() - 1 : candidate.start()]
        return not (before.isascii() and before.isalnum()) and not (body[0].isdigit() and _PROSE.search(body))
    if opener[0] == "$" or _COMMAND.search(body):
        return True
    is_padded = body[0].isspace() and body[-1].isspace()
    if opener == "\\[" and not is_padded:  # usually an escaped bracket, as in \[1\] or \[photo=staff\]
        return (has_notation(body) or "+" in body[1:-1]) and not _PROSE.search(body)
    return (has_notation(body) and (is_padded or body.isascii())) or not _PROSE.search(body)


def split_at_formulas(text: str) -> Iterator[tuple[str, str]]:
    """Yield each stretch of ordinary text with the formula that follows it, which is empty for the last."""
    position = search_from = 0
    while candidate := FORMULA.search(text, search_from):
        search_from = candidate.start() + 1
        if is_formula(candidate):
            yield text[position : candidate.start()], candidate[0]
            position = search_from = candidate.end()
    yield text[position:], ""
