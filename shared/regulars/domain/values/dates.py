"""Dates, in figures or with a month's name."""

import re
from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal

from regulars.domain.values.numbers import Number
from regulars.domain.values.passage import Passage
from regulars.domain.values.value import Day, Value

_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|(?<!-)[23]\d)(?!\d)")
_NO_YEAR = re.compile(r"(?!1/2\b)(\d\d?)/(\d\d?)(?![\d/]|[.,:]\d)")
_DOTTED = re.compile(r"(\d\d?)\.(0\d|1[012])\.(?!\d)")
_YEAR = re.compile(r"\.?,? (?:de )?(20\d\d)(?!\d)")
_DAY_BEFORE_MONTH = re.compile(r"(?<![\d:.-])\d\d?(?:st|nd|rd|th)?(?: of)? \Z")
_WEEKDAY_GAP = re.compile(r"[.,]{0,2} ?\(?\Z")


def date_at(passage: Passage, number: Number) -> Value | None:
    found = None if number.is_spelled else _in_figures(passage, number)
    if not found and not number.is_article:
        found = _with_signs(passage, number) or _with_name(passage, number)
    return replace(found, weekday=_weekday_beside(passage, found)) if found else None


def _date(start: int, end: int, options: Iterable[Day]) -> Value | None:
    days = [day for day in options if 1 <= day.day <= 31 and (day.month is None or 1 <= day.month <= 12)]
    return Value(start, end, "date", Decimal(days[0].day), days=frozenset(days)) if days else None


def _in_figures(passage: Passage, number: Number) -> Value | None:
    """Day and month may stand either way round."""
    text = passage.text
    if match := _YEAR_FIRST.match(text, number.start):
        return _date(*match.span(), [Day(int(match[3]), int(match[2]), int(match[1]))])
    if match := _YEAR_LAST.match(text, number.start):
        first, second = int(match[1]), int(match[3])
        year = int(match[4]) + (2000 if len(match[4]) == 2 else 0)
        return _date(*match.span(), [Day(first, second, year), Day(second, first, year)])
    if (match := _NO_YEAR.match(text, number.start)) and not passage.words["measures"].after(text, match.end()):
        return _date(*match.span(), [Day(int(match[1]), int(match[2])), Day(int(match[2]), int(match[1]))])
    if "." in passage.words["ordinal_endings"] and (match := _DOTTED.match(text, number.start)):
        return _date(*match.span(), [Day(int(match[1]), int(match[2]))])
    return None


def _with_signs(passage: Passage, number: Number) -> Value | None:
    """As in 2027年12月25日."""
    parts: dict[str, int] = {}
    current: Number | None = number
    end = number.end
    for key in ("year_sign", "month_sign", "day_sign"):
        if current and current.value < 3000 and (sign := passage.words[key].after(passage.text, current.end)):
            parts[key], end = int(current.value), sign.end()
            current = passage.number_after(end)
    if "day_sign" not in parts:
        return None
    return _date(number.start, end, [Day(parts["day_sign"], parts.get("month_sign"), parts.get("year_sign"))])


def _with_name(passage: Passage, number: Number) -> Value | None:
    text, words = passage.text, passage.words
    if number.value > 31 or number.value % 1:
        return None
    start, end = number.start, words["ordinal_endings"].skip(text, number.end)
    if text[number.end : number.end + 1] == " ":
        end = number.end
    month = words.months.after(text, words["date_joiners"].skip(text, end))
    if month and not words["not_months"].after(text, month.start()):
        end = month.end()
    elif (month := _month_before(passage, number)) and not words["units"].after(text, end):
        start = month.start()
    elif _is_day_alone(passage, number, end):
        return _date(start, end, [Day(int(number.value))])
    else:
        return None
    year = _YEAR.match(text, end)
    day = Day(int(number.value), int(words.months[month[1]]), int(year[1]) if year else None)
    return _date(start, year.end() if year else end, [day])


def _month_before(passage: Passage, number: Number) -> re.Match[str] | None:
    text, words = passage.text, passage.words
    if (number.is_spelled and not number.is_ordinal) or "en" not in words.languages or text.startswith(":", number.end):
        return None
    joiner = words["day_before"].before(text, number.start)
    place = joiner.start() if joiner else number.start
    month = words.months.before(text, place - 2 if text.endswith(". ", 0, place) else place)
    if not month or ":" in month[0] or _DAY_BEFORE_MONTH.search(text, max(0, month.start() - 8), month.start()):
        return None
    ends_sentence = text.startswith(".", month.end(1)) and (len(month[1]) > 4 or bool(joiner))
    return None if ends_sentence else month


def _is_day_alone(passage: Passage, number: Number, end: int) -> bool:
    """As in "on the 27th", but not "her 30th birthday"."""
    text, words = passage.text, passage.words
    if number.is_ordinal:  # "The second" is more often a choice than a day.
        return (
            number.value > 3 and bool(words["day_before"].before(text, number.start)) and text[end : end + 1] in ".,!?"
        )
    if number.is_spelled or words["ranked"].after(text, end):
        return False
    is_led = words["day_before"].before(text, number.start) or _weekday_before(passage, number.start)
    return bool(is_led and end > number.end) or bool(words["day_called"].before(text, number.start))


def _weekday_before(passage: Passage, place: int) -> re.Match[str] | None:
    text, words = passage.text, passage.words
    joiner = words["day_before"].before(text, place)
    place = joiner.start() if joiner else place
    gap = _WEEKDAY_GAP.search(text, max(0, place - 4), place)
    return words.weekdays.before(text, gap.start() if gap else place)


def _weekday_beside(passage: Passage, date: Value) -> int | None:
    text, weekdays = passage.text, passage.words.weekdays
    found = _weekday_before(passage, date.start)
    if not found and text[date.end : date.end + 2].strip().startswith("("):
        found = weekdays.after(text, text.index("(", date.end) + 1)
    if not found and (copula := passage.words["falls_on"].after(text, date.end)):
        found = weekdays.after(text, copula.end())
    return int(weekdays[found[1]]) if found else None
