"""A value as a spreadsheet shows it under a number format (ECMA-376, part 1, section 18.8.31), in English.

Padding, fill and colours are left out.
"""

import math
import operator
import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import cache

SECONDS_A_DAY = 86_400
SECOND_DECIMALS = 3  # the most that Excel shows
GENERAL_WIDTH = 11  # characters; Excel rounds a longer number or gives it an exponent

Section = tuple[str, ...]  # the tokens of a code between two semicolons

_TOKEN = re.compile(
    r'"[^"]*"|[\\_*].|\[[^\[\]]*\]|general|am/pm|a/p|e[+-]|y+|m+|d+|h+|s+|.', re.IGNORECASE | re.ASCII | re.DOTALL
)
_DATE_TOKEN = re.compile(r"[ymdhs]+|\[[hms]+\]|am/pm|a/p", re.IGNORECASE | re.ASCII)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)\s*(-?[0-9]*\.?[0-9]+)\]")
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_PLACEHOLDERS = ("0", "#", "?")
_LONGEST_CODE = 255  # characters; Excel refuses more, and so a longer code shows nothing that is known
_PRECISION = 15  # the significant digits that Excel keeps
_GENERAL_DIGITS = (6, 7, 8, 9, 10, _PRECISION)  # from those that a column of the usual width has room for
_GENERAL_DECIMALS = 6  # of a small number in such a column
_SMALLEST_PLAIN = 1e-9  # a smaller number always has an exponent
_EPOCH_1900, _EPOCH_1904 = datetime(1899, 12, 30), datetime(1904, 1, 1)
_FALSE_LEAP_DAY = 60  # Excel counts a 29 February 1900
_UNIT_SECONDS = {"h": 3600, "m": 60, "s": 1}
# Not the `calendar` module's, which follow the locale.
_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()  # noqa: SIM905


def is_date(code: str) -> bool:
    """Return whether a format shows a date, a time or a duration."""
    return any(map(_is_date, _sections(code)))


def show_text(text: str, code: str) -> str:
    """Return a text as the format's text section shows it: the fourth, or a last one with an `@`."""
    sections = _sections(code)
    if len(code) > _LONGEST_CODE or (len(sections) < 4 and "@" not in sections[-1]):
        return text
    return "".join(text if token == "@" else _literal(token) for token in sections[-1])


def show_number(number: float, code: str, *, counts_from_1904: bool) -> list[str]:
    """Return each text that a number may be shown as. There are several where the column's width or the program decides."""
    if len(code) > _LONGEST_CODE:
        return []
    section, signs = _choose_section(number, _sections(code))
    if _is_date(section):
        texts = _show_date(abs(number), section, counts_from_1904)
    elif any(token == "@" or token.lower() == "general" for token in section):
        texts = [_show_general(text, section) for text in general(abs(number))]
    else:
        texts = [_show_digits(Decimal(f"{abs(number):.{_PRECISION}g}"), section)]
    shown = [sign + text for text in texts for sign in signs]
    is_zero = not re.search("[1-9]", "".join(texts))
    if is_zero and signs == ["-"]:  # programs differ on a minus before a rounded zero
        shown += texts
    return shown


def general(number: float) -> list[str]:
    """Return the roundings of a number that the format General gives in columns of the usual width or more."""
    exact = Decimal(repr(number))
    whole_digits = exact.adjusted() + 1
    texts = []
    for digits in _GENERAL_DIGITS:
        if digits < whole_digits <= GENERAL_WIDTH:
            continue
        rounded = Context(digits, ROUND_HALF_UP).normalize(exact)
        texts.append(f"{float(rounded):.{digits}g}")
        if _SMALLEST_PLAIN <= abs(number) < 1:
            texts.append(f"{rounded:f}")
    if abs(number) < 1:
        for decimals in range(_GENERAL_DECIMALS, GENERAL_WIDTH - 1):
            if rounded := Decimal(_fixed(exact, decimals)):
                texts.append(f"{rounded.normalize():f}")
    return list(dict.fromkeys(texts))


def moment_of(days: float, *, counts_from_1904: bool, decimals: int = 0) -> datetime | None:
    """Return the date and time of a serial number, with so many decimals of a second. None if it is outside the calendar."""
    if days < 0:
        return None
    if counts_from_1904:
        epoch = _EPOCH_1904
    elif days < _FALSE_LEAP_DAY:
        epoch = _EPOCH_1900 + timedelta(days=1)
    else:
        epoch = _EPOCH_1900
    try:
        return epoch + timedelta(milliseconds=round(round(days * SECONDS_A_DAY, decimals) * 1000))
    except OverflowError:
        return None


def serial_of(moment: datetime) -> float:
    """Return the serial number of a date from March 1900 on, counted from 1900."""
    return (moment - _EPOCH_1900) / timedelta(days=1)


@cache
def _sections(code: str) -> tuple[Section, ...]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code or "General"):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return tuple(map(tuple, sections))


def _is_date(section: Section) -> bool:
    return any(map(_DATE_TOKEN.fullmatch, section))


def _choose_section(number: float, sections: tuple[Section, ...]) -> tuple[Section, list[str]]:
    """Return the section for a number, and the signs that may stand before it."""
    if len(sections) > 1 and "@" in sections[-1]:
        sections = sections[:-1]
    conditions = [next(filter(None, map(_CONDITION.fullmatch, section)), None) for section in sections]
    if any(conditions):
        signs = ["-", ""] if number < 0 else [""]  # programs differ on which conditions imply the sign
        for index, (section, condition) in enumerate(zip(sections, conditions, strict=True)):
            if condition:
                applies = _COMPARISONS[condition[1]](number, float(condition[2]))
            elif index == 0:
                applies = number > 0
            else:
                applies = number < 0 or index > 1 or len(sections) == 2
            if applies:
                return section, signs
        return ("General",), signs
    if number < 0 and len(sections) > 1:
        return sections[1], [""]
    if number == 0 and len(sections) > 2:
        return sections[2], [""]
    return sections[0], ["-" if number < 0 else ""]


def _literal(token: str) -> str:
    """Return what a token shows if it stands for no part of the value."""
    if len(token) == 1:
        return token
    if token.startswith("[$"):  # a currency and a locale, as in [$€-407]
        return token[2:-1].partition("-")[0]
    if token[0] in "[_*":
        return ""
    if token[0] == '"':
        return token[1:-1]
    return token.removeprefix("\\")


def _show_general(text: str, section: Section) -> str:
    return "".join(text if token == "@" or token.lower() == "general" else _literal(token) for token in section)


def _fixed(number: Decimal, decimals: int) -> str:
    """Return a number with so many decimals, with a half rounded up."""
    units = number.scaleb(decimals).to_integral_value(ROUND_HALF_UP)
    return f"{units.scaleb(-decimals):.{decimals}f}"


def _count_placeholders(tokens: Section) -> int:
    return sum(token in _PLACEHOLDERS for token in tokens)


def _show_digits(number: Decimal, section: Section) -> str:
    if not _count_placeholders(section):
        return "".join(map(_literal, section))
    number *= 100 ** section.count("%")
    for index, token in enumerate(section):
        before, after = section[:index], section[index + 1 :]
        if token.lower() in ("e+", "e-"):
            return _show_scientific(number, before, token, after)
        if token == "/" and _count_placeholders(before[-1:]) and re.match("[0-9#?]", "".join(after)):
            return _show_fraction(number, before, after)
    return _show_decimal(number, section)


def _split_at_point(tokens: Section) -> tuple[Section, Section]:
    """Return the tokens before the decimal point, and those from it on."""
    point = tokens.index(".") if "." in tokens else len(tokens)
    return tokens[:point], tokens[point:]


def _show_decimal(number: Decimal, tokens: Section) -> str:
    """Return a number as a decimal. A comma between placeholders groups thousands; one after them divides by 1000."""
    is_grouped = False
    kept: list[str] = []
    for index, token in enumerate(tokens):
        if token != "," or not kept or kept[-1] not in (*_PLACEHOLDERS, "."):
            kept.append(token)
        elif _count_placeholders(tokens[index + 1 : index + 2]):
            is_grouped = True
        else:
            number /= 1000
    whole_tokens, decimal_tokens = _split_at_point(tuple(kept))
    whole, _, decimals = _fixed(number, _count_placeholders(decimal_tokens)).partition(".")
    return _fill_whole(whole.lstrip("0"), whole_tokens, is_grouped=is_grouped) + _fill_decimals(
        decimals, decimal_tokens
    )


def _fill_whole(digits: str, tokens: Section, *, is_grouped: bool = False) -> str:
    """Fill placeholders from the right. The first takes all the digits that are left."""
    places = [index for index, token in enumerate(tokens) if token in _PLACEHOLDERS]
    if "0" in tokens:
        digits = digits.zfill(_count_placeholders(tokens[tokens.index("0") :]))
    pieces = ["" if token in _PLACEHOLDERS else _literal(token) for token in tokens]
    if not places:
        return "".join(pieces) + digits
    for power, digit in enumerate(reversed(digits)):
        place = places[max(0, len(places) - 1 - power)]
        comma = "," if is_grouped and power and power % 3 == 0 else ""
        pieces[place] = digit + comma + pieces[place]
    return "".join(pieces)


def _fill_decimals(digits: str, tokens: Section) -> str:
    """Fill placeholders from the left. Only a `0` shows a trailing zero."""
    remaining = iter(digits.rstrip("0"))
    pieces = []
    for token in tokens:
        if token in _PLACEHOLDERS:
            pieces.append(next(remaining, "0" if token == "0" else ""))
        else:
            pieces.append(_literal(token))
    return "".join(pieces)


def _show_scientific(number: Decimal, mantissa: Section, mark: str, exponent: Section) -> str:
    """Return a number with an exponent, which is a multiple of the number of placeholders before the point."""
    whole_tokens, decimal_tokens = _split_at_point(mantissa)
    step = max(1, _count_placeholders(whole_tokens))
    power = number.adjusted() // step * step if number else 0
    if Decimal(_fixed(number.scaleb(-power), _count_placeholders(decimal_tokens))) >= 10**step:
        power += step
    sign = "-" if power < 0 else mark[1].replace("-", "")
    return _show_decimal(number.scaleb(-power), mantissa) + mark[0] + sign + _fill_whole(str(abs(power)), exponent)


def _show_fraction(number: Decimal, before: Section, after: Section) -> str:
    """Return a number as a fraction. `before` and `after` are the tokens on each side of the stroke."""
    start = len(before)
    while start and before[start - 1] in _PLACEHOLDERS:
        start -= 1
    stop = 0
    while stop < len(after) and re.fullmatch("[0-9#?]", after[stop]):
        stop += 1
    whole_tokens, written = before[:start], "".join(after[:stop])
    if written.isdigit() and int(written):
        denominator = int(written)
        numerator = int(_fixed(number * denominator, 0))
    else:
        numerator, denominator = Fraction(number).limit_denominator(10**stop - 1).as_integer_ratio()
    ending = "".join(map(_literal, after[stop:]))
    if not _count_placeholders(whole_tokens):
        return f"{_fill_whole('', whole_tokens)}{numerator}/{denominator}{ending}"
    whole, numerator = divmod(numerator, denominator)
    if not numerator:
        return (_show_decimal(Decimal(whole), whole_tokens) if whole else _fill_whole("0", whole_tokens)) + ending
    return f"{_show_decimal(Decimal(whole), whole_tokens)}{numerator}/{denominator}{ending}"


def _show_date(days: float, section: Section, counts_from_1904: bool) -> list[str]:
    """Return a date with its seconds rounded, as in Excel, and cut, as in LibreOffice. Nothing outside the calendar."""
    texts = []
    for decimals in (min(section.count("0"), SECOND_DECIMALS), SECOND_DECIMALS):
        if moment := moment_of(days, counts_from_1904=counts_from_1904, decimals=decimals):
            seconds = math.floor(round(days * SECONDS_A_DAY, decimals))
            texts.append(_show_moment(moment, seconds, section))
    return list(dict.fromkeys(texts))


def _show_moment(moment: datetime, seconds: int, section: Section) -> str:
    """Return a date or a time in a format. `seconds` is the same value as a duration."""
    codes = [token.lower() for token in section if _DATE_TOKEN.fullmatch(token)]
    has_half_days = "am/pm" in codes or "a/p" in codes
    fraction = iter(f"{moment.microsecond:06}")
    pieces = []
    index = 0  # into `codes`
    for token in section:
        if not _DATE_TOKEN.fullmatch(token):
            pieces.append(next(fraction, "0") if token == "0" else _literal(token))
            continue
        code = codes[index]
        if code.startswith("["):
            pieces.append(str(seconds // _UNIT_SECONDS[code[1]]).zfill(len(code) - 2))
        elif _is_minutes(codes, index):
            pieces.append(str(moment.minute).zfill(len(code)))
        else:
            pieces.append(_date_part(code, moment, has_half_days))
        index += 1
    return "".join(pieces)


def _is_minutes(codes: list[str], index: int) -> bool:
    """Return whether an `m` or `mm` is minutes and not a month: it follows hours or precedes seconds."""
    follows_hours = index > 0 and "h" in codes[index - 1]
    precedes_seconds = index + 1 < len(codes) and "s" in codes[index + 1]
    return codes[index] in ("m", "mm") and (follows_hours or precedes_seconds)


def _date_part(code: str, moment: datetime, has_half_days: bool) -> str:
    if "/" in code:
        morning, afternoon = code.upper().split("/")
        return morning if moment.hour < 12 else afternoon
    if code.startswith("y"):
        return str(moment.year) if len(code) > 2 else f"{moment:%y}"
    if code == "mmmmm":
        return _MONTHS[moment.month - 1][0]
    if code.startswith(("mmm", "ddd")):
        name = _MONTHS[moment.month - 1] if code.startswith("m") else _DAYS[moment.weekday()]
        return name[:3] if len(code) == 3 else name
    hour = (moment.hour % 12 or 12) if has_half_days else moment.hour
    number = {"m": moment.month, "d": moment.day, "h": hour, "s": moment.second}[code[0]]
    return str(number).zfill(min(len(code), 2))
