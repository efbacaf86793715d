"""Runs of days, and the calendar's arithmetic."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

ONE_DAY = timedelta(days=1)
WEEK = timedelta(weeks=1)
_LONGEST_RUN = 3660


@dataclass(frozen=True)
class Days:
    dates: tuple[date, ...]
    due: date | None = None
    """The one day that stands for them all, as for a deadline. A list has none."""


def one(day: date) -> Days:
    return Days((day,), day)


def listed(dates: Iterable[date]) -> Days:
    found = tuple(sorted(set(dates)))
    return Days(found, found[0] if len(found) == 1 else None)


def run(first: date, last: date, due: date | None = None) -> Days:
    length = (last - first).days + 1
    if length > _LONGEST_RUN:
        raise ValueError("too long a run of days")
    return Days(tuple(first + timedelta(days=offset) for offset in range(length)), due)


def length(count: int, unit: str) -> relativedelta:
    return relativedelta(**{f"{unit}s": count})  # type: ignore[arg-type]


def whole(unit: str, day: date) -> Days:
    """The week, month or year that holds the day. A week starts on Monday."""
    starts = {"week": day - timedelta(days=day.weekday()), "month": day.replace(day=1), "year": date(day.year, 1, 1)}
    first = starts[unit]
    return run(first, first + length(1, unit) - ONE_DAY, first)


def stretch(name: str, days: Days) -> Days:
    """The early, mid, late or end part of a week, a month or a year."""
    dates, third = days.dates, len(days.dates) // 3
    if len(dates) == 7:
        part = {"early": dates[:3], "mid": dates[1:4], "late": dates[3:], "end": dates[3:]}[name]
    else:
        parts = {"early": dates[:third], "mid": dates[third:-third], "late": dates[-third:]}
        part = parts.get(name, dates[-(len(dates) // 4) :])
    return Days(part, {"early": part[0], "mid": part[(len(part) - 1) // 2]}.get(name, part[-1]))
