"""Reads days that are put together: lists, ranges, bounds and exceptions."""

import re
from dataclasses import replace

from regulars.domain.dates.days import HORIZON, Calendar, read_day, weekdays_named
from regulars.domain.dates.spans import ONE_DAY, WEEK, Days, listed, one, run, whole

_WEEKDAYS = r"(?:every )?(?:w\d|weekday|weekend)(?: (?:(?:or|and|to|dash|until) )?(?:every )?(?:w\d|weekday|weekend))*"
_CLOSED_BY = {"from": "onwards", "until": "earlier", "around": "ish"}
_NUMBERS = r"#?\d\d?(?: (?:or |and |to |dash |until |(?=#))#?\d\d?)+"


def read_days(said: str, calendar: Calendar) -> list[Days]:
    """Each reading, or none. No reading is without a day."""
    for reader in (read_day, _except, _bounded, _weekdays_within, _range_or_list):
        if readings := [days for days in reader(said, calendar) if days.dates]:
            return list(dict.fromkeys(readings))
    return []


def _except(said: str, calendar: Calendar) -> list[Days]:
    wanted, word, unwanted = f" {said}".partition(" not ")
    if not word:
        return []
    wanted, unwanted = wanted.strip().removesuffix(" and"), re.sub(r"\b(?:(?:and|or) )?not\b", "or", unwanted)
    if re.fullmatch(r"w\d w\d", unwanted):  # "Not Friday, Saturday" may well ask for Saturday.
        return []
    bases = read_days(wanted, calendar) if wanted else [calendar.horizon]
    if re.fullmatch(_WEEKDAYS, unwanted):
        weekdays = _weekday_numbers(unwanted)
        return [listed(day for day in base.dates if day.isoweekday() not in weekdays) for base in bases]
    dropped = {day for days in read_days(unwanted, calendar) for day in days.dates}
    return [listed(set(base.dates) - dropped) for base in bases] if dropped else []


def _bounded(said: str, calendar: Calendar) -> list[Days]:
    found = re.fullmatch(r"(?:(after|from|since|before|until|around) )?(.+?)(?: (onwards|earlier|ish))?", said)
    if not found or not (word := found[3] or found[1]):
        return []
    if found[1] and found[3] and _CLOSED_BY.get(found[1]) != found[3]:
        return []
    readings, today = [], calendar.today
    for days in read_day(found[2], calendar) or _weekdays_within(found[2], calendar):
        first, last = days.dates[0], days.dates[-1]
        if word in ("after", "from", "onwards"):
            start = last + ONE_DAY if word == "after" else first
            readings.append(run(start, start + HORIZON - ONE_DAY))
        elif word == "since":
            readings.append(run(first, today))
        elif word in ("around", "ish"):
            readings.append(run(first - ONE_DAY, last + ONE_DAY, days.due))
        else:
            end = max(first - ONE_DAY, min(today, first)) if word == "before" else days.due or last
            readings.append(run(min(today, end), end, days.due))
    return readings


def _weekdays_within(said: str, calendar: Calendar) -> list[Days]:
    """ "Tuesday or Thursday next week", "weekdays in May", "Friday the 5th"."""
    said = re.sub(r"^(?:this|coming|next) (?=w\d [#m]?\d)", "", said)  # The date says which.
    if found := re.fullmatch(rf"({_WEEKDAYS}) (?!or |and |to |dash |until |w\d)(.+)", said):
        names, rest = found.groups()
    elif found := re.fullmatch(rf"(.+?) ({_WEEKDAYS})", said):
        rest, names = found.groups()
    else:
        return []
    weekdays, readings = _weekday_numbers(names), []
    for days in read_day(rest, calendar) or _bounded(rest, calendar):
        is_date = len(days.dates) == 1 and not re.search(r"\b(?:week|month)\b(?<!this month)(?<!next month)", rest)
        if is_date and (len(weekdays) > 1 or rest.endswith(tuple(f"w{n}" for n in range(1, 8)))):
            return []
        around = whole("week", days.dates[0]) if len(days.dates) == 1 else days
        chosen = listed(day for day in around.dates if day.isoweekday() in weekdays)
        # Where the weekday and the date disagree, either may be the slip.
        readings += [one(days.dates[0]), chosen] if is_date else [chosen]
    return [days for days in readings if days.dates]


def _weekday_numbers(said: str) -> set[int]:
    numbers = {number for name in re.findall(r"w\d|weekday|weekend", said) for number in weekdays_named(name)}
    for first, last in re.findall(r"w(\d) (?:to|dash|until) (?:every )?w(\d)", said):
        numbers |= {(int(first) - 1 + step) % 7 + 1 for step in range((int(last) - int(first)) % 7 + 1)}
    return numbers


def _range_or_list(said: str, calendar: Calendar) -> list[Days]:
    said = re.sub(r"^between (.+) and ", r"\1 to ", said).removeprefix("between ").removeprefix("from ")
    if re.fullmatch(_WEEKDAYS, said) and "every" in said:
        return [listed(day for day in calendar.horizon.dates if day.isoweekday() in _weekday_numbers(said))]
    said = re.sub(r"\b(w\d|today|tomorrow) (?=w\d)", r"\1 or ", _with_months(said))
    items = [_range(item, calendar) for item in re.split(r" (?:or|and) ", said)]
    if len(items) == 1 or not all(items):
        return items[0] if all(items) else []
    if said.startswith("next w") and re.fullmatch(_WEEKDAYS, said.removeprefix("next ")):
        weeks = [whole("week", days.dates[0]) for days in items[0]]
        return [listed(day for day in week.dates if day.isoweekday() in _weekday_numbers(said)) for week in weeks]
    # Whoever gives a choice of days is offered each with its date, so an unclear one adds both of its readings.
    return [listed(day for readings in items for days in readings for day in days.dates)]


def _with_months(said: str) -> str:
    """Gives the month to each day of "3 or 4 May" and "May 3 to 5"."""
    found = re.fullmatch(rf"({_NUMBERS}) (m\d+(?: \d{{4}})?|(?:this|next) month)", said)
    if found:
        numbers, month = found.groups()
    elif found := re.fullmatch(rf"(m\d+) ({_NUMBERS})", said):
        month, numbers = found.groups()
    else:
        return said
    return re.sub(r"#?(\d+)", rf"#\1 {month}", re.sub(r"(?<=\d) #", " or #", numbers))


def _range(said: str, calendar: Calendar) -> list[Days]:
    start, *ends = re.split(r" (?:to|dash|until) ", said)
    starts = read_day(start, calendar) or _weekdays_within(start, calendar)
    if len(ends) != 1:
        return [] if ends else starts
    readings = []
    for days in starts:
        first = days.dates[0]
        # "Friday" or "the 5th" counts on from the start of the range, but "tomorrow" counts from today.
        is_relative = calendar.ahead and re.fullmatch(r"w\d|(?:[#m]?\d+ ?)+", ends[0])
        seen_from = replace(calendar, today=first) if is_relative else calendar
        for end in (read_day(ends[0], seen_from) or _weekdays_within(ends[0], seen_from))[: 1 if is_relative else 2]:
            last = end.dates[-1]
            readings.append(run(first, last))
            if re.fullmatch(r"w\d", start) and first - WEEK < calendar.today <= last - WEEK:
                # "Monday to Friday", said on a Wednesday, takes in the rest of this week too.
                readings[-1] = listed(run(calendar.today, last - WEEK).dates + readings[-1].dates)
    return [days for days in readings if days.dates]
