"""The numbers in a text, whatever their separators, signs and units."""

import re
from collections.abc import Iterator
from decimal import Decimal

CURRENCY = r"[$¢-¥\u20a0-\u20bf]"
_CURRENCY_CODE = rf"(?:[A-Z]{{0,2}}{CURRENCY}|[A-Z]{{3}})"
_SPACED = r"[1-9]\d{0,2}(?: \d{3})+(?:[.,]\d+)?(?![.,]?\d)"
_NUMBER = re.compile(rf"{_SPACED}|\d+(?:[.,]\d+|['’]\d{{3}}(?!\d))*|(?<![\w.])\.\d+")
_BY_DECIMAL_MARK = {  # digits are grouped in threes, or as in India's 1,25,000
    ".": re.compile(r"(\d*|[1-9]\d{0,2}(?:[, '’]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d+))?"),
    ",": re.compile(r"(\d+|[1-9]\d{0,2}(?:[. '’]\d{3})+)(?:,(\d+))?"),
}
_AMOUNT = re.compile(r"[\d., ]*\d([.,])\d\d")  # its two decimals show which mark the text uses
_NO_DIGIT = re.compile(r"\D")
# A hyphen after a word or a number joins a range or a code, and one before a space is a dash.
_MINUS_BEFORE = re.compile(rf"(?:(?<![\w%)-])[-–]|− ?)(?:{_CURRENCY_CODE} ?)?\Z|{CURRENCY}-\Z")
_MINUS_AFTER = re.compile(r"[-−](?![\w-])")
_BRACKET_BEFORE = re.compile(rf"\((?:{_CURRENCY_CODE} ?)?\Z")
_BRACKET_AFTER = re.compile(rf"(?: ?(?:%|{_CURRENCY_CODE}))?\)")
_CELL_BEFORE = re.compile(r"\t\(\Z")
_PERCENT_AFTER = re.compile(r" ?(?:%|per ?cent\b)")
_NUMBER_BEFORE = re.compile(r"\d \Z")
_NUMBER_AFTER = re.compile(rf" {CURRENCY}?\d")
_AROUND_A_NUMBER = re.compile(rf"(?:[-–−+() %]|{_CURRENCY_CODE})*+")
_SIGN_CHARS = 8  # before a number, in which its sign and its currency are looked for
_MOST_CHARS = 40  # a longer run of digits is a code, and is found only as a text


def numbers_in(text: str) -> Iterator[tuple[Decimal, range]]:
    """Yield each value that each whole number of a text may stand for, with the stretch of that number."""
    numbers = list(_NUMBER.finditer(text))
    decimal_marks = {amount[1] for number in numbers if (amount := _AMOUNT.fullmatch(number[0]))}
    for number in numbers:
        for stretch in (range(*number.span()), *_columns_in(number)):
            yield from ((value, stretch) for value in _values_at(text, stretch, decimal_marks))


def read_number(text: str) -> set[Decimal]:
    """Return the values that a text may stand for, if it is one number with at most a sign and a currency."""
    number = _NUMBER.search(text)
    if not number:
        return set()
    if not all(map(_AROUND_A_NUMBER.fullmatch, (text[: number.start()], text[number.end() :]))):
        return set()
    return _values_at(text, range(*number.span()), set())


def _columns_in(number: re.Match[str]) -> Iterator[range]:
    """Yield the parts of a number with spaces, if those may be the columns of a row, as in `2 250.00 500.00`."""
    text, (start, stop) = number.string, number.span()
    if " " not in number[0]:
        return
    has_neighbour = _NUMBER_AFTER.match(text, stop) or _NUMBER_BEFORE.search(text, max(0, start - 2), start)
    if has_neighbour or "." in number[0]:  # those who group by spaces mostly write a decimal comma
        for part in number[0].split(" "):
            yield range(start, start + len(part))
            start += len(part) + 1


def _values_at(text: str, stretch: range, decimal_marks: set[str]) -> set[Decimal]:
    sizes = _sizes(text[stretch.start : stretch.stop], decimal_marks)
    if _PERCENT_AFTER.match(text, stretch.stop):
        sizes |= {size / 100 for size in sizes}
    signs = _signs(text, stretch)
    return {size.copy_sign(sign) for size in sizes for sign in signs}


def _sizes(written: str, decimal_marks: set[str]) -> set[Decimal]:
    """Return what digits and separators may stand for. `1,250` is two values, unless the text's amounts settle it."""
    if len(written) > _MOST_CHARS:
        return set()
    if written.isdecimal():
        return {Decimal(written)}
    by_mark = {}
    for mark, pattern in _BY_DECIMAL_MARK.items():
        if parts := pattern.fullmatch(written):
            by_mark[mark] = Decimal(f"0{_NO_DIGIT.sub('', parts[1])}.{parts[2] or 0}")
    return {size for mark, size in by_mark.items() if mark in decimal_marks} or set(by_mark.values())


def has_a_minus(text: str, number: range) -> bool:
    return bool(_MINUS_BEFORE.search(text, max(0, number.start - _SIGN_CHARS), number.start))


def _signs(text: str, stretch: range) -> tuple[int, ...]:
    """Return the signs that a number may have. Brackets are a minus in a table's cell, and may be one elsewhere."""
    before = max(0, stretch.start - _SIGN_CHARS), stretch.start
    if has_a_minus(text, stretch):
        return (-1,)
    if _BRACKET_BEFORE.search(text, *before) and _BRACKET_AFTER.match(text, stretch.stop):
        is_an_amount = not text[stretch.start : stretch.stop].isdecimal()  # `(2)` may number a column
        return (-1,) if is_an_amount and _CELL_BEFORE.search(text, *before) else (1, -1)
    return (1, -1) if _MINUS_AFTER.match(text, stretch.stop) else (1,)
