"""Reads one day, or one named run of days, from symbols. Each reader gives every reading, or none."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from regulars.domain.dates.spans import ONE_DAY, WEEK, Days, length, listed, one, run, stretch, whole

HORIZON = timedelta(weeks=8)  # How far "Tuesdays" and "after the 5th" reach.
_STEPS = {"last": -1, "this": 0, "coming": 1, "next": 1, None: 0}
_NEAR = {"today": 0, "now": 0, "tomorrow": 1, "overmorrow": 2, "yesterday": -1}
_UNIT = "(day|week|month|year)"
_FAR_OFF = timedelta(days=240)

Order = Literal["dmy", "mdy"]
Reader = Callable[..., list[Days]]


@dataclass(frozen=True)
class Calendar:
    today: date
    ahead: bool = True
    """A day with no year or week named is the next such, or else the latest."""
    order: Order = "mdy"
    is_order_known: bool = False

    @property
    def horizon(self) -> Days:
        return run(self.today, self.today + HORIZON - ONE_DAY)


_RULES: list[tuple[re.Pattern[str], Reader]] = []


def read_day(said: str, calendar: Calendar) -> list[Days]:
    for pattern, reader in _RULES:
        if found := pattern.fullmatch(said):
            with suppress(ValueError, OverflowError):  # No such date.
                if readings := [days for days in reader(calendar, *found.groups()) if days.dates]:
                    return list(dict.fromkeys(readings))
    return []


def _reads(pattern: str) -> Callable[[Reader], Reader]:
    def register(reader: Reader) -> Reader:
        _RULES.append((re.compile(pattern), reader))
        return reader

    return register


@_reads(f"({'|'.join(_NEAR)})")
def _near(calendar: Calendar, name: str) -> list[Days]:
    return [one(calendar.today + timedelta(days=_NEAR[name]))]


@_reads(r"(?:(last|this|coming|next) )?w(\d)")
def _weekday(calendar: Calendar, step: str | None, number: str) -> list[Days]:
    today, weekday = calendar.today, int(number) - 1
    coming = today + timedelta(days=(weekday - today.weekday()) % 7 or 7)
    if step == "next":
        # Some mean the first such day, and some the one in next week. Where the two agree, all do.
        is_unclear = weekday > today.weekday() or (today.weekday() == 6 and weekday != 6)
        return [one(coming), one(coming + WEEK)] if is_unclear else [one(coming)]
    if step == "last" or not (calendar.ahead or step == "coming"):
        return [one(today - timedelta(days=(today.weekday() - weekday) % 7 or 7 * (step == "last")))]
    if weekday == today.weekday() and step != "coming":
        return [one(today)] if step else [one(today), one(coming)]
    return [one(coming)]


@_reads(r"(w\d) afternext")
def _weekday_after_next(calendar: Calendar, name: str) -> list[Days]:
    return [one(days.dates[0] + WEEK) for days in read_day(f"next {name}", calendar)]


@_reads(r"(?:(last|this|coming|next) )?weekend( afternext)?")
def _weekend(calendar: Calendar, step: str | None, after_next: str | None) -> list[Days]:
    today = calendar.today
    saturday = today + timedelta(days=5 - today.weekday())
    is_weekend = today >= saturday
    if after_next or step == "next":
        weeks = [count + bool(after_next) for count in ((1,) if is_weekend else (0, 1))]
    elif step == "last" or not (calendar.ahead or is_weekend):
        weeks = [-1]
    else:
        weeks = [int(step == "coming" and is_weekend)]
    starts = [saturday + count * WEEK for count in weeks]
    return [run(start, start + ONE_DAY, max(start, today) if start == saturday else start) for start in starts]


@_reads(r"every (weekday|weekend|w\d)")
def _every(calendar: Calendar, name: str) -> list[Days]:
    return [listed(day for day in calendar.horizon.dates if day.isoweekday() in weekdays_named(name))]


def weekdays_named(name: str) -> range:
    if name in ("weekday", "weekend"):
        return range(1, 6) if name == "weekday" else range(6, 8)
    return range(int(name[1]), int(name[1]) + 1)


@_reads(r"(?:(last|this|coming|next) )?(week|month|year)( afternext)?")
def _named_run(calendar: Calendar, step: str | None, unit: str, after_next: str | None) -> list[Days]:
    count = 2 if after_next else _STEPS[step]
    days = whole(unit, calendar.today + length(count, unit))
    return [days if count else Days(days.dates, days.dates[-1])]


@_reads(r"(early|mid|late|end) (.+)")
def _stretch(calendar: Calendar, name: str, said: str) -> list[Days]:
    if said in ("today", "tomorrow") and name == "end":
        return read_day(said, calendar)
    parts = [stretch(name, days) for days in read_day(said, calendar) if len(days.dates) >= 7]
    if said in ("week", "month") and calendar.ahead and parts[0].dates[-1] < calendar.today:
        return read_day(f"{name} next {said}", calendar)
    return parts


@_reads(rf"(in )?(\d{{1,4}}|few) {_UNIT}(?: (hence|ago))?")
def _offset(calendar: Calendar, lead: str | None, count: str, unit: str, tail: str | None) -> list[Days]:
    if not (lead or tail) or (lead and tail == "ago"):
        return []
    sign = -1 if tail == "ago" else 1
    if count == "few":
        ends = [calendar.today + length(sign * number, unit) for number in (2, 5)]
        return [run(min(ends), max(ends))]
    return [one(calendar.today + length(sign * int(count), unit))]


@_reads(rf"(within|next|last|past) (?:(\d{{1,4}}|few) )?{_UNIT}")
def _within(calendar: Calendar, word: str, count: str | None, unit: str) -> list[Days]:
    today, size = calendar.today, length(4 if count == "few" else int(count or 1), unit)
    if word in ("last", "past"):
        return [run(today - size + ONE_DAY, today)]
    return [run(today, today + size, today + size)] if count or word == "within" else []


@_reads(rf"(?:in )?(\d{{1,3}}) {_UNIT} (from |after |before )?(\D.*|\d.* m\d+)")
def _counted_from(calendar: Calendar, count: str, unit: str, word: str | None, said: str) -> list[Days]:
    """ "A week on Friday", "three days before 5 May"."""
    size = length(int(count) * (-1 if word == "before " else 1), unit)
    return [one(days.dates[0] + size) for days in read_day(said, calendar) if len(days.dates) == 1]


@_reads(r"(w\d|today|tomorrow) week")
def _a_week_on(calendar: Calendar, said: str) -> list[Days]:
    return [one(read_day(said, calendar)[0].dates[0] + WEEK)]


@_reads(r"week (?:early )?(.+)")
def _week_of(calendar: Calendar, said: str) -> list[Days]:
    named = read_day(said, calendar) if re.search(r"\d", re.sub(r"w\d", "", said)) else []
    return [whole("week", days.dates[0]) for days in named if len(days.dates) == 1]


@_reads(r"(#[1-5]|last) (w\d|weekend|week|day) (m\d+(?: \d{4})?|(?:this |next )?month)")
def _nth_in_month(calendar: Calendar, nth: str, name: str, said: str) -> list[Days]:
    month = [day for days in read_day(said, calendar) for day in days.dates]
    if name in ("day", "week"):
        size = 1 if name == "day" else 7
        chosen = month[-size:] if nth == "last" else month[(int(nth[1]) - 1) * size :][:size]
    else:
        starts = [day for day in month if day.isoweekday() == weekdays_named(name)[0]]
        starts = starts[-1:] if nth == "last" else starts[int(nth[1]) - 1 :][:1]
        chosen = [start + timedelta(days=n) for start in starts for n in range(len(weekdays_named(name)))]
    return [Days(tuple(chosen), chosen[0])] if chosen else []


@_reads(r"(?:(last|this|next) )?m(\d+)(?: (\d{4}|(?:last|this|next) year))?")
def _month(calendar: Calendar, step: str | None, number: str, year: str | None) -> list[Days]:
    today, month = calendar.today, int(number)
    if year:
        chosen = _year(calendar, year)
    elif step == "last" or not (calendar.ahead or step == "next"):
        chosen = today.year - (month > today.month or (month == today.month and step == "last"))
    else:
        chosen = today.year + (month < today.month or (month == today.month and step == "next"))
    days = whole("month", date(chosen, month, 1))
    # "By August", said in August, can only mean its end.
    return [Days(days.dates, days.dates[-1]) if calendar.ahead and today in days.dates else days]


@_reads(r"(\d{4})-(\d\d)")
def _iso_month(calendar: Calendar, year: str, month: str) -> list[Days]:
    return _month(calendar, None, month, year)


@_reads(r"#(\d\d?)")
def _day_of_month(calendar: Calendar, number: str) -> list[Days]:
    step = ONE_DAY if calendar.ahead else -ONE_DAY
    nearby = (calendar.today + count * step for count in range(63))
    return [one(day) for day in nearby if day.day == int(number)][:1]


@_reads(r"#(\d\d?) ((?:last|this|next) month|month)")
def _day_of_named_month(calendar: Calendar, number: str, said: str) -> list[Days]:
    if said == "month":
        return _day_of_month(calendar, number)
    return [one(read_day(said, calendar)[0].dates[0].replace(day=int(number)))]


@_reads(r"#?(\d\d?) (?:dash )?m(\d+)(?: (?:dash )?(\d{4}|(?:last|this|next) year))?")
def _date(calendar: Calendar, day: str, month: str, year: str | None) -> list[Days]:
    if year:
        return [one(date(_year(calendar, year), int(month), int(day)))]
    for count in range(9):  # 29 February may be eight years away.
        with suppress(ValueError):
            found = date(calendar.today.year + (count if calendar.ahead else -count), int(month), int(day))
            if found == calendar.today or (found > calendar.today) == calendar.ahead:
                return [one(found)]
    return []


@_reads(r"m(\d+) #?(\d\d?)(?: (\d{4}|(?:last|this|next) year))?")
def _month_first(calendar: Calendar, month: str, day: str, year: str | None) -> list[Days]:
    return _date(calendar, day, month, year)


@_reads(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)")
def _year_first(calendar: Calendar, year: str, month: str, day: str) -> list[Days]:
    return _date(calendar, day, month, year)


@_reads(r"(\d\d?)(?:/|[-.](?=\d\d?[-.]))(\d\d?)(?:[-/.](\d\d|\d{4}))?")
def _in_figures(calendar: Calendar, first: str, second: str, year: str | None) -> list[Days]:
    """03/04 has two readings, the usual one first. The other is dropped only if it is most of a year further off."""
    orders = [(first, second), (second, first)][:: 1 if calendar.order == "dmy" else -1]
    readings = [days for day, month in orders if int(month) <= 12 for days in _date(calendar, day, month, year)]
    distances = [abs(days.dates[0] - calendar.today) for days in readings]
    if calendar.is_order_known or (len(readings) == 2 and not year and distances[1] - distances[0] > _FAR_OFF):
        return readings[:1]
    return readings


def _year(calendar: Calendar, said: str) -> int:
    if said.isdigit():
        return int(said) + 2000 * (len(said) == 2)
    return calendar.today.year + _STEPS[said.split()[0]]
