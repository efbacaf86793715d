"""The one day or moment that a record's date means."""

from datetime import UTC, date, datetime, time, timedelta

from regulars.domain.dates.clock import DAY
from regulars.domain.dates.days import Calendar, Order
from regulars.domain.dates.readings import Reading, read
from regulars.domain.dates.spans import ONE_DAY, WEEK

# "At 5" is in the afternoon and "at 11" in the morning, but "at 9" may be either.
WAKING_HOURS = (time(6), time(22))


class SeveralReadings(ValueError):
    def __init__(self, readings: list[date]) -> None:
        super().__init__("The phrase has several readings.")
        self.readings = readings


class AlreadyPassed(ValueError):
    """A deadline names a day or a time that is over."""


def resolve(phrase: str, now: datetime, *, ahead: bool, order: Order | None = None) -> date | datetime:
    """With `ahead`, a deadline: the day, or the moment where a time is named. Else a day, looking back.

    `order` settles 03/04. Raises SeveralReadings, AlreadyPassed, or ValueError for a phrase that cannot be read.
    """
    calendar = Calendar(now.date(), ahead, order or "mdy", is_order_known=order is not None)
    readings = read(phrase, now, calendar, WAKING_HOURS)
    if not readings:
        raise ValueError("The phrase is not a date.")
    found = [_deadline(reading, now) if ahead else _day(reading, now) for reading in readings]
    found = list(dict.fromkeys(due for due in found if not (ahead and _has_passed(due, now))))
    if not found:
        raise AlreadyPassed
    # "Next Friday" may mean either of two. A record takes the nearer, since it shows its date and is easily changed.
    is_one_weekday = len(found) == 2 and type(found[0]) is type(found[1]) and found[1] - found[0] == WEEK
    if len(found) > 1 and not is_one_weekday:
        raise SeveralReadings(found)
    return found[0]


def _day(reading: Reading, now: datetime) -> date:
    if reading.moment:
        return reading.moment.date()
    if reading.days and reading.days.due:
        return reading.days.due
    if reading.days is None and reading.times and reading.times.due is not None:
        return now.date()
    raise ValueError("The phrase names no one day.")


def _deadline(reading: Reading, now: datetime) -> date:
    if reading.moment:
        return reading.moment
    day, times = _day(reading, now), reading.times
    if times is None or times.due is None:
        return day
    due = _on_the_clock(day, times.due, now)
    if not _has_passed(due, now):
        return due
    if reading.days is None:
        return _on_the_clock(day + ONE_DAY, times.due, now)
    # "This evening", said after its usual hour, is still today.
    is_under_way = not times.is_named and not _has_passed(_on_the_clock(day, times.last or DAY - 1, now), now)
    return day if is_under_way else due


def _on_the_clock(day: date, minute: int, now: datetime) -> datetime:
    """A time that the clocks skip moves on with them. One that comes twice is the first that is still to come."""
    wall = datetime.combine(day, time(), now.tzinfo) + timedelta(minutes=minute)
    first, second = (wall.replace(fold=fold).astimezone(UTC) for fold in (0, 1))
    return (max(first, second) if _has_passed(first, now) else first).astimezone(now.tzinfo)


def _has_passed(due: date, now: datetime) -> bool:
    return due.timestamp() <= now.timestamp() if isinstance(due, datetime) else due < now.date()
