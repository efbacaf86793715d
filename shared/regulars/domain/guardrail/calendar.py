"""Which dates a reply may state beyond those that it was given, and whether a weekday fits its date."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta

from regulars.domain.values import Day, Value, lowered
from regulars.domain.values.vocabulary import vocabulary_for

_DAYS_AHEAD = 14
_LONGEST_RANGE = 62
_LEAP_YEAR = 2028


def as_day(when: date) -> Day:
    return Day(when.day, when.month, when.year)


def near_dates(value: Value, today: date, customer_text: str) -> list[date]:
    """Those that it may be of: today, tomorrow, and the coming weekdays that it or the customer names."""
    said = lowered(customer_text)
    names = vocabulary_for(said).weekdays
    weekdays = {value.weekday, *(int(names[match[1]]) for match in names.anywhere.finditer(said))}
    coming = [today + timedelta(days) for days in range(_DAYS_AHEAD + 1)]
    allowed = [*coming[:2], *(when for when in coming[2:] if when.weekday() in weekdays)]
    return [when for when in allowed if any(map(as_day(when).fits, value.days))]


def dates_meant(day: Day, today: date | None) -> list[date]:
    """Without its year or month, it is the next such day or one just past. Empty where that cannot be told."""
    if day.year and day.month:
        return list(_real(day.year, day.month, day.day))
    if not today:
        return []
    months = [day.month] if day.month else range(1, 13)
    years = range(today.year - 1, today.year + 2)
    options = [when for year in years for month in months for when in _real(year, month, day.day)]
    recently = today - timedelta(60 if day.month else 7)
    return [when for when in options if recently <= when < today] + [when for when in options if when >= today][:1]


def days_between(first: Day, last: Day) -> Iterator[Day]:
    """Those of "24 December to 2 January". A range of more than two months gives only its ends."""
    for start in _real(_LEAP_YEAR, first.month or last.month or 0, first.day):
        days = [Day(when.day, when.month) for when in (start + timedelta(more) for more in range(_LONGEST_RANGE))]
        yield from days[: next((at for at, day in enumerate(days) if day.fits(last)), 0)]


def _real(year: int, month: int, day: int) -> Iterator[date]:
    with suppress(ValueError):
        yield date(year, month, day)


def in_words(when: date) -> str:
    return f"{when:%A} {when.day} {when:%B %Y}"
