"""Lengths of time and times of day, as people and spreadsheets write them."""

import re
from contextlib import suppress
from datetime import date, datetime, time, tzinfo
from decimal import Decimal

from regulars.adapters.importers.cells import Number, is_placeholder, key, one_line
from regulars.adapters.importers.dates import DateOrder, day_of
from regulars.adapters.importers.reading import BadRow, quoted
from regulars.adapters.importers.tables import Row, unguarded

DAY_MINUTES = 24 * 60
_SHORTEST_BARE = 5  # A smaller number with no unit is more likely hours.
_AMOUNT = r"\d{1,4}(?:[.,]\d{1,15})?"
_LENGTH = re.compile(
    rf"(?:(?P<hours>{_AMOUNT}) ?(?:hours?|hrs?|h|std)\.?,? ?(?:and |& )?)?"
    rf"(?:(?P<minutes>{_AMOUNT}) ?(?P<unit>minutes?|mins?|m|['’])?\.?)?"
)
_CLOCK_LENGTH = re.compile(r"(\d{1,2}):([0-5]\d)(?::00)?")
_CLOCK = re.compile(r"(\d{1,2})(?:[:.h]?([0-5]\d)(?::\d\d)?)? ?(?:([ap])\.?m\.?)?")
_TIME_AFTER_DATE = re.compile(r"(?:,? at |,? |(?<=\d)t)(?=\d{1,2}(?::\d\d|(?:\.\d\d)? ?[ap]\.?m))")
_WITH_OFFSET = re.compile(r"\d{4}-\d\d-\d\d(?:T\d\d:\d\d| \d\d:\d\d(?=:\d\d|Z|\+))[\d:.]* ?(?:Z|[+-][\d:]+)")
_WEEKDAY = re.compile(r"^[^\W\d]{2,10}\.?,? (?=\d{1,4}[-/.]\d)")
_RANGE_OF_CLOCKS = re.compile(r" ?(?:[–—]|\bto\b) ?| - ")
_RANGE = re.compile(r" ?(?:[-–—]|\bto\b) ?")


def minutes_in(cell: str, heading: str = "") -> int | None:
    """None for a blank. Of a range, the longer end, so that the diary is never short of time."""
    if is_placeholder(cell):
        return None
    text = re.sub(r"^(?:approx\.?|about|up to|~) ?", "", unguarded(cell[:80]).lower())
    text = re.sub(r" ?½", ".5", text)
    minutes = _minutes(_RANGE.split(text)[-1], in_hours=bool(re.search("hour|hrs", key(heading))))
    if not 1 <= minutes <= DAY_MINUTES:
        raise BadRow(f"The length {quoted(cell)} is not clear. Write it as 45 min or 1h 30.")
    return minutes


def _minutes(text: str, *, in_hours: bool) -> int:
    """0 for what is no length."""
    if clock := _CLOCK_LENGTH.fullmatch(text):
        return int(clock[1]) * 60 + int(clock[2])
    if not (match := _LENGTH.fullmatch(text)):
        return 0
    hours, minutes = (Decimal((match[part] or "0").replace(",", ".")) for part in ("hours", "minutes"))
    if match["hours"] or match["unit"]:
        return round(hours * 60 + minutes)
    if in_hours:
        return round(minutes * 60)
    return int(minutes) if minutes >= _SHORTEST_BARE and minutes == int(minutes) else 0


def moments_in(row: Row, cell: str, day: date | None, order: DateOrder, zone: tzinfo) -> list[datetime]:
    """A time, or both ends of a range. `day` is for a cell that names no date."""
    if _WITH_OFFSET.fullmatch(text := unguarded(cell[:80])):
        with suppress(ValueError):
            return [datetime.fromisoformat(re.sub(r" (?=[Z+-])", "", text))]
    if isinstance(cell, Number) and "." in text:  # A spreadsheet keeps 10.30 as 10.3.
        text = text.ljust(text.find(".") + 3, "0")
    *before, clocks = _TIME_AFTER_DATE.split(_RANGE_OF_CLOCKS.sub("-", text.lower()), maxsplit=1)
    day = day_in(row, before[0], order) if before else day
    if day is None:
        raise BadRow(f"{quoted(cell)} needs both a date and a time.")
    return [_on_the_wall(day, _clock(part, cell), zone) for part in clocks.split("-", 1)]


def day_in(row: Row, cell: str, order: DateOrder) -> date:
    try:
        day = day_of(row, _WEEKDAY.sub("", one_line(cell[:80])), order)
    except (ValueError, OverflowError):
        day = date.min
    if not 1970 < day.year < 3000:
        raise BadRow(f"{quoted(cell)} is not a date with a year. Write it as 2027-03-27.")
    return day


def _clock(text: str, cell: str) -> time:
    match = _CLOCK.fullmatch(text.strip())
    if not match or int(match[1]) > (12 if match[3] else 23):
        raise BadRow(f"{quoted(cell)} is not a time. Write it as 14:30 or 2:30 pm.")
    if not match[3] and len(match[1]) == 1 and int(match[1]) < 7:
        raise BadRow(f"{quoted(cell)} could be morning or afternoon. Add am or pm, or use the 24-hour clock.")
    hour = int(match[1]) % 12 + 12 * (match[3] == "p") if match[3] else int(match[1])
    return time(hour, int(match[2] or 0))


def _on_the_wall(day: date, clock: time, zone: tzinfo) -> datetime:
    moment = datetime.combine(day, clock, zone)
    if moment.utcoffset() != moment.replace(fold=1).utcoffset():
        raise BadRow("The clocks change at that time. Write it with its offset, as in 2027-10-31T01:30+01:00.")
    return moment
