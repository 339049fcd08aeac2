"""The dates and the times of day in a text, however they are written."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, time
from typing import NamedTuple

# In English, German, French, Spanish, Italian, Portuguese and Dutch.
_MONTH_NAMES = (
    "january januar jänner janvier enero gennaio janeiro januari",
    "february februar février febrero febbraio fevereiro februari",
    "march märz mrz mars marzo março maart",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
)
_SHORT_NAME_CHARS = (3, 4)
_CENTURIES = (1900, 2000)  # that a year of two digits may be in

_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|º)?"
_NAME = r"(?P<month>[^\W\d_]{3,10})\.?"
_YEAR = r"(?P<year>\d{4}|\d\d(?!:))"
_DAY_FIRST = re.compile(rf"(?<![\d./-])(?P<day>\d\d?)(?P<mark>[-/.]) ?(?P<month>\d\d?)(?P=mark) ?{_YEAR}(?!\d)")
_PATTERNS = (
    re.compile(r"(?<!\d)(?P<year>\d{4})[-/.年년] ?(?P<month>\d\d?)[-/.月월] ?(?P<day>\d\d?)(?!\d)[日일]?"),
    _DAY_FIRST,
    re.compile(rf"(?<!\d){_DAY}\.?[-/\s]?(?:of\s|de\s)?{_NAME},?[-/\s]?(?:de\s)?{_YEAR}(?!\d)"),
    re.compile(rf"\b{_NAME}\s{_DAY},?\s(?P<year>\d{{4}})(?!\d)"),
)
_TIME = re.compile(r"(?<![\d:+])(\d\d?):(\d\d)(?::\d\d(?:\.\d+)?)?(?: ?([ap])\.?m\b\.?)?", re.IGNORECASE)
_TIME_AFTER_A_DATE = re.compile(rf"(?:T|,? )(?P<time>{_TIME.pattern})(?: ?(?:Z|UTC|[-+]\d\d:?\d\d))?", re.IGNORECASE)


class WrittenDate(NamedTuple):
    """The days that a text may stand for, and its time of day unless that is midnight or not given."""

    days: set[date]
    time: time | None


def _months_by_name() -> dict[str, set[int]]:
    months: dict[str, set[int]] = {}
    for number, names in enumerate(_MONTH_NAMES, 1):
        for name in names.split():
            for size in (*_SHORT_NAME_CHARS, len(name)):
                months.setdefault(name[:size], set()).add(number)
    return months


_MONTHS = _months_by_name()


def dates_in(text: str) -> Iterator[tuple[date, range]]:
    """Yield each day that each date of a text may stand for, with the stretch of that date."""
    for pattern in _PATTERNS:
        for written in pattern.finditer(text):
            yield from ((day, range(*written.span())) for day in _days_of(written))


def times_in(text: str) -> Iterator[time]:
    """Yield the times of day in a text, to the minute."""
    for written in _TIME.finditer(text):
        hour, minute = int(written[1]), int(written[2])
        if written[3]:
            hour = hour % 12 + (12 if written[3] in "pP" else 0)
        with suppress(ValueError):
            yield time(hour, minute)


def read_date(text: str) -> WrittenDate | None:
    """Return what a text stands for, if it is one date with at most a time of day."""
    for pattern in _PATTERNS:
        written = pattern.match(text)
        if not written or not (days := _days_of(written)):
            continue
        if written.end() == len(text):
            return WrittenDate(days, None)
        rest = _TIME_AFTER_A_DATE.fullmatch(text, written.end())
        if rest and (time_of_day := next(times_in(rest["time"]), None)):
            return WrittenDate(days, None if time_of_day == time.min else time_of_day)
    return None


def _days_of(written: re.Match[str]) -> set[date]:
    """Return the days that a date may stand for. `03/04/2026` is two, but with dots the day comes first."""
    year, month, day = written["year"], written["month"], int(written["day"])
    years = [int(year)] if len(year) == len("2026") else [century + int(year) for century in _CENTURIES]
    months = {int(month)} if month.isdecimal() else _MONTHS.get(month.lower(), set())
    readings = [(number, day) for number in months]
    if written.re is _DAY_FIRST and written["mark"] != ".":
        readings.append((day, int(month)))
    days = set()
    for full_year in years:
        for reading in readings:
            with suppress(ValueError):
                days.add(date(full_year, *reading))
    return days
